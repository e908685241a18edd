"""The chart of a timelapse's growth."""

import math
from collections.abc import Sequence

from matplotlib.ticker import FixedLocator, NullLocator

from lifesim.analysis.timelapse import Sample
from lifesim.drawing.charts import ChartExtent
from lifesim.drawing.charts.style import LINE, TEXT, add_headline, new_chart, to_timeline
from lifesim.words import number, t

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def growth_svg(samples: Sequence[Sample], exponent: float | None) -> tuple[bytes, ChartExtent]:
    """Draw population against generation, on logarithmic axes, which leave out any zero."""
    drawn = [sample for sample in samples if sample.generation and sample.population]
    xs = [math.log10(sample.generation) for sample in drawn]
    ys = [math.log10(sample.population) for sample in drawn]
    with new_chart(t("generation"), t("live cells"), right_margin=0.06) as axes:
        marker = "o" if len(drawn) <= 60 else ""
        axes.plot(xs, ys, color=TEXT, marker=marker, markersize=3, clip_on=False, gid="alive")
        for axis, powers, set_limits in (
            (axes.xaxis, xs, axes.set_xlim),
            (axes.yaxis, ys, axes.set_ylim),
        ):
            low = math.floor(min(powers, default=0))
            high = max(math.ceil(max(powers, default=0)), low + 1)
            set_limits(low, high)
            tick_step = math.ceil((high - low) / 6)
            axis.set_major_locator(FixedLocator(range(low, high + 1, tick_step)))
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(lambda power, _: _power_of_ten(round(power)))
        axes.grid(color=LINE, linewidth=0.6)
        if not samples[-1].population:
            died = next(sample for sample in samples if not sample.population)
            add_headline(axes, t("No cells left by generation {at}", at=died.generation))
        elif exponent is not None:
            add_headline(axes, t("Slope at the end: {slope}", slope=number(exponent, 2)))
        return to_timeline(axes)


def _power_of_ten(power: int) -> str:
    return number(10**power) if power < 4 else "10" + str(power).translate(_SUPERSCRIPTS)
