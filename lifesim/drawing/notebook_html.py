"""The HTML that a notebook shows for a result. It holds its own pictures, and text stays text."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import PurePath
from typing import NamedTuple

TYPES = {".gif": "image/gif", ".png": "image/png", ".svg": "image/svg+xml"}
_ROW_STYLE = "display:flex;flex-wrap:wrap;gap:1em;align-items:center;margin:.5em 0"
_PICTURE_STYLE = "max-width:100%;margin:0;object-fit:contain;image-rendering:pixelated"


class InlinePicture(NamedTuple):
    """A picture file, and what it shows in words."""

    name: str
    data: bytes
    alt: str
    height: float = 22  # in em


class HtmlTable(NamedTuple):
    """Rows under headings."""

    headings: Sequence[str]
    rows: Iterable[Sequence[object]]


def card(
    title: str,
    sentences: Iterable[str] = (),
    pictures: Iterable[InlinePicture] = (),
    tables: Iterable[HtmlTable] = (),
) -> str:
    """Return HTML of a title, with sentences, pictures and tables under it."""
    lines = "<br>".join([f"<strong>{escape(title)}</strong>", *map(escape, sentences)])
    row = "".join(map(_image, pictures))
    body = f"<p>{lines}</p>"
    if row:
        body += f'<div style="{_ROW_STYLE}">{row}</div>'
    body += "".join(map(_table, tables))
    # The classes keep a notebook from reading $ signs as TeX.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _image(picture: InlinePicture) -> str:
    kind = TYPES[PurePath(picture.name).suffix]
    data = b64encode(picture.data).decode()
    style = f"height:{picture.height:g}em;{_PICTURE_STYLE}"
    return f'<img src="data:{kind};base64,{data}" alt="{escape(picture.alt)}" style="{style}">'


def _table(table: HtmlTable) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in table.rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _cell(value: object) -> str:
    if value is None:
        return "<td></td>"
    text = f"{value:,}" if isinstance(value, int) else str(value)
    return f"<td>{escape(text)}</td>"
