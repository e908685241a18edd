"""What a page's Jinja leaves behind for later, so that Markdown never sees a value or a figure."""

import datetime
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from numbers import Integral, Real
from typing import ClassVar

from markupsafe import Markup
from pydantic_core.core_schema import CoreSchema, custom_error_schema, is_instance_schema

from lifesim import words
from lifesim.errors import LifesimError
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.language.html.maths import as_text
from lifesim.words.formats import date_and_time

# Private-use characters, which a page's own text is cleared of.
INLINE, BLOCK, END, NOTHING, LINE, MATHS, MATHS_END, PROSE = map(chr, range(0xE000, 0xE008))
LINE_MARK = re.compile(f"{LINE}(\\d+){END}")  # where in the page's file the text that follows is
PLACEHOLDER = re.compile(f"[{INLINE}{BLOCK}](\\d+){END}")


class PageType:
    """A class that a page function's parameter can be annotated with."""

    type_name: ClassVar[str] = "something else"  # as in "the argument should be a run"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        """Have pydantic check only the class, and not a dataclass's fields."""
        schema = is_instance_schema(cls)
        return custom_error_schema(schema, "page_type", custom_error_message=cls.type_name)


class Insert(PageType):
    """Something that goes into the page's HTML after its Markdown is rendered."""

    is_block: ClassVar[bool] = False

    @property
    def plain(self) -> str:
        """What stands for it where no HTML can go. It may hold placeholders."""
        return ""

    def shown_runs(self) -> list[ListedRun]:
        """The runs that it shows or links to."""
        return []


@dataclass
class Text(Insert):
    """A value, shown just as it is."""

    text: str

    @property
    def plain(self) -> str:
        return self.text


class Code(Text):
    """Code in a sentence."""


@dataclass
class CodeBlock(Insert):
    """Code between paragraphs."""

    is_block = True

    code: str
    language: str


@dataclass
class TexFormula(Insert):
    """TeX, with its values in place."""

    tex: str
    is_displayed: bool
    line: int

    @property
    def plain(self) -> str:
        try:
            return as_text(self.tex)
        except LifesimError:  # which is reported when it is set
            return self.tex


@dataclass
class Anchor(Insert):
    """A {#name}. In a heading it names the heading."""

    name: str
    is_taken: bool = False


class TypedText(str):
    """Text that knows which parts of it the page's author typed. Only those are Markdown."""

    @cached_property
    def _parts(self) -> tuple[object, ...]:
        return (self[:],)  # Jinja's `format` makes one of these with no parts given

    @classmethod
    def of(cls, *parts: object) -> "TypedText":
        """The parts joined. A `Markup` part is one that was typed."""
        written = cls("".join(map(str, parts)))
        # Kept flat, or text that a loop adds to would nest as deep as the loop is long.
        each = (it._parts if isinstance(it, TypedText) else (it,) for it in parts if it != "")
        written._parts = tuple(chain.from_iterable(each))
        return written

    @classmethod
    def typed(cls, text: str, line: int) -> "TypedText":
        """Text in quotes, which starts on this line."""
        written = cls(text)
        written._parts = (Markup(mark_lines(strip_markers(text), line)),)
        return written


class PlainNumber(int):
    """A number that names a thing, as a seed or a year does. It prints without separators."""


class MissingValue(LifesimError):
    """A value that is missing was needed."""


class Inserts:
    """The inserts of one page, each with the placeholder that stands for it."""

    def __init__(self) -> None:
        self.all: list[Insert] = []

    def placeholder(self, insert: Insert) -> str:
        """Keep an insert."""
        self.all.append(insert)
        return f"{BLOCK if insert.is_block else INLINE}{_numeral(len(self.all) - 1)}{END}"

    def markdown(self, value: object) -> str:
        """The value as it stands in the page's Markdown."""
        if isinstance(value, Markup):
            return str(value)
        if isinstance(value, TypedText):
            return "".join(map(self.markdown, value._parts))
        if isinstance(value, Insert):
            return self.placeholder(value)
        if isinstance(value, list | tuple | range):
            return self.markdown(join_parts(value, ", "))
        if type(value) is dict:  # a census has words of its own
            return self.markdown([TypedText.of(key, Markup(": "), it) for key, it in value.items()])
        return self.placeholder(Text(strip_markers(text))) if (text := format_value(value)) else ""

    def plain(self, markdown: str) -> str:
        """The text with its values put back, for where no HTML can go."""
        return PLACEHOLDER.sub(
            lambda it: self.plain(self.all[int(it[1])].plain), LINE_MARK.sub("", markdown)
        )


def mark_lines(text: str, line: int) -> str:
    """The text with the lines of its links and rows marked, for any message about them."""
    return "\n".join(
        re.sub(r"(?=[\[|])", line_mark(number), each, count=1)
        for number, each in enumerate(text.split("\n"), line)
    )


def line_mark(line: int) -> str:
    """What LINE_MARK finds."""
    return f"{LINE}{_numeral(line)}{END}"


def _numeral(number: int) -> str:
    """In digits that int() reads, and that a page's `replace` or `title` will not touch."""
    return "".join(chr(0x1D7CE + int(digit)) for digit in str(number))


def strip_markers(text: str) -> str:
    """The text without the characters that we mark it with."""
    return re.sub(f"[{INLINE}-{PROSE}\0]", "\ufffd", text)


def join_parts(items: Iterable[object], between: object) -> TypedText:
    """The items with something between each two."""
    return TypedText.of(*[part for item in items for part in (between, item)][1:])


def is_missing(value: object) -> bool:
    """Whether the value is none, or NaN, which is how arrays and data frames write none."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def format_value(value: object) -> str:
    """A value as a reader sees it: numbers have separators."""
    if is_missing(value):
        raise MissingValue("this has no value")
    if isinstance(value, bool):
        return words.t("true") if value else words.t("false")
    if isinstance(value, datetime.date):
        return date_and_time(value)
    if isinstance(value, Integral):
        return str(int(value)) if isinstance(value, PlainNumber) else words.number(int(value))
    if isinstance(value, Real):
        number = float(value)
        if 0 < abs(number) < 0.01:
            return words.rounded(number, 3)
        decimals = words.with_commas(number, 4).partition(".")[2].rstrip("0")
        return words.number(number, len(decimals))
    if callable(value) and not isinstance(value, str | dict):  # a run's `pattern` and `census`
        name = getattr(value, "__name__", "it")
        raise LifesimError(f"{name} is a function; call it with brackets, as in {name}(...)")
    return str(value)
