"""`step`: advance an array of cells, with nothing recorded."""

from collections.abc import Set
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifesim.core import limits
from lifesim.core.cells import Box, Frame
from lifesim.core.rule import LIFE, Rule, parse_rule
from lifesim.core.spec import is_bounded, require_edges
from lifesim.errors import LifesimError, require_whole
from lifesim.patterns.arrays import as_number_array, frame_of_array

if TYPE_CHECKING:
    from lifesim.core.engines.universe import Universe


def step(
    array: ArrayLike, generations: int = 1, *, edges: str = "wrap", rule: str | None = None
) -> NDArray[Any]:
    """Return a new array of the same shape and type, so many generations later.

    Args:
        array: Rows of 0 and 1, or of booleans, indexed [y, x].
        generations: How many steps to take.
        edges: "wrap", "dead", or "plane": the array is then a window, which cells may leave.
        rule: Such as "B36/S23" or "HighLife". By default B3/S23.
    """
    if isinstance(array, Set):
        raise LifesimError("step takes an array; a Pattern has advanced(), and to_array(box)")
    values = as_number_array(array)
    later = step_array(
        frame_of_array(values),
        require_whole("generations", generations, 0, limits.MAX_GENERATIONS),
        require_edges(str(edges).strip().lower()),
        LIFE if rule is None else parse_rule(str(rule)),
    )
    return later.view(np.bool_) if values.dtype == bool else later.astype(values.dtype, copy=False)


def step_array(frame: Frame, generations: int = 1, edges: str = "wrap", rule: Rule = LIFE) -> Frame:
    """Return a new frame, so many generations after one that holds only 0 and 1.

    With no edges the frame is a window on the plane: cells may leave it, and come back.
    """
    # Imported here because loading Numba takes most of a second, which `--help` should not.
    from lifesim.core.engines.grid import Grid
    from lifesim.core.engines.plane import Plane, pieces_of_frame

    height, width = frame.shape
    frame = frame if frame.itemsize == 1 else frame.astype(np.uint8)
    if not frame.size:
        return np.zeros((height, width), np.uint8)
    universe: Universe = (
        Grid(frame, edges == "wrap", rule)
        if is_bounded(edges)
        else Plane(pieces_of_frame(frame, 0, 0), rule)
    )
    universe.advance(int(generations))
    return universe.window(Box(0, 0, width, height))
