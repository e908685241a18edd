"""Patterns at far generations."""

from dataclasses import replace
from typing import Annotated, Any

from lifesim.analysis.timelapse import Sampling
from lifesim.core import limits
from lifesim.core.spec import require_whole
from lifesim.errors import LifesimError
from lifesim.figures.timelapse import TimelapseFigure
from lifesim.publish.config.listed_runs import with_download
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.evaluate.run_values import RunValue
from lifesim.publish.language.functions.registry import page_function
from lifesim.publish.language.functions.runs import run as declare


@page_function
def timelapse(
    page: Evaluation,
    run: RunValue | str,
    generations: float | None = None,
    **sampling: Annotated[Any, Sampling],
) -> PageFigure:
    """A run on the plane, or a pattern's name or file, on its way to a far generation."""
    listed = (_declared(page, str(run)) if isinstance(run, str) else run).listed
    if listed.spec.grid:
        raise LifesimError(f'a timelapse is on the plane; give {listed.title} edges = "plane"')
    spec, downloads = with_download(listed)
    last = spec.generations if generations is None else generations
    if last % 1:
        raise LifesimError(f"timelapse: generations should be a whole number, not {last}")
    far = require_whole("generations", int(last), 0, limits.MAX_TIMELAPSE_GENERATIONS)
    figure = TimelapseFigure(replace(spec, generations=far), Sampling(**sampling))
    return PageFigure(page, figure, downloads=downloads, wide=True)


def _declared(page: Evaluation, pattern: str) -> RunValue:
    is_name = any(isinstance(it, str) for it in page.source.site.files.find(pattern))
    found = declare(page, pattern, **({"edges": "plane"} if is_name else {}))
    if isinstance(found, list):
        raise LifesimError(f"timelapse shows one pattern, and {pattern!r} may match several")
    return found
