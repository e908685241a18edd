"""Markdown: a page's, with all that it offers, and the plainer kind of a site file's notes."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from textwrap import shorten
from typing import Any

from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.footnote.index import footnote_tail

from lifesim.errors import LifesimError
from lifesim.publish.language.html.code_blocks import highlight_code
from lifesim.publish.language.html.maths import mathml
from lifesim.publish.language.html.parsers import MAX_DEPTH, NOTES, PAGE
from lifesim.publish.language.inserts import (
    LINE_MARK,
    PLACEHOLDER,
    Anchor,
    Code,
    CodeBlock,
    Insert,
    Inserts,
    TexFormula,
    Text,
)
from lifesim.publish.language.parse.outline import cells_in
from lifesim.publish.language.parse.template_source import Complain

_OUR_IDS = ("main", "answers")


@dataclass(frozen=True)
class Section:
    """A second-level heading and what stands under it."""

    id: str
    title: Markup
    label: str  # the title as plain text
    html: Markup


@dataclass(frozen=True)
class Content:
    """A page's text as HTML."""

    heading: Markup  # its own first-level heading, if it opens with one
    summary: str  # the start of its first paragraph, as plain text
    opening: Markup
    sections: list[Section]
    footnotes: Markup


def notes_html(text: str, address: Callable[[str], str] = str) -> Markup:
    """Markdown with tables. HTML in it stays text."""
    tokens = NOTES.parse(text)
    for token in (child for it in tokens for child in it.children or ()):
        for name in token.attrs.keys() & {"href", "src"}:
            token.attrs[name] = address(str(token.attrs[name]))
    return Markup(NOTES.renderer.render(tokens, NOTES.options, {}))


def heading_of(text: str) -> str:
    """The first-level heading that the Markdown opens with, if any."""
    tokens: list[Token] = []
    PAGE.block.parse(LINE_MARK.sub("", text.lstrip().partition("\n\n")[0]), PAGE, {}, tokens)
    return tokens[1].content if tokens and tokens[0].tag == "h1" else ""


def strip_markdown(phrase: str) -> str:
    """The words of a phrase, and its placeholders."""
    return _words(PAGE.parseInline(LINE_MARK.sub("", phrase).strip())[0])


