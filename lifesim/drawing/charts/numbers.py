"""The chart of an author's own numbers."""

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
_WIDTH_IN_CHARACTERS = 40
_MARKERS = "os^Dv<>P"


def numbers_svg(
    x: Sequence[Any],
    series: Sequence[Sequence[float | None]],
    labels: Sequence[str],
    style: str,
    titles: tuple[str, str],
    logs: tuple[bool, bool],
) -> bytes:
    """Draw lines, points or bars. `titles` and `logs` each have an item for x and one for y."""
    is_named = isinstance(x[0], str)
    is_dated = isinstance(x[0], date)
    if is_named:
        positions = np.arange(len(x), dtype=float)
    else:
        positions = np.array(date2num(x) if is_dated else x, float)  # type: ignore[no-untyped-call]
    values = np.array(series, float)
    with styled_figure() as figure:
        figure.set_layout_engine("constrained", w_pad=0.08, h_pad=0.08)  # for labels of any length
        axes = figure.add_subplot(
            xlabel=fill(titles[0], _WIDTH_IN_CHARACTERS),
            ylabel=fill(titles[1], _WIDTH_IN_CHARACTERS),
        )
        axes.set_xscale("log" if logs[0] else "linear")
        axes.set_yscale("log" if logs[1] else "linear")
        if style == "bars":
            handles = _plot_bars(axes, positions, values, logs[0])
        else:
            handles = [
                _plot_line(axes, positions, y, index, style) for index, y in enumerate(values)
            ]
        if not logs[1] and 0 <= np.nanmin(values) < np.nanmax(values) / 2:
            axes.set_ylim(bottom=0)
        _number_ticks(axes.yaxis, values)
        _number_ticks(axes.xaxis, positions)
        if is_dated:
            _date_ticks(axes.xaxis)
        if is_named:
            is_crowded = len(x) * (max(map(len, x)) + 1) > _WIDTH_IN_CHARACTERS
            axes.set_xticks(
                positions, x, rotation=90 if is_crowded else 0, fontsize=min(11, 280 / len(x))
            )
        axes.grid(axis="y", color=LINE, linewidth=0.6)
        axes.set_axisbelow(True)
        if labels:
            columns = max(1, _WIDTH_IN_CHARACTERS // (max(map(len, labels)) + 6))
            names = [fill(label, _WIDTH_IN_CHARACTERS) for label in labels]
            figure.legend(handles, names, loc="outside upper center", ncols=columns, frameon=False)
        return to_svg(axes)


def _plot_line(axes: Axes, x: NDArray[Any], y: NDArray[Any], index: int, style: str) -> Any:
    is_few = len(x) <= _DOTTED_UP_TO
    is_missing = np.pad(np.isnan(y), 1, constant_values=True)
    is_alone = is_missing[:-2] & is_missing[2:]  # between gaps, where a line would show nothing
    line_style = "-" if index < len(INKS) else (0, (3, 1.5))  # dashed once the colours repeat
    return axes.plot(
        x,
        y,
        color=INKS[index % len(INKS)][0],
        linestyle="" if style == "points" else line_style,
        marker=_MARKERS[index],
        markevery=None if is_few or style == "points" else is_alone.tolist(),
        markersize=5 if is_few else 2.5,
        markeredgewidth=0,
        clip_on=False,
    )[0]


def _plot_bars(axes: Axes, x: NDArray[Any], values: NDArray[Any], is_log: bool) -> list[Any]:
    along = np.log10(x) if is_log else x
    gaps = np.diff(np.unique(along))
    width = 0.8 * (gaps.min() if len(gaps) else 1) / len(values)
    handles = []
    for index, heights in enumerate(values):
        edges = along + width * (index - len(values) / 2 + np.array([[0], [1]]))
        left, right = 10**edges if is_log else edges
        colour = INKS[index % len(INKS)][0]
        alpha = 1 if index < len(INKS) else 0.45
        handles.append(
            axes.bar(left, heights, right - left, align="edge", color=colour, alpha=alpha)
        )
    return handles


def _number_ticks(axis: Axis, values: NDArray[Any]) -> None:
    low, high = axis.get_view_interval()
    if axis.get_scale() == "log" and high > 4 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=6))
    else:
        is_whole = not np.nansum(values % 1)
        axis.set_major_locator(MaxNLocator(5, integer=is_whole, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(lambda value, _: _tick_label(value))


def _date_ticks(axis: Axis) -> None:
    """Label dates in digits, from the year down, which reads the same in every language."""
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


def _tick_label(value: float) -> str:
    """Format a tick's number. Four digits get no comma, as they may be a year."""
    text = rounded(value, 7).lstrip(LEFT_TO_RIGHT)
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "\u2212")
