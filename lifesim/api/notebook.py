"""How each result shows itself in a notebook."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from lifesim import words
from lifesim.analysis.census import Census, CensusRow
from lifesim.analysis.circuits import Circuit
from lifesim.analysis.identify import Identity
from lifesim.analysis.study import fate_of_run, growing
from lifesim.analysis.survey import Survey
from lifesim.analysis.timelapse import Timelapse
from lifesim.api import runs
from lifesim.api.saving import pattern_picture, timelapse_figure
from lifesim.core.pattern import Pattern
from lifesim.core.rule import LIFE
from lifesim.core.run import Run
from lifesim.drawing import views
from lifesim.errors import LifesimError
from lifesim.figures.chart import Chart
from lifesim.figures.figure import files_of
from lifesim.figures.film import Film
from lifesim.figures.still import Still
from lifesim.figures.survey_files import survey_figures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FILMED = 400  # generations, unless it has a lifespan or a long period to show


def pattern_repr(pattern: Pattern) -> str:
    """Its name, size and place."""
    return f"<Pattern{f' {words.short(pattern.name)}' * bool(pattern.name)}: {_facts(pattern)}>"


def pattern_view(pattern: Pattern) -> str:
    """Its picture."""
    height = min(pattern.bounds.height + 2, 22)  # a cell is as high as a letter, if that fits
    picture = views.Picture("pattern.png", pattern_picture(pattern), _facts(pattern), height)
    return views.card(pattern.name or "Pattern", [_facts(pattern)], [picture])


def _facts(pattern: Pattern) -> str:
    left, top, width, height = pattern.bounds
    where = f", {width:,} x {height:,} at ({left}, {top})" * bool(pattern)
    rule = f", {pattern.rule}" * (pattern.rule != str(LIFE))
    return words.counted(len(pattern), "cell") + where + rule


def run_repr(run: Run) -> str:
    """What it is of, where, and how it ended."""
    where, outcome = words.place(run.summary()), words.outcome(fate_of_run(run))
    return f"<Run of {words.short(words.title_of(run.spec))} on {where}: {outcome}>"


def run_view(run: Run) -> str:
    """Its verdict, film and chart."""
    summary, title = run.summary(), words.title_of(run.spec)
    peak = "" if growing(run) else f"{summary['peak_population']:,} at the peak, "
    lines = [
        f"{run.verdict}.",
        f"{words.counted(summary['initial_population'], 'cell')} at the start, {peak}"
        f"and {run.final_population:,} at generation {run.generations:,}.",
    ]
    pictures = Chart([run]).pictures("Its population, births and deaths")
    try:
        pictures[:0] = _film(run)
    except LifesimError as error:
        lines.append(f"No film: {error}.")
    heading = f"{title[:1].upper()}{title[1:]} on {words.place(summary)}, rule {run.spec.rule}"
    return views.card(heading, lines, pictures)


def plot(run: Run, ax: "Axes | None", changes: bool, style: Mapping[str, Any]) -> "Axes":
    """Draw its population on the axes."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    generations = np.arange(len(run.population))
    label = words.title_of(run.spec).replace("$", r"\$")  # or matplotlib would read it as TeX
    ax.plot(generations, run.population, **{"label": label, **style})
    for name in ("births", "deaths") * bool(changes):
        ax.plot(generations[1:], getattr(run, name)[1:], label=name, linewidth=0.8)
    ax.set_xlabel(ax.get_xlabel() or "generation")
    ax.set_ylabel(ax.get_ylabel() or "cells")
    return ax


def _film(run: Run) -> list[views.Picture]:
    return Film(run).pictures(f"A film of {words.title_of(run.spec)}")


def census_view(census: Census) -> str:
    """Its table."""
    title = words.counted(sum(row.count for row in census), "object")
    return views.card(title, tables=[views.Table(CensusRow._fields, census)] * bool(census))


def identity_view(found: Identity) -> str:
    """Its verdict, how that is known, and a film."""
    story = max(found.lifespan or 0, (found.periodic_from or 0) + 3 * (found.period or 0))
    filmed = runs.run(found.pattern, generations=max(_FILMED, min(story, found.generations)))
    how = [f"Proved: {it}" for it in found.proved] + [f"Observed: {it}" for it in found.observed]
    return views.card(found.pattern.name or "Pattern", [found.verdict, *how], _film(filmed))


def circuit_view(circuit: Circuit) -> str:
    """Its output, and its cells once that is steady."""
    values = ", ".join(f"{name} = {value}" for name, value in circuit.setting.items())
    steady = circuit.generations
    said = f"With {values}, the output is {circuit.output} from generation {steady:,}."
    alt = f"Generation {steady:,} of {words.title_of(circuit.spec)}"
    return views.card(circuit.formula, [said], Still(circuit.spec, steady).pictures(alt))


def timelapse_view(lapse: Timelapse) -> str:
    """Its film and its chart."""
    files = timelapse_figure(lapse.spec, lapse.sampling).files
    shown = {"animation.gif": "A film that zooms out", "growth.svg": "Population by generation"}
    pictures = [views.Picture(name, files[name], alt) for name, alt in shown.items()]
    return views.card(lapse.name, [f"{lapse.outcome}, rule {lapse.spec.rule}."], pictures)


def survey_view(survey: Survey) -> str:
    """Its charts, and a row for each density."""
    summaries = [it.summary() for it in survey.totals]
    files = files_of(survey_figures(survey.totals))
    charts = {
        "lifetimes.svg": "A histogram of the generation from which each soup repeats",
        "density.svg": "That generation against density",
    }
    headings = ("density", "soups", "capped", "mean cycle start", "median cycle start")
    rows = [
        (
            *(it[key] for key in headings[:3]),
            *(_tenths(it[f"{average}_cycle_start"]) for average in ("mean", "median")),
        )
        for it in summaries
    ]
    return views.card(
        f"{words.counted(len(survey), 'soup')} on {words.place(summaries[0])}",
        [f"Rule {survey.totals[0].spec.rule}"],
        [views.Picture(name, files[name], charts[name]) for name in charts if name in files],
        [views.Table(headings, rows)],
    )


def _tenths(number: float | None) -> str:
    return "" if number is None else words.with_commas(number, 1)
