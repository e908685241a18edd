"""An option is declared once, as a dataclass field's type: `Annotated[int, Option(check, help)]`.

Its keyword, its check, its help, its flag and its place in a command all come from there.
"""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cache
from inspect import Signature, get_annotations, getdoc, signature
from numbers import Real
from typing import Any, Literal

from lifesim.errors import LifesimError, require_whole

Check = Callable[[str, Any], object]  # given a name and a value: its normal form, or an error


@dataclass(frozen=True)
class Option:
    """What a user may choose. A default of None stands for no choice."""

    check: Check
    help: str
    metavar: str = "N"
    flag: str = ""  # if not the field's own name
    format: Callable[[Any], str] | None = None  # as it stands in a command; "" leaves it out
    always: bool = False  # a command has it even at its default
    positional: bool = False  # a command takes it without a flag
    # "local" is for what does not change the result, such as a file to write. Pages lack those.
    # "library" is local too, and has no flag.
    scope: Literal["all", "local", "library"] = "all"

    def flag_for(self, name: str) -> str:
        """Return its name on the command line."""
        return self.flag or f"--{name.replace('_', '-')}"


@dataclass(frozen=True)
class HasOptions:
    """A frozen value that checks its options as it is made."""

    def __post_init__(self) -> None:
        optional = {field.name for field in fields(self) if field.default is None}
        for name, option in options_of(type(self)).items():
            if (value := getattr(self, name)) is not None or name not in optional:
                set_fields(self, **{name: option.check(name, value)})


def options_of(kind: type) -> dict[str, Option]:
    """Return a class's options by name: those that it adds first, and then its bases'."""
    return _cached_options(kind)


@cache
def _cached_options(kind: Any) -> dict[str, Option]:
    owners = {name: base for base in kind.__mro__ for name in get_annotations(base)}
    names = [
        name for base in kind.__mro__ for name in get_annotations(base) if owners[name] is base
    ]
    metadata = {field.name: getattr(field.type, "__metadata__", ()) for field in fields(kind)}
    return {
        name: option
        for name in names
        for option in metadata.get(name, ())
        if isinstance(option, Option)
    }


def given_options(source: object, kind: type[HasOptions]) -> dict[str, Any]:
    """Return the options of a class to which the source, such as parsed flags, gives a value."""
    values = {name: getattr(source, name, None) for name in options_of(kind)}
    return {name: value for name, value in values.items() if value is not None}


def set_fields(frozen: object, **values: object) -> None:
    """Set fields of a frozen value to their normal forms, so that equal values share their work."""
    for name, value in values.items():
        object.__setattr__(frozen, name, value)


def describe_function(
    function: Callable[..., object], name: str, kind: type[HasOptions], **more_help: str
) -> None:
    """Give a function of the library the signature and help of the class that it makes."""
    helps = more_help | {key: option.help for key, option in options_of(kind).items()}
    arguments = "".join(f"\n    {key}: {text}" for key, text in helps.items())
    parameters = signature(kind).parameters.values()
    function.__module__, function.__name__, function.__qualname__ = "lifesim", name, name
    function.__doc__ = f"{getdoc(kind)}\n\nArgs:{arguments}" if helps else getdoc(kind)
    vars(function)["__signature__"] = Signature(
        [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    )


# ---- Commands ----


def flags_of(value: HasOptions, renamed: Mapping[str, str] = {}) -> str:
    """Return the arguments of a command that gives the options these values.

    `renamed` has other flags for some options, and "" for those to leave out.
    """
    defaults = {field.name: field.default for field in fields(value)}
    words = []
    for name, given in given_options(value, type(value)).items():
        option = options_of(type(value))[name]
        if option.scope != "all" or (given == defaults[name] and not option.always):
            continue
        if not (flag := renamed.get(name, option.flag_for(name))):
            continue
        if isinstance(given, bool):
            words.append(flag if given else f"--no-{flag[2:]}")
        elif option.positional:
            words.append((option.format or _format)(given))
        else:
            is_repeated = isinstance(given, tuple) and isinstance(given and given[0], str | tuple)
            for item in given if is_repeated else [given]:
                if text := (option.format or _format)(item):
                    words.append(
                        f"{flag}={text}" if re.match(r"['\"]?-\D", text) else f"{flag} {text}"
                    )
    return " ".join(words)


def quote_argument(text: str) -> str:
    """Quote one argument. Double quotes work on Windows too, but a shell expands signs in them."""
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'


def _format(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return shlex.quote(value) if isinstance(value, str) else str(value).removesuffix(".0")


# ---- Checks ----


def unchecked(_name: str, value: object) -> object:
    """The check of an option that is checked together with others, in `__post_init__`."""
    return value


def whole_number(low: int, high: int) -> Check:
    """The check of a whole number."""
    return lambda name, value: require_whole(
        name, str(value).lower() if isinstance(value, bool) else value, low, high
    )


def number_between(low: float, high: float, unit: str) -> Check:
    """The check of any number."""

    def check(name: str, value: Any) -> float:
        if not is_between(value, low, high):
            raise LifesimError(f"{name} must be from {low} to {high} {unit}, not {value!r:.40}")
        return float(value)

    return check


def true_or_false(name: str, value: object) -> bool:
    """The check of a switch."""
    if not isinstance(value, bool):
        raise LifesimError(f"{name} must be true or false, not {value!r:.40}")
    return value


def is_between(value: object, low: float, high: float) -> bool:
    """Whether it is a number in the range."""
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def inclusive_range(
    first: float | str, last: float | str, step: float | str, most: int
) -> list[Fraction]:
    """From the first to the last, both included. Exact, so that three steps of 0.1 make 0.3."""
    start, stop, gap = (Fraction(str(it)) for it in (first, last, step))
    if gap <= 0 or stop < start:
        raise LifesimError("a range needs a step above 0, and an end no less than its start")
    if (count := (stop - start) // gap + 1) > most:
        raise LifesimError(f"a range has at most {most:,} values")
    return [start + taken * gap for taken in range(count)]
