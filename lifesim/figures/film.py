"""Films: a GIF, and the same frames on sheets, from which a page can show any one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from lifesim.analysis.study import cached_study, fate_of
from lifesim.core.cells import Box, Frame
from lifesim.core.recording import Recording
from lifesim.drawing.camera import View
from lifesim.drawing.film_options import FilmOptions
from lifesim.drawing.frame_plan import MAX_FRAMES, FramePlan, last_generation_of_interest, plan_film
from lifesim.drawing.mark_layout import Overlay, lay_out_marks
from lifesim.drawing.mark_pixels import MARKED_RGB, paint_marks
from lifesim.drawing.pixels import apply_palette, encode_gif, encode_png, enlarge
from lifesim.drawing.viewpoint import extend_for_film, motion_of
from lifesim.figures.chart import Chart, ChartFacts
from lifesim.figures.figure import AnyRun, Drawn, Figure
from lifesim.options import Option, true_or_false
from lifesim.words import Phrase, outcome

_SHEET_WIDTH, _SHEET_HEIGHT = 2048, 1024
_PRINTED = 4  # frames that stand for a film on paper


@dataclass(frozen=True)
class Footage:
    """A film's frames, as a page finds them in frames-0.png, frames-1.png and so on."""

    view: View
    reel: FramePlan
    columns: int
    rows: int  # on a full sheet
    poster: int  # the generation in still.png
    printed: tuple[int, ...]  # the generations in print.png, from left to right
    counts: tuple[int, ...]  # for each place to stop; past the reel's end a loop's frames repeat


@dataclass(frozen=True)
class FilmFacts:
    """What a film shows."""

    footage: Footage
    outcome: Phrase
    follows: bool
    whole: Box | None  # of a sparse pattern, when the film shows only a part of it
    overlay: Overlay | None
    drift: tuple[float, float]  # cells a generation, of a camera that follows a steady mover
    chart: ChartFacts | None = None

    @property
    def verdict(self) -> str:
        """What became of the run, in a phrase."""
        return str(self.outcome)


@dataclass(frozen=True)
class Film(FilmOptions, Figure[FilmFacts]):
    """A run in motion. Whatever is left out, the camera chooses."""

    kind: ClassVar[str] = "film"
    command = "run"
    renamed_flags: ClassVar = {"chart": ""}  # `lifesim run` always draws it
    run: AnyRun
    _: KW_ONLY
    chart: Annotated[bool, Option(true_or_false, "show its chart beside it")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_within(self.spec)

    @property
    def has_words(self) -> bool:
        return self.chart

    @property
    def is_wide(self) -> bool:
        return self.chart

    def draw_from(self, given: Recording) -> Drawn[FilmFacts]:
        run = extend_for_film(given, self)
        camera, reel = plan_film(run, self)
        pictures = list(camera.pictures(run, reel.generations))
        stops = reel.generations
        if reel.loop:
            stops = range(
                reel.first, max(reel.last, last_generation_of_interest(run)) + 1, reel.step
            )
            stops = stops[: max(MAX_FRAMES, len(pictures))]
        counts = run.population[list(stops)].tolist()
        made = render_footage(
            pictures, camera.view, reel, representative_generation(run, reel), counts
        )
        if overlay := lay_out_marks(run, self, camera, reel.generations):  # which needs more pixels
            made.files["animation.gif"] = large_gif(run, self, overlay)[0]
        follows, drift = bool(camera.track), _velocity(run)
        facts = FilmFacts(
            made.facts, outcome(cached_study(run)), follows, camera.whole, overlay, drift
        )
        if not self.chart:
            return Drawn(made.files, facts, made.for_page)
        chart = Chart([given]).draw()
        return Drawn(made.files | chart.files, replace(facts, chart=chart.facts), made.for_page)


def _velocity(run: Recording) -> tuple[float, float]:
    motion = motion_of(run)
    (right, down), period = motion.shift, motion.period or 1
    return right / period, down / period


def render_footage(
    pictures: list[Frame], view: View, reel: FramePlan, telling: int, counts: Sequence[int]
) -> Drawn[Footage]:
    """The files of a film whose frames these are."""
    generations = reel.generations
    columns = max(1, min(len(pictures), _SHEET_WIDTH // view.width))
    rows = max(1, _SHEET_HEIGHT // view.height)
    poster = int(np.abs(np.array(generations) - telling).argmin())
    printed = _printed(pictures, reel)

    def for_the_player() -> dict[str, bytes]:
        sheets = {
            f"frames-{number}.png": _sheet(pictures[at : at + columns * rows], columns)
            for number, at in enumerate(range(0, len(pictures), columns * rows))
        }
        paper = _sheet([pictures[at] for at in printed], len(printed))
        return {"still.png": _sheet([pictures[poster]], 1), "print.png": paper, **sheets}

    on_paper = tuple(generations[at] for at in printed)
    facts = Footage(view, reel, columns, rows, generations[poster], on_paper, tuple(counts))
    files = {"animation.gif": encode_gif(_enlarged(pictures[-reel.loop :], view), reel.speed)}
    return Drawn(files, facts, for_the_player)


def representative_generation(run: Recording, reel: FramePlan) -> int:
    """The one to show while a film stands still: in the thick of things."""
    if reel.loop:
        return reel.played[0] - reel.step
    if motion_of(run).kind in ("grows", "puffer", "rake", "gun"):
        return reel.last
    settles = fate_of(run).start
    end = settles if settles is not None and reel.first < settles < reel.last else reel.last
    return reel.first + (end - reel.first) // 4


def _printed(pictures: Sequence[Frame], reel: FramePlan) -> list[int]:
    """Which frames to print: the phases of a loop, or else moments from start to end."""
    last = len(pictures) - 1
    if reel.loop:
        spacing = 1 if reel.loop <= 32 else reel.loop // _PRINTED
        return list(range(max(0, last - reel.loop), max(1, last), spacing))[:_PRINTED]
    return sorted({round(last * n / (_PRINTED - 1)) for n in range(_PRINTED)})


def large_gif(
    run: Recording, shot: FilmOptions, overlay: Overlay | None = None
) -> tuple[bytes, FramePlan]:
    """The film at the size of a slide, with its marks."""
    camera, reel = plan_film(run, shot, slides=True)
    overlay = overlay or lay_out_marks(run, shot, camera, reel.generations)
    pictures = _enlarged(camera.pictures(run, reel.played), camera.view)
    return encode_gif(paint_marks(pictures, reel.played, overlay), reel.speed, MARKED_RGB), reel


def _enlarged(pictures: Iterable[Frame], view: View) -> Iterator[Frame]:
    return (enlarge(it, view.scale or 1, ruled=True) for it in pictures)


def _sheet(pictures: Sequence[Frame], columns: int) -> bytes:
    padded = [*pictures, *[np.zeros_like(pictures[0])] * (-len(pictures) % columns)]
    rows = [np.hstack(padded[at : at + columns]) for at in range(0, len(padded), columns)]
    return encode_png(apply_palette(np.vstack(rows)))


@dataclass(frozen=True)
class Slides(FilmOptions, Figure[FramePlan]):
    """A run's film as slides.gif: larger, and so with fewer frames."""

    kind: ClassVar[str] = "slides"
    command = "run"
    has_words = False
    is_public = False
    run: AnyRun

    def draw_from(self, run: Recording) -> Drawn[FramePlan]:
        data, reel = large_gif(extend_for_film(run, self), self)
        return Drawn({"slides.gif": data}, reel)
