"""Expand a page's Jinja: strictly, safely, and to the end, whatever mistakes it holds."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MappingView
from datetime import date, time, timedelta
from functools import cache, partial, update_wrapper
from numbers import Number
from random import Random
from types import CodeType
from typing import Any, NoReturn

import jinja2
from jinja2 import nodes
from jinja2.filters import do_round
from jinja2.lexer import Lexer
from jinja2.runtime import LoopContext, Macro, TemplateReference
from jinja2.sandbox import safe_range
from jinja2.tests import TESTS
from jinja2.utils import Cycler, Namespace
from markupsafe import Markup

from lifesim import words
from lifesim.english import round_half_up
from lifesim.errors import LifesimError, did_you_mean
from lifesim.publish.config.mistakes import Mistakes
from lifesim.publish.language.evaluate.budget import (
    ITEM_SIZE,
    STEPS_FOR_OUR_CALL,
    TOO_DEEP,
    BudgetExceeded,
    MeteredEnvironment,
)
from lifesim.publish.language.evaluate.compiler import GuardingGenerator, Hooks
from lifesim.publish.language.evaluate.error_messages import (
    NO_COMPREHENSIONS,
    describe_value,
    explain_error,
    jinja_equivalent,
)
from lifesim.publish.language.evaluate.parser import SET_OPERATORS, PageParser, page_lexer
from lifesim.publish.language.evaluate.values import (
    Method,
    PatternValue,
    Series,
    Value,
    to_page_value,
)
from lifesim.publish.language.inserts import (
    NOTHING,
    Inserts,
    MissingValue,
    TypedText,
    format_value,
    is_missing,
    join_parts,
    strip_markers,
)
from lifesim.publish.language.parse.scanner import scan_page, scan_phrase
from lifesim.publish.language.parse.template_source import (
    Tag,
    extract_phrase,
    extract_spans,
    jinja_source,
    to_markdown,
)

_WHERE_NAMES_COME_FROM = "; each page declares its own runs, and text goes in quotes"
_STEPS_FOR_A_MISTAKE = 500  # finding a name to suggest is slow
_MAX_PLACES = 1_000
# A page can reach the public attributes of these, the facts of a `Value`, and nothing else.
_PLAIN_TYPES = (
    *(str, bytes, Number, date, time, timedelta, list, tuple, range, set, dict, MappingView),
    *(Namespace, Cycler, LoopContext, Macro),
)
_MAX_COMPILED_PAGES = 512
_MAX_UNREAD_TAGS = 50
_compiled_pages: dict[tuple[str, frozenset[str]], CodeType] = {}  # by their text and names
_DECLARED = re.compile(r"\{%\W*(?:set|for|macro)\s([\w\s,(]+?)(?:\sin\s|[^\w\s,(])")


class Skip(Exception):
    """An expression cannot be worked out, for a reason that is dealt with elsewhere."""


class Missing(jinja2.StrictUndefined):
    """A name, an attribute or an item that is not there."""

    def __init__(self, hint: str | None = None, *details: Any, **named: Any) -> None:
        super().__init__(hint, *details, **named)
        self._has_reason = bool(hint)  # the underscore hides it from pages


class Skipped(jinja2.StrictUndefined):
    """What such an expression gives. Using it skips the next, with no second message."""

    def __init__(self) -> None:
        super().__init__(exc=Skip)  # type: ignore[arg-type]


class Sandbox(MeteredEnvironment):
    """The Jinja of one page. Its public methods are the hooks that compiling.py puts in."""

    code_generator_class = GuardingGenerator

    def __init__(self, inserts: Inserts, mistakes: Mistakes) -> None:
        generator = Random(0)  # so that every build picks the same
        super().__init__(
            _FILTERS | {"random": lambda items: items[int(generator.random() * len(items))]},
            _COMPARISON_TESTS,
            undefined=Missing,
            autoescape=True,  # so that a macro's output is Markup, which marks it as typed
            keep_trailing_newline=True,
        )
        self._inserts, self._mistakes = inserts, mistakes
        self._null = ""  # why the last missing value was missing
        self._noted: dict[str, object] = {}
        self._claimed = "a claim"
        self._known: frozenset[str] = frozenset()
        self._tags: list[Tag] = []  # by the line of the template
        self._prose: list[str] = []
        self._operands: Collection[str] = ()  # the names before which | is an operator
        self._typed_text = cache(TypedText.typed)  # a long text may stand in a loop
        self.line = 0

        def claim(holds: object, why: object = "") -> Markup:
            return self._claim(holds, why)

        self.globals["claim"] = claim
        self.globals["range"] = update_wrapper(partial(safe_range), range, updated=())
        del self.globals["lipsum"]

    @property
    def lexer(self) -> Lexer:
        return page_lexer()

    def parse(
        self, source: str, name: str | None = None, filename: str | None = None
    ) -> nodes.Template:
        return PageParser(self, source, self._operands).parse()

    def expanded(self, text: str, names: Mapping[str, object], line: int = 0) -> str:
        """The text as Markdown, with a placeholder for each value, figure, formula and code.

        With a `line` it is a title that stands there, and otherwise the whole page.
        """
        text, complain = strip_markers(text), self._mistakes.add_at_line
        declared = re.findall(r"\w+", " ".join(_DECLARED.findall(text)))
        self._known = frozenset([*names, "claim", *declared])
        self._operands = self._known - (self.filters.keys() - {"e"})  # which is no use as a filter
        spans = (scan_phrase if line else scan_page)(text, self._known)
        template = self._compiled([*extract_spans(text, spans, line or 1, self._inserts, complain)])
        result = self.guarded(0, lambda: template.render(names)) if template else ""
        return "" if isinstance(result, Skipped) else to_markdown(result, self._inserts, complain)

    def markdown(self, value: object) -> str:
        """The value as it stands in the page's Markdown."""
        if isinstance(value, Namespace | Cycler | TemplateReference):
            raise LifesimError("this cannot be printed; ask for one of its parts")
        if not isinstance(value, Markup):
            size = self.budget.charge(value, allow_undefined=False)
            is_list = isinstance(value, Collection) and not isinstance(value, str)
            self.budget.spend(1 + size / ITEM_SIZE if is_list else 1)  # a step for each placeholder
            self.budget.spend(0 if is_list else size, "characters")
        text = self._inserts.markdown(value)
        if isinstance(value, Markup):  # a macro's, which was lifted with the page
            return text
        return extract_phrase(text, self.line, self._inserts, self._mistakes.add_at_line)

    def guarded(self, line: int, expression: Callable[[], Any]) -> Any:
        """The value of an expression on a line of the template, or else a note of its mistake."""
        line = self._tags[line].line
        outer, self.line = self.line, line
        if not outer:
            self._null, self._noted = "", {}  # a claim that was cut short leaves its values
        try:
            return expression()
        except Skip:
            self.budget.spend(STEPS_FOR_OUR_CALL if line else 0)
            return Skipped()
        except (BudgetExceeded, RecursionError) as error:
            overrun = error if isinstance(error, BudgetExceeded) else BudgetExceeded(TOO_DEEP)
            overrun.line = overrun.line or line or self._line_of(error)
            if line:  # only the whole page's guard has none
                raise overrun from None
            self._mistakes.add_at_line(overrun.line, str(overrun))
            return Skipped()
        except Exception as error:  # an author's expression can raise anything
            self._mistakes.add_at_line(line or self._line_of(error), self._explained(error))
            self.budget.spend(_STEPS_FOR_A_MISTAKE if line else 0)
            return Skipped()
        finally:
            self.line = outer if line else 0

    def shown(self, value: object) -> Markup:
        """What `{{ value }}` leaves in the text."""
        return Markup(self.markdown(self.defined(value)))

    def defined(self, value: Any) -> Any:
        """The value, if there is one."""
        if isinstance(value, jinja2.StrictUndefined):
            str(value)  # which raises its error
        if isinstance(value, jinja2.Undefined):  # an `if` with no `else`
            return ""
        return list(value) if isinstance(value, Iterator) else value

    def truth(self, value: object) -> bool:
        """Whether the test of an `if` holds. Some values, such as a search, refuse to say."""
        return bool(value)

    def or_blank(self, shown: Markup | Skipped) -> Markup:
        """What was shown, or nothing after a mistake."""
        return Markup() if isinstance(shown, Skipped) else shown

    def unless_skipped(self, value: Any) -> Any:
        """What `if` and `for` go by."""
        return () if isinstance(value, Skipped) else value

    def prose(self, number: int) -> Markup:
        """What stands between two tags."""
        return Markup(self._prose[number])

    def typed(self, text: str, line: int) -> TypedText:
        """Text in quotes."""
        return self._typed_text(text, self._tags[line].line)

    def concatenated(self, *parts: object) -> TypedText:
        """What ~ makes."""
        values = self.charged([*map(self.defined, parts)])
        self.budget.charge(text := TypedText.of(*values), weight=0)  # paid for, but may be too long
        return text

    def combined(self, sign: str, left: object, right: object) -> PatternValue:
        """What |, ^ or & makes."""
        both = self.charged([self.defined(left), self.defined(right)])
        if not (isinstance(left, PatternValue) and isinstance(right, PatternValue)):
            given = " and ".join(map(describe_value, both))
            raise LifesimError(f"{sign} goes between two patterns, not {given}")
        return left.combined(SET_OPERATORS[sign], right)

    def comparable(self, value: Any) -> Any:
        """Return one side of a comparison, unless it is or holds a missing value."""
        if isinstance(value, list | tuple):
            self.budget.charge(value, weight=0.1)  # so that the search below is bounded
        if _holds_missing(value):
            raise MissingValue("a missing value cannot be compared; test for it with `is none`")
        return value

    def noted(self, name: str, value: object) -> object:
        """A value in a claim."""
        self._noted[name] = value
        return value

    def claimed(self, typed: str, holds: object) -> object:
        """What a claim says, as it was typed."""
        self._claimed = typed
        return holds

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        is_plain = isinstance(obj, _PLAIN_TYPES) or obj is dict
        return is_plain and super().is_safe_attribute(obj, attr, value)

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Value):
            return self._fact(obj, attribute)
        if type(obj) is dict and attribute in obj:  # such as "values", which is also a method
            return obj[attribute]
        return self._explaining(super().getattr(obj, attribute), obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Value) and isinstance(argument, str):
            return self._fact(obj, argument)
        if argument is None:
            raise MissingValue("this has no value")
        return self._explaining(super().getitem(obj, self.defined(argument)), obj, argument)

    def _fact(self, obj: Value, name: str) -> object:
        if name in obj.cached_facts:
            return obj.cached_facts[name]
        if not obj.has(name):
            hint = (
                did_you_mean(name, obj.names())
                or f"; it has {', '.join(obj.names()) or 'no facts'}"
            )
            return self.undefined(f"{obj.what} has no {name!r}{hint}")
        if isinstance(obj, PatternValue) and name == "advanced":
            return Method(partial(obj.advanced, self.budget.charge_stepping), name)
        fact = self.charged(to_page_value(obj.fact(name), name))
        if fact is None:
            self._null = ": ".join(filter(None, [f"{name} has no value", obj.why_null(name)]))
        elif not isinstance(fact, list | dict):  # which the page could change
            obj.cached_facts[name] = fact
        return fact

    def _explaining(self, found: object, obj: object, name: object) -> object:
        if not isinstance(found, Missing) or found._has_reason:
            return found
        if obj is None:
            raise MissingValue("this has no value")
        if type(obj) is list and isinstance(name, str):
            ways = f'pick one of its items, as in [0], or all with | map(attribute="{name}")'
            return self.undefined(f"a list has no {name!r}; {ways}")
        hint = did_you_mean(str(name), map(str, obj)) if isinstance(obj, Mapping) else ""
        return self.undefined(f"there is no {describe_value(name)} in {describe_value(obj)}{hint}")

    def _claim(self, holds: object, why: object) -> Markup:
        noted, self._noted = self._noted, {}
        if isinstance(holds, str):
            raise LifesimError(
                "a claim in quotes is only text; write it like claim(run.period == 2)"
            )
        if is_missing(self.defined(holds)):
            raise MissingValue("claim takes true or false, and this has no value")
        if not isinstance(holds, bool):
            raise LifesimError(
                f"claim takes true or false, not {describe_value(holds)}; "
                "compare something, as in claim(run.period == 2)"
            )
        if not isinstance(why, str):
            raise LifesimError(
                f"claim takes one condition, and was also given {describe_value(why)}; "
                "join conditions with `and`"
            )
        if not holds:
            values = [f"{name} is {_quoted(value)}" for name, value in noted.items()]
            reasons = [", ".join(values), self._null, why]
            raise LifesimError(": ".join(filter(None, [f"{self._claimed} is false", *reasons])))
        return Markup(NOTHING)

    def _compiled(self, parts: list[str | Tag]) -> jinja2.Template | None:
        """The template without the expressions that do not parse, which are noted."""
        for _ in range(_MAX_UNREAD_TAGS):
            source, self._tags, self._prose = jinja_source(parts)
            try:
                code = self._code_of(source)
                return self.template_class.from_code(self, code, self.make_globals(None))
            except jinja2.TemplateSyntaxError as error:
                text, line = self._tags[min(error.lineno, len(self._tags) - 1)]
                self._mistakes.add_at_line(line, self._syntax_explained(error.message or ""))
                if not text.startswith("{{"):
                    break
                lines = range(line - text.count("\n"), line + 1)
                parts = [it for it in parts if it not in [(text, first) for first in lines]]
        return None

    def _code_of(self, source: str) -> CodeType:
        """Compiling is most of a page's time, and a preview builds again after every edit."""
        if not (code := _compiled_pages.get(key := (source, self._known))):
            if len(_compiled_pages) >= _MAX_COMPILED_PAGES:
                _compiled_pages.clear()
            tree = Hooks(self, self._tags, self._known).visit(self.parse(source))
            code = _compiled_pages[key] = self.compile(tree.set_environment(self))
        return code

    def _syntax_explained(self, message: str) -> str:
        if unknown := re.match(r"No (filter|test) named '(.*)'", message):
            known = self.filters if unknown[1] == "filter" else self.tests
            return f"there is no {unknown[1]} {unknown[2]!r}{did_you_mean(unknown[2], known)}"
        if re.search("unexpected char '[“”‘’]'", message):  # noqa: RUF001
            return 'use "straight quotes" between {{ and }}'
        if re.search(r"^truncated \\|^malformed \\|Unicode character", message):
            return "in quotes, write a backslash twice"
        if message.startswith("can't assign to"):
            return "only a name can be set"
        message = re.sub(r" at \d+$", "", message)  # a place in the template, not in the page
        if message.endswith("got 'for'"):
            return f"cannot read this: {NO_COMPREHENSIONS}"
        if message.endswith("got '='"):
            return "cannot read this: to compare two things, write =="
        if tag := re.match(r"Encountered unknown tag '(\w+)'", message):
            tags = ("if", "elif", "else", "endif", "for", "endfor", "set", "macro", "endmacro")
            return f"there is no tag {tag[1]!r}; the usual ones are {', '.join(tags)}"
        return f"cannot read this: {message.replace('end of print statement', '}}')}"

    def _explained(self, error: Exception) -> str:
        message = str(error)
        if isinstance(error, MissingValue) or (
            "NoneType" in message and not isinstance(error, LifesimError)
        ):
            return self._null or (
                message if isinstance(error, MissingValue) else "this has no value"
            )
        if unknown := re.fullmatch("'(.*)' is undefined", message):
            hint = (
                jinja_equivalent(unknown[1])
                or did_you_mean(unknown[1], self._known, cutoff=0.6)
                or _WHERE_NAMES_COME_FROM
            )
            return f"unknown name {unknown[1]!r}{hint}"
        return explain_error(error)

    def _line_of(self, error: Exception) -> int:
        frames, line = error.__traceback__, 0
        while frames:
            if frames.tb_frame.f_code.co_filename == "<template>":
                line = frames.tb_lineno
            frames = frames.tb_next
        return self._tags[min(line, len(self._tags) - 1)].line


