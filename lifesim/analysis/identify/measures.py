"""What a run's counts suggest: a period worth testing, and a rate of growth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.analysis.census.apgcode import apgcode_of
from lifesim.analysis.census.objects import MAX_OBJECT_CELLS
from lifesim.analysis.identify.identity import Growth
from lifesim.core.cells import bounding_box, keys_of
from lifesim.core.recording import Recording

Counts = NDArray[np.int64]

_PROBES = 48  # generations at which every lag is tried, before the few left are tried in full
_MAX_MISFIT = 0.02  # of a fitted curve, as a share of the rise


def steady_lag(run: Recording) -> int | None:
    """The least lag over which the counts gain the same each time, at the end of the run.

    The gain may depend on the phase: a stream of spaceships swells and shrinks all together.
    """
    last = run.spec.generations
    lags = np.arange(1, last // 3)

    def holds(ends: Counts, lags: Counts | int) -> NDArray[np.bool_]:
        bends = [
            counts[ends] - 2 * counts[ends - lags] + counts[ends - 2 * lags]
            for counts in (run.population, run.births)
        ]
        straight: NDArray[np.bool_] = (bends[0] == 0) & (bends[1] == 0)
        return straight

    for end in np.linspace(last - last // 8, last, _PROBES).astype(np.int64)[:, None]:
        lags = lags[holds(end, lags)]
    for lag in lags.tolist():
        if holds(np.arange(last - max(lag, last // 8), last + 1), lag).all():
            return int(lag)
    return None


def trend(population: Counts) -> Growth:
    """The shape of the last three quarters of a population's curve."""
    later = population[len(population) // 4 :]
    if len(later) < 16:
        return "other"
    # Means over stretches, so that an engine's own swings do not count as misfit.
    stretches = np.array_split(later, 16)
    if later.max() <= population[: len(population) // 4 + 1].max():
        return "none"
    means, times = np.array([part.mean() for part in stretches]), np.linspace(0.25, 1, 16)
    rise = means[-1] - means[0]
    if rise <= 0:
        return "other"
    curve = np.polyfit(times, means, 2)
    if np.abs(np.polyval(curve, times) - means).max() >= _MAX_MISFIT * rise:
        return "other"
    bend = curve[0] * (1 - 0.25**2) / rise  # the share of the rise that the square gives
    return "linear" if abs(bend) < 0.1 else "quadratic" if 0.6 < bend < 1.5 else "other"


MAX_PHASES = 4096
MAX_PHASE_CELLS = 4_000_000  # in all phases together
MAX_CODED_AREA = 2_000_000  # likewise


class Vitals(NamedTuple):
    """None stands for a figure that does not apply, or is past a limit above."""

    heat: float
    volatility: float | None = None
    apgcode: str | None = None


def vitals_of(run: Recording, period: int, moves: bool) -> Vitals:
    """The figures of a run that repeats from its start."""
    heat = round(float((run.births + run.deaths)[1 : period + 1].mean()), 2)
    if period > MAX_PHASES or run.population[:period].sum() > MAX_PHASE_CELLS:
        return Vitals(heat)
    phases = [run.cells(generation) for generation in range(period)]
    _, lives = np.unique(keys_of(np.concatenate(phases)), return_counts=True)
    volatility = None if moves else round(float((lives < period).mean()), 2)
    area = sum(box.width * box.height for box in map(bounding_box, phases))
    has_code = area <= MAX_CODED_AREA and len(phases[0]) <= MAX_OBJECT_CELLS
    return Vitals(heat, volatility, apgcode_of(phases, moves) if has_code else None)
