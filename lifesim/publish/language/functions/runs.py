"""Runs declared in the text, and figures side by side."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import GetPydanticSchema
from pydantic_core.core_schema import is_instance_schema

from lifesim.errors import LifesimError
from lifesim.figures.figure import flattened
from lifesim.publish.language.evaluate.evaluation import Evaluation, Widget
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.evaluate.run_values import RunValue, declared_runs, run_of_pattern
from lifesim.publish.language.evaluate.values import PatternValue
from lifesim.publish.language.functions.registry import page_function
from lifesim.publish.language.inserts import Label

# Asked only for their class: pydantic would look into the fields of a dataclass.
Panel = (
    Annotated[PageFigure, GetPydanticSchema(lambda kind, _: is_instance_schema(kind))]
    | Annotated[Widget, GetPydanticSchema(lambda kind, _: is_instance_schema(kind))]
)


@page_function
def run(
    page: Evaluation, pattern: str | PatternValue = "", **keys: Any
) -> RunValue | list[RunValue]:
    """A run declared in the text, with the keys of a [run.NAME] table."""
    table = {key: _plain(value) for key, value in keys.items()}
    if isinstance(pattern, PatternValue):
        return run_of_pattern(page, pattern, table)
    return declared_runs(page, table | ({"pattern": str(pattern)} if pattern else {}))


@page_function
def beside(page: Evaluation, *figures: Panel | Sequence[Panel]) -> PageFigure:
    """Figures side by side, with one list of commands."""
    if not figures:
        raise LifesimError("beside needs some figures")
    panels = [
        it if isinstance(it, PageFigure) else PageFigure(page, it) for it in flattened(figures)
    ]
    return PageFigure(page, panels)


def _plain(value: object) -> object:
    """The value as TOML would give it."""
    if isinstance(value, list | tuple | range):
        return [*map(_plain, value)]
    if isinstance(value, dict):
        return {_plain(key): _plain(it) for key, it in value.items()}
    if isinstance(value, Label):
        return int(value)
    return str(value) if isinstance(value, str) else value
