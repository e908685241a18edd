"""Eaters that hold a catch. A snake keeps one glider as a boat, and the next clears it away.

Such an eater takes two of its gun's periods to come round, but it is no part of the engine.
"""

from collections import Counter

import numpy as np

from lifesim.analysis.identify.anatomy import Anatomy
from lifesim.analysis.identify.loose import run_on_plane
from lifesim.analysis.identify.motion import unmatched
from lifesim.core.cells import Cells, in_reading_order
from lifesim.core.parts import Space, step
from lifesim.core.recording import Recording

_SPLASH = 4  # cells around a catch that its making and clearing may stir


def only_catches_alternate(run: Recording, gun: Anatomy) -> bool:
    """Whether the two halves of the period are the same, cell for cell, but for still lifes."""
    half, rule = gun.period // 2, run.spec.rule
    later = run_on_plane(run.cells(gun.generation + half), rule, half)
    stirred, resting = set[tuple[int, int]](), Counter[tuple[int, int]]()
    before = [set[tuple[int, int]]()] * 2
    for lag in range(half):
        halves = run.cells(gun.generation + lag), later.cells(lag)
        one, other = (cells[gun.core.holds(cells)] for cells in halves)
        now = [_as_set(unmatched(*pair, (0, 0))) for pair in ((one, other), (other, one))]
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
