"""Patterns as values, to shift, turn, advance and join."""

from collections.abc import Sequence

from lifesim.api.pattern import Pattern
from lifesim.api.pattern import pattern as make_pattern
from lifesim.api.step import step as step_array
from lifesim.errors import LifesimError
from lifesim.patterns.placement import parse_typed_pattern
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.values import PatternValue, to_page_value
from lifesim.publish.language.functions.registry import page_function

_STEPS_TO_READ = 200


@page_function
def pattern(
    page: Evaluation, source: str | PatternValue | Sequence[object], *, rule: str | None = None
) -> PatternValue:
    """`lifesim.pattern`, but a file is found as a run's is."""
    budget, files = page.sandbox.budget, page.source.site.files
    if isinstance(source, PatternValue):
        made = Pattern(source.pattern, rule)
    elif isinstance(source, str):
        budget.spend(_STEPS_TO_READ + len(source))
        typed = parse_typed_pattern(str(source))
        if not typed and files.is_glob(source):
            raise LifesimError(f"pattern reads one file, and {str(source)!r} may match several")
        made = make_pattern(typed or files.find(str(source))[0], rule=rule)
    else:
        made = make_pattern(source, rule=rule)  # type: ignore[arg-type]
    budget.spend(len(made))
    return PatternValue(made)


@page_function
def step(
    page: Evaluation,
    array: Sequence[Sequence[int]],
    generations: int = 1,
    *,
    edges: str = "wrap",
    rule: str | None = None,
) -> object:
    """`lifesim.step`."""
    page.sandbox.budget.spend(max(generations, 0) * sum(map(len, array)) // 10_000)
    return to_page_value(step_array(array, generations, edges=edges, rule=rule))
