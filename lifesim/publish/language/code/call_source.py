"""The Python source of a page's call, for a reader to run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from lifesim.core.rule import LIFE
from lifesim.core.spec import RunSpec
from lifesim.figures.figure import Figure
from lifesim.options import flags_of
from lifesim.patterns.run_options import RunOptions
from lifesim.publish.language.code.serialization import SerializedPattern, SerializedSeries
from lifesim.publish.language.code.site_code import AuthorFunction

_MAX_ARGUMENT = 2_000  # characters. A longer one is shown as ...


@dataclass
class Call:
    """A call that a page made of one of the author's functions."""

    function: AuthorFunction
    text: str
    runs: list[RunSpec] = field(default_factory=list)  # among its arguments
    nested: list[str] = field(default_factory=list)  # the calls that are nested in its text


class Expression(str):
    """Python source that stands for a value, and so is not quoted."""


def call_source(name: str, values: Iterable[Any], options: Mapping[str, Any]) -> str:
    """Return the source of a call, given its serialized arguments."""
    named = (f"{key}={_argument_source(value)}" for key, value in options.items())
    return f"{name}({', '.join([*map(_argument_source, values), *named])})"


def script_of(calls: Sequence[Call]) -> list[str]:
    """Return the lines of a script that makes the calls."""
    names: dict[str, list[str]] = {}
    for call in calls:
        names.setdefault(call.function.file, []).append(call.function.name)
    imports = (line for file in names for line in _imports(file, names[file]))
    nested = {text for call in calls for text in call.nested}
    texts = dict.fromkeys(call.text for call in calls if call.text not in nested)
    modules = [
        f"import {module}"
        for module in ("datetime", "lifesim", "numpy", "pandas")
        if any(f"{module}." in text for text in texts)
    ]
    return [*modules, *imports, *texts]


def _imports(file: str, names: Iterable[str]) -> Iterator[str]:
    path, listed = PurePosixPath(file), ", ".join(dict.fromkeys(names))
    if "/" in file:
        yield f"import sys; sys.path.insert(0, {str(path.parent)!r})"
    if path.stem.isidentifier():
        yield f"from {path.stem} import {listed}"
    else:
        yield f"import runpy; globals().update(runpy.run_path({file!r}))"


def _argument_source(value: object) -> str:
    text = _source(value)
    return text if len(text) <= _MAX_ARGUMENT else "..."


def _source(value: Any) -> str:
    match value:
        case Expression():
            return str(value)
        case int() if value.bit_length() > 3 * _MAX_ARGUMENT:  # Python refuses its repr
            return hex(value)
        case list():
            return f"[{', '.join(map(_source, value))}]"
        case (only,):
            return f"({_source(only)},)"
        case tuple():
            return f"({', '.join(map(_source, value))})"
        case dict():
            pairs = (f"{_source(key)}: {_source(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case np.ndarray():
            return f"numpy.array({value.tolist()})"
        case Fraction():
            return f"{_source(value.numerator)} / {_source(value.denominator)}"
        case SerializedSeries():
            return call_source("pandas.Series", [value.values, value.labels], {})
        case SerializedPattern():
            rule = {"rule": str(value.spec.rule)} if value.spec.rule != LIFE else {}
            return call_source("lifesim.Pattern", [[*value.pattern]], rule)
        case RunSpec():
            inputs = value.inputs()
            keys = [
                word[2:] for word in flags_of(RunOptions(value)).split() if word.startswith("--")
            ]
            return call_source(
                "lifesim.run", [], {key: inputs[key] for key in keys if key in inputs}
            )
        case Figure():
            given = {
                field.name: getattr(value, field.name) for field in fields(value) if field.init
            }
            return call_source(f"lifesim.{value.kind}", [], given)
    return repr(value)
