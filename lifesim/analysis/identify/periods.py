"""The timing of an anatomy: from which generation it holds, and the rhythm of its output."""

from bisect import bisect_left
from collections import Counter
from math import gcd

import numpy as np

from lifesim.analysis.identify.anatomy import Anatomy
from lifesim.analysis.identify.loose_objects import remove_cells, run_on_plane
from lifesim.analysis.identify.motion import unmatched_cells
from lifesim.core.cells import Box, Cells, in_reading_order, key_offset, keys_of, shift_cells
from lifesim.core.parts import Space, step
from lifesim.core.recording import Recording


def periodic_from(run: Recording, anatomy: Anatomy) -> tuple[int, Box]:
    """The generation from which the core's box repeats, and that box then."""
    period, shift = anatomy.period, anatomy.shift

    def box_at(generation: int) -> Box:
        right, down = ((generation - anatomy.generation) * cells // period for cells in shift)
        return Box(anatomy.core.left + right, anatomy.core.top + down, *anatomy.core[2:])

    def core_at(generation: int) -> Cells:
        cells = run.cells(generation)
        return remove_cells(
            cells[box_at(generation).contains(cells)], anatomy.bystanders, generation
        )

    def repeats(generation: int) -> bool:
        return np.array_equal(
            shift_cells(core_at(generation), *shift), core_at(generation + period)
        )

    first = bisect_left(range(anatomy.generation), True, key=repeats)
    return first, box_at(first)


def scattered_from(run: Recording, anatomy: Anatomy) -> int:
    """The first generation that is nothing but the core and the strays, each in its place.

    The population can turn periodic a little sooner, by chance.
    """

    def core_at(generation: int) -> set[int] | None:
        cells = set(keys_of(run.cells(generation)).tolist())
        strays = {key for stray in anatomy.strays for key in stray.keys_at(generation)}
        return cells - strays if strays <= cells else None

    def repeats(generation: int) -> bool:
        now, later = core_at(generation), core_at(generation + anatomy.period)
        return now is not None and {key + key_offset(anatomy.shift) for key in now} == later

    return bisect_left(range(anatomy.generation), True, key=repeats)


def stream_period(run: Recording, anatomy: Anatomy) -> int:
    """The period of the output alone, which for a pseudo-period gun divides the engine's."""
    at, (right, down) = anatomy.generation, anatomy.shift
    cells = set(keys_of(run.cells(at)).tolist())
    most = gcd(len(anatomy.heads), anatomy.period, right, down)
    for parts in range(most, 1, -1):
        delay, shift = anatomy.period // parts, (right // parts, down // parts)
        if most % parts == 0 and all(
            cells.issuperset(head.follower(delay, shift).keys_at(at)) for head in anatomy.heads
        ):
            return delay
    return anatomy.period


_SPLASH = 4  # cells around a catch that its making and clearing may stir


def only_catches_alternate(run: Recording, gun: Anatomy) -> bool:
    """Whether the two halves of the period are the same, cell for cell, but for still lifes."""
    half, rule = gun.period // 2, run.spec.rule
    later = run_on_plane(run.cells(gun.generation + half), rule, half)
    stirred, resting = set[tuple[int, int]](), Counter[tuple[int, int]]()
    before = [set[tuple[int, int]]()] * 2
    for lag in range(half):
        halves = run.cells(gun.generation + lag), later.cells(lag)
        one, other = (cells[gun.core.contains(cells)] for cells in halves)
        now = [_as_set(unmatched_cells(*pair, (0, 0))) for pair in ((one, other), (other, one))]
        stirred.update(*now)
        resting.update(now[0] & before[0] | now[1] & before[1])
        before = now
    held = [cell for cell, generations in resting.items() if 2 * generations > half]
    catches = in_reading_order(np.array(held, np.int32).reshape(-1, 2))
    splash = range(-_SPLASH, _SPLASH + 1)
    near = {(x + right, y + down) for x, y in held for right in splash for down in splash}
    return bool(held) and stirred <= near and np.array_equal(step(catches, Space(rule)), catches)


def _as_set(cells: Cells) -> set[tuple[int, int]]:
    return {(x, y) for x, y in cells.tolist()}
