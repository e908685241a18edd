"""A job's value as JSON. Reading it builds data and calls no code that the text could choose.

Numbers, text, None and lists stand for themselves. All else is `{kind: contents}`.
"""

import json
import re
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from fractions import Fraction
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

_OUR_CLASS = re.compile(r"(lifesim(?:\.[a-z]\w*)+):(\w+)")
_READERS: dict[str, Callable[[Any], object]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "Counter": lambda pairs: Counter(dict(pairs)),
    "Fraction": lambda pair: Fraction(*pair),
    "int": lambda digits: int(digits, 16),
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "Path": Path,
    "bytes": b64decode,
    "ndarray": lambda it: np.frombuffer(it[2], it[0]).reshape(it[1]).copy(),
    "scalar": lambda array: array[()],
}


def dumps(value: object) -> bytes:
    """Plain values, arrays, and our dataclasses, named tuples and classes with STORED."""
    return json.dumps(_tagged(value), separators=(",", ":")).encode()


def loads(data: bytes) -> Any:
    """The value again. Raises ValueError for what `dumps` cannot have written."""
    try:
        return json.loads(data, object_hook=_untagged)
    except Exception as error:  # the text may be anything
        raise ValueError(f"these are not a job's facts: {error}") from error


def _tagged(value: Any) -> Any:
    kind: Any = type(value)
    if kind is int and value.bit_length() > 64:  # Python refuses very long decimal numbers
        return {"int": hex(value)}
    if kind in (date, datetime):
        return {kind.__name__: value.isoformat()}
    if value is None or kind in (bool, int, float, str):
        return value
    if kind is list:
        return [_tagged(it) for it in value]
    if kind in (tuple, set, frozenset):
        return {kind.__name__: _tagged([*value])}
    if kind in (dict, Counter):
        return {kind.__name__: _tagged([[*pair] for pair in value.items()])}
    if kind is Fraction:
        return {"Fraction": _tagged([*value.as_integer_ratio()])}
    if isinstance(value, Path):
        return {"Path": str(value)}
    if kind is bytes:
        return {"bytes": b64encode(value).decode()}
    if kind is np.ndarray and value.dtype.kind in "biuf":
        return {"ndarray": [value.dtype.str, value.shape, _tagged(value.tobytes())]}
    if isinstance(value, np.generic):
        return {"scalar": _tagged(np.asarray(value))}
    if not _OUR_CLASS.fullmatch(tag := f"{kind.__module__}:{kind.__qualname__}"):
        raise TypeError(f"the cache cannot keep a {tag}")
    return {tag: [_tagged(getattr(value, name)) for name in _fields_of(kind)]}


def _untagged(tagged: dict[str, Any]) -> object:
    ((tag, contents),) = tagged.items()
    if tag in _READERS:
        return _READERS[tag](contents)
    kind = _class_of(tag)
    values = dict(zip(_fields_of(kind), contents, strict=True))
    if issubclass(kind, tuple):
        return tuple.__new__(kind, contents)
    value: object = object.__new__(kind)
    for name in values:
        object.__setattr__(value, name, values[name])
    return value


@cache
def _class_of(tag: str) -> Any:
    ours = _OUR_CLASS.fullmatch(tag)
    kind = ours and getattr(import_module(ours[1]), ours[2])
    if not isinstance(kind, type) or f"{kind.__module__}:{kind.__qualname__}" != tag:
        raise TypeError(f"{tag} is no class of lifesim's")
    return kind


@cache
def _fields_of(kind: Any) -> list[str]:
    if hasattr(kind, "STORED"):
        return list(kind.STORED)
    if is_dataclass(kind):
        return [field.name for field in fields(kind)]
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return list(kind._fields)
    raise TypeError(f"the cache cannot keep a {kind.__name__}; make it a dataclass")
