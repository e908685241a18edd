"""The filters that a page has besides Jinja's, or in place of them."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import jinja2
from jinja2.filters import do_round

from lifesim import words
from lifesim.english import round_half_up
from lifesim.errors import LifesimError
from lifesim.publish.language.inserts import (
    MissingValue,
    TypedText,
    is_missing,
    join_parts,
)

_MAX_PLACES = 1_000


def _number_filter(name: str, format_number: Callable[..., object]) -> Callable[..., object]:
    """Return a filter that refuses a missing value, and an absurd number of places."""

    def checked(value: object, *arguments: object, **options: object) -> object:
        given = [*arguments, *options.values()]
        if any(isinstance(option, int) and abs(option) > _MAX_PLACES for option in given):
            raise LifesimError(f"a number can have {_MAX_PLACES:,} places")
        if name in ("n", "percent") and given and not isinstance(given[0], int):
            raise LifesimError(f"{name} takes a whole number of places, as in {name}(2)")
        if is_missing(value):
            raise MissingValue("this has no value")
        return format_number(value, *arguments, **options)

    return checked


def _round(value: float, precision: int = 0, method: str = "common") -> float:
    """Round as Jinja's filter does, except that a half goes away from zero."""
    if method != "common":
        return do_round(value, precision, method)  # type: ignore[arg-type]
    result = round_half_up(value, precision)
    return int(result) if isinstance(value, int) else float(result)


def _list_in_words(items: Iterable[object]) -> TypedText:
    """Return "a, b and c" in the page's language. The items stay apart, as some are not text."""
    values = list(items)
    layout = words.joined(f"{{{index}}}" for index in range(len(values)))
    pieces = re.split(r"\{(\d+)\}", layout)  # separators and indexes, in turn
    parts = (values[int(piece)] if place % 2 else piece for place, piece in enumerate(pieces))
    return TypedText.from_parts(*parts)


@jinja2.pass_environment
def _join(
    environment: jinja2.Environment,
    items: Iterable[object],
    d: object = "",  # Jinja's name for the separator
    attribute: str | None = None,
) -> TypedText:
    """Join as Jinja's filter does, but keep apart what the author typed and what is a value."""
    if attribute:
        items = [environment.getitem(item, attribute) for item in items]
    return join_parts(items, d)


def _refuse_escaping(_: object) -> NoReturn:
    raise LifesimError("values are shown as text already, so leave this filter out")


FILTERS: dict[str, Any] = {
    "n": _number_filter("n", words.number),
    "percent": _number_filter("percent", words.percent),
    "counted": _number_filter("counted", words.with_noun),
    "round": _number_filter("round", _round),
    "listed": _list_in_words,
    "join": _join,
    **dict.fromkeys(("e", "escape", "forceescape"), _refuse_escaping),
}
