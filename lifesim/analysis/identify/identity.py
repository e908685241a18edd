"""An Identity: what a pattern is, and how we know."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lifesim.analysis.identify.listing import listing
from lifesim.analysis.identify.reaction import Reaction
from lifesim.core.cells import Box
from lifesim.core.pattern import Pattern
from lifesim.core.rule import Rule
from lifesim.core.run import simulate
from lifesim.core.spec import RunSpec
from lifesim.words import Phrase, format_speed, t, tn

Kind = Literal[
    "still-life",
    "oscillator",
    "spaceship",
    "gun",
    "puffer",
    "rake",
    "dies",
    "settles",
    "grows",
    "unknown",
]
Growth = Literal["none", "linear", "quadratic", "other"]
Shift = tuple[int, int]  # right, down


@dataclass(frozen=True, repr=False)
class Identity:
    """What a pattern is on the plane, from `lifesim.identify`. What does not apply is None.

    Attributes:
        kind: "still-life", "oscillator", "spaceship", "gun", "puffer", "rake", "dies",
            "settles", "grows" or "unknown".
        period: Of the oscillator, the ship, or the engine of a gun, puffer or rake.
        displacement: Of the same: (right, down) in each period.
        emits: For a gun, puffer or rake, the count of each apgcode in each period. None for a
            puffer whose smoke has not repeated.
        lifespan: For one that dies or settles, the generation at which it does.
        reaction: For ships that meet something, its `kind`, `inputs`, `outputs`, `turn` and
            `repeat_time`.
        growth: "none", "linear", "quadratic" or "other", as observed.

    `summary()` gives these and the rest of `lifesim identify --json`.
    """

    kind: Kind
    growth: Growth
    rule: Rule
    cells: int  # alive at generation 0
    bounding_box: Box  # at generation 0
    generations: int  # how far it was run
    period: int | None = None  # of the oscillator, the ship or the engine
    displacement: Shift | None = None  # of the same, in each period
    emits: dict[str, int] | None = field(default=None, hash=False)  # by apgcode, in each period
    stream_period: int | None = None  # of the output alone: less for a pseudo-period gun
    full_period: int | None = None  # of the engine and its eaters, which may take twice as long
    lifespan: int | None = None
    final_population: int | None = None  # at the end of the lifespan
    final_period: int | None = None  # of what is left, if it repeats as a whole
    fleet: bool = False  # what is left is nothing but spaceships
    ash: dict[str, int] | None = field(default=None, hash=False)  # what is left, by apgcode
    reaction: Reaction | None = None
    heat: float | None = None  # cells that change in a generation, on average
    volatility: float | None = None  # of the cells that are ever alive, the share that change
    apgcode: str | None = None
    periodic_from: int | None = None  # the generation from which `period` holds
    engine_box: Box | None = None  # around what has that period, at that generation
    _proved: tuple[Phrase, ...] = ()
    _observed: tuple[Phrase, ...] = ()
    _start: RunSpec | None = field(default=None, compare=False)  # if a caller named one

    def __repr__(self) -> str:
        return f"<Identity: {self.verdict}>"

    def _repr_html_(self) -> str:
        from lifesim.api.notebook import identity_view

        return identity_view(self)

    @property
    def pattern(self) -> Pattern:
        """The cells that were identified."""
        return simulate(replace(self._start, generations=0)).pattern() if self._start else Pattern()

    @property
    def source(self) -> str:
        """The pattern's name, or its file's."""
        return self._start.pattern if self._start else ""

    @property
    def proved(self) -> tuple[str, ...]:
        """Sentences that say what is certain."""
        return tuple(map(str, self._proved))

    @property
    def observed(self) -> tuple[str, ...]:
        """Sentences that say what was only seen to hold."""
        return tuple(map(str, self._observed))

    @property
    def speed(self) -> str | None:
        """Such as "c/2 orthogonal", where c is one cell a generation. None if it stays put."""
        if not (self.period and self.displacement and any(self.displacement)):
            return None
        speed = format_speed(self.displacement, self.period)
        right, down = map(abs, self.displacement)
        if not (right and down):
            return t("{speed} orthogonal", speed=speed)
        if right == down:
            return t("{speed} diagonal", speed=speed)
        return t("{speed} oblique", speed=speed)

    @property
    def verdict(self) -> str:
        """The whole answer in a sentence or two."""
        it = {
            "period": self.period,
            "speed": self.speed,
            "output": self.output,
            "at": self.lifespan,
        }
        left = self.final_population or 0
        match self.kind:
            case "still-life":
                return tn("A still life of {n} cell.", "A still life of {n} cells.", self.cells)
            case "oscillator":
                return t("An oscillator of period {period}.", **it)
            case "spaceship":
                return t("A spaceship of period {period} that moves at speed {speed}.", **it)
            case "gun" if self.stream_period == self.period:
                return t("A gun of period {period} that emits {output} in each period.", **it)
            case "gun":
                return t(
                    "A gun of period {period} that emits {output} in each period, "
                    "in a stream of period {stream}.",
                    stream=self.stream_period,
                    **it,
                )
            case "puffer" if not self.emits:
                return tn(
                    "A puffer that moves at speed {speed}. Its engine has period {period}, "
                    "but its smoke has not repeated in {n} generation.",
                    "A puffer that moves at speed {speed}. Its engine has period {period}, "
                    "but its smoke has not repeated in {n} generations.",
                    self.generations,
                    **it,
                )
            case "puffer":
                return t(
                    "A puffer of period {period} that moves at speed {speed} "
                    "and leaves {output} in each period.",
                    **it,
                )
            case "rake":
                return t(
                    "A rake of period {period} that moves at speed {speed} "
                    "and emits {output} in each period.",
                    **it,
                )
            case "dies":
                return t("It dies out at generation {at}.", **it)
            case "settles" if self.reaction:
                return self.reaction.verdict
            case "settles" if self.fleet and self.final_period:
                return t("It is a spaceship from generation {at}.", **it)
            case "settles" if self.fleet:
                return t("It is a fleet of spaceships from generation {at}.", **it)
            case "settles" if (self.final_period or 1) > 1:
                return tn(
                    "It settles at generation {at}, with {n} cell "
                    "that repeats with period {period}.",
                    "It settles at generation {at}, with {n} cells "
                    "that repeat with period {period}.",
                    left,
                    at=self.lifespan,
                    period=self.final_period,
                )
            case "settles":
                return tn(
                    "It settles at generation {at}, with {n} cell.",
                    "It settles at generation {at}, with {n} cells.",
                    left,
                    **it,
                )
            case "grows" if self.growth == "linear":
                return t("It keeps growing, at a linear rate.")
            case "grows":
                return t("It keeps growing, at a quadratic rate.")
        return tn(
            "Not identified within {n} generation.",
            "Not identified within {n} generations.",
            self.generations,
        )

    @property
    def output(self) -> str:
        """What it emits in each period, in words."""
        return listing(self.emits or {}, self.rule)

    def summary(self) -> dict[str, Any]:
        """The object that `lifesim identify --json` prints."""
        return {
            **({"pattern": self.source} if self._start else {}),
            "kind": self.kind,
            "period": self.period,
            "displacement": self.displacement and list(self.displacement),
            "emits": self.emits,
            "lifespan": self.lifespan,
            "growth": self.growth,
            "stream_period": self.stream_period,
            "full_period": self.full_period,
            "verdict": self.verdict,
            "rule": str(self.rule),
            "cells": self.cells,
            "bounding_box": list(self.bounding_box),
            "speed": self.speed,
            "heat": self.heat,
            "volatility": self.volatility,
            "apgcode": self.apgcode,
            "final_population": self.final_population,
            "final_period": self.final_period,
            "fleet": self.fleet,
            "ash": self.ash,
            "reaction": self.reaction and self.reaction.summary(),
            "periodic_from": self.periodic_from,
            "engine_box": self.engine_box and list(self.engine_box),
            "generations": self.generations,
            "proved": list(self.proved),
            "observed": list(self.observed),
        }
