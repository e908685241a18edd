"""What a search came to."""

from dataclasses import dataclass
from typing import Any, Literal

from lifesim.analysis.search.questions import Question, Rewinding
from lifesim.core.pattern import Pattern
from lifesim.core.spec import Cell
from lifesim.errors import LifesimError

Outcome = Literal["found", "none", "undecided"]
NO_TRUTH_VALUE = 'a search is neither true nor false; test its outcome, as in outcome == "found"'


@dataclass(frozen=True, repr=False)
class Search:
    """The answer of `lifesim.rewind` or `lifesim.find`.

    `outcome` is "found", "none" (proved, within the bounds that `verdict` states) or "undecided".
    `conflicts` is how much of the budget it took.
    """

    outcome: Outcome
    conflicts: int
    _question: Question
    _cells: tuple[Cell, ...] | None
    _box_has_parent: bool | None  # with all outside it free. None if that was not decided

    @property
    def pattern(self) -> Pattern | None:
        """What was found. An undecided search for the fewest or most cells has its best so far."""
        return None if self._cells is None else Pattern(self._cells, self.rule)

    @property
    def population(self) -> int | None:
        """How many cells that has."""
        return None if self._cells is None else len(self._cells)

    @property
    def rle(self) -> str | None:
        """The same pattern as text."""
        return pattern.to_rle() if (pattern := self.pattern) else None

    @property
    def rule(self) -> str:
        """The rule that was searched."""
        return str(self._question.rule)

    @property
    def orphan(self) -> bool:
        """Whether the pattern to rewind was proved to be a Garden of Eden."""
        return self._box_has_parent is False

    @property
    def verdict(self) -> str:
        """The outcome in words, with the bounds that it holds within."""
        from lifesim.words.searches import search_verdict

        return search_verdict(self._question, self.outcome, self.population, self._box_has_parent)

    def summary(self) -> dict[str, Any]:
        """What the command prints with --json."""
        keys = ["outcome", "population", "rle", "verdict", "rule", "conflicts"]
        keys += ["orphan"] * isinstance(self._question, Rewinding)
        return {key: getattr(self, key) for key in keys}

    @property
    def is_orphan_decided(self) -> bool:
        """Whether `orphan` is proved, one way or the other."""
        return self._cells is not None or self._box_has_parent is not None

    def __bool__(self) -> bool:
        raise LifesimError(NO_TRUTH_VALUE)

    def __repr__(self) -> str:
        return f"<Search: {self.verdict}>"
