"""The one reading of a page that decides what is code, maths, a comment or a tag.

Whichever starts first wins. Jinja, TeX and Markdown are each handed only their own parts.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from lifesim.publish.language.parse.outline import (
    CONTAINERS,
    Hidden,
    Outline,
    TextBlock,
    cells_in,
    outline_of,
)

_MOST_READINGS = 20
_LONGEST_TAG_IN_MATHS = 2000
STRING = r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""
_START = re.compile(
    r"""\\[\\`$]
    |(?P<address>(?:https?://|\]\()(?=(?P<rest>[^\s<>)]{0,9999})))
    |(?P<ticks>`+)|(?P<dollars>\$\$?)|(?P<comment><!--)
    |(?P<anchor>\{\#[^\s\d#{}][^\s#{}]{0,200}\})|(?P<tag>\{[{%\#])""",
    re.VERBOSE,
)
_IN_MATHS = re.compile(r"\\.|\$\$?|`|<!--|\{\{(?!\{)|\{%(?=[-+]?\s*[a-z]{2})", re.DOTALL)
_TEX_TEXT = re.compile(r"\\(?:text[a-z]*|emph|[mh]box|tag)\s*\{")
_TEX_BRACE = re.compile(r"\\.|[{}]")
_IN_TAG = re.compile(rf"{STRING}|%\}}|[{{}}]", re.DOTALL)
_RAW = re.compile(r"\{%[-+]?\s*(end)?raw\s*[-+]?%\}")
_TAGS = re.compile(r"\{\{.{0,999}?\}\}|\{%.{0,999}?%\}|<!--.{0,999}?-->")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_OPERATORS = "mod|log|ln|sin|cos|tan|exp|max|min|gcd"
_PROSE = re.compile(rf"\*\*|(?<!\w)(?!(?:{_OPERATORS})\b)[^\W\d]{{2,}}\W|(?=\w)[^\0-\u03ff]")
_CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}", "<!--": "-->"}


class Kind(Enum):
    """What a span is."""

    VALUE = auto()  # {{ }}
    STATEMENT = auto()  # {% %}
    UNSEEN = auto()  # a comment, or the rest of a line that holds only statements and comments
    ANCHOR = auto()
    CODE = auto()
    LISTING = auto()
    MATHS = auto()
    TEX = auto()  # within MATHS
    MISTAKE = auto()


class Span(NamedTuple):
    """A stretch of the text that is not Markdown."""

    kind: Kind
    start: int
    end: int
    text: str = ""  # what it holds; for MATHS its dollar signs, and for a MISTAKE the message
    language: str = ""
    parts: tuple["Span", ...] = ()  # of MATHS


class Unclosed(Exception):
    """Something never ends, so the rest of the text cannot be read."""

    def __init__(self, start: int, opener: str, closer: str) -> None:
        message = f"the {opener} here never ends; close it with {closer}"
        self.span = Span(Kind.MISTAKE, start, start, message)


@lru_cache(maxsize=64)
def scan_page(text: str, names: frozenset[str]) -> list[Span]:
    """The spans of a page that can use these names.

    A tag or formula may hold lines that look like blocks, and a block of code may hold what looks
    like a tag. So the blocks are found again, with the spans hidden, until the two agree.
    """
    hidden: list[Hidden] = []
    for _ in range(_MOST_READINGS):
        spans = _with_their_lines(text, _Scanner(text, outline_of(text, hidden), names).spans())
        before, hidden = (
            hidden,
            [
                Hidden(it.start, it.end, "" if _is_silent(it) else "x")
                for it in spans
                if it.kind != Kind.LISTING and it.end > it.start
            ],
        )
        if hidden == before:
            return spans
    start = min(it.start for it in {*hidden} ^ {*before})
    message = "cannot tell whether this is code; look for a ``` that is not closed"
    return [Span(Kind.MISTAKE, start, len(text), message)]


def scan_phrase(text: str, names: Collection[str] | None) -> list[Span]:
    """The spans of a caption or a title. With no names, its tags are worked out already."""
    return _Scanner(text, Outline([TextBlock(0, len(text))], []), names).spans()


