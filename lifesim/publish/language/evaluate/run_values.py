"""Runs and surveys, as a page's text sees them."""

from collections.abc import Collection
from functools import cached_property

from lifesim import words
from lifesim.analysis.run_facts import OF_IDENTITY, OF_LIBRARY, RUN_FACTS, fact_of
from lifesim.analysis.survey import Survey, SurveyResult
from lifesim.core.pattern import spec_of
from lifesim.core.spec import RunSpec
from lifesim.errors import LifesimError
from lifesim.figures.study import StudyFigure
from lifesim.patterns.rle import write_rle
from lifesim.publish.config.front_matter import runs_of
from lifesim.publish.config.listed_runs import ListedRun, ListedSurvey
from lifesim.publish.config.mistakes import Mistakes, Place
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.survey_view import survey_jobs
from lifesim.publish.language.evaluate.values import PatternValue, Value, offered


class RunValue(Value):
    """A run. It is carried out only when the page asks for something that needs it."""

    def __init__(self, page: Evaluation, listed: ListedRun, name: str = "") -> None:
        self._page, self.listed = page, page.catalogue.quoted(listed)
        self.what = f"the run {name or listed.title}"

    @property
    def spec(self) -> RunSpec:
        """Its inputs, for a figure or a fact that needs every generation."""
        if not self.listed.spec.is_steppable:
            raise LifesimError(
                f"{self.what} is too large or too long to step a generation at a time; "
                "show it with timelapse(...), which also has its final_population"
            )
        return self.listed.spec

    def names(self) -> Collection[str]:
        return RUN_FACTS

    def fact(self, name: str) -> object:
        if name == "title":
            return self.listed.title
        spec = self.spec
        found = fact_of(spec, name, lambda part: getattr(self._page.facts(StudyFigure(spec)), part))
        return offered(found, name, spec.rule)

    def why_null(self, name: str) -> str:
        within = f"within {words.counted(self.spec.generations, 'generation')}"
        if name in (*OF_IDENTITY, "identity"):
            is_soup = self.spec.source == "soup"
            return "a soup is not identified" if is_soup else f"its kind is {self.fact('kind')}"
        if name in ("name", "author", "comments"):
            return "only a pattern file has one"
        if name in OF_LIBRARY:
            return f"the library records none for {self.listed.title}"
        if name in ("size", "width", "height"):
            return "the plane has no size"
        if name in ("settled_at", "displacement") and self.spec.grid:
            return "only a run on the plane has one; on a grid, see cycle_start"
        if name == "stride":
            return "the run does not move as a whole"
        if name in ("settled_at", "census", "objects"):
            return f"{self.what} has not settled {within}; give it more generations"
        return f"{self.what} has no repeat {within}"


def declared_runs(page: Evaluation, table: dict[str, object]) -> RunValue | list[RunValue]:
    """What the keys of a [run.NAME] table ask for."""
    mistakes = Mistakes(page.source.path)
    runs = runs_of(table, page.source.site, Place(), mistakes)
    if mistakes:
        raise LifesimError(f"run: {mistakes.lines()[0].removeprefix(f'{page.source.path}: ')}")
    return [RunValue(page, it) for it in runs] if isinstance(runs, list) else RunValue(page, runs)


def run_of_pattern(page: Evaluation, start: PatternValue, table: dict[str, object]) -> RunValue:
    """It is declared as RLE, so it has a download, a command and a link as any drawing has."""
    if "cells" in table:
        raise LifesimError("run: give pattern or cells, but not both")
    cells = start.pattern
    page.sandbox.budget.spend(len(cells))
    text = write_rle(cells.cells, cells.bounds, cells.rule, spec_of(cells).credit)
    run = declared_runs(page, table | {"cells": text})
    assert isinstance(run, RunValue)  # only a soup or a glob gives several
    if "title" not in table and not cells.name:
        run.what = f"the run of {start.what}"
    return run


class SurveyValue(Value):
    """A survey. With several densities, `each` has one survey for each."""

    def __init__(self, page: Evaluation, listed: ListedSurvey, name: str) -> None:
        self._page, self.listed = page, listed
        self.what = f"the survey {name}"
        self._jobs = survey_jobs(listed)
        for job in self._jobs:  # all at once, so that they share the cores
            page.want(job)

    @cached_property
    def results(self) -> tuple[SurveyResult, ...]:
        """One for each density."""
        return tuple(self._page.need(job).facts for job in self._jobs)

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self.results)

    def names(self) -> Collection[str]:
        return self._survey.names()

    def fact(self, name: str) -> object:
        listed = self.listed
        if name == "title":
            return listed.title
        if name == "each":
            parts = (ListedSurvey(listed.slug, listed.title, "", (it,)) for it in listed.specs)
            return [SurveyValue(self._page, part, listed.slug) for part in parts]
        found = self._survey.fact(name)
        return offered(found, name, listed.specs[0].rule) if name == "census" else found

    def why_null(self, name: str) -> str:
        if name in ("census", "objects"):
            return f"give {self.what} census = true"
        return "too few of its soups repeated" if "cycle" in name else ""
