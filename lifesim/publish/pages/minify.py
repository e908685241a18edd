"""Scripts and style sheets without their comments and indentation. No token is rewritten."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import tinycss2
import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from lifesim.publish.config.assets import TEMPLATES


def minify_file(path: Path) -> bytes:
    """A script or style sheet as it is published. An author's stays as written."""
    whole = path.read_bytes()
    if not path.is_relative_to(TEMPLATES):
        return whole
    return minify_css(whole.decode()).encode() if path.suffix == ".css" else minify_script(whole)


@lru_cache(maxsize=256)
def minify_css(css: str) -> str:
    """The same rules. A space is kept wherever a selector or a sum might need it."""
    return _joined(tinycss2.parse_component_value_list(css, skip_comments=True))


def _joined(tokens: list[Any]) -> str:
    pieces: list[str] = []
    is_spaced = False
    for token in tokens:
        if token.type == "whitespace":
            is_spaced = True
            continue
        piece = f"{{{_joined(token.content)}}}" if token.type == "{} block" else token.serialize()
        if is_spaced and pieces and pieces[-1][-1] not in ";,:}" and piece[0] not in ";,{":
            pieces.append(" ")
        pieces.append(piece)
        is_spaced = False
    return "".join(pieces).removesuffix(";")


@lru_cache(maxsize=256)
def minify_script(script: bytes) -> bytes:
    """The same program. Line breaks stay, as one can end a statement."""
    tree = Parser(Language(tree_sitter_javascript.language())).parse(script)
    if tree.root_node.has_error:
        return script
    pieces, end = [], 0
    for token in _tokens(tree.root_node):
        gap = script[end : token.start_byte]
        pieces += [b"\n" if b"\n" in gap else b" " if gap else b"", token.text or b""]
        end = token.end_byte
    return b"".join(pieces).lstrip() + b"\n"


def _tokens(node: Node) -> Iterator[Node]:
    if node.type in ("string", "template_string", "regex") or not node.children:
        if node.type != "comment":
            yield node
    else:
        for child in node.children:
            yield from _tokens(child)
