"""Read from a finished page what the search box may find there, and the terms that it defines."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from selectolax.lexbor import LexborHTMLParser, LexborNode

from lifesim import words

_GLOSSARY = re.compile(r"(^|/)gloss?a(ry|r|rio|ire)/index\.html$", re.I)
# Controls and commands are no prose, and answers must not be given away. A footnote may be an
# answer's, and a listing would bury the words.
_UNREAD = (
    "script, style, noscript, template, nav, form, details, button, label, select, pre, "
    "[hidden], .visually-hidden, .answer-key, .footnotes, .footnote-ref, "
    ".next-page, .open-lab, .key"
)
# The rest of a generated page is much the same on all of its kind.
_ABOUT = ".lede, .notes"
_INLINE = frozenset(("a", "b", "bdi", "code", "dfn", "em", "i", "s", "span", "strong", "sub"))
_AFTER_A_TERM = ".,: \N{IDEOGRAPHIC FULL STOP}\N{FULLWIDTH COLON}"
_LAID_OUT = "mfrac, msqrt, mroot, msub, msup, msubsup, munder, mover, munderover, mtable"


@dataclass
class SearchEntry:
    """A page, a section or a term."""

    kind: str
    title: str
    anchor: str = ""
    aliases: list[str] = field(default_factory=list)  # a term's other anchors
    keywords: str = ""  # found, but not shown
    definition: str = ""  # a term's, as HTML
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The entry's text, without markup."""
        return " ".join("".join(self.pieces).split())


def entries_of(html: str, path: str, kind: str) -> list[SearchEntry]:
    """The page's own entry comes first. `kind` is its template's name, and "page" is Markdown."""
    document = LexborHTMLParser(html)
    main = document.css_first("main") or document.css_first("body")
    assert main  # the parser supplies a body
    for node in reversed(main.css(_UNREAD)):
        node.decompose()
    heading = main.css_first("h1") or document.css_first("title")
    page = SearchEntry(kind, _text(heading) if heading else path)
    if kind == "page":
        entries = [page]
        _read(main, entries, page, is_glossary(path))
        return entries
    summary = document.css_first("meta[name=description]")
    page.pieces = [f"{_text(node)} " for node in main.css(_ABOUT)]
    if summary and not page.text:
        page.pieces = [summary.attrs.get("content") or ""]
    facts = [_text(node) for node in main.css(".infobox dd")]
    page.kind = "pattern" if facts and not main.css_first("#its-pattern") else kind
    page.keywords = " ".join(fact for fact in facts if any(map(str.isalpha, fact)))
    groups = [(group, group.css_first("h2")) for group in main.css(".gallery-group[id]")]
    return [
        page,
        *(SearchEntry("section", _text(name), group.id or "") for group, name in groups if name),
    ]


def is_glossary(path: str) -> bool:
    """Whether a page is named glossary, in one of several languages."""
    return bool(_GLOSSARY.search(path))


def _read(
    parent: LexborNode, entries: list[SearchEntry], now: SearchEntry, in_glossary: bool
) -> SearchEntry:
    """Give each piece of text to the entry that it stands under. Returns the last of those."""
    for node in parent.iter(include_text=True):
        if node.tag in ("h2", "h3", "h4") and node.id:
            entries.append(now := _section(node, in_glossary))
        elif term := _term(node):
            entries.append(term)
        elif node.tag in ("section", "header", "div", "article", "ul", "ol", "blockquote"):
            now = _read(node, entries, now, in_glossary)
        elif node.tag != "h1":
            now.pieces.extend(_pieces(node))
    return now


def _section(heading: LexborNode, in_glossary: bool) -> SearchEntry:
    """In a glossary, a heading is a term and its first paragraph the definition."""
    section, first = SearchEntry("section", _text(heading), heading.id or ""), heading.next
    while first and not first.is_element_node:
        first = first.next
    if in_glossary and first and first.tag == "p" and not _term(first):
        section.kind = "term"
        section.definition = f"<strong>{heading.inner_html}</strong><br>{first.inner_html}"
    return section


def _term(node: LexborNode) -> SearchEntry | None:
    """A paragraph or an item that opens with bold words, and has an anchor or several."""
    if node.tag not in ("p", "li"):
        return None
    parts = [child for child in node.iter(include_text=True) if not child.is_empty_text_node]
    if parts and parts[0].tag == "p":  # an item of a list with blank lines in it
        return _term(parts[0])
    first = next((part for part in parts if not (part.tag == "span" and part.id)), None)
    anchors = [span.id for span in node.css("span[id]:empty") if span.id]
    if not (first and first.tag == "strong" and anchors):
        return None
    name = _text(first)
    term = SearchEntry("term", name.rstrip(_AFTER_A_TERM), anchors[0], aliases=anchors[1:])
    term.definition = node.inner_html or ""
    term.pieces = [_text(node).removeprefix(name).lstrip(_AFTER_A_TERM)]
    return term


def _text(node: LexborNode) -> str:
    return " ".join("".join(_pieces(node)).split())


def _pieces(node: LexborNode) -> Iterator[str]:
    if node.is_text_node:
        yield node.text_content or ""
    elif node.tag == "math":  # in a row, the parts of a fraction would read as another number
        yield "…" if node.css_first(_LAID_OUT) else node.text()
    elif node.is_element_node and node.tag != "svg":
        gap = "" if node.tag in _INLINE else " "
        yield "^" if node.tag == "sup" else gap
        for child in node.iter(include_text=True):
            if node.tag != "figure" or child.tag == "figcaption" or _has_prose(child):
                yield from _pieces(child)
        yield "" if node.tag == "sup" else gap


def _has_prose(part: LexborNode) -> bool:
    """Whether a part of a figure is more than a picture and its labels."""
    return part.is_element_node and bool(part.css_first("figcaption, table, .specimens"))


class Index:
    """Each page's share is kept as finished JSON, so an edit costs one page and a join."""

    def __init__(self) -> None:
        self._shares: dict[str, tuple[bytes, bytes]] = {}

    def read(self, path: str, template: str, html: str, is_listed: bool) -> None:
        """Take in a page in the current language. Of unlisted ones, a glossary still defines."""
        language = words.current()
        entries = entries_of(html, path, PurePosixPath(template).stem)
        rows = [
            (entry.kind, entry.anchor, entry.title, entry.text, entry.keywords) for entry in entries
        ]
        defined = [
            entry for entry in entries if entry.definition and (is_listed or is_glossary(path))
        ]
        terms = {
            anchor: term.definition for term in defined for anchor in (term.anchor, *term.aliases)
        }
        self._shares[path] = (
            _json(path, language.tag, rows) if is_listed else b"",
            _json(path, language.tag, language.direction, terms) if terms else b"",
        )

    def files(self) -> dict[str, bytes]:
        """By address. They are scripts, because a page opened from a file can fetch nothing."""
        shares = [self._shares[path] for path in sorted(self._shares)]
        return {
            "static/lookup/index.js": _script(b"lifesimIndex", (share[0] for share in shares)),
            "static/lookup/definitions.js": _script(
                b"lifesimTerms", (share[1] for share in shares)
            ),
        }


def _json(*row: object) -> bytes:
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()


def _script(name: bytes, rows: Iterable[bytes]) -> bytes:
    """The byte order mark overrules a host that serves scripts in another encoding."""
    return b"\xef\xbb\xbfglobalThis.%b = [\n%b\n];\n" % (name, b",\n".join(filter(None, rows)))
