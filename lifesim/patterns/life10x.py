"""Read Life 1.05 (blocks of rows) and Life 1.06 (a list of positions)."""

import re

from lifesim.errors import LifesimError
from lifesim.patterns.pattern_file import NumberedLine, PatternFile, make_credit, split_tag
from lifesim.patterns.plaintext import add_row
from lifesim.patterns.spans import Spans

PAIR = re.compile(r"([-+]?\d{1,30})[\s,]+([-+]?\d{1,30})")


def read_life10x(
    preamble: list[NumberedLine], lines: list[NumberedLine], is_list: bool
) -> PatternFile:
    """Read the lines from "#Life" on. The preamble is what came above."""
    spans, rule, left, y = Spans(), "", 0, 0
    comments = [text.lstrip("#") for _, text in preamble]
    for number, text in lines:
        tag, value = split_tag(text)
        if tag == "#P":
            left, y = _parse_pair(value or "0 0", number)
        elif tag == "#R":
            rule = value
        elif tag in ("#D", "#C", "#O", "#N"):  # a bare #N means the normal rule
            comments.append(value)
        elif text.startswith("#") or not text:
            continue
        elif is_list:
            spans.add(*_parse_pair(text, number), 1, number)
        else:
            add_row(spans, (number, text), left, y, "Life 1.05")
            y += 1
    rule, _, grid = rule.partition(":")
    return PatternFile(spans, make_credit([], [], comments), rule, grid, position=(0, 0))


def _parse_pair(text: str, line: int) -> tuple[int, int]:
    pair = PAIR.fullmatch(text)
    if not pair:
        raise LifesimError(f"line {line}: expected two whole numbers, x and y, not {text[:30]!r}")
    return int(pair[1]), int(pair[2])
