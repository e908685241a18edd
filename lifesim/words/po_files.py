"""Read a `.po` file. Whatever is wrong with one is an error with its line."""

import re
from collections.abc import Iterable
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from lifesim.errors import LifesimError
from lifesim.words.catalogue import PLACEHOLDER, CatalogueEntry, plural_chooser

if TYPE_CHECKING:
    from babel.messages import Catalog

_TOKEN = re.compile(
    r"""(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d+\s*\])?)
    |(?P<string>"(?:[^"\\]|\\.)*")|(?P<comment>\#.*)|\S""",
    re.VERBOSE,
)
_SAMPLE_COUNTS = (*range(200), 1000, 10**6)  # enough to reach every form of any language


def read_po(path: Path) -> str:
    """Return the file's text, which is in UTF-8 or in the charset that its header names."""
    try:
        data = path.read_bytes().replace(b"\r\n", b"\n")
    except OSError as error:
        raise LifesimError(f"{path}: {error.strerror}") from None
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
    if charset := re.search(rb"charset=([\w-]+)", data):
        with suppress(UnicodeError, LookupError):
            return data.decode(charset[1].decode())
    raise LifesimError(f"{path}:{line}: save this file as UTF-8")


def parse_po(path: str, text: str) -> "Catalog":
    """Parse all that a file holds, with its comments and the entries that are out of use."""
    from babel.messages.pofile import PoFileError, PoFileParser

    lines = [_normalize(line, f"{path}:{row}") for row, line in enumerate(text.split("\n"), 1)]
    catalog = _lenient_catalog()
    try:
        PoFileParser(catalog, abort_invalid=True).parse(StringIO("\n".join(lines)))
    except PoFileError as error:
        raise LifesimError(f"{path}:{error.lineno + 1}: this line is out of place") from None
    except (ValueError, LookupError) as error:
        raise LifesimError(f"{path}:1: cannot read the header: {error}") from None
    try:
        if not all(
            0 <= plural_chooser(catalog.plural_expr)(count) < catalog.num_plurals
            for count in _SAMPLE_COUNTS
        ):
            raise ValueError("it chooses a form beyond nplurals")
    except (ValueError, ArithmeticError, SyntaxError) as error:
        number = text.partition("Plural-Forms")[0].count("\n") + 1
        raise LifesimError(f"{path}:{number}: Plural-Forms is wrong: {error}") from None
    return catalog


def _normalize(line: str, location: str) -> str:
    """Return a line in the one layout that Babel reads rightly: a keyword, a space, a string."""
    line = line.strip()
    if line.startswith("#"):
        # Babel can trip on former English and on source locations, and we need neither.
        return "" if line.startswith(("#~|", "#:")) else line
    result = ""
    for token in _TOKEN.finditer(line):
        if token["keyword"]:
            result += "\n" + "".join(token[0].split()) + ' ""'
        elif token["string"]:
            # Strings that follow each other are joined, by dropping the quotes between them.
            result = result[:-1] + token[0][1:] if result else token[0]
        elif not token["comment"]:
            advice = 'write msgid "…" or msgstr "…", and \\" for a quotation mark inside'
            raise LifesimError(f"{location}: cannot read this line; {advice}")
    return result.lstrip()


def _lenient_catalog() -> "Catalog":
    """Return a catalog that skips any header that Babel cannot read, such as a date."""
    from babel.messages import Catalog

    def set_headers(catalog: Catalog, headers: Iterable[tuple[str, str]]) -> None:
        for name, value in headers:
            try:
                Catalog.mime_headers.fset(catalog, [(name, value)])  # type: ignore[attr-defined]
            except ValueError:
                if name.lower() == "plural-forms":
                    raise

    class LenientCatalog(Catalog):
        mime_headers = Catalog.mime_headers.setter(set_headers)  # type: ignore[attr-defined]

    return LenientCatalog()


def entries_of(path: str, text: str) -> dict[str, CatalogueEntry]:
    """Return the finished translations. One with a `msgctxt` is of no message of ours."""
    catalog, entries = parse_po(path, text), {}
    for message in catalog:
        english = forms_of(message.id)
        translated = forms_of(message.string)
        if not english[0] or message.context is not None or message.fuzzy or not all(translated):
            continue
        known = placeholder_names(english) | ({"n"} if message.pluralizable else set())
        if unknown := sorted(placeholder_names(translated) - known):
            has = " ".join(f"{{{name}}}" for name in sorted(known)) or "none"
            fault = f"there is no place {{{unknown[0]}}} in this message, which has {has}"
            raise LifesimError(f"{path}:{message.lineno}: {fault}")
        if not all(_is_paired(form, known) for form in translated):
            fault = "a pair such as {a}…{/a} must open and then close"
            raise LifesimError(f"{path}:{message.lineno}: {fault}")
        entries[english[0]] = CatalogueEntry(translated, catalog.plural_expr)
    return entries


def forms_of(text: str | Iterable[str] | None) -> tuple[str, ...]:
    """Return a message's forms as a tuple. Babel gives a single form as a string."""
    if text is None:
        return ("",)
    return (text,) if isinstance(text, str) else tuple(text)


def placeholder_names(forms: Iterable[str]) -> set[str]:
    """Return the names in braces in any of the forms."""
    return {name for form in forms for name in PLACEHOLDER.findall(form)}


def _is_paired(form: str, known: set[str]) -> bool:
    """Return whether each {a} that has a known {/a} is closed by it, properly nested."""
    opened: list[str] = []
    for name in PLACEHOLDER.findall(form):
        if f"/{name}" in known:
            opened.append(f"/{name}")
        elif name.startswith("/") and (not opened or opened.pop() != name):
            return False
    return not opened
