"""HashLife's kernels.

A node is a square of 2**level cells on a side, known by the number of its row in the store. Equal
squares are one node, and node 0 is empty space of any size. A leaf is 32 rows of 32 bits, and
fills four rows of the store. A branch fills one: its four quarters, and what it is known to
become. That *future* is the middle half of the square, which nothing outside can reach for
2**(level - 2) generations, a *leap*.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.core.engines.adders import (
    add_three,
    block_of_nine,
    life,
    next_by_circuit,
    next_by_counts,
)
from lifesim.core.engines.intrinsics import (
    ALL,
    LANES,
    ONE,
    ZERO,
    Numbers,
    Word,
    Words,
    flat,
    load,
    lowest_bit,
    nonzero_lanes,
    unlikely,
    word,
    zero_lanes,
)
from lifesim.core.engines.intrinsics import store as store_lanes
from lifesim.core.engines.jit import compiled, helper, inlined

Halves = NDArray[np.uint32]

HALF, QUARTER = word(32), word(16)
GOLDEN, MIX = word(0x9E3779B97F4A7C15), word(0xD1342543DE82EF95)
_NO_SEAMS = (ZERO, ZERO, ZERO, ZERO)

LEAF, LEAF_ROWS, ROW = 5, 4, 8  # a leaf's level and rows; the 32-bit numbers in a row
AFTER_LEAP, AFTER_HOP = 4, 5  # a branch's futures. A hop is shorter; its length is the last word
UNKNOWN = 2**32 - 1
IS_LEAF = 2**31  # in a slot of the table

# The search keeps its own stack, a row for each level, so that it can stop anywhere and go on.
STEPS, DONE, NODE, PARTS, STACK_ROW = 0, 1, 2, 3, 16
MOST_ROWS_A_TURN = 48  # that one turn of the search can add


class Arrays(NamedTuple):
    """The store, as compiled code sees it."""

    halves: Halves  # the rows, end to end
    words: Words  # the same memory
    levels: NDArray[np.uint8]  # of the node that starts at each row, else 0
    table: Halves  # open addressing: a node in a slot's low bits, and some of its hash above
    used: Numbers  # one number: the rows in use


# ---- One node for each square ----


@inlined
def _mix(digest: Word, more: Word) -> Word:
    digest = (digest ^ more) * GOLDEN
    return digest ^ (digest >> HALF)


@inlined
def _branch_hash(north: Word, south: Word) -> Word:
    return _mix(north * MIX, south ^ (north >> HALF)) * MIX


@inlined
def _leaf_hash(words: Words, at: int) -> Word:
    even, odd = GOLDEN, MIX
    for index in range(at, at + 16, 2):
        even, odd = _mix(even, words[index]), _mix(odd, words[index + 1])
    return _branch_hash(even, odd)


@inlined
def _slot_and_tag(digest: Word, mask: int) -> tuple[Any, Any]:
    return np.int64(digest >> HALF) & mask, np.int64(digest) & (IS_LEAF - 1) & ~mask


@inlined
def _branch(store: Arrays, level: int, nw: Any, ne: Any, sw: Any, se: Any) -> Any:
    """The node with these quarters."""
    north, south = word(nw) | word(ne) << HALF, word(sw) | word(se) << HALF
    if not north | south:
        return 0
    words, table, mask = store.words, store.table, len(store.table) - 1
    slot, tag = _slot_and_tag(_branch_hash(north, south), mask)
    while table[slot]:
        node = table[slot] ^ tag
        if node <= mask and words[4 * node] == north and words[4 * node + 1] == south:
            return node
        slot = (slot + 1) & mask
    node = store.used[0]
    store.used[0] = node + 1
    words[4 * node], words[4 * node + 1] = north, south
    words[4 * node + 2], words[4 * node + 3] = word(UNKNOWN), word(0)
    store.levels[node], table[slot] = level, tag | node
    return node


@inlined
def _leaf(store: Arrays) -> Any:
    """The node for the cells that have just been written past the last row in use."""
    words, table, mask, new = store.words, store.table, len(store.table) - 1, store.used[0]
    alive = word(0)
    for index in range(16):
        alive |= words[4 * new + index]
    if not alive:
        return 0
    slot, tag = _slot_and_tag(_leaf_hash(words, 4 * new), mask)
    while table[slot]:
        node = table[slot] ^ tag ^ IS_LEAF
        if node <= mask:
            differences = word(0)
            for index in range(16):
                differences |= words[4 * node + index] ^ words[4 * new + index]
            if not differences:
                return node
        slot = (slot + 1) & mask
    store.used[0] = new + LEAF_ROWS
    store.levels[new], table[slot] = LEAF, tag | IS_LEAF | new
    return new


@compiled
def add(store: Arrays, level: int, contents: Halves, nodes: Halves) -> None:
    """Fill `nodes` with the node for each row of `contents`: a leaf's bits, or four quarters."""
    for index in range(len(contents)):
        row = contents[index]
        if level == LEAF:
            for y in range(32):
                store.halves[ROW * store.used[0] + y] = row[y]
            nodes[index] = _leaf(store)
        else:
            nodes[index] = _branch(store, level, row[0], row[1], row[2], row[3])


