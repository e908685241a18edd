"""A census as a page shows it: a table, labels on the grid, and the parts of the period."""

from collections import Counter
from dataclasses import dataclass
from math import dist, lcm
from typing import ClassVar

from lifesim import words
from lifesim.analysis.census import Ash
from lifesim.analysis.census.objects import AshObject
from lifesim.analysis.study import cached_study
from lifesim.core.cells import Box
from lifesim.core.recording import Recording
from lifesim.drawing.camera import View
from lifesim.drawing.notebook_html import HtmlTable
from lifesim.drawing.pixels import apply_palette, cell_states, encode_png
from lifesim.drawing.sketch import Sketch, sketch_cells
from lifesim.drawing.viewpoint import overview_box
from lifesim.figures.figure import AnyRun, Drawn, Figure
from lifesim.patterns.apgcode import cells_of_code, is_apgcode

MAX_ROWS = 30
MAX_LABELS = 60
_LABELS_PER_KIND, _LABEL_GAP = 3, 7
_MAX_SKETCH_CELLS = 400


@dataclass(frozen=True)
class CensusLine:
    """One kind of object."""

    number: int
    count: int
    apgcode: str
    _name: str
    kind: str
    period: int | None
    picture: Sketch | None

    @property
    def is_named(self) -> bool:
        """Whether it has a name of its own."""
        return bool(self._name)

    @property
    def name(self) -> str:
        """That name, or else what sort of thing it is."""
        return self._name or words.object_kind(
            self.apgcode if self.kind == "unseparated" else self.kind
        )


@dataclass(frozen=True)
class ObjectLabel:
    """A row's number, and its place on the picture in percent."""

    number: int
    left: float
    top: float


@dataclass(frozen=True)
class Mover:
    """Objects of one sort that do not stand still, and how long they take to come back."""

    sort: str  # a name, a kind, or the code of cells that are no object
    count: int
    period: int
    laps: bool  # round the torus

    @property
    def name(self) -> str:
        """Such as "a blinker" or "gliders"."""
        return words.some_objects(self.sort, self.count)


@dataclass(frozen=True)
class CensusFacts:
    """What is left at the end of a run."""

    view: View
    period: int | None  # the run's
    total: int
    out_of_view: int
    unlabelled: int
    more_kinds: int
    rows: list[CensusLine]
    labels: list[ObjectLabel]
    movers: list[Mover]
    common_multiple: int | None


@dataclass(frozen=True)
class CensusFigure(Figure[CensusFacts | None]):
    """The last generation, with its objects numbered and named. No facts until it has settled."""

    kind: ClassVar[str] = "census"
    command = "run"
    switch = "--census"
    has_words = False
    run: AnyRun

    @property
    def is_wide(self) -> bool:
        return True

    def draw_from(self, run: Recording) -> Drawn[CensusFacts | None]:
        census, box = cached_study(run).census, last_box(run)
        frame = run.window(run.spec.generations, box)
        facts = _facts(census, box, run.period) if census else None
        return Drawn({"last.png": encode_png(apply_palette(cell_states(frame, frame)))}, facts)

    def tables(self) -> list[HtmlTable]:
        if not self.facts:
            return []
        rows = [(it.name, it.apgcode, it.count) for it in self.facts.rows]
        return [HtmlTable(("name", "apgcode", "count"), rows)]


def last_box(run: Recording) -> Box:
    """The run's usual window. If all has left it, the window goes after the first cell."""
    box, cells = overview_box(run), run.cells(run.spec.generations)
    if not len(cells) or box.contains(cells).any():
        return box
    (x, y), whole = cells[0].tolist(), run.bounds(run.spec.generations)
    if whole.width <= box.width and whole.height <= box.height:
        x, y = whole.left + whole.width // 2, whole.top + whole.height // 2
    return box._replace(left=x - box.width // 2, top=y - box.height // 2)


def _facts(census: Ash, view: Box, period: int | None) -> CensusFacts:
    counts = census.counts()
    examples = {found.apgcode: found for found in reversed(census.objects)}
    numbers = {code: number for number, code in enumerate(list(counts)[:MAX_ROWS], 1)}
    in_view = [found for found in census.objects if view.contains(found.cells).any()]
    labels = _labels([found for found in in_view if found.apgcode in numbers], numbers, view)
    periods = [found.grid_period for found in census.objects]
    return CensusFacts(
        view=View(view),
        period=period,
        total=len(census.objects),
        out_of_view=len(census.objects) - len(in_view),
        unlabelled=len(in_view) - len(labels),
        more_kinds=len(counts) - len(numbers),
        rows=[_row(examples[code], number, counts[code]) for code, number in numbers.items()],
        labels=labels,
        movers=_movers(census),
        common_multiple=None if None in periods else lcm(*filter(None, periods)),
    )


def sketch_object(code: str) -> Sketch | None:
    """A small picture of an object, if it has one."""
    cells = cells_of_code(code) if is_apgcode(code) else None
    return sketch_cells(cells) if cells is not None and len(cells) <= _MAX_SKETCH_CELLS else None


def _row(example: AshObject, number: int, count: int) -> CensusLine:
    code = example.apgcode
    return CensusLine(
        number, count, code, example.name, example.kind, example.period, sketch_object(code)
    )


def _labels(objects: list[AshObject], numbers: dict[str, int], view: Box) -> list[ObjectLabel]:
    """Where each label goes, in percent. In a crowd, a few of each kind that stand well apart."""
    is_crowded = len(objects) > MAX_LABELS
    labels: list[ObjectLabel] = []
    taken = Counter[str]()
    for found in sorted(objects, key=lambda it: -numbers[it.apgcode]):  # the rarest choose first
        if is_crowded and taken[found.apgcode] == _LABELS_PER_KIND:
            continue
        cells = found.cells[view.contains(found.cells)]
        x, y = cells[cells[:, 1] == cells[0, 1]][-1].tolist()
        place = 100 * (x + 1 - view.left) / view.width, 100 * (y - view.top) / view.height
        if is_crowded and any(dist(place, (it.left, it.top)) < _LABEL_GAP for it in labels):
            continue
        taken[found.apgcode] += 1
        left, top = (round(part, 1) for part in place)
        labels.append(ObjectLabel(numbers[found.apgcode], left, top))
    return labels


def _movers(census: Ash) -> list[Mover]:
    sorts = Counter(
        (found.grid_period, _name(found), found.kind == "spaceship")
        for found in census.objects
        if found.grid_period and found.grid_period > 1
    )
    return [
        Mover(name, count, period, laps) for (period, name, laps), count in sorted(sorts.items())
    ]


def _name(found: AshObject) -> str:
    return found.name or (found.apgcode if found.kind == "unseparated" else found.kind)
