"""How soon an eater, reflector or converter can take another ship, found by sending one."""

from bisect import bisect_left
from math import lcm
from typing import NamedTuple

from lifesim.analysis.identify.loose_objects import Loose
from lifesim.analysis.identify.ships import (
    cells_at,
    course_of,
    evolves_into,
    standing_objects,
    time_unit,
)
from lifesim.core.cells import Cells
from lifesim.core.rule import Rule
from lifesim.core.trajectories import may_meet

TRIAL_WORK = 10_000  # cells times generations in all trials, for each generation of the budget
_LEAST_CELLS = 250  # a smaller pattern is no quicker to run
_SPARE = 32  # generations of gaps that must work, beyond those at which the ships could meet
_AFAR = 10**7  # generations


class Passage(NamedTuple):
    """One ship's way through objects that it leaves as they were."""

    ship: Loose
    fixed: list[Loose]
    leaving: list[Loose]
    lifespan: int
    rule: Rule


class Recovery(NamedTuple):
    """Every gap from `time` on works, if it is a multiple of `beat`."""

    time: int
    beat: int
    is_tightest: bool  # the ships cannot fly any closer, so the objects may be ready sooner


class _Spent(Exception):
    """The trials have used up their budget."""


def recovery_of(passage: Passage, budget: int) -> Recovery | None:
    """None if ever longer gaps fail, as when ships leave against the lane, or past the budget."""
    if (end := _all_gone(passage, budget)) is None:
        return None
    trials = _Trials(passage, _last_clear(passage, budget), end, TRIAL_WORK * budget)
    try:
        beat = trials.beat()
        # From this gap on, the first ship's story is over before the second one's begins.
        safe = end - trials.first
        spare = max(_SPARE, 2 * lcm(beat, passage.ship.period))
        gaps = range((safe + spare) // beat * beat, 0, -beat)
        # Downwards, because a short gap may work by luck where longer ones fail.
        failing = next((gap for gap in gaps if not trials.works(gap)), 0)
        is_tightest = beat == 1 and not trials.can_fly(failing)
    except _Spent:
        return None
    return Recovery(failing + beat, beat, is_tightest) if failing <= safe else None


def _last_clear(passage: Passage, budget: int) -> int:
    """A late generation by which the ship has not yet come near any object."""
    ship, places = passage.ship, standing_objects(passage.fixed)

    def has_come(generation: int) -> bool:
        return may_meet([course_of(ship, generation, -ship.period)], places)

    times = range(-budget - ship.period, passage.lifespan)
    return times[bisect_left(times, True, key=has_come)] - ship.period


def _all_gone(passage: Passage, budget: int) -> int | None:
    """A generation by which all that leaves is past the objects and all the lanes."""
    ship, fixed, leaving, lifespan, _ = passage
    unit = time_unit([ship, *leaving])
    lane = course_of(ship, -_AFAR, -unit, ship.box_at(lifespan))

    def is_gone(generation: int) -> bool:
        heads = [course_of(it, generation, unit) for it in leaving]
        lanes = [course_of(it, generation, unit, it.box_at(lifespan)) for it in leaving]
        return not may_meet(heads, [lane, *lanes, *standing_objects(fixed)])

    times = range(lifespan, lifespan + budget)
    found = bisect_left(times, True, key=is_gone)
    return times[found] if found < len(times) else None


class _Trials:
    """Runs from `first`, when the ship is still on its way, until `end` for the last ship."""

    def __init__(self, passage: Passage, first: int, end: int, work: int) -> None:
        self.passage, self.first, self.end, self.work = passage, first, end, work

    def beat(self) -> int:
        """The least delay whose multiples all keep a lone ship in step with the objects."""
        period = time_unit(self.passage.fixed)
        for beat in range(1, period):
            self._spend(_LEAST_CELLS)
            delays = range(beat, period, beat)
            if period % beat == 0 and all(self._fare_alike(delay) for delay in delays):
                return beat
        return period

    def works(self, gap: int) -> bool:
        """Whether a second ship can fly so far behind the first, and both fare as one does."""
        return self.can_fly(gap) and self._fare_alike(0, gap)

    def can_fly(self, gap: int) -> bool:
        """Whether two ships so far apart leave each other unharmed in open space."""
        ship = self.passage.ship
        pair = [ship, ship.follower(gap, (0, 0))]
        return self._become(cells_at(pair, 0), cells_at(pair, ship.period), ship.period)

    def _fare_alike(self, *delays: int) -> bool:
        ship, fixed, leaving, _, _ = self.passage
        ships = [ship.follower(delay, (0, 0)) for delay in delays]
        left = [it.follower(delay, (0, 0)) for it in leaving for delay in delays]
        end = self.end + max(delays)
        before, after = cells_at(ships + fixed, self.first), cells_at(left + fixed, end)
        return self._become(before, after, end - self.first)

    def _become(self, before: Cells, after: Cells, generations: int) -> bool:
        self._spend(generations * max(len(before), _LEAST_CELLS))
        return evolves_into(before, after, generations, self.passage.rule)

    def _spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise _Spent
