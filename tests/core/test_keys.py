"""A cell as one number."""

import numpy as np

from lifesim.core.cells import cells_of_keys, key_offset, keys_of

EDGES = [-(2**31) + 2, -1, 0, 1, 2**31 - 2]
CELLS = np.array([(x, y) for y in EDGES for x in EDGES], np.int32)


def test_keys_rise_in_reading_order_and_give_their_cells_back():
    keys = keys_of(CELLS).tolist()
    assert keys == sorted(set(keys))
    assert cells_of_keys(keys_of(CELLS)).tolist() == CELLS.tolist()


def test_a_move_adds_a_constant():
    moved = cells_of_keys(keys_of(CELLS) + key_offset((-1, 1)))
    assert moved.tolist() == [[x - 1, y + 1] for x, y in CELLS.tolist()]
