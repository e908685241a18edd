"""The compiled loops of the plane, which is the 64 x 64 tiles that cells have touched.

A tile is a strip of 64 rows, held twice: generation g + 1 is written over generation g - 1. Where
that changes nothing, the next generation is already in place too. So only the rows beside a
change are *woken* for the next step, and whatever is empty, still or in period 2 costs nothing.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.core.cells import Cells
from lifesim.core.engines.adders import (
    block_of_nine,
    life,
    next_by_circuit,
    next_by_counts,
    row_sums,
)
from lifesim.core.engines.intrinsics import (
    LANES,
    ONE,
    ZERO,
    Numbers,
    Word,
    Words,
    between,
    count_bits,
    flat,
    load,
    lowest_bit,
    nonzero_lanes,
    store,
    sum_lanes,
    unlikely,
    word,
    zero_lanes,
)
from lifesim.core.engines.jit import compiled, helper, inlined
from lifesim.core.engines.strips import bounds_of, tally_strip
from lifesim.core.engines.universe import Activity

Index = Any  # an int64 in a register
WEST, EAST, NORTH, SOUTH = np.arange(4)  # flip the lowest bit for the opposite side
USED, AWAKE, NOW, POPULATION, EARLIER_POPULATION, CHANGES, ROOM, SLOT_MASK = range(8)
LAST = word(2**63)
_SEAMS = (word(63), ONE, word(63), LAST)


class Tiles(NamedTuple):
    """Tile 0 is always empty, and stands for absent ones. Each 2 is for NOW, which is 0 or 1."""

    words: Words  # 2 x ROOM x 66
    corners: Cells
    links: Numbers  # ROOM x 4: each tile's neighbour on each side
    table: NDArray[np.int32]  # tiles by a hash of their corners, with open addressing
    woken: Words  # ROOM x 2: a bit for each row that is to be stepped
    queue: Numbers  # ROOM x 2: the first AWAKE of these tiles have such rows
    news: Words  # ROOM x 3: what a step changed in each of them, for `_wake_around`
    state: Numbers  # by USED and the rest. CHANGES is the last step's births and deaths


@inlined
def _as_pointers(tiles: Tiles) -> Tiles:
    """Return the same arrays as bare pointers, which the helpers take."""
    words, corners, links, table, woken, queue, news, state = tiles
    return Tiles(
        flat(words),
        flat(corners),
        flat(links),
        flat(table),
        flat(woken),
        flat(queue),
        flat(news),
        flat(state),
    )


@inlined
def _start(tiles: Tiles, when: Index, tile: Index) -> Index:
    """Where a tile's words start, at its upper halo."""
    return (when * tiles.state[ROOM] + tile) * 66


@helper
def _slot(tiles: Tiles, left: Index, top: Index) -> Index:
    """Where in the table the tile with this corner is, or would go."""
    slot = (left * 0x1E3779B97F4A7C15 + top * 0x51342543DE82EF95) >> 40
    while True:
        slot = (slot + 1) & tiles.state[SLOT_MASK]
        tile = tiles.table[slot]
        if not tile or (tiles.corners[2 * tile] == left and tiles.corners[2 * tile + 1] == top):
            return slot


@helper
def _tile_at(tiles: Tiles, left: Index, top: Index) -> Index:
    """The tile with this corner, made if need be."""
    words, corners, links, table, woken, _, _, state = tiles
    slot = _slot(tiles, left, top)
    if not table[slot]:
        table[slot] = tile = state[USED]
        state[USED] += 1
        corners[2 * tile], corners[2 * tile + 1] = left, top
        for when in range(2):
            woken[2 * tile + when], start = ZERO, _start(tiles, when, tile)
            for y in range(66):
                words[start + y] = ZERO
        for side in range(4):
            right, down = _offset(side)
            links[4 * tile + side] = other = table[_slot(tiles, left + right, top + down)]
            links[4 * other + (side ^ 1)] = tile
    return np.int64(table[slot])


