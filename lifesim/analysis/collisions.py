"""Every way in which two gliders can meet, and what each leaves behind."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from typing import Literal

import numpy as np

from lifesim.analysis.census import take_census
from lifesim.analysis.gliders import GLIDER_PERIOD, glider, join_cells, life_spec, run_cells
from lifesim.core.cells import Cells, bounding_box, in_reading_order, shift_cells
from lifesim.core.recording import simulate
from lifesim.core.spec import Cell, RunSpec

Angle = Literal["right angle", "head-on"]

# The count that LifeWiki, the Life Lexicon and Mark Niemiec's tables give. Nothing here uses it.
PUBLISHED = 71
RUN_UP = 8  # generations that a collision's gliders fly freely before they touch
_GENERATIONS = 1000  # in which to settle
_FLIGHT = 40  # generations from far apart to the origin, and as many again beyond it

# The second glider's mirroring, its offsets across and its delays. Any other offset or delay is one
# of these at another moment of the flight, or keeps the two too far apart to share a neighbour.
_APPROACHES: dict[Angle, tuple[tuple[int, int], range, range]] = {
    "right angle": ((-1, 1), range(2), range(28, -29, -1)),
    "head-on": ((-1, -1), range(-10, 11), range(2 * GLIDER_PERIOD)),
}


@dataclass(frozen=True)
class Collision:
    """Two gliders that meet. Those that a turn or a mirror makes equal count as one."""

    number: int  # from 1, in the sorted order
    angle: Angle
    offset: int  # cells by which the second glider's path is moved sideways
    delay: int  # generations by which it is held back
    leaves: tuple[tuple[str, int], ...]  # each object's apgcode and count, commonest first
    population: int  # at the end
    settled_at: int  # from this generation the objects are all there, and their cells periodic
    remains: tuple[Cell, ...] = field(repr=False)  # what stays behind, or else the escaping glider
    spec: RunSpec = field(repr=False)  # from RUN_UP generations before they touch, until settled

    @property
    def cells(self) -> Cells:
        """The two gliders, with their top left at (0, 0)."""
        return np.frombuffer(self.spec.cell_bytes, np.int32).reshape(-1, 2)


@cache
def two_glider_collisions() -> tuple[Collision, ...]:
    """Return every collision, with equal outcomes together, from the least left to the most."""
    distinct: dict[bytes, tuple[Angle, int, int, Cells]] = {}
    for angle, (mirror, offsets, delays) in _APPROACHES.items():
        for offset, delay in product(offsets, delays):
            flight = partial(_free_flight, mirror, offset, delay)
            last = _last_free_generation(flight)
            if last is not None:
                start = flight(last - RUN_UP)
                distinct.setdefault(_canonical_shape(flight(last)), (angle, offset, delay, start))
    found = [_run_collision(*approach) for approach in distinct.values()]
    found.sort(key=lambda collision: (collision.population, collision.leaves, collision.settled_at))
    return tuple(replace(collision, number=number) for number, collision in enumerate(found, 1))


def _free_flight(mirror: tuple[int, int], offset: int, delay: int, generation: int) -> Cells:
    """Return where the two gliders would be if they could not interact."""
    other = glider(generation - _FLIGHT - delay) * np.array(mirror, np.int32)
    return join_cells([glider(generation - _FLIGHT), shift_cells(other, offset, 0)])


def _last_free_generation(flight: Callable[[int], Cells]) -> int | None:
    """Return the last generation before the gliders interact, or None if they miss."""
    run = run_cells(flight(0), 2 * _FLIGHT)

    def has_touched(generation: int) -> bool:
        return not np.array_equal(run.cells(generation), flight(generation))

    if not has_touched(2 * _FLIGHT):
        return None
    return bisect_left(range(2 * _FLIGHT), True, key=has_touched) - 1


def _canonical_shape(cells: Cells) -> bytes:
    """Return a key that is the same for all turns, mirror images and positions of the cells."""
    signs = np.array(list(product((1, -1), repeat=2)), np.int32)
    views = (axes * sign for axes in (cells, cells[:, ::-1]) for sign in signs)
    return min(in_reading_order(view - view.min(axis=0)).tobytes() for view in views)


def _run_collision(angle: Angle, offset: int, delay: int, start: Cells) -> Collision:
    box = bounding_box(start)
    start = shift_cells(start, -box.left, -box.top)
    run = simulate(life_spec(start, _GENERATIONS))
    census = take_census(run)
    settled = run.settled_at if run.cycle_start is None else run.cycle_start
    if census is None or settled is None:
        raise AssertionError("a collision did not settle")
    staying = [part for part in census.objects if part.kind != "spaceship"]
    remains = join_cells(part.cells for part in staying or census.objects)
    return Collision(
        number=0,
        angle=angle,
        offset=offset,
        delay=delay,
        leaves=tuple(census.counts().items()),
        population=int(run.population[-1]),
        settled_at=settled,
        remains=tuple((x, y) for x, y in remains.tolist()),
        spec=life_spec(start, settled),
    )
