"""Drawing an author's own numbers with matplotlib."""

from collections.abc import Sequence
from datetime import UTC, date
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateFormatter, AutoDateLocator, date2num
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from numpy.typing import NDArray

from lifesim.drawing.charts.style import INKS, LINE, styled_figure, to_svg
from lifesim.words import rounded
from lifesim.words.formats import LEFT_TO_RIGHT

_DOTTED_UP_TO = 30  # points
_ROOM = 40  # characters, across the chart
_MARKERS = "os^Dv<>P"


def numbers_svg(
    x: Sequence[Any],
    series: Sequence[Sequence[float | None]],
    labels: Sequence[str],
    style: str,
    titles: tuple[str, str],
    logs: tuple[bool, bool],
) -> bytes:
    """Lines, points or bars. The titles and the logs are for x, and then for y."""
    is_named, is_dated = isinstance(x[0], str), isinstance(x[0], date)
    places = np.array(range(len(x)) if is_named else date2num(x) if is_dated else x, float)  # type: ignore[no-untyped-call]
    values = np.array(series, float)
    with styled_figure() as figure:
        figure.set_layout_engine("constrained", w_pad=0.08, h_pad=0.08)  # for labels of any length
        axes = figure.add_subplot(xlabel=fill(titles[0], _ROOM), ylabel=fill(titles[1], _ROOM))
        axes.set_xscale("log" if logs[0] else "linear")
        axes.set_yscale("log" if logs[1] else "linear")
        if style == "bars":
            marks = _bars(axes, places, values, logs[0])
        else:
            marks = [_line(axes, places, it, rank, style) for rank, it in enumerate(values)]
        if not logs[1] and 0 <= np.nanmin(values) < np.nanmax(values) / 2:
            axes.set_ylim(bottom=0)
        _number(axes.yaxis, values)
        _number(axes.xaxis, places)
        if is_dated:
            _date_ticks(axes.xaxis)
        if is_named:
            is_crowded = len(x) * (max(map(len, x)) + 1) > _ROOM
            axes.set_xticks(places, x, rotation=90 * is_crowded, fontsize=min(11, 280 / len(x)))
        axes.grid(axis="y", color=LINE, linewidth=0.6)
        axes.set_axisbelow(True)
        if labels:
            columns = max(1, _ROOM // (max(map(len, labels)) + 6))
            names = [fill(it, _ROOM) for it in labels]
            figure.legend(marks, names, loc="outside upper center", ncols=columns, frameon=False)
        return to_svg(axes)


def _line(axes: Axes, x: NDArray[Any], y: NDArray[Any], rank: int, style: str) -> Any:
    is_few, is_missing = len(x) <= _DOTTED_UP_TO, np.pad(np.isnan(y), 1, constant_values=True)
    is_alone = is_missing[:-2] & is_missing[2:]  # between gaps, where a line would show nothing
    return axes.plot(
        x,
        y,
        color=INKS[rank % len(INKS)][0],
        linestyle="" if style == "points" else "-" if rank < len(INKS) else (0, (3, 1.5)),
        marker=_MARKERS[rank],
        markevery=None if is_few or style == "points" else is_alone.tolist(),
        markersize=5 if is_few else 2.5,
        markeredgewidth=0,
        clip_on=False,
    )[0]


def _bars(axes: Axes, x: NDArray[Any], values: NDArray[Any], is_log: bool) -> list[Any]:
    along = np.log10(x) if is_log else x
    gaps = np.diff(np.unique(along))
    width, marks = 0.8 * (gaps.min() if len(gaps) else 1) / len(values), []
    for rank, heights in enumerate(values):
        edges = along + width * (rank - len(values) / 2 + np.array([[0], [1]]))
        left, right = 10**edges if is_log else edges
        colour, alpha = INKS[rank % len(INKS)][0], 1 if rank < len(INKS) else 0.45
        marks.append(axes.bar(left, heights, right - left, align="edge", color=colour, alpha=alpha))
    return marks


def _number(axis: Axis, values: NDArray[Any]) -> None:
    low, high = axis.get_view_interval()
    if axis.get_scale() == "log" and high > 4 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=6))
    else:
        is_whole = not np.nansum(values % 1)
        axis.set_major_locator(MaxNLocator(5, integer=is_whole, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(lambda value, _: _tick(value))


def _date_ticks(axis: Axis) -> None:
    """Dates are in digits, from the year down, which reads the same in every language."""
    locator = AutoDateLocator(UTC, minticks=2, maxticks=4)  # type: ignore[no-untyped-call]
    formatter = AutoDateFormatter(locator, UTC)  # type: ignore[no-untyped-call]
    formatter.scaled = {  # by the days between ticks
        365: "%Y",
        30: "%Y-%m",
        1: "%Y-%m-%d",
        1 / 24: "%H:%M\n%Y-%m-%d",
        1 / 24 / 3600: "%H:%M:%S",
    }
    axis.set_major_locator(locator)
    axis.set_major_formatter(formatter)


def _tick(value: float) -> str:
    """Four digits have no comma, as they may be a year."""
    text = rounded(value, 7).lstrip(LEFT_TO_RIGHT)
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "\u2212")