@inlined
def _offset(side: Index) -> tuple[Index, Index]:
    reach = 128 * (side & 1) - 64
    return (reach, 0) if side < NORTH else (0, reach)


@inlined
def _neighbour(tiles: Tiles, tile: Index, side: Index) -> Index:
    other = tiles.links[4 * tile + side]
    if other:
        return other
    right, down = _offset(side)
    return _tile_at(tiles, tiles.corners[2 * tile] + right, tiles.corners[2 * tile + 1] + down)


@inlined
def _wake(tiles: Tiles, tile: Index, rows: Word, when: Index) -> None:
    awake, woken = tiles.state[AWAKE], tiles.woken[2 * tile + when]
    tiles.queue[2 * awake + when] = tile  # kept only if it is new there, with no branch to guess
    tiles.state[AWAKE] = awake + (woken == ZERO)
    tiles.woken[2 * tile + when] = woken | rows


@inlined
def _wake_around(
    tiles: Tiles, tile: Index, rows: Word, west: Word, east: Word, when: Index
) -> None:
    """Wake all that touches the rows that changed, and those whose first or last cell did."""
    _wake(tiles, tile, _with_adjacent(rows), when)
    if west:
        _wake(tiles, _neighbour(tiles, tile, WEST), _with_adjacent(west), when)
    if east:
        _wake(tiles, _neighbour(tiles, tile, EAST), _with_adjacent(east), when)
    for is_south in range(2):
        edge, facing = (LAST, ONE) if is_south else (ONE, LAST)
        if rows & edge:
            other = _neighbour(tiles, tile, NORTH + is_south)
            halo = _start(tiles, when, other) + 65 - 65 * is_south
            tiles.words[halo] = tiles.words[_start(tiles, when, tile) + 1 + 63 * is_south]
            _wake(tiles, other, facing, when)
            if west & edge:
                _wake(tiles, _neighbour(tiles, other, WEST), facing, when)
            if east & edge:
                _wake(tiles, _neighbour(tiles, other, EAST), facing, when)


@inlined
def _with_adjacent(rows: Word) -> Word:
    return rows | rows << ONE | rows >> ONE


@compiled
def lay_out(arrays: Tiles, rows: Words, corners: Cells) -> bool:
    """Fill new tiles with pieces: some rows from a corner on, within one tile. False if full."""
    tiles, height, bits = _as_pointers(arrays), rows.shape[1], flat(rows)
    words, state = tiles.words, tiles.state
    for piece in range(len(rows)):
        columns = ZERO
        for y in range(height):
            columns |= bits[piece * height + y]
        if state[USED] == state[ROOM]:
            return False
        if columns:
            left, top = corners[piece, 0], corners[piece, 1]
            first = 66 * _tile_at(tiles, left & -64, top & -64) + 1 + (top & 63)
            for y in range(height):
                words[first + y] |= bits[piece * height + y] << word(left & 63)

    population = zero_lanes()
    for tile in range(1, state[USED]):
        if state[USED] + 8 >= state[ROOM]:
            return False
        alive, west, east = ZERO, ZERO, ZERO
        for y in range(0, 64, LANES):
            cells = load(words, 66 * tile + y + 1)
            population = population + count_bits(cells)
            alive |= nonzero_lanes(cells) << word(y)
            west |= nonzero_lanes(cells & ONE) << word(y)
            east |= nonzero_lanes(cells & LAST) << word(y)
        _wake_around(tiles, tile, alive, west, east, state[NOW])

    # As if the generation before had been the same as this one.
    before = 66 * state[ROOM]
    for at in range(66 * state[USED]):
        words[before + at] = words[at]
    state[POPULATION] = state[EARLIER_POPULATION] = sum_lanes(population)
    return True