# ---- Four leaves, cell by cell ----


@inlined
def _totals(above: Word, here: Word, below: Word) -> Any:
    """The live cells in each block of nine: (ones, twos, fours, eights)."""
    ones, twos = add_three(above, here, below)
    return block_of_nine((ones << ONE, twos << ONE), (ones, twos), (ones >> ONE, twos >> ONE))


@helper
def _step_by_circuit(circuit: int, old: Words, new: Words, step: int) -> None:
    """Step 64 rows once, skipping those that are empty or no longer valid."""
    columns = ALL << word(2 * step) >> word(step)
    y, end = 0, 62 - 2 * step
    while y < end:
        store_lanes(new, y, zero_lanes())
        near = nonzero_lanes((load(old, y) | load(old, y + 1) | load(old, y + 2)) & columns)
        if near:
            y += lowest_bit(near)
            store_lanes(new, y, next_by_circuit(circuit, old, 0, 0, 0, y, _NO_SEAMS))
        y += LANES


@inlined
def _step_leaves(store: Arrays, node: int, steps: int, rule: Any, scratch: Words) -> Any:
    """The future of a branch of four leaves."""
    halves, (is_life, if_dead, if_alive, circuit) = store.halves, rule
    old, new = scratch[0], scratch[1]
    for side in range(2):
        west, east = halves[ROW * node + 2 * side], halves[ROW * node + 2 * side + 1]
        for y in range(32):
            old[32 * side + y] = word(halves[ROW * west + y]) | word(halves[ROW * east + y]) << HALF
    # Each generation spoils the top row, so the rest move up. Fixed lengths make whole vectors.
    for step in range(steps):
        if is_life:
            for y in range(64):
                new[y] = life(old[y + 1], _totals(old[y], old[y + 1], old[y + 2]))
        elif unlikely(circuit):
            _step_by_circuit(circuit, flat(old), flat(new), step)
        else:
            for y in range(64):
                total = _totals(old[y], old[y + 1], old[y + 2])
                new[y] = next_by_counts(old[y + 1], total, if_dead, if_alive)
        old, new = new, old
    middle, leaf = old[16 - steps :], halves[ROW * store.used[0] :]
    for y in range(32):
        leaf[y] = middle[y] >> QUARTER
    return _leaf(store)


# ---- Any square, any number of generations ----


@inlined
def _leap(level: int) -> int:
    return 1 << min(level - 2, 62)  # nobody asks for more


@inlined
def _cached_future(store: Arrays, node: int, level: int, steps: int) -> Any:
    if steps == _leap(level):
        return np.int64(store.halves[ROW * node + AFTER_LEAP])
    if steps and np.int64(store.words[4 * node + 3]) == steps:
        return np.int64(store.halves[ROW * node + AFTER_HOP])
    return UNKNOWN


@inlined
def _cache_future(store: Arrays, node: int, level: int, steps: int, future: int) -> None:
    if steps == _leap(level):
        store.halves[ROW * node + AFTER_LEAP] = future
    elif steps:
        store.halves[ROW * node + AFTER_HOP], store.words[4 * node + 3] = future, steps


@inlined
def _inner(halves: Halves, node: int, x: int, y: int) -> Any:
    """One of the 4 x 4 squares two levels down."""
    quarter = halves[ROW * node + (y & 2) + (x >> 1)]
    return halves[ROW * quarter + 2 * (y & 1) + (x & 1)]


@inlined
def _square_at(store: Arrays, node: int, level: int, x: int, y: int) -> Any:
    """One of the 3 x 3 overlapping squares a level down."""
    halves = store.halves
    if not (x | y) & 1:
        return np.int64(halves[ROW * node + y + (x >> 1)])
    nw, ne = _inner(halves, node, x, y), _inner(halves, node, x + 1, y)
    sw, se = _inner(halves, node, x, y + 1), _inner(halves, node, x + 1, y + 1)
    return _branch(store, level - 1, nw, ne, sw, se)


