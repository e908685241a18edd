"""One generation of a run."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar

from PIL.Image import Image

from lifesim.core.recording import Recording
from lifesim.drawing.camera import Camera, View
from lifesim.drawing.film_options import (
    CellSize,
    FilmOptions,
    Marks,
    Window,
    check_generation,
    require_generation,
)
from lifesim.drawing.mark_layout import COLUMN, Overlay, lay_out_marks
from lifesim.drawing.mark_pixels import MARKED_RGB, paint_marks
from lifesim.drawing.pixels import apply_palette, encode_png, enlarge, slide_scale
from lifesim.drawing.viewpoint import camera_for_stills
from lifesim.errors import LifesimError
from lifesim.figures.figure import AnyRun, Drawn, Figure
from lifesim.options import Option


@dataclass(frozen=True)
class StillFacts:
    """What the pictures cover, and for each one its population and how much of that is in view."""

    view: View
    populations: tuple[int, ...]
    in_view: tuple[int, ...]
    overlay: Overlay | None
    refusal: str  # why they cannot be shown. A page may still claim that the window is empty


@dataclass(frozen=True)
class Still(Figure[StillFacts]):
    """One generation of a run."""

    kind: ClassVar[str] = "still"
    command = "run"
    renamed_flags: ClassVar = {"generation": "--still"}
    has_words = False
    run: AnyRun
    generation: Annotated[
        int, Option(check_generation, "the generation to show", "G", always=True)
    ] = 0
    _: KW_ONLY
    window: Window = None
    cell_size: CellSize = None
    marks: Marks = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_generation("the generation", self.generation, self.spec)
        self._shot.require_within(self.spec)

    @property
    def _shot(self) -> FilmOptions:
        return FilmOptions(window=self.window, cell_size=self.cell_size, marks=self.marks)

    def draw_from(self, run: Recording) -> Drawn[StillFacts]:
        drawn, (picture,) = render_stills(run, [self.generation], self._shot)
        return replace(drawn, files={f"still-{self.generation}.png": encode_png(picture)})


def render_stills(
    run: Recording, generations: Sequence[int], shot: FilmOptions, room: int = COLUMN
) -> tuple[Drawn[StillFacts], list[Image]]:
    """What a page needs, and a picture of each generation, all in one window."""
    camera = camera_for_stills(run, shot, generations)
    view = camera.view
    scale = view.scale or slide_scale(view.width, view.height)
    pictures = [enlarge(it, scale) for it in camera.pictures(run, generations)]
    in_view = tuple(int(view.box.contains(run.cells(at)).sum()) for at in generations)
    overlay = lay_out_marks(run, shot, camera, generations, room)
    populations = tuple(run.population[list(generations)].tolist())
    refusal = _refusal(run, camera, generations) if shot.window else ""
    facts = StillFacts(view, populations, in_view, overlay, refusal)
    plain = [apply_palette(it) for it in pictures]
    if not overlay:
        return Drawn({}, facts), plain

    def bare() -> dict[str, bytes]:  # a page sets the marks over these, as text
        return {f"bare-{at}.png": encode_png(it) for at, it in zip(generations, plain, strict=True)}

    whole = [apply_palette(it, MARKED_RGB) for it in paint_marks(pictures, generations, overlay)]
    return Drawn({}, facts, bare), whole


def _refusal(run: Recording, camera: Camera, generations: Sequence[int]) -> str:
    try:
        if not any(camera.cells(run, at).any() for at in generations):
            camera.first_sight(run, 0, run.spec.generations)  # it may show that something has gone
    except LifesimError as error:
        return str(error)
    return ""
