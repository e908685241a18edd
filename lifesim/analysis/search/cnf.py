"""A formula for a SAT solver, in which a rule's steps can be stated.

A literal is a variable's number, or minus that for its opposite. A clause is a list of literals,
of which at least one must hold.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, product
from operator import itemgetter

import numpy as np

from lifesim.core.rule import Rule
from lifesim.core.spec import Cell

TRUE, FALSE = 1, -1
Clause = Sequence[int]
Layer = dict[Cell, int]  # a generation: each cell's literal. Any other cell is dead
_EITHER = 2


class Cnf:
    """Clauses that must all hold. The steps have many, which are made as they are read."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.variables = rule, 1
        self.start: Layer = {}  # where an answer is read
        self.conditions: list[Clause] = [[TRUE]]
        self.steps: list[tuple[int, ...]] = []  # nine cells, and the middle one's next state

    def variable(self) -> int:
        """A new one."""
        self.variables += 1
        return self.variables

    def step(self, before: Layer, cell: Cell, after: int) -> None:
        """Require that the rule gives the cell this next state."""
        x, y = cell
        block = [before.get((x + dx, y + dy), FALSE) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        self.require(tuple(block), after)

    def require(self, block: tuple[int, ...], after: int) -> None:
        """The same, given the literals of nine cells in reading order."""
        self.steps.append((*block, after))

    def clauses(self) -> Iterator[Clause]:
        """All of them."""
        yield from self.conditions
        for step in self.steps:
            known = tuple({FALSE: 0, TRUE: 1}.get(it, _EITHER) for it in step)
            literals = (*step, *(-it for it in step), FALSE)
            for pick in _step_clauses(self.rule, known):
                yield pick(literals)

    def dimacs(self, about: str) -> str:
        """The text that any solver reads."""
        lines = [" ".join(map(str, clause)) + " 0\n" for clause in self.clauses()]
        cells = [f"c cell {x} {y} is {it}\n" for (x, y), it in self.start.items()]
        return "".join([f"c {about}\n", *cells, f"p cnf {self.variables} {len(lines)}\n", *lines])


@lru_cache(maxsize=1024)
def _step_clauses(rule: Rule, known: tuple[int, ...]) -> list[Callable[[Clause], Clause]]:
    """One clause against each smallest set of the unknown cells' states that breaks the rule.

    These are the prime implicates: 190 for Life, and far fewer where some cells are known.
    """
    lives = np.array([rule.lives(block) for block in range(512)]).reshape([2] * 9).T
    unknown = [at for at, state in enumerate(known) if state == _EITHER]
    broken = np.stack([lives, ~lives], axis=-1)
    broken = broken[tuple(slice(None) if it == _EITHER else it for it in known)]
    for axis in range(len(unknown)):  # a third state, for when the cell makes no difference
        broken = np.concatenate([broken, broken.all(axis, keepdims=True)], axis)
    smallest = np.array(broken)
    for axis in range(len(unknown)):
        np.moveaxis(smallest, axis, 0)[:_EITHER] &= ~broken.take(_EITHER, axis)
    picks: list[Callable[[Clause], Clause]] = []
    for states in np.argwhere(smallest).tolist():
        places = [at + 10 * it for at, it in zip(unknown, states, strict=True) if it != _EITHER]
        picks.append(itemgetter(*places, *[-1] * (2 - len(places))))  # of one, it gives no tuple
    return picks


Count = tuple[int, ...]  # literals for "at least 1", "at least 2", and so on


class CountingCnf(Cnf):
    """Extra variables count neighbours. Cells share the counts of the pairs and rows in common."""

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        self._sums: dict[tuple[Count, Count], Count] = {}
        either = _stretches(rule, (False, True))
        self._cases = [(0, *it) for it in either] + [
            (sign, *it)
            for sign in (-1, 1)
            for it in _stretches(rule, (sign > 0,))
            if it not in either
        ]
        self._highest = max(1, *(it for case in self._cases for it in case[1:3] if it <= 8))

    def require(self, block: tuple[int, ...], after: int) -> None:
        each = [(it,) * (it != FALSE) for it in block]
        above, below = (self._sum(self._sum(each[at], each[at + 2]), each[at + 1]) for at in (0, 6))
        count = self._sum(self._sum(above, below), self._sum(each[3], each[5]))
        at_least = (TRUE, *count, *[FALSE] * 9)
        self.conditions += (
            [-sign * block[4] or FALSE, -at_least[low], at_least[past], after if lives else -after]
            for sign, low, past, lives in self._cases
        )

    def _sum(self, a: Count, b: Count) -> Count:
        if not (a and b):
            return a or b
        if (a, b) not in self._sums:
            total = tuple(self.variable() for _ in range(min(self._highest, len(a + b))))
            self._sums[a, b], left, right = total, (TRUE, *a, FALSE), (TRUE, *b, FALSE)
            for i, j in product(range(len(a) + 1), range(len(b) + 1)):
                if 0 < i + j <= len(total):
                    self.conditions.append([-left[i], -right[j], total[i + j - 1]])
                if i + j < len(total):
                    self.conditions.append([left[i + 1], right[j + 1], -total[i + j]])
        return self._sums[a, b]


def _stretches(rule: Rule, states: tuple[bool, ...]) -> list[tuple[int, int, bool]]:
    """Counts from one up to another that give a cell in any of these states the same fate."""
    found = []
    for fates, group in groupby(
        range(9), lambda n: {bool(rule.live_neighbourhoods(n, it)) for it in states}
    ):
        counts = [*group]
        if len(fates) == 1:
            found.append((counts[0], counts[-1] + 1, True in fates))
    return found
