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


class _Motion(NamedTuple):
    reach: Box  # around all of a part's phases
    period: int
    shift: tuple[int, int]


def find_steady_state(
    population: NDArray[np.int64], cells_at: Callable[[int], Cells], rule: Rule
) -> SteadyState | None:
    """None unless the last generation is parts that each repeat, and none is bound for another."""
    if (start := steady_population_start(population)) is None:
        return None
    last = len(population) - 1
    cells = cells_at(last)
    # Objects may still be parting when the population settles, so the first half is not watched.
    for watch in affordable_watch_lengths(len(cells), (last - start) // 2):
        parts = split_into_parts(cells_at(last - watch), Space(rule), watch, cells)
        if courses := _courses(parts, rule, watch):
            is_fleet = all(course.velocity != AT_REST for course in courses)
            return None if may_meet(courses, courses) else SteadyState(start, is_fleet)
    return None


def _courses(parts: list[Cells], rule: Rule, max_period: int) -> list[Trajectory] | None:
    """Where each part is going, if each repeats when it is run alone."""

    @cache
    def motion_of(shape: bytes) -> _Motion | None:
        cells = np.frombuffer(shape, np.int32).reshape(-1, 2)
        if not (phases := orbit(cells, rule, max_period, 2 * len(cells) + 2000)):
            return None
        right, down = phases[-1][0].tolist()
        return _Motion(bounding_box(np.concatenate(phases)), len(phases) - 1, (right, down))

    motions = []
    for part in parts:
        if not (motion := motion_of((part - part[0]).tobytes())):
            return None
        motions.append(motion._replace(reach=motion.reach.moved(*part[0].tolist())))
    unit = lcm(*{period for _, period, shift in motions if any(shift)})
    return [
        Trajectory(reach, (right * unit // period, down * unit // period))
        for reach, period, (right, down) in motions
    ]


def steady_population_start(population: NDArray[np.int64]) -> int | None:
    """The first generation from which the population is periodic to the end of the run."""
    starts = []
    for period in range(1, MAX_PERIOD + 1):
        evidence = max(MIN_EVIDENCE, 3 * period)
        if evidence < len(population) and not periodic_from(population[-evidence - 1 :], period):
            starts.append(periodic_from(population, period))
    return min(starts, default=None)


def periodic_from(population: NDArray[np.int64], period: int) -> int:
    """The first generation from which the population has this period to the end."""
    differs = np.flatnonzero(population[period:] != population[:-period])
    return int(differs[-1]) + 1 if len(differs) else 0
