"""Translate a message, and fill its placeholders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral

from lifesim.words.catalogue import PLACEHOLDER, current
from lifesim.words.formats import number


@dataclass(frozen=True)
class Phrase:
    """A message and its values, to be worded by `str` once a language is known."""

    one: str
    many: str | None
    values: tuple[tuple[str, object], ...]

    def __str__(self) -> str:
        values = dict(self.values)
        count = values.get("n")
        form = current().form(self.one, self.many, count if isinstance(count, int) else 1)
        return fill_placeholders(form, values)


def t(message: str, /, **values: object) -> str:
    """Translate a whole sentence or label into the current language: `t("Soup {seed}", ...)`."""
    return fill_placeholders(current().form(message), values)


def tn(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate a message in the form for the count `n`, which also fills `{n}`."""
    return fill_placeholders(current().form(one, many, n), {"n": n, **values})


def later(message: str, /, **values: object) -> Phrase:
    """Return a message that is translated when `str` is called on it.

    It is for a constant, or for a fact that pages in several languages share.
    """
    return Phrase(message, None, tuple(values.items()))


def later_n(one: str, many: str, n: int, /, **values: object) -> Phrase:
    """Return a message with a count, which is translated when `str` is called on it."""
    return Phrase(one, many, (("n", n), *values.items()))


def fill_placeholders(
    form: str, values: Mapping[str, object], escape: Callable[[object], str] = str
) -> str:
    """Fill each {name}. A number is formatted for the language. All other text is escaped."""

    def format_value(value: object) -> str:
        if isinstance(value, Integral):
            return number(int(value))
        return number(value, None) if isinstance(value, float) else escape(value)

    parts = PLACEHOLDER.split(form)  # text and names, by turns
    return "".join(
        format_value(values[part]) if index % 2 else escape(part)
        for index, part in enumerate(parts)
    )
