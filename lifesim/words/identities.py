"""What a pattern is, in a reader's words."""

from dataclasses import replace

from lifesim.analysis.census.apgcode import common_name
from lifesim.analysis.identify.identity import Encounter, Evidence, Identification
from lifesim.words.messages import later, later_n, t, tn
from lifesim.words.objects import list_objects, mention_objects
from lifesim.words.verdicts import format_speed

_EVIDENCE = {
    "no repeat": later_n(
        "It was run for {n} generation, and no repeat was found.",
        "It was run for {n} generations, and no repeat was found.",
        0,
    ),
    "empty": later("No cell is alive at generation {at}."),
    "slower trail": later(
        "Something slower is at work on its trail, and falls ever further behind."
    ),
    "parts diverge": later_n(
        "Its parts repeat every {n} generation, but they move in different ways, "
        "and are not one engine and its loose output.",
        "Its parts repeat every {n} generations, but they move in different ways, "
        "and are not one engine and its loose output.",
        0,
    ),
    "parabola": later("Its population follows a parabola from generation {first} to {last}."),
    "front repeats": later(
        "Its front {rows} rows repeat, cell for cell, wherever they were compared "
        "from generation {first} to {last}."
    ),
    "smoke unsettled": later(
        "The smoke behind them has not repeated, so it might yet catch up and wreck them."
    ),
    "output repeats": later("Each object that it emits repeats when it is run alone."),
    "engine safe": later(
        "Nothing is on course to hit the engine or its output, so it should go on."
    ),
    "parts repeat": later("At generation {at}, every part of it repeats by itself."),
    "parts safe": later("No part is on course to hit another, so it should go on."),
    "pattern moves": later(
        "The pattern at generation {again} equals that of generation {at}, cell for cell, "
        "moved by ({x}, {y})."
    ),
    "pattern repeats": later(
        "The pattern at generation {again} equals that of generation {at}, cell for cell."
    ),
    "engine moves": later(
        "The engine at generation {again} equals that of generation {at}, cell for cell, "
        "moved by ({x}, {y})."
    ),
    "engine repeats but for catches": later(
        "The engine at generation {again} equals that of generation {at}, cell for cell, "
        "but for still lifes that its eaters hold in every other period."
    ),
    "engine repeats": later(
        "The engine at generation {again} equals that of generation {at}, cell for cell."
    ),
}


def evidence_sentence(evidence: Evidence) -> str:
    """Return the sentence for one thing that was proved or observed."""
    return str(replace(_EVIDENCE[evidence.name], values=tuple(evidence.numbers.items())))


def speed_of(identity: Identification) -> str | None:
    """Return a speed such as "c/2 orthogonal", or None if the pattern stays put."""
    if not (identity.period and identity.displacement and any(identity.displacement)):
        return None
    speed = format_speed(identity.displacement, identity.period)
    right, down = map(abs, identity.displacement)
    if not (right and down):
        return t("{speed} orthogonal", speed=speed)
    if right == down:
        return t("{speed} diagonal", speed=speed)
    return t("{speed} oblique", speed=speed)


def identity_verdict(identity: Identification) -> str:
    """Return the whole answer in a sentence or two."""
    values = {
        "period": identity.period,
        "speed": speed_of(identity),
        "output": list_objects(identity.emits or {}, identity.rule),
        "at": identity.lifespan,
    }
    left = identity.final_population or 0
    match identity.kind:
        case "still-life":
            return tn("A still life of {n} cell.", "A still life of {n} cells.", identity.cells)
        case "oscillator":
            return t("An oscillator of period {period}.", **values)
        case "spaceship":
            return t("A spaceship of period {period} that moves at speed {speed}.", **values)
        case "gun" if identity.stream_period == identity.period:
            return t("A gun of period {period} that emits {output} in each period.", **values)
        case "gun":
            return t(
                "A gun of period {period} that emits {output} in each period, "
                "in a stream of period {stream}.",
                stream=identity.stream_period,
                **values,
            )
        case "puffer" if not identity.emits:
            return tn(
                "A puffer that moves at speed {speed}. Its engine has period {period}, "
                "but its smoke has not repeated in {n} generation.",
                "A puffer that moves at speed {speed}. Its engine has period {period}, "
                "but its smoke has not repeated in {n} generations.",
                identity.generations,
                **values,
            )
        case "puffer":
            return t(
                "A puffer of period {period} that moves at speed {speed} "
                "and leaves {output} in each period.",
                **values,
            )
        case "rake":
            return t(
                "A rake of period {period} that moves at speed {speed} "
                "and emits {output} in each period.",
                **values,
            )
        case "dies":
            return t("It dies out at generation {at}.", **values)
        case "settles" if identity.reaction:
            return reaction_verdict(identity.reaction)
        case "settles" if identity.fleet and identity.final_period:
            return t("It is a spaceship from generation {at}.", **values)
        case "settles" if identity.fleet:
            return t("It is a fleet of spaceships from generation {at}.", **values)
        case "settles" if (identity.final_period or 1) > 1:
            return tn(
                "It settles at generation {at}, with {n} cell that repeats with period {period}.",
                "It settles at generation {at}, with {n} cells that repeat with period {period}.",
                left,
                at=identity.lifespan,
                period=identity.final_period,
            )
        case "settles":
            return tn(
                "It settles at generation {at}, with {n} cell.",
                "It settles at generation {at}, with {n} cells.",
                left,
                **values,
            )
        case "grows" if identity.growth == "linear":
            return t("It keeps growing, at a linear rate.")
        case "grows":
            return t("It keeps growing, at a quadratic rate.")
    return tn(
        "Not identified within {n} generation.",
        "Not identified within {n} generations.",
        identity.generations,
    )


def reaction_verdict(reaction: Encounter) -> str:
    """Return what a reaction does, in a sentence or two."""
    sentence = _reaction_sentence(reaction, None if reaction.is_tightest else reaction.repeat_time)
    if reaction.is_tightest:
        return t(
            "{deed} Ships may follow as closely as they can fly, {gap} generations apart.",
            deed=sentence,
            gap=reaction.repeat_time,
        )
    if reaction.beat == 1:
        return sentence
    return t(
        "{deed} Ships must keep to its period of {period}.", deed=sentence, period=reaction.beat
    )


def _reaction_sentence(reaction: Encounter, time: int | None) -> str:
    ships = mention_objects(reaction.inputs, reaction.rule)
    made = mention_objects(reaction.outputs, reaction.rule)
    values = {"ships": ships, "made": made, "turn": reaction.turn}
    match reaction.kind:
        case "eater" if time:
            return tn(
                "It eats {ships}, ready again after {n} generation.",
                "It eats {ships}, ready again after {n} generations.",
                time,
                **values,
            )
        case "eater":
            return t("It eats {ships}.", **values)
        case "reflector" if time:
            return tn(
                "It reflects {ships} by {turn}°, ready again after {n} generation.",
                "It reflects {ships} by {turn}°, ready again after {n} generations.",
                time,
                **values,
            )
        case "reflector":
            return t("It reflects {ships} by {turn}°.", **values)
        case "converter" if time:
            return tn(
                "It converts {ships} into {made}, ready again after {n} generation.",
                "It converts {ships} into {made}, ready again after {n} generations.",
                time,
                **values,
            )
        case "converter":
            return t("It converts {ships} into {made}.", **values)
    if sum(reaction.outputs.values()) == 1:
        (code,) = reaction.outputs
        if name := common_name(code, reaction.rule):
            return t("It is a synthesis of the {name} from {ships}.", name=name, **values)
    return t("It is a synthesis of {made} from {ships}.", **values)
