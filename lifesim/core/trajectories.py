"""Whether things that move in straight lines can ever meet."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.core.cells import Box

Velocity = tuple[int, int]  # in any one unit
AT_REST = (0, 0)

_GAP = 2  # dead cells between two things that cannot feel each other
_COMPASS = [way for way in product((-1, 0, 1), repeat=2) if any(way)]
_PAIRS = 2**20  # of boxes, compared at a time


class Trajectory(NamedTuple):
    """A box on the move. A stream also fills the path behind it, back to its source."""

    box: Box
    velocity: Velocity
    source: Box | None = None  # a stream's


def may_meet(these: Iterable[Trajectory], those: Iterable[Trajectory]) -> bool:
    """Whether any of these may ever touch any of those that has another velocity."""
    for (ours, boxes), (theirs, others) in product(_grouped(these), _grouped(those)):
        if ours[0] == theirs[0]:
            continue
        drifts = np.array([np.subtract(one, other) for one, other in product(ours, theirs)])
        # Two things never meet if a line parts them and no drift leads back across it.
        sideways = drifts[:, ::-1] * (1, -1)
        ways = np.concatenate([_COMPASS, sideways, -sideways])
        ways = ways[ways.any(axis=1) & (ways @ drifts.T >= 0).all(axis=1)]
        nearest = _extents(boxes, ways).min(axis=1) - _GAP * np.abs(ways).sum(axis=1)
        farthest = _extents(others, ways).max(axis=1)
        nearest = nearest[~(nearest > farthest.max(axis=0)).any(axis=1)]  # not yet past them all
        batch = 1 + _PAIRS // len(farthest)
        for first in range(0, len(nearest), batch):
            if not (nearest[first : first + batch, None] > farthest).any(axis=2).all():
                return True
    return False


def _grouped(
    courses: Iterable[Trajectory],
) -> Iterable[tuple[tuple[Velocity, ...], list[tuple[Box, Box]]]]:
    """Each course's two ends, by its velocities: a stream's head moves, while its source stays."""
    groups: dict[tuple[Velocity, ...], list[tuple[Box, Box]]] = defaultdict(list)
    for box, velocity, source in courses:
        groups[(velocity, AT_REST) if source else (velocity,)].append((box, source or box))
    return groups.items()


def _extents(ends: list[tuple[Box, Box]], ways: NDArray[np.int64]) -> NDArray[np.float64]:
    """How far each corner of each course lies in each direction."""
    left, top, width, height = np.array(ends, np.float64).T
    corners = np.array(list(product((left, left + width - 1), (top, top + height - 1))))
    extents: NDArray[np.float64] = corners.transpose(3, 0, 2, 1).reshape(-1, 8, 2) @ ways.T
    return extents
