"""Numbers, dates and lists as the current language writes them. Digits are always 0 to 9."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal, localcontext

from lifesim.english import join_with_and, round_half_up, with_commas
from lifesim.words.catalogue import current

LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"


def number(value: float, places: int | None = 0, grouped: bool = True) -> str:
    """Format a number: 1,256 or 0.30, which in German is 1.256 or 0,30.

    If `places` is None, it gets as many decimal places as it needs.
    """
    if places is None:
        needed = 0 if isinstance(value, int) else Decimal(f"{value:.12g}").as_tuple().exponent
        places = max(0, -int(needed))
    english = with_commas(value, places)
    locale = current().locale
    if not locale:
        return english if grouped else english.replace(",", "")
    pattern = locale.decimal_formats[None].pattern
    return _localize(Decimal(english.replace(",", "")), pattern, places, grouped)


def rounded(value: float, digits: int) -> str:
    """Format to so many significant digits, with an exponent if need be. Group from 10,000 on."""
    nearest = float(round_half_up(value, digits - 1 - Decimal(value).adjusted()))
    leading, e, power = f"{nearest:.{digits}g}".partition("e")
    return number(float(leading), None, grouped=abs(value) >= 10_000) + e + power


def percent(share: float, places: int = 0) -> str:
    """Format a share as a percentage: 0.3 is 30%."""
    exact = round_half_up(share, places + 2)
    locale = current().locale
    if not locale:
        return f"{exact:.{places}%}"
    return _localize(exact, locale.percent_formats[None].pattern, places)


def with_noun(count: int, singular: str, plural: str = "") -> str:
    """Return a count with an author's own noun, which is not translated."""
    if count == 1:
        return f"{number(count, None)} {singular}"
    return f"{number(count, None)} {plural or singular + 's'}"


def joined(items: Iterable[str]) -> str:
    """Join items as a sentence does: a, b and c."""
    locale = current().locale
    if not locale or current().is_english:
        return join_with_and([*items])
    from babel.lists import format_list

    return format_list([*items], locale=locale)


def date(day: datetime.date) -> str:
    """Format a date in full: 3 March 2026."""
    from babel.dates import format_date

    return format_date(day, "long", current().locale or "en_GB")


def date_and_time(moment: datetime.date) -> str:
    """Format the date, and then the time of day unless that is midnight."""
    if not isinstance(moment, datetime.datetime) or moment.time() == datetime.time():
        return date(moment)
    clock = moment.timetz().isoformat("auto" if moment.second or moment.microsecond else "minutes")
    return f"{date(moment)}, {clock}"


def _localize(exact: Decimal, pattern: str, places: int, grouped: bool = True) -> str:
    """Format a number that is rounded already, so that every language shows the same digits."""
    from babel.numbers import format_decimal, get_decimal_symbol, get_group_symbol

    digits = "0." + "0" * places if places else "0"
    pattern = re.sub(r"0(\.#+)?", digits, pattern)
    with localcontext(prec=len(f"{exact:f}") + places + 3):
        text = format_decimal(exact, pattern, "en", group_separator=grouped)
    # Babel would take the two marks of Swiss 1'000'000 for quotes in the pattern, and drop them.
    locale = current().locale
    symbols = {ord(","): get_group_symbol(locale), ord("."): get_decimal_symbol(locale)}
    if current().direction == "rtl":  # or the sign is drawn on the right of the digits
        symbols[ord("-")] = f"{LEFT_TO_RIGHT}-"
    return text.translate(symbols)
