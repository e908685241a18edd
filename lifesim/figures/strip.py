"""Several generations of a run, side by side."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar

from PIL import Image, ImageDraw, ImageOps

from lifesim.core.recording import Recording
from lifesim.drawing import palette
from lifesim.drawing.film_options import (
    FilmOptions,
    Marks,
    Window,
    check_generation,
    require_generation,
)
from lifesim.drawing.fonts import text_and_font
from lifesim.drawing.mark_layout import HALF_COLUMN
from lifesim.drawing.pixels import encode_png
from lifesim.errors import LifesimError
from lifesim.figures.figure import AnyRun, Drawn, Figure
from lifesim.figures.still import StillFacts, render_stills
from lifesim.options import Option, set_fields
from lifesim.words import later

MAX_STRIP, _DEFAULT_STRIP = 24, 5
_GAP, _LABEL_HEIGHT, _LABEL_SIZE = 16, 40, 24


def _check_generations(name: str, value: object) -> tuple[object, ...]:
    if not isinstance(value, list | tuple | range):
        raise LifesimError(f"a strip takes a list of generations, such as [0, 1, 2], not {value!r}")
    if not 1 <= len(value) <= MAX_STRIP:
        raise LifesimError(f"a strip shows 1 to {MAX_STRIP} generations, not {len(value):,}")
    return tuple(check_generation("a strip's generation", generation) for generation in value)


@dataclass(frozen=True)
class Strip(Figure[StillFacts]):
    """Several generations of a run, side by side in one window."""

    kind: ClassVar[str] = "strip"
    command = "run"
    renamed_flags: ClassVar = {"generations": "--strip"}
    takes_several = True
    run: AnyRun
    generations: Annotated[
        Sequence[int] | None,
        Option(
            _check_generations, f"those to show; by default the first {_DEFAULT_STRIP}", "G,G,..."
        ),
    ] = None
    _: KW_ONLY
    window: Window = None
    marks: Marks = None

    def __post_init__(self) -> None:
        super().__post_init__()
        set_fields(self, generations=self._shown_generations)
        require_generation("a strip's generation", max(self._shown_generations), self.spec)
        self._film_options.require_within(self.spec)

    @property
    def _film_options(self) -> FilmOptions:
        return FilmOptions(window=self.window, marks=self.marks)

    @property
    def _shown_generations(self) -> Sequence[int]:
        return self.generations or tuple(range(min(_DEFAULT_STRIP, self.spec.generations + 1)))

    def draw_from(self, run: Recording) -> Drawn[StillFacts]:
        drawn, pictures = render_stills(
            run, self._shown_generations, self._film_options, HALF_COLUMN
        )
        panels = dict(zip(self._shown_generations, pictures, strict=True))
        files = {
            f"strip-{generation}.png": encode_png(panel) for generation, panel in panels.items()
        }
        return replace(drawn, files={"strip.png": encode_png(_side_by_side(panels)), **files})


def _side_by_side(panels: dict[int, Image.Image]) -> Image.Image:
    """Join the panels, with labels. It keeps to their palette, for a small and quick file."""
    first = next(iter(panels.values()))
    across = first.width + _GAP
    sheet = Image.new("P", (len(panels) * across + _GAP, first.height + _GAP + _LABEL_HEIGHT))
    sheet.putpalette(first.getpalette() or [])
    pen = ImageDraw.Draw(sheet)
    ink, edge = (palette.CELL_COLOURS.index(colour) for colour in (palette.INK, palette.DIED))
    for number, (generation, panel) in enumerate(panels.items()):
        left = _GAP + number * across
        sheet.paste(ImageOps.expand(panel, 1, edge), (left - 1, _GAP - 1))
        middle = left + panel.width / 2, sheet.height - _LABEL_HEIGHT / 2
        text, font = text_and_font(later("Generation {at}", at=generation), _LABEL_SIZE)
        pen.text(middle, text, ink, font, "mm")
    return sheet
