"""A search, as a page's text sees it."""

import shlex
from collections.abc import Collection

from lifesim.analysis.search import Question, Rewinding, Search, search
from lifesim.analysis.search.questions import DEFAULT_BUDGET, DEFAULT_MARGIN
from lifesim.analysis.search.result import NO_TRUTH_VALUE
from lifesim.core.rule import LIFE
from lifesim.errors import LifesimError
from lifesim.figures.figure import Drawn
from lifesim.jobs.cache import Job
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.run_values import RunValue, run_of_pattern
from lifesim.publish.language.evaluate.values import PatternValue, Value, offered

_FACTS = ("outcome", "verdict", "pattern", "population", "rle", "rule", "conflicts")


class SearchValue(Value):
    """A search. `target` is what it rewinds: a name from the library, or else the cells."""

    what = "the search"

    def __init__(
        self, page: Evaluation, question: Question, target: str | PatternValue = ""
    ) -> None:
        page.sandbox.budget.spend(1, "figures")
        self._page, self._question, self._target = page, question, target
        self._job = Job(make_search, (question,))
        page.want(self._job)

    def names(self) -> Collection[str]:
        if isinstance(self._question, Rewinding):
            return (*_FACTS, "orphan")
        return _FACTS

    def __bool__(self) -> bool:
        raise LifesimError(NO_TRUTH_VALUE)

    def fact(self, name: str) -> object:
        result = self._page.need(self._job).facts
        is_undecided = result.outcome == "undecided" and name in ("pattern", "population", "rle")
        if is_undecided or (name == "orphan" and not result.is_orphan_decided):
            raise LifesimError(f"the search has not decided its {name}; give it a larger budget")
        self._page.sandbox.budget.spend((result.population or 0) * (name in ("pattern", "rle")))
        return offered(getattr(result, name))

    def why_null(self, name: str) -> str:
        return f"the search's outcome is {self.fact('outcome')!r}"

    def reproduced(self) -> tuple[str, list[RunValue]]:
        """Its command, and the run whose pattern file that reads, if it reads one."""
        asked, target = self._question, self._target
        runs = [] if isinstance(target, str) else [run_of_pattern(self._page, target, {})]
        flags: list[tuple[str, object, object]]  # each with its value and its default
        if isinstance(asked, Rewinding):
            words = ["rewind", runs[0].spec.pattern if runs else str(target)]
            flags = [
                ("generations", asked.generations, 1),
                ("margin", asked.margin, DEFAULT_MARGIN),
            ]
        else:
            words = ["find"]
            flags = [
                ("period", asked.period, None),
                ("move", "{},{}".format(*asked.move), "0,0"),
                ("box", "{}x{}".format(*asked.size), None),
                ("symmetry", asked.symmetry, "none"),
            ]
        flags += [("rule", asked.rule, LIFE), ("budget", asked.budget, DEFAULT_BUDGET)]
        for name, value, default in flags:
            words += [f"--{name}", str(value)] * (value != default)
        words += ["--fewest"] * asked.fewest + ["--most"] * asked.most
        return shlex.join(["lifesim", *words]), runs


def make_search(question: Question) -> Drawn[Search]:
    """Run the solver."""
    return Drawn({}, search(question))
