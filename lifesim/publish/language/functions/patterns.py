"""Patterns as values, to shift, turn, advance and join."""

from collections.abc import Sequence

from lifesim.core.cells import cells_of
from lifesim.core.pattern import Pattern
from lifesim.errors import LifesimError
from lifesim.patterns.arrays import frame_of_array, numbers_of
from lifesim.patterns.placing import make_pattern, typed_pattern
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.values import PatternValue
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
        typed = typed_pattern(str(source))
        if not typed and files.is_glob(source):
            raise LifesimError(f"pattern reads one file, and {str(source)!r} may match several")
        made = make_pattern(typed or files.find(str(source))[0], rule)
    else:
        made = Pattern(cells_of(frame_of_array(numbers_of(source))), rule)
    budget.spend(len(made))
    return PatternValue(made)
