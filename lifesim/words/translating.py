"""Write a `.po` file for a translator, or bring one up to date."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po

from lifesim.errors import LifesimError
from lifesim.files import write_whole
from lifesim.words.catalogue import TAG, load, locale_of
from lifesim.words.extracting import messages_in, our_sources, sources_in
from lifesim.words.po_files import forms_of, parsed, text_of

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
    if not re.fullmatch(TAG, tag):
        raise LifesimError(f'write a code such as "nl" or "pt-BR", not {tag!r:.40}')
    tag = tag.replace("_", "-")
    same = (it for it in folder.glob("*.po") if it.stem.lower().replace("_", "-") == tag.lower())
    path = max(same, default=folder / f"{tag}.po")
    catalog = parsed(str(path), text_of(path)) if path.exists() else _blank(tag)
    messages = messages_in([*our_sources().items(), *sources_in(templates).items()])
    _update(catalog, messages)
    write_po(file := BytesIO(), catalog, width=0, include_lineno=False)
    folder.mkdir(exist_ok=True)
    write_whole(path, file.getvalue().rstrip() + b"\n")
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
