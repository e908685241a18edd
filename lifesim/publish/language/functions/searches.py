"""Searches for a pattern's past, and for patterns that repeat."""

from collections.abc import Sequence

from lifesim.analysis.search import Finding, Rewinding
from lifesim.analysis.search.questions import (
    DEFAULT_BUDGET,
    DEFAULT_MARGIN,
    move_of,
    size_of,
    target_of,
)
from lifesim.core.rule import LIFE, parse_rule
from lifesim.patterns.named import LIBRARY
from lifesim.patterns.placing import make_pattern
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.search_values import SearchValue
from lifesim.publish.language.evaluate.values import PatternValue
from lifesim.publish.language.functions import patterns
from lifesim.publish.language.functions.registry import page_function


@page_function
def rewind(
    page: Evaluation,
    pattern: str | PatternValue | Sequence[object],
    *,
    generations: int = 1,
    margin: int = DEFAULT_MARGIN,
    rule: str | None = None,
    fewest: bool = False,
    most: bool = False,
    budget: int = DEFAULT_BUDGET,
) -> SearchValue:
    """`lifesim.rewind`, but a file is found as a run's is."""
    value = patterns.pattern(page, pattern, rule=rule)
    target = value.pattern
    question = Rewinding(
        parse_rule(target.rule), fewest, most, budget, target_of(target), generations, margin
    )
    if isinstance(pattern, str) and pattern in LIBRARY:
        named = make_pattern(str(pattern), None)
        if (named, named.rule) == (target, str(LIFE)):  # no file of the author's has that name
            return SearchValue(page, question, str(pattern))
    return SearchValue(page, question, value)


@page_function
def find(
    page: Evaluation,
    *,
    period: int,
    box: int | str | Sequence[int],
    move: str | Sequence[int] = (0, 0),
    symmetry: str = "none",
    rule: str | None = None,
    fewest: bool = False,
    most: bool = False,
    budget: int = DEFAULT_BUDGET,
) -> SearchValue:
    """`lifesim.find`."""
    chosen = LIFE if rule is None else parse_rule(str(rule))
    question = Finding(chosen, fewest, most, budget, period, move_of(move), size_of(box), symmetry)
    return SearchValue(page, question)
