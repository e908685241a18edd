"""What all charts share: size, style, labels on lines, and reproducible SVG in both themes."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from unicodedata import category, east_asian_width

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lifesim.drawing import palette
from lifesim.drawing.charts import ChartExtent
from lifesim.words import current, number, t

GROUND, TEXT, MUTED, LINE, ACCENT, PANEL = (
    palette.THEME[name][0] for name in ("ground", "text", "muted", "line", "accent", "panel")
)
_BLUE = palette.LINE_COLOURS[0][0]
# Each is the colour of a line, and that of its label.
INKS = ((TEXT, TEXT), (palette.BORN, ACCENT), (_BLUE, _BLUE), (MUTED, MUTED))

# 11-point text on 4.8 inches is still 11 px on a 360 px phone.
_INCHES = (4.8, 3.9)
_LABEL_GAP = 0.062  # of the axes' height
# Text stays text in the SVG, so the reader's browser finds a font for any script.
_MISSING_GLYPH_WARNINGS = "Glyph .* missing from font|Matplotlib currently does not support"
_STYLE = {
    "svg.hashsalt": "lifesim",
    "svg.fonttype": "none",
    "font.family": "DejaVu Sans",
    "font.size": 11,
    "text.color": TEXT,
    "text.parse_math": False,
    "figure.facecolor": GROUND,
    "axes.facecolor": "none",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 1.3,
}


@contextmanager
def styled_figure() -> Iterator[Figure]:
    """Yield a blank figure in the site's style, whatever the user's matplotlib settings are."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", _MISSING_GLYPH_WARNINGS)
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        yield Figure(figsize=_INCHES)


@contextmanager
def new_chart(x_label: str, y_label: str, right_margin: float = 0.15) -> Iterator[Axes]:
    """Yield labelled axes, at a fixed place in a new figure."""
    with styled_figure() as figure:
        axes = figure.add_axes((0.17, 0.14, 0.83 - right_margin, 0.76))
        axes.set_xlabel(x_label)
        axes.set_ylabel(y_label)
        # Fixed places spare matplotlib measuring every tick label, a third of its time.
        axes.xaxis.set_label_coords(0.5, -0.115)
        axes.yaxis.set_label_coords(0.035, 0.52, transform=axes.figure.transSubfigure)
        axes.set_title("", y=1)
        for axis in (axes.xaxis, axes.yaxis):
            number_axis(axis, 4)
        yield axes


def number_axis(axis: Axis, most: int) -> None:
    """Put ticks at round whole numbers, with at most so many gaps."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: short_number(value))


def short_number(value: float) -> str:
    """Return a tick label of at most six characters."""
    if value >= 1e6:
        return t("{millions}M", millions=number(float(f"{value / 1e6:g}"), None, grouped=False))
    if value >= 1e5:
        return t("{thousands}k", thousands=float(f"{value / 1e3:g}"))
    return number(float(f"{value:g}"), None)


def width_of(text: str) -> int:
    """Return the text's width in Latin letters. A Chinese character takes two, an accent none."""
    width = 0
    for character in text:
        if east_asian_width(character) in "WF":
            width += 2
        elif category(character) != "Mn":
            width += 1
    return width


def label_line_ends(axes: Axes, labels: Sequence[tuple[str, float, str]]) -> None:
    """Write each (text, value, colour) to the right of its line, moved apart where they collide."""
    _make_room(axes, 0.03 + 0.0172 * max((width_of(text) for text, *_ in labels), default=0))
    low, high = axes.get_ylim()
    floor = 0.02
    for text, value, colour in sorted(labels, key=lambda label: label[1]):
        height = max(floor, (value - low) / (high - low))
        axes.text(1.02, height, text, color=colour, va="center", transform=axes.transAxes)
        floor = height + _LABEL_GAP


def _make_room(axes: Axes, margin: float) -> None:
    """Narrow the chart if labels need more of the figure's width than is left on its right."""
    for panel in axes.figure.axes:
        left, bottom, width, height = panel.get_position().bounds
        panel.set_position((left, bottom, min(width, max(0.3, 1 - left - margin)), height))


def mark_generation(axes: Axes, at: float, text: str) -> None:
    """Draw a dashed line at a place on the horizontal axis, and name it above the chart."""
    axes.axvline(at, color=ACCENT, linewidth=1, linestyle=(0, (4, 3)), ymax=1.02, clip_on=False)
    low, high = axes.get_xlim()
    add_headline(axes, text, (at - low) / (high - low))


def add_headline(axes: Axes, text: str, over: float = 0.5) -> None:
    """Write a line above the chart, centred as near as fits to the share `over` of its width."""
    half = width_of(text) * 0.0088  # of the figure's width, in a generously wide font
    shrink = 0.49 / max(half, 0.49)  # a long text gets a smaller font
    half = min(half, 0.49)
    box = axes.get_position()
    middle = min(max(box.x0 + over * box.width, half + 0.01), 0.99 - half)
    axes.figure.text(middle, 0.935, text, color=ACCENT, ha="center", size=11 * shrink)


def to_svg(axes: Axes) -> bytes:
    """Return the chart as SVG. In a browser it follows the reader's theme and system font."""
    figure = axes.get_figure(root=True)
    assert figure
    file = StringIO()
    figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    style = (
        "text{font-family:system-ui,'Segoe UI',Roboto,Arial,sans-serif!important}"
        f"@media screen and (prefers-color-scheme:dark){{{_dark_rules('')}}}"
        # WebKit does not tell an image the theme, so a page asks it for chart.svg#dark.
        f"{_dark_rules(':target ')}</style>"
    )
    svg = file.getvalue().replace("</style>", style, 1)
    # A browser chooses between Chinese and Japanese forms of a character by the language.
    language = "" if current().is_english else f'xml:lang="{current().tag}" '
    return svg.replace("<svg ", f'<svg id="dark" {language}', 1).encode()


def to_timeline(axes: Axes) -> tuple[bytes, ChartExtent]:
    """Return the chart as SVG, and where its generations lie, so that a reader can scrub it."""
    box = axes.get_position()
    first, last = map(round, axes.get_xlim())
    return to_svg(axes), ChartExtent(first, last, round(float(box.x0), 4), round(float(box.x1), 4))


def _dark_rules(scope: str) -> str:
    """Return CSS that swaps each colour of the light theme for that of the dark one."""
    return "".join(
        f'{scope}[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in (*palette.THEME.values(), *palette.LINE_COLOURS)
        for paint in ("fill", "stroke")
    )
