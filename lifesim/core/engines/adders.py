"""The rule as a circuit of bitwise adders, which decides the fate of 64 cells in each word."""

from functools import cache
from typing import Any

import numpy as np

from lifesim.core.engines.intrinsics import ALL, ONE, Word, Words, call_circuit, load
from lifesim.core.engines.jit import inlined
from lifesim.core.rule import Rule


@cache
def outcomes_of(rule: Rule) -> Words:
    """All ones or all zeros, by the centre's state and its block's total."""
    outcomes = [
        [
            0 <= count <= 8 and bool(rule.live_neighbourhoods(count, alive))
            for count in range(-alive, 10 - alive)
        ]
        for alive in (False, True)  # a live centre adds one to its block's total
    ]
    return np.array(outcomes, np.uint64) * ALL


@inlined
def _cells_at(words: Words, left: int, here: int, right: int, y: int, seams: Any) -> Any:
    """Eight rows of a strip, between the cells to their west and those to their east.

    The three strips start at these flat indices. `seams` has, for each neighbour, the shift that
    brings its cell here, and a mask for it.
    """
    left_shift, left_mask, right_shift, right_mask = seams
    cells = load(words, here + y)
    west = (cells << ONE) | ((load(words, left + y) >> left_shift) & left_mask)
    east = (cells >> ONE) | ((load(words, right + y) << right_shift) & right_mask)
    return west, cells, east


@inlined
def row_sums(words: Words, left: int, here: int, right: int, y: int, seams: Any) -> Any:
    """The sum of each of those cells and the two beside it: (ones, twos)."""
    west, cells, east = _cells_at(words, left, here, right, y, seams)
    return add_three(west, cells, east)


@inlined
def next_by_circuit(
    circuit: int, words: Words, left: int, here: int, right: int, y: int, seams: Any
) -> Word:
    """The next state of the eight rows from y + 1 on, under a rule with letters."""
    above = _cells_at(words, left, here, right, y, seams)
    level = _cells_at(words, left, here, right, y + 1, seams)
    return call_circuit(circuit, above + level + _cells_at(words, left, here, right, y + 2, seams))


@inlined
def add_three(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """Add three bits in each of 64 places: (ones, twos)."""
    differ = a ^ b
    return differ ^ c, _select(differ, a, c)


@inlined
def block_of_nine(above: Any, level: Any, below: Any) -> Any:
    """Add three rows of three: (ones, twos, fours, eights). The centre is included."""
    one, carry = add_three(above[0], level[0], below[0])
    two, four = add_three(above[1], level[1], below[1])
    return one, two ^ carry, four ^ (two & carry), four & two & carry


@inlined
def life(alive: Word, total: Any) -> Word:
    """A block of three is always alive next, and a block of four keeps its centre as it is."""
    one, two, four, _ = total
    return (one & two & (four ^ ALL)) | (alive & ((one | two) ^ ALL) & four)


@inlined
def _select(choice: Word, if_clear: Word, if_set: Word) -> Word:
    return if_clear ^ (choice & (if_clear ^ if_set))


@inlined
def _look_up(outcomes: Words, total: Any) -> Word:
    """In each of the 64 places, the fate that the total there selects."""
    one, two, four, eight = total
    low = _select(
        two, _select(one, outcomes[0], outcomes[1]), _select(one, outcomes[2], outcomes[3])
    )
    high = _select(
        two, _select(one, outcomes[4], outcomes[5]), _select(one, outcomes[6], outcomes[7])
    )
    return _select(eight, _select(four, low, high), _select(one, outcomes[8], outcomes[9]))


@inlined
def next_by_counts(alive: Word, total: Any, if_dead: Words, if_alive: Words) -> Word:
    """The next state under the two rows of `outcomes_of` a rule. `life` is shorter."""
    return _select(alive, _look_up(if_dead, total), _look_up(if_alive, total))
