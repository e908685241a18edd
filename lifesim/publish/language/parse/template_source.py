"""Lift a page's code and formulas out of its text, so that Jinja and Markdown never see them."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lifesim.publish.language.inserts import (
    LINE_MARK,
    MATHS,
    MATHS_END,
    NOTHING,
    PLACEHOLDER,
    PROSE,
    Anchor,
    Code,
    CodeBlock,
    Inserts,
    TexFormula,
    line_mark,
    mark_lines,
)
from lifesim.publish.language.parse.scanner import Kind, Span, line_finder, scan_phrase
from lifesim.words.formats import LEFT_TO_RIGHT

Complain = Callable[[int, str], None]  # takes a line of the page's file, and a message
_FORMULA = re.compile(rf"{MATHS}(\$+){LINE_MARK.pattern}([^{MATHS}]*?){MATHS_END}")


class Tag(NamedTuple):
    """A {{ }} or {% %} as it was typed."""

    text: str
    line: int


def extract_spans(
    text: str, spans: Sequence[Span], line: int, inserts: Inserts, complain: Complain
) -> Iterator[str | Tag]:
    """The tags of a text that starts on `line`, and what stands between them."""
    line_of = line_finder(text, line)

    def parts(span: Span) -> Iterator[str | Tag]:
        match span.kind:
            case Kind.VALUE | Kind.STATEMENT:
                yield Tag(span.text, line_of(span.start))
            case Kind.ANCHOR:
                yield inserts.placeholder(Anchor(span.text))
            case Kind.CODE:
                yield inserts.placeholder(Code(inserts.plain(span.text)))
            case Kind.LISTING:
                yield inserts.placeholder(CodeBlock(span.text, span.language))
            case Kind.MATHS:  # it becomes an insert once its tags are worked out
                yield f"{MATHS}{span.text}{line_mark(line_of(span.start))}"
                yield from (it for part in span.parts for it in parts(part))
                yield MATHS_END
            case Kind.TEX:
                yield span.text
            case Kind.MISTAKE:
                complain(line_of(span.start), span.text)

    position = 0
    for span in spans:
        yield mark_lines(text[position : span.start], line_of(position))
        yield from parts(span)
        position = span.end
    yield mark_lines(text[position:], line_of(position))


def extract_phrase(text: str, line: int, inserts: Inserts, complain: Complain) -> str:
    """Text in quotes, once it is printed. Only now is it known to be Markdown, and whole."""
    if "$" not in text and "`" not in text and "{#" not in text:
        return text
    line = int(mark[1]) if (mark := LINE_MARK.search(text)) else line
    text = LINE_MARK.sub("", to_markdown(text, inserts, complain))
    return "".join(map(str, extract_spans(text, scan_phrase(text, None), line, inserts, complain)))


def jinja_source(parts: Sequence[str | Tag]) -> tuple[str, list[Tag], list[str]]:
    """The template, the tag on each of its lines, and the prose that each PROSE in it stands for.

    No two tags share a line. An edit to the prose leaves the template, which is slow to compile.
    """
    source, tags = [], [Tag("", 0)] * 2  # lines count from 1
    prose: list[str] = []
    for part in _joined(parts):
        if isinstance(part, str):
            if words := part.strip():  # the spaces stay, for {%- and -%} to remove
                part = part.replace(words, f"{PROSE}{len(prose)}{PROSE}", 1)
                prose.append(words)
            source.append(part)
            tags += [tags[-1]] * part.count("\n")
        else:
            source.append(re.sub(r"\A(..[-+]?)", r"\1\n", part.text))
            tags += [Tag(part.text, part.line + it) for it in range(part.text.count("\n") + 1)]
    return "".join(source), tags, prose


def _joined(parts: Sequence[str | Tag]) -> Iterator[str | Tag]:
    for is_text, run in groupby(parts, key=lambda it: isinstance(it, str)):
        together = [*run]
        yield from ["".join(map(str, together))] if is_text else together


def to_markdown(text: str, inserts: Inserts, complain: Complain) -> str:
    """What Jinja gave, as Markdown."""

    def as_tex(value: re.Match[str]) -> str:
        text = inserts.plain(value[0]).lstrip(LEFT_TO_RIGHT)
        is_number = re.fullmatch(r"-?[\d,.]+", text)
        if is_number and text[0] == "-" and re.match(r"\s*\^", value.string[value.end() :]):
            text = f"({text})"  # or the sign would stand outside the power
        return f"{{{text.replace(',', '{,}')}}}" if is_number else rf"\text{{{value[0]}}}"

    def formula(found: re.Match[str]) -> str:
        tex = PLACEHOLDER.sub(as_tex, LINE_MARK.sub("", found[3]))
        return inserts.placeholder(TexFormula(tex, found[1] == "$$", int(found[2])))

    # A line that held only claims goes with them.
    text = re.sub(rf"(?m)^[ \t>]*+(?:{NOTHING}[ \t]*+)++(?:\n|\Z)", "", text)
    *before, last = text.split(NOTHING)
    text = _FORMULA.sub(formula, "".join([*(it.rstrip(" \t") for it in before), last]))
    if stray := re.search(rf"{MATHS}\$+{LINE_MARK.pattern}|{MATHS_END}", text):
        complain(int(stray[1] or 0), "a formula must start and end within the same {% %} block")
    return text
