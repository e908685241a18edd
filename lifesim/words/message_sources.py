"""Find the messages in our Python, templates and scripts."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from babel.messages import Catalog, Message
from babel.messages.extract import extract_javascript
from babel.messages.pofile import write_po
from jinja2 import Environment, TemplateSyntaxError
from jinja2.ext import extract_from_ast

from lifesim.errors import LifesimError
from lifesim.files import write_atomically
from lifesim.words.catalogue import LANGUAGE_TAG, Language, load, locale_of
from lifesim.words.html import install_i18n, with_braces
from lifesim.words.po_files import forms_of, parse_po, read_po

_PACKAGE = Path(__file__).parents[1]
_FORMS = {"t": 1, "later": 1, "gettext": 1, "tn": 2, "later_n": 2, "ngettext": 2}
_CALL = re.compile(r"\b(t|tn|later|later_n)\(|{%-? *trans")
_Call = tuple[str, object]  # a function's name, and its first argument or several


def our_sources() -> dict[str, Path]:
    """By a name that is the same in a checkout and in a wheel, which has templates/ inside."""
    inside = _PACKAGE / "templates"
    templates = inside if inside.exists() else _PACKAGE.parent / "templates"
    code = {it.relative_to(_PACKAGE.parent).as_posix(): it for it in sorted(_PACKAGE.rglob("*.py"))}
    return code | sources_in(templates)


def sources_in(templates: Path) -> dict[str, Path]:
    """The files in a templates/ folder that can hold messages."""
    found = sorted(it for it in templates.rglob("*") if it.suffix in (".html", ".js"))
    return {f"templates/{it.relative_to(templates).as_posix()}": it for it in found}


@cache
def our_messages() -> Catalog:
    """Every message of lifesim's own."""
    return messages_in(our_sources().items())


def messages_in(sources: Iterable[tuple[str, Path]]) -> Catalog:
    """The messages in these files, each with the names of the files that have it."""
    catalog = Catalog()
    for name, path in sources:
        if not _CALL.search(text := path.read_text("utf-8-sig", "replace")):
            continue
        read = {".py": _in_python, ".html": _in_template, ".js": _in_script}[path.suffix]
        try:
            calls = [*read(text)]
        except TemplateSyntaxError as error:
            raise LifesimError(f"{path}:{error.lineno}: {error.message}") from None
        for function, given in calls:
            forms = (given if isinstance(given, tuple) else (given,))[: _FORMS[function]]
            if len(forms) == _FORMS[function] and all(it and isinstance(it, str) for it in forms):
                forms = tuple(map(with_braces, forms)) if "gettext" in function else forms
                message = catalog.add(forms if forms[1:] else forms[0], locations=[(name, 0)])
                message.flags.clear()  # Babel takes "30% of" for a place
    return catalog


def untranslated(language: Language) -> list[str]:
    """Our messages that it lacks."""
    singulars = (forms_of(message.id)[0] for message in our_messages())
    return [it for it in singulars if it and it not in language.entries]


def _in_python(text: str) -> Iterator[_Call]:
    """Babel's own reader loses a call that is an argument of another."""
    calls = (it for it in ast.walk(ast.parse(text)) if isinstance(it, ast.Call))
    for call in sorted(calls, key=lambda it: it.lineno):
        if (name := ast.unparse(call.func).removeprefix("words.")) in _FORMS:
            yield name, tuple(isinstance(it, ast.Constant) and it.value for it in call.args)


def _in_template(text: str) -> Iterator[_Call]:
    install_i18n(environment := Environment())
    return (
        (name, given) for _, name, given in extract_from_ast(environment.parse(text), [*_FORMS])
    )


def _in_script(text: str) -> Iterator[_Call]:
    """Babel passes over a call inside another or inside backticks, so each is fed alone."""
    for start in re.finditer(r"\btn?\(\s*[\"'`]", text):
        call = BytesIO(text[start.start() :][:2000].encode())
        found = extract_javascript(call, {"t": None, "tn": None}, (), {})
        yield from ((str(name), given) for _, name, given, _ in islice(found, 1))


_HEADER = """\
# Write each translation after msgstr. An empty one falls back to lifesim's own.
# Keep each {place} as it is. A pair such as {a}...{/a} goes around a link or bold text."""


class Translation(NamedTuple):
    """A `.po` file that was written."""

    path: Path
    messages: int
    missing: int  # that would stay English


def write_translation(tag: str, folder: Path, templates: Path) -> Translation:
    """Every message, ours and those of an author's templates. No translation is ever dropped."""
    if not re.fullmatch(LANGUAGE_TAG, tag):
        raise LifesimError(f'write a code such as "nl" or "pt-BR", not {tag!r:.40}')
    tag = tag.replace("_", "-")
    same = (it for it in folder.glob("*.po") if it.stem.lower().replace("_", "-") == tag.lower())
    path = max(same, default=folder / f"{tag}.po")
    catalog = parse_po(str(path), read_po(path)) if path.exists() else _blank(tag)
    messages = messages_in([*our_sources().items(), *sources_in(templates).items()])
    _update(catalog, messages)
    write_po(file := BytesIO(), catalog, width=0, include_lineno=False)
    folder.mkdir(exist_ok=True)
    write_atomically(path, file.getvalue().rstrip() + b"\n")
    language = load(tag, folder)
    absent = sum(forms_of(it.id)[0] not in language.entries for it in messages if it.id)
    return Translation(path, len(messages), 0 if language.is_english else absent)


def _blank(tag: str) -> Catalog:
    return Catalog(
        locale_of(tag),
        header_comment=_HEADER,
        project="lifesim",
        version="messages",
        msgid_bugs_address=" ",
        fuzzy=False,
    )


def _update(catalog: Catalog, messages: Catalog) -> None:
    """Babel's own update forgets the entries that an earlier update set aside."""
    aside = _obsolete(catalog)
    for english, context in list(aside):
        if context is None and english in messages and english not in catalog:
            message = aside.pop((english, context))
            catalog[message.id] = message
    catalog.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    aside |= _obsolete(catalog)
    catalog.obsolete = {key: entry for key, entry in aside.items() if any(forms_of(entry.string))}
    catalog.charset = "utf-8"


def _obsolete(catalog: Catalog) -> dict[Any, Message]:
    """Return the entries that are out of use, by their English and their context."""
    return {(forms_of(entry.id)[0], entry.context): entry for entry in catalog.obsolete.values()}
