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
_COMPASS = [direction for direction in product((-1, 0, 1), repeat=2) if any(direction)]
_PAIRS = 2**20  # of boxes, compared at a time


class Trajectory(NamedTuple):
    """A box on the move. A stream also fills the path behind it, back to its source."""

    box: Box
    velocity: Velocity
    source: Box | None = None  # None unless it is a stream


def may_meet(these: Iterable[Trajectory], those: Iterable[Trajectory]) -> bool:
    """Return whether any of these may ever touch any of those that has another velocity."""
    groups = product(_group_by_velocity(these), _group_by_velocity(those))
    for (ours, boxes), (theirs, others) in groups:
        if ours[0] == theirs[0]:
            continue
        drifts = np.array([np.subtract(one, other) for one, other in product(ours, theirs)])
        # Two things never meet if a line parts them and no drift leads back across it.
        sideways = drifts[:, ::-1] * (1, -1)
        directions = np.concatenate([_COMPASS, sideways, -sideways])
        directions = directions[directions.any(axis=1) & (directions @ drifts.T >= 0).all(axis=1)]
        nearest = _extents(boxes, directions).min(axis=1) - _GAP * np.abs(directions).sum(axis=1)
        farthest = _extents(others, directions).max(axis=1)
        nearest = nearest[~(nearest > farthest.max(axis=0)).any(axis=1)]  # not yet past them all
        batch = 1 + _PAIRS // len(farthest)
        for first in range(0, len(nearest), batch):
            if not (nearest[first : first + batch, None] > farthest).any(axis=2).all():
                return True
    return False


def _group_by_velocity(
    trajectories: Iterable[Trajectory],
) -> Iterable[tuple[tuple[Velocity, ...], list[tuple[Box, Box]]]]:
    """Group the trajectories' (head, source) boxes by the velocities of those two ends.

    A stream's head moves, while its source stays. Anything else has one velocity.
    """
    groups: dict[tuple[Velocity, ...], list[tuple[Box, Box]]] = defaultdict(list)
    for box, velocity, source in trajectories:
        if source:
            groups[velocity, AT_REST].append((box, source))
        else:
            groups[(velocity,)].append((box, box))
    return groups.items()


def _extents(ends: list[tuple[Box, Box]], directions: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return how far each corner of each pair of boxes lies in each direction."""
    left, top, width, height = np.array(ends, np.float64).T
    corners = np.array(list(product((left, left + width - 1), (top, top + height - 1))))
    extents: NDArray[np.float64] = corners.transpose(3, 0, 2, 1).reshape(-1, 8, 2) @ directions.T
    return extents
