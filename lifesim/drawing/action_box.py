"""Find the part of the plane where a run's action is, leaving out ships that escape."""

from collections.abc import Callable
from math import ceil
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lifesim.core.cells import Box, Cells, bounding_box, is_among, key_offset, keys_of, shift_cells
from lifesim.core.recording import Recording

MAX_VIEW_SIDE = 1024
MARGIN = 8
SAMPLES = 24
SHIP_TRACK = 32  # cells of a lone spaceship's path to show
# How far a glider, or a light, middle or heavy spaceship, goes in four generations.
_STRIDES = ((1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2))
_STRIDES_WATCHED = 4
_views: WeakKeyDictionary[Recording, Box] = WeakKeyDictionary()


def default_view(run: Recording) -> Box:
    """Return the grid, or the action on the plane. If that is too large, a part of it."""
    if run.spec.grid:
        return Box(0, 0, *run.spec.grid)
    if run not in _views:
        action = action_box(run.cells, run.spec.generations, run.displacement or (0, 0))
        _views[run] = fullest_part(action, run.cells(0), MAX_VIEW_SIDE)
    return _views[run]


def fullest_part(box: Box, cells: Cells, side: int) -> Box:
    """Return a part of the box, at most `side` a side, around as many cells as it can hold."""
    left, width = _fullest_span(box.left, box.width, cells[:, 0], side)
    column = box._replace(left=left, width=width)
    top, height = _fullest_span(box.top, box.height, cells[column.contains(cells), 1], side)
    return Box(left, top, width, height)


def action_box(cells_at: Callable[[int], Cells], last: int, shift: tuple[int, int]) -> Box:
    """Return a box around the start and all that stays behind. Escaping ships may leave it."""
    corners = [_corners(cells_at(0))]
    if any(shift):
        laps = ceil(SHIP_TRACK / max(map(abs, shift)))
        corners.append(shift_cells(corners[0], shift[0] * laps, shift[1] * laps))
    watched = 4 * _STRIDES_WATCHED
    if last < watched:
        corners.append(_corners(cells_at(last)))
    else:
        moments = np.unique(np.linspace(0, last - watched, SAMPLES, dtype=int)).tolist()
        for generation in reversed(moments):  # the latest reach farthest, and spare the others
            cells = cells_at(generation)
            cells = cells[~bounding_box(np.concatenate(corners)).contains(cells)]
            if len(cells):
                later = [cells_at(generation + lag) for lag in range(4, watched + 1, 4)]
                corners.append(_corners(cells[~_is_travelling(cells, later)]))
    return bounding_box(np.concatenate(corners)).grown(MARGIN)


def _is_travelling(cells: Cells, later: list[Cells]) -> NDArray[np.bool_]:
    """Return, for each cell, whether it turns up one stride on every four generations."""
    keys = keys_of(cells)
    later_keys = [keys_of(state) for state in later]
    travelling = np.zeros(len(cells), np.bool_)
    for right, down in _STRIDES:
        suspects = np.flatnonzero(~travelling)
        for strides, alive in enumerate(later_keys, 1):
            goal = keys[suspects] + strides * key_offset((right, down))
            suspects = suspects[is_among(goal, alive)]
        travelling[suspects] = True
    return travelling


def _corners(cells: Cells) -> Cells:
    return np.stack([cells.min(axis=0), cells.max(axis=0)]) if len(cells) else cells


def _fullest_span(
    first: int, length: int, coordinates: NDArray[np.int32], max_length: int
) -> tuple[int, int]:
    """Return the start and length of the part of a span that holds the most coordinates."""
    size, coordinates = min(length, max_length), np.sort(coordinates)
    if not len(coordinates):
        return first, size
    ends = coordinates.searchsorted(coordinates + size)
    fullest = int((ends - np.arange(len(coordinates))).argmax())
    middle = (int(coordinates[fullest]) + int(coordinates[ends[fullest] - 1]) + 1) // 2
    return min(max(first, middle - size // 2), first + length - size), size
