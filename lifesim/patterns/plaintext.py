"""Plaintext: a picture in dots and Os, under comments that start with "!"."""

import re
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
    rows, below = _split_off_prose(
        [(number, text) for number, text in lines if not is_comment(text)]
    )
    notes = sorted(notes + below, key=lambda note: note[0])
    if preamble:
        require_no_row(preamble[-1], -1)
    while rows and not rows[-1][1]:  # blank lines at the end are no rows
        rows.pop()
    rows = _normalize_rows(rows)
    spans = Spans()
    for y, row in enumerate(rows):
        add_row(spans, row, 0, y, "a plaintext pattern")

    fields: dict[str, list[str]] = {"name": [], "author": [], "rule": [], "comment": []}
    for _, text in notes:
        if field := _FIELD.match(text):
            fields[field[1].lower()].append(field[2])
        else:
            fields["comment"].append(text.lstrip("!#"))
    first_rule = fields["rule"][0] if fields["rule"] else ""
    rule, _, grid = (part.strip() for part in first_rule.partition(":"))
    if not rule:
        require_no_rule(notes, "!Rule: B36/S23")
    credit = make_credit(fields["name"], fields["author"], fields["comment"])
    size = max(len(text) for _, text in rows), len(rows)
    return PatternFile(spans, credit, rule, grid, declared_size=size)


def _split_off_prose(lines: list[NumberedLine]) -> tuple[list[NumberedLine], list[NumberedLine]]:
    """Return the rows of the picture, and the prose below them."""
    end = next((index for index, (_, text) in enumerate(lines) if is_prose(text)), len(lines))
    for number, text in lines[end:]:
        if ROW.fullmatch(text):
            raise LifesimError(
                f"line {lines[end][0]}: text stands between rows, which go on at line {number}; "
                "keep one picture"
            )
    if end < len(lines):
        require_no_row(lines[end], 0)
    return lines[:end], lines[end:]


def _normalize_rows(rows: list[NumberedLine]) -> list[NumberedLine]:
    """Return the rows without the indent that they share.

    In a picture with no dots, spaces are dead cells, and become dots.
    """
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
    """Add the live cells of a row that starts at (left, y). `kind` names the format in errors."""
    number, text = row
    if stray := re.search(r"[^.Oo*]", text):
        raise bad_character(stray[0], number, kind)
    for run in re.finditer(r"[Oo*]+", text):
        spans.add(left + run.start(), y, len(run[0]), number)


def write_plaintext(cells: Cells, box: Box, rule: str, credit: Credit) -> str:
    """Return the box as a picture. The rule and grid go in a comment that only we read back."""
    if box.width * box.height > limits.MAX_PLAINTEXT_AREA:
        raise LifesimError(
            f"{box.width:,} x {box.height:,} cells are too many for plaintext; save as .rle"
        )
    lines = []
    if credit.name:
        lines.append(f"!Name: {credit.name}")
    if credit.author:
        lines.append(f"!Author: {credit.author}")
    lines.append(f"!Rule: {rule}")
    lines += [f"! {comment}" for comment in credit.comments]
    picture = np.frombuffer(b".O", np.uint8)[frame_of(cells, box)]
    rows = [row.tobytes().decode() for row in picture] or ["."]
    return "\n".join([*lines, *rows, ""])
