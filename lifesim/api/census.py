"""A census as the library returns it: rows with names."""

from collections.abc import Mapping
from typing import NamedTuple

from lifesim.analysis.census.ash import commonest_first
from lifesim.core.rule import Rule
from lifesim.drawing import notebook_html
from lifesim.english import format_count
from lifesim.words.objects import object_name


class CensusRow(NamedTuple):
    """One kind of object. With no name of its own, it has its kind, such as "still life"."""

    name: str
    apgcode: str
    count: int  # type: ignore[assignment]  # in place of tuple's method


class Census(list[CensusRow]):
    """A list of `CensusRow`, commonest first. `pandas.DataFrame` takes it as it is."""

    def counts(self) -> dict[str, int]:
        """Return the count of each apgcode, as under `census` in the JSON."""
        return {row.apgcode: row.count for row in self}

    def _repr_html_(self) -> str:
        title = format_count(sum(row.count for row in self), "object")
        return notebook_html.card(
            title, tables=[notebook_html.HtmlTable(CensusRow._fields, self)] if self else []
        )


def named_census(counts: Mapping[str, int], rule: Rule) -> Census:
    """Name the objects of a count by apgcode."""
    ordered = commonest_first(counts).items()
    return Census(CensusRow(object_name(code, rule), code, count) for code, count in ordered)
