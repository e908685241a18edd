"""A run's summary in plain words, the same in the terminal, on charts and on pages."""

from collections.abc import Mapping, Sequence
from math import gcd
from typing import Any

from lifesim.analysis.study import Study
from lifesim.core.spec import UNNAMED, RunSpec, is_bounded
from lifesim.words.formats import joined, number
from lifesim.words.messages import Phrase, later, t, tn

Summary = Mapping[str, Any]  # what Run.summary() gives


def title_of(spec: RunSpec) -> str:
    """Return what to call a run within a sentence."""
    if spec.source == "soup":
        return t("soup {seed}", seed=str(spec.seed))
    if spec.credit.name:
        return spec.credit.name
    return t("a pattern") if spec.pattern == UNNAMED else spec.pattern


def outcome(study: Study) -> Phrase:
    """Return how a run ended, as a short phrase for any language."""
    if identity := study.growing:
        return _growing_outcome(identity.kind, identity.growth, identity.period)
    fate = study.fate
    period, at = fate.period, fate.start
    match fate.kind:
        case "open":
            return later("No repeat yet")
        case "settled":
            return later("Settles at generation {at} (observed)", at=at)
        case "fleet":
            return later("A fleet of spaceships from generation {at} (observed)", at=at)
        case "died":
            return later("Died out at generation {at}", at=at)
        case "still":
            return later("Still life from generation {at}", at=at)
        case "spaceship" if period:
            return later(
                "Period {period} from generation {at}, moving at {speed}",
                period=period,
                at=at,
                speed=format_speed(fate.displacement, period),
            )
    return later("Period {period} from generation {at}", period=period, at=at)


def _growing_outcome(kind: str, growth: str, period: int | None) -> Phrase:
    """Return the outcome of a run that has no repeat because it grows for ever."""
    match kind, growth:
        case "gun", _:
            return later("Gun of period {period}", period=period)
        case "puffer", _:
            return later("Puffer of period {period}", period=period)
        case "rake", _:
            return later("Rake of period {period}", period=period)
        case _, "linear":
            return later("Keeps growing (linear growth)")
    return later("Keeps growing (quadratic growth)")


def format_speed(displacement: Sequence[int], period: int) -> str:
    """Return a speed in lowest terms: c/4, 2c/7, or (2,1)c/6 for an oblique ship."""
    divisor = gcd(*displacement, period)
    less, more = sorted(abs(cells) // divisor for cells in displacement)
    distance = "c" if more == 1 else f"{more}c"
    if 0 < less < more:
        distance = f"({more},{less})c"
    return distance if period == divisor else f"{distance}/{period // divisor}"


def speed(run: Summary) -> str:
    """Return the speed of a run that is a spaceship."""
    return format_speed(run["displacement"], run["period"])


def stride(run: Summary) -> str:
    """Return how far a spaceship moves in a period, such as "1 cell right and 1 cell down"."""
    right, down = run["displacement"]
    moves = (
        (right > 0, tn("{n} cell right", "{n} cells right", right)),
        (right < 0, tn("{n} cell left", "{n} cells left", -right)),
        (down > 0, tn("{n} cell down", "{n} cells down", down)),
        (down < 0, tn("{n} cell up", "{n} cells up", -down)),
    )
    return joined(move for is_made, move in moves if is_made)


def place(run: Summary) -> str:
    """Return the run's space in words, such as "the unbounded plane"."""
    if not is_bounded(run["edges"]):
        return t("the unbounded plane")
    size = f"{number(run['width'])} × {number(run['height'])}"
    if run["edges"] == "wrap":
        return t("a grid of {size} with wrapped edges", size=size)
    return t("a grid of {size} with dead edges", size=size)


def edges(kind: str) -> str:
    """Return the word for a kind of edge, as the label of a chart's line."""
    return {"wrap": t("wrapped"), "dead": t("dead"), "plane": t("plane")}[kind]
