"""Each question as a formula, which can be satisfied just if the question has an answer."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from lifesim.analysis.search.cnf import FALSE, TRUE, Cnf, CountingCnf, Layer
from lifesim.analysis.search.questions import SYMMETRIES, FindQuestion, RewindQuestion
from lifesim.core.cells import Box
from lifesim.core.rule import Rule
from lifesim.core.spec import Cell


def empty_formula(rule: Rule) -> Cnf:
    """Of the kind that is quickest to solve for this rule."""
    return CountingCnf(rule) if rule.is_totalistic else Cnf(rule)


def encode_question(
    question: RewindQuestion | FindQuestion, kind: Callable[[Rule], Cnf] = empty_formula
) -> Cnf:
    """The formula of the question itself, whatever the number of cells."""
    formula = kind(question.searched_rule)
    if isinstance(question, RewindQuestion):
        _rewinding(formula, question)
    else:
        _finding(formula, question)
    return formula


def encode_orphan_test(
    question: RewindQuestion, kind: Callable[[Rule], Cnf] = empty_formula
) -> Cnf:
    """One step to the target's own box, with no demand on any cell outside it."""
    formula, box = kind(question.searched_rule), question.region.grown(-question.margin)
    formula.start = {cell: formula.variable() for cell in _cells_in(box.grown(1))}
    target = dict.fromkeys(question.target, TRUE)
    for cell in _cells_in(box):
        formula.step(formula.start, cell, target.get(cell, FALSE))
    return formula


def _rewinding(formula: Cnf, question: RewindQuestion) -> None:
    boxes = [*map(question.region.grown, range(question.generations + 1))]  # at the speed of light
    layers = [{cell: formula.variable() for cell in _cells_in(box)} for box in boxes[:-1]]
    layers.append(dict.fromkeys(question.target, TRUE))
    formula.start = layers[0]
    for (before, after), box in zip(pairwise(layers), boxes[1:], strict=True):
        for cell in _cells_in(box):
            formula.step(before, cell, after.get(cell, FALSE))


def _finding(formula: Cnf, question: FindQuestion) -> None:
    period, (dx, dy) = question.period, question.shift
    layers = [_symmetric_layer(formula, question) for _ in range(period)]
    first = formula.start = layers[0]
    for x, y in first:
        if (x + dx, y + dy) not in first:  # it would end outside the box
            first[x, y] = FALSE
    for before, after in pairwise([*layers, _moved(first, dx, dy)]):
        for cell in _cells_in(question.region.grown(1)):
            formula.step(before, cell, after.get(cell, FALSE))
    formula.conditions.append([*first.values()])
    for times in range(2, period + 1):
        if not (period % times or dx % times or dy % times):
            _differ(formula, layers[period // times], _moved(first, dx // times, dy // times))


def _symmetric_layer(formula: Cnf, question: FindQuestion) -> Layer:
    """Cells that the symmetry exchanges share a variable. Rules keep every symmetry."""
    width, height = question.region[2:]
    layer: Layer = {}
    for cell in _cells_in(question.region):
        variable, alike = (0, []) if cell in layer else (formula.variable(), [cell])
        for x, y in alike:
            if (x, y) not in layer:
                layer[x, y] = variable
                for image in SYMMETRIES[question.symmetry]:
                    across, down = image(2 * x + 1 - width, 2 * y + 1 - height)  # in half cells
                    alike.append(((across + width) // 2, (down + height) // 2))
    return layer


def _differ(formula: Cnf, one: Layer, other: Layer) -> None:
    differences = []
    for cell in one | other:
        a, b, differs = one.get(cell, FALSE), other.get(cell, FALSE), formula.variable()
        formula.conditions += [[-differs, a, b], [-differs, -a, -b]]
        differences.append(differs)
    formula.conditions.append(differences)


def _moved(layer: Layer, dx: int, dy: int) -> Layer:
    return {(x + dx, y + dy): it for (x, y), it in layer.items()}


def _cells_in(box: Box) -> Iterator[Cell]:
    left, top, width, height = box
    return ((x, y) for y in range(top, top + height) for x in range(left, left + width))
