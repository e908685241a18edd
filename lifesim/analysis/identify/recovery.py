"""How soon an eater, reflector or converter can take another ship, found by sending one."""

from bisect import bisect_left
from math import lcm
from typing import NamedTuple

from lifesim.analysis.identify.loose_objects import LooseObject
from lifesim.analysis.identify.ships import (
    cells_at,
    common_period,
    evolves_into,
    stationary_trajectories,
    trajectory_of,
)
from lifesim.core.cells import Cells
from lifesim.core.rule import Rule
from lifesim.core.trajectories import may_meet

TRIAL_WORK = 10_000  # cells times generations in all trials, for each generation of the budget
_LEAST_CELLS = 250  # a smaller pattern is no quicker to run
_SPARE = 32  # generations of gaps that must work, beyond those at which the ships could meet
_LONG_AGO = 10**7  # generations


class Passage(NamedTuple):
    """One ship's way through objects that it leaves as they were."""

    ship: LooseObject
    fixed: list[LooseObject]
    leaving: list[LooseObject]
    lifespan: int
    rule: Rule


class Recovery(NamedTuple):
    """How soon a second ship may follow: any gap from `time` on that is a multiple of `beat`."""

    time: int
    beat: int
    is_tightest: bool  # the ships cannot fly any closer, so the objects may be ready sooner


class _OutOfBudget(Exception):
    """The trials have used up their budget."""


def measure_recovery(passage: Passage, budget: int) -> Recovery | None:
    """Return how soon the objects can take a second ship.

    Return None past the budget, or if ever longer gaps fail, as when ships leave against the lane.
    """
    end = _departure_generation(passage, budget)
    if end is None:
        return None
    trials = _Trials(passage, _last_clear_generation(passage, budget), end, TRIAL_WORK * budget)
    try:
        beat = trials.beat()
        # From this gap on, the first ship's reaction is over before the second one's begins.
        safe = end - trials.first
        spare = max(_SPARE, 2 * lcm(beat, passage.ship.period))
        gaps = range((safe + spare) // beat * beat, 0, -beat)
        # Downwards, because a short gap may work by luck where longer ones fail.
        failing = next((gap for gap in gaps if not trials.works(gap)), 0)
        is_tightest = beat == 1 and not trials.can_fly(failing)
    except _OutOfBudget:
        return None
    return Recovery(failing + beat, beat, is_tightest) if failing <= safe else None


def _last_clear_generation(passage: Passage, budget: int) -> int:
    """Return a late generation by which the ship has not yet come near any object."""
    ship = passage.ship
    obstacles = stationary_trajectories(passage.fixed)

    def has_come(generation: int) -> bool:
        return may_meet([trajectory_of(ship, generation, -ship.period)], obstacles)

    times = range(-budget - ship.period, passage.lifespan)
    return times[bisect_left(times, True, key=has_come)] - ship.period


def _departure_generation(passage: Passage, budget: int) -> int | None:
    """Return a generation by which all that leaves is past the objects and all the lanes."""
    ship, fixed, leaving, lifespan, _ = passage
    unit = common_period([ship, *leaving])
    lane = trajectory_of(ship, -_LONG_AGO, -unit, ship.box_at(lifespan))

    def is_gone(generation: int) -> bool:
        heads = [trajectory_of(outgoing, generation, unit) for outgoing in leaving]
        lanes = [
            trajectory_of(outgoing, generation, unit, outgoing.box_at(lifespan))
            for outgoing in leaving
        ]
        return not may_meet(heads, [lane, *lanes, *stationary_trajectories(fixed)])

    times = range(lifespan, lifespan + budget)
    found = bisect_left(times, True, key=is_gone)
    return times[found] if found < len(times) else None


class _Trials:
    """Trial runs that share a budget of work. Each lasts from `first` to its last ship's `end`.

    At `first`, the first ship is still on its way.
    """

    def __init__(self, passage: Passage, first: int, end: int, work: int) -> None:
        self.passage = passage
        self.first = first
        self.end = end
        self.work = work

    def beat(self) -> int:
        """Return the least delay whose multiples all keep a lone ship in step with the objects."""
        period = common_period(self.passage.fixed)
        for beat in range(1, period):
            self._spend(_LEAST_CELLS)
            delays = range(beat, period, beat)
            if period % beat == 0 and all(self._repeats_passage(delay) for delay in delays):
                return beat
        return period

    def works(self, gap: int) -> bool:
        """Return whether a second ship can fly so far behind, and both fare as one does."""
        return self.can_fly(gap) and self._repeats_passage(0, gap)

    def can_fly(self, gap: int) -> bool:
        """Return whether two ships so far apart leave each other unharmed in open space."""
        ship = self.passage.ship
        pair = [ship, ship.delayed_copy(gap, (0, 0))]
        return self._evolves_into(cells_at(pair, 0), cells_at(pair, ship.period), ship.period)

    def _repeats_passage(self, *delays: int) -> bool:
        """Return whether ships sent with these delays each do what the one ship did."""
        ship, fixed, leaving, _, _ = self.passage
        ships = [ship.delayed_copy(delay, (0, 0)) for delay in delays]
        left = [outgoing.delayed_copy(delay, (0, 0)) for outgoing in leaving for delay in delays]
        end = self.end + max(delays)
        before = cells_at(ships + fixed, self.first)
        after = cells_at(left + fixed, end)
        return self._evolves_into(before, after, end - self.first)

    def _evolves_into(self, before: Cells, after: Cells, generations: int) -> bool:
        self._spend(generations * max(len(before), _LEAST_CELLS))
        return evolves_into(before, after, generations, self.passage.rule)

    def _spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise _OutOfBudget
