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
_DECODERS: dict[str, Callable[[Any], object]] = {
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
    "ndarray": lambda parts: _decode_array(*parts),
    "scalar": lambda array: array[()],
}


def dumps(value: object) -> bytes:
    """Serialize plain values, arrays, and our dataclasses, named tuples and classes with STORED."""
    return json.dumps(_encode(value), separators=(",", ":")).encode()


def loads(data: bytes) -> Any:
    """Deserialize a value. Raise ValueError for what `dumps` cannot have written."""
    try:
        return json.loads(data, object_hook=_decode)
    except Exception as error:  # the text may be anything
        raise ValueError(f"these are not a job's facts: {error}") from error


def _encode(value: Any) -> Any:
    cls: Any = type(value)
    if cls is int and value.bit_length() > 64:  # Python refuses very long decimal numbers
        return {"int": hex(value)}
    if cls in (date, datetime):
        return {cls.__name__: value.isoformat()}
    if value is None or cls in (bool, int, float, str):
        return value
    if cls is list:
        return [_encode(item) for item in value]
    if cls in (tuple, set, frozenset):
        return {cls.__name__: _encode([*value])}
    if cls in (dict, Counter):
        return {cls.__name__: _encode([[*pair] for pair in value.items()])}
    if cls is Fraction:
        return {"Fraction": _encode([*value.as_integer_ratio()])}
    if isinstance(value, Path):
        return {"Path": str(value)}
    if cls is bytes:
        return {"bytes": b64encode(value).decode()}
    if cls is np.ndarray and value.dtype.kind in "biuf":
        return {"ndarray": [value.dtype.str, value.shape, _encode(value.tobytes())]}
    if isinstance(value, np.generic):
        return {"scalar": _encode(np.asarray(value))}
    tag = f"{cls.__module__}:{cls.__qualname__}"
    if not _OUR_CLASS.fullmatch(tag):
        raise TypeError(f"the cache cannot keep a {tag}")
    return {tag: [_encode(getattr(value, name)) for name in _fields_of(cls)]}


def _decode(tagged: dict[str, Any]) -> object:
    ((tag, contents),) = tagged.items()
    if tag in _DECODERS:
        return _DECODERS[tag](contents)
    cls = _class_of(tag)
    values = dict(zip(_fields_of(cls), contents, strict=True))
    if issubclass(cls, tuple):
        return tuple.__new__(cls, contents)
    value: object = object.__new__(cls)  # without __init__, which could run code
    for name in values:
        object.__setattr__(value, name, values[name])
    return value


def _decode_array(dtype: str, shape: list[int], data: bytes) -> object:
    return np.frombuffer(data, dtype).reshape(shape).copy()


@cache
def _class_of(tag: str) -> Any:
    match = _OUR_CLASS.fullmatch(tag)
    cls = getattr(import_module(match[1]), match[2]) if match else None
    if not isinstance(cls, type) or f"{cls.__module__}:{cls.__qualname__}" != tag:
        raise TypeError(f"{tag} is no class of lifesim's")
    return cls


@cache
def _fields_of(cls: Any) -> list[str]:
    if hasattr(cls, "STORED"):
        return list(cls.STORED)
    if is_dataclass(cls):
        return [field.name for field in fields(cls)]
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return list(cls._fields)
    raise TypeError(f"the cache cannot keep a {cls.__name__}; make it a dataclass")
