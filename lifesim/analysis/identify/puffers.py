"""Find the engines of two kinds of puffer that `decompose` cannot split up.

One leaves a trail that never repeats, though its front rows do: see `find_front`. The other has
something slower at work on its trail, such as a fuse that burns it: see `decompose_leader`.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.analysis.identify.decomposition import Decomposition, DivergingParts, decompose
from lifesim.analysis.identify.identity import Shift
from lifesim.analysis.identify.loose_objects import parts_containing, run_on_plane
from lifesim.analysis.identify.measures import find_steady_lag
from lifesim.analysis.identify.motion import unmatched_cells
from lifesim.core.cells import Box, Cells, bounding_box, is_among, keys_of
from lifesim.core.recording import Recording

# For find_front:
_LONGEST_PERIOD = 128
_SPOT_CHECKS = 32  # generations, spread over the last three quarters of the run
_MIN_ROWS, _MAX_ROWS = 8, 128  # rows of an engine, counted back from its tip
_MAX_SMOKE_ROWS = 512  # rows that may lie between the tip and the first ash
_TRIAL_GENERATIONS = 2048  # generations for which it must go on with nothing behind it
_SLOWEST = 32  # generations a cell, at which a trail counts as growing
_LAGS = (30, 17, 7, 2)  # that no stream of ships keeps time with

# For decompose_leader:
_REACH = 64  # cells: how far the follower's sparks may lie ahead of it, or beside the trail
_PERIODS = 8  # for which the front is run by itself
_LEAST_RUN = 1024  # generations, however short those periods are


class Front(NamedTuple):
    """The foremost rows of a pattern, which repeat."""

    period: int
    shift: Shift
    generation: int  # the first at which they were compared
    box: Box  # at that generation
    rows: int


def find_front(run: Recording) -> Front | None:
    """Return the engine at the head of the run's one trail of ash, if nothing is ahead of it."""
    last = run.spec.generations
    direction = _trail_direction(run)
    if direction is None:
        return None
    last_periods = range(last - 3 * _LONGEST_PERIOD, last + 1)
    spot_checks = np.linspace(
        last // 4, last_periods.start, _SPOT_CHECKS, endpoint=False, dtype=int
    )
    times = np.concatenate([spot_checks, last_periods])
    heads = [_foremost_cells(run.cells(generation), direction) for generation in times.tolist()]
    tips = np.array([head[0] for head in heads])
    rows = np.array([_row_hashes(head, direction) for head in heads])

    def repeating_rows(period: int) -> int:
        """Return how many front rows match, at all times, their phase of the last period."""
        laps, phases = np.divmod(last - times, period)
        shift, latest = tips[-1] - tips[-1 - period], -1 - phases
        if not np.array_equal(tips + np.outer(laps, shift), tips[latest]):
            return 0
        return int(np.append((rows == rows[latest]).all(axis=0), False).argmin())

    period = max(range(1, _LONGEST_PERIOD + 1), key=repeating_rows)  # the least, where several tie
    shift = tips[-1] - tips[-1 - period]
    depth = repeating_rows(period)
    if depth < _MIN_ROWS or not np.array_equal(np.sign(shift), direction):
        return None
    # The tip of a slide gun's work repeats too, but it is fed from behind.
    laps = _TRIAL_GENERATIONS // period
    alone = run_on_plane(heads[-1], run.spec.rule, laps * period)
    end = alone.cells(laps * period)
    if not (
        len(end) and np.array_equal(_foremost_cells(end, direction)[0], tips[-1] + laps * shift)
    ):
        return None
    # A ship that happens to fly ahead goes on too, but leaves nothing where it has passed.
    passed = (_stationary_cells(alone, laps * period) - tips[-1]) @ direction
    if not ((passed > 0) & (passed < laps * shift @ direction / 2)).any():
        return None
    engine = heads[0][(tips[0] - heads[0]) @ direction < depth]
    right, down = shift.tolist()
    return Front(period, (right, down), int(times[0]), bounding_box(engine), depth)