class _Scanner:
    def __init__(self, text: str, outline: Outline, names: Collection[str] | None) -> None:
        self._text, self._outline, self._names = text, outline, names or ()
        self._has_tags = names is not None
        self._bars: dict[TextBlock, list[int]] = {}
        self._address_end = 0  # a $ in an address is part of it, as in a link to the lab

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        try:
            spans.extend(self._read())
        except Unclosed as unclosed:
            spans.append(unclosed.span._replace(end=len(self._text)))
        return spans

    def _read(self) -> Iterator[Span]:
        position, end = 0, len(self._text)
        for listing in [*self._outline.listings, None]:
            while found := _START.search(self._text, position, listing.start if listing else end):
                span = self._span_at(found)
                position = span.end if span else found.end()
                yield from [span] if span else ()
            if listing and position <= listing.start:
                yield Span(Kind.LISTING, *listing)
                position = listing.end

    def _span_at(self, found: re.Match[str]) -> Span | None:
        start, run = found.start(), self._outline.run_at(found.start())
        if found["address"]:
            self._address_end = found.end("rest")
        elif found["comment"]:
            return self._comment(start, "<!--")
        elif found["anchor"]:
            return Span(Kind.ANCHOR, start, found.end(), found[0][2:-1])
        elif found["tag"]:
            return self._tag(start)
        elif found["ticks"] and run:
            return self._code(found, run)
        elif found["dollars"] and run and start >= self._address_end:
            return self._maths(found, run)
        return None

    def _comment(self, start: int, opener: str) -> Span:
        if (end := self._text.find(_CLOSERS[opener], start + 2)) < 0:
            raise Unclosed(start, opener, _CLOSERS[opener])
        return Span(Kind.UNSEEN, start, end + len(_CLOSERS[opener]))

    def _tag(self, start: int) -> Span | None:
        opener = self._text[start : start + 2]
        if (raw := _RAW.match(self._text, start)) and self._has_tags != bool(raw[1]):
            self._has_tags = bool(raw[1])
            return Span(Kind.UNSEEN, start, raw.end())
        if not self._has_tags:
            return None
        if opener == "{#":
            return self._comment(start, opener)
        # With a stray quote or brace, the first closer ends it, and Jinja says what is wrong.
        end = self._tag_end(start, len(self._text))
        if not end and (end := self._text.find(_CLOSERS[opener], start) + 2) < start + 2:
            raise Unclosed(start, opener, _CLOSERS[opener])
        kind = Kind.VALUE if opener == "{{" else Kind.STATEMENT
        return Span(kind, start, end, self._unquoted(start, start, end))

    def _tag_end(self, start: int, limit: int) -> int:
        depth, closer = 0, _CLOSERS[self._text[start : start + 2]]
        for mark in _IN_TAG.finditer(self._text, start + 2, limit):
            if not depth and self._text.startswith(closer, mark.start()):
                return mark.start() + 2
            depth += (mark[0] == "{") - (mark[0] in ("}", "%}"))
            if depth < 0 or depth > 100:
                break
        return 0

    def _code(self, ticks: re.Match[str], run: TextBlock) -> Span | None:
        closer = re.compile(f"(?<!`){ticks[0]}(?!`)")
        if not (end := closer.search(self._text, ticks.end(), self._limit(ticks.end(), run))):
            return None
        code = re.sub(r"\n[ \t]*", " ", self._unquoted(run.start, ticks.end(), end.start()))
        if code.strip() and code[0] == code[-1] == " ":
            code = code[1:-1]
        return Span(
            Kind.CODE, ticks.start(), end.end(), code.replace("\\|", "|") if run.columns else code
        )

    def _limit(self, start: int, run: TextBlock) -> int:
        """In a row that has just the cells of its table, every bar ends a cell."""
        if not run.columns:
            return run.end
        if run not in self._bars:
            row = _TAGS.sub(lambda it: "x" * len(it[0]), self._text[run.start : run.end])
            bars = re.finditer(r"(?<!\\)\|", row) if cells_in(row) == run.columns else ()
            self._bars[run] = [*(run.start + it.start() for it in bars), run.end]
        return self._bars[run][bisect_left(self._bars[run], start)]

    def _maths(self, dollars: re.Match[str], run: TextBlock) -> Span | None:
        text, (start, inside) = self._text, dollars.span()
        limit, opens_a_line = self._limit(inside, run), self._starts_a_line(start)
        if dollars[0] == "$" and (text[inside : inside + 1].isspace() or self._digit(start - 1)):
            return None
        if dollars[0] == "$$" and not run.columns:  # its lines may look like a list or a heading
            closer = text.find("$$", inside)
            if opens_a_line or (
                not _BLANK_LINE.search(text, inside, max(closer, inside))
                and (text[inside : inside + 1].strip() or self._starts_a_line(closer))
            ):
                limit = len(text)
        parts, end = self._formula(dollars, limit)
        if not end:
            if dollars[0] == "$$" and opens_a_line and text[inside : inside + 1] == "\n":
                raise Unclosed(start, "$$", "$$")
            return None
        if dollars[0] == "$" and (text[end - 2].isspace() or self._digit(end) or _is_price(parts)):
            return None
        if run.columns and any("\\|" in it.text for it in parts if it.kind == Kind.TEX):
            advice = r"in a table, \| could be one bar or two; write | or \Vert"
            return Span(Kind.MISTAKE, start, end, advice)
        return Span(Kind.MATHS, start, end, dollars[0], parts=tuple(parts))

    def _formula(self, dollars: re.Match[str], limit: int) -> tuple[list[Span], int]:
        """Its TeX and its tags, and where it ends, or 0 if it does not."""
        parts, tex, position = [], dollars.end(), dollars.end()
        text_end = 0  # a $ inside \text{...} starts more maths, and does not end the formula
        while (mark := _IN_MATHS.search(self._text, position, limit)) and mark[0] != "`":
            start, position = mark.span()
            if start >= text_end and _TEX_TEXT.match(self._text, start):
                text_end = self._tex_group_end(start, limit)
            is_end, part = mark[0].startswith(dollars[0]) and start >= text_end, None
            if mark[0] == "<!--":
                part = self._comment(start, mark[0])
            elif mark[0][0] == "{" and self._has_tags:
                part = self._tag_in_maths(start)
            if part or is_end:
                parts.append(
                    Span(Kind.TEX, tex, start, self._unquoted(dollars.start(), tex, start))
                )
            if is_end:
                return parts, start + len(dollars[0])
            if part:
                parts.append(part)
                tex = position = part.end
        return [], 0

    def _tex_group_end(self, start: int, limit: int) -> int:
        """Return where the first {...} after `start` ends, or 0 if it does not."""
        depth, limit = 0, min(limit, start + _LONGEST_TAG_IN_MATHS)
        for brace in _TEX_BRACE.finditer(self._text, start, limit):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if brace[0] == "}" and not depth:
                return brace.end()
        return 0

    def _tag_in_maths(self, start: int) -> Span | None:
        """TeX has double braces too. A tag is set off by spaces, or uses a name of the page's."""
        if self._text[start + 1] == "%":
            return self._tag(start)
        end = self._tag_end(start, start + _LONGEST_TAG_IN_MATHS)
        inside = re.sub(STRING, '""', self._text[start + 2 : max(end - 2, start)])
        if not inside.strip() or re.search(r"[\\^$]", inside):
            return None
        if re.match(r"-?\s", inside) or re.search(r'[^\W\d]\w*\.[^\W\d]|""', inside):
            return self._tag(start)
        if not any(it in self._names for it in re.findall(r"\w+", inside)):
            return None
        if re.search(r"(?:[\^_}]|\\[a-zA-Z]+)\Z", self._text[max(start - 20, 0) : start]):
            advice = f"write {{ {{{{ {inside} }}}} }} for the value, or {{{inside}}} for TeX"
            return Span(Kind.MISTAKE, start, end, f"{{{{{inside}}}}} could be either; {advice}")
        return self._tag(start)

    def _digit(self, at: int) -> bool:
        return at >= 0 and self._text[at : at + 1].isdigit()

    def _starts_a_line(self, at: int) -> bool:
        return at >= 0 and _containers(self._text, at).end() >= at

    def _unquoted(self, opened: int, start: int, end: int) -> str:
        """A stretch without the > that a quote puts before each of its later lines."""
        text = self._text[start:end]
        if "\n" not in text:
            return text
        depth = _containers(self._text, opened)[0].count(">")
        return re.sub(rf"\n(?:[ \t]*>){{0,{depth}}}", "\n", text)


