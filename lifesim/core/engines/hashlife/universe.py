"""The unbounded plane, advanced by any number of generations at once."""

from collections.abc import Callable

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, Cells, Frame
from lifesim.core.engines.adders import outcomes_of
from lifesim.core.engines.hashlife import kernels
from lifesim.core.engines.hashlife.kernels import LEAF, NODE, STEPS
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.engines.hashlife.store import Store
from lifesim.core.engines.intrinsics import Numbers
from lifesim.core.engines.rule_circuits import circuit_of
from lifesim.core.engines.universe import shade
from lifesim.core.rule import LIFE, Rule
from lifesim.errors import LifesimError

_TURNS = 20_000  # between returns to Python, which alone can see Ctrl-C: well under a second
_PATIENCE = 25  # such returns, before one long stride gives way to shorter ones that show progress
_SHORTEST_STRIDE = 256
# Work is hopeless if, at the rate of its first collections, it would need so many more.
_FIRST_COLLECTIONS, _MOST_COLLECTIONS = 100, 100_000
_ROWS_TO_WIDEN = 5 * 70  # five for each level that a stride of 10**18 can add
_INWARDS = ([0, 1, 2, 3], [3, 2, 1, 0])  # each quarter, and its own quarter nearest the middle


class HashLife:
    """A pattern on the plane. Memory is in megabytes."""

    def __init__(self, start: Quadtree, rule: Rule, memory: int = limits.HASHLIFE_MEGABYTES):
        self.generation = 0
        self.store = Store(memory)
        self._rule = (rule == LIFE, *map(tuple, outcomes_of(rule)), circuit_of(rule))
        self._scratch = np.zeros((2, 80), np.uint64)
        self._tree: Quadtree | None = start
        root = self.store.put(start)
        if root is None:
            raise self._memory_error()
        self._root, self._level = root, start.level

    @property
    def tree(self) -> Quadtree:
        """The present generation, as a value."""
        if self._tree is None:
            self._tree = self.store.take(self._root, self._level)
        return self._tree

    def count(self) -> int:
        """The exact number of live cells."""
        return self.tree.population

    def bounds(self) -> Box:
        """The smallest box around the live cells."""
        return self.tree.box

    def cells(self) -> Cells:
        """The live cells, if there are few enough to list."""
        return self.tree.cells()

    def window(self, box: Box, shrink: int = 1) -> Frame:
        """Any box as rows of 0 and 1, or shrunk and shade.

        In a shrunk box over 4,096 cells wide, a pixel's edges move to those of small whole squares.
        """
        level = min((max(box[2:]) - 1 >> 12).bit_length(), shrink.bit_length() - 1)
        shares, outer = self.tree.densities(box, level), Quadtree.aligned(box, level)
        if shrink == 1 or not shares.size:
            return shares.astype(np.uint8)
        tops = [y - outer.top >> level for y in range(box.top, box.top + box.height, shrink)]
        lefts = [x - outer.left >> level for x in range(box.left, box.left + box.width, shrink)]
        sums = np.add.reduceat(np.add.reduceat(shares, tops, dtype=np.float64), lefts, axis=1)
        return shade(sums * 4.0**level, shrink)

    def advance(
        self, generations: int, progress: Callable[[int], object] | None = None, end: int = 0
    ) -> None:
        """Go on by so many generations, perhaps on the way to a later `end`.

        `progress` is often told the generation reached.
        """
        report, goal = progress or (lambda _: None), self.generation + generations
        if generations and not self._stride(generations, report, _PATIENCE):
            # Little is lost: the futures found so far are those that these strides need first.
            begun = self.generation
            while self.generation < goal:
                gone = self.generation - begun
                stride = max(_SHORTEST_STRIDE, 1 << gone.bit_length() >> 2)
                self._stride(min(stride, goal - self.generation), report)
                report(self.generation)
                self._require_progress(max(goal, end))
        report(self.generation)

    def _require_progress(self, end: int) -> None:
        """Raise if the store is so small that it keeps recomputing the same futures."""
        done, left = self.store.collections, end - self.generation
        if done >= _FIRST_COLLECTIONS and done * left > _MOST_COLLECTIONS * self.generation:
            raise self._memory_error()

    def _stride(
        self, steps: int, report: Callable[[int], object], patience: float = np.inf
    ) -> bool:
        """Go on in one search, unless that takes too long."""
        if not self._root:  # empty space has no row in which to remember a future
            self.generation += steps
            return True
        self._make_room(_ROWS_TO_WIDEN, np.zeros((0, kernels.STACK_ROW), np.int64))
        node, top = self._with_margin(steps)
        stack = np.zeros((top + 1, kernels.STACK_ROW), np.int64)
        stack[top, [NODE, STEPS]] = node, steps
        level, store = top, self.store
        while True:
            level = kernels.search(
                store.arrays, stack, level, self._rule, self._scratch, _TURNS, store.room
            )
            if level > top:
                break
            report(self.generation)
            if (patience := patience - 1) < 0:
                return False
            self._make_room(kernels.MOST_ROWS_A_TURN, stack[level:])
        self._root, self._level, self._tree = int(stack[top, NODE]), top - 1, None
        self.generation += steps
        return True

    def _with_margin(self, steps: int) -> tuple[int, int]:
        """The pattern in a square so large that its future holds all that the pattern can reach."""
        store, level = self.store, self._level
        quarters = store.quarters(self._root)
        while level > LEAF + 1:  # first shed the margin that the last stride did not fill
            inner = store.quarters(quarters)
            if np.count_nonzero(inner) > np.count_nonzero(inner[_INWARDS]):
                break
            quarters, level = inner[_INWARDS], level - 1
        top = max(level + 2, (steps - 1).bit_length() + 3)
        for below in range(level, top):
            around = np.zeros((4, 4), np.uint32)
            around[_INWARDS] = quarters
            quarters = store.add(below, around)
        return int(store.add(top, quarters[None])[0]), top

    def _make_room(self, rows: int, stack: Numbers) -> None:
        roots = np.append(stack[:, NODE:], self._root)
        fits = self.store.make_room(rows, roots)
        stack[:, NODE:] = roots[:-1].reshape(stack[:, NODE:].shape)
        self._root = int(roots[-1])
        if not fits:
            raise self._memory_error()

    def _memory_error(self) -> LifesimError:
        when = f"after generation {self.generation:,} " if self.generation else ""
        return LifesimError(
            f"{when}the pattern does not fit in {self.store.megabytes:,} MB; "
            "allow more memory, or ask for fewer generations"
        )
