"""Every function that a page can call: one for each kind of figure, and those of this package.

Its annotations are checked against what the author passed.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar, get_args

from lifesim.drawing.film_options import FilmOptions
from lifesim.errors import LifesimError
from lifesim.figures.figure import AnyRun, AnyRuns, flatten
from lifesim.figures.kinds import FigureClass, gather_arguments, public_kinds
from lifesim.options import options_of
from lifesim.publish.language.evaluate.budget import STEPS_FOR_OUR_CALL
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.evaluate.results import ResultValue, RunValue, run_of_pattern
from lifesim.publish.language.evaluate.values import PatternValue
from lifesim.publish.language.functions.arguments import check_arguments

Function = TypeVar("Function", bound=Callable[..., object])
_OFFERED: dict[str, Callable[..., object]] = {}
_MODULES = (
    "operations",
    "cards",
    "contents",
    "images",
    "marks",
    "patterns",
    "questions",
    "surveys",
    "tables",
    "teaching",
    "text",
)
_RUNS: dict[object, object] = {AnyRun: RunValue, AnyRuns: Sequence[RunValue]}


def page_function(function: Function) -> Function:
    """Offer a function. If its first parameter is `page`, that gets the page's Evaluation.

    It replaces any figure or operation of its name.

    One that gives a figure also takes caption, wide and save_as.
    """
    _OFFERED[function.__name__.rstrip("_")] = function
    return function


def functions_for(page: Evaluation) -> dict[str, Callable[..., object]]:
    """Every function by name, bound to the page."""
    return {name: _bound(name, function, page) for name, function in _offered().items()}


@cache
def _offered() -> dict[str, Callable[..., object]]:
    for module in _MODULES:
        import_module(f"lifesim.publish.language.functions.{module}")
    return {**public_kinds(), **_OFFERED}


def _bound(name: str, function: Any, page: Evaluation) -> Callable[..., object]:
    def call(*arguments: Any, **options: Any) -> object:
        is_kind = isinstance(function, type)
        values = [page.sandbox.defined(it) for it in arguments]
        values = gather_arguments(function, values) if is_kind else values
        options = {key: page.sandbox.defined(it) for key, it in options.items()}
        values, options = _with_runs(page, _signature(function), values, options)
        given = check_arguments(name, _signature(function), values, options)
        framing = {key: given.pop(key) for key in _framing(function) if key in given}
        if is_kind:
            result = _frame_of(function, page, given)
        else:
            own = {key: value for key, value in options.items() if key not in framing}
            result = function(*([page] if _takes_page(function) else []), *values, **own)
        page.sandbox.budget.spend(STEPS_FOR_OUR_CALL)
        if isinstance(result, PageFigure | ResultValue) and not isinstance(result, RunValue):
            page.sandbox.budget.spend(1, "figures")
        if isinstance(result, PageFigure):
            apply_figure_options(result, **framing)
        return result

    call.__name__ = name
    return call


def _with_runs(
    page: Evaluation, takes: Signature, values: list[Any], options: dict[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """The arguments, with a pattern's run wherever a pattern is given for a run."""

    def run(value: Any) -> Any:
        if isinstance(value, PatternValue):
            return run_of_pattern(page, value, {})
        return [*map(run, value)] if isinstance(value, list | tuple) else value

    parameters = takes.parameters
    wanted = {key for key, it in parameters.items() if _takes_a_run(it.annotation)}
    rest = [key for key, it in parameters.items() if it.kind == it.VAR_POSITIONAL]
    keys = [key for key, it in parameters.items() if it.kind == it.POSITIONAL_OR_KEYWORD]
    keys += (rest or [""]) * len(values)
    return (
        [run(it) if key in wanted else it for key, it in zip(keys, values, strict=False)],
        {key: run(it) if key in wanted else it for key, it in options.items()},
    )


def _takes_a_run(annotation: object) -> bool:
    return annotation is RunValue or any(map(_takes_a_run, get_args(annotation)))


def _frame_of(kind: FigureClass, page: Evaluation, given: dict[str, Any]) -> PageFigure:
    """A film's option that the call leaves out comes from its run's table."""
    parameters = signature(kind).parameters
    runs = flatten(given[key] for key in parameters if parameters[key].annotation in _RUNS)
    shared = options_of(kind).items() & options_of(FilmOptions).items()
    usual = {key: getattr(run.listed.shot, key) for run in runs[:1] for key, _ in shared}
    figure = kind(**usual | given)
    return PageFigure(page, figure, runs, wide=figure.is_wide)


def apply_figure_options(
    frame: PageFigure, caption: object = "", wide: bool = False, save_as: str = ""
) -> None:
    """Give a figure the options that every one has."""
    if save_as and not re.fullmatch(r"[\w-]+(/[\w-]+)*", save_as):
        raise LifesimError(
            f'save_as is an address with no ending, like "pictures/gun", not {save_as!r}'
        )
    frame.caption = frame.page.prose(caption) or frame.caption
    frame.wide, frame.save_as = frame.wide or wide, str(save_as)


@cache
def _framing(function: Callable[..., object]) -> dict[str, Parameter]:
    """The options that it has because it gives a figure."""
    if not isinstance(function, type) and signature(function).return_annotation is not PageFigure:
        return {}
    _, *options = signature(apply_figure_options).parameters.values()
    return {it.name: it.replace(kind=it.KEYWORD_ONLY) for it in options}


@cache
def _signature(function: Callable[..., object]) -> Signature:
    """As a page calls it: with no page, and with handles for runs."""
    own = list(signature(function).parameters.values())[1 if _takes_page(function) else 0 :]
    own = [it.replace(annotation=_RUNS.get(it.annotation, it.annotation)) for it in own]
    return Signature(
        sorted([*own, *_framing(function).values()], key=lambda parameter: parameter.kind)
    )


@cache
def _takes_page(function: Callable[..., object]) -> bool:
    return next(iter(signature(function).parameters), "") == "page"
