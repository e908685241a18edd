"""Record the plane up to its first repeat, which may be the same shape in a new place.

Hashing every generation's shape would cost more than stepping it. But if generation g repeats
g - p, then g + k repeats g - p + k for any k, and for some small k that one is a checkpoint. So
it is enough to look a little way ahead now and then. Counts and sizes rule out nearly every p,
and the cells decide the rest.
"""

from bisect import bisect_left
from functools import cache
from hashlib import blake2b

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import shift_cells
from lifesim.core.engines.history import Checkpoints, Cycle, History
from lifesim.core.engines.intrinsics import Numbers
from lifesim.core.engines.plane import Pieces, Plane
from lifesim.core.steady_state import periodic_from
from lifesim.errors import TooLargeToStep

FIRST_SEARCH = 256  # the generation of the first look for a repeat. Each is twice the last
MIN_CHECKPOINT_INTERVAL = 128
_LOOKAHEAD = 4  # generations whose counts must match before a longer look


def record_plane(plane: Plane, generations: int) -> History:
    """Run a new plane to its first repeat, or for so many generations."""
    return _Recorder(plane, generations).record()


class _Recorder:
    def __init__(self, plane: Plane, generations: int) -> None:
        self._last = generations
        self._initial_population = plane.count()
        self._counts = np.zeros((generations + _LOOKAHEAD + 1, 2), np.int64)  # births and deaths
        self._kept: list[int] = []
        self._states: list[Pieces] = []
        self._sizes: list[tuple[int, int]] = []
        self._bytes = 0
        self._at = Checkpoints(plane, self._kept, self._states).at
        self._add_checkpoint(plane)

    def record(self) -> History:
        reached, look, cycle = 0, FIRST_SEARCH, None
        while reached < self._last and not cycle:
            stop = min(reached + max(MIN_CHECKPOINT_INTERVAL, reached // 16), self._last)
            plane = self._at(reached)
            plane.log(self._counts[reached + 1 : stop + 1])
            self._add_checkpoint(plane)
            reached = stop
            if reached >= min(look, self._last):
                look, cycle = 2 * reached, self._first_repeat(reached)
        end = cycle.start + cycle.period if cycle else reached
        births, deaths = self._counts[: end + 1].T.copy()
        return History(self._initial_population, births, deaths, cycle, self._at)

    def _add_checkpoint(self, plane: Plane) -> None:
        """Add a checkpoint. While they take too much room, drop the one least missed."""
        self._kept.append(plane.generation)
        self._states.append(plane.checkpoint())
        self._sizes.append(plane.bounds()[2:])
        self._bytes += self._states[-1].rows.nbytes
        while self._bytes > limits.CHECKPOINT_BYTES and len(self._kept) > 2:
            spare = 1 + int(np.subtract(self._kept[2:], self._kept[:-2]).argmin())
            self._bytes -= self._states[spare].rows.nbytes
            del self._kept[spare], self._states[spare], self._sizes[spare]

    def _first_repeat(self, now: int) -> Cycle | None:
        """The cycle, if this generation is the repeat of an earlier one."""
        births, deaths = self._counts[: now + 1].T
        growth = np.cumsum(births - deaths)
        try:
            earlier = self._matching_counts(now, np.flatnonzero(growth[:-1] == growth[-1]))
            lag = self._find_lag(now, earlier) if len(earlier) else None
        except TooLargeToStep:  # only after `now`, and what is still growing has not repeated
            return None
        if lag is None:
            return None

        lags = now - earlier[::-1]
        divisors = lags[lag % lags == 0].tolist()
        period = next((p for p in divisors if self._shift(now - p, p) is not None), None)
        if period is None:  # a cycle has begun, but has not come round yet
            return None
        start = periodic_from(growth, period)
        if (shift := self._shift(start, period)) is None:  # the counts fell into step first
            later = range(start + 1, now - period + 1)
            start = later[
                bisect_left(later, True, key=lambda g: self._shift(g, period) is not None)
            ]
            shift = self._shift(start, period)
        assert shift is not None
        return Cycle(start, period, shift)

    def _matching_counts(self, now: int, earlier: Numbers) -> Numbers:
        """Those of the earlier generations that go on with the same counts as this one."""
        if len(earlier):
            self._at(now).log(self._counts[now + 1 : now + 1 + _LOOKAHEAD])
            for ahead in range(1, _LOOKAHEAD + 1):
                earlier = earlier[self._counts[earlier + ahead, 0] == self._counts[now + ahead, 0]]
        return earlier

    def _find_lag(self, now: int, earlier: Numbers) -> int | None:
        """A multiple of the period, if this generation repeats one of the earlier ones."""
        places = np.searchsorted(self._kept, earlier)
        checkpoints = np.array(self._kept)[places]
        ahead = checkpoints - earlier
        log = np.empty((ahead.max() + 1, 4), np.int64)
        log[0, 2:] = self._sizes[-1]
        self._at(now).log(log[1:])
        fitting = np.flatnonzero((log[ahead, 2:] == np.array(self._sizes)[places]).all(axis=1))
        digest = cache(self._digest)
        for index in fitting[np.argsort(ahead[fitting])].tolist():
            then, lag = int(checkpoints[index]), now - int(earlier[index])
            if digest(then + lag) == digest(then):
                return lag
        return None

    def _digest(self, generation: int) -> bytes:
        cells = self._at(generation).cells()
        return blake2b((cells - cells[:1]).tobytes()).digest()

    def _shift(self, generation: int, lag: int) -> tuple[int, int] | None:
        """How far the cells move in so many generations, if they keep their shape."""
        then, later = self._at(generation).cells(), self._at(generation + lag).cells()
        right, down = (later[0] - then[0]).tolist() if len(then) and len(later) else (0, 0)
        return (right, down) if np.array_equal(shift_cells(then, right, down), later) else None
