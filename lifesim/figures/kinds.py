"""The kinds of figure that the library, pages and commands offer. They are found, not listed."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from importlib import import_module
from typing import Any

from lifesim import figures
from lifesim.figures.figure import AnyRun, AnyRuns, Figure, ResultFigure, flatten
from lifesim.options import describe_function

FigureClass = type[Figure[Any]]
_RUNS: dict[object, str] = {AnyRun: "a run, from `lifesim.run`", AnyRuns: "one or more runs"}


@cache
def public_kinds() -> dict[str, FigureClass]:
    """Return each public kind of figure, by the name of its function."""
    for module in pkgutil.iter_modules(figures.__path__):
        import_module(f"{figures.__name__}.{module.name}")
    kinds = [*Figure.__subclasses__(), *ResultFigure.__subclasses__()]
    found = {kind.kind.replace("-", "_"): kind for kind in kinds if kind.is_public}
    return dict(sorted(found.items()))


def gather_arguments(kind: FigureClass, arguments: Sequence[Any]) -> list[Any]:
    """Group unnamed arguments as the kind's fields take them: `chart(a, b)` is `chart([a, b])`."""
    last = len(kind.__match_args__) - 1
    if not kind.takes_several or len(arguments) <= last:
        return list(arguments)
    return [*arguments[:last], flatten(arguments[last:])]


def library_function(name: str) -> Callable[..., Figure[Any]]:
    """Return the function `lifesim.NAME`. Its signature and help come from the kind's fields."""
    kind = public_kinds()[name]

    def make(*arguments: Any, **options: Any) -> Figure[Any]:
        return kind(*gather_arguments(kind, arguments), **options)

    runs = {field.name: _RUNS[field.type] for field in fields(kind) if field.type in _RUNS}
    describe_function(make, name, kind, **runs)
    return make
