"""A batch of soups: the piece of a survey that one worker does and the journal keeps."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from lifesim.analysis.census import Ash, split_into_objects, take_census
from lifesim.analysis.survey.spec import SurveySpec
from lifesim.core.parts import Space
from lifesim.core.recording import simulate
from lifesim.errors import LifesimError

# Seed, cycle start, period and final population. The middle two are None at the cap.
SoupRow = tuple[int, int | None, int | None, int]


class Batch(NamedTuple):
    """The results of some soups: a row for each, and their census."""

    rows: list[SoupRow]
    census: dict[str, int]
    census_soups: int  # those that settled, if a census was asked for


def run_batch(spec: SurveySpec, seeds: range) -> Batch:
    """Run these seeds of the survey."""
    run_soups = _run_on_grid if spec.grid else _run_on_plane
    rows, census, census_soups = [], Counter[str](), 0
    for row, ash in run_soups(spec, seeds):
        rows.append(row)
        if ash:
            census.update(ash_object.apgcode for ash_object in ash.objects)
            census_soups += 1
    return Batch(rows, dict(census), census_soups)


def _run_on_grid(spec: SurveySpec, seeds: range) -> Iterator[tuple[SoupRow, Ash | None]]:
    from lifesim.core.engines.grid import CycleSearch  # late, since it loads Numba

    space = Space(spec.rule, spec.size, spec.wraps)
    search = CycleSearch(spec.size, space.wrap, spec.rule, int(spec.generations), counting=False)
    for seed in seeds:
        search.fill_soup(spec.density, seed)
        cycle, reached = search.run()
        population = search.population(reached)
        if cycle is None:
            yield (seed, None, None, population), None
        else:
            before = partial(search.cells_before, reached, cycle.period)
            census = split_into_objects(before, space, cycle.period) if spec.census else None
            yield (seed, cycle.start, cycle.period, population), census


def _run_on_plane(spec: SurveySpec, seeds: range) -> Iterator[tuple[SoupRow, Ash | None]]:
    for seed in seeds:
        try:
            run = simulate(spec.run_spec(seed))
        except LifesimError as error:
            raise LifesimError(f"seed {seed}: {error}") from None
        # The population at the first repeat is that at the cycle's start.
        population = int(run.population[-1 if run.cycle_start is None else run.cycle_start])
        census = take_census(run) if spec.census else None
        yield (seed, run.cycle_start, run.period, population), census
