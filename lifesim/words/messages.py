"""Translate a message, and fill its places."""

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
    """A whole sentence or label in the current language: `t("Soup {seed}", seed="7")`."""
    return fill_placeholders(current().form(message), values)


def tn(one: str, many: str, n: int, /, **values: object) -> str:
    """The same, in the form for a count, which fills the place `{n}`."""
    return fill_placeholders(current().form(one, many, n), {"n": n, **values})


def later(message: str, /, **values: object) -> Phrase:
    """As `t`, for a constant or for a fact that pages in several languages share."""
    return Phrase(message, None, tuple(values.items()))


def later_n(one: str, many: str, n: int, /, **values: object) -> Phrase:
    """As `tn`, likewise."""
    return Phrase(one, many, (("n", n), *values.items()))


def fill_placeholders(
    form: str, values: Mapping[str, object], safe: Callable[[object], str] = str
) -> str:
    """A number is written as the language writes it. All else goes through `safe`."""

    def shown(value: object) -> str:
        if isinstance(value, Integral):
            return number(int(value))
        return number(value, None) if isinstance(value, float) else safe(value)

    parts = PLACEHOLDER.split(form)
    return "".join(shown(values[it]) if n % 2 else safe(it) for n, it in enumerate(parts))
