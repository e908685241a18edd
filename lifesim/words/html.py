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
        """Return the element around text that is not translated."""
        return self.start + Markup.escape(text) + self.end


def install_i18n(templates: Environment) -> None:
    """Give templates `t`, `tn` and `tag`, Jinja's `{% trans %}`, and the filters for numbers."""
    templates.add_extension("jinja2.ext.i18n")
    templates.policies["ext.i18n.trimmed"] = True
    templates.globals.update(t=t, tn=tn, tag=tag, gettext=_jinja_gettext, ngettext=_jinja_gettext)
    for name, format_value in _FILTERS.items():
        templates.filters[name] = _without_constant_folding(format_value)


def t(message: str, /, **values: object) -> Markup:
    """Translate a message as `words.t` does, and escape all but the values that are markup."""
    return _fill_html(current().form(message), values)


def tn(one: str, many: str, n: int, /, **values: object) -> Markup:
    """Translate a message with a count as `words.tn` does, and escape it as `t` does."""
    return _fill_html(current().form(one, many, n), {"n": n, **values})


def tag(name: str, /, **attributes: object) -> HtmlTag:
    """Make an element for a message: `t("Open {a}the lab{/a}.", a=tag("a", href=address))`."""
    pairs = (
        Markup(" {}" if value is True else ' {}="{}"').format(key, value)
        for key, value in attributes.items()
    )
    return HtmlTag(
        Markup("<{}{}>").format(name, Markup().join(pairs)), Markup("</{}>").format(name)
    )


def with_braces(message: str) -> str:
    """Convert the %(name)s placeholders that `{% trans %}` makes to the catalogue's {name}."""
    return re.sub(r"%\((\w+)\)s", r"{\1}", message).replace("%%", "%")


def _fill_html(form: str, values: Mapping[str, object]) -> Markup:
    filled = dict(values)
    for name, value in values.items():
        if isinstance(value, HtmlTag):
            filled[name], filled[f"/{name}"] = value.start, value.end
    return Markup(fill_placeholders(form, filled, Markup.escape))


def _jinja_gettext(one: str, many: str | None = None, count: int = 1) -> Markup:
    """Translate for `{% trans %}`. Jinja fills any placeholders itself, with `%`."""
    plural = with_braces(many) if many else many
    form = Markup.escape(current().form(with_braces(one), plural, count))
    if "%(" not in one + (many or ""):
        return form
    return Markup(PLACEHOLDER.sub(r"%(\1)s", str(form).replace("%", "%%")))


def _without_constant_folding(format_value: Callable[..., str]) -> Callable[..., str]:
    """Wrap a filter, or Jinja would work out `1000 | n` once, in the first page's language."""
    return pass_context(lambda _, *args, **kwargs: format_value(*args, **kwargs))
