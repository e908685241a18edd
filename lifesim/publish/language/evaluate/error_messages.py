"""What went wrong in an expression, in an author's words and never in Python's."""

import re
from collections.abc import Iterable, Mapping
from datetime import date

import jinja2

from lifesim import words
from lifesim.errors import LifesimError
from lifesim.publish.language.evaluate.values import Value
from lifesim.publish.language.inserts import MissingValue

MISUSE_ERRORS = (TypeError, ValueError, AttributeError, LookupError, AssertionError)
# What Python or Jinja says, and what we say. The first that matches is used.
_REWORDED = {
    r"by zero|^0.0 cannot be raised|^float (modulo|divmod)": "cannot divide by zero",
    r"^Range too big": "a range can have 100,000 numbers",
    r"too large|out of range'|infinity|Result too": "this number is too large to work out",
    r"^Exceeds the limit": "this number is too long to print as it is; use the filter n",
    r"multiple values for .*'(\w+)'": r"\1 is given twice",
    r"object is not callable$": (
        "this is not a function; to pick one item, use [ ], as in population[3]"
    ),
    r"^no loader": "a page cannot include or import another file",
    r"^access to attribute ('.*?') of": r"\1 is unsafe, so a page cannot use it",
    r"^'(.+)' not supported between": r"\1 compares two numbers, or two pieces of text",
    r"^bad operand type for unary (.)": r"only a number can follow \1",
    r"^argument of type|^'in <string>'": "`in` looks in a list or a table, or for text in text",
    r"^argument after \*|^Value after \*": "a list goes after *, and a table after **",
    r"unpack": "the names on the left do not match the number of values",
    r"not iterable|has no len": "this is not a list, so it cannot be gone through",
    r"^slice ": "a part of a list goes by whole numbers, as in [0:10:2], and its step is not 0",
    r"not subscriptable|unhashable type: 'slice'": "only a list or text has parts, as in [:3]",
    r"^unhashable": "a table's keys are text or numbers",
    r"non-namespace|item assignment|^list indices": "only a namespace() can have its parts set",
    r"^No (filter|test) named ('.*?')": r"there is no \1 \2",
    r"^macro ('\w+') takes no keyword argument ('.*')": r"the macro \1 has no option \2",
    r"^macro ('\w+') takes not more than": r"the macro \1 is given too many values",
    r"^parameter ('\w+') was not provided": r"the macro needs its \1",
    r"^.* has no (?:attribute|element) (.*)": r"there is no \1 in this",
}
NO_COMPREHENSIONS = 'for a list made from another, write rows | map(attribute="name")'
# Python's functions, and the filters that do their work.
_AS_FILTERS = {
    **{it: it for it in ("abs", "float", "int", "list", "max", "min", "sum")},
    "len": "length",
    "reversed": "reverse",
    "round": "round(1)",
    "sorted": "sort",
    "str": "string",
}


def jinja_equivalent(name: str) -> str:
    """The end of a message that gives a page's way to write one of Python's functions."""
    return f"; for {name}(x), write x | {_AS_FILTERS[name]}" if name in _AS_FILTERS else ""


def explain_error(error: Exception) -> str:
    """The message for any error."""
    if isinstance(error, LifesimError):
        return str(error)
    return _known(error) or (
        str(error)
        if isinstance(error, jinja2.UndefinedError)
        else "cannot work this out from these values"
    )


def misuse_error(what: str, values: Iterable[object], error: Exception) -> Exception:
    """The error for a filter, method or operator that failed on these values."""
    if isinstance(error, LifesimError):
        return error
    values = [*values]
    for value in values:
        if isinstance(value, jinja2.Undefined):
            bool(value)  # which raises the better error
    if any(it is None for it in values) or "NoneType" in str(error):
        return MissingValue("this has no value")
    if re.search("^Exceeds the limit|multiple values|^Range", str(error)):
        return error
    given = words.join_with_and([*map(describe_value, values)])
    return LifesimError(f"{what} cannot work with {given}" if given else f"{what} needs a value")


def describe_value(value: object, depth: int = 2) -> str:
    """A value as a message quotes it."""
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, Value):
        return value.what
    if isinstance(value, int) and value.bit_length() > 200:
        return "a very large number"
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str):
        return repr(str.__str__(value)[:60] + "..." * (len(value) > 60))
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list | tuple | range):
        first = [describe_value(it, depth - 1) for it in value[: 8 if depth else 0]]
        return f"[{', '.join(first + ['...'] * (len(value) > len(first)))}]"
    if isinstance(value, Mapping):
        keys = [f"{describe_value(it, 0)}: ..." for it in [*value][:8]]
        return f"{{{', '.join(keys + ['...'] * (len(value) > 8))}}}"
    return "a function" if callable(value) else "something else"


def _known(error: Exception) -> str:
    for theirs, ours in _REWORDED.items():
        if found := re.search(theirs, str(error)):
            return found.expand(ours)
    return ""
