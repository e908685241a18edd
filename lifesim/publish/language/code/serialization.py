"""Convert the arguments and results of an author's function to and from cacheable data."""

import math
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from datetime import date, datetime
from fractions import Fraction
from importlib import import_module
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

import numpy as np

from lifesim.api.pattern import Pattern, pattern_of
from lifesim.api.run import Run, RunRequest
from lifesim.core.spec import RunSpec
from lifesim.errors import LifesimError
from lifesim.figures.figure import Figure
from lifesim.jobs.serialization import dumps
from lifesim.publish.language.code.pictures import render_matplotlib

_SUPPORTED = "numbers, text, dates, lists, dicts, arrays, patterns, runs or figures"


@dataclass(frozen=True)
class SerializedPattern:
    """A pattern, stored as the spec of the run that starts from it."""

    spec: RunSpec

    @property
    def pattern(self) -> Pattern:
        """The Pattern that this stands for."""
        cells = self.spec.cells
        assert cells is not None
        return pattern_of(cells, self.spec.rule, self.spec.credit)


@dataclass(frozen=True)
class SerializedRecord:
    """The fields of an author's dataclass or named tuple."""

    fields: dict[str, object]


@dataclass(frozen=True)
class SerializedSeries:
    """A pandas Series whose labels are not just 0, 1, 2 and so on."""

    values: Any
    labels: Any
    headings: tuple[Any, Any]  # of the labels, and of the values


def serialize(value: Any) -> object:
    """Return the value without any class of the author's. A run becomes its spec, and NaN None."""
    if isinstance(value, np.ndarray | np.generic):
        return _serialize_numpy(value)
    if value is None or isinstance(value, bool | Fraction | RunSpec | SerializedPattern):
        return value
    if isinstance(value, str | PurePath):
        text = value if isinstance(value, str) else value.as_posix()
        return text.encode(errors="replace").decode()  # a file's name may not be UTF-8
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return None if math.isnan(value) else float(value)
    if pandas := sys.modules.get("pandas"):
        if value is pandas.NA or value is pandas.NaT:
            return None
        if isinstance(value, pandas.Series):
            return _serialize_series(value)
        if isinstance(value, pandas.DataFrame):
            return _serialize_data_frame(value)
    if isinstance(value, date):
        return (datetime if isinstance(value, datetime) else date).fromisoformat(value.isoformat())
    if isinstance(value, Pattern):
        return SerializedPattern(value.spec)
    if isinstance(value, Run):
        return value.spec
    if type(value).__module__.startswith("lifesim."):  # a figure, an identity, a box...
        with suppress(TypeError):
            dumps(value)
            return value
    return render_matplotlib(value) or _serialize_container(value)


def deserialize(value: Any) -> Any:
    """Return the value as a notebook would pass it to a function."""
    if isinstance(value, SerializedPattern):
        return value.pattern
    if isinstance(value, SerializedSeries):
        pandas = import_module("pandas")  # the author has it, as it made this value
        index = pandas.Index(value.labels, name=value.headings[0])
        return pandas.Series(value.values, index, name=value.headings[1])
    if isinstance(value, RunSpec):
        return RunRequest(value).execute()
    if isinstance(value, Figure):
        return replace(value)  # runs __post_init__, which loading from the cache skipped
    if isinstance(value, dict):
        return {key: deserialize(item) for key, item in value.items()}
    return type(value)(map(deserialize, value)) if isinstance(value, list | tuple) else value


def _serialize_numpy(value: Any) -> object:
    if value.dtype.kind == "m":
        raise LifesimError("a page cannot use a span of time; return a number of days or seconds")
    if value.dtype.kind == "M":  # in nanoseconds, `tolist` gives integers
        return serialize(value.astype("datetime64[us]").tolist())
    if type(value) is np.ndarray and value.ndim and value.dtype.kind in "biuf":
        return value
    return serialize(value.tolist())


def _has_labels(index: Any) -> bool:
    return any(index.names) or list(index) != list(range(len(index)))


def _serialize_series(series: Any) -> object:
    values = serialize(list(series))
    if not _has_labels(series.index):
        return values
    heading = "index" if series.index.name is None else series.index.name
    name = "value" if series.name in (None, heading) else series.name
    headings = serialize(heading), serialize(name)
    return SerializedSeries(values, serialize(list(series.index)), headings)


def _serialize_data_frame(frame: Any) -> object:
    """Return a dict of the frame's columns. Its labels, if it has any, come first."""
    if _has_labels(frame.index):
        frame = frame.reset_index(allow_duplicates=True).set_axis(frame.index)
    if frame.columns.has_duplicates:
        name = frame.columns[frame.columns.duplicated()][0]
        raise LifesimError(f"this table has two columns called {name!r}; rename one of them")
    return serialize(dict(frame.items()))


def _serialize_container(value: Any) -> object:
    if isinstance(value, Mapping):
        return {serialize(key): serialize(item) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in fields(value)]
        return SerializedRecord({name: serialize(getattr(value, name)) for name in names})
    if isinstance(value, tuple):
        items = tuple(map(serialize, value))
        if hasattr(value, "_fields"):
            return SerializedRecord(dict(zip(value._fields, items, strict=True)))
        return items
    if isinstance(value, set | frozenset):
        return [*map(serialize, sorted(value))]
    # Iterating over another library's table would give only its columns' names.
    if isinstance(value, Iterable) and not hasattr(value, "columns"):
        return [*map(serialize, value)]
    raise LifesimError(f"a page cannot use this {type(value).__name__}; return {_SUPPORTED}")
