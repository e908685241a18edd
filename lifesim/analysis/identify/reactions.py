"""Say what a reaction does. docs/identify.md gives the method."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from lifesim.analysis.census import Ash, commonest_first
from lifesim.analysis.identify.identity import Encounter
from lifesim.analysis.identify.loose_objects import LooseObject, to_loose_object
from lifesim.analysis.identify.recovery import Passage, measure_recovery
from lifesim.analysis.identify.ships import cells_at, come_from_afar, evolves_into, find_ships
from lifesim.core.cells import bounding_box, keys_of
from lifesim.core.recording import Recording
from lifesim.core.rule import Rule

MAX_REACTION_CELLS = 20_000  # at generation 0


def classify_reaction(
    run: Recording, ash: Ash, last: int, lifespan: int, budget: int
) -> Encounter | None:
    """Return what happens to the ships that a run starts with, or None if it is no reaction.

    `ash` is the census of generation `last`.
    """
    if not lifespan or run.population[0] > MAX_REACTION_CELLS:
        return None
    rule = run.spec.rule
    start = set(keys_of(run.cells(0)).tolist())
    fixed = _restored_objects(ash, last, start, rule)
    ships = find_ships(start.difference(*(loose.keys_at(0) for loose in fixed)), rule)
    if fixed and not ships:  # what is built may lie where the ships began
        fixed, ships = [], find_ships(start, rule)
    if not ships or not come_from_afar(ships, fixed, rule, budget):
        return None
    made = [
        to_loose_object(ash_object, last, rule)
        for ash_object in ash.objects
        if any(ash_object.shift) or not fixed
    ]
    made_by_cells = {tuple(loose.keys_at(last)): loose for loose in made}
    undisturbed = {}  # each ship that ends where it would have alone, and its object there
    for ship in ships:
        if same := made_by_cells.get(tuple(ship.keys_at(last))):
            undisturbed[ship] = same
    new = set(made).difference(undisturbed.values())
    if made and not new:
        return None
    # What ends as it would have alone may be a mere onlooker.
    for onlooker in filter(None, [fixed, *undisturbed.items()]):
        before = {*ships, *fixed}.difference(onlooker)
        after = {*made, *fixed}.difference(onlooker)
        if evolves_into(cells_at(before, 0), cells_at(after, last), last, rule):
            return None
    if not fixed:
        return Encounter("synthesis", rule, _count_by_code(ships), _count_by_code(new))
    reaction = _classify_at_fixed_objects(ships, made, rule)
    if not reaction:
        return None
    cells = cells_at(fixed, 0)
    reaction = replace(reaction, cells=len(cells), bounding_box=bounding_box(cells))
    if len(ships) == 1:
        passage = Passage(ships[0], fixed, made, lifespan, rule)
        if recovery := measure_recovery(passage, budget):
            time, beat, is_tightest = recovery
            return replace(reaction, repeat_time=time, beat=beat, is_tightest=is_tightest)
    return reaction


def _restored_objects(ash: Ash, last: int, start: set[int], rule: Rule) -> list[LooseObject]:
    """Return the ash that stays put, if all of it was there from the start, and in phase."""
    fixed = []
    for ash_object in ash.objects:
        if not any(ash_object.shift):
            fixed.append(to_loose_object(ash_object, last, rule))
            if not start.issuperset(fixed[-1].keys_at(0)):
                return []
    return fixed


def _classify_at_fixed_objects(
    ships: list[LooseObject], leaving: list[LooseObject], rule: Rule
) -> Encounter | None:
    inputs, outputs = _count_by_code(ships), _count_by_code(leaving)
    if not outputs:
        return Encounter("eater", rule, inputs, outputs)
    if Counter(outputs) - Counter(inputs):
        return Encounter("converter", rule, inputs, outputs)
    # With several ships, one angle must hold whichever of them became which.
    turns = {
        _turn_degrees(ship, outgoing)
        for ship, outgoing in product(ships, leaving)
        if ship.apgcode == outgoing.apgcode
    }
    if inputs == outputs and turns in ({90}, {180}):
        return Encounter("reflector", rule, inputs, outputs, turns.pop())
    return None


def _turn_degrees(ship: LooseObject, leaving: LooseObject) -> int | None:
    right, down = ship.shift
    return {(down, -right): 90, (-down, right): 90, (-right, -down): 180}.get(leaving.shift)


def _count_by_code(objects: Iterable[LooseObject]) -> dict[str, int]:
    return commonest_first(Counter(loose.apgcode for loose in objects))
