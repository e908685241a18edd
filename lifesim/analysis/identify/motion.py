"""Compare two generations: which ways things have moved, and what is left unmatched."""

import numpy as np

from lifesim.analysis.identify.identity import Shift
from lifesim.core.cells import Cells, Keys, is_among, key_offset, keys_of

_MAX_SHIFTS = 5
_RADIUS = 2  # a cell is known by the cells within this distance


def unmatched_cells(cells: Cells, others: Cells, shift: Shift) -> Cells:
    """Return the cells that, once moved by the shift, are not among the others."""
    return cells[~is_among(keys_of(cells) + key_offset(shift), keys_of(others))]


def likely_shifts(before: Cells, after: Cells, generations: int) -> list[Shift]:
    """Return (0, 0), and then the moves that the most neighbourhoods agree on.

    An engine's neighbourhoods are as many after a period as before, while those of its output
    multiply. So only the first sort vote, each paired with its like in reading order.
    """
    bits_before = _neighbourhood_bits(before)
    bits_after = _neighbourhood_bits(after)
    kinds_before, counts_before = np.unique(bits_before, return_counts=True)
    kinds_after, counts_after = np.unique(bits_after, return_counts=True)
    shared, in_before, in_after = np.intersect1d(kinds_before, kinds_after, return_indices=True)
    voters = shared[counts_before[in_before] == counts_after[in_after]]

    def voting_cells(cells: Cells, bits: Keys) -> Cells:
        votes = is_among(bits, voters)
        ordered: Cells = cells[votes][bits[votes].argsort(kind="stable")]
        return ordered

    moves = voting_cells(after, bits_after) - voting_cells(before, bits_before)
    moves = moves[moves.any(axis=1) & (np.abs(moves).max(axis=1) <= generations)]
    _, examples, counts = np.unique(keys_of(moves), return_index=True, return_counts=True)
    best = examples[np.argsort(-counts, kind="stable")[:_MAX_SHIFTS]]
    return [(0, 0), *((right, down) for right, down in moves[best].tolist())]


def _neighbourhood_bits(cells: Cells) -> Keys:
    """Return a number for each cell, whose bits are the cells within _RADIUS of it."""
    keys, bits = keys_of(cells), np.zeros(len(cells), np.int64)
    for down in range(-_RADIUS, _RADIUS + 1):
        for right in range(-_RADIUS, _RADIUS + 1):
            bits = 2 * bits + is_among(keys + key_offset((right, down)), keys)
    return bits
