"""What a page can look into. It sees only what is offered here, and never our own objects."""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from enum import Enum
from functools import cached_property
from inspect import ismethod
from numbers import Real
from typing import Any

import numpy as np

from lifesim import words
from lifesim.analysis.census.apgcode import NAMES, common_name
from lifesim.api.census import named_census
from lifesim.api.operation import Result
from lifesim.api.pattern import Pattern
from lifesim.core import limits
from lifesim.core.rule import LIFE, Rule, parse_rule
from lifesim.core.spec import Cell
from lifesim.errors import LifesimError, did_you_mean, require_whole
from lifesim.patterns.apgcode import is_apgcode
from lifesim.publish.language.inserts import Insert, PageType, PlainNumber

_LABELS = {"seed", "first_seed", "first_capped_seed", "year"}
_OF_PATTERNS = (
    *("population", "bounds", "cells", "name", "rule"),
    *("shifted", "normalized", "rotated", "flipped", "advanced", "to_array", "to_rle"),
)
_GENERATIONS_PER_CHARGE = 256  # a pattern may grow, so it is charged for as it goes
AREA_PER_LIVE_CELL = 100  # a live cell on the plane takes as long to step as this area of a grid
_MAX_ITEMS = 2_000_000  # in an array
_CENSUSES = {"census", "emits", "ash", "inputs", "outputs"}


class Value(PageType):
    """A thing with named facts."""

    what = "this"  # as a message calls it

    @cached_property
    def cached_facts(self) -> dict[str, object]:
        """The immutable facts that the page has read, so that a loop pays for each only once."""
        return {}

    def names(self) -> Collection[str]:
        """The facts that it has."""
        return ()

    def has(self, name: str) -> bool:
        """Whether it has this fact."""
        return name in self.names()

    def fact(self, name: str) -> object:
        """One of them."""
        raise KeyError(name)

    def why_null(self, name: str) -> str:
        """Why a fact has no value, if that is known."""
        return ""

    def __str__(self) -> str:
        example = next(iter(self.names()), "name")
        raise LifesimError(f"{self.what} cannot be printed; ask for a fact, such as .{example}")


class Method:
    """A method of one of our results. What it returns is made safe for the page."""

    def __init__(self, method: Callable[..., object], name: str) -> None:
        self._method, self.__name__ = method, name

    def __call__(self, *values: object, **options: object) -> object:
        return to_page_value(self._method(*values, **options))


