"""What circuits are made of, and the room that each part needs.

A part is described in the frame of the stream that it serves: see `Pose`. The numbers in capitals
that place one part against another are those that calibration.py finds.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import ceil
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.analysis.circuits.formula import Formula
from lifesim.analysis.gliders import NO_CELLS, Pose, glider, join_cells, run_cells
from lifesim.core.cells import Box, Cells, shift_cells
from lifesim.patterns.named import library_pattern

PERIOD = 30  # of the gun, so a stream carries one bit in this many generations
MUZZLE = Pose(26, 12, 39)  # the gun's first glider as it comes clear, from the gun's top left
EATER_AT = (-1, -1)  # the top left of an eater that takes the stream
CROSSING = Pose(0, 0, 8, mirrored=True)  # a stream whose gliders cancel ours one for one
INVERTER = Pose(-20, -25, -80)  # a stream that hits a gun, so that each glider costs it a shot

EATER: Cells = np.array([(0, 0), (1, 0), (0, 1), (2, 1), (2, 2), (2, 3), (3, 3)], np.int32)
PROBE = Box(-4, -4, 9, 9)  # wider than the gap between two gliders
_SPARKS = Box(-4, -3, 9, 9)  # around a crossing

# Footprints are octagons: the least and the most of x, y, x + y and x - y. Cells 3 apart on one
# of the first two, or 5 on a diagonal, share no neighbour. The rest leaves room for sparks.
_AXES = np.array([(1, 0, 1, 1), (0, 1, 1, -1)])
_GAPS = np.array([4, 4, 7, 7])

PartKind = Literal["gun", "eater", "switch", "crossing", "track", "probe"]
Footprints = NDArray[np.int64]  # indexed by part, by least or most, and by axis


class Part(NamedTuple):
    """A gun, an eater or a reserved place in a circuit.

    A switch is an eater that is there only for a 0. Crossings, tracks and probes have no cells.
    """

    kind: PartKind
    pose: Pose
    length: int = 0  # of a track, which runs ahead from its pose
    owner: Formula | None = None  # the variable or the gate that it belongs to

    def placed_at(self, outside: Pose) -> "Part":
        """Return this part in outer coordinates, given that its own frame is at `outside`."""
        return Part(self.kind, outside.then(self.pose), self.length, self.owner)

    def cells(self) -> Cells:
        """Return its cells at generation 0."""
        if self.kind == "gun":
            return self.pose.place(gun_phases()[(MUZZLE.time - self.pose.time) % PERIOD])
        if self.kind in ("eater", "switch"):
            return self.pose.place(shift_cells(EATER, *EATER_AT))
        return NO_CELLS

    def outline(self) -> Cells:
        """Return points that enclose every cell that it ever covers."""
        points = _outline(self.kind)
        if self.kind == "track":
            points = np.concatenate([points, shift_cells(points, self.length, self.length)])
        return self.pose.place(points)


def cells_of_parts(parts: Iterable[Part]) -> Cells:
    """Return the pattern that the parts make at generation 0."""
    return join_cells(part.cells() for part in parts)


@cache
def gun_phases() -> list[Cells]:
    """Return the gun's cells at each generation of a period, with its muzzle at the origin."""
    run = run_cells(MUZZLE.inverse().place(library_pattern("gosper-gun").cells), PERIOD)
    return [run.cells(phase) for phase in range(PERIOD)]


def min_clearance(moving: Iterable[Part], inlet: Pose, fixed: Iterable[Part]) -> int:
    """Return how many cells back along the stream `inlet` the moving parts clear the fixed ones."""
    ours, theirs = _footprints(moving)[:, None], _footprints(fixed)
    # Two parts clash while, on every axis, the distance moved back lies between these two.
    limits = np.array([ours[:, :, 0] - theirs[:, 1] - _GAPS, ours[:, :, 1] - theirs[:, 0] + _GAPS])
    step = np.array([-1 if inlet.mirrored else 1, 1]) @ _AXES
    # One axis lies across the stream. Pairs that are apart on it never clash.
    across = limits[..., step == 0].squeeze(-1)
    in_line = limits[:, (across[0] < 0) & (across[1] > 0)]
    spans = in_line[..., step != 0] / step[step != 0]
    first = spans.min(axis=0).max(axis=1)
    last = spans.max(axis=0).min(axis=1)
    steps = 0
    while (clashes := (first < steps) & (steps < last)).any():
        steps = ceil(last[clashes].max())
    return steps


def _footprints(parts: Iterable[Part]) -> Footprints:
    part_list = list(parts)
    positions = np.array([part.pose[:2] for part in part_list]) @ _AXES
    shapes = np.array(
        [_footprint(part.kind, part.length, part.pose.mirrored) for part in part_list]
    )
    footprints: Footprints = shapes + positions[:, None]
    return footprints


@lru_cache(maxsize=1024)
def _footprint(kind: PartKind, length: int, mirrored: bool) -> Footprints:
    span = Part(kind, Pose(mirrored=mirrored), length).outline() @ _AXES
    return np.array([span.min(axis=0), span.max(axis=0)])


@cache
def _outline(kind: PartKind) -> Cells:
    if kind == "gun":
        return join_cells(gun_phases())
    if kind in ("eater", "switch"):
        return join_cells([shift_cells(EATER, *EATER_AT), glider(-8)])
    if kind == "track":
        return join_cells(glider(age) for age in range(4))
    left, top, width, height = PROBE if kind == "probe" else _SPARKS
    corners = [(x, y) for x in (left, left + width - 1) for y in (top, top + height - 1)]
    return np.array(corners, np.int32)
