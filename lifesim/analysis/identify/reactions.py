"""Say what a reaction does. docs/identify.md gives the method."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from lifesim.analysis.census import Ash, commonest_first
from lifesim.analysis.identify.identity import Encounter
from lifesim.analysis.identify.loose_objects import Loose, split_loose
from lifesim.analysis.identify.recovery import Passage, recovery_of
from lifesim.analysis.identify.ships import cells_at, come_from_afar, evolves_into, ships_in
from lifesim.core.cells import bounding_box, keys_of
from lifesim.core.recording import Recording
from lifesim.core.rule import Rule

MAX_REACTION_CELLS = 20_000  # at generation 0


def reaction_of(
    run: Recording, ash: Ash, last: int, lifespan: int, budget: int
) -> Encounter | None:
    """What happens in a run that is this ash at generation `last`, if it starts with ships."""
    if not lifespan or run.population[0] > MAX_REACTION_CELLS:
        return None
    rule = run.spec.rule
    start = set(keys_of(run.cells(0)).tolist())
    fixed = _restored(ash, last, start, rule)
    ships = ships_in(start.difference(*(found.keys_at(0) for found in fixed)), rule)
    if fixed and not ships:  # what is built may lie where the ships began
        fixed, ships = [], ships_in(start, rule)
    if not ships or not come_from_afar(ships, fixed, rule, budget):
        return None
    made = [
        split_loose(found, last, rule) for found in ash.objects if any(found.shift) or not fixed
    ]
    ends = {tuple(found.keys_at(last)): found for found in made}
    unmoved = {ship: same for ship in ships if (same := ends.get(tuple(ship.keys_at(last))))}
    new = set(made).difference(unmoved.values())
    if made and not new:
        return None
    # What ends as it would have alone may be a mere onlooker.
    for part in filter(None, [fixed, *unmoved.items()]):
        before, after = ({*objects, *fixed}.difference(part) for objects in (ships, made))
        if evolves_into(cells_at(before, 0), cells_at(after, last), last, rule):
            return None
    if not fixed:
        return Encounter("synthesis", rule, _counts(ships), _counts(new))
    if not (reaction := _at_fixed_objects(ships, made, rule)):
        return None
    cells = cells_at(fixed, 0)
    reaction = replace(reaction, cells=len(cells), bounding_box=bounding_box(cells))
    if len(ships) == 1:
        passage = Passage(ships[0], fixed, made, lifespan, rule)
        if recovery := recovery_of(passage, budget):
            time, beat, is_tightest = recovery
            return replace(reaction, repeat_time=time, beat=beat, is_tightest=is_tightest)
    return reaction


def _restored(ash: Ash, last: int, start: set[int], rule: Rule) -> list[Loose]:
    """The ash that stays put, if all of it was there from the start, in place and in phase."""
    fixed = []
    for found in ash.objects:
        if not any(found.shift):
            fixed.append(split_loose(found, last, rule))
            if not start.issuperset(fixed[-1].keys_at(0)):
                return []
    return fixed


def _at_fixed_objects(ships: list[Loose], leaving: list[Loose], rule: Rule) -> Encounter | None:
    inputs, outputs = _counts(ships), _counts(leaving)
    if not outputs:
        return Encounter("eater", rule, inputs, outputs)
    if Counter(outputs) - Counter(inputs):
        return Encounter("converter", rule, inputs, outputs)
    # With several ships, one angle must hold whichever of them became which.
    turns = {_turn(*pair) for pair in product(ships, leaving) if pair[0].apgcode == pair[1].apgcode}
    if inputs == outputs and turns in ({90}, {180}):
        return Encounter("reflector", rule, inputs, outputs, turns.pop())
    return None


def _turn(ship: Loose, leaving: Loose) -> int | None:
    right, down = ship.shift
    return {(down, -right): 90, (-down, right): 90, (-right, -down): 180}.get(leaving.shift)


def _counts(objects: Iterable[Loose]) -> dict[str, int]:
    return commonest_first(Counter(found.apgcode for found in objects))
