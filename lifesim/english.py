"""Numbers and lists in English, for the terminal and errors, which are never translated."""

from collections.abc import Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Decimal, localcontext

_MAX_NAME_LENGTH = 40


def round_half_up(number: float | Decimal, places: int = 0) -> Decimal:
    """Round a half away from zero, as schools do. A float counts as the digits that it prints."""
    exact = Decimal(number if isinstance(number, int | Decimal) else repr(float(number)))
    if not exact.is_finite():
        return exact
    with localcontext(prec=MAX_PREC, rounding=ROUND_HALF_UP):
        return exact.quantize(Decimal(1).scaleb(-places)) + 0  # adding zero turns -0 into 0


def with_commas(number: float | Decimal, places: int = 0) -> str:
    """Format a number like 1,256 or 0.30. A large whole number keeps every digit."""
    return f"{round_half_up(number, places):,f}"


def format_count(number: int, singular: str, plural: str = "") -> str:
    """Return a number with its noun: 1 cell, 1,256 cells."""
    if number == 1:
        return f"{number:,} {singular}"
    return f"{number:,} {plural or singular + 's'}"


def join_with_and(items: Sequence[str]) -> str:
    """Join items as a sentence does: a, b and c."""
    all_but_last = ", ".join(items[:-1])
    return " and ".join(part for part in (all_but_last, *items[-1:]) if part)


def truncate_name(name: str) -> str:
    """Cut a user's name for something to fit a repr."""
    return name if len(name) <= _MAX_NAME_LENGTH else f"{name[: _MAX_NAME_LENGTH - 1]}…"
