"""A Reaction: what becomes of ships that meet each other, or objects that repeat."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lifesim.analysis.census.names import name_of
from lifesim.analysis.identify.listing import listing, mention
from lifesim.core.cells import Box
from lifesim.core.rule import Rule
from lifesim.words import t, tn

ReactionKind = Literal["synthesis", "eater", "reflector", "converter"]


@dataclass(frozen=True)
class Reaction:
    """What arrives and what comes of it. docs/identify.md defines each field."""

    kind: ReactionKind
    rule: Rule
    inputs: dict[str, int] = field(hash=False)  # by apgcode
    outputs: dict[str, int] = field(hash=False)
    turn: int | None = None  # degrees
    repeat_time: int | None = None
    beat: int = 1  # the gaps that `repeat_time` speaks of are the multiples of this
    is_tightest: bool = False  # `repeat_time` is as close as the ships can fly
    # Of the eater, reflector or converter alone, without its ships, at generation 0.
    cells: int | None = field(default=None, compare=False)
    bounding_box: Box | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.verdict

    @property
    def arriving(self) -> str:
        """Its inputs, in words."""
        return listing(self.inputs, self.rule)

    @property
    def leaving(self) -> str:
        """Its outputs, in words."""
        return listing(self.outputs, self.rule)

    @property
    def verdict(self) -> str:
        """What it does, in a sentence or two."""
        does = self._deed(None if self.is_tightest else self.repeat_time)
        if self.is_tightest:
            return t(
                "{deed} Ships may follow as closely as they can fly, {gap} generations apart.",
                deed=does,
                gap=self.repeat_time,
            )
        if self.beat == 1:
            return does
        return t("{deed} Ships must keep to its period of {period}.", deed=does, period=self.beat)

    def _deed(self, time: int | None) -> str:
        ships, made = mention(self.inputs, self.rule), mention(self.outputs, self.rule)
        it = {"ships": ships, "made": made, "turn": self.turn}
        match self.kind:
            case "eater" if time:
                return tn(
                    "It eats {ships}, ready again after {n} generation.",
                    "It eats {ships}, ready again after {n} generations.",
                    time,
                    **it,
                )
            case "eater":
                return t("It eats {ships}.", **it)
            case "reflector" if time:
                return tn(
                    "It reflects {ships} by {turn}°, ready again after {n} generation.",
                    "It reflects {ships} by {turn}°, ready again after {n} generations.",
                    time,
                    **it,
                )
            case "reflector":
                return t("It reflects {ships} by {turn}°.", **it)
            case "converter" if time:
                return tn(
                    "It converts {ships} into {made}, ready again after {n} generation.",
                    "It converts {ships} into {made}, ready again after {n} generations.",
                    time,
                    **it,
                )
            case "converter":
                return t("It converts {ships} into {made}.", **it)
        if sum(self.outputs.values()) == 1 and (name := name_of(min(self.outputs), self.rule)):
            return t("It is a synthesis of the {name} from {ships}.", name=name, **it)
        return t("It is a synthesis of {made} from {ships}.", **it)

    def summary(self) -> dict[str, Any]:
        """The object under `reaction` in the JSON."""
        keys = "kind", "inputs", "outputs", "turn", "repeat_time"
        return {key: getattr(self, key) for key in keys}