def _quoted(value: object) -> str:
    if is_missing(value):
        return describe_value(None)
    is_plain = isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 200)
    return format_value(value) if is_plain else describe_value(value)


def _holds_missing(value: object) -> bool:
    if isinstance(value, list | tuple) and not isinstance(value, Series):
        return any(map(_holds_missing, value))
    return is_missing(value)


def _comparison_test(compare: Any) -> Callable[..., bool]:
    @jinja2.pass_environment
    def test(sandbox: Sandbox, left: object, right: object) -> bool:
        return bool(compare(sandbox.comparable(left), sandbox.comparable(right)))

    return test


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
    """Jinja's filter, except that a half rounds away from zero."""
    if method != "common":
        return do_round(value, precision, method)  # type: ignore[arg-type]
    result = round_half_up(value, precision)
    return int(result) if isinstance(value, int) else float(result)


def _listed(items: Iterable[object]) -> TypedText:
    each = [*items]
    parts = re.split(r"\{(\d+)\}", words.joined(f"{{{n}}}" for n in range(len(each))))
    return TypedText.of(*(each[int(it)] if n % 2 else it for n, it in enumerate(parts)))


@jinja2.pass_environment
def _join(
    sandbox: Sandbox, items: Iterable[object], d: object = "", attribute: str | None = None
) -> TypedText:
    return join_parts([sandbox.getitem(it, attribute) if attribute else it for it in items], d)


def _needless(_: object) -> NoReturn:
    raise LifesimError("values are shown as text already, so leave this filter out")


_FILTERS: dict[str, Any] = {
    "n": _number_filter("n", words.number),
    "percent": _number_filter("percent", words.percent),
    "counted": _number_filter("counted", words.with_noun),
    "round": _number_filter("round", _round),
    "listed": _listed,
    "join": _join,
    **dict.fromkeys(("e", "escape", "forceescape"), _needless),
}
_COMPARISON_TESTS = {
    name: _comparison_test(TESTS[name]) for name in ("==", "eq", "equalto", "!=", "ne", "in")
}
