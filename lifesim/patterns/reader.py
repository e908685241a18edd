"""Open a pattern file, telling its format by what it holds and not by its name."""

import gzip
import re
import zlib
from io import BytesIO
from itertools import islice
from pathlib import Path

from lifesim.core import limits
from lifesim.errors import LifesimError
from lifesim.files import open_input
from lifesim.patterns.life10x import PAIR, read_life10x
from lifesim.patterns.macrocell import MACROCELL_HEADER, read_macrocell
from lifesim.patterns.pastes import ROW, is_comment, is_prose, strip_markup
from lifesim.patterns.pattern_file import NumberedLine, PatternFile
from lifesim.patterns.plaintext import read_plaintext
from lifesim.patterns.rle import HEADER_START, read_rle

GZIP_MAGIC = b"\x1f\x8b"
_COMPRESSED = (GZIP_MAGIC, b"PK\x03\x04", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")
_SCRIPT = "a Golly script; run it in Golly and save the pattern as RLE"
_OTHER_FORMATS = {
    "#mcell": "an MCell file, which Golly runs; if its rule is like B36/S23, save it there as RLE",
    "local g = golly": _SCRIPT,
    "import golly": _SCRIPT,
    "from glife": _SCRIPT,
    "<!doctype html": "a web page; save the pattern's RLE text instead",
    "{\\rtf": "a rich text file; save it as plain text",
}
_VERSION = re.compile(r"#\s*life\s*1\.0([56])", re.IGNORECASE)
# A header within a line. Words after its numbers would make it a remark about a place.
_LATE_HEADER = re.compile(
    r"x\s*=\s*\d+[\s,;]*y\s*=\s*\d++[\s,;]*+(?:$|(?:rule|h|v)\s*=|[\d\sbo.*]*[$!])", re.IGNORECASE
)


def read_pattern(path: Path) -> PatternFile:
    """Read a file in any format that we know."""
    try:
        with open_input(path) as file:
            return parse_pattern(file.read(limits.MAX_PATTERN_BYTES + 1))
    except OSError as error:
        raise LifesimError(f"{path}: {error.strerror}") from None
    except LifesimError as error:
        raise LifesimError(f"{path}: {error}") from None


def parse_pattern(data: bytes) -> PatternFile:
    """Read the contents of a file."""
    _require_small(data, "the file is")
    if data.startswith(GZIP_MAGIC):
        data = _gunzip(data)
        _require_small(data, "unpacked, the file is")
    if data.startswith(_COMPRESSED):
        raise LifesimError("this is a compressed file, and not plain gzip; unpack it first")
    texts = map(str.rstrip, re.split(r"\r\n?|\n", _decode(data)))
    indented = strip_markup(list(enumerate(texts, 1)))
    lines = [(number, text.lstrip()) for number, text in indented]
    return _read_with_header(lines) or _read_without_header(lines, indented)


def _read_with_header(lines: list[NumberedLine]) -> PatternFile | None:
    """Read the pattern under the first header, wherever on its line that is. None if none."""
    # Where RLE starts that is all on one line. It is the last resort, as it may only be quoted
    # in a remark about the pattern that follows.
    on_one_line = None
    for index, (_, line) in enumerate(lines):
        for start, what_to_do in _OTHER_FORMATS.items():
            if line[: len(start)].lower() == start:
                raise LifesimError(f"this is {what_to_do}")
        if line[: len(MACROCELL_HEADER)].upper() == MACROCELL_HEADER:
            return read_macrocell(lines[:index], lines[index + 1 :])
        if HEADER_START.match(line):
            return read_rle(lines[:index], lines[index:])
        if version := _VERSION.match(line):
            return read_life10x(lines[:index], lines[index:], is_list=version[1] == "6")
        if header := _LATE_HEADER.search(line):
            column = header.start()
            if "!" not in line[column:] and _is_rle(_next_text(lines, index)):
                return _read_rle_mid_line(lines, index, column)
            if not on_one_line and re.search("[$!]", line[column:]):
                on_one_line = index, column
    if not on_one_line:
        return None
    index, column = on_one_line
    if is_comment(lines[index][1]) and _first_row_index(lines) is not None:
        return None
    return _read_rle_mid_line(lines, index, column)


def _read_rle_mid_line(lines: list[NumberedLine], index: int, column: int) -> PatternFile:
    """Read RLE whose header starts within a line. Lost line breaks may have joined its notes."""
    number, line = lines[index]
    notes = re.split(r"\s(?=#(?:[NOCcr]|CXRLE)\s)", line[:column])
    above = [*lines[:index], *((number, note.strip()) for note in notes)]
    return read_rle(above, [(number, line[column:]), *lines[index + 1 :]])


def _read_without_header(lines: list[NumberedLine], indented: list[NumberedLine]) -> PatternFile:
    index = _first_row_index(lines)
    if index is None:
        raise LifesimError(
            "no pattern found; lifesim reads RLE, macrocell, plaintext, and Life 1.05 and 1.06"
        )
    line = lines[index][1]
    has_blocks = any(re.match(r"#P\s*[-+\d]", earlier) for _, earlier in lines[:index])
    if PAIR.fullmatch(line) or (has_blocks and ROW.fullmatch(line)):
        return read_life10x([], lines, is_list=not has_blocks)
    if re.search("[$!]", line) or (_is_rle(line) and not ROW.fullmatch(_next_text(lines, index))):
        return read_rle(lines[:index], lines[index:])
    return read_plaintext(lines[:index], indented[index:])


def _first_row_index(lines: list[NumberedLine]) -> int | None:
    """Return the index of the first line that is neither a comment nor prose."""
    for index, (_, line) in enumerate(lines):
        if line and not is_comment(line) and (PAIR.fullmatch(line) or not is_prose(line)):
            return index
    return None


def _next_text(lines: list[NumberedLine], index: int) -> str:
    return next((line for _, line in islice(lines, index + 1, None) if line), "")


def _is_rle(line: str) -> bool:
    """Return whether a line holds rows of RLE, with no header."""
    is_other = is_comment(line) or is_prose(line) or _LATE_HEADER.search(line)
    return bool(re.search(r"[\db$!]", line)) and not is_other


def _require_small(data: bytes, subject: str) -> None:
    if len(data) > limits.MAX_PATTERN_BYTES:
        raise LifesimError(f"{subject} past the limit of {limits.MAX_PATTERN_BYTES >> 20} MB")
    if max(data.count(b"\n"), data.count(b"\r")) > limits.MAX_PATTERN_LINES:
        raise LifesimError(f"{subject} past the limit of {limits.MAX_PATTERN_LINES:,} lines")


def _gunzip(data: bytes) -> bytes:
    """Return what a gzip file holds, up to just past the limit."""
    try:
        return gzip.GzipFile(fileobj=BytesIO(data)).read(limits.MAX_PATTERN_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise LifesimError("this gzip file is damaged or cut off; download it again") from None


def _decode(data: bytes) -> str:
    advice = "if this is a pattern, open it in a text editor and save it as UTF-8"
    if b"\0" in data:
        raise LifesimError(f"this is not UTF-8 text; {advice}")
    try:
        return data.decode("utf-8-sig").removesuffix("\x1a")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise LifesimError(f"line {line} is not UTF-8 text; {advice}") from None
