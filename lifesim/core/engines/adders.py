"""The rule as a circuit of bitwise adders, which decides the fate of 64 cells in each word."""

from functools import cache
from typing import Any

import numpy as np

from lifesim.core.engines.compiling import ALL, ONE, Word, Words, inlined, load
from lifesim.core.rule import Rule


@cache
def fates_of(rule: Rule) -> Words:
    """All ones or all zeros, by the centre's state and its block's total."""
    masks = (rule.birth, rule.survival << 1)  # a live centre adds one to its block's total
    return np.array([[mask >> total & 1 for total in range(10)] for mask in masks], np.uint64) * ALL


@inlined
def row_at(words: Words, left: int, here: int, right: int, y: int, seams: Any) -> Any:
    """`_row_of_three` for eight rows of three strips, which start at these flat indices."""
    beside = load(words, left + y), load(words, right + y)
    return _row_of_three(beside[0], load(words, here + y), beside[1], seams)


@inlined
def add_three(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """Add three bits in each of 64 places: (ones, twos)."""
    differ = a ^ b
    return differ ^ c, _pick(differ, a, c)


@inlined
def _row_of_three(left: Word, here: Word, right: Word, seams: Any) -> tuple[Word, Word]:
    """`seams` has, for each neighbour, the shift that brings its cell here, and a mask for it."""
    left_shift, left_mask, right_shift, right_mask = seams
    west = (here << ONE) | ((left >> left_shift) & left_mask)
    east = (here >> ONE) | ((right << right_shift) & right_mask)
    return add_three(west, here, east)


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
def _pick(choice: Word, if_clear: Word, if_set: Word) -> Word:
    return if_clear ^ (choice & (if_clear ^ if_set))


@inlined
def _look_up(fates: Words, total: Any) -> Word:
    """In each of the 64 places, the fate that the total there selects."""
    one, two, four, eight = total
    low = _pick(two, _pick(one, fates[0], fates[1]), _pick(one, fates[2], fates[3]))
    high = _pick(two, _pick(one, fates[4], fates[5]), _pick(one, fates[6], fates[7]))
    return _pick(eight, _pick(four, low, high), _pick(one, fates[8], fates[9]))


@inlined
def any_rule(alive: Word, total: Any, if_dead: Words, if_alive: Words) -> Word:
    """The next state under the two rows of `fates_of` a rule. `life` is shorter."""
    return _pick(alive, _look_up(if_dead, total), _look_up(if_alive, total))
