"""HashLife's memory: nodes go in and come out as trees, and garbage is collected under a cap."""

import numpy as np
from numpy.typing import NDArray

from lifesim.core.engines.hashlife import kernels
from lifesim.core.engines.hashlife.kernels import LEAF, LEAF_ROWS, ROW, Halves
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.engines.intrinsics import Numbers
from lifesim.errors import LifesimError

_ROW_BYTES, _SLOT_BYTES = 33, 4  # a row and its level; a slot of the table
_SHARE = 0.75  # of the cap. The rest is for the tree that is taken out to count and draw
_FIRST_SLOTS = 2**14
_FULLEST_TABLE = 0.7
_FULLEST_WITH_FUTURES, _FULLEST = 0.5, 0.7  # after a collection; any fuller, and it would thrash


class Store:
    """The nodes of one universe. A collection gives them new numbers."""

    def __init__(self, megabytes: int) -> None:
        self.megabytes, self.collections = megabytes, 0
        size = int(megabytes * 2**20 * _SHARE)
        self._most_slots = 1 << (size // _ROW_BYTES).bit_length()
        rows = (size - _SLOT_BYTES * self._most_slots) // _ROW_BYTES
        self._most_rows = min(rows, int(_FULLEST_TABLE * self._most_slots))
        try:  # the system lends a page only when it is first written
            halves = _aligned_zeros(ROW * self._most_rows)
            self._slots = np.zeros(self._most_slots, np.uint32)
            levels = np.zeros(self._most_rows, np.uint8)
        except MemoryError:
            raise LifesimError(
                f"this computer cannot spare {megabytes:,} MB; ask for less memory"
            ) from None
        table, used = self._slots[:_FIRST_SLOTS], np.array([LEAF_ROWS], np.int64)
        self.arrays = kernels.Arrays(halves, halves.view(np.uint64), levels, table, used)
        self._rows = halves.reshape(-1, ROW)

    @property
    def room(self) -> int:
        """The rows that may be in use before the next call of `make_room`."""
        slots = len(self.arrays.table)
        return self._most_rows if slots >= self._most_slots else min(slots // 2, self._most_rows)

    def make_room(self, rows: int, roots: Numbers) -> bool:
        """Free that many rows, if it can be done. The roots are kept, and renumbered in place."""
        while self.arrays.used[0] + rows > self.room:
            if self.room == self._most_rows:
                return self._collect(roots) and self.arrays.used[0] + rows <= self.room
            self._rebuild_table(min(4 * len(self.arrays.table), self._most_slots))
        return True

    def _rebuild_table(self, slots: int) -> None:
        self.arrays.table.fill(0)
        self.arrays = self.arrays._replace(table=self._slots[:slots])
        kernels.fill_table(self.arrays)

    def _collect(self, roots: Numbers) -> bool:
        """Keep what the roots are known to become, if that leaves room, and else only the roots."""
        self.collections += 1
        table, pending = self.arrays.table, np.zeros(6 * 256, np.int64)  # six links a level
        for keep_futures, fullest in ((True, _FULLEST_WITH_FUTURES), (False, _FULLEST)):
            table.fill(0)
            rows = kernels.mark(self.arrays, roots.flatten(), keep_futures, pending)
            if fits := rows <= fullest * self._most_rows:
                break
        kernels.compact(self.arrays)
        roots[...] = table[roots]
        self._rebuild_table(len(table))
        return fits

    def add(self, level: int, contents: Halves) -> Halves:
        """The node for each leaf's bits or branch's quarters. There must be room."""
        nodes = np.zeros(len(contents), np.uint32)
        kernels.add(self.arrays, level, np.array(contents, np.uint32, order="C"), nodes)
        return nodes

    def quarters(self, nodes: Halves | int) -> Halves:
        """The four quarters of each branch."""
        return self._rows[nodes, :4]

    def put(self, tree: Quadtree) -> int | None:
        """The node for a whole tree, or None if it does not fit."""
        rows = LEAF_ROWS * len(tree.layers[0]) + sum(map(len, tree.layers[1:]))
        if rows > _FULLEST * self._most_rows or not self.make_room(rows, np.zeros(0, np.int64)):
            return None
        nodes = self.add(LEAF, tree.layers[0])
        for level, layer in enumerate(tree.layers[1:], LEAF + 1):
            nodes = self.add(level, nodes[layer])
        return int(nodes[-1])

    def take(self, node: int, level: int) -> Quadtree:
        """A node as a tree that stands on its own."""
        nodes: NDArray[np.uint32] = np.unique(np.array([0, node], np.uint32))
        layers = []
        for _ in range(LEAF, level):
            nodes, numbers = np.unique(self.quarters(nodes).ravel(), return_inverse=True)
            layers.append(numbers.astype(np.uint32).reshape(-1, 4))
        leaves = self._rows[nodes[:, None] + np.arange(LEAF_ROWS, dtype=np.uint32)]
        return Quadtree((leaves.reshape(len(nodes), -1), *layers[::-1]))


def _aligned_zeros(length: int) -> Halves:
    """So that fetching a branch never takes two reads of memory."""
    zeros = np.zeros(length + 16, np.uint32)
    skipped = -zeros.ctypes.data % 64 // 4
    return zeros[skipped : skipped + length]
