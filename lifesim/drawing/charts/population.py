"""Charts of counts against time: one run, several runs, and the difference between two."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lifesim.analysis.difference import Spread
from lifesim.analysis.study import cached_study
from lifesim.core.recording import Recording
from lifesim.drawing import palette
from lifesim.drawing.charts import ChartExtent
from lifesim.drawing.charts.style import (
    ACCENT,
    INKS,
    MUTED,
    PANEL,
    TEXT,
    add_headline,
    label_line_ends,
    mark_generation,
    new_chart,
    number_axis,
    to_timeline,
    width_of,
)
from lifesim.words import t

_MAX_POINTS = 2400
_DOTTED_UP_TO = 30  # generations
_MAX_LABEL, _MAX_DIFFERENCES_MARKED = 18, 3


def population_svg(
    run: Recording, verdict: str, first: int, last: int
) -> tuple[bytes, ChartExtent]:
    """Draw population, births and deaths, with the start of the cycle marked."""
    with new_chart(t("generation"), t("cells")) as axes:
        plot_counts(axes, run, first, last)
        start = cached_study(run).fate.start
        if start is None or not first <= start <= last:
            add_headline(axes, verdict)
        else:
            mark_generation(axes, start, verdict)
        return to_timeline(axes)


def plot_counts(axes: Axes, run: Recording, first: int, last: int) -> None:
    """Plot a run's three lines with their labels, and shade the part that only repeats."""
    lines = (  # name, values, first generation, the line's colour, and its label's
        ("deaths", run.deaths, 1, MUTED, MUTED),
        ("births", run.births, 1, palette.BORN, ACCENT),
        ("alive", run.population, 0, TEXT, TEXT),
    )
    for name, values, earliest, colour, _ in lines:
        axes.plot(
            *_downsample(values, max(first, earliest), last),
            color=colour,
            linewidth={"deaths": 1.6, "births": 0.8}.get(name, 1.3),
            alpha=0.55 if name == "deaths" else 1,
            marker="o" if last - first <= _DOTTED_UP_TO else "",
            markersize=4.5 if name == "deaths" else 3,
            clip_on=False,
            gid=name,
        )
    _set_limits(axes, [values for _, values, *_ in lines], first, last)
    names = {"deaths": t("deaths"), "births": t("births"), "alive": t("alive")}
    label_line_ends(axes, [(names[key], values[last], ink) for key, values, _, _, ink in lines])
    start = cached_study(run).fate.start
    if start is not None and start <= last:
        axes.axvspan(max(first, start), last, color=PANEL, linewidth=0, zorder=0)


def comparison_svg(
    runs: Sequence[Recording],
    labels: Sequence[str],
    first_differences: Sequence[int | None],
    first: int,
    last: int,
) -> tuple[bytes, ChartExtent]:
    """Draw each run's population, and mark where its cells first differ from the first run's."""
    labels = [_shorten_label(label) for label in labels]
    inks = [INKS[index % len(INKS)] for index in range(len(runs))]
    right_margin = 0.04 + 0.019 * max(map(width_of, labels))
    with new_chart(t("generation"), t("live cells"), right_margin) as axes:
        for index, run in enumerate(runs):
            axes.plot(
                *_downsample(run.population, first, last),
                color=inks[index][0],
                linewidth=1.1,
                linestyle="-" if index < len(INKS) else (0, (3, 1.5)),
                marker="o" if last - first <= _DOTTED_UP_TO else "",
                markersize=3,
                clip_on=False,
            )
        marks = sorted(
            (at, label, ink)
            for at, label, (_, ink) in zip(first_differences, labels, inks, strict=True)
            if at and first < at <= last
        )[:_MAX_DIFFERENCES_MARKED]
        _set_limits(axes, [run.population for run in runs], first, last, 1.08 + 0.08 * len(marks))
        for rank, (at, label, ink) in enumerate(marks):
            height = axes.get_ylim()[1] * (1.06 - 0.08 * rank)
            axes.plot([at, at], [0, height], color=ink, linewidth=1, dashes=(4, 3), clip_on=False)
            side, away = ("left", 1) if at < (first + last) / 2 else ("right", -1)
            beside = at + away * (last - first) / 50
            axes.text(
                beside,
                height,
                t("{run} differs at {at}", run=label, at=at),
                color=ink,
                va="center",
                ha=side,
            )
        ends = [run.population[: last + 1][-1] for run in runs]
        label_line_ends(axes, list(zip(labels, ends, (ink for _, ink in inks), strict=True)))
        return to_timeline(axes)


def spread_svg(spread: Spread, last: int) -> tuple[bytes, ChartExtent]:
    """Draw how many cells differ, and beneath that how far they are from where that began."""
    with new_chart(t("generation"), t("cells")) as below:
        left, bottom, width, height = below.get_position().bounds
        below.set_position((left, bottom, width, 0.3 * height))
        below.xaxis.set_label_coords(0.5, -0.115 / 0.3)
        above = below.figure.add_axes((left, bottom + 0.38 * height, width, 0.62 * height))
        above.set_xticks([])
        number_axis(above.yaxis, 4)
        number_axis(below.yaxis, 2)
        for axes, name, values, (colour, ink) in (
            (above, "differ", spread.counts, INKS[0]),
            (below, "reach", spread.reach, INKS[1]),
        ):
            axes.plot(*_downsample(values, 0, last), color=colour, clip_on=False, gid=name)
            _set_limits(axes, [values], 0, last)
            label = t("differ") if axes is above else t("reach")
            label_line_ends(axes, [(label, values[last], ink)])
        at = spread.first_generation
        if at is None:
            add_headline(above, t("The runs never differ"))
        else:
            mark_generation(above, at, t("They differ from generation {at}", at=at))
        return to_timeline(below)


def _set_limits(
    axes: Axes, series: Sequence[NDArray[np.int64]], first: int, last: int, headroom: float = 1.08
) -> None:
    top = max(values[first : last + 1].max(initial=1) for values in series)
    axes.set(xlim=(first, max(first + 1, last)), ylim=(0, top * headroom))


def _shorten_label(label: str) -> str:
    label = "".join(character if character.isprintable() else " " for character in label)
    return label if len(label) <= _MAX_LABEL else f"{label[: _MAX_LABEL - 1]}…"


def _downsample(values: NDArray[np.int64], first: int, last: int) -> tuple[NDArray[np.int64], ...]:
    """Return generations and values to draw. A long series keeps each stretch's extremes."""
    kept = np.arange(first, min(last + 1, len(values)))
    if len(kept) > _MAX_POINTS:
        stretches = np.array_split(kept, _MAX_POINTS // 4)
        extremes = [
            stretch[[values[stretch].argmin(), values[stretch].argmax()]] for stretch in stretches
        ]
        kept = np.unique(np.concatenate([kept[[0, -1]], *extremes]))
    return kept, values[kept]
