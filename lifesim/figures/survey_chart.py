"""A chart of surveys, with its numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any, ClassVar, Literal, get_args

from lifesim.analysis.survey.spec import SurveySpec
from lifesim.analysis.survey.totals import Bar, SurveyResult, histogram_bars
from lifesim.drawing.data_files import csv_file, json_file
from lifesim.drawing.film_options import check_generation
from lifesim.errors import LifesimError
from lifesim.figures.figure import Drawn, ResultFigure, flatten
from lifesim.options import Option, set_fields
from lifesim.words import t, tn

ChartOf = Literal["lifetimes", "periods", "final-population", "density", "size"]
_MOST_BARS = 60


def _a_chart(name: str, of: object) -> str:
    if of not in get_args(ChartOf):
        raise LifesimError(
            f"{name} should be one of {', '.join(get_args(ChartOf))}, not {of!r:.40}"
        )
    return str(of)


def _a_mark(name: str, mark: object) -> tuple[object, str]:
    if not isinstance(mark, list | tuple) or len(mark) != 2:
        raise LifesimError(
            f'{name} is a lifetime and its label, like (661, "Ours"), not {mark!r:.40}'
        )
    return check_generation("a mark's lifetime", mark[0]), str(mark[1])


@dataclass(frozen=True)
class SurveyChart(ResultFigure[None]):
    """Of surveys: lifetimes, periods or final populations, or lifetime against density or size.

    With several densities, a histogram pools them.
    """

    kind: ClassVar[str] = "survey-chart"
    is_public = takes_several = True
    surveys: Sequence[Any]  # each a Survey. Only their specs are kept here
    _: KW_ONLY
    of: Annotated[ChartOf | None, Option(_a_chart, "which chart; by default, of what varies")] = (
        None
    )
    mark: Annotated[
        tuple[int, str] | None, Option(_a_mark, "a lifetime and its label; by default the record")
    ] = None
    results: Sequence[SurveyResult] = field(init=False, compare=False, repr=False)
    command_lines: tuple[str, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        each = [getattr(survey, "totals", survey) for survey in self.surveys]
        results = flatten(each)
        if not results or not all(isinstance(it, SurveyResult) for it in results):
            raise LifesimError("survey_chart needs a survey")
        sizes = {it.spec.size for it in results}
        varies = "size" if len(sizes) > 1 else "density" if len(results) > 1 else "lifetimes"
        specs = tuple(tuple(it.spec for it in totals) for totals in each)
        out = " --out figures" if len(each) == 1 else ""  # no command draws several in one chart
        lines = tuple(survey.request.command() + out for survey in self.surveys)
        set_fields(self, command_lines=lines)
        set_fields(self, surveys=specs, results=results, of=self.of or varies)

    def draw_from(self) -> Drawn[None]:
        from lifesim.drawing.charts import (
            surveys as survey_charts,  # late, because matplotlib is slow to load
        )

        results = self.results
        if self.of == "lifetimes":
            starts = _pooled([it.cycle_starts for it in results])
            capped = sum(it.capped for it in results)
            note = _capped_note(capped, is_beside_others=bool(starts[-1][2])) if capped else ""
            marked = self.mark or _record(results)
            svg = survey_charts.histogram_svg(starts, t("lifetime, in generations"), marked, note)
            rows = [*starts, *[("capped", "", capped)] * bool(capped)]
            csv = csv_file(("cycle_start_from", "cycle_start_to", "soups"), rows)
        elif self.of == "periods":
            periods = sorted(sum((it.periods for it in results), Counter[int]()).items())
            svg, csv = survey_charts.periods_svg(periods), csv_file(("period", "soups"), periods)
        elif self.of == "final-population":
            finals = _pooled([it.final_populations for it in results])
            svg = survey_charts.histogram_svg(finals, t("live cells at the end"))
            csv = csv_file(("population_from", "population_to", "soups"), finals)
        else:
            draw = survey_charts.density_svg if self.of == "density" else survey_charts.size_svg
            svg, csv = draw([it.summary() for it in results]), _spread_csv(results)
        return Drawn({f"{self.of}.svg": svg, f"{self.of}.csv": csv}, None)


def _record(results: Sequence[SurveyResult]) -> tuple[int, str] | None:
    soups = [soup for it in results for soup in it.summary()["records"]]
    if not soups:
        return None
    start, seed = max((soup["cycle_start"], soup["seed"]) for soup in soups)
    return start, t("Record: seed {seed}, at {at}", seed=str(seed), at=start)


def _capped_note(capped: int, is_beside_others: bool) -> str:
    if is_beside_others:
        return tn("{n} more reached the cap", "{n} more reached the cap", capped)
    return tn("{n} reached the cap", "{n} reached the cap", capped)


def _spread_csv(results: Sequence[SurveyResult]) -> bytes:
    summaries = [it.summary() for it in results]
    keys = ["size", "edges", "density", "soups", "capped"]
    keys += ["mean_cycle_start", "se_cycle_start", "median_cycle_start"]
    percentiles = [f"percentile_{at}" for at in summaries[0]["percentiles_cycle_start"]]
    rows = (
        [*(it[key] for key in keys), *it["percentiles_cycle_start"].values()] for it in summaries
    )
    return csv_file([*keys, *percentiles], rows)


def _pooled(histograms: Sequence[Counter[int]]) -> list[Bar]:
    return histogram_bars(
        [pair for counts in histograms for pair in sorted(counts.items())], _MOST_BARS
    )


@dataclass(frozen=True)
class SurveyNumbers(ResultFigure[None]):
    """What is behind a survey's tables: survey.json, and census.csv if it took one."""

    kind: ClassVar[str] = "survey-table"
    has_words = False
    densities: tuple[SurveySpec, ...]
    results: Sequence[SurveyResult] = field(compare=False)

    def draw_from(self) -> Drawn[None]:
        summaries = [it.summary() for it in self.results]
        files = {"survey.json": json_file(summaries if len(summaries) > 1 else summaries[0])}
        if self.densities[0].census:
            census = sum((Counter(it["census"]) for it in summaries), Counter[str]())
            files["census.csv"] = csv_file(("apgcode", "objects"), census.most_common())
        return Drawn(files, None)
