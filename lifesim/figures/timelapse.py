"""The timelapse figure: a film that zooms out as a pattern grows, and a log-log chart of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from lifesim.analysis.timelapse import OnProgress, Sample, Samples, Sampling, take_samples
from lifesim.core.cells import Box, Frame, box_around
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.spec import RunSpec
from lifesim.drawing.camera import View
from lifesim.drawing.charts import ChartExtent
from lifesim.drawing.data_files import csv_file, json_file
from lifesim.drawing.fonts import text_and_font
from lifesim.drawing.frame_plan import FramePlan
from lifesim.drawing.pixels import CELL_RGB, apply_palette, ceil_div, encode_png
from lifesim.figures.figure import Drawn, ResultFigure
from lifesim.figures.film import Footage, render_footage
from lifesim.words import later, rounded

WIDTH, LABEL_HEIGHT = 560, 58  # pixels
MAX_FILM_FRAMES = 120
_MIN_ACROSS = 40  # cells
# Shares of ink, zoomed out. A stream of gliders is nearly all space, but must not vanish.
_PALEST, _DARKEST = 0.45, 0.85
_SPECKS = 0.004  # a picture with less than this share lit has its specks enlarged

_GREYS = np.flatnonzero(np.ptp(CELL_RGB, axis=1) < 32)  # all of the palette but orange
_lightness = CELL_RGB[_GREYS].mean(axis=1)
_levels = np.linspace(_lightness.max(), _lightness.min(), 256)
# For each amount of ink from 0 to 255, the palette index of the nearest grey.
_INDEX_BY_INK = _GREYS[abs(_levels[:, None] - _lightness).argmin(axis=1)].tolist()


@dataclass(frozen=True)
class TimelapseFacts:
    """What a page says beside the pictures."""

    generations: int
    final_population: int
    samples: tuple[Sample, ...]
    footage: Footage  # its reel counts frames
    filmed: tuple[int, ...]  # the generation of each frame
    thumbnail: View  # of the last frame, without its label
    exponent: float | None  # see `growth_exponent`
    plot: ChartExtent  # in powers of ten

    @property
    def places(self) -> list[float]:
        """Where each frame lies along the chart. Generation 0 is put at its left end."""
        return [
            round(math.log10(generation), 4) if generation else self.plot.first
            for generation in self.filmed
        ]


@dataclass(frozen=True)
class TimelapseFigure(ResultFigure[TimelapseFacts]):
    """A pattern on its way to a far generation."""

    kind: ClassVar[str] = "timelapse"
    spec: RunSpec = field()  # not among its runs, as it is never stepped a generation at a time
    sampling: Sampling

    @property
    def is_wide(self) -> bool:
        return True

    def draw_from(self) -> Drawn[TimelapseFacts]:
        return film_timelapse(self.spec, self.sampling)[1]


def film_timelapse(
    spec: RunSpec, sampling: Sampling, progress: OnProgress | None = None
) -> tuple[Samples, Drawn[TimelapseFacts]]:
    """Run a timelapse, and draw the files that `lifesim timelapse --out` writes."""
    from lifesim.drawing.charts.growth import growth_svg  # matplotlib is slow to load

    generations = sampling.sampled_generations(int(spec.generations))
    wanted = {generations[index] for index in _filmed_indices(len(generations))}
    snapshots: list[_Snapshot] = []

    def take_snapshot(generation: int, tree: Quadtree) -> None:
        if generation in wanted:
            level = _level_for(tree.box.longest_side)
            snapshots.append(
                _Snapshot(generation, tree.box, level, tree.densities(tree.box, level))
            )

    result = take_samples(spec, sampling, progress, take_snapshot)
    pictures = list(
        _render_frames(snapshots, hold_still=sampling.spacing_to(spec.generations) == "even")
    )
    shown = [sample for sample in result.samples if sample.generation in wanted]
    film = render_footage(
        pictures,
        View(Box(0, 0, *pictures[0].shape[::-1])),
        FramePlan(0, len(shown) - 1, 1, speed=2 if len(shown) <= 40 else 5),
        poster_generation=len(shown) - 1,
        counts=[sample.population for sample in shown],
    )
    rows = [(generation, cells, *box) for generation, cells, box in result.samples]
    exponent = growth_exponent(result.samples)
    growth, plot = growth_svg(result.samples, exponent)
    files = {
        **film.files,
        **film.for_page(),
        "thumbnail.png": encode_png(apply_palette(pictures[-1][:-LABEL_HEIGHT])),
        "growth.svg": growth,
        "timelapse.csv": csv_file(("generation", "population", *Box._fields), rows),
        "timelapse.json": json_file(result.summary()),
    }
    facts = TimelapseFacts(
        result.generations,
        result.final_population,
        result.samples,
        film.facts,
        tuple(sorted(wanted)),
        View(Box(0, 0, WIDTH, len(pictures[0]) - LABEL_HEIGHT)),
        exponent,
        plot,
    )
    return result, Drawn(files, facts)


# ---- The film ----


class _Snapshot(NamedTuple):
    generation: int
    box: Box
    level: int
    densities: NDArray[np.float32]  # of the squares of that level that cover the box


def _filmed_indices(samples: int) -> list[int]:
    """Return the indices of at most MAX_FILM_FRAMES of so many samples, evenly spread."""
    return sorted(set(np.linspace(0, samples - 1, MAX_FILM_FRAMES).round().astype(int).tolist()))


def _level_for(cells: int) -> int:
    """Return the level of the smallest squares that fit so many cells across the picture."""
    return (max(cells - 1, 0) // WIDTH).bit_length()


def _render_frames(snapshots: Sequence[_Snapshot], hold_still: bool) -> Iterator[Frame]:
    """Yield a frame for each snapshot.

    If `hold_still`, the camera does so where it can see all from one place. It never zooms in.
    """
    boxes = [snapshot.box for snapshot in snapshots if snapshot.box.width] or [Box(0, 0, 1, 1)]
    whole = box_around(boxes)
    largest = max(boxes, key=lambda box: box.longest_side)
    hold_still &= whole.longest_side <= 4 * max(largest.longest_side, _MIN_ACROSS)
    shape = whole if hold_still else largest
    height = round(WIDTH * min(max(shape.height / shape.width, 0.5), 1))

    across, subject = _MIN_ACROSS, boxes[0]
    for snapshot in snapshots:
        if hold_still:
            subject = whole
        elif snapshot.box.width:
            subject = snapshot.box
        needed = max(subject.width, subject.height * WIDTH // height)
        across = max(across, needed * 27 // 25 + 4)  # with a margin, in exact whole numbers
        down = ceil_div(across * height, WIDTH)
        left = subject.left - (across - subject.width) // 2
        view = Box(left, subject.top - (down - subject.height) // 2, across, down)
        yield _add_caption(_render_snapshot(snapshot, view, height), snapshot.generation, across)


def _render_snapshot(snapshot: _Snapshot, view: Box, height: int) -> Image.Image:
    """Draw the snapshot through the view, with the densest parts darkest."""
    level = max(_level_for(view.width), snapshot.level)
    view = Quadtree.aligned(view, level)
    source = Quadtree.aligned(snapshot.box, snapshot.level)
    densities = np.zeros((view.height >> level, view.width >> level))
    if snapshot.box.width:
        ys, xs = (
            np.array(
                [(start + (step << snapshot.level) - origin) >> level for step in range(steps)]
            )
            for start, origin, steps in (
                (source.top, view.top, snapshot.densities.shape[0]),
                (source.left, view.left, snapshot.densities.shape[1]),
            )
        )
        y, x = np.nonzero(snapshot.densities)
        np.add.at(densities, (ys[y], xs[x]), snapshot.densities[y, x])
    lit = densities > 0
    if level and lit.any():
        relative = np.minimum(densities[lit] / np.percentile(densities[lit], 90), 1)
        densities[lit] = _PALEST + (_DARKEST - _PALEST) * np.sqrt(relative)
    picture = Image.fromarray(np.rint(densities * 255).astype(np.uint8))
    picture = picture.resize((WIDTH, height), Image.Resampling.NEAREST)
    return picture.filter(ImageFilter.MaxFilter(3)) if level and lit.mean() < _SPECKS else picture


def _add_caption(picture: Image.Image, generation: int, across: int) -> Frame:
    frame = Image.new("L", (picture.width, picture.height + LABEL_HEIGHT))
    frame.paste(picture)
    pen, top = ImageDraw.Draw(frame), picture.height
    pen.line((0, top, picture.width, top), fill=50)
    text, font = text_and_font(later("Generation {at}", at=generation), 22)
    pen.text((12, top + 6), text, 255, font)
    rough = round(across, 2 - len(str(across)))  # to two digits
    if rough < 10**21:
        scale = later("About {cells} cells across", cells=rough)
    else:
        scale = later("{cells} cells across", cells=rounded(rough, 2))
    text, font = text_and_font(scale, 18)
    pen.text((12, top + 33), text, 190, font)
    return np.asarray(frame.point(_INDEX_BY_INK))


# ---- The chart ----


def growth_exponent(samples: Sequence[Sample]) -> float | None:
    """Return the chart's slope over the last factor of ten or more. Linear growth has 1."""
    last = samples[-1]
    earlier = [sample for sample in samples if 0 < 10 * sample.generation <= last.generation]
    if not (earlier and last.population):
        return None
    rise = math.log(last.population) - math.log(earlier[-1].population)
    return round(rise / math.log(last.generation / earlier[-1].generation), 2) + 0.0  # never -0.0
