"""Everything that turns a value into a reader's words. See docs/languages.md.

Templates get the names in `__all__`, except `load`, as `words.NAME`.
"""

from lifesim.english import format_count, join_with_and, truncate_name, with_commas
from lifesim.words.catalogue import ENGLISH, Language, current, load, speaking
from lifesim.words.formats import date, joined, number, percent, rounded, with_noun
from lifesim.words.messages import Phrase, later, later_n, t, tn
from lifesim.words.objects import object_count, object_kind, some_objects
from lifesim.words.verdicts import (
    Summary,
    edges,
    format_speed,
    outcome,
    place,
    speed,
    stride,
    title_of,
)

__all__ = [
    "ENGLISH",
    "Language",
    "Phrase",
    "Summary",
    "current",
    "date",
    "edges",
    "format_count",
    "format_speed",
    "join_with_and",
    "joined",
    "later",
    "later_n",
    "load",
    "number",
    "object_count",
    "object_kind",
    "outcome",
    "percent",
    "place",
    "rounded",
    "some_objects",
    "speaking",
    "speed",
    "stride",
    "t",
    "title_of",
    "tn",
    "truncate_name",
    "with_commas",
    "with_noun",
]  # fmt: skip
