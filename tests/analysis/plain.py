"""Independent answers: Life on a set of cells, and the teaching file's soups."""

import numpy as np

from lifesim.core.recording import simulate
from lifesim.core.rule import parse_rule
from lifesim.core.spec import RunSpec
from lifesim.model import simulation
from tests.helpers import naive_step


def as_array(cells):
    return np.array(sorted(cells, key=lambda cell: cell[::-1]), np.int32).reshape(-1, 2)


def step(cells, size=None, edges="plane", rule="B3/S23"):
    birth, survival = ([int(digit) for digit in half[1:]] for half in rule.split("/"))
    return naive_step(cells, None if edges == "plane" else size, edges == "wrap", birth, survival)


def soup(size, density, seed):
    rows = simulation.soup(*size, density, seed)
    return {(x, y) for y, row in enumerate(rows) for x, alive in enumerate(row) if alive}


def first_repeat(cells, cap, size, edges, rule="B3/S23"):
    """Cycle start, period and the population there; or None, None and that at the cap."""
    seen = {}
    for generation in range(cap + 1):
        start = seen.setdefault(frozenset(cells), generation)
        if start < generation:
            return start, generation - start, len(cells)
        last, cells = cells, step(cells, size, edges, rule)
    return None, None, len(last)


def run_cells(cells, size=None, edges="plane", rule="B3/S23", generations=400):
    """The engine's run of exactly these cells. On a torus they may lie over the seams."""
    if edges == "wrap":
        cells = {(x % size[0], y % size[1]) for x, y in cells}
    spec = RunSpec(
        size=size,
        edges=edges,
        rule=parse_rule(rule),
        generations=generations,
        source="file",
        cell_bytes=as_array(cells).tobytes(),
    )
    return simulate(spec)