def _trail_direction(run: Recording) -> NDArray[np.int64] | None:
    """Return the one direction in which the ash spreads, if it keeps up with the tip."""
    last = run.spec.generations
    then = _stationary_cells(run, last // 2)
    now = _stationary_cells(run, last)
    if not (len(then) and len(now)):
        return None
    # Not the very edges: gliders that collide leave a little ash far from the trail.
    low, high = np.percentile(now, (1, 99), axis=0) - np.percentile(then, (1, 99), axis=0)
    forwards, backwards = np.array([high, -low]) > last // 2 // _SLOWEST
    direction: NDArray[np.int64] = forwards.astype(np.int64) - backwards
    if (forwards & backwards).any() or not direction.any():
        return None
    smoke_rows = (run.cells(last) @ direction).max() - (now @ direction).max()
    return direction if smoke_rows < _MAX_SMOKE_ROWS else None


def _stationary_cells(run: Recording, generation: int) -> Cells:
    """Return the cells that are alive at this generation, and at each of the _LAGS before it."""
    cells = run.cells(generation - _LAGS[0])
    for lag in (*_LAGS[1:], 0):
        cells = cells[is_among(keys_of(cells), keys_of(run.cells(generation - lag)))]
    return cells


def _foremost_cells(cells: Cells, direction: NDArray[np.int64]) -> Cells:
    """Return the cells of the front _MAX_ROWS rows, from the tip back."""
    along = cells @ direction
    is_near = along > along.max() - _MAX_ROWS
    head: Cells = cells[is_near][np.argsort(-along[is_near], kind="stable")]
    return head


def _row_hashes(head: Cells, direction: NDArray[np.int64]) -> list[int]:
    behind = head[0] - head
    starts = np.searchsorted(behind @ direction, range(1, _MAX_ROWS))
    return [hash(row.tobytes()) for row in np.split(behind, starts)]


def decompose_leader(run: Recording, parts: DivergingParts) -> Decomposition | None:
    """Decompose the fastest part, by cutting it off from what follows it."""
    last, period = run.spec.generations, parts.period
    shift = np.array(max(parts.shifts, key=lambda candidate: max(map(abs, candidate))))

    def foremost_straggler(generation: int) -> Cells:
        """Return the foremost cell that does not keep up, or no cell."""
        before = run.cells(generation - period)
        after = run.cells(generation)
        behind = unmatched_cells(before, after, tuple(shift))
        return behind[np.argsort(behind @ shift)[-1:]]

    then = foremost_straggler(last - period)
    now = foremost_straggler(last)
    if not (len(then) and len(now) and 0 < (now[0] - then[0]) @ shift < shift @ shift):
        return None
    cells = run.cells(last - period)
    ahead = cells[(cells - now[0]) @ shift > _REACH * np.linalg.norm(shift)]
    if not (len(ahead) and bounding_box(ahead).grown(2 * _REACH).contains(now).all()):
        return None
    length = min(max(_PERIODS * period, _LEAST_RUN), last)
    front = run_on_plane(parts_containing(run, last - period, ahead), run.spec.rule, length)
    lag = find_steady_lag(front)
    found = decompose(front, lag) if lag else None
    if not (isinstance(found, Decomposition) and any(head.shift == (0, 0) for head in found.heads)):
        return None
    if not np.array_equal(np.multiply(found.shift, period), shift * found.period):
        return None
    # The front's run began a period before the end, so take its core back to there.
    laps = ceil(found.generation / found.period)
    delay = last - period - laps * found.period
    back = np.multiply(found.shift, -laps).tolist()
    return found._replace(
        generation=found.generation + delay,
        core=found.core.moved(*back),
        heads=[head.delayed_copy(delay, back) for head in found.heads],
        strays=[],
        bystanders=[],
    )
