"""Charts as SVG. Import the modules of this package late, as matplotlib is slow to load."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ChartExtent:
    """The generations that a chart covers, and where they lie, as shares of its width."""

    first: int
    last: int
    left: float
    right: float
