"""A chart of numbers that its author supplies."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, date, datetime, time
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from lifesim.drawing.data_files import csv_file, escape_csv_text
from lifesim.errors import LifesimError, did_you_mean
from lifesim.figures.csv_columns import read_columns
from lifesim.figures.figure import Drawn, Figure
from lifesim.options import Option, flags_of, quote_argument, set_fields, true_or_false

MAX_SERIES, MAX_POINTS, MAX_BARS, MAX_NAMES, MAX_LABEL = 8, 100_000, 1_000, 40, 60
_LARGEST, _SMALLEST = 1e100, 1e-100
_STYLES = ("lines", "points", "bars")


def _check_style(name: str, style: object) -> str:
    if style not in _STYLES:
        hint = did_you_mean(str(style), _STYLES)
        raise LifesimError(f"{name} is lines, points or bars, not {style!r:.40}{hint}")
    return str(style)


def _check_label(name: str, label: object) -> str:
    text = " ".join(str(label).split())
    if len(text) > MAX_LABEL or not text.isprintable():
        raise LifesimError(f"{name} can have {MAX_LABEL} printable characters, not {text!r:.40}")
    return text


def _check_labels(name: str, labels: object) -> tuple[str, ...]:
    return tuple(_check_label("a label", label) for label in _as_list(name, labels))


@dataclass(frozen=True)
class PlotFigure(Figure[None]):
    """Your own numbers as lines, points or bars.

    x is a list of numbers, dates or names. y is a list as long, or for several series a list of
    such lists or a dict of them by name. None or NaN in y leaves a gap.
    """

    kind: ClassVar[str] = "plot"
    x: Any
    y: Any
    _: KW_ONLY
    style: Annotated[
        str,
        Option(_check_style, "lines, points or bars", "STYLE", format=quote_argument, always=True),
    ] = "lines"
    x_label: Annotated[
        str, Option(_check_label, "what runs across", "TEXT", format=quote_argument, always=True)
    ] = "x"
    y_label: Annotated[
        str, Option(_check_label, "what runs up", "TEXT", format=quote_argument, always=True)
    ] = "y"
    labels: Annotated[
        Sequence[str],
        Option(
            _check_labels, "a name for each series", "NAME", flag="--label", format=quote_argument
        ),
    ] = ()
    log_x: Annotated[bool | None, Option(true_or_false, "a logarithmic scale across")] = None
    log_y: Annotated[bool | None, Option(true_or_false, "a logarithmic scale up")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        x = _as_list("x", self.x)
        names, series = _split_series(self.y)
        labels = self.labels or names
        if not x or not 1 <= len(series) <= MAX_SERIES:
            raise LifesimError(f"a plot needs some x, and 1 to {MAX_SERIES} series of y")
        if len(labels) != len(series) and self.labels:
            raise LifesimError(f"give one label for each of the plot's {len(series)} series")
        for values in series:
            if len(values) != len(x):
                raise LifesimError(f"plot: x has {len(x):,} values, but y has {len(values):,}")
        most, what = (MAX_BARS, "bars") if self.style == "bars" else (MAX_POINTS, "points")
        if len(x) * len(series) > most:
            raise LifesimError(f"a plot is limited to {most:,} {what}")
        y = tuple(
            tuple(_check_number("y", value, self.log_y) for value in values) for values in series
        )
        if all(value is None for values in y for value in values):
            raise LifesimError("plot: every value of y is missing")
        set_fields(self, x=_check_x(x, self.log_x), y=y, labels=labels)

    @classmethod
    def from_csv(cls, path: Path, **options: Any) -> Self:
        """Make the plot of a file with headings, whose first column is x."""
        (across, *names), (x, *series) = read_columns(path, "x_label" in options)
        headings = {"y_label": names[0]} if len(names) == 1 else {"labels": names}
        return cls(x, series, **{"x_label": across, **headings, **options})

    @property
    def spans(self) -> list[tuple[float, float] | None]:
        """The lowest and highest value of each series that has any."""
        known = ([value for value in values if value is not None] for values in self.y)
        return [(min(values), max(values)) if values else None for values in known]

    def draw_from(self) -> Drawn[None]:
        from lifesim.drawing.charts.numbers import numbers_svg  # matplotlib is slow to load

        titles = self.x_label, self.y_label
        logs = bool(self.log_x), bool(self.log_y)
        svg = numbers_svg(self.x, self.y, self.labels, self.style, titles, logs)
        return Drawn({"plot.svg": svg, "plot.csv": self._csv}, None)

    def commands(self) -> list[str]:
        flags = flags_of(self)
        return [f"lifesim draw plot {self._file_stem}.csv {flags} --out {self._file_stem}"]

    def input_files(self) -> dict[str, str]:
        return {f"{self._file_stem}.csv": "plot.csv"}

    @cached_property
    def _csv(self) -> bytes:
        labels = [self.x_label, *(self.labels or [self.y_label])]
        headings = (escape_csv_text(label or "values") for label in labels)
        x = (escape_csv_text(value) if isinstance(value, str) else value for value in self.x)
        # Some spreadsheets split columns at a semicolon.
        has_semicolon = any(";" in str(text) for text in (*labels, *self.x))
        return csv_file([*headings], zip(x, *self.y, strict=True), quoted=has_semicolon)

    @property
    def _file_stem(self) -> str:
        """A name that no other plot has, so that a reader's downloads do not collide."""
        return f"plot-{sha256(flags_of(self).encode() + self._csv).hexdigest()[:8]}"


