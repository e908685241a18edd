"""An array in, an array out."""

from collections.abc import Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifesim.core import limits
from lifesim.core.rule import LIFE, parse_rule
from lifesim.core.spec import require_edges
from lifesim.core.stepping import step_array
from lifesim.errors import LifesimError, require_whole
from lifesim.patterns.arrays import frame_of_array, numbers_of


def step(
    array: ArrayLike, generations: int = 1, *, edges: str = "wrap", rule: str | None = None
) -> NDArray[Any]:
    """A new array of the same shape and type, so many generations later. Nothing is recorded.

    Args:
        array: Rows of 0 and 1, or of booleans, indexed [y, x].
        generations: How many steps to take.
        edges: "wrap", "dead", or "plane": the array is then a window, which cells may leave.
        rule: Such as "B36/S23" or "HighLife". By default B3/S23.
    """
    if isinstance(array, Set):
        raise LifesimError("step takes an array; a Pattern has advanced(), and to_array(box)")
    values = numbers_of(array)
    later = step_array(
        frame_of_array(values),
        require_whole("generations", generations, 0, limits.MAX_GENERATIONS),
        require_edges(str(edges).strip().lower()),
        LIFE if rule is None else parse_rule(str(rule)),
    )
    return later.view(np.bool_) if values.dtype == bool else later.astype(values.dtype, copy=False)
