"""An author's own rows, set as a table."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lifesim import words
from lifesim.errors import LifesimError, require_whole
from lifesim.publish.language.evaluate.error_messages import describe_value
from lifesim.publish.language.evaluate.evaluation import Evaluation, Widget
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.evaluate.values import LabelledList
from lifesim.publish.language.functions.registry import page_function
from lifesim.publish.language.inserts import Insert, format_value, is_missing

MAX_CELLS = 20_000
_MAX_PLACES = 20
_NUMBER = re.compile(r"(\u200e?[-+\u2212]?\d[\d,.\s]*(e[-+]?\d+)?%?)?")


@page_function
def table(
    page: Evaluation,
    rows: Sequence[object] | Mapping[Any, object],
    headings: Sequence[object] = (),
    *,
    places: int | None = None,
) -> PageFigure:
    """Rows that are lists or tables, or a table of columns. Numbers are set to the right."""
    keys, cells = _keys_and_rows(rows)
    headings = headings or keys
    width = len(headings or cells[0])
    if width * len(cells) > MAX_CELLS:
        raise LifesimError(f"a table is limited to {MAX_CELLS:,} cells")
    for number, row in enumerate(cells, 1):
        if len(row) != width:
            raise LifesimError(f"table: row {number} has {len(row)} cells, and not {width}")
    if places is not None:
        require_whole("places", places, 0, _MAX_PLACES)
    columns = [
        _lined_up([*map(page.sandbox.defined, it)], places) for it in zip(*cells, strict=True)
    ]
    if any(isinstance(it, Insert) and it.is_block for column in columns for it in column):
        raise LifesimError("a table's cell cannot hold a figure; use beside(...)")
    data = {
        "headings": [*map(page.prose, headings)],
        "rows": [[*map(page.prose, row)] for row in zip(*columns, strict=True)],
        "numeric": [all(map(_is_number, column)) for column in columns],
    }
    return PageFigure(page, Widget("table", data, is_authors_own=True), calls=[*page.calls])


def _keys_and_rows(rows: Any) -> tuple[list[object], list[Sequence[object]]]:
    if not rows:
        raise LifesimError("table needs some rows")
    if isinstance(rows, LabelledList):
        rows = rows.as_columns()
    if isinstance(rows, Mapping):
        columns = [_listed("column", it) for it in rows.values()]
        if len({*map(len, columns)}) > 1 or not columns[0]:
            lengths = words.join_with_and([str(len(it)) for it in columns])
            raise LifesimError(f"table: the columns need one length above 0, but have {lengths}")
        return [*rows], [*zip(*columns, strict=True)]
    if not all(isinstance(row, Mapping) for row in rows):
        return [], [_listed("row", row) for row in rows]
    keys = [*dict.fromkeys(key for row in rows for key in row)]
    fitting = rows[: MAX_CELLS // max(len(keys), 1) + 1]  # one more than fits is refused
    return keys, [[row.get(key) for key in keys] for row in fitting]


def _listed(what: str, cells: object) -> Sequence[object]:
    if not isinstance(cells, list | tuple | range):
        raise LifesimError(f"table: each {what} should be a list, not {describe_value(cells)}")
    return cells


def _lined_up(column: list[Any], places: int | None) -> list[object]:
    """Fractions get as many places as the longest has. A missing value is left blank."""
    column = [None if is_missing(cell) else cell for cell in column]
    with words.speaking(words.ENGLISH):
        fractions = [format_value(it) for it in column if isinstance(it, float)]
    if fractions and (places is not None or not any("e" in it for it in fractions)):
        longest = max(len(it.partition(".")[2]) for it in fractions)
        digits = longest if places is None else places
        column = [words.number(it, digits) if type(it) in (int, float) else it for it in column]
    return ["" if it is None else it for it in column]


def _is_number(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_NUMBER.fullmatch(cell))
    return isinstance(cell, int | float) and not isinstance(cell, bool)
