"""Say what went wrong in an expression, in an author's words and never in Python's."""

import re
from collections.abc import Iterable, Mapping
from datetime import date

import jinja2

from lifesim import words
from lifesim.errors import LifesimError, did_you_mean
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
_NO_COMPREHENSIONS = 'for a list made from another, write rows | map(attribute="name")'
# Python's functions, and the filters that do their work.
_AS_FILTERS = {
    **{name: name for name in ("abs", "float", "int", "list", "max", "min", "sum")},
    "len": "length",
    "reversed": "reverse",
    "round": "round(1)",
    "sorted": "sort",
    "str": "string",
}


def jinja_equivalent(name: str) -> str:
    """Return a hint on how a page writes one of Python's functions, or ""."""
    return f"; for {name}(x), write x | {_AS_FILTERS[name]}" if name in _AS_FILTERS else ""


def explain_error(error: Exception) -> str:
    """Return the message for any error that an expression raised."""
    if isinstance(error, LifesimError):
        return str(error)
    if message := _reword(error):
        return message
    if isinstance(error, jinja2.UndefinedError):
        return str(error)
    return "cannot work this out from these values"


def explain_syntax_error(message: str, environment: jinja2.Environment) -> str:
    """Reword one of Jinja's messages about a tag that it cannot parse."""
    if unknown := re.match(r"No (filter|test) named '(.*)'", message):
        known = environment.filters if unknown[1] == "filter" else environment.tests
        return f"there is no {unknown[1]} {unknown[2]!r}{did_you_mean(unknown[2], known)}"
    if re.search("unexpected char '[“”‘’]'", message):  # noqa: RUF001
        return 'use "straight quotes" between {{ and }}'
    if re.search(r"^truncated \\|^malformed \\|Unicode character", message):
        return "in quotes, write a backslash twice"
    if message.startswith("can't assign to"):
        return "only a name can be set"
    message = re.sub(r" at \d+$", "", message)  # a place in the template, not in the page
    if message.endswith("got 'for'"):
        return f"cannot read this: {_NO_COMPREHENSIONS}"
    if message.endswith("got '='"):
        return "cannot read this: to compare two things, write =="
    if tag := re.match(r"Encountered unknown tag '(\w+)'", message):
        tags = ("if", "elif", "else", "endif", "for", "endfor", "set", "macro", "endmacro")
        return f"there is no tag {tag[1]!r}; the usual ones are {', '.join(tags)}"
    return f"cannot read this: {message.replace('end of print statement', '}}')}"


def misuse_error(label: str, values: Iterable[object], error: Exception) -> Exception:
    """Return the error to raise for a filter, method or operator that failed on these values."""
    if isinstance(error, LifesimError):
        return error
    values = [*values]
    for value in values:
        if isinstance(value, jinja2.Undefined):
            bool(value)  # which raises the better error
    if any(value is None for value in values) or "NoneType" in str(error):
        return MissingValue("this has no value")
    if re.search("^Exceeds the limit|multiple values|^Range", str(error)):
        return error
    given = words.join_with_and([*map(describe_value, values)])
    return LifesimError(f"{label} cannot work with {given}" if given else f"{label} needs a value")


def describe_value(value: object, depth: int = 2) -> str:
    """Return a short form of a value, for a message to quote."""
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, Value):
        return value.display_name
    if isinstance(value, int) and value.bit_length() > 200:
        return "a very large number"
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str):
        start = str.__str__(value)[:60]
        return repr(f"{start}..." if len(value) > 60 else start)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list | tuple | range):
        first = [describe_value(item, depth - 1) for item in value[: 8 if depth else 0]]
        return f"[{_join_some(first, len(value))}]"
    if isinstance(value, Mapping):
        keys = [f"{describe_value(key, 0)}: ..." for key in [*value][:8]]
        return f"{{{_join_some(keys, len(value))}}}"
    return "a function" if callable(value) else "something else"


def _join_some(first: list[str], total: int) -> str:
    return ", ".join([*first, "..."] if total > len(first) else first)


def _reword(error: Exception) -> str:
    for pattern, message in _REWORDED.items():
        if found := re.search(pattern, str(error)):
            return found.expand(message)
    return ""
