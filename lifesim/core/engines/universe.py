"""The interfaces that the engines implement."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lifesim.core.cells import Box, Cells, Frame

Activity = NDArray[np.uint32]  # how many times each cell changed
UNKNOWN = -(2**62)  # the generation during a move, so that one cut short by Ctrl-C is not trusted


class Universe(Protocol):
    """Cells under a rule, at one generation. It moves only forwards, and remembers nothing."""

    generation: int

    def advance(self, generations: int) -> None:
        """Go on by so many generations."""

    def count(self) -> int:
        """The number of live cells."""

    def bounds(self) -> Box:
        """The smallest box around the live cells, or Box(0, 0, 0, 0) if there are none."""

    def window(self, box: Box, shrink: int = 1) -> Frame:
        """Any box as rows of 0 and 1, with dead cells beyond a grid's edge.

        Shrunk, a pixel stands for shrink x shrink cells from the box's top left: see `shade`.
        """

    def cells(self) -> Cells:
        """The (x, y) of every live cell, in reading order."""


class Replayable(Universe, Protocol):
    """A universe that takes every step, and can be put back: what a run records."""

    def restore(self, generation: int, checkpoint: Any) -> None:
        """Go back, or on, to a state that was kept."""

    def tally(self, generations: int, view: Box, activity: Activity, by: int) -> None:
        """Advance, adding `by` to the activity of a cell in view whenever it changes."""


def shade(counts: NDArray[np.integer] | NDArray[np.floating], shrink: int) -> Frame:
    """Each pixel's share of live cells, from 0 to 255. Rounded up, so that one cell shows."""
    return np.ceil(counts * 255.0 / float(shrink) ** 2).clip(max=255).astype(np.uint8)
