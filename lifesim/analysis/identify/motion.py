"""Comparing two generations: which ways things have moved, and what is left unmatched."""

import numpy as np

from lifesim.analysis.identify.identity import Shift
from lifesim.core.cells import Cells, Keys, is_among, key_offset, keys_of

_MOST_SHIFTS = 5
_SIGHT = 2  # a cell is known by the cells within this distance


def unmatched_cells(cells: Cells, others: Cells, shift: Shift) -> Cells:
    """The cells that, once moved, are not among the others."""
    return cells[~is_among(keys_of(cells) + key_offset(shift), keys_of(others))]


def likely_shifts(before: Cells, after: Cells, generations: int) -> list[Shift]:
    """Staying put, and then the moves that the most neighbourhoods agree on.

    An engine's neighbourhoods are as many after a period as before, while those of its output
    multiply. So only the first sort vote, each paired with its like in reading order.
    """
    looks = [_looks(before), _looks(after)]
    (first, first_counts), (second, second_counts) = (
        np.unique(look, return_counts=True) for look in looks
    )
    shared, here, there = np.intersect1d(first, second, return_indices=True)
    voters = shared[first_counts[here] == second_counts[there]]
    places = []
    for cells, look in zip((before, after), looks, strict=True):
        votes = is_among(look, voters)
        places.append(cells[votes][look[votes].argsort(kind="stable")])
    moves = places[1] - places[0]
    moves = moves[moves.any(axis=1) & (np.abs(moves).max(axis=1) <= generations)]
    _, examples, counts = np.unique(keys_of(moves), return_index=True, return_counts=True)
    best = examples[np.argsort(-counts, kind="stable")[:_MOST_SHIFTS]]
    return [(0, 0), *((right, down) for right, down in moves[best].tolist())]


def _looks(cells: Cells) -> Keys:
    """Each cell's neighbourhood, as bits."""
    keys, looks = keys_of(cells), np.zeros(len(cells), np.int64)
    for down in range(-_SIGHT, _SIGHT + 1):
        for right in range(-_SIGHT, _SIGHT + 1):
            looks = 2 * looks + is_among(keys + key_offset((right, down)), keys)
    return looks
