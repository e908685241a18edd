"""A puffer whose smoke finds no rhythm. Its engine still has one, out in front."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.analysis.identify.identity import Shift
from lifesim.analysis.identify.loose_objects import run_on_plane
from lifesim.core.cells import Box, Cells, bounding_box, is_among, keys_of
from lifesim.core.recording import Recording

_LONGEST_PERIOD = 128
_SPOT_CHECKS = 32  # generations, spread over the last three quarters of the run
_SHALLOWEST, _DEEPEST = 8, 128  # rows of an engine, counted back from its tip
_SMOKE = 512  # rows that may lie between the tip and the first ash
_TRIAL = 2048  # generations for which it must go on with nothing behind it
_SLOWEST = 32  # generations a cell, at which a trail counts as growing
_LAGS = (30, 17, 7, 2)  # that no stream of ships keeps time with


class Front(NamedTuple):
    """The foremost rows of a pattern, which repeat."""

    period: int
    shift: Shift
    generation: int  # the first at which they were compared
    box: Box  # at that generation
    rows: int


def find_front(run: Recording) -> Front | None:
    """The engine at the head of the run's one trail of ash, if nothing is ahead of it."""
    last = run.spec.generations
    if (way := _heading(run)) is None:
        return None
    ending = range(last - 3 * _LONGEST_PERIOD, last + 1)
    spots = np.linspace(last // 4, ending.start, _SPOT_CHECKS, endpoint=False, dtype=int)
    times = np.concatenate([spots, ending])
    heads = [_head(run.cells(at), way) for at in times.tolist()]
    tips = np.array([head[0] for head in heads])
    rows = np.array([_row_digests(head, way) for head in heads])

    def depth(period: int) -> int:
        """The rows that are the same at every time as in that phase of the last period."""
        laps, phases = np.divmod(last - times, period)
        shift, latest = tips[-1] - tips[-1 - period], -1 - phases
        if not np.array_equal(tips + np.outer(laps, shift), tips[latest]):
            return 0
        return int(np.append((rows == rows[latest]).all(axis=0), False).argmin())

    period = max(range(1, _LONGEST_PERIOD + 1), key=depth)  # the least, where several tie
    shift, deep = tips[-1] - tips[-1 - period], depth(period)
    if deep < _SHALLOWEST or not np.array_equal(np.sign(shift), way):
        return None
    # The tip of a slide gun's work repeats too, but it is fed from behind.
    laps = _TRIAL // period
    alone = run_on_plane(heads[-1], run.spec.rule, laps * period)
    end = alone.cells(laps * period)
    if not (len(end) and np.array_equal(_head(end, way)[0], tips[-1] + laps * shift)):
        return None
    # A ship that happens to fly ahead goes on too, but leaves nothing where it has passed.
    passed = (_ash(alone, laps * period) - tips[-1]) @ way
    if not ((passed > 0) & (passed < laps * shift @ way / 2)).any():
        return None
    engine = heads[0][(tips[0] - heads[0]) @ way < deep]
    return Front(period, (int(shift[0]), int(shift[1])), int(times[0]), bounding_box(engine), deep)


def _heading(run: Recording) -> NDArray[np.int64] | None:
    """The one way in which the ash spreads, if it keeps up with the foremost cell."""
    last = run.spec.generations
    then, now = _ash(run, last // 2), _ash(run, last)
    if not (len(then) and len(now)):
        return None
    # Not the very edges: gliders that collide leave a little ash far from the trail.
    low, high = np.percentile(now, (1, 99), axis=0) - np.percentile(then, (1, 99), axis=0)
    forwards, backwards = np.array([high, -low]) > last // 2 // _SLOWEST
    way: NDArray[np.int64] = forwards.astype(np.int64) - backwards
    if (forwards & backwards).any() or not way.any():
        return None
    return way if (run.cells(last) @ way).max() - (now @ way).max() < _SMOKE else None


def _ash(run: Recording, generation: int) -> Cells:
    def lasting(cells: Cells, later: Cells) -> Cells:
        return cells[is_among(keys_of(cells), keys_of(later))]

    return reduce(lasting, (run.cells(generation - lag) for lag in (*_LAGS, 0)))


def _head(cells: Cells, way: NDArray[np.int64]) -> Cells:
    """The foremost cells, from the tip back."""
    along = cells @ way
    is_near = along > along.max() - _DEEPEST
    head: Cells = cells[is_near][np.argsort(-along[is_near], kind="stable")]
    return head


def _row_digests(head: Cells, way: NDArray[np.int64]) -> list[int]:
    behind = head[0] - head
    starts = np.searchsorted(behind @ way, range(1, _DEEPEST))
    return [hash(row.tobytes()) for row in np.split(behind, starts)]
