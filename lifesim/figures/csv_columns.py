"""Read the columns of a CSV file as a spreadsheet in any country saves it."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from io import StringIO
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from lifesim.errors import LifesimError
from lifesim.files import open_input

MAX_BYTES = 16 * 2**20
_MAX_ROWS, _MAX_COLUMNS = 100_001, 10  # just more than a plot takes, so that it gives the refusal
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
# A number by its decimal mark. Its thousands may be set apart by the other mark, or by a space.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d?\d?([{other}{_SPACES}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?",
        re.IGNORECASE,
    )
    for mark, other in (".,", ",.")
}
_LIKE_A_NUMBER = re.compile(rf"[-+]?[.,]?\d[\d.,/:{_SPACES}-]*")
_MISSING = ("", "nan", "na", "n/a", "#n/a")


class _CsvRow(NamedTuple):
    line: int
    cells: list[str]


def read_columns(path: Path, may_be_numbered: bool) -> tuple[list[str], list[list[object]]]:
    """Return the headings, and each column's values. Only the first may hold names or dates.

    Unless `may_be_numbered`, a first row of numbers is taken for data that lacks its headings.
    """
    with open_input(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LifesimError(f"{path}: the file is past the limit of {MAX_BYTES >> 20} MB")
    try:
        delimiter, (header, *rows) = _split_rows(data.decode("utf-8-sig"))
    except (UnicodeError, csv.Error):
        raise LifesimError(f"{path}: this is not CSV in UTF-8") from None
    except LifesimError as error:
        raise LifesimError(f"{path}: {error}") from None
    if not may_be_numbered and all(map(_LIKE_A_NUMBER.fullmatch, header.cells)):
        raise LifesimError(f"{path}: the first row should hold the columns' headings")
    mark = _decimal_mark(path, rows, delimiter)
    columns = [
        [_parse_cell(f"{path}:{row.line}", row.cells[column], mark, column == 0) for row in rows]
        for column in range(len(header.cells))
    ]
    return [cell.removeprefix("'") for cell in header.cells], columns


def _split_rows(text: str) -> tuple[str, list[_CsvRow]]:
    """Return the first delimiter that gives every value a heading, and the rows that it gives.

    The comma is tried last, because it may be a decimal mark.
    """
    for delimiter in "\t;,":
        reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = (_CsvRow(reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
        filled = (row for row in rows if any(row.cells))
        # A title may stand above the headings.
        below_title = dropwhile(lambda row: not any(row.cells[1:]), filled)
        table = [*islice(below_title, _MAX_ROWS + 1)]
        used = sorted({column for row in table for column, cell in enumerate(row.cells) if cell})
        table = [_pick_columns(row, used[:_MAX_COLUMNS]) for row in table]
        has_values = any(any(row.cells[1:]) for row in table[1:])
        if has_values and all(table[0].cells[1:]):
            return delimiter, table
    raise LifesimError(
        "the first row should hold a heading for each of two or more columns, "
        "with commas, semicolons or tabs between them, and values below"
    )


def _pick_columns(row: _CsvRow, columns: Sequence[int]) -> _CsvRow:
    cells = [row.cells[column] if column < len(row.cells) else "" for column in columns]
    return _CsvRow(row.line, [re.sub("^\N{MINUS SIGN}", "-", cell) for cell in cells])


def _decimal_mark(path: Path, rows: Sequence[_CsvRow], delimiter: str) -> str:
    """Return the mark of the first number that shows it. Refuse one that reads both ways."""
    doubtful = None
    for row in rows:
        for cell in row.cells:
            marks = [mark for mark, number in _NUMBERS.items() if number.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
            if marks and not doubtful and re.search("[.,]", cell):
                doubtful = f"{path}:{row.line}: {cell}"
    if doubtful and delimiter != ",":
        raise LifesimError(
            f"{doubtful} could be thousands or a decimal; "
            "save the file without thousands separators, and with commas between its columns"
        )
    return "."


def _parse_cell(location: str, cell: str, mark: str, is_x: bool) -> object:
    if _NUMBERS[mark].fullmatch(cell):
        return float(re.sub(rf"[^\deE+{mark}-]", "", cell).replace(",", "."))
    if not is_x and cell.lower() in _MISSING:
        return None
    if is_x and re.match(r"\d{4}-\d\d-\d\d", cell):
        with suppress(ValueError):
            return datetime.fromisoformat(cell)
    if is_x and cell and not _LIKE_A_NUMBER.fullmatch(cell):
        return cell.removeprefix("'")
    wanted = f"a number like 12{mark}5"
    if is_x:
        wanted += ", a date like 2026-03-01, or a name"
    raise LifesimError(f"{location}: {cell!r:.40} should be {wanted}")
