"""An author's functions as a page calls them: values go out as data, and come back as its own."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from lifesim import words
from lifesim.api.operation import Result
from lifesim.core.spec import RunSpec
from lifesim.errors import LifesimError
from lifesim.figures.figure import AnyRun, AnyRuns, Figure, flatten
from lifesim.jobs.cache import fingerprint
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.language.code.call_source import Call, Expression, call_source
from lifesim.publish.language.code.serialization import (
    SerializedPattern,
    SerializedRecord,
    SerializedSeries,
    serialize,
)
from lifesim.publish.language.code.site_code import Function, SiteCode
from lifesim.publish.language.evaluate.error_messages import describe_value
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.evaluate.results import RunValue
from lifesim.publish.language.evaluate.values import (
    LabelledList,
    PatternValue,
    Record,
    Series,
    to_page_value,
)
from lifesim.publish.language.functions.registry import apply_figure_options

_FRAMING = {"caption", "wide", "save_as"}  # ours, unless the function has one of the name
_LONG_TEXT = 40  # shorter text may be the very object that the page typed


class _Array(list[Any]):
    """A list to the page, and an array again to a function."""


class OwnFunctions:
    """Those that the site file and the page's front matter offer."""

    def __init__(self, page: Evaluation, code: SiteCode) -> None:
        self._page, self._code = page, code
        self._origins: dict[int, tuple[object, Expression, list[Call]]] = {}  # by each result's id

    def by_name(self) -> dict[str, Callable[..., object]]:
        """The page's own come before the site's."""
        source = self._page.source
        return {
            function.name: self._bound(function)
            for keys in (source.site.code, source.settings)
            for function in self._code.functions_in(keys)
        }

    def closing(self) -> str:
        """Markdown for the page's end, with the calls that no figure shows."""
        figures = [it for it in self._page.inserts.all if isinstance(it, PageFigure)]
        shown = {call.text for figure in figures for call in figure.all_calls}
        if not (rest := [it for it in self._page.calls if it.text not in shown]):
            return ""
        return f"\n\n{self._page.inserts.placeholder(PageFigure(self._page, (), calls=rest))}\n"

    def _bound(self, function: Function) -> Callable[..., object]:
        def call(*values: object, **options: object) -> object:
            page = self._page
            page.sandbox.budget.spend(1, "calls")
            framing: Any = {
                it: options.pop(it) for it in _FRAMING - function.parameters if it in options
            }
            made = Call(function, "")
            given = self._sent((values, options), made)
            returned = page.need(self._code.job(function, given)).facts
            calls: list[Call] = []
            made.text = call_source(function.name, *self._traced((values, options), given, calls))
            made.within = [inner.text for inner in calls]
            page.calls.append(made)
            result = self._received(returned, "", made.text, [*calls, made])
            if framing and not isinstance(result, PageFigure):
                raise LifesimError(f"{function.name} gives no figure for {min(framing)}=...")
            if isinstance(result, PageFigure):
                apply_figure_options(
                    result, **{key: page.sandbox.defined(it) for key, it in framing.items()}
                )
            return result

        call.__name__ = function.name
        vars(call)["is_authors_code"] = True  # so its results may be of any size
        return call

    def _sent(self, value: Any, call: Call) -> Any:
        value = self._page.sandbox.defined(value)
        if isinstance(value, Series | _Array):
            array = np.array(value)
            return serialize(array.astype(float) if array.dtype == object else array)
        if isinstance(value, LabelledList):
            headings, (labels, values) = zip(*value.as_columns().items(), strict=True)
            return SerializedSeries(self._sent(values, call), self._sent(labels, call), headings)
        if isinstance(value, PatternValue):
            return serialize(value.pattern)
        if isinstance(value, RunValue):
            call.runs.append(value.spec)
            return value.spec
        if isinstance(value, Record) and isinstance(value.result, Result):
            return serialize(value.result)
        if isinstance(value, PageFigure) and isinstance(value.content, Figure):
            call.runs += value.content.specs
            return value.content
        if isinstance(value, Mapping):
            return {serialize(key): self._sent(it, call) for key, it in value.items()}
        if isinstance(value, list | tuple | range):
            parts = [self._sent(it, call) for it in value]
            return tuple(parts) if isinstance(value, tuple) else parts
        try:
            return serialize(value)
        except LifesimError:
            raise LifesimError(
                f"{call.function.name} cannot be given {describe_value(value)}"
            ) from None

    def _traced(self, value: Any, sent: Any, calls: list[Call]) -> Any:
        """What was sent, with each earlier result as its call. Its numbers may be private."""
        if origin := self._origins.get(id(value)):
            calls += origin[2]
            return origin[1]
        if type(value) is dict:
            pairs = zip(value.values(), sent.items(), strict=True)
            return {key: self._traced(it, part, calls) for it, (key, part) in pairs}
        if type(value) in (list, tuple):
            return type(sent)(self._traced(*it, calls) for it in zip(value, sent, strict=True))
        return sent

    def _received(self, value: Any, name: str, text: str, calls: list[Call]) -> Any:
        def part(key: object, it: object) -> object:
            return self._received(it, str(key), f"{text}[{key!r}]", calls)

        result: object
        match value:
            case dict():
                result = {key: part(key, it) for key, it in value.items()}
            case SerializedRecord():
                result = {
                    key: self._received(it, key, f"{text}.{key}", calls)
                    for key, it in value.fields.items()
                }
            case ():  # all empty tuples are one object, which has no origin
                return type(value)()
            case list() | tuple() if not hasattr(value, "_fields"):
                result = type(value)(part(*it) for it in enumerate(value))
            case np.ndarray():
                result = _Array(np.where(np.isnan(value), None, value).tolist())  # type: ignore[call-overload]
            case SerializedSeries():
                values = self._received(value.values, name, f"{text}.values", calls)
                labels = self._received(value.labels, "", f"{text}.index", calls)
                result = LabelledList(values, labels, value.headings)
            case RunSpec():
                result = self._run(value)
            case SerializedPattern():
                result = PatternValue(value.pattern)
            case Figure():
                self._page.sandbox.budget.spend(1, "figures")
                result = self._figure(value, calls)
            case str() if len(value) >= _LONG_TEXT:
                result = value
            case _:
                return to_page_value(value, name)
        self._origins[id(result)] = result, Expression(text), calls
        return result

    def _run(self, spec: RunSpec) -> RunValue:
        slug = f"pattern-{fingerprint(replace(spec, generations=0, flip=()))[:8]}"
        return RunValue(
            self._page, ListedRun(slug, words.title_of(spec), "", "", spec).with_slug(slug)
        )

    def _figure(self, figure: Figure[Any], calls: list[Call]) -> PageFigure:
        runs: dict[str, Any] = {}
        for it in fields(figure):
            if it.type == AnyRun:
                runs[it.name] = self._run(getattr(figure, it.name))
            elif it.type == AnyRuns:
                runs[it.name] = [*map(self._run, getattr(figure, it.name))]
        figure = replace(figure, **runs)
        return PageFigure(
            self._page, figure, flatten(runs.values()), wide=figure.is_wide, calls=calls
        )
