"""Compare two runs cell for cell: when they first differ, and how the difference spreads."""

from dataclasses import dataclass
from math import lcm

import numpy as np
from numpy.typing import NDArray

from lifesim.core.cells import Box, Cells, cells_of, shift_cells, toggle_cells
from lifesim.core.recording import Recording
from lifesim.errors import LifesimError

MAX_COMPARED = 100_000  # generations, not counting those in which both runs only repeat


@dataclass(frozen=True, eq=False)
class Spread:
    """How two runs differ. The arrays are indexed by generation, to the end of the shorter run."""

    first_generation: int | None  # at which their cells differ
    counts: NDArray[np.int64]  # of cells that are alive in just one
    reach: NDArray[np.int64]  # in king's moves, from the first differences to the farthest


def alignment_offset(a: Recording, b: Recording) -> tuple[int, int]:
    """Return the move that lays b over a.

    One pattern in two spaces is laid on itself. Otherwise the middles of the spaces coincide.
    """
    ours, theirs = a.spec.cells, b.spec.cells
    spaces_differ = a.spec.grid != b.spec.grid
    if spaces_differ and ours is not None and theirs is not None and len(ours) == len(theirs) > 0:
        right, down = (ours[0] - theirs[0]).tolist()
        if np.array_equal(ours, shift_cells(theirs, right, down)):
            return right, down
    a_width, a_height = a.spec.grid or (0, 0)
    b_width, b_height = b.spec.grid or (0, 0)
    return a_width // 2 - b_width // 2, a_height // 2 - b_height // 2


def differing_cells(a: Recording, b: Recording, generation: int) -> Cells:
    """Return the cells that are alive in just one of the runs, in the first run's coordinates."""
    if a.spec.grid and a.spec.grid == b.spec.grid:
        grid = Box(0, 0, *a.spec.grid)
        return cells_of(a.window(generation, grid) ^ b.window(generation, grid))
    return toggle_cells(
        a.cells(generation), shift_cells(b.cells(generation), *alignment_offset(a, b))
    )


def first_difference(a: Recording, b: Recording) -> int | None:
    """Return the first generation at which the runs' cells differ, or None if they never do."""
    if a.spec == b.spec:
        return None
    distinct, _ = _generations_to_compare(a, b)
    for generation in range(distinct):
        if len(differing_cells(a, b, generation)):
            return generation
    return None


def measure_spread(a: Recording, b: Recording) -> Spread:
    """Compare every generation that both runs have."""
    distinct, period = _generations_to_compare(a, b)
    if distinct > MAX_COMPARED + 1:
        raise LifesimError(
            f"a difference is limited to {MAX_COMPARED:,} generations before both runs repeat"
        )
    first, source = None, np.zeros((0, 2), np.int32)
    rows = np.zeros((distinct, 2), np.int64)
    torus = a.spec.grid if a.spec.wraps and b.spec.wraps else None
    for generation in range(distinct):
        cells = differing_cells(a, b, generation)
        if len(cells):
            if first is None:
                first, source = generation, cells
            rows[generation] = len(cells), _reach(cells, source, torus)
    missing = min(a.spec.generations, b.spec.generations) + 1 - distinct
    rows = np.concatenate([rows, np.resize(rows[distinct - period :], (missing, 2))])
    return Spread(first, rows[:, 0], rows[:, 1])


def _generations_to_compare(a: Recording, b: Recording) -> tuple[int, int]:
    """Return how many generations to compare, and the period with which the rest repeat them."""
    both = min(a.spec.generations, b.spec.generations) + 1
    if not (a.period and b.period) or any(a.displacement or ()) or any(b.displacement or ()):
        return both, 1
    period = lcm(a.period, b.period)
    distinct = max(a.cycle_start or 0, b.cycle_start or 0) + period
    return (distinct, period) if distinct < both else (both, 1)


def _reach(cells: Cells, source: Cells, torus: tuple[int, int] | None) -> int:
    """Return how far the farthest cell lies from the rows and columns where the runs parted."""
    farthest = 0
    for axis in (0, 1):
        origins = np.unique(source[:, axis]).astype(np.int64)
        coordinates = cells[:, axis]
        if torus:
            origins = np.concatenate([origins - torus[axis], origins, origins + torus[axis]])
        after = origins.searchsorted(coordinates)
        gaps = [
            np.abs(origins.take(index, mode="clip") - coordinates) for index in (after - 1, after)
        ]
        farthest = max(farthest, int(np.minimum(*gaps).max()))
    return farthest
