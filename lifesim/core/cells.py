"""Live cells as a list of positions, and rectangles of the grid or plane."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.int32]  # one (x, y) row for each live cell, in reading order; y runs down
Frame = NDArray[np.uint8]  # rows of 0 and 1


class Box(NamedTuple):
    """A rectangle of cells."""

    left: int
    top: int
    width: int
    height: int

    def grown(self, margin: int) -> "Box":
        """This box with a margin all round."""
        left, top, width, height = self
        return Box(left - margin, top - margin, width + 2 * margin, height + 2 * margin)

    def moved(self, right: int, down: int) -> "Box":
        """This box in another place."""
        return self._replace(left=self.left + right, top=self.top + down)

    def overlap(self, other: "Box") -> "Box | None":
        """What two boxes have in common, if anything."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        width = min(self.left + self.width, other.left + other.width) - left
        height = min(self.top + self.height, other.top + other.height) - top
        return Box(left, top, width, height) if width > 0 and height > 0 else None

    def contains(self, cells: Cells) -> NDArray[np.bool_]:
        """Which of the cells lie inside."""
        x, y = cells[:, 0] - self.left, cells[:, 1] - self.top
        return (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)


def bounding_box(cells: Cells) -> Box:
    """The smallest box around the cells."""
    if not len(cells):
        return Box(0, 0, 0, 0)
    x, y = cells.T
    left, top = int(x.min()), int(y.min())
    return Box(left, top, int(x.max()) - left + 1, int(y.max()) - top + 1)


def box_around(boxes: Sequence[Box]) -> Box:
    """The smallest box around some others."""
    left, top = min(it.left for it in boxes), min(it.top for it in boxes)
    right = max(it.left + it.width for it in boxes)
    return Box(left, top, right - left, max(it.top + it.height for it in boxes) - top)


def shift_cells(cells: Cells, right: int, down: int) -> Cells:
    """The same cells, moved."""
    return cells + np.array([right, down], np.int32)


def in_reading_order(cells: Cells) -> Cells:
    """The cells row by row from the top left, each once."""
    ordered = cells[np.lexsort(cells.T)]
    is_new = np.ones(len(ordered), np.bool_)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    return np.compress(is_new, ordered, axis=0)


def toggle_cells(cells: Cells, places: Cells) -> Cells:
    """The cells that are in just one of two lists."""
    both = np.concatenate([cells, places])
    both = both[np.lexsort(both.T)]
    differs = np.ones(len(both) + 1, np.bool_)
    differs[1:-1] = (both[1:] != both[:-1]).any(axis=1)
    return np.compress(differs[:-1] & differs[1:], both, axis=0)


def cells_of(frame: Frame) -> Cells:
    """The live cells of a frame."""
    # Masking broadcast views avoids the 16 bytes a cell that np.nonzero would take.
    y, x = np.broadcast_arrays(*np.indices(frame.shape, np.int32, sparse=True))
    alive = frame.astype(np.bool_)
    return np.stack([x[alive], y[alive]], axis=1)


def frame_of(cells: Cells, box: Box) -> Frame:
    """A picture of the cells that lie in the box."""
    frame = np.zeros((box.height, box.width), np.uint8)
    x, y = cells[box.contains(cells)].T
    frame[y - box.top, x - box.left] = 1
    return frame


Keys = NDArray[np.int64]
_ROW = 2**32


def keys_at(x: NDArray[np.integer], y: NDArray[np.integer]) -> Keys:
    """One number for each cell, rising in reading order. Moving cells adds a constant to it."""
    return y.astype(np.int64, copy=False) * _ROW + x


def keys_of(cells: Cells) -> Keys:
    """The same, for a list of cells."""
    return keys_at(cells[:, 0], cells[:, 1])


def cells_of_keys(keys: Keys) -> Cells:
    """The cells that have these keys."""
    cells = np.empty((len(keys), 2), np.int32)
    cells[:, 0], cells[:, 1] = keys.astype(np.int32), (keys + _ROW // 2) >> 32
    return cells


def key_offset(shift: tuple[int, int]) -> int:
    """What a move adds to a key."""
    return shift[1] * _ROW + shift[0]


def is_among(keys: Keys, others: Keys) -> NDArray[np.bool_]:
    """Which of the keys are among the others, which are sorted."""
    if not len(others):
        return np.zeros(len(keys), np.bool_)
    found: NDArray[np.bool_] = others.take(np.searchsorted(others, keys), mode="clip") == keys
    return found
