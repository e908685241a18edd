"""Numbers measured from a run: a period worth testing, a rate of growth, heat and volatility."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.analysis.census.apgcode import apgcode_of
from lifesim.analysis.census.objects import MAX_OBJECT_CELLS
from lifesim.analysis.identify.identity import Growth
from lifesim.core.cells import bounding_box, keys_of
from lifesim.core.recording import Recording

Integers = NDArray[np.int64]

_PROBES = 48  # generations at which every lag is tried, before the few left are tried in full
_MAX_MISFIT = 0.02  # of a fitted curve, as a share of the rise

# Past these, a pattern is given no volatility or no apgcode.
MAX_PHASES = 4096
MAX_PHASE_CELLS = 4_000_000  # in all phases together
MAX_CODED_AREA = 2_000_000  # of the boxes of all phases together


def find_steady_lag(run: Recording) -> int | None:
    """Return the least lag over which population and births gain equally, at the run's end.

    The gain may depend on the phase: a stream of spaceships swells and shrinks all together.
    """
    last = run.spec.generations
    lags = np.arange(1, last // 3)

    def gains_equally(ends: Integers, lags: Integers | int) -> NDArray[np.bool_]:
        bends = [
            counts[ends] - 2 * counts[ends - lags] + counts[ends - 2 * lags]
            for counts in (run.population, run.births)
        ]
        straight: NDArray[np.bool_] = (bends[0] == 0) & (bends[1] == 0)
        return straight

    for end in np.linspace(last - last // 8, last, _PROBES).astype(np.int64)[:, None]:
        lags = lags[gains_equally(end, lags)]
    for lag in lags.tolist():
        if gains_equally(np.arange(last - max(lag, last // 8), last + 1), lag).all():
            return int(lag)
    return None


def classify_growth(population: Integers) -> Growth:
    """Return the shape of the last three quarters of a population's curve."""
    later = population[len(population) // 4 :]
    if len(later) < 16:
        return "other"
    # Means over stretches, so that an engine's own swings do not count as misfit.
    stretches = np.array_split(later, 16)
    if later.max() <= population[: len(population) // 4 + 1].max():
        return "none"
    means = np.array([part.mean() for part in stretches])
    times = np.linspace(0.25, 1, 16)
    rise = means[-1] - means[0]
    if rise <= 0:
        return "other"
    curve = np.polyfit(times, means, 2)
    if np.abs(np.polyval(curve, times) - means).max() >= _MAX_MISFIT * rise:
        return "other"
    bend = curve[0] * (1 - 0.25**2) / rise  # the share of the rise that the square gives
    if abs(bend) < 0.1:
        return "linear"
    return "quadratic" if 0.6 < bend < 1.5 else "other"


class CycleStats(NamedTuple):
    """Facts of a pattern that repeats. One that does not apply, or is past a limit, is None."""

    heat: float
    volatility: float | None = None
    apgcode: str | None = None


def cycle_stats(run: Recording, period: int, moves: bool) -> CycleStats:
    """Return the heat, volatility and apgcode of a run that repeats from its start."""
    heat = round(float((run.births + run.deaths)[1 : period + 1].mean()), 2)
    if period > MAX_PHASES or run.population[:period].sum() > MAX_PHASE_CELLS:
        return CycleStats(heat)
    phases = [run.cells(generation) for generation in range(period)]
    _, phases_alive = np.unique(keys_of(np.concatenate(phases)), return_counts=True)
    volatility = None if moves else round(float((phases_alive < period).mean()), 2)
    area = sum(box.width * box.height for box in map(bounding_box, phases))
    has_code = area <= MAX_CODED_AREA and len(phases[0]) <= MAX_OBJECT_CELLS
    return CycleStats(heat, volatility, apgcode_of(phases, moves) if has_code else None)
