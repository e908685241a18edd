"""What a pattern is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from lifesim.analysis import identify as analysis
from lifesim.api import views
from lifesim.api.patterns import Pattern, Source
from lifesim.api.runs import Run, film_of, run, spec_for
from lifesim.core.spec import RunSpec

_FILMED = 400  # generations, unless it has a lifespan or a long period to show


@dataclass(frozen=True, repr=False)
class Identity(analysis.Identity):
    """What a pattern is on the plane, from `lifesim.identify`. What does not apply is None.

    Attributes:
        kind: "still-life", "oscillator", "spaceship", "gun", "puffer", "rake", "dies",
            "settles", "grows" or "unknown".
        period: Of the oscillator, the ship, or the engine of a gun, puffer or rake.
        displacement: Of the same: (right, down) in each period.
        emits: For a gun, puffer or rake, the count of each apgcode in each period. None for a
            puffer whose smoke has not repeated.
        lifespan: For one that dies or settles, the generation at which it does.
        growth: "none", "linear", "quadratic" or "other", as observed.
        proved, observed: Sentences that say how the answer is known.

    `summary()` gives these and the rest of `lifesim identify --json`.
    """

    pattern: Pattern = field(default_factory=Pattern, compare=False)
    source: str = field(default="", compare=False)  # the pattern's name, or its file's

    def summary(self) -> dict[str, Any]:
        """The object that `lifesim identify --json` prints."""
        return {"pattern": self.source, **super().summary()}

    def _repr_html_(self) -> str:
        story = max(self.lifespan or 0, (self.periodic_from or 0) + 3 * (self.period or 0))
        filmed = run(self.pattern, generations=max(_FILMED, min(story, self.generations)))
        how = [f"Proved: {it}" for it in self.proved] + [f"Observed: {it}" for it in self.observed]
        return views.card(self.pattern.name or "Pattern", [self.verdict, *how], [film_of(filmed)])


def identify(
    pattern: Source, *, rule: str | None = None, budget: int = analysis.DEFAULT_BUDGET
) -> Identity:
    """Say what a pattern is on the plane, as `lifesim identify` does.

    Args:
        pattern: Anything that `lifesim.run` takes.
        rule: Such as "B36/S23" or "HighLife". By default the pattern's, or else B3/S23.
        budget: The most generations to run. A busy pattern gets fewer.
    """
    return next(identify_each([pattern], rule, budget))


def identify_each(patterns: Iterable[Source], rule: str | None, budget: int) -> Iterator[Identity]:
    """One after another. All are read first, so that a mistake in the last costs no time."""
    specs = [
        spec_for(it, None, RunSpec.density, RunSpec.seed, 0, "plane", rule, ()) for it in patterns
    ]
    for spec in specs:
        start = Run(spec).pattern(0)
        found = analysis.identify(start.cells, spec.rule, budget)
        yield Identity(**views.fields_of(found), pattern=start, source=spec.pattern)
