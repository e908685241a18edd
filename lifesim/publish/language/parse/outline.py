"""Find a page's paragraphs and code blocks, with its tags, comments and formulas masked out."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

_BLOCK_PARSER = MarkdownIt("js-default").use(footnote_plugin)
# The markers of quotes, lists and footnotes that can open a line.
LINE_PREFIX = re.compile(r"(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t]|\[\^[^]\s]+\]:)*")


class Mask(NamedTuple):
    """A stretch of the text, and what Markdown sees in its place."""

    start: int
    end: int
    stand_in: str


class TextBlock(NamedTuple):
    """A paragraph, a heading or a table's row. Code and formulas end within theirs."""

    start: int
    end: int
    columns: int = 0  # of its table


class CodeRange(NamedTuple):
    """A block of code, and where it is in the text."""

    start: int
    end: int
    code: str
    language: str


class Outline(NamedTuple):
    """A page's blocks of text and of code, each in the order of the page."""

    text_blocks: list[TextBlock]
    code_blocks: list[CodeRange]

    def text_block_at(self, position: int) -> TextBlock | None:
        """Return the block of text that holds the character at a position, if any does."""
        index = bisect_right(self.text_blocks, position, key=lambda block: block.start) - 1
        if index >= 0 and position < self.text_blocks[index].end:
            return self.text_blocks[index]
        return None


def outline_of(text: str, masks: Sequence[Mask]) -> Outline:
    """Return the blocks that Markdown finds in the masked text, at their unmasked positions."""
    visible, starts, ends = _apply_masks(text, masks)
    tokens: list[Token] = []
    _BLOCK_PARSER.block.parse(visible, _BLOCK_PARSER, {}, tokens)
    outline, columns, lines = Outline([], []), 0, visible.split("\n")
    for token in tokens:
        if token.type == "table_close":
            columns = 0
        if not token.map:
            continue
        first, last = token.map[0], token.map[1] - 1
        if token.type == "tr_open":
            columns = columns or count_cells(lines[first])
        if token.type == ("tr_open" if columns else "inline"):
            outline.text_blocks.append(TextBlock(starts[first], ends[last], columns))
        elif token.type == "fence":
            start = text.index(token.markup, starts[first])
            language = "".join(token.info.split()[:1])
            outline.code_blocks.append(CodeRange(start, ends[last], token.content, language))
        elif token.type == "code_block":
            # What is indented under a {% tag %} is its body, and not code. Nor is a private note.
            has_gap = any(
                starts[line] != (ends[line - 1] + 1 if line else 0)
                for line in range(first, last + 1)
            )
            if has_gap or "<!--" in text[starts[first] : ends[last]]:
                outline.text_blocks.append(TextBlock(starts[first], ends[last]))
            else:
                indent = len(lines[first]) - len(token.content.partition("\n")[0].lstrip())
                outline.code_blocks.append(
                    CodeRange(starts[first] + indent, ends[last], token.content, "")
                )
    return outline


def count_cells(row: str) -> int:
    """Return how many cells a line of a table has."""
    cells = escapedSplit(LINE_PREFIX.sub("", row, count=1).strip())
    outer_bars = [cells[0], cells[-1]].count("")
    return len(cells) - outer_bars


def _apply_masks(text: str, masks: Sequence[Mask]) -> tuple[str, list[int], list[int]]:
    """Return what Markdown sees, and where each of its lines starts and ends in the text."""
    visible, starts, ends, position = [], [0], [], 0
    is_line_empty = True  # so far, to Markdown
    for start, end, stand_in in [*masks, Mask(len(text), len(text), "")]:
        before = text[position:start]
        visible += [before, stand_in]
        for newline in re.finditer("\n", before):
            ends.append(position + newline.start())
            starts.append(ends[-1] + 1)
        if stand_in:
            is_line_empty = False
        elif before:
            is_line_empty = before.endswith("\n")
        if is_line_empty and start < end and text[end - 1] == "\n":
            starts[-1] = end
        position = end
    return "".join(visible), starts, [*ends, len(text)]
