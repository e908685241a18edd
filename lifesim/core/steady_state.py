"""Whether a run on the plane with no repeat has settled. docs/commands.md gives the test."""

from collections.abc import Callable
from functools import cache
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.core.cells import Box, Cells, bounding_box
from lifesim.core.parts import Space, affordable_watch_lengths, orbit, split_into_parts
from lifesim.core.rule import Rule
from lifesim.core.trajectories import AT_REST, Trajectory, may_meet

MAX_PERIOD = 1000
MIN_EVIDENCE = 30  # generations, and at least three periods: chaos repeats briefly by chance


class SteadyState(NamedTuple):
    """From `start` the population is periodic, and what is left keeps out of each other's way."""

    start: int
    is_fleet: bool  # nothing is left but spaceships


class _PartMotion(NamedTuple):
    reach: Box  # around all of a part's phases
    period: int
    shift: tuple[int, int]


def find_steady_state(
    population: NDArray[np.int64], cells_at: Callable[[int], Cells], rule: Rule
) -> SteadyState | None:
    """Return how a run on the plane has settled, or None if it has not.

    It has if its last generation is parts that each repeat, and none is bound for another.
    """
    start = steady_population_start(population)
    if start is None:
        return None
    last = len(population) - 1
    cells = cells_at(last)
    # Objects may still be parting when the population settles, so the first half is not watched.
    for watch in affordable_watch_lengths(len(cells), (last - start) // 2):
        parts = split_into_parts(cells_at(last - watch), Space(rule), watch, cells)
        if paths := _trajectories(parts, rule, watch):
            is_fleet = all(path.velocity != AT_REST for path in paths)
            return None if may_meet(paths, paths) else SteadyState(start, is_fleet)
    return None


def _trajectories(parts: list[Cells], rule: Rule, max_period: int) -> list[Trajectory] | None:
    """Return where each part is going, or None unless each repeats when it is run alone."""

    @cache
    def motion_of(shape: bytes) -> _PartMotion | None:
        cells = np.frombuffer(shape, np.int32).reshape(-1, 2)
        phases = orbit(cells, rule, max_period, max_cells=2 * len(cells) + 2000)
        if not phases:
            return None
        right, down = phases[-1][0].tolist()
        return _PartMotion(bounding_box(np.concatenate(phases)), len(phases) - 1, (right, down))

    motions = []
    for part in parts:
        motion = motion_of((part - part[0]).tobytes())
        if not motion:
            return None
        motions.append(motion._replace(reach=motion.reach.moved(*part[0].tolist())))
    time_unit = lcm(*{period for _, period, shift in motions if any(shift)})
    return [
        Trajectory(reach, (right * time_unit // period, down * time_unit // period))
        for reach, period, (right, down) in motions
    ]


def steady_population_start(population: NDArray[np.int64]) -> int | None:
    """Return the first generation from which the population is periodic, or None."""
    starts = []
    for period in range(1, MAX_PERIOD + 1):
        evidence = max(MIN_EVIDENCE, 3 * period)
        if evidence < len(population) and periodic_from(population[-evidence - 1 :], period) == 0:
            starts.append(periodic_from(population, period))
    return min(starts, default=None)


def periodic_from(population: NDArray[np.int64], period: int) -> int:
    """Return the first generation from which the population has this period to the end."""
    differs = np.flatnonzero(population[period:] != population[:-period])
    return int(differs[-1]) + 1 if len(differs) else 0
