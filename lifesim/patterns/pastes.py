"""Tell a pattern from the markup and prose that come with it from a forum or the Lexicon."""

import re

from lifesim.errors import LifesimError
from lifesim.patterns.pattern_file import NumberedLine

ROW = re.compile(r"[.Oo*\s]+")  # of a picture

_MAY_BE_MARKUP = re.compile("[`~>:[]")
_QUOTED = re.compile(r"(?:\s*>)+")
_MARKUP = re.compile(
    r"(?:```|~~~)[`~]*+(?:[a-z]++$)?|`|\[/?code(?:=\w*)?\]|</?(?:code|pre)>|code:\s*select all",
    re.IGNORECASE,
)
_ROW_WITH_A_TYPO = re.compile(r"[.O* ]*.?[.O* ]*|[.Oo*Xx0]+|.*\.\.\.\..*|\.\S*|\S*[O*]\.+[O*]\S*")
_ROW_END = re.compile(r"^\$|[\w.*$]\$")  # and not a price
_RLE_ROW = re.compile(r"([\d\sboBO.*$]*)(!.*)?")
# "Boo!" and "1970." would pass for RLE too, but are words.
_SURELY_RLE = re.compile(r"\$|\d[\s.]*[boBO*]|[bo]{8}|^o[bo]*$")
_CELLS_IN_A_WORD = re.compile(r"(?=..)\.*[O*][.O*]*")
_OTHER_RULE = re.compile(
    r"\brule\s*(?:=|:(?=\s*[bs]?\d*/))\s*+(?!(?:b3/?s23|23/3|life)(?:history|super)?(?![\w:/-]))",
    re.IGNORECASE,
)


def strip_markup(lines: list[NumberedLine]) -> list[NumberedLine]:
    """Return the lines without quotation signs, and split at each code fence or forum tag."""
    stripped = []
    for number, text in lines:
        if _MAY_BE_MARKUP.search(text):
            if quoted := _QUOTED.match(text):
                text = text[quoted.end() :]
            pieces = [text] if is_comment(text) else _MARKUP.split(text)
            if len(pieces) > 1:
                stripped += [(number, piece.rstrip()) for piece in pieces if piece.strip()]
                continue
        stripped.append((number, text))
    return stripped


def is_comment(line: str) -> bool:
    """Return whether a line starts with # or !."""
    return line.lstrip().startswith(("#", "!"))


def is_prose(line: str) -> bool:
    """Return whether a line is a title or a remark.

    A row with a typo in it is not, since skipping that would lose cells.
    """
    line = line.strip()
    if _ROW_END.search(line) or ROW.fullmatch(line) or _ROW_WITH_A_TYPO.fullmatch(line[:200]):
        return False
    if row := _RLE_ROW.fullmatch(line):
        return not _SURELY_RLE.search(row[1])
    return " " in line or not re.search(r"\d[bo]|[bo]\d", line)


def require_no_row(beside: NumberedLine, word: int) -> None:
    """Refuse prose beside a picture if its first word (0) or its last (-1) may be a row."""
    number, text = beside
    if not text or is_comment(text):
        return
    cells = text.split()[word]
    if _CELLS_IN_A_WORD.fullmatch(cells):
        raise LifesimError(
            f"line {number}: {cells[:30]!r} may be a row of the picture; "
            "give it a line of its own, or remove it"
        )


def require_no_rule(notes: list[NumberedLine], example: str) -> None:
    """Refuse notes that give a rule, for a pattern that would otherwise run under Life."""
    for number, text in notes:
        if _OTHER_RULE.search(text):
            raise LifesimError(
                f"line {number} gives a rule, but not as a header does; "
                f"write a line like {example!r} just above the rows, or remove it"
            )
