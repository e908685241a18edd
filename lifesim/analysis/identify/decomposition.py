"""Split a pattern that never repeats as a whole into a core, its streams and stray objects.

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
    LooseObject,
    find_loose_objects,
    isolate_if_periodic,
    run_on_plane,
    without_objects,
)
from lifesim.analysis.identify.motion import likely_shifts, unmatched_cells
from lifesim.core.cells import Box, Cells, bounding_box, is_among, keys_of
from lifesim.core.recording import Recording
from lifesim.core.spec import RunSpec
from lifesim.core.trajectories import AT_REST, Trajectory, may_meet

# Counts cannot see a turn or a reflection, so the cells may take a few of their lags to repeat.
_MULTIPLES = (1, 2, 4, 3, 6, 8)
_SPARKS = 4  # cells by which a core may reach further in its other phases


class Decomposition(NamedTuple):
    """The end of a run, as a core that repeats with a period and a shift, and loose objects."""

    period: int
    shift: Shift
    generation: int  # the one that was compared with the last
    core: Box  # at that generation
    heads: list[LooseObject]  # the foremost object of each stream
    strays: list[LooseObject]
    bystanders: list[LooseObject]  # the strays that keep pace with the core


class DivergingParts(NamedTuple):
    """Parts that each repeat, and that draw apart with something stretched between them."""

    period: int
    shifts: list[Shift]


def decompose(run: Recording, lag: int) -> Decomposition | DivergingParts | None:
    """Return the decomposition with the least period, given the lag of the run's counts.

    Failing that, return DivergingParts if several shifts together match every cell.
    """
    last = run.spec.generations
    lag = max(lag, 2)  # most ash has blinkers, which counts cannot see
    after = run.cells(last)
    diverging, is_doubtful = None, False
    for period in (lag * multiple for multiple in _MULTIPLES if lag * multiple <= last // 3):
        before = run.cells(last - period)
        shifts = likely_shifts(before, after, period)
        is_matched = _is_all_matched(before, after, shifts)
        for shift, unmatched in _candidate_shifts(run, period, shifts):
            if found := _try_decomposition(run, period, shift, unmatched):
                return _reduce_period(run, found) if found.heads else found
            is_doubtful = True  # what is left over looks loose, so a longer run may tell more
        if is_matched:
            if diverging is None:
                diverging = DivergingParts(period, shifts)
            if period % 4 == 0:
                break
    return None if is_doubtful else diverging


def _candidate_shifts(
    run: Recording, period: int, shifts: list[Shift]
) -> Iterator[tuple[Shift, RunSpec]]:
    """Yield each shift whose unmatched cells seem loose and do not multiply, best first.

    With it comes the spec of a run of those cells alone.
    """
    last = run.spec.generations
    earlier = last - period * max(1, last // 4 // period)
    early_before = run.cells(earlier - period)
    early_after = run.cells(earlier)
    before, after = run.cells(last - period), run.cells(last)
    tolerance = 32 + (len(after) - len(early_after)) // 50
    unmatched_counts = {}
    for shift in shifts:
        count = len(unmatched_cells(before, after, shift))
        if count - len(unmatched_cells(early_before, early_after, shift)) <= tolerance:
            unmatched_counts[shift] = count
    for right, down in sorted(unmatched_counts, key=lambda shift: unmatched_counts[shift]):
        new_cells = unmatched_cells(after, before, (-right, -down))
        if spec := isolate_if_periodic(run, last, new_cells):
            yield (right, down), spec


def _is_all_matched(before: Cells, after: Cells, shifts: list[Shift]) -> bool:
    for shift in shifts:
        before = unmatched_cells(before, after, shift)
    return not len(before)


def _reduce_period(run: Recording, decomposition: Decomposition) -> Decomposition:
    """Return the decomposition with its period divided as far as it still holds.

    The output's own rhythm can make the counts' lag a multiple of the engine's period.
    """
    for factor in _prime_factors(gcd(decomposition.period, *decomposition.shift)):
        right, down = decomposition.shift
        period = decomposition.period // factor
        shift = right // factor, down // factor
        for _, unmatched in _candidate_shifts(run, period, [shift]):
            decomposition = _try_decomposition(run, period, shift, unmatched) or decomposition
    return decomposition


def _prime_factors(number: int) -> Iterator[int]:
    for factor in range(2, number + 1):
        while number % factor == 0:
            number //= factor
            yield factor


def _try_decomposition(
    run: Recording, period: int, shift: Shift, unmatched: RunSpec
) -> Decomposition | None:
    """Return None unless every cell is accounted for, and the parts draw apart unharmed."""
    last = run.spec.generations
    first = last - period
    before, after = run.cells(first), run.cells(last)
    objects = find_loose_objects(unmatched, last)
    if objects is None:
        return None
    core = set(keys_of(before).tolist())  # loose objects are taken out of it below
    gone = set(keys_of(unmatched_cells(before, after, shift)).tolist())
    streams, strays = [], []
    for loose in objects:
        line = _remove_line(loose, first, period, shift, core, gone)
        if line and not gone.isdisjoint(line[-1].keys_at(first)):
            strays += line
        elif len(line) > 1:
            streams.append(line)
        else:
            return None
    if gone & core or (streams and not core):
        return None
    box = bounding_box(before[is_among(keys_of(before), np.array(sorted(core), np.int64))])
    time_unit = lcm(period, *{loose.period for loose in objects})

    def seen_from_core(loose: LooseObject, source: LooseObject | None = None) -> Trajectory:
        right, down = (
            own * time_unit // loose.period - engine * time_unit // period
            for own, engine in zip(loose.shift, shift, strict=True)
        )
        source_box = source.box_at(first) if source else None
        return Trajectory(loose.box_at(first), (right, down), source_box)

    stray_paths = [seen_from_core(stray) for stray in strays]
    # What has been run is known to be safe, so only a stream's head can bring anything new.
    leading = [seen_from_core(line[0], line[0]) for line in streams] + stray_paths
    whole_streams = [seen_from_core(line[0], line[-1]) for line in streams]
    if may_meet(leading, whole_streams + stray_paths):
        return None
    velocities = {path.velocity for path in leading}
    if core:
        if may_meet(leading, [Trajectory(box.grown(_SPARKS), AT_REST)]):
            return None
        velocities.add(AT_REST)
    if len(velocities) < 2:
        return None  # parts that keep together repeat as a whole, which a longer run will find
    bystanders = [
        stray for stray, path in zip(strays, stray_paths, strict=True) if path.velocity == AT_REST
    ]
    if bystanders and not _are_bystanders(run, bystanders, first):
        return None
    heads = [line[0] for line in streams]
    return Decomposition(period, shift, first, box, heads, strays, bystanders)


def _are_bystanders(run: Recording, objects: list[LooseObject], first: int) -> bool:
    """Return whether the rest does the same without the objects, from `first` to the end."""
    last = run.spec.generations
    before, after = (
        without_objects(run.cells(generation), objects, generation) for generation in (first, last)
    )
    rest = run_on_plane(before, run.spec.rule, last - first)
    return np.array_equal(rest.cells(last - first), after)


def _remove_line(
    loose: LooseObject, generation: int, period: int, shift: Shift, core: set[int], gone: set[int]
) -> list[LooseObject]:
    """Remove from `core`, and return, an object and all that follow it a period apart.

    A stream's line leads back to the engine. A line of strays ends with one that is gone: no
    other will take its place.
    """
    line = []
    while core.issuperset(keys := loose.keys_at(generation)):
        core.difference_update(keys)
        line.append(loose)
        if not gone.isdisjoint(keys):
            break
        loose = loose.delayed_copy(period, shift)
    return line
