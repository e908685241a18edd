"""A page's blocks, as Markdown finds them once its tags, comments and formulas are out of sight."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

_BLOCKS = MarkdownIt("js-default").use(footnote_plugin)
CONTAINERS = re.compile(r"(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t]|\[\^[^]\s]+\]:)*")


class Hidden(NamedTuple):
    """A stretch of the text, and what Markdown sees in its place."""

    start: int
    end: int
    stand_in: str


class TextBlock(NamedTuple):
    """A paragraph, a heading or a table's row. Code and formulas end within theirs."""

    start: int
    end: int
    columns: int = 0  # of its table


class Listing(NamedTuple):
    """A block of code."""

    start: int
    end: int
    code: str
    language: str


class Outline(NamedTuple):
    """Both, in the order of the text."""

    runs: list[TextBlock]
    listings: list[Listing]

    def run_at(self, position: int) -> TextBlock | None:
        """The run that holds a character."""
        at = bisect_right(self.runs, position, key=lambda it: it.start) - 1
        return self.runs[at] if at >= 0 and position < self.runs[at].end else None


def outline_of(text: str, hidden: Sequence[Hidden]) -> Outline:
    """The blocks, at their places in the whole text."""
    seen, starts, ends = _masked(text, hidden)
    tokens: list[Token] = []
    _BLOCKS.block.parse(seen, _BLOCKS, {}, tokens)
    outline, columns, lines = Outline([], []), 0, seen.split("\n")
    for token in tokens:
        if token.type == "table_close":
            columns = 0
        if not token.map:
            continue
        first, last = token.map[0], token.map[1] - 1
        if token.type == "tr_open":
            columns = columns or cells_in(lines[first])
        if token.type == ("tr_open" if columns else "inline"):
            outline.runs.append(TextBlock(starts[first], ends[last], columns))
        elif token.type == "fence":
            start = text.index(token.markup, starts[first])
            language = "".join(token.info.split()[:1])
            outline.listings.append(Listing(start, ends[last], token.content, language))
        elif token.type == "code_block":
            # What is indented under a {% tag %} is its body, and not code. Nor is a private note.
            has_gap = any(starts[at] != (at and ends[at - 1] + 1) for at in range(first, last + 1))
            if has_gap or "<!--" in text[starts[first] : ends[last]]:
                outline.runs.append(TextBlock(starts[first], ends[last]))
            else:
                indent = len(lines[first]) - len(token.content.partition("\n")[0].lstrip())
                outline.listings.append(
                    Listing(starts[first] + indent, ends[last], token.content, "")
                )
    return outline


def cells_in(row: str) -> int:
    """How many cells a line of a table has."""
    cells = escapedSplit(CONTAINERS.sub("", row, count=1).strip())
    return len(cells) - (cells[0] == "") - (cells[-1] == "")


def _masked(text: str, hidden: Sequence[Hidden]) -> tuple[str, list[int], list[int]]:
    """What Markdown sees, and where each of its lines starts and ends in the text."""
    seen, starts, ends, position = [], [0], [], 0
    is_bare = True  # whether nothing of this line is seen yet
    for start, end, stand_in in [*hidden, Hidden(len(text), len(text), "")]:
        seen += [text[position:start], stand_in]
        for newline in re.finditer("\n", seen[-2]):
            ends.append(position + newline.start())
            starts.append(ends[-1] + 1)
        is_bare = not stand_in and (seen[-2].endswith("\n") if seen[-2] else is_bare)
        if is_bare and start < end and text[end - 1] == "\n":
            starts[-1] = end
        position = end
    return "".join(seen), starts, [*ends, len(text)]
