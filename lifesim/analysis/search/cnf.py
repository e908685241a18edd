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
CellLiterals = dict[Cell, int]  # a generation: each cell's literal. Any other cell is dead
_EITHER = 2  # a cell's state when it is not known to be 0 or 1

Count = tuple[int, ...]  # literals for "at least 1", "at least 2", and so on


class Cnf:
    """Clauses that must all hold. The steps have many, which are made as they are read."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.variables = rule, 1
        self.start: CellLiterals = {}  # where an answer is read
        self.conditions: list[Clause] = [[TRUE]]
        self.steps: list[tuple[int, ...]] = []  # nine cells, and the middle one's next state

    def variable(self) -> int:
        """Return a new variable."""
        self.variables += 1
        return self.variables

    def step(self, before: CellLiterals, cell: Cell, after: int) -> None:
        """Require that the rule gives the cell this next state."""
        x, y = cell
        block = [before.get((x + dx, y + dy), FALSE) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        self.require(tuple(block), after)

    def require(self, block: tuple[int, ...], after: int) -> None:
        """Require that the rule takes a block, nine literals in reading order, to `after`."""
        self.steps.append((*block, after))

    def clauses(self) -> Iterator[Clause]:
        """Yield the conditions, and then the clauses of each step."""
        yield from self.conditions
        for step in self.steps:
            known = tuple({FALSE: 0, TRUE: 1}.get(literal, _EITHER) for literal in step)
            literals = (*step, *(-literal for literal in step), FALSE)
            for pick in _step_clauses(self.rule, known):
                yield pick(literals)

    def dimacs(self, about: str) -> str:
        """Return the formula in the DIMACS format, which any solver reads."""
        lines = [" ".join(map(str, clause)) + " 0\n" for clause in self.clauses()]
        cells = [f"c cell {x} {y} is {literal}\n" for (x, y), literal in self.start.items()]
        return "".join([f"c {about}\n", *cells, f"p cnf {self.variables} {len(lines)}\n", *lines])


@lru_cache(maxsize=1024)
def _step_clauses(rule: Rule, known: tuple[int, ...]) -> list[Callable[[Clause], Clause]]:
    """Return functions that each pick one clause from a step's literals.

    They are given the step's ten literals, then the ten opposites, then FALSE. Each clause
    forbids a smallest set of the unknown cells' states that breaks the rule. These are the prime
    implicates: 190 for Life, and far fewer where some cells are known.
    """
    lives = np.array([rule.lives(block) for block in range(512)]).reshape([2] * 9).T
    unknown = [index for index, state in enumerate(known) if state == _EITHER]
    broken = np.stack([lives, ~lives], axis=-1)
    broken = broken[tuple(slice(None) if state == _EITHER else state for state in known)]
    for axis in range(len(unknown)):  # a third state, for when the cell makes no difference
        broken = np.concatenate([broken, broken.all(axis, keepdims=True)], axis)
    smallest = np.array(broken)
    for axis in range(len(unknown)):
        np.moveaxis(smallest, axis, 0)[:_EITHER] &= ~broken.take(_EITHER, axis)
    picks: list[Callable[[Clause], Clause]] = []
    for states in np.argwhere(smallest).tolist():
        indices = [
            index + 10 * state
            for index, state in zip(unknown, states, strict=True)
            if state != _EITHER
        ]
        while len(indices) < 2:  # pad with FALSE, since itemgetter of one index gives no tuple
            indices.append(-1)
        picks.append(itemgetter(*indices))
    return picks


class CountingCnf(Cnf):
    """A formula whose extra variables count neighbours, for a rule that only counts them.

    Neighbouring cells share the counts of the pairs and rows that they have in common.
    """

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        self._sums: dict[tuple[Count, Count], Count] = {}
        # A case is a sign and a range of counts. The sign says which centre it applies to:
        # -1 for a dead one, 1 for a live one, and 0 for either.
        either = _count_ranges(rule, (False, True))
        self._cases = [(0, *counts) for counts in either]
        for sign in (-1, 1):
            ranges = _count_ranges(rule, (sign > 0,))
            self._cases += [(sign, *counts) for counts in ranges if counts not in either]
        bounds = [bound for _, low, past, _ in self._cases for bound in (low, past)]
        self._highest = max(1, *(bound for bound in bounds if bound <= 8))

    def require(self, block: tuple[int, ...], after: int) -> None:
        nw, n, ne, w, _, e, sw, s, se = (
            () if literal == FALSE else (literal,) for literal in block
        )
        add = self._add_counts
        above = add(add(nw, ne), n)
        below = add(add(sw, se), s)
        count = add(add(above, below), add(w, e))
        at_least = (TRUE, *count, *[FALSE] * 9)
        for sign, low, past, lives in self._cases:
            other_centre = -sign * block[4] if sign else FALSE
            self.conditions.append(
                [other_centre, -at_least[low], at_least[past], after if lives else -after]
            )

    def _add_counts(self, a: Count, b: Count) -> Count:
        if not (a and b):
            return a or b
        if (a, b) not in self._sums:
            total = tuple(self.variable() for _ in range(min(self._highest, len(a + b))))
            self._sums[a, b] = total
            left, right = (TRUE, *a, FALSE), (TRUE, *b, FALSE)
            for i, j in product(range(len(a) + 1), range(len(b) + 1)):
                if 0 < i + j <= len(total):
                    self.conditions.append([-left[i], -right[j], total[i + j - 1]])
                if i + j < len(total):
                    self.conditions.append([left[i + 1], right[j + 1], -total[i + j]])
        return self._sums[a, b]


def _count_ranges(rule: Rule, states: tuple[bool, ...]) -> list[tuple[int, int, bool]]:
    """Return the ranges of neighbour counts that give a cell in any of the states one fate.

    Each is its lowest count, the count past its highest, and whether the cell then lives.
    """

    def fates_at(count: int) -> set[bool]:
        return {bool(rule.live_neighbourhoods(count, alive)) for alive in states}

    ranges = []
    for fates, group in groupby(range(9), fates_at):
        counts = [*group]
        if len(fates) == 1:
            ranges.append((counts[0], counts[-1] + 1, True in fates))
    return ranges
