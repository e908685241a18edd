"""Messages in HTML templates. A translation is text: only a template's own values are markup."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from jinja2 import Environment, pass_context
from markupsafe import Markup

from lifesim.words import formats
from lifesim.words.catalogue import PLACEHOLDER, current
from lifesim.words.messages import fill_placeholders

_FILTERS: dict[str, Callable[..., str]] = {
    "n": formats.number,
    "percent": formats.percent,
    "counted": formats.with_noun,
    "listed": formats.joined,
    "date": formats.date,
}


class HtmlTag(NamedTuple):
    """An element around part of a message, which has the places `{a}` and `{/a}` for it."""

    start: Markup
    end: Markup

    def __call__(self, text: object) -> Markup:
        """The element around text that is not translated."""
        return self.start + Markup.escape(text) + self.end


def install_i18n(templates: Environment) -> None:
    """Give templates `t`, `tn` and `tag`, Jinja's `{% trans %}`, and the filters for numbers."""
    templates.add_extension("jinja2.ext.i18n")
    templates.policies["ext.i18n.trimmed"] = True
    templates.globals.update(t=t, tn=tn, tag=tag, gettext=_for_jinja, ngettext=_for_jinja)
    for name, write in _FILTERS.items():
        templates.filters[name] = _unfolded(write)


def t(message: str, /, **values: object) -> Markup:
    """As `words.t`."""
    return _markup(current().form(message), values)


def tn(one: str, many: str, n: int, /, **values: object) -> Markup:
    """As `words.tn`."""
    return _markup(current().form(one, many, n), {"n": n, **values})


def tag(name: str, /, **attributes: object) -> HtmlTag:
    """`t("Open {a}the lab{/a}.", a=tag("a", href=address))`."""
    pairs = (
        Markup(" {}" if value is True else ' {}="{}"').format(key, value)
        for key, value in attributes.items()
    )
    return HtmlTag(
        Markup("<{}{}>").format(name, Markup().join(pairs)), Markup("</{}>").format(name)
    )


def with_braces(message: str) -> str:
    """The catalogue's form of a message that `{% trans %}` made."""
    return re.sub(r"%\((\w+)\)s", r"{\1}", message).replace("%%", "%")


def _markup(form: str, values: Mapping[str, object]) -> Markup:
    tags = {name: it for name, it in values.items() if isinstance(it, HtmlTag)}
    starts = {name: it.start for name, it in tags.items()}
    ends = {f"/{name}": it.end for name, it in tags.items()}
    return Markup(fill_placeholders(form, {**values, **starts, **ends}, Markup.escape))


def _for_jinja(one: str, many: str | None = None, count: int = 1) -> Markup:
    """Jinja fills the places itself, with `%`, if there are any."""
    form = Markup.escape(current().form(with_braces(one), many and with_braces(many), count))
    has_places = "%(" in one + (many or "")
    return Markup(PLACEHOLDER.sub(r"%(\1)s", str(form).replace("%", "%%"))) if has_places else form


def _unfolded(write: Callable[..., str]) -> Callable[..., str]:
    """Jinja would work out `1000 | n` once, in the language of whichever page came first."""
    return pass_context(lambda _, *given, **named: write(*given, **named))
