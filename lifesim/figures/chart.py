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


def _check_labels(name: str, labels: object) -> tuple[str, ...]:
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
            _check_labels,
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
        count = len(self.runs)
        if not 1 <= count <= MAX_LINES:
            raise LifesimError(f"a chart shows 1 to {MAX_LINES} runs, not {count}")
        if len(self.labels) not in (0, count):
            raise LifesimError(f"give a list of one label for each of the {count} runs")
        require_order(self.first, self.last)
        longest = max(self.specs, key=lambda spec: spec.generations)
        require_generation("first", self.first, longest)
        require_generation("last", self.last, longest)
        set_fields(self, labels=self.labels if count > 1 else ())

    def draw_from(self, *runs: Recording) -> Drawn[ChartFacts]:
        if len(runs) == 1:
            return _chart_of_one(runs[0], self.first, self.last, words.current())
        from lifesim.drawing.charts.population import comparison_svg  # matplotlib is slow to load

        labels = self.labels or distinguishing_labels(self.specs)
        first, last = _generation_span(runs, self.first, self.last)
        first_differences = [None, *(first_difference(runs[0], run) for run in runs[1:])]
        svg, plot = comparison_svg(runs, labels, first_differences, first, last)
        lines = [
            _chart_line(run, label, differs_at, first, last)
            for run, label, differs_at in zip(runs, labels, first_differences, strict=True)
        ]
        with words.speaking(words.ENGLISH):
            numbers = _side_by_side_csv(runs, self.labels or distinguishing_labels(self.specs))
        files = {"population.svg": svg, "population.csv": numbers}
        return Drawn(files, ChartFacts(plot, tuple(lines)))


@lru_cache(maxsize=1)
def _chart_of_one(
    run: Recording, first: int | None, last: int | None, _language: words.Language
) -> Drawn[ChartFacts]:
    """Draw one run's chart. It is cached for each language, since a film may show it too."""
    from lifesim.drawing.charts.population import population_svg

    # A chart covers what its film shows.
    filmed = extend_for_film(run, FilmOptions(first=first, last=last))
    if first is None and last is None:
        _, plan = plan_film(filmed, FilmOptions())
        if plan.last > last_generation_of_interest(filmed):
            last = plan.last
    first, last = _generation_span([filmed], first, last)
    line = _chart_line(filmed, t("alive"), None, first, last)
    svg, plot = population_svg(filmed, line.verdict, first, last)
    counts = run.population.tolist(), run.births.tolist(), run.deaths.tolist()
    rows = zip(range(len(run.population)), *counts, strict=True)
    numbers = csv_file(("generation", "population", "births", "deaths"), rows)
    return Drawn({"population.svg": svg, "population.csv": numbers}, ChartFacts(plot, (line,)))


def distinguishing_labels(specs: Sequence[RunSpec]) -> list[str]:
    """Return a name for each run: one input that tells all apart, else all that differ."""

    def tells_apart(names: Sequence[str]) -> bool:
        return len(set(names)) == len(specs) and all(names)

    inputs = list(zip(*map(_describe_inputs, specs), strict=True))  # each has a text for each run
    for texts in inputs:
        if tells_apart(texts):
            return list(texts)
    differing = [texts for texts in inputs if len(set(texts)) > 1]
    names = [
        ", ".join(texts[index] for texts in differing if texts[index])
        for index in range(len(specs))
    ]
    if tells_apart(names):
        return names
    return [t("run {number}", number=number) for number in range(1, len(specs) + 1)]


def _describe_inputs(spec: RunSpec) -> tuple[str, ...]:
    is_soup = spec.source == "soup"
    has_title = spec.credit.name and spec.source != "menu"
    name = spec.credit.name if has_title else spec.pattern.rsplit(".", 1)[0]
    return (
        t("soup") if is_soup else name,
        str(spec.rule),
        words.edges(spec.edges),
        t("density {density}", density=spec.density) if is_soup else "",
        t("seed {seed}", seed=str(spec.seed)) if is_soup else "",
        "{} × {}".format(*spec.size) if spec.size else "",
        t("flipped") if spec.flip else t("original"),
        tn("{n} generation", "{n} generations", spec.generations),
    )


def _generation_span(
    runs: Sequence[Recording], first: int | None, last: int | None
) -> tuple[int, int]:
    """Return a chart's ends. By default it stops after a few repeats: hundreds would be solid."""
    first = first or 0
    if last is None:
        last = max(map(last_generation_of_interest, runs))
        if last <= first:
            last = max(run.spec.generations for run in runs)
    return first, last


def _chart_line(
    run: Recording, label: str, parts_at: int | None, first: int, last: int
) -> ChartLine:
    shown = run.population[min(first, run.spec.generations) : last + 1]
    start = int(shown[0])
    peak = int(shown.max())
    end = int(shown[-1])
    study = cached_study(run)
    return ChartLine(label, start, peak, end, str(outcome(study)), parts_at, bool(study.growing))


def _side_by_side_csv(runs: Sequence[Recording], labels: Sequence[str]) -> bytes:
    generations = range(max(len(run.population) for run in runs))
    rows = zip_longest(generations, *(run.population.tolist() for run in runs))
    # A spreadsheet would take a label that starts with one of these signs for a formula.
    header = [
        f"'{label}" if label.lstrip().startswith(tuple("=+-@")) else label for label in labels
    ]
    return csv_file(("generation", *header), rows)
