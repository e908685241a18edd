"""Run-length encoding, Golly's and LifeWiki's usual format."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, Cells
from lifesim.core.rule import LIFE, marked_states, parse_rule
from lifesim.core.spec import Credit
from lifesim.errors import LifesimError
from lifesim.patterns.marks import Mark
from lifesim.patterns.pastes import is_comment, require_no_rule
from lifesim.patterns.pattern_file import (
    NumberedLine,
    PatternFile,
    bad_character,
    make_credit,
    split_tag,
)
from lifesim.patterns.spans import Spans, require_near
from lifesim.patterns.viewer_script import read_labels, write_label

HEADER_START = re.compile(r"x\s*=", re.IGNORECASE)
_HEADER = re.compile(
    r"x\s*=\s*(\d{1,20})[\s,;]*y\s*=\s*(\d{1,20})(?!\d)[\s,;]*"
    r"(?:[hv]\s*=\s*-?\d+[\s,;]*)*(?:rule\s*=\s*(?P<rule>.*))?",
    re.IGNORECASE,
)
# Where rows start on the header's own line: a word made of counts and cells, not after "=".
_JOINED_ROWS = re.compile(r"(?<![=\s])\s+(?=(?:\d*+[.*$boxyzpA-X])++\d*(?:!|$|\s(?!\s*=)))")
_POSITION = re.compile(r"#CXRLE.*Pos\s*=\s*(-?\d{1,30})\s*,\s*(-?\d{1,30})", re.IGNORECASE)
_TOKEN = re.compile(r"(\d*)(\D?)", re.ASCII)
_STATES = ".ABCDEFGHIJKLMNOPQRSTUVWX"  # and then pA
_MARKED_ON, _MARKED_OFF = "CD"
_MARKED = _STATES[3:]  # B is only where a cell has lived
_COLUMNS = 70
_CELLS_AT_ONCE = 500_000


def read_rle(preamble: list[NumberedLine], lines: list[NumberedLine]) -> PatternFile:
    """Read the lines from the header, or the first row, on. The preamble is what came above."""
    rule, size, position, has_end = "", (0, 0), None, False
    body, notes = [], list(preamble)
    if has_header := HEADER_START.match(lines[0][1]):
        (number, text), *lines = lines
        if re.search("[$!]", text) and (joined := _JOINED_ROWS.search(text)):
            text, lines = text[: joined.start()], [(number, text[joined.end() :]), *lines]
        header = _HEADER.fullmatch(text)
        if not header or re.search("[$!]", text):
            raise LifesimError(
                f"line {number}: the header should be like 'x = 3, y = 3, rule = B3/S23', "
                "with the rows on the next line"
            )
        rule, size = (header["rule"] or "").rstrip(",; "), (int(header[1]), int(header[2]))
    for index, (number, text) in enumerate(lines):
        if text.startswith("#"):
            notes.append((number, text))
            continue
        row, end, rest = text.partition("!")
        body.append((number, "".join(row.split())))
        if has_end := bool(end):
            after = [rest, *(text for _, text in lines[index + 1 :])]
            notes += [(number, "#C " + re.sub(r"^#[Cc]\b", "", text)) for text in after]
            break

    # Words such as "8oz" are made of RLE's letters too.
    if not (has_header or has_end or any("$" in row for _, row in body)):
        raise LifesimError("no pattern found; RLE with no header needs a '$' or a '!'")

    names, authors, comments = [], [], []
    for number, text in notes:
        tag, said = split_tag(text)
        if found := _POSITION.match(text):
            position = int(found[1]), int(found[2])
            require_near(*position, number)
        elif text.upper().startswith("#CXRLE") or re.fullmatch(r"#[PR]\s*-?\d+\s+-?\d+", text):
            continue  # a generation count, or a position that Golly ignores too
        elif tag == "#R":
            rule = rule or said
        elif tag == "#N":
            names.append(said)
        elif tag == "#O":
            authors.append(said)
        else:
            comments.append(said if tag in ("#C", "#D") else text.lstrip("#"))

    rule, _, grid = (part.strip() for part in rule.partition(":"))
    if not rule:
        remarks = [note for note in preamble if not (has_header and is_comment(note[1]))]
        require_no_rule(remarks, "x = 0, y = 0, rule = B36/S23")
    spans, rows, count, marked = _read_body(body, rule)
    if not has_end and (count or rows < size[1]):
        lack = f"only {rows:,} of the {size[1]:,} rows that its header gives"
        raise LifesimError(
            f"the pattern seems to be cut off: it has no '!' at its end, and "
            f"{'it stops in a count' if count else lack}; copy it again or, if it is whole, add '!'"
        )
    credit = make_credit(names, authors, comments)
    is_small = sum(it[2] for it in marked) <= limits.MAX_TINTED_CELLS
    tints = [Mark("tint", tuple(marked))] if marked and is_small else []
    marks = islice([*tints, *read_labels(comments)], limits.MAX_MARKS)
    return PatternFile(spans, credit, rule, grid, position, size, tuple(marks))


def _read_body(
    body: list[NumberedLine], rule: str
) -> tuple[Spans, int, str, list[tuple[int, int, int]]]:
    """The cells, the rows they take, a last count with nothing after it, and marked stretches."""
    # Capitals are states in a multi-state file, but "BO$2BO$3O!" is just typed in capitals.
    has_states = any(re.search("[AC-N]", text) for _, text in body)
    dead, alive = (".bB", "oOxyzXYZ*") if not has_states else (".b", "oxyzA*")
    if states := marked_states(rule):
        dead, alive = "b" + _STATES[:states:2].replace("F", ""), "oO" + _STATES[1:states:2]
    if states > len(_STATES):
        body = [(number, text.replace("pA", "A")) for number, text in body]
    spans, x, y, digits = Spans(), 0, 0, ""
    marked: list[tuple[int, int, int]] = []
    for number, text in body:
        for token in _TOKEN.finditer(text):
            digits, tag = digits + token[1], token[2]
            if len(digits) > 30:
                raise LifesimError(f"line {number}: a count of over 30 digits is past the limit")
            if not tag:
                continue  # the count goes on after the line break
            count, digits = int(digits or 1), ""
            if tag in alive:
                spans.add(x, y, count, number)
            elif tag not in dead and tag != "$":
                raise _unreadable(tag, number, rule)
            if states and count and tag in _MARKED and len(marked) <= limits.MAX_TINTED_CELLS:
                goes_on = marked and marked[-1][1] == y and marked[-1][0] + marked[-1][2] == x
                left = marked.pop()[0] if goes_on else x
                marked.append((left, y, x + count - left))
            x, y = (0, y + count) if tag == "$" else (x + count, y)
    return spans, y + (x > 0), digits, marked


def _unreadable(tag: str, line: int, rule: str) -> LifesimError:
    if rule:
        parse_rule(rule)  # a rule that we do not run explains the letter better
    if marked_states(rule) and tag == "F":
        return LifesimError(
            f"line {line}: state F of {rule} can never come alive, which a rule with two states "
            "cannot say; remove those cells, or run it in Golly"
        )
    if tag.isascii() and tag.isupper() and not marked_states(rule):
        return LifesimError(
            f"line {line}: {tag!r} is a cell of a multi-state rule; use b for dead and o for alive"
        )
    return bad_character(tag, line, f"{rule} RLE" if marked_states(rule) else "RLE")


def write_rle(cells: Cells, box: Box, rule: str, credit: Credit, marks: Sequence[Mark] = ()) -> str:
    """RLE of the box. On a bounded grid, a header with the whole grid's size fixes the place."""
    lines = [] if ":" in rule else [f"#CXRLE Pos={box.left},{box.top}"]
    lines += [f"#N {credit.name}"] * bool(credit.name)
    lines += [f"#O {credit.author}"] * bool(credit.author)
    lines += [f"#C {comment}" for comment in credit.comments]
    inside = [it.moved(-box.left, -box.top) for it in marks]
    lines += [f"#C {write_label(it)}" for it in inside if it.kind == "label"]
    tokens = _tokens(cells, box)
    if tinted := [part for it in marks if it.kind == "tint" for part in it.boxes]:
        name, colon, grid = rule.partition(":")
        rule = f"{'Life' if name == str(LIFE) else name}History{colon}{grid}"
        tokens = _history_tokens(cells, box, tinted)
    lines.append(f"x = {box.width}, y = {box.height}, rule = {rule}")
    line = ""
    for token in tokens:
        if len(line) + len(token) > _COLUMNS:
            lines.append(line)
            line = ""
        line += token
    return "\n".join([*lines, line, ""])


