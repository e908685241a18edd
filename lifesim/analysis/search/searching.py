"""Put a question to the solver, and check on the engine whatever it finds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lifesim.analysis.search.encoding import formula_of, orphan_formula
from lifesim.analysis.search.formula import Formula
from lifesim.analysis.search.questions import Finding, Rewinding
from lifesim.analysis.search.solving import Budget, Solver
from lifesim.core.cells import in_reading_order
from lifesim.core.recording import simulate
from lifesim.core.spec import UNNAMED, Cell, on_the_plane

Outcome = Literal["found", "none", "undecided"]
_OUTCOMES: dict[bool | None, Outcome] = {True: "found", False: "none", None: "undecided"}


@dataclass(frozen=True)
class Answer:
    """What a search came to."""

    outcome: Outcome
    conflicts: int  # how much of the budget it took
    cells: tuple[Cell, ...] | None  # what was found, or the best so far
    box_has_parent: bool | None  # with all outside it free. None if that was not decided


def search(
    question: Rewinding | Finding,
    on_conflicts: Callable[[int], object] = lambda _: None,
    on_formula: Callable[[str, Formula], object] = lambda *_: None,
) -> Answer:
    """`on_formula` is given the "question", and then any formula for "orphan" or "better"."""
    budget, cells, box_has_parent = Budget(question.budget, on_conflicts), None, None
    on_formula("question", formula := formula_of(question))
    with Solver(formula, budget) as solver:
        outcome = _OUTCOMES[solver.solve()]
        if outcome == "found":
            cells = solver.start()
        if cells and (question.fewest or question.most):
            cells, outcome = _best(solver, cells, question.most)
            on_formula("better", formula)
    if outcome == "none" and isinstance(question, Rewinding):
        on_formula("orphan", formula := orphan_formula(question))
        with Solver(formula, budget) as solver:
            box_has_parent = solver.solve()
    if cells is not None and not _answers(question, cells):
        raise RuntimeError(f"the engine disagrees with the solver about {question}")
    return Answer(outcome, budget.spent, cells, box_has_parent)


def _best(solver: Solver, cells: tuple[Cell, ...], most: bool) -> tuple[tuple[Cell, ...], Outcome]:
    while True:
        solver.require_better(len(cells), most)
        if not (has_better := solver.solve()):
            return cells, "undecided" if has_better is None else "found"
        cells = solver.start()


def _answers(question: Rewinding | Finding, start: tuple[Cell, ...]) -> bool:
    """Run the cells on the engine, and check that they do what was asked."""
    last = question.generations if isinstance(question, Rewinding) else question.period
    cells = in_reading_order(np.array(start, np.int32).reshape(-1, 2))
    run = simulate(on_the_plane(cells, UNNAMED, generations=last, rule=question.searched_rule))
    if isinstance(question, Rewinding):
        return np.array_equal(run.cells(last), question.target)
    is_inside = all(question.region.holds(run.cells(at)).all() for at in range(last + 1))
    return (
        len(cells) > 0
        and is_inside
        and (run.cycle_start, run.period, run.displacement) == (0, last, question.shift)
    )
