"""Save an author's matplotlib figure as an SVG file that is the same every time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

from lifesim.figures.figure import Drawn, Figure

# The size and type of our own charts, which can be read on a phone.
_STARTING_STYLE = {"figure.figsize": (4.8, 3.6), "font.size": 11}
_SAVING_STYLE = {"svg.hashsalt": "lifesim", "svg.image_inline": True}


@dataclass(frozen=True)
class MatplotlibFigure(Figure[None]):
    """A matplotlib figure that an author's function returned, already saved as SVG."""

    kind = "own-figure"
    is_public = False
    svg: bytes
    pixels: tuple[int, int]
    labels: tuple[str, ...]  # its titles and the names of its axes

    def draw_from(self) -> Drawn[None]:
        return Drawn({"figure.svg": self.svg}, None)

    def commands(self) -> list[str]:
        return []


@contextmanager
def plain_matplotlib() -> Iterator[None]:
    """Run the block with no window, and without the user's or an earlier call's settings."""
    import matplotlib

    matplotlib.rcdefaults()
    matplotlib.rcParams.update(_STARTING_STYLE)  # type: ignore[arg-type]
    matplotlib.use("svg")
    try:
        yield
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def render_matplotlib(value: object) -> MatplotlibFigure | None:
    """Return the value as a figure of ours if it is a matplotlib figure or axes, or else None."""
    if "matplotlib.figure" not in sys.modules:
        return None
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Drawing

    figure = value.get_figure(root=True) if isinstance(value, Axes) else value
    if not isinstance(figure, Drawing):
        return None
    with matplotlib.rc_context(_SAVING_STYLE):  # type: ignore[arg-type]
        undated = {"Date": None, "Creator": None}
        file = BytesIO()
        figure.savefig(file, format="svg", dpi=200, bbox_inches="tight", metadata=undated)
    texts = (
        text
        for axes in figure.axes
        for text in (axes.get_title(), axes.get_ylabel(), axes.get_xlabel())
    )
    labels = dict.fromkeys(filter(None, [figure.get_suptitle(), *texts]))
    width, height = (round(100 * inches) for inches in figure.get_size_inches())
    return MatplotlibFigure(file.getvalue(), (width, height), tuple(labels))
