"""Plaintext: a picture in dots and Os, under comments that start with "!"."""

import re
from itertools import dropwhile
from textwrap import dedent

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, Cells, frame_of
from lifesim.core.spec import Credit
from lifesim.errors import LifesimError
from lifesim.patterns.pastes import ROW, is_comment, is_prose, require_no_row, require_no_rule
from lifesim.patterns.pattern_file import NumberedLine, PatternFile, bad_character, make_credit
from lifesim.patterns.spans import Spans

_FIELD = re.compile(r"[!#]\s*(name|author|rule)\s*:(.*)", re.IGNORECASE)


def read_plaintext(preamble: list[NumberedLine], lines: list[NumberedLine]) -> PatternFile:
    """Read the lines, with their indents, from the first row on. The preamble came above."""
    notes = preamble + [(number, text.lstrip()) for number, text in lines if is_comment(text)]
    rows, below = _picture([(number, text) for number, text in lines if not is_comment(text)])
    notes = sorted(notes + below, key=lambda note: note[0])
    for beside in preamble[-1:]:
        require_no_row(beside, -1)
    rows = _in_dots(list(dropwhile(lambda row: not row[1], reversed(rows)))[::-1])
    spans = Spans()
    for y, row in enumerate(rows):
        add_row(spans, row, 0, y, "a plaintext pattern")

    fields: dict[str, list[str]] = {"name": [], "author": [], "rule": [], "comment": []}
    for _, text in notes:
        if field := _FIELD.match(text):
            fields[field[1].lower()].append(field[2])
        else:
            fields["comment"].append(text.lstrip("!#"))
    rule, _, grid = (part.strip() for part in "".join(fields["rule"][:1]).partition(":"))
    if not rule:
        require_no_rule(notes, "!Rule: B36/S23")
    credit = make_credit(fields["name"], fields["author"], fields["comment"])
    size = max(len(text) for _, text in rows), len(rows)
    return PatternFile(spans, credit, rule, grid, declared_size=size)


def _picture(lines: list[NumberedLine]) -> tuple[list[NumberedLine], list[NumberedLine]]:
    """The rows, and the prose below them."""
    end = next((index for index, (_, text) in enumerate(lines) if is_prose(text)), len(lines))
    for number, text in lines[end:]:
        if ROW.fullmatch(text):
            raise LifesimError(
                f"line {lines[end][0]}: text stands between rows, which go on at line {number}; "
                "keep one picture"
            )
    for beside in lines[end : end + 1]:
        require_no_row(beside, 0)
    return lines[:end], lines[end:]


def _in_dots(rows: list[NumberedLine]) -> list[NumberedLine]:
    """The rows less the indent that they share. In a picture with no dots, spaces are dead."""
    picture = dedent("\n".join(text for _, text in rows).replace("\xa0", " ")).split("\n")
    rows = [(number, text) for (number, _), text in zip(rows, picture, strict=True)]
    if not any("." in text for _, text in rows):
        return [(number, text.replace(" ", ".")) for number, text in rows]
    if len({len(text.lstrip()) for _, text in rows if text}) == 1:  # whole rows need no indent
        rows = [(number, text.lstrip()) for number, text in rows]
    for number, text in rows:
        if " " in text:
            raise LifesimError(
                f"line {number}: a space in a picture drawn with dots may or may not be a cell; "
                "remove it, or make it a dot"
            )
    return rows


def add_row(spans: Spans, row: NumberedLine, left: int, y: int, kind: str) -> None:
    """Add a row of dots and live cells."""
    number, text = row
    if stray := re.search(r"[^.Oo*]", text):
        raise bad_character(stray[0], number, kind)
    for run in re.finditer(r"[Oo*]+", text):
        spans.add(left + run.start(), y, len(run[0]), number)


def write_plaintext(cells: Cells, box: Box, rule: str, credit: Credit) -> str:
    """The box as a picture. The rule and grid go in a comment, which only lifesim reads back."""
    if box.width * box.height > limits.MAX_PLAINTEXT_AREA:
        raise LifesimError(
            f"{box.width:,} x {box.height:,} cells are too many for plaintext; save as .rle"
        )
    lines = [f"!Name: {credit.name}"] * bool(credit.name)
    lines += [f"!Author: {credit.author}"] * bool(credit.author)
    lines.append(f"!Rule: {rule}")
    lines += [f"! {comment}" for comment in credit.comments]
    picture = np.frombuffer(b".O", np.uint8)[frame_of(cells, box)]
    return "\n".join([*lines, *([row.tobytes().decode() for row in picture] or ["."]), ""])
