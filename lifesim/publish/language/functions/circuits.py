"""Circuits, and the collisions that they are made of."""

from collections.abc import Mapping
from dataclasses import replace

from lifesim.analysis.circuits import read_setting, settings
from lifesim.analysis.circuits.formula import parse_formula
from lifesim.core.spec import require_whole
from lifesim.errors import LifesimError
from lifesim.figures.circuit import CircuitFigure
from lifesim.figures.collisions import CollisionsFigure
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.evaluate.run_values import RunValue
from lifesim.publish.language.functions.registry import page_function
from lifesim.words import t

_MAX_OUTPUTS = 8
_AFTERMATH = 40  # generations that a collision's run goes on once it has settled


@page_function
def circuit(
    page: Evaluation,
    formula: str | Mapping[str, str],
    inputs: str | Mapping[str, int] = "",
    *,
    table: bool = True,
    number: str = "",
) -> PageFigure:
    """A formula's circuit, or several by the names of their outputs. Inputs start at 1."""
    named = formula if isinstance(formula, Mapping) else {t("output"): formula}
    if not 1 <= len(named) <= _MAX_OUTPUTS:
        raise LifesimError(f"a circuit has 1 to {_MAX_OUTPUTS} outputs, not {len(named)}")
    trees = [parse_formula(text) for text in named.values()]
    names = tuple(dict.fromkeys(name for tree in trees for name in tree.variables))
    setting = read_setting(names, inputs or dict.fromkeys(names, 1))
    if table:
        try:
            settings(names)
        except LifesimError as error:
            raise LifesimError(f"{error}; leave it out with table=false") from None
    outputs = tuple((str(name), str(text)) for name, text in named.items())
    figure = CircuitFigure(outputs, tuple(setting.items()), table, str(number))
    return PageFigure(page, figure, wide=len(outputs) > 1)


@page_function
def collision(page: Evaluation, number: int, *, generations: int | None = None) -> RunValue:
    """One of them as a run, by its number in that figure."""
    found = page.facts(CollisionsFigure()).collisions
    spec = found[require_whole("a collision's number", number, 1, len(found)) - 1].spec
    last = spec.generations + _AFTERMATH if generations is None else generations
    slug = spec.pattern.removesuffix(".rle")
    return RunValue(
        page, ListedRun(slug, spec.credit.name, "", "", replace(spec, generations=last))
    )
