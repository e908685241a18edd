"""A language: its tag, and the `.po` files that translate our messages into it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from gettext import c2py
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from babel import Locale

BUILT_IN_LOCALES = Path(__file__).with_name("locale")
LANGUAGE_TAG = r"[a-zA-Z]{2,3}([-_][a-zA-Z0-9]{2,8})*"
PLACEHOLDER = re.compile(r"\{(/?\w+)\}")


class CatalogueEntry(NamedTuple):
    """One message's translation."""

    forms: tuple[str, ...]
    plural: str  # its file's expression in C, from a count `n` to the index of a form


@dataclass(frozen=True)
class Language:
    """It holds its files' text, so a worker needs no more. Its repr can be part of a job's key."""

    tag: str
    digest: str = ""
    files: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)  # last wins

    @property
    def entries(self) -> Mapping[str, CatalogueEntry]:
        """The translations, by each message's English singular."""
        return _entries(self)

    @property
    def is_english(self) -> bool:
        """Whether our own words serve as they stand."""
        return self.tag.lower().partition("-")[0] == "en"

    @property
    def direction(self) -> str:
        """ltr or rtl."""
        return self.locale.text_direction if self.locale else "ltr"

    @property
    def locale(self) -> "Locale | None":
        """How it writes numbers, dates and lists. None is as English does, without Babel."""
        return None if self.tag == "en" else locale_of(self.tag)

    def form(self, one: str, many: str | None = None, count: int = 1) -> str:
        """A message with its places still empty, in the form for a count."""
        if not (entry := self.entries.get(one)):
            return one if many is None or count == 1 else many
        index = 0 if many is None else plural_chooser(entry.plural)(abs(int(count)))
        return entry.forms[min(index, len(entry.forms) - 1)]


ENGLISH = Language("en")
plural_chooser: Callable[[str], Callable[[int], int]] = lru_cache(c2py)


def load(tag: str, folder: Path | None = None) -> Language:
    """A language, from our files and over them an author's. `de-AT` builds on `de`."""
    from lifesim.words.po_files import read_po

    parts = tag.lower().split("-")
    names = ["-".join(parts[: n + 1]) for n in range(len(parts))]
    paths = [
        path
        for home in filter(None, (BUILT_IN_LOCALES, folder))
        for name in names
        for path in sorted(home.glob("*.po"))
        if path.stem.lower().replace("_", "-") == name
    ]
    files = tuple((str(path), read_po(path)) for path in paths)
    texts = "\0".join(text for _, text in files)
    return Language(tag, sha256(texts.encode()).hexdigest() if files else "", files)


@lru_cache
def locale_of(tag: str) -> "Locale | None":
    """The nearest that Babel knows."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        return locale_of(tag.rpartition("-")[0]) if "-" in tag else None


@lru_cache(16)
def _entries(language: Language) -> Mapping[str, CatalogueEntry]:
    from lifesim.words.po_files import entries_of

    return {key: it for file in language.files for key, it in entries_of(*file).items()}


_CURRENT = ContextVar("language", default=ENGLISH)


def current() -> Language:
    """The language that words and numbers come out in now."""
    return _CURRENT.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Use a language for the length of a block."""
    before = _CURRENT.set(language)
    try:
        yield
    finally:
        _CURRENT.reset(before)
