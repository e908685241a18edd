"""Figures that explain the model itself. The teaching files work them out."""

import re
from typing import Literal, NamedTuple

import numpy as np

from lifesim.core.cells import Box, cells_of
from lifesim.core.limits import MAX_SEED
from lifesim.drawing.sketch import Sketch, sketch_cells
from lifesim.errors import LifesimError, require_whole
from lifesim.model import simulation
from lifesim.publish.language.evaluate.evaluation import Evaluation, Widget
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.functions.registry import page_function
from lifesim.publish.language.html.code_blocks import excerpt

_MAX_SIDE, _MAX_DRAWS = 24, 1000


class Draw(NamedTuple):
    """One number from the generator."""

    number: int
    fraction: float


class Case(NamedTuple):
    """A cell among its neighbours, and what the model makes of it."""

    picture: Sketch
    neighbours: int
    fate: str


@page_function
def neighbourhood(page: Evaluation, rows: str) -> PageFigure:
    """Three rows of three cells, and the fate of the middle one."""
    return PageFigure(page, Widget("neighbourhood", {"case": neighbourhood_case(rows)}))


@page_function
def rule_widget() -> Widget:
    """A neighbourhood that the reader can change."""
    return Widget("rule", {})


@page_function
def listing(function: Literal["step", "observe", "soup", "draw"]) -> Widget:
    """A function of the teaching files, in both languages."""
    codes = {"Python": excerpt("py", function), "JavaScript": excerpt("js", function)}
    return Widget("listing", {"function": function, "codes": codes})


@page_function
def draws(seed: int, count: int) -> list[Draw]:
    """The first numbers that a seed gives: one for each cell of a soup."""
    seed = require_whole("seed", seed, 0, MAX_SEED)
    return first_draws(seed, require_whole("count", count, 1, _MAX_DRAWS))


def first_draws(seed: int, count: int) -> list[Draw]:
    """What the teaching file's generator gives."""
    memory = simulation.seeded(seed)
    numbers = [simulation.draw(memory) for _ in range(count)]
    return [Draw(number, number / 2**32) for number in numbers]


def parse_grid_rows(rows: str) -> simulation.Grid:
    """Rows of . and O, parted by spaces or line breaks."""
    lines = rows.split()
    is_even = len({len(line) for line in lines}) == 1 and not re.search(r"[^.Oo*\s]", rows)
    if not is_even or not all(3 <= side <= _MAX_SIDE for side in (len(lines), len(lines[0]))):
        raise LifesimError(
            f"draw 3 to {_MAX_SIDE} rows of equal length, with . for dead and O for alive, as in "
            '"... OOO ..."'
        )
    return [[int(cell != ".") for cell in line] for line in lines]


def neighbourhood_case(rows: str) -> Case:
    """What becomes of the middle cell of nine."""
    grid = parse_grid_rows(rows)
    if (len(grid), len(grid[0])) != (3, 3):
        raise LifesimError("a neighbourhood is three rows of three cells")
    before, after = grid[1][1], simulation.step(grid, wrap=False)[0][1][1]
    fate = ("dead", "born", "died", "alive")[2 * before + after]
    return Case(sketch_grid(grid), sum(map(sum, grid)) - before, fate)


def sketch_grid(grid: simulation.Grid) -> Sketch:
    """A teaching file's grid as a sketch."""
    return sketch_cells(cells_of(np.array(grid, np.uint8)), Box(0, 0, len(grid[0]), len(grid)))
