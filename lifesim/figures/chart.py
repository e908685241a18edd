"""The chart of population against time, for one run or several."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Annotated, ClassVar

from lifesim import words
from lifesim.analysis.difference import first_difference
from lifesim.analysis.study import cached_study
from lifesim.core.recording import Recording
from lifesim.core.spec import RunSpec
from lifesim.drawing.charts import ChartExtent
from lifesim.drawing.data_files import csv_file
from lifesim.drawing.film_options import (
    FilmOptions,
    check_generation,
    require_generation,
    require_order,
)
from lifesim.drawing.frame_plan import last_generation_of_interest, plan_film
from lifesim.drawing.viewpoint import extend_for_film
from lifesim.errors import LifesimError
from lifesim.figures.figure import AnyRuns, Drawn, Figure
from lifesim.options import Option, quote_argument, set_fields
from lifesim.words import outcome, t, tn

MAX_LINES = 8


@dataclass(frozen=True)
class ChartLine:
    """One run's population, within the chart."""

    label: str
    start: int
    peak: int
    end: int
    verdict: str
    parts_at: int | None = None  # where its cells first differ from the first run's
    grows: bool = False  # for ever, so `peak` is only the most so far


@dataclass(frozen=True)
class ChartFacts:
    """What a chart shows."""

    plot: ChartExtent
    lines: tuple[ChartLine, ...]


def _some_labels(name: str, labels: object) -> tuple[str, ...]:
    if not isinstance(labels, list | tuple):
        raise LifesimError(f"{name} should be a list, with one for each run, not {labels!r:.40}")
    return tuple(map(str, labels))


@dataclass(frozen=True)
class Chart(Figure[ChartFacts]):
    """One run's population, births and deaths, or a labelled line for each of several runs."""

    kind: ClassVar[str] = "chart"
    command = "compare"
    takes_several = True
    has_pixels = False
    runs: AnyRuns
    _: KW_ONLY
    labels: Annotated[
        Sequence[str],
        Option(
            _some_labels,
            "a name for each run's line",
            "NAME",
            flag="--label",
            format=quote_argument,
        ),
    ] = ()
    first: Annotated[int | None, Option(check_generation, "the chart's first generation", "G")] = (
        None
    )
    last: Annotated[int | None, Option(check_generation, "the chart's last generation", "G")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= (count := len(self.runs)) <= MAX_LINES:
            raise LifesimError(f"a chart shows 1 to {MAX_LINES} runs, not {count}")
        if len(self.labels) not in (0, count):
            raise LifesimError(f"give a list of one label for each of the {count} runs")
        require_order(self.first, self.last)
        longest = max(self.specs, key=_length)
        require_generation("first", self.first, longest)
        require_generation("last", self.last, longest)
        set_fields(self, labels=self.labels if count > 1 else ())

    def draw_from(self, *runs: Recording) -> Drawn[ChartFacts]:
        if len(runs) == 1:
            return _chart_of_one(runs[0], self.first, self.last, words.current())
        from lifesim.drawing.charts.population import comparison_svg  # matplotlib is slow to load

        labels = self.labels or distinguishing_labels(self.specs)
        first, last = _span(runs, self.first, self.last)
        partings = [None, *(first_difference(runs[0], run) for run in runs[1:])]
        svg, plot = comparison_svg(runs, labels, partings, first, last)
        lines = [_line(*each, first, last) for each in zip(runs, labels, partings, strict=True)]
        with words.speaking(words.ENGLISH):
            numbers = _side_by_side_csv(runs, self.labels or distinguishing_labels(self.specs))
        files = {"population.svg": svg, "population.csv": numbers}
        return Drawn(files, ChartFacts(plot, tuple(lines)))


@lru_cache(maxsize=1)
def _chart_of_one(
    run: Recording, first: int | None, last: int | None, _: words.Language
) -> Drawn[ChartFacts]:
    """It is kept, because a film may show the same chart."""
    from lifesim.drawing.charts.population import population_svg

    filmed = extend_for_film(
        run, FilmOptions(first=first, last=last)
    )  # a chart covers what its film shows
    if first is last is None and (
        ends := plan_film(filmed, FilmOptions())[1].last
    ) > last_generation_of_interest(filmed):
        last = ends
    first, last = _span([filmed], first, last)
    line = _line(filmed, t("alive"), None, first, last)
    svg, plot = population_svg(filmed, line.verdict, first, last)
    counts = run.population.tolist(), run.births.tolist(), run.deaths.tolist()
    rows = zip(range(len(run.population)), *counts, strict=True)
    numbers = csv_file(("generation", "population", "births", "deaths"), rows)
    return Drawn({"population.svg": svg, "population.csv": numbers}, ChartFacts(plot, (line,)))


def distinguishing_labels(specs: Sequence[RunSpec]) -> list[str]:
    """A name for each run, from the inputs in which they differ."""
    described = [_described(spec) for spec in specs]
    for parts in zip(*described, strict=True):
        if len(set(parts)) == len(specs) and all(parts):
            return list(parts)
    differing = [parts for parts in zip(*described, strict=True) if len(set(parts)) > 1]
    names = [", ".join(filter(None, (parts[n] for parts in differing))) for n in range(len(specs))]
    is_telling = len(set(names)) == len(specs) and all(names)
    return (
        names
        if is_telling
        else [t("run {number}", number=number) for number in range(1, len(specs) + 1)]
    )


def _described(spec: RunSpec) -> tuple[str, ...]:
    is_soup = spec.source == "soup"
    name = spec.credit.name * (spec.source != "menu") or spec.pattern.rsplit(".", 1)[0]
    return (
        t("soup") if is_soup else name,
        str(spec.rule),
        words.edges(spec.edges),
        t("density {density}", density=spec.density) * is_soup,
        t("seed {seed}", seed=str(spec.seed)) * is_soup,
        "{} × {}".format(*spec.size) if spec.size else "",
        t("flipped") if spec.flip else t("original"),
        tn("{n} generation", "{n} generations", spec.generations),
    )


def _length(spec: RunSpec) -> int:
    return spec.generations


def _span(runs: Sequence[Recording], first: int | None, last: int | None) -> tuple[int, int]:
    """Unless told, a chart stops once the repeats are plain: hundreds would be solid bars."""
    first = first or 0
    if last is None:
        last = max(map(last_generation_of_interest, runs))
        if last <= first:
            last = max(run.spec.generations for run in runs)
    return first, last


def _line(run: Recording, label: str, parts_at: int | None, first: int, last: int) -> ChartLine:
    shown = run.population[min(first, run.spec.generations) : last + 1]
    start, peak, end = int(shown[0]), int(shown.max()), int(shown[-1])
    study = cached_study(run)
    return ChartLine(label, start, peak, end, str(outcome(study)), parts_at, bool(study.growing))


def _side_by_side_csv(runs: Sequence[Recording], labels: Sequence[str]) -> bytes:
    generations = range(max(len(run.population) for run in runs))
    rows = zip_longest(generations, *(run.population.tolist() for run in runs))
    # A spreadsheet would take a label that starts with one of these signs for a formula.
    header = [f"'{it}" if it.lstrip().startswith(tuple("=+-@")) else it for it in labels]
    return csv_file(("generation", *header), rows)