@compiled
def search(
    store: Arrays, stack: Numbers, level: int, rule: Any, scratch: Words, turns: int, room: int
) -> int:
    """Work on the future of the stack's top node, from `level`, until out of turns or of room.

    Returns the level to go on from. Past the top, the future has taken the node's place.

    A node's nine overlapping squares go half a leap, or stay as they are if fewer generations than
    that are wanted. Their futures make four squares, which go the rest of the way. So a node has
    13 parts, and each part's place on the stack holds first a square and then its future.
    """
    while turns > 0 and store.used[0] + MOST_ROWS_A_TURN <= room:
        turns -= 1
        here = stack[level]
        node, steps, done, parts = here[NODE], here[STEPS], here[DONE], here[PARTS:]
        half = _leap(level - 1)
        first = half if steps >= half else 0
        if done == 0:
            for y in range(3):
                for x in range(3):
                    parts[3 * y + x] = _square_at(store, node, level, x, y)
        elif done == 9:
            for corner in range(4):
                at = corner + (corner >> 1)
                nw, ne, sw, se = parts[at], parts[at + 1], parts[at + 3], parts[at + 4]
                parts[9 + corner] = _branch(store, level - 1, nw, ne, sw, se)
        elif done == 13:
            future = _branch(store, level - 1, parts[9], parts[10], parts[11], parts[12])
            _cache_future(store, node, level, steps, future)
            level += 1
            if level == len(stack):
                here[NODE] = future
                break
            stack[level, PARTS + stack[level, DONE]] = future
            stack[level, DONE] += 1
            continue

        wanted, end = (first, 9) if done < 9 else (steps - first, 13)
        while done < end:
            part = parts[done]
            future = _cached_future(store, part, level - 1, wanted) if part else 0
            if future == UNKNOWN:
                if level - 2 == LEAF:
                    future = _step_leaves(store, part, wanted, rule, scratch)
                    _cache_future(store, part, level - 1, wanted, future)
                elif not wanted:
                    future = _square_at(store, part, level - 1, 1, 1)
                else:
                    level -= 1
                    stack[level, NODE], stack[level, STEPS], stack[level, DONE] = part, wanted, 0
                    for stale in range(PARTS, STACK_ROW):  # a collection would take it for a node
                        stack[level, stale] = 0
                    break
            parts[done] = future
            done += 1
        here[DONE] = done
    return level


# ---- Collecting garbage ----


@compiled
def mark(store: Arrays, roots: Numbers, keep_futures: bool, pending: Numbers) -> int:
    """Set the table to 1 at each node that the roots lead to. Returns the rows that those fill."""
    marks, halves, rows = store.table, store.halves, LEAF_ROWS
    marks[0] = 1
    for root in roots:
        pending[0], waiting = root, 1
        while waiting:
            waiting -= 1
            node = pending[waiting]
            if node == UNKNOWN or marks[node]:
                continue
            marks[node] = 1
            if store.levels[node] == LEAF:
                rows += LEAF_ROWS
                continue
            rows += 1
            for link in range(AFTER_HOP + 1 if keep_futures else 4):
                pending[waiting] = halves[ROW * node + link]
                waiting += 1
    return rows


@compiled
def compact(store: Arrays) -> None:
    """Move the marked nodes to the front, and leave the new number of each in the table."""
    moved, halves, levels, used = store.table, store.halves, store.levels, LEAF_ROWS
    moved[0] = 0
    for node in range(LEAF_ROWS, store.used[0]):
        if moved[node]:
            moved[node] = used
            used += LEAF_ROWS if levels[node] == LEAF else 1
    for node in range(LEAF_ROWS, store.used[0]):
        level, levels[node], new = levels[node], 0, moved[node]
        if not new:
            continue
        levels[new] = level
        for index in range(ROW * (LEAF_ROWS if level == LEAF else 1)):
            halves[ROW * new + index] = halves[ROW * node + index]
        if level > LEAF:
            for link in range(ROW * new, ROW * new + AFTER_HOP + 1):
                old = halves[link]
                halves[link] = (
                    moved[old] if old == 0 or (old != UNKNOWN and moved[old]) else UNKNOWN
                )
    store.used[0] = used


@compiled
def fill_table(store: Arrays) -> None:
    """Enter every node in an empty table."""
    words, table, mask = store.words, store.table, len(store.table) - 1
    for node in range(LEAF_ROWS, store.used[0]):
        if store.levels[node] == LEAF:
            slot, tag = _slot_and_tag(_leaf_hash(words, 4 * node), mask)
            tag |= IS_LEAF
        elif store.levels[node]:
            slot, tag = _slot_and_tag(_branch_hash(words[4 * node], words[4 * node + 1]), mask)
        else:
            continue
        while table[slot]:
            slot = (slot + 1) & mask
        table[slot] = tag | node
