"""A SurveyResult: the totals of a survey, in memory that does not grow with its soups."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import accumulate
from math import sqrt
from operator import mul
from typing import Any, NamedTuple

from lifesim.analysis.census import commonest_first
from lifesim.analysis.survey.batch import Batch
from lifesim.analysis.survey.spec import SurveySpec

RECORDS = 5
PERCENTILES = (10, 25, 75, 90)


@dataclass(eq=False, repr=False)
class SurveyResult:
    """Histograms and records. Capped soups enter only `capped` and `final_populations`."""

    spec: SurveySpec
    cycle_starts: Counter[int] = field(default_factory=Counter)
    first_repeats: Counter[int] = field(default_factory=Counter)
    periods: Counter[int] = field(default_factory=Counter)
    final_populations: Counter[int] = field(default_factory=Counter)
    census: Counter[str] = field(default_factory=Counter)
    census_soups: int = 0
    capped: int = 0
    _first_capped_seed: int | None = None
    _records: list[dict[str, int]] = field(default_factory=list)
    _examples: dict[int, dict[str, int]] = field(default_factory=dict)

    def add(self, batch: Batch) -> None:
        """Count a batch. Batches must come in the order of their seeds."""
        for seed, start, period, population in batch.rows:
            self.final_populations[population] += 1
            if start is None or period is None:
                if not self.capped:
                    self._first_capped_seed = seed
                self.capped += 1
                continue
            self.cycle_starts[start] += 1
            self.first_repeats[start + period] += 1
            self.periods[period] += 1
            self._examples.setdefault(period, {"seed": seed, "cycle_start": start})
            self._records.append({"seed": seed, "cycle_start": start, "period": period})
        self._records = nsmallest(RECORDS, self._records, key=lambda soup: -soup["cycle_start"])
        self.census.update(batch.census)
        self.census_soups += batch.census_soups

    def summary(self) -> dict[str, Any]:
        """Return the object that `lifesim survey --json` prints."""
        spec = self.spec
        starts = self.cycle_starts
        periods = sorted(self.periods)
        mean, deviation, error = _moments(starts)
        density = density_error = None
        if spec.grid:
            density, _, density_error = _moments(
                self.final_populations, spec.size[0] * spec.size[1]
            )
        median, *percentiles = _percentiles(starts, (50, *PERCENTILES))
        census = {"census": commonest_first(self.census), "census_soups": self.census_soups}
        return {
            **spec.inputs(),
            "capped": self.capped,
            "first_capped_seed": self._first_capped_seed,
            "mean_cycle_start": mean,
            "sd_cycle_start": deviation,
            "se_cycle_start": error,
            "median_cycle_start": median,
            "percentiles_cycle_start": dict(zip(map(str, PERCENTILES), percentiles, strict=True)),
            "periods": {str(period): self.periods[period] for period in periods},
            "period_examples": {str(period): dict(self._examples[period]) for period in periods},
            "mean_final_density": density,
            "se_final_density": density_error,
            "records": [dict(soup) for soup in self._records],
            **(census if spec.census else {}),
        }


def _moments(counts: Counter[int], unit: int = 1) -> tuple[float | None, ...]:
    """Return the mean, the sample standard deviation and the mean's standard error.

    They come from exact sums over a histogram, and are divided by `unit`.
    """
    sums = list(map(mul, counts, counts.values()))  # each value times its count
    number, total = counts.total(), sum(sums)
    squares = sum(map(mul, counts, sums))
    mean = total / (number * unit) if number else None
    if number < 2:
        return mean, None, None
    deviation = sqrt((number * squares - total**2) / (number * (number - 1))) / unit
    return mean, deviation, deviation / sqrt(number)


def _percentiles(counts: Counter[int], percents: tuple[int, ...]) -> list[float | None]:
    """Return a histogram's percentiles, interpolated between ranks as by `numpy.percentile`."""
    values = sorted(counts)
    ends = list(accumulate(counts[value] for value in values))

    def percentile(percent: int) -> float:
        rank, part = divmod((ends[-1] - 1) * percent, 100)
        low = values[bisect_right(ends, rank)]
        high = values[bisect_right(ends, rank + 1)] if part else low
        return (100 * low + part * (high - low)) / 100

    return [percentile(percent) if counts else None for percent in percents]


class Bar(NamedTuple):
    """How many soups have a value from `first` to `last`."""

    first: int
    last: int
    soups: int


def histogram_bars(counts: Collection[tuple[int, int]], most: int) -> list[Bar]:
    """Group pairs of (value, soups) into at most `most` bars of a round width, from zero."""
    highest = max((value for value, _ in counts), default=0)
    widths = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    width = next(width for width in widths if highest // width < most)
    totals = Counter[int]()
    for value, soups in counts:
        totals[value // width] += soups
    return [
        Bar(index * width, (index + 1) * width - 1, totals[index])
        for index in range(highest // width + 1)
    ]