def _as_list(name: str, values: object) -> list[Any]:
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        if isinstance(values, np.ndarray) and values.dtype.kind == "M":
            values = values.astype("datetime64[us]").astype(object)
        with suppress(TypeError):  # an array of no dimensions
            return [*values]
    raise LifesimError(f"plot: {name} should be a list, not {values!r:.40}")


def _split_series(y: Any) -> tuple[tuple[str, ...], list[list[Any]]]:
    """Return the names of the series, and the values of each. A lone series needs no name."""
    if isinstance(y, Mapping):
        names = _check_labels("y", [*y])
        return names, [_as_list(f"y's {name}", values) for name, values in y.items()]
    items = _as_list("y", y)
    if not items or not isinstance(items[0], Iterable) or isinstance(items[0], str):
        return (), [items]
    series = [_as_list("each series of y", values) for values in items]
    if len(series) == 1:
        return (), series
    return tuple(f"y{number}" for number in range(1, len(series) + 1)), series


def _check_x(x: list[Any], is_log: bool | None) -> tuple[Any, ...]:
    """Return x as dates, numbers or names, whichever it holds."""
    if any(isinstance(value, date) for value in x):
        if is_log:
            raise LifesimError("plot: dates have no log scale")
        return _check_dates(x)
    if not any(isinstance(value, str) for value in x):
        numbers = tuple(_check_number("x", value, is_log) for value in x)
        if None in numbers:
            raise LifesimError("plot: a value of x is missing")
        return numbers
    if is_log or len(x) > MAX_NAMES:
        raise LifesimError(f"plot: x can hold up to {MAX_NAMES} names, and then has no log scale")
    return tuple(_check_label("a name in x", value) for value in x)


def _check_dates(x: list[Any]) -> tuple[date, ...]:
    """Return plain dates, or if any has a time of day, plain times in UTC."""
    moments = []
    for value in x:
        if not isinstance(value, date) or value != value:  # pandas' NaT differs from itself
            raise LifesimError(f"plot: x holds dates, but also {value!r:.40}")
        moment = datetime.fromisoformat(value.isoformat())
        moments.append(moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment)
    if all(moment.time() == time() for moment in moments):
        return tuple(moment.date() for moment in moments)
    return tuple(moments)


def _check_number(name: str, value: Any, is_log: bool | None) -> float | None:
    """Return the value as an int if it is whole, so that 2 and 2.0 give the same files.

    A missing value is None.
    """
    if value is None:
        return None
    number = math.inf  # stands for what is no number, and is refused below
    if not isinstance(value, str):
        with suppress(TypeError, OverflowError):
            number = float(value)
    if math.isnan(number):
        return None
    if abs(number) > _LARGEST:
        what = getattr(value, "what", None) or f"{value!r:.40}"
        raise LifesimError(f"plot: {name} should hold numbers of up to 100 digits, not {what}")
    if is_log and number < _SMALLEST:
        raise LifesimError(f"plot: {name} holds {number:g}, which has no place on a log scale")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
