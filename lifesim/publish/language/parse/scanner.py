"""Scan a page once, to decide what is code, maths, a comment or a tag.

Whichever starts first wins. Jinja, TeX and Markdown are each handed only their own parts.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from lifesim.publish.language.parse.outline import (
    LINE_PREFIX,
    Mask,
    Outline,
    TextBlock,
    count_cells,
    outline_of,
)

_MAX_SCANS = 20
_LONGEST_TAG_IN_MATHS = 2000
STRING_LITERAL = r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""
_SPAN_START = re.compile(
    r"""\\[\\`$]
    |(?P<address>(?:https?://|\]\()(?=(?P<rest>[^\s<>)]{0,9999})))
    |(?P<ticks>`+)|(?P<dollars>\$\$?)|(?P<comment><!--)
    |(?P<anchor>\{\#[^\s\d#{}][^\s#{}]{0,200}\})|(?P<tag>\{[{%\#])""",
    re.VERBOSE,
)
_IN_MATHS = re.compile(r"\\.|\$\$?|`|<!--|\{\{(?!\{)|\{%(?=[-+]?\s*[a-z]{2})", re.DOTALL)
_TEX_TEXT = re.compile(r"\\(?:text[a-z]*|emph|[mh]box|tag)\s*\{")
_TEX_BRACE = re.compile(r"\\.|[{}]")
_IN_TAG = re.compile(rf"{STRING_LITERAL}|%\}}|[{{}}]", re.DOTALL)
_RAW_TAG = re.compile(r"\{%[-+]?\s*(end)?raw\s*[-+]?%\}")
_TAGS = re.compile(r"\{\{.{0,999}?\}\}|\{%.{0,999}?%\}|<!--.{0,999}?-->")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_OPERATORS = "mod|log|ln|sin|cos|tan|exp|max|min|gcd"
_PROSE = re.compile(rf"\*\*|(?<!\w)(?!(?:{_OPERATORS})\b)[^\W\d]{{2,}}\W|(?=\w)[^\0-\u03ff]")
_CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}", "<!--": "-->"}


class SpanKind(Enum):
    """The kinds of text that are not Markdown."""

    VALUE = auto()  # {{ }}
    STATEMENT = auto()  # {% %}
    HIDDEN = auto()  # a comment, or the rest of a line that holds only statements and comments
    ANCHOR = auto()
    CODE = auto()
    CODE_BLOCK = auto()
    MATHS = auto()
    TEX = auto()  # within MATHS
    MISTAKE = auto()


class Span(NamedTuple):
    """A stretch of the text that is not Markdown."""

    kind: SpanKind
    start: int
    end: int
    text: str = ""  # what it holds; for MATHS its dollar signs, and for a MISTAKE the message
    language: str = ""
    parts: tuple["Span", ...] = ()  # of MATHS


class UnclosedError(Exception):
    """Something never ends, so the rest of the text cannot be read."""

    def __init__(self, start: int, opener: str, closer: str) -> None:
        message = f"the {opener} here never ends; close it with {closer}"
        self.span = Span(SpanKind.MISTAKE, start, start, message)


@lru_cache(maxsize=64)
def scan_page(text: str, names: frozenset[str]) -> list[Span]:
    """Return the spans of a page that can use these names.

    A tag or formula may hold lines that look like blocks, and a block of code may hold what looks
    like a tag. So the blocks are found again, with the spans masked, until the two agree.
    """
    masks: list[Mask] = []
    for _ in range(_MAX_SCANS):
        scanner = _Scanner(text, outline_of(text, masks), names)
        spans = _hide_statement_lines(text, scanner.spans())
        previous = masks
        masks = [
            Mask(span.start, span.end, "" if _prints_nothing(span) else "x")
            for span in spans
            if span.kind != SpanKind.CODE_BLOCK and span.end > span.start
        ]
        if masks == previous:
            return spans
    start = min(mask.start for mask in set(masks) ^ set(previous))
    message = "cannot tell whether this is code; look for a ``` that is not closed"
    return [Span(SpanKind.MISTAKE, start, len(text), message)]


