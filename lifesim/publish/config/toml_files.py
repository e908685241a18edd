"""An author's text files, and the TOML in them."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from lifesim.errors import LifesimError
from lifesim.publish.config.private_notes import remove_notes

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 32  # of lists and tables within each other
TOP_ONLY = "belongs at the top of the file, above the first table"
_DEEP_KEY = re.compile(rf"^[ \t\[]*(?:[\w-]+\.){{{MAX_DEPTH},}}[\w-]+[ \t]*[=\]]", re.M)


def read_text(path: Path) -> str:
    """A site file or a page, with plain line ends."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LifesimError(f"{path}: the file is past the limit of {MAX_BYTES >> 20} MB")
    try:
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise LifesimError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Return the tables in the text, without private notes. An error names the line at fault."""
    too_deep = LifesimError(f"{path}: lists and tables are limited to {MAX_DEPTH} levels")
    if _DEEP_KEY.search(text):  # tomllib would take minutes over it
        raise too_deep
    try:
        tables = tomllib.loads(text)
        if _depth(tables) > MAX_DEPTH:
            raise RecursionError
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        line, cause = _explained(str(error), text)
        raise LifesimError(f"{path}:{line}: {cause}") from None
    except ValueError:
        raise LifesimError(f"{path}: a number has thousands of digits, which is too many") from None
    return dict(remove_notes(tables, text, path))


def _depth(value: object) -> int:
    """Return how many lists and tables hold the innermost value."""
    items = [*value.values()] if isinstance(value, dict) else value
    return 1 + max(map(_depth, items)) if isinstance(items, list) and items else 0


def _explained(message: str, text: str) -> tuple[int, str]:
    """tomllib, tomlkit and toml-rs all blame a later line for a string that is not closed."""
    lines = text.rstrip().split("\n")
    found = re.search(r"\(at line (\d+)", message)
    line = min(int(found[1]), len(lines)) if found else len(lines)
    if unclosed := _unclosed_string(text):
        quotes, at = unclosed
        return at, f"the text that starts with {quotes} here never ends; close it with {quotes}"
    key = lines[line - 1].partition("=")[0].strip()
    if message.startswith("Cannot overwrite a value"):
        same = [n for n, it in enumerate(lines[: line - 1], 1) if it.split("=")[0].strip() == key]
        first = f", on line {same[-1]} too" if same else ""
        return line, f"{key} is set twice{first}; keep one of them"
    hint = ""
    if message.startswith("Invalid value"):
        hint = '; text goes in "straight quotes", and true and false in small letters'
    elif "'\\'" in message or "escape" in message.lower() or "hex value" in message:
        hint = "; write / in a path, or put text with a \\ in 'single quotes'"
    return line, f"this is not valid TOML: {message}{hint}"


def _unclosed_string(text: str) -> tuple[str, int] | None:
    """The quotes and line of a long string that runs to the end, or into the next such string."""
    strings = r'''#.*|("""|\'\'\')((?s:.*?))(\1|\Z)|"(?:\\.|[^"\n])*"|'[^'\n]*\''''
    for match in re.finditer(strings, text):
        if match[1] and (not match[3] or re.search(r"\n\s*[\w-]+\s*=\s*\Z", match[2])):
            return match[1], text.count("\n", 0, match.start()) + 1
    return None


Keys = tuple[str | int, ...]  # from the top of the file. The tables of a list count from 1
_TOML = Language(tree_sitter_toml.language())


def key_lines(toml: str) -> dict[Keys, int]:
    """The first line that names each table and key, in text that tomllib has accepted."""
    lines: dict[Keys, int] = {}
    document = Parser(_TOML).parse(toml.encode()).root_node
    for keys, node in _named_in(document, (), Counter()):
        for depth in range(len(keys)):
            lines.setdefault(keys[: depth + 1], node.start_point[0] + 1)
    return lines


def _named_in(parent: Node, above: Keys, counts: Counter[Keys]) -> Iterator[tuple[Keys, Node]]:
    """`counts` has the number of tables so far in each list."""
    for node in parent.named_children:
        keys = above
        if node.type in ("pair", "table", "table_array_element"):
            for key in _parts(node.named_children[0]):
                keys += (counts[keys], key) if counts[keys] else (key,)
        elif node.type not in ("array", "inline_table"):
            continue
        if node.type == "table_array_element" or parent.type == "array":
            counts[keys] += 1
            keys += (counts[keys],)
        yield keys, node
        yield from _named_in(node, keys, counts)


def _parts(key: Node) -> list[str]:
    if key.type == "dotted_key":
        return [part for child in key.named_children for part in _parts(child)]
    text = (key.text or b"").decode()
    return [*tomllib.loads(f"{text} = 0")] if key.type == "quoted_key" else [text]
