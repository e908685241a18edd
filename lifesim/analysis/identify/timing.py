"""The timing of an anatomy: from which generation it holds, and the rhythm of its output."""

from bisect import bisect_left
from math import gcd

import numpy as np

from lifesim.analysis.identify.anatomy import Anatomy
from lifesim.analysis.identify.loose import without
from lifesim.core.cells import Box, Cells, shifted
from lifesim.core.keys import key_of, keys_of
from lifesim.core.recording import Recording


def periodic_from(run: Recording, anatomy: Anatomy) -> tuple[int, Box]:
    """The generation from which the core's box repeats, and that box then."""
    period, shift = anatomy.period, anatomy.shift

    def box_at(generation: int) -> Box:
        right, down = ((generation - anatomy.generation) * cells // period for cells in shift)
        return Box(anatomy.core.left + right, anatomy.core.top + down, *anatomy.core[2:])

    def core_at(generation: int) -> Cells:
        cells = run.cells(generation)
        return without(cells[box_at(generation).holds(cells)], anatomy.bystanders, generation)

    def repeats(generation: int) -> bool:
        return np.array_equal(shifted(core_at(generation), *shift), core_at(generation + period))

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
        return now is not None and {key + key_of(anatomy.shift) for key in now} == later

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