def line_finder(text: str, first: int = 1) -> Callable[[int], int]:
    """Gives the line of any place in the text."""
    newlines = [it.start() for it in re.finditer("\n", text)]
    return lambda position: first + bisect_left(newlines, position)


def _containers(text: str, at: int) -> re.Match[str]:
    found = CONTAINERS.match(text, text.rfind("\n", 0, at) + 1, at)
    assert found
    return found


def _is_price(parts: list[Span]) -> bool:
    """Whether words stand between the dollar signs, as in "$5, or 7$"."""
    tex = "".join(it.text if it.kind == Kind.TEX else "0" for it in parts)
    return tex[0].isdigit() and not re.search(r"[\\^_={<>+]", tex) and bool(_PROSE.search(tex))


def _is_silent(span: Span) -> bool:
    return span.kind in (Kind.STATEMENT, Kind.UNSEEN)


def _with_their_lines(text: str, spans: list[Span]) -> list[Span]:
    """A line that holds only statements and comments goes with them."""
    lines: list[int] = []
    end = 0
    for span in spans:  # number the lines, counting one that a span carries on as the same
        lines.append(lines[-1] if lines and "\n" not in text[end : span.start] else len(lines))
        end = span.end
    result: list[Span] = []
    for _, numbered in groupby(zip(lines, spans, strict=True), key=lambda it: it[0]):
        line = [span for _, span in numbered]
        starts = [text.rfind("\n", 0, line[0].start) + 1, *(it.end for it in line)]
        ends = [*(it.start for it in line), text.find("\n", line[-1].end) + 1 or len(text)]
        gaps = [Span(Kind.UNSEEN, *it) for it in zip(starts, ends, strict=True)]
        rest = "".join(text[it.start : it.end] for it in gaps)
        if all(map(_is_silent, line)) and re.fullmatch(r"[ \t>]*\n?", rest):
            line = sorted([*line, *gaps], key=lambda it: it[1:3])
        result += line
    return result
