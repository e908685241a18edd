"""A pattern that never repeats as a whole, taken apart: a core, its streams and stray objects.

Seen from its engine, a gun or puffer looks the same after each period, except at the far ends of
its streams and for the strays of its early days. So a period and a shift are right when all that
they leave unmatched is loose objects, each of which can be traced back to where it came from.
"""

from collections.abc import Iterator
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from lifesim.analysis.identify.identity import Shift
from lifesim.analysis.identify.loose_objects import (
    Loose,
    loose_objects,
    remove_cells,
    run_alone,
    run_on_plane,
)
from lifesim.analysis.identify.motion import likely_shifts, unmatched_cells
from lifesim.core.cells import Box, Cells, bounding_box, is_among, keys_of
from lifesim.core.recording import Recording
from lifesim.core.spec import RunSpec
from lifesim.core.trajectories import AT_REST, Trajectory, may_meet

# Counts cannot see a turn or a reflection, so the cells may take a few of their lags to repeat.
_MULTIPLES = (1, 2, 4, 3, 6, 8)
_SPARKS = 4  # cells by which a core may reach further in its other phases


class Anatomy(NamedTuple):
    """What one period and shift make of the end of a run."""

    period: int
    shift: Shift
    generation: int  # the one that was compared with the last
    core: Box  # at that generation
    heads: list[Loose]  # the foremost object of each stream
    strays: list[Loose]
    bystanders: list[Loose]  # the strays that keep pace with the core


class Ends(NamedTuple):
    """Parts that each repeat, and that draw apart with something stretched between them."""

    period: int
    shifts: list[Shift]


def dissect(run: Recording, lag: int) -> Anatomy | Ends | None:
    """The anatomy with the least period, given the lag of the run's counts."""
    last, lag = run.spec.generations, max(lag, 2)  # most ash has blinkers, which counts cannot see
    after, ends, is_doubtful = run.cells(last), None, False
    for period in (lag * multiple for multiple in _MULTIPLES if lag * multiple <= last // 3):
        before = run.cells(last - period)
        shifts = likely_shifts(before, after, period)
        is_matched = _is_all_matched(before, after, shifts)
        for shift, alone in _leftovers(run, period, shifts):
            if found := _anatomy(run, period, shift, alone):
                return _shortest(run, found) if found.heads else found
            is_doubtful = True  # what is left over looks loose, so a longer run may tell more
        if is_matched:
            ends = ends or Ends(period, shifts)
            if period % 4 == 0:
                break
    return None if is_doubtful else ends


def _leftovers(run: Recording, period: int, shifts: list[Shift]) -> Iterator[tuple[Shift, RunSpec]]:
    """The shifts whose unmatched cells seem loose and do not multiply, each with a run of them."""
    last = run.spec.generations
    earlier = last - period * max(1, last // 4 // period)
    pairs = [(run.cells(end - period), run.cells(end)) for end in (earlier, last)]
    gained = len(pairs[1][1]) - len(pairs[0][1])
    misfits = {shift: [len(unmatched_cells(*pair, shift)) for pair in pairs] for shift in shifts}
    steady = [shift for shift, (then, now) in misfits.items() if now - then <= 32 + gained // 50]
    before, after = pairs[1]
    for right, down in sorted(steady, key=lambda shift: misfits[shift][1]):
        if alone := run_alone(run, last, unmatched_cells(after, before, (-right, -down))):
            yield (right, down), alone


def _is_all_matched(before: Cells, after: Cells, shifts: list[Shift]) -> bool:
    for shift in shifts:
        before = unmatched_cells(before, after, shift)
    return not len(before)


def _shortest(run: Recording, anatomy: Anatomy) -> Anatomy:
    """The output's own rhythm can make the counts' lag a multiple of the engine's period."""
    for factor in _prime_factors(gcd(anatomy.period, *anatomy.shift)):
        right, down = anatomy.shift
        period, shift = anatomy.period // factor, (right // factor, down // factor)
        for _, alone in _leftovers(run, period, [shift]):
            anatomy = _anatomy(run, period, shift, alone) or anatomy
    return anatomy


def _prime_factors(number: int) -> Iterator[int]:
    for factor in range(2, number + 1):
        while number % factor == 0:
            number //= factor
            yield factor


def _anatomy(run: Recording, period: int, shift: Shift, alone: RunSpec) -> Anatomy | None:
    """None unless every cell is accounted for, and the parts draw apart without a collision."""
    last = run.spec.generations
    first = last - period
    before, after = run.cells(first), run.cells(last)
    objects = loose_objects(alone, last)
    if objects is None:
        return None
    core = set(keys_of(before).tolist())
    gone = set(keys_of(unmatched_cells(before, after, shift)).tolist())
    streams, strays = [], []
    for found in objects:
        line = _take_line(found, first, period, shift, core, gone)
        if line and not gone.isdisjoint(line[-1].keys_at(first)):
            strays += line
        elif len(line) > 1:
            streams.append(line)
        else:
            return None
    if gone & core or (streams and not core):
        return None
    box = bounding_box(before[is_among(keys_of(before), np.array(sorted(core), np.int64))])
    unit = lcm(period, *{found.period for found in objects})

    def course(found: Loose, source: Loose | None = None) -> Trajectory:
        right, down = (
            own * unit // found.period - engine * unit // period
            for own, engine in zip(found.shift, shift, strict=True)
        )
        return Trajectory(found.box_at(first), (right, down), source and source.box_at(first))

    loose = [course(stray) for stray in strays]
    # What has been run is known to be safe, so only a stream's head can bring anything new.
    heads, wholes = ([course(line[0], line[end]) for line in streams] for end in (0, -1))
    if may_meet(heads + loose, wholes + loose):
        return None
    if core and may_meet(heads + loose, [Trajectory(box.grown(_SPARKS), AT_REST)]):
        return None
    if len({it.velocity for it in heads + loose} | ({AT_REST} if core else set())) < 2:
        return None  # parts that keep together repeat as a whole, which a longer run will find
    beside = [stray for stray, it in zip(strays, loose, strict=True) if it.velocity == AT_REST]
    if beside and not _are_bystanders(run, beside, first):
        return None
    return Anatomy(period, shift, first, box, [line[0] for line in streams], strays, beside)


def _are_bystanders(run: Recording, objects: list[Loose], first: int) -> bool:
    """Whether the rest of the pattern does the same without them, from a generation to the last."""
    last = run.spec.generations
    before, after = (remove_cells(run.cells(at), objects, at) for at in (first, last))
    rest = run_on_plane(before, run.spec.rule, last - first)
    return np.array_equal(rest.cells(last - first), after)


def _take_line(
    found: Loose, generation: int, period: int, shift: Shift, core: set[int], gone: set[int]
) -> list[Loose]:
    """Take an object out of the core, and all that follow it at intervals of a period.

    A stream's line leads back to the engine. A line of strays ends with one that is gone: no
    other will take its place.
    """
    line = []
    while core.issuperset(keys := found.keys_at(generation)):
        core.difference_update(keys)
        line.append(found)
        if not gone.isdisjoint(keys):
            break
        found = found.follower(period, shift)
    return line
