"""Small patterns as SVG paths, for pages to draw inline."""

from typing import TypedDict

from lifesim.core.cells import Box, Cells, bounding_box


class Sketch(TypedDict):
    """A grid of width by height cells, and the path that fills its live ones."""

    width: int
    height: int
    path: str


def sketch_cells(cells: Cells, box: Box | None = None) -> Sketch:
    """Return a sketch of the cells in the box. The default box has a dead cell all round."""
    box = box or bounding_box(cells).grown(1)
    path = "".join(f"M{x - box.left} {y - box.top}h1v1h-1z" for x, y in cells.tolist())
    return Sketch(width=box.width, height=box.height, path=path)