def _counted(count: int, tag: str) -> str:
    return f"{count}{tag}" if count > 1 else tag * count


def _history_tokens(cells: Cells, box: Box, tinted: list[Box]) -> Iterator[str]:
    tags = {(y, x): "A" for x, y in cells.tolist()}
    for left, y, width, _ in filter(None, map(box.overlap, tinted)):
        for x in range(left, left + width):
            tags[y, x] = _MARKED_ON if (y, x) in tags else _MARKED_OFF
    at_x, at_y = box.left, box.top
    alike = groupby(enumerate(sorted(tags)), lambda it: (it[1][0], it[1][1] - it[0], tags[it[1]]))
    for (y, _, tag), stretch in alike:
        xs = [x for _, (_, x) in stretch]
        yield _counted(y - at_y, "$") + _counted(xs[0] - (box.left if y > at_y else at_x), ".")
        yield _counted(len(xs), tag)
        at_x, at_y = xs[-1] + 1, y
    yield "!"


def _tokens(cells: Cells, box: Box) -> Iterator[str]:
    at_x, at_y = box.left, box.top
    for first in range(0, len(cells), _CELLS_AT_ONCE):
        x, y = cells[first : first + _CELLS_AT_ONCE].T
        starts = np.flatnonzero(np.append(True, (np.diff(x) != 1) | (np.diff(y) != 0)))
        lengths = np.diff(starts, append=len(x))
        for left, row, length in zip(
            x[starts].tolist(), y[starts].tolist(), lengths.tolist(), strict=True
        ):
            if row > at_y:
                yield _counted(row - at_y, "$")
                at_x = box.left
            if left > at_x:
                yield _counted(left - at_x, "b")
            yield _counted(length, "o")
            at_x, at_y = left + length, row
    yield "!"