def scan_phrase(text: str, names: Collection[str] | None) -> list[Span]:
    """Return the spans of a caption or a title. With no names, its tags are already evaluated."""
    return _Scanner(text, Outline([TextBlock(0, len(text))], []), names).spans()


class _Scanner:
    """One pass over a text, given where its blocks are."""

    def __init__(self, text: str, outline: Outline, names: Collection[str] | None) -> None:
        self._text, self._outline, self._names = text, outline, names or ()
        self._has_tags = names is not None
        self._bars: dict[TextBlock, list[int]] = {}
        self._address_end = 0  # a $ in an address is part of it, as in a link to the lab

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        try:
            spans.extend(self._scan())
        except UnclosedError as unclosed:
            spans.append(unclosed.span._replace(end=len(self._text)))
        return spans

    def _scan(self) -> Iterator[Span]:
        position, end = 0, len(self._text)
        for code_block in [*self._outline.code_blocks, None]:
            while found := _SPAN_START.search(
                self._text, position, code_block.start if code_block else end
            ):
                span = self._span_at(found)
                position = span.end if span else found.end()
                if span:
                    yield span
            if code_block and position <= code_block.start:
                yield Span(SpanKind.CODE_BLOCK, *code_block)
                position = code_block.end

    def _span_at(self, found: re.Match[str]) -> Span | None:
        start, block = found.start(), self._outline.text_block_at(found.start())
        if found["address"]:
            self._address_end = found.end("rest")
        elif found["comment"]:
            return self._scan_comment(start, "<!--")
        elif found["anchor"]:
            return Span(SpanKind.ANCHOR, start, found.end(), found[0][2:-1])
        elif found["tag"]:
            return self._scan_tag(start)
        elif found["ticks"] and block:
            return self._scan_code(found, block)
        elif found["dollars"] and block and start >= self._address_end:
            return self._scan_maths(found, block)
        return None

    def _scan_comment(self, start: int, opener: str) -> Span:
        end = self._text.find(_CLOSERS[opener], start + 2)
        if end < 0:
            raise UnclosedError(start, opener, _CLOSERS[opener])
        return Span(SpanKind.HIDDEN, start, end + len(_CLOSERS[opener]))

    def _scan_tag(self, start: int) -> Span | None:
        opener = self._text[start : start + 2]
        raw = _RAW_TAG.match(self._text, start)
        if raw and self._has_tags != bool(raw[1]):  # {% raw %} turns tags off, and endraw on
            self._has_tags = bool(raw[1])
            return Span(SpanKind.HIDDEN, start, raw.end())
        if not self._has_tags:
            return None
        if opener == "{#":
            return self._scan_comment(start, opener)
        # With a stray quote or brace, the first closer ends it, and Jinja says what is wrong.
        end = self._tag_end(start, len(self._text))
        if not end:
            closer = self._text.find(_CLOSERS[opener], start)
            if closer < 0:
                raise UnclosedError(start, opener, _CLOSERS[opener])
            end = closer + 2
        kind = SpanKind.VALUE if opener == "{{" else SpanKind.STATEMENT
        return Span(kind, start, end, self._without_quote_markers(start, start, end))

    def _tag_end(self, start: int, limit: int) -> int:
        """Return where a tag ends, skipping its strings and braces, or 0 if it does not."""
        depth, closer = 0, _CLOSERS[self._text[start : start + 2]]
        for mark in _IN_TAG.finditer(self._text, start + 2, limit):
            if not depth and self._text.startswith(closer, mark.start()):
                return mark.start() + 2
            depth += {"{": 1, "}": -1, "%}": -1}.get(mark[0], 0)
            if depth < 0 or depth > 100:
                break
        return 0

    def _scan_code(self, ticks: re.Match[str], block: TextBlock) -> Span | None:
        closer = re.compile(f"(?<!`){ticks[0]}(?!`)")
        end = closer.search(self._text, ticks.end(), self._search_limit(ticks.end(), block))
        if not end:
            return None
        code = re.sub(
            r"\n[ \t]*", " ", self._without_quote_markers(block.start, ticks.end(), end.start())
        )
        if code.strip() and code[0] == code[-1] == " ":
            code = code[1:-1]
        return Span(
            SpanKind.CODE,
            ticks.start(),
            end.end(),
            code.replace("\\|", "|") if block.columns else code,
        )

    def _search_limit(self, start: int, block: TextBlock) -> int:
        """Return where code or a formula that opens at `start` must have ended.

        In a row that has just the cells of its table, every bar ends a cell.
        """
        if not block.columns:
            return block.end
        if block not in self._bars:
            row = _TAGS.sub(lambda found: "x" * len(found[0]), self._text[block.start : block.end])
            bars = re.finditer(r"(?<!\\)\|", row) if count_cells(row) == block.columns else ()
            self._bars[block] = [*(block.start + found.start() for found in bars), block.end]
        return self._bars[block][bisect_left(self._bars[block], start)]

    def _scan_maths(self, dollars: re.Match[str], block: TextBlock) -> Span | None:
        text, (start, inside) = self._text, dollars.span()
        limit, opens_a_line = self._search_limit(inside, block), self._starts_a_line(start)
        if dollars[0] == "$" and (
            text[inside : inside + 1].isspace() or self._is_digit_at(start - 1)
        ):
            return None
        if dollars[0] == "$$" and not block.columns:  # its lines may look like a list or a heading
            closer = text.find("$$", inside)
            if opens_a_line or (
                not _BLANK_LINE.search(text, inside, max(closer, inside))
                and (text[inside : inside + 1].strip() or self._starts_a_line(closer))
            ):
                limit = len(text)
        parts, end = self._scan_formula_parts(dollars, limit)
        if not end:
            if dollars[0] == "$$" and opens_a_line and text[inside : inside + 1] == "\n":
                raise UnclosedError(start, "$$", "$$")
            return None
        if dollars[0] == "$" and (
            text[end - 2].isspace() or self._is_digit_at(end) or _is_price(parts)
        ):
            return None
        if block.columns and any("\\|" in part.text for part in parts if part.kind == SpanKind.TEX):
            advice = r"in a table, \| could be one bar or two; write | or \Vert"
            return Span(SpanKind.MISTAKE, start, end, advice)
        return Span(SpanKind.MATHS, start, end, dollars[0], parts=tuple(parts))

    def _scan_formula_parts(self, dollars: re.Match[str], limit: int) -> tuple[list[Span], int]:
        """Return a formula's TeX and tags, and where it ends, or 0 if it does not."""
        parts, tex_start, position = [], dollars.end(), dollars.end()
        text_end = 0  # a $ inside \text{...} starts more maths, and does not end the formula
        while (mark := _IN_MATHS.search(self._text, position, limit)) and mark[0] != "`":
            start, position = mark.span()
            if start >= text_end and _TEX_TEXT.match(self._text, start):
                text_end = self._tex_group_end(start, limit)
            is_end, part = mark[0].startswith(dollars[0]) and start >= text_end, None
            if mark[0] == "<!--":
                part = self._scan_comment(start, mark[0])
            elif mark[0][0] == "{" and self._has_tags:
                part = self._scan_tag_in_maths(start)
            if part or is_end:
                parts.append(
                    Span(
                        SpanKind.TEX,
                        tex_start,
                        start,
                        self._without_quote_markers(dollars.start(), tex_start, start),
                    )
                )
            if is_end:
                return parts, start + len(dollars[0])
            if part:
                parts.append(part)
                tex_start = position = part.end
        return [], 0

    def _tex_group_end(self, start: int, limit: int) -> int:
        """Return where the first {...} after `start` ends, or 0 if it does not."""
        depth, limit = 0, min(limit, start + _LONGEST_TAG_IN_MATHS)
        for brace in _TEX_BRACE.finditer(self._text, start, limit):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if brace[0] == "}" and not depth:
                return brace.end()
        return 0

    def _scan_tag_in_maths(self, start: int) -> Span | None:
        """Return the tag at `start`, or None if the double braces are TeX's.

        A tag is set off by spaces, or uses one of the page's names.
        """
        if self._text[start + 1] == "%":
            return self._scan_tag(start)
        end = self._tag_end(start, start + _LONGEST_TAG_IN_MATHS)
        inside = re.sub(STRING_LITERAL, '""', self._text[start + 2 : max(end - 2, start)])
        if not inside.strip() or re.search(r"[\\^$]", inside):
            return None
        if re.match(r"-?\s", inside) or re.search(r'[^\W\d]\w*\.[^\W\d]|""', inside):
            return self._scan_tag(start)
        if not any(word in self._names for word in re.findall(r"\w+", inside)):
            return None
        if re.search(r"(?:[\^_}]|\\[a-zA-Z]+)\Z", self._text[max(start - 20, 0) : start]):
            advice = f"write {{ {{{{ {inside} }}}} }} for the value, or {{{inside}}} for TeX"
            return Span(SpanKind.MISTAKE, start, end, f"{{{{{inside}}}}} could be either; {advice}")
        return self._scan_tag(start)

    def _is_digit_at(self, position: int) -> bool:
        return position >= 0 and self._text[position : position + 1].isdigit()

    def _starts_a_line(self, position: int) -> bool:
        return position >= 0 and _line_prefix(self._text, position).end() >= position

    def _without_quote_markers(self, opened: int, start: int, end: int) -> str:
        """Return a stretch without the > that a quote puts before each of its later lines."""
        text = self._text[start:end]
        if "\n" not in text:
            return text
        depth = _line_prefix(self._text, opened)[0].count(">")
        return re.sub(rf"\n(?:[ \t]*>){{0,{depth}}}", "\n", text)


