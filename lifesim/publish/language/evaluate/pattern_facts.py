"""What a page can ask of a pattern, and what each thing costs it. Saving is not offered."""

from typing import Any

from lifesim.api.pattern import Pattern
from lifesim.core import limits
from lifesim.errors import require_whole
from lifesim.publish.language.evaluate.budget import Budget
from lifesim.publish.language.evaluate.values import PatternValue, to_page_value

_LEG = 256  # generations that are paid for at a time, as a pattern may grow
_STEPS_FOR_A_RUN = 200


def paid_fact(value: PatternValue, name: str, budget: Budget) -> object:
    """A fact, or a method that draws on the budget."""
    pattern = value.pattern
    if not callable(getattr(Pattern, name)):
        budget.spend(len(pattern) // 4 * (name in ("cells", "bounds")))
        return value.fact(name)

    def advanced(generations: int = 1) -> Pattern:
        left = require_whole("generations", generations, 0, limits.MAX_GENERATIONS)
        later = pattern.advanced(0)
        for leg in (min(_LEG, left - done) for done in range(0, left, _LEG)):
            budget.spend(_STEPS_FOR_A_RUN + (leg + 5) * len(later) // 100)
            later = later.advanced(leg)
        return later

    def method(*values: Any, **options: Any) -> object:
        budget.weigh(value)
        budget.spend(_STEPS_FOR_A_RUN * (name in ("advanced", "to_rle")))
        made: Any = (advanced if name == "advanced" else getattr(pattern, name))(*values, **options)
        if name in ("to_array", "to_rle"):
            budget.spend(made.size // 2 if name == "to_array" else len(made))
        return to_page_value(made)

    method.__name__ = name
    return method
