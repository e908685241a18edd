"""Read a site file or a page as text, parse its TOML, and find the line of each key."""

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
BELONGS_AT_TOP = "belongs at the top of the file, above the first table"
_DEEP_KEY = re.compile(rf"^[ \t\[]*(?:[\w-]+\.){{{MAX_DEPTH},}}[\w-]+[ \t]*[=\]]", re.M)
Keys = tuple[str | int, ...]  # from the top of the file. The tables of a list count from 1
_TOML_GRAMMAR = Language(tree_sitter_toml.language())


def read_text(path: Path) -> str:
    """Return the text of a site file or a page, with Unix line ends."""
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
        line, cause = _explain_error(str(error), text)
        raise LifesimError(f"{path}:{line}: {cause}") from None
    except ValueError:
        raise LifesimError(f"{path}: a number has thousands of digits, which is too many") from None
    return dict(remove_notes(tables, text, path))


def _depth(value: object) -> int:
    """Return how many lists and tables hold the innermost value."""
    items = [*value.values()] if isinstance(value, dict) else value
    return 1 + max(map(_depth, items)) if isinstance(items, list) and items else 0


def _explain_error(message: str, text: str) -> tuple[int, str]:
    """Return the line and the cause of one of tomllib's errors.

    tomllib, tomlkit and toml-rs all blame a later line for a string that is not closed.
    """
    lines = text.rstrip().split("\n")
    found = re.search(r"\(at line (\d+)", message)
    line = min(int(found[1]), len(lines)) if found else len(lines)
    if unclosed := _find_unclosed_string(text):
        quotes, opening_line = unclosed
        return (
            opening_line,
            f"the text that starts with {quotes} here never ends; close it with {quotes}",
        )
    key = lines[line - 1].partition("=")[0].strip()
    if message.startswith("Cannot overwrite a value"):
        keys_above = [earlier.partition("=")[0].strip() for earlier in lines[: line - 1]]
        same = [number for number, other in enumerate(keys_above, 1) if other == key]
        first = f", on line {same[-1]} too" if same else ""
        return line, f"{key} is set twice{first}; keep one of them"
    hint = ""
    if message.startswith("Invalid value"):
        hint = '; text goes in "straight quotes", and true and false in small letters'
    elif "'\\'" in message or "escape" in message.lower() or "hex value" in message:
        hint = "; write / in a path, or put text with a \\ in 'single quotes'"
    return line, f"this is not valid TOML: {message}{hint}"


def _find_unclosed_string(text: str) -> tuple[str, int] | None:
    """Return the quotes and line of a long string that runs to the end, or into the next one."""
    strings = r'''#.*|("""|\'\'\')((?s:.*?))(\1|\Z)|"(?:\\.|[^"\n])*"|'[^'\n]*\''''
    for match in re.finditer(strings, text):
        if match[1] and (not match[3] or re.search(r"\n\s*[\w-]+\s*=\s*\Z", match[2])):
            return match[1], text.count("\n", 0, match.start()) + 1
    return None


def key_lines(toml: str) -> dict[Keys, int]:
    """Return the first line that names each table and key. tomllib must have accepted the text."""
    lines: dict[Keys, int] = {}
    document = Parser(_TOML_GRAMMAR).parse(toml.encode()).root_node
    for keys, node in _walk_keys(document, (), Counter()):
        for depth in range(len(keys)):
            lines.setdefault(keys[: depth + 1], node.start_point[0] + 1)
    return lines


def _walk_keys(parent: Node, above: Keys, counts: Counter[Keys]) -> Iterator[tuple[Keys, Node]]:
    """Yield each key or table under a node, with its full path.

    `counts` has the number of tables so far in each list.
    """
    for node in parent.named_children:
        keys = above
        if node.type in ("pair", "table", "table_array_element"):
            for key in _key_parts(node.named_children[0]):
                keys += (counts[keys], key) if counts[keys] else (key,)
        elif node.type not in ("array", "inline_table"):
            continue
        if node.type == "table_array_element" or parent.type == "array":
            counts[keys] += 1
            keys += (counts[keys],)
        yield keys, node
        yield from _walk_keys(node, keys, counts)


def _key_parts(key: Node) -> list[str]:
    if key.type == "dotted_key":
        return [part for child in key.named_children for part in _key_parts(child)]
    text = (key.text or b"").decode()
    return [*tomllib.loads(f"{text} = 0")] if key.type == "quoted_key" else [text]
