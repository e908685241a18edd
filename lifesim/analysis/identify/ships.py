"""The ships in a pattern's first generation, and whether they can have come from afar."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import lcm

import numpy as np

from lifesim.analysis.census import take_census
from lifesim.analysis.identify.loose_objects import Loose, run_on_plane, split_loose
from lifesim.core.cells import Box, Cells, cells_of_keys, key_offset
from lifesim.core.rule import Rule
from lifesim.core.trajectories import AT_REST, Trajectory, may_meet

MAX_SHIP_CELLS = 500
MAX_SHIP_PERIOD = 64
# How far apart one ship's cells may lie. Widest first, since a glider may tow the rest of a ship.
_REACHES = (3, 2, 1)


def ships_in(keys: set[int], rule: Rule) -> list[Loose] | None:
    """The ships that these cells of generation 0 make, or None at the first that is in none."""
    ships, left = [], set(keys)
    for seed in sorted(keys):
        if seed in left:
            if not (found := _ships_around(seed, left, rule)):
                return None
            ships += found
            left.difference_update(*(ship.keys_at(0) for ship in found))
    return ships


def _ships_around(seed: int, keys: set[int], rule: Rule) -> list[Loose]:
    for reach in _REACHES:
        if len(cluster := _cluster(seed, keys, reach)) <= MAX_SHIP_CELLS:
            cells = cells_of_keys(np.array(sorted(cluster)))
            if convoy := _convoy((cells - cells[0]).tobytes(), rule):
                x, y = cells[0].tolist()
                return [ship.follower(0, (x, y)) for ship in convoy]
    return []


def _cluster(seed: int, keys: set[int], reach: int) -> set[int]:
    """The cells that steps of this reach lead to, or enough of them to be too many for a ship."""
    span = range(-reach, reach + 1)
    steps = [key_offset(step) for step in product(span, span)]
    cluster, edge = {seed}, {seed}
    while edge and len(cluster) <= MAX_SHIP_CELLS:
        edge = ({key + step for key in edge for step in steps} & keys) - cluster
        cluster |= edge
    return cluster


@lru_cache(maxsize=256)
def _convoy(shape: bytes, rule: Rule) -> tuple[Loose, ...]:
    """The ships of a shape that moves as a whole from the start."""
    cells = np.frombuffer(shape, np.int32).reshape(-1, 2)
    run = run_on_plane(cells, rule, MAX_SHIP_PERIOD)
    if run.cycle_start != 0 or not any(run.displacement or ()):
        return ()
    census = take_census(run)
    if not census or any(found.kind != "spaceship" for found in census.objects):
        return ()
    return tuple(split_loose(found, MAX_SHIP_PERIOD, rule) for found in census.objects)


def come_from_afar(ships: list[Loose], fixed: list[Loose], rule: Rule, budget: int) -> bool:
    """Whether the ships, flown backwards until nothing more is in their way, get here again."""
    unit, place = time_unit(ships), standing_objects(fixed)
    back = max(it.period for it in ships)
    while back <= budget:
        courses = [course_of(ship, -back, -unit) for ship in ships]
        if not may_meet(courses, courses + place):
            everything = ships + fixed
            return evolves_into(cells_at(everything, -back), cells_at(everything, 0), back, rule)
        back *= 2
    return False


def time_unit(ships: Iterable[Loose]) -> int:
    """A time in which each of them goes a whole number of cells."""
    return lcm(*{ship.period for ship in ships})


def course_of(ship: Loose, generation: int, unit: int, source: Box | None = None) -> Trajectory:
    """Where it goes from a generation on, or if the unit is negative, where it came from."""
    right, down = (cells * unit // ship.period for cells in ship.shift)
    return Trajectory(ship.box_at(generation), (right, down), source)


def standing_objects(fixed: Sequence[Loose]) -> list[Trajectory]:
    """The places of objects that stay put."""
    return [Trajectory(found.box_at(0), AT_REST) for found in fixed]


def cells_at(objects: Iterable[Loose], generation: int) -> Cells:
    """Their cells, if none of them disturbed another."""
    keys = {key for found in objects for key in found.keys_at(generation)}
    return cells_of_keys(np.array(sorted(keys), np.int64))


def evolves_into(before: Cells, after: Cells, generations: int, rule: Rule) -> bool:
    """Whether some cells turn into others in so many generations."""
    # Imported here because loading Numba takes most of a second, which `--help` should not.
    from lifesim.core.engines.plane import Plane

    plane = Plane(before, rule)
    plane.advance(generations)
    return plane.count() == len(after) and np.array_equal(plane.cells(), after)