class Record(Value):
    """The public fields and properties of one of our values, or a result's `public_facts`."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.what = f"the {type(result).__name__.lower()}"

    def names(self) -> Collection[str]:
        if isinstance(self.result, Result):
            return self.result.public_facts()
        kind = type(self.result)
        stored = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
        derived = [
            name
            for name in dir(kind)
            if isinstance(getattr(kind, name), property | cached_property)
        ]
        return [name for name in (*stored, *derived) if not name.startswith("_")]

    def fact(self, name: str) -> object:
        if isinstance(self.result, Result) and name in self.result.undecided():
            raise LifesimError(f"{self.what} has not decided its {name}; give it a larger budget")
        found = getattr(self.result, name)
        if ismethod(found):
            return Method(found, name)
        rule = parse_rule(str(getattr(self.result, "rule", LIFE))) if name in _CENSUSES else LIFE
        return to_page_value(found, name, rule)


class PatternValue(Value, Collection[Cell]):
    """A `Pattern`, with all that it has but `save`."""

    type_name = "a pattern"

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern

    @property
    def what(self) -> str:  # type: ignore[override]
        """What a message calls it."""
        place = f" in {list(self.pattern.bounds)}" if self.pattern else ""
        return f"a pattern of {words.format_count(len(self.pattern), 'cell')}{place}"

    def names(self) -> Collection[str]:
        return _OF_PATTERNS

    def fact(self, name: str) -> object:
        found = getattr(self.pattern, name)
        return Method(found, name) if ismethod(found) else to_page_value(found)

    def advanced(self, charge_stepping: Callable[[int], None], /, generations: int = 1) -> Pattern:
        """Return the pattern so many generations later, and charge for the work as it goes."""
        total = require_whole("generations", generations, 0, limits.MAX_GENERATIONS)
        later = self.pattern
        for done in range(0, max(total, 1), _GENERATIONS_PER_CHARGE):
            stretch = min(_GENERATIONS_PER_CHARGE, total - done)
            charge_stepping(stretch * len(later) * AREA_PER_LIVE_CELL)
            later = later.advanced(stretch)
        return later

    def __len__(self) -> int:
        return len(self.pattern)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.pattern)

    def __contains__(self, cell: object) -> bool:
        return cell in self.pattern

    def __hash__(self) -> int:
        return hash(self.pattern.cells.tobytes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PatternValue) and self.pattern == other.pattern

    def __le__(self, other: object) -> bool:
        if not isinstance(other, PatternValue):
            return NotImplemented
        ours = Pattern(self.pattern, other.pattern.rule)  # as rules play no part in it
        return len(self) <= len(other) and not ours - other.pattern

    def __lt__(self, other: object) -> bool:
        return self <= other and self != other

    def __add__(self, other: object) -> "PatternValue":
        return self.combined(operator.add, other)

    def __radd__(self, other: object) -> "PatternValue":
        return self if other == 0 else NotImplemented  # `sum` starts from 0

    def __sub__(self, other: object) -> "PatternValue":
        return self.combined(operator.sub, other)

    def combined(self, how: Callable[[Pattern, Pattern], Pattern], other: object) -> "PatternValue":
        """What an operator makes of two."""
        if not isinstance(other, PatternValue):
            raise TypeError
        return PatternValue(how(self.pattern, other.pattern))


class Series(tuple[int, ...]):
    """A count for each generation."""

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, int) and not -len(self) <= at < len(self):
            raise LifesimError(f"there is no generation {at:,}; the run ends at {len(self) - 1:,}")
        return super().__getitem__(at)


class LabelledList(list[Any]):
    """A pandas Series. As in pandas, a loop gives its values, and [ ] and `in` go by its labels."""

    def __init__(self, values: list[Any], labels: list[Any], headings: tuple[Any, Any]) -> None:
        super().__init__(values)
        self.values, self._labels, self._headings = values, labels, headings

    @property
    def index(self) -> list[Any]:  # type: ignore[override]
        """The labels."""
        return self._labels

    def items(self) -> list[tuple[Any, Any]]:
        """Each label with its value."""
        return list(zip(self._labels, self, strict=True))

    def as_columns(self) -> dict[Any, list[Any]]:
        """The labels and the values, each under its heading."""
        return dict(zip(self._headings, (self._labels, self.values), strict=True))

    def __contains__(self, label: object) -> bool:
        return label in self._labels

    def __getitem__(self, label: Any) -> Any:
        if isinstance(label, slice):
            return LabelledList(self.values[label], self._labels[label], self._headings)
        if (rows := self._labels.count(label)) > 1:
            raise LifesimError(f"{rows} rows have the label {label!r:.40}")
        if not rows:
            raise KeyError(label)
        return self.values[self._labels.index(label)]


class Counts(dict[str, int]):
    """A census: how many of each object, by apgcode. A common object's name works too."""

    def __init__(self, counts: Mapping[str, int], rule: Rule) -> None:
        super().__init__(counts)
        self._rule = rule

    def __str__(self) -> str:
        parts = [
            words.object_count(name, count)
            if (name := common_name(code, self._rule))
            else words.t("{count} of {code}", count=count, code=code)
            for code, count in self.items()
        ]
        return words.joined(parts) or words.t("nothing")

    def __call__(self) -> object:
        """Return its rows, as `census()` does in a notebook."""
        return to_page_value(named_census(self, self._rule))

    def __missing__(self, name: str) -> int:
        codes = {known.lower(): code for code, known in NAMES.items()}
        code = codes.get(str(name).lower().replace("_", " "), str(name))
        if not is_apgcode(code):
            raise LifesimError(f"no object is called {name!r}{did_you_mean(str(name), codes)}")
        return self.get(code, 0)


class NamedTupleValue(tuple[Any, ...], Record):
    """A named tuple, which can be unpacked as well as asked."""

    def __new__(cls, result: tuple[Any, ...]) -> "NamedTupleValue":
        return super().__new__(cls, map(to_page_value, result))


def to_page_value(value: Any, name: str = "", rule: Rule = LIFE) -> object:
    """The value in a form that is safe to hand to a page. The rule names a census's objects."""
    if isinstance(value, Pattern):
        return PatternValue(value)
    if isinstance(value, np.ndarray):
        if value.size > _MAX_ITEMS:
            raise LifesimError(f"this is too large: an array can have {_MAX_ITEMS:,} items")
        return Series(value.tolist()) if value.ndim == 1 else value.tolist()
    if isinstance(value, np.generic | Enum):
        return to_page_value(value.value if isinstance(value, Enum) else value.item(), name)
    if type(value) is int and name in _LABELS:
        return PlainNumber(value)
    if value is None or isinstance(
        value, str | Real | date | Method | Value | Insert | Series | Counts
    ):
        return value
    if hasattr(value, "_fields"):
        return NamedTupleValue(value)
    if isinstance(value, Result) or (is_dataclass(value) and not isinstance(value, words.Phrase)):
        return Record(value)
    if isinstance(value, Mapping):
        if name in _CENSUSES:
            return Counts(value, rule)
        return {key: to_page_value(it, str(key)) for key, it in value.items()}
    if isinstance(value, list | tuple | set | frozenset | range):
        return [to_page_value(it) for it in value]
    return str(value)