@inlined
def _step(
    tiles: Tiles, is_life: bool, if_dead: Words, if_alive: Words, circuit: int
) -> tuple[Index, Index]:
    """One generation. Returns its births and deaths, from how it differs from two before."""
    words, links, news, state = tiles.words, tiles.links, tiles.news, tiles.state
    now, awake = state[NOW], state[AWAKE]
    old, new = now * 66 * state[ROOM], (now ^ 1) * 66 * state[ROOM]
    state[AWAKE] = 0
    differing, gained, flipped = zero_lanes(), zero_lanes(), zero_lanes()
    for place in range(awake):
        tile = tiles.queue[2 * place + now]
        left, right = old + 66 * links[4 * tile + WEST], old + 66 * links[4 * tile + EAST]
        here, target = old + 66 * tile, new + 66 * tile
        due, tiles.woken[2 * tile + now] = tiles.woken[2 * tile + now], ZERO
        rows, west, east = ZERO, ZERO, ZERO
        while due:
            y = min(lowest_bit(due), 64 - LANES)
            due &= ~(word(2**LANES - 1) << word(y))
            alive = load(words, here + y + 1)
            if unlikely(circuit):
                after = next_by_circuit(circuit, words, left, here, right, y, _SEAMS)
            else:
                above = row_sums(words, left, here, right, y, _SEAMS)
                below = row_sums(words, left, here, right, y + 2, _SEAMS)
                level = between(above[0], below[0]), between(above[1], below[1])
                total = block_of_nine(above, level, below)
                after = (
                    life(alive, total)
                    if is_life
                    else next_by_counts(alive, total, if_dead, if_alive)
                )
            differs = after ^ load(words, target + y + 1)
            store(words, target + y + 1, after)
            differing = differing + count_bits(differs)
            gained = gained + count_bits(differs & after)
            flipped = flipped + count_bits(differs & (after ^ alive))
            rows |= nonzero_lanes(differs) << word(y)
            west |= nonzero_lanes(differs & ONE) << word(y)
            east |= nonzero_lanes(differs & LAST) << word(y)
        news[3 * place], news[3 * place + 1], news[3 * place + 2] = rows, west, east

    # Apart from the stepping, whose results a wrongly guessed branch would have to wait for.
    for place in range(awake):
        rows, west, east = news[3 * place], news[3 * place + 1], news[3 * place + 2]
        if rows:
            _wake_around(tiles, tiles.queue[2 * place + now], rows, west, east, now ^ 1)

    before, differences = state[POPULATION], sum_lanes(differing)
    population = state[EARLIER_POPULATION] + 2 * sum_lanes(gained) - differences
    state[CHANGES] += 2 * sum_lanes(flipped) - differences
    state[NOW], state[POPULATION], state[EARLIER_POPULATION] = now ^ 1, population, before
    return (state[CHANGES] + population - before) >> 1, (state[CHANGES] - population + before) >> 1


@compiled
def advance(
    tiles: Tiles,
    is_life: bool,
    outcomes: Words,
    circuit: int,
    steps: int,
    crowded: int,
    log: Numbers,
    activity: Activity,
    view: tuple[int, int, int],
) -> int:
    """Take up to so many steps, and say how many. It stops when tiles are crowded or may run out.

    Each step fills a row of `log`, if it has any: births and deaths, then width and height if
    there is room. `view` is the left and top of `activity`, and what a change adds to it.
    """
    state = tiles.state
    for done in range(steps):
        if state[USED] > crowded or state[USED] + 8 * state[AWAKE] >= state[ROOM]:
            return done
        births, deaths = _step(
            _as_pointers(tiles), is_life, flat(outcomes[0]), flat(outcomes[1]), circuit
        )
        now, before = tiles.words[state[NOW]], tiles.words[state[NOW] ^ 1]
        if len(log):
            log[done, 0], log[done, 1] = births, deaths
        if log.shape[1] > 2:
            _, _, log[done, 2], log[done, 3] = bounds_of(now[: state[USED]], tiles.corners)
        for tile in range(1, state[USED] if view[2] else 0):
            left, top = tiles.corners[tile, 0] - view[0], tiles.corners[tile, 1] - view[1]
            tally_strip(before[tile], now[tile], left, top, activity, view[2])
    return steps