class PageMarkdown:
    """Renders one page's Markdown, and puts its inserts in their places."""

    def __init__(
        self,
        inserts: Inserts,
        html_of: Callable[[Insert], str],
        address: Callable[[str, int], str | None],
        complain: Complain,
    ) -> None:
        """`html_of` sets a figure or widget. `address` rewrites a link on a line, or drops it."""
        self._inserts, self._html_of = inserts, html_of
        self.address, self._complain = address, complain
        self._notes: dict[str, Any] = {}  # links' and footnotes' definitions, which captions share
        self._ids: set[str] = set()

    def content(self, text: str) -> Content:
        """The whole page, cut at its headings."""
        tokens, footnotes = self._blocks(text)
        heading = Markup()
        if tokens and tokens[0].tag == "h1":
            heading, tokens = self._html(tokens[:3], inner=True), tokens[3:]
        cuts = [
            at for at, it in enumerate(tokens) if (it.tag, it.level, it.nesting) == ("h2", 0, 1)
        ]
        cuts.append(len(tokens))
        opening = self._html(tokens[: cuts[0]])
        sections = [self._section(tokens[start:end]) for start, end in pairwise(cuts)]
        paragraphs = (it for tag, it in pairwise(tokens[: cuts[0]]) if _opens_prose(tag))
        summary = shorten(next(map(self._plain, paragraphs), ""), 200, placeholder="…")
        return Content(heading, summary, opening, sections, self._footnotes(footnotes))

    def phrase(self, text: str) -> Markup:
        """A caption, or any other text that has no paragraphs."""
        text, lines = _unmarked(text.strip())
        return self._html([Token("inline", "", 0, content=text, meta={"lines": lines})])

    def filled(self, html: str) -> Markup:
        """HTML with each insert in the place of its placeholder."""
        return Markup(PLACEHOLDER.sub(lambda it: self._set(self._inserts.all[int(it[1])]), html))

    def _blocks(self, text: str) -> tuple[list[Token], list[Token]]:
        """Those of the text, and those that define its footnotes."""
        text, lines = _unmarked(text)
        tokens: list[Token] = []
        PAGE.block.parse(text, PAGE, self._notes, tokens)
        body: list[Token] = []
        footnotes: list[Token] = []
        rows, columns, depth = text.split("\n"), 0, 0
        for token in tokens:
            first, end = token.map or (0, 0)
            if token.type == "inline":
                token.meta["lines"] = lines[first:end]
            elif token.type == "thead_open":
                columns = cells_in(rows[first])
            elif token.type == "tr_open" and (cells := cells_in(rows[first])) > columns:
                advice = f"but its table has {columns}; for a bar in a cell, write \\|"
                self._complain(lines[first], f"this row has {cells} cells, {advice}")
            if token.level == MAX_DEPTH and token.map:
                self._complain(lines[first], f"lists and quotes nest past {MAX_DEPTH} levels")
            depth += token.type == "footnote_reference_open"
            (footnotes if depth else body).append(token)
            depth -= token.type == "footnote_reference_close"
        return body, footnotes

    def _section(self, tokens: Sequence[Token]) -> Section:
        title = self._html(tokens[:3], inner=True)
        name = str(tokens[0].attrs["id"])
        return Section(name, title, self._plain(tokens[1]), self._html(tokens[3:]))

    def _footnotes(self, definitions: list[Token]) -> Markup:
        for token in definitions:  # first, because one footnote may call another
            self._read(token)
        footnote_tail(state := StateCore("", PAGE, self._notes, definitions))
        return self._html(state.tokens)

    def _html(self, tokens: Sequence[Token], inner: bool = False) -> Markup:
        """A block at a time, so that a caption's footnote is numbered where the caption stands."""
        html, start = [], 0
        for at, token in enumerate(tokens):
            self._read(token)
            if token.type == "heading_close":
                tokens[at - 2].attrs["id"] = self._heading_id(tokens[at - 1])
            if (token.level == 0 and token.nesting <= 0) or at == len(tokens) - 1:
                block, start = tokens[start + inner : at + 1 - inner], at + 1
                html.append(self.filled(PAGE.renderer.render(block, PAGE.options, self._notes)))
        return Markup().join(html)

    def _read(self, token: Token) -> None:
        """Parse a run of text, and see to its links."""
        if token.type != "inline" or "lines" not in token.meta:
            return
        token.children = PAGE.parseInline(token.content, self._notes)[0].children
        lines = iter(token.meta.pop("lines"))
        line, is_dropped = next(lines), False
        for child in self._within(token.children or ()):
            if child.type in ("softbreak", "hardbreak"):
                line = next(lines, line)
            elif child.type == "mistake":
                self._complain(line, self._inserts.plain(child.info))
            elif child.type == "image":  # its alt text
                child.children = [Token("text", "", 0, content=self._plain(child))]
            elif child.type == "link_close":
                child.hidden, is_dropped = is_dropped, False
            for name in child.attrs.keys() & {"title", "href", "src"}:
                value = self._inserts.plain(str(child.attrs[name]))
                if name == "title":
                    child.attrs[name] = value
                elif (address := self.address(NOTES.normalizeLink(value), line)) is not None:
                    child.attrs[name] = address
                elif child.type == "link_open":
                    child.hidden = is_dropped = True

    def _within(self, tokens: Sequence[Token]) -> Iterator[Token]:
        for token in tokens:
            yield token
            if token.type == "footnote_ref":  # one that is written where it is called, as ^[this]
                note = self._notes["footnotes"]["list"][token.meta["id"]]
                yield from self._within(note.get("tokens", ()))

    def _plain(self, token: Token) -> str:
        return self._inserts.plain(_words(token)).strip()

    def _heading_id(self, heading: Token) -> str:
        def spelt(found: re.Match[str]) -> str:
            insert = self._inserts.all[int(found[1])]
            return insert.text if isinstance(insert, Text) else ""

        words = "".join(it.content for it in heading.children or () if it.type == "text")
        name = _slug(PLACEHOLDER.sub(spelt, words)) or "section"
        name = f"the-{name}" if name in _OUR_IDS else name
        for number in PLACEHOLDER.findall(words):
            if isinstance(anchor := self._inserts.all[int(number)], Anchor):
                name, anchor.is_taken = unicodedata.normalize("NFC", anchor.name), True
                break
        free = next(it for n in count() if (it := f"{name}-{n}" if n else name) not in self._ids)
        self._ids.add(free)
        return free

    def _set(self, insert: Insert) -> str:
        match insert:
            case Code():
                return Markup("<code>{}</code>").format(insert.text)
            case Text():
                return escape(insert.text)
            case CodeBlock():
                code = highlight_code(insert.code, insert.language)
                return f'<pre class="listing" tabindex="0"><code>{code}</code></pre>'
            case Anchor():
                return (
                    "" if insert.is_taken else Markup('<span id="{}"></span>').format(insert.name)
                )
            case TexFormula():
                return self._formula(insert)
        return self._html_of(insert)

    def _formula(self, formula: TexFormula) -> str:
        try:
            maths = self.filled(mathml(formula.tex, formula.is_displayed))
        except LifesimError as error:
            self._complain(formula.line, self._inserts.plain(str(error)))
            return ""
        return (
            f'<span class="formula" tabindex="0">{maths}</span>' if formula.is_displayed else maths
        )


def _unmarked(text: str) -> tuple[str, list[int]]:
    """The text without its line marks, and for each of its lines the one in the page's file."""
    lines, line = [], 0
    for each in text.split("\n"):
        line = int(mark[1]) if (mark := LINE_MARK.search(each)) else line + 1
        lines.append(line)
    return LINE_MARK.sub("", text), lines


def _words(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(_words, token.children)) if token.children else token.content


def _opens_prose(token: Token) -> bool:
    return token.type == "paragraph_open" and not token.hidden


def _slug(title: str) -> str:
    """As on GitHub: letters with their marks, digits, _ and -."""
    text = unicodedata.normalize("NFC", title.lower().replace(" ", "-"))
    return "".join(it for it in text if it in "-_" or unicodedata.category(it)[0] in "LMN")
