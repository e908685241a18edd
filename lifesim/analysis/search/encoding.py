"""Encode a question as a formula that can be satisfied just if the question has an answer."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from lifesim.analysis.search.cnf import FALSE, TRUE, CellLiterals, Cnf, CountingCnf
from lifesim.analysis.search.questions import SYMMETRIES, FindQuestion, RewindQuestion
from lifesim.core.cells import Box
from lifesim.core.rule import Rule
from lifesim.core.spec import Cell


def empty_formula(rule: Rule) -> Cnf:
    """Return an empty formula of the class that is quickest to solve for this rule."""
    return CountingCnf(rule) if rule.is_totalistic else Cnf(rule)


def encode_question(
    question: RewindQuestion | FindQuestion, new_formula: Callable[[Rule], Cnf] = empty_formula
) -> Cnf:
    """Return the question's formula, with no bound on the number of cells."""
    formula = new_formula(question.searched_rule)
    if isinstance(question, RewindQuestion):
        _encode_rewind(formula, question)
    else:
        _encode_find(formula, question)
    return formula


def encode_orphan_test(
    question: RewindQuestion, new_formula: Callable[[Rule], Cnf] = empty_formula
) -> Cnf:
    """Return the formula of one step to the target's box, with all outside that box free."""
    formula = new_formula(question.searched_rule)
    box = question.region.grown(-question.margin)
    formula.start = {cell: formula.variable() for cell in _cells_in(box.grown(1))}
    target = dict.fromkeys(question.target, TRUE)
    for cell in _cells_in(box):
        formula.step(formula.start, cell, target.get(cell, FALSE))
    return formula


def _encode_rewind(formula: Cnf, question: RewindQuestion) -> None:
    boxes = [*map(question.region.grown, range(question.generations + 1))]  # at the speed of light
    layers = [{cell: formula.variable() for cell in _cells_in(box)} for box in boxes[:-1]]
    layers.append(dict.fromkeys(question.target, TRUE))
    formula.start = layers[0]
    for (before, after), box in zip(pairwise(layers), boxes[1:], strict=True):
        for cell in _cells_in(box):
            formula.step(before, cell, after.get(cell, FALSE))


def _encode_find(formula: Cnf, question: FindQuestion) -> None:
    period, (dx, dy) = question.period, question.shift
    layers = [_symmetric_layer(formula, question) for _ in range(period)]
    first = formula.start = layers[0]
    for x, y in first:
        if (x + dx, y + dy) not in first:  # it would end outside the box
            first[x, y] = FALSE
    for before, after in pairwise([*layers, _shift_layer(first, dx, dy)]):
        for cell in _cells_in(question.region.grown(1)):
            formula.step(before, cell, after.get(cell, FALSE))
    formula.conditions.append([*first.values()])
    for times in range(2, period + 1):  # the period must be exact, so rule out its divisors
        if not (period % times or dx % times or dy % times):
            _require_different(
                formula, layers[period // times], _shift_layer(first, dx // times, dy // times)
            )


def _symmetric_layer(formula: Cnf, question: FindQuestion) -> CellLiterals:
    """Return a generation in which cells that the symmetry exchanges share a variable.

    This loses no answer, since rules keep every symmetry.
    """
    width, height = question.region[2:]
    layer: CellLiterals = {}
    for cell in _cells_in(question.region):
        if cell in layer:
            continue
        variable, alike = formula.variable(), [cell]
        for x, y in alike:  # which grows as it is read
            if (x, y) not in layer:
                layer[x, y] = variable
                for image in SYMMETRIES[question.symmetry]:
                    across, down = image(2 * x + 1 - width, 2 * y + 1 - height)  # in half cells
                    alike.append(((across + width) // 2, (down + height) // 2))
    return layer


def _require_different(formula: Cnf, one: CellLiterals, other: CellLiterals) -> None:
    differences = []
    for cell in one | other:
        a = one.get(cell, FALSE)
        b = other.get(cell, FALSE)
        differs = formula.variable()
        formula.conditions += [[-differs, a, b], [-differs, -a, -b]]
        differences.append(differs)
    formula.conditions.append(differences)


def _shift_layer(layer: CellLiterals, dx: int, dy: int) -> CellLiterals:
    return {(x + dx, y + dy): literal for (x, y), literal in layer.items()}


def _cells_in(box: Box) -> Iterator[Cell]:
    left, top, width, height = box
    return ((x, y) for y in range(top, top + height) for x in range(left, left + width))
