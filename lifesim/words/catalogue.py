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

# Compiles a Plural-Forms expression to a function from a count to the index of a form.
plural_chooser: Callable[[str], Callable[[int], int]] = lru_cache(c2py)


class CatalogueEntry(NamedTuple):
    """One message's translation."""

    forms: tuple[str, ...]
    plural: str  # its file's expression in C, from a count `n` to the index of a form


@dataclass(frozen=True)
class Language:
    """A language tag with the text of its `.po` files, so that a worker needs nothing more.

    Its repr can be part of a job's key.
    """

    tag: str
    digest: str = ""
    # Each file's path and text. A later file overrides an earlier one.
    files: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)

    @property
    def entries(self) -> Mapping[str, CatalogueEntry]:
        """The translations, by each message's English singular."""
        return _parse_entries(self)

    @property
    def is_english(self) -> bool:
        """Whether it is a form of English, so that our messages need no translation."""
        return self.tag.lower().partition("-")[0] == "en"

    @property
    def direction(self) -> str:
        """The direction of its script: "ltr" or "rtl"."""
        return self.locale.text_direction if self.locale else "ltr"

    @property
    def locale(self) -> "Locale | None":
        """Its Babel locale, for numbers, dates and lists. None means English, without Babel."""
        return None if self.tag == "en" else locale_of(self.tag)

    def form(self, one: str, many: str | None = None, count: int = 1) -> str:
        """Return a message's translation in the form for a count, with placeholders unfilled."""
        entry = self.entries.get(one)
        if not entry:
            return one if many is None or count == 1 else many
        index = 0 if many is None else plural_chooser(entry.plural)(abs(int(count)))
        return entry.forms[min(index, len(entry.forms) - 1)]


ENGLISH = Language("en")
_current_language = ContextVar("language", default=ENGLISH)


def load(tag: str, folder: Path | None = None) -> Language:
    """Load a language from our files, and over them an author's. `de-AT` builds on `de`."""
    from lifesim.words.po_files import read_po

    parts = tag.lower().split("-")
    names = ["-".join(parts[: index + 1]) for index in range(len(parts))]
    paths = [
        path
        for directory in filter(None, (BUILT_IN_LOCALES, folder))
        for name in names
        for path in sorted(directory.glob("*.po"))
        if path.stem.lower().replace("_", "-") == name
    ]
    files = tuple((str(path), read_po(path)) for path in paths)
    texts = "\0".join(text for _, text in files)
    return Language(tag, sha256(texts.encode()).hexdigest() if files else "", files)


@lru_cache
def locale_of(tag: str) -> "Locale | None":
    """Return the nearest locale that Babel knows, dropping subtags until there is one."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        return locale_of(tag.rpartition("-")[0]) if "-" in tag else None


@lru_cache(16)
def _parse_entries(language: Language) -> Mapping[str, CatalogueEntry]:
    from lifesim.words.po_files import entries_of

    entries: dict[str, CatalogueEntry] = {}
    for path, text in language.files:
        entries |= entries_of(path, text)
    return entries


def current() -> Language:
    """Return the language that words and numbers come out in now."""
    return _current_language.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Use a language for the length of a block."""
    token = _current_language.set(language)
    try:
        yield
    finally:
        _current_language.reset(token)