def line_finder(text: str, first: int = 1) -> Callable[[int], int]:
    """Return a function that gives the line of any position in the text."""
    newlines = [found.start() for found in re.finditer("\n", text)]
    return lambda position: first + bisect_left(newlines, position)


def _line_prefix(text: str, position: int) -> re.Match[str]:
    found = LINE_PREFIX.match(text, text.rfind("\n", 0, position) + 1, position)
    assert found
    return found


def _is_price(parts: list[Span]) -> bool:
    """Return whether words stand between the dollar signs, as in "$5, or 7$"."""
    tex = "".join(part.text if part.kind == SpanKind.TEX else "0" for part in parts)
    return tex[0].isdigit() and not re.search(r"[\\^_={<>+]", tex) and bool(_PROSE.search(tex))


def _prints_nothing(span: Span) -> bool:
    return span.kind in (SpanKind.STATEMENT, SpanKind.HIDDEN)


def _hide_statement_lines(text: str, spans: list[Span]) -> list[Span]:
    """Return the spans, with more that hide each line of only statements and comments."""
    lines: list[list[Span]] = []  # a span that runs over several lines joins them into one
    for span in spans:
        if lines and "\n" not in text[lines[-1][-1].end : span.start]:
            lines[-1].append(span)
        else:
            lines.append([span])
    result: list[Span] = []
    for line in lines:
        line_start = text.rfind("\n", 0, line[0].start) + 1
        line_end = text.find("\n", line[-1].end) + 1 or len(text)
        starts = [line_start, *(span.end for span in line)]
        ends = [*(span.start for span in line), line_end]
        gaps = [Span(SpanKind.HIDDEN, start, end) for start, end in zip(starts, ends, strict=True)]
        rest = "".join(text[gap.start : gap.end] for gap in gaps)
        if all(map(_prints_nothing, line)) and re.fullmatch(r"[ \t>]*\n?", rest):
            result += sorted([*line, *gaps], key=lambda span: (span.start, span.end))
        else:
            result += line
    return result
