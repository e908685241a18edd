"""The searches that give the spacings and phases in `parts` and `layout`.

Each tries candidates in the engine, with streams that carry a test message. To see what they find:

    python -m lifesim.analysis.circuits.calibration
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from lifesim.analysis.circuits.layout import GUN, HERE, XorPlan, meeting_point, xnor_junction
from lifesim.analysis.circuits.parts import CROSSING, EATER, INVERTER, PERIOD, cells_of_parts
from lifesim.analysis.gliders import (
    GLIDER_PERIOD,
    Pose,
    advance_cells,
    glider,
    join_cells,
    run_cells,
)
from lifesim.core.cells import Cells, bounding_box, shift_cells, toggle_cells
from lifesim.patterns.named import library_pattern

# Two messages, in which each pair of bits follows each pair of bits once: a de Bruijn sequence.
_PAIRS = [int(digit) for digit in "00102031121322330"]
_OURS, _THEIRS = [pair % 2 for pair in _PAIRS], [pair // 2 for pair in _PAIRS]
_RUN_UP = 2 * PERIOD  # generations before a message's first glider arrives
_LONG_ENOUGH = (len(_PAIRS) + 4) * PERIOD
_SLACK = 4  # cells


def find_muzzle() -> Pose:
    """Return the first pose in which the gun's glider is wholly below the gun's own phases."""
    run = run_cells(library_pattern("gosper-gun").cells, 2 * PERIOD)
    floor = max(run.cells(phase)[-1, 1] for phase in range(PERIOD))
    for time in range(2 * PERIOD):
        lowest = run.cells(time)[-len(glider()) :]
        x, y = (lowest[0] - glider()[0]).tolist()
        if y > floor and np.array_equal(lowest, shift_cells(glider(), x, y)):
            return Pose(x, y, time)
    raise AssertionError("the gun did not fire")


def find_eaters() -> Iterator[tuple[int, int]]:
    """Yield the places in one row where an eater takes a whole message, and is unharmed."""
    for x in range(-6, 4):
        eater = shift_cells(EATER, x, -1)
        end = advance_cells(
            join_cells([eater, _message_gliders(_OURS, HERE, -_RUN_UP)]), _LONG_ENOUGH
        )
        if np.array_equal(end, eater):
            yield x, -1


def find_crossings() -> Iterator[Pose]:
    """Yield the streams across ours in which gliders that meet vanish, and the rest go by."""
    for x, time in product((0, 1), range(-PERIOD // 2, PERIOD // 2)):
        theirs = Pose(x, 0, time, mirrored=True)
        last = _LONG_ENOUGH - _RUN_UP
        two_gliders = join_cells(_message_gliders([1], pose, -_RUN_UP) for pose in (HERE, theirs))
        if len(advance_cells(two_gliders, 120)):
            continue
        start = join_cells(
            [_message_gliders(_OURS, HERE, -_RUN_UP), _message_gliders(_THEIRS, theirs, -_RUN_UP)]
        )
        ours_left = _message_gliders([pair == 1 for pair in _PAIRS], HERE, last)
        theirs_left = _message_gliders([pair == 2 for pair in _PAIRS], theirs, last)
        if np.array_equal(advance_cells(start, _LONG_ENOUGH), join_cells([ours_left, theirs_left])):
            yield theirs


def find_inverters(lanes: Sequence[int] = range(-15, 25)) -> Iterator[Pose]:
    """Yield the streams that hit a gun from behind, and leave a gap in its output per glider."""
    gun = cells_of_parts(GUN)
    brief = 6 * PERIOD
    long = _LONG_ENOUGH + 4 * PERIOD
    undisturbed = run_cells(gun, long)

    def gaps(bits: Sequence[int], stream: Pose, generations: int) -> Cells:
        end = advance_cells(join_cells([gun, _message_gliders(bits, stream, 0)]), generations)
        return toggle_cells(end, undisturbed.cells(generations))

    for lane, time in product(lanes, range(PERIOD)):
        stream = Pose(lane - 25, -25, time)
        age = _message_age(gaps([1], stream, brief), [1])
        if age and _message_age(gaps(_OURS, stream, long), _OURS):
            yield stream._replace(time=time - (brief - age))  # timed from the shot that it cancels


def find_xor(crossings: Sequence[Pose]) -> XorPlan:
    """Return a tight plan whose turns are timed so that each bit meets itself at the end."""
    for right, left in product(crossings, repeat=2):
        _, last = meeting_point(right, CROSSING.then(INVERTER.inverse()).then(left))
        if last in crossings:
            return _tighten(XorPlan(right, left, 36, 12, 24, 16, 16))
    raise AssertionError("no timing closes the loop")


def _tighten(plan: XorPlan) -> XorPlan:
    """Return the plan with each distance shortened for as long as a still shorter one works."""
    for name in ("from_right_gun", "from_left_gun", "to_left_turn", "to_inverter", "to_right_turn"):
        while _computes_xnor(plan._replace(**{name: getattr(plan, name) - 2 * _SLACK})):
            plan = plan._replace(**{name: getattr(plan, name) - _SLACK})
    return plan


def _computes_xnor(plan: XorPlan) -> bool:
    """Return whether two messages leave no trace but a gap in the output wherever they differ."""
    parts, inlets = xnor_junction(plan)
    gate, wait = cells_of_parts(parts), 12 * PERIOD  # until its own streams have arrived
    first = inlets[0].time - wait
    first -= first % PERIOD
    messages = [
        _message_gliders(_OURS, inlets[0], first),
        _message_gliders(_THEIRS, inlets[1], first),
    ]
    last = _LONG_ENOUGH + 2 * wait
    gaps = toggle_cells(
        advance_cells(join_cells([gate, *messages]), last), advance_cells(gate, last)
    )
    return bool(_message_age(gaps, [a != b for a, b in zip(_OURS, _THEIRS, strict=True)]))


def _message_gliders(bits: Sequence[int], stream: Pose, generation: int) -> Cells:
    """Return a glider for each 1. The first bit passes the stream's pose at the pose's time."""
    ages = (generation - stream.time - PERIOD * slot for slot, bit in enumerate(bits) if bit)
    return join_cells(stream.place(glider(age)) for age in ages)


def _message_age(cells: Cells, bits: Sequence[int]) -> int | None:
    """Return how long ago the first bit passed the origin, or None if the cells differ."""
    box = bounding_box(cells)
    about = GLIDER_PERIOD * (box.top + box.height) + PERIOD * list(bits).index(1)
    age = round(about / PERIOD) * PERIOD
    return age if np.array_equal(cells, _message_gliders(bits, HERE, age)) else None


if __name__ == "__main__":
    print("MUZZLE", find_muzzle())
    print("EATER_AT", *find_eaters())
    found = list(find_crossings())
    print("CROSSING", *found, sep="\n  ")
    print("INVERTER", *find_inverters())
    print("XOR", find_xor(found))
