"""Live cells as positions, as frames and as sortable keys, and rectangles of cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.int32]  # one (x, y) row for each live cell, in reading order; y runs down
Frame = NDArray[np.uint8]  # rows of 0 and 1
Keys = NDArray[np.int64]  # one number for each cell: see `keys_at`

_KEYS_PER_ROW = 2**32


class Box(NamedTuple):
    """A rectangle of cells."""

    left: int
    top: int
    width: int
    height: int

    @property
    def longest_side(self) -> int:
        """The greater of its width and its height."""
        return max(self.width, self.height)

    def grown(self, margin: int) -> "Box":
        """Return this box with a margin all round."""
        left, top, width, height = self
        return Box(left - margin, top - margin, width + 2 * margin, height + 2 * margin)

    def moved(self, right: int, down: int) -> "Box":
        """Return this box, moved right and down."""
        return self._replace(left=self.left + right, top=self.top + down)

    def overlap(self, other: "Box") -> "Box | None":
        """Return the box that the two have in common, or None."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        width = min(self.left + self.width, other.left + other.width) - left
        height = min(self.top + self.height, other.top + other.height) - top
        return Box(left, top, width, height) if width > 0 and height > 0 else None

    def contains(self, cells: Cells) -> NDArray[np.bool_]:
        """Return, for each of the cells, whether it lies inside."""
        x, y = cells[:, 0] - self.left, cells[:, 1] - self.top
        return (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)


def bounding_box(cells: Cells) -> Box:
    """Return the smallest box around the cells. With no cells, it is all zeros."""
    if not len(cells):
        return Box(0, 0, 0, 0)
    x, y = cells.T
    left, top = int(x.min()), int(y.min())
    return Box(left, top, int(x.max()) - left + 1, int(y.max()) - top + 1)


def box_around(boxes: Sequence[Box]) -> Box:
    """Return the smallest box around some others."""
    left = min(box.left for box in boxes)
    top = min(box.top for box in boxes)
    right = max(box.left + box.width for box in boxes)
    bottom = max(box.top + box.height for box in boxes)
    return Box(left, top, right - left, bottom - top)


def shift_cells(cells: Cells, right: int, down: int) -> Cells:
    """Return the cells, moved right and down."""
    return cells + np.array([right, down], np.int32)


def in_reading_order(cells: Cells) -> Cells:
    """Return the cells row by row from the top left, each once."""
    ordered = cells[np.lexsort(cells.T)]
    is_new = np.ones(len(ordered), np.bool_)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    return np.compress(is_new, ordered, axis=0)


def toggle_cells(cells: Cells, places: Cells) -> Cells:
    """Return the cells that are in just one of the two lists, in reading order."""
    both = np.concatenate([cells, places])
    both = both[np.lexsort(both.T)]
    differs = np.ones(len(both) + 1, np.bool_)
    differs[1:-1] = (both[1:] != both[:-1]).any(axis=1)
    return np.compress(differs[:-1] & differs[1:], both, axis=0)


def cells_of(frame: Frame) -> Cells:
    """Return the live cells of a frame."""
    # Masking broadcast views avoids the 16 bytes a cell that np.nonzero would take.
    y, x = np.broadcast_arrays(*np.indices(frame.shape, np.int32, sparse=True))
    alive = frame.astype(np.bool_)
    return np.stack([x[alive], y[alive]], axis=1)


def frame_of(cells: Cells, box: Box) -> Frame:
    """Return a frame of the box, with those of the cells that lie in it."""
    frame = np.zeros((box.height, box.width), np.uint8)
    x, y = cells[box.contains(cells)].T
    frame[y - box.top, x - box.left] = 1
    return frame


def keys_at(x: NDArray[np.integer], y: NDArray[np.integer]) -> Keys:
    """Return one number for each cell. Keys rise in reading order, and a move adds a constant."""
    return y.astype(np.int64, copy=False) * _KEYS_PER_ROW + x


def keys_of(cells: Cells) -> Keys:
    """Return the key of each cell."""
    return keys_at(cells[:, 0], cells[:, 1])


def cells_of_keys(keys: Keys) -> Cells:
    """Return the cells that have these keys."""
    cells = np.empty((len(keys), 2), np.int32)
    cells[:, 0] = keys.astype(np.int32)
    cells[:, 1] = (keys + _KEYS_PER_ROW // 2) >> 32  # rounded, since x may be negative
    return cells


def key_offset(shift: tuple[int, int]) -> int:
    """Return what a move of (right, down) adds to a key."""
    return shift[1] * _KEYS_PER_ROW + shift[0]


def is_among(keys: Keys, others: Keys) -> NDArray[np.bool_]:
    """Return, for each key, whether it is among the others, which must be sorted."""
    if not len(others):
        return np.zeros(len(keys), np.bool_)
    found: NDArray[np.bool_] = others.take(np.searchsorted(others, keys), mode="clip") == keys
    return found
