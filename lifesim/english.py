"""For the terminal and for error messages, which are English in any language."""

from collections.abc import Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Decimal, localcontext

_MAX_TITLE = 40


def round_half_up(number: float | Decimal, places: int = 0) -> Decimal:
    """Round a half away from zero, as schools do. A float counts as the digits that it prints."""
    exact = Decimal(number if isinstance(number, int | Decimal) else repr(float(number)))
    if not exact.is_finite():
        return exact
    with localcontext(prec=MAX_PREC, rounding=ROUND_HALF_UP):
        return exact.quantize(Decimal(1).scaleb(-places)) + 0  # adding zero turns -0 into 0


def with_commas(number: float | Decimal, places: int = 0) -> str:
    """1,256 or 0.30. A whole number keeps every digit, which it would not as a float."""
    return f"{round_half_up(number, places):,f}"


def format_count(number: int, singular: str, plural: str = "") -> str:
    """A number with its noun: 1 cell, 1,256 cells."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def join_with_and(items: Sequence[str]) -> str:
    """Items in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def truncate_name(name: str) -> str:
    """A user's name for something, cut to fit a repr."""
    return name if len(name) <= _MAX_TITLE else f"{name[: _MAX_TITLE - 1]}…"
