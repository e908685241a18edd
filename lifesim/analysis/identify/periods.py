"""The timing of a decomposition: from which generation it holds, and its output's period."""

from bisect import bisect_left
from collections import Counter
from math import gcd

import numpy as np

from lifesim.analysis.identify.decomposition import Decomposition
from lifesim.analysis.identify.loose_objects import run_on_plane, without_objects
from lifesim.analysis.identify.motion import unmatched_cells
from lifesim.core.cells import Box, Cells, in_reading_order, key_offset, keys_of, shift_cells
from lifesim.core.parts import Space, step
from lifesim.core.recording import Recording
from lifesim.core.spec import Cell

_SPLASH = 4  # cells around a catch that its making and clearing may stir


def first_periodic_generation(run: Recording, decomposition: Decomposition) -> tuple[int, Box]:
    """Return the generation from which the core's box repeats, and that box then."""
    period, shift = decomposition.period, decomposition.shift

    def box_at(generation: int) -> Box:
        right, down = ((generation - decomposition.generation) * cells // period for cells in shift)
        return decomposition.core.moved(right, down)

    def core_at(generation: int) -> Cells:
        cells = _cells_in(box_at(generation), run.cells(generation))
        return without_objects(cells, decomposition.bystanders, generation)

    def repeats(generation: int) -> bool:
        return np.array_equal(
            shift_cells(core_at(generation), *shift), core_at(generation + period)
        )

    first = bisect_left(range(decomposition.generation), True, key=repeats)
    return first, box_at(first)


def first_scattered_generation(run: Recording, decomposition: Decomposition) -> int:
    """Return the first generation that is only the core and the strays, each in its place.

    The population can turn periodic a little sooner, by chance.
    """

    def core_at(generation: int) -> set[int] | None:
        cells = set(keys_of(run.cells(generation)).tolist())
        strays = {key for stray in decomposition.strays for key in stray.keys_at(generation)}
        return cells - strays if strays <= cells else None

    def repeats(generation: int) -> bool:
        now = core_at(generation)
        later = core_at(generation + decomposition.period)
        return now is not None and {key + key_offset(decomposition.shift) for key in now} == later

    return bisect_left(range(decomposition.generation), True, key=repeats)


def stream_period(run: Recording, decomposition: Decomposition) -> int:
    """Return the period of the output alone. A pseudo-period gun's divides the engine's."""
    generation = decomposition.generation
    right, down = decomposition.shift
    cells = set(keys_of(run.cells(generation)).tolist())
    max_divisor = gcd(len(decomposition.heads), decomposition.period, right, down)
    for divisor in range(max_divisor, 1, -1):
        delay = decomposition.period // divisor
        shift = right // divisor, down // divisor
        if max_divisor % divisor == 0 and all(
            cells.issuperset(head.delayed_copy(delay, shift).keys_at(generation))
            for head in decomposition.heads
        ):
            return delay
    return decomposition.period


def only_catches_alternate(run: Recording, gun: Decomposition) -> bool:
    """Return whether the two halves of the gun's period differ in nothing but catches.

    A catch is a still life that an eater makes of one glider, and clears with the next.
    """
    half, rule = gun.period // 2, run.spec.rule
    second_half = run_on_plane(run.cells(gun.generation + half), rule, half)
    differing: set[Cell] = set()  # in the two halves, at any time
    resting = Counter[Cell]()  # for how many generations each of those stayed as it was
    only_first: set[Cell] = set()
    only_second: set[Cell] = set()
    for lag in range(half):
        first = _cells_in(gun.core, run.cells(gun.generation + lag))
        second = _cells_in(gun.core, second_half.cells(lag))
        first_now = _as_set(unmatched_cells(first, second, (0, 0)))
        second_now = _as_set(unmatched_cells(second, first, (0, 0)))
        differing.update(first_now, second_now)
        resting.update((first_now & only_first) | (second_now & only_second))
        only_first, only_second = first_now, second_now
    held = [cell for cell, generations in resting.items() if 2 * generations > half]
    catches = in_reading_order(np.array(held, np.int32).reshape(-1, 2))
    splash = range(-_SPLASH, _SPLASH + 1)
    near = {(x + right, y + down) for x, y in held for right in splash for down in splash}
    return bool(held) and differing <= near and np.array_equal(step(catches, Space(rule)), catches)


def _cells_in(box: Box, cells: Cells) -> Cells:
    return cells[box.contains(cells)]


def _as_set(cells: Cells) -> set[Cell]:
    return {(x, y) for x, y in cells.tolist()}
