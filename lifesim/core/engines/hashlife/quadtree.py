"""A pattern of any size as a value: squares made of four smaller squares, each stored once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifesim.core import limits
from lifesim.core.cells import Box, Cells, in_reading_order
from lifesim.errors import too_large_error

Layer = NDArray[np.uint32]
Column = NDArray[np.int32]
LEAF, SIDE = 5, 32  # a leaf's level, and its side: 2**level
_BITS_SET = np.array([byte.bit_count() for byte in range(256)], np.uint8)
_LEAVES_AT_ONCE, _SPANS_AT_ONCE = 8192, 2**19


@dataclass(frozen=True, eq=False, repr=False)
class Quadtree:
    """Layers of squares, from the smallest up. Row 0 of each is empty space, and no other row is.

    A leaf is 32 rows of 32 bits, the leftmost cell in the lowest. A row of a higher layer names
    four rows of the one below: north-west, north-east, south-west, south-east. The last row of the
    last layer is the whole pattern. As in Golly, its south-east quarter starts at (0, 1).
    """

    layers: tuple[Layer, ...]

    @classmethod
    def of(cls, cells: Cells) -> "Quadtree":
        """The tree of these cells."""
        return cls.of_spans(cells[:, 0], cells[:, 1], np.ones(len(cells), np.int32))

    @classmethod
    def of_spans(cls, x: Column, y: Column, lengths: Column) -> "Quadtree":
        """The tree of stretches of live cells, each running rightwards from (x, y)."""
        reach = max(int(abs(ends).max(initial=SIDE)) for ends in (x, x + lengths - 1, y - 1))
        level = reach.bit_length() + 1
        half = 1 << level - 1
        batches = [
            _leaves(half, *(part[at : at + _SPANS_AT_ONCE] for part in (x, y, lengths)))
            for at in range(0, len(x) + 1, _SPANS_AT_ONCE)
        ]
        batch_places, batch_leaves = zip(*batches, strict=True)
        places, owners = np.unique(np.concatenate(batch_places), return_inverse=True)
        leaves = np.zeros((len(places) + 1, SIDE), np.uint32)
        np.bitwise_or.at(leaves, owners + 1, np.concatenate(batch_leaves))
        layers = [leaves]
        for _ in range(LEAF, level):
            x, y = places & 0xFFFFFFFF, places >> 32
            places, owners = np.unique(y >> 1 << 32 | x >> 1, return_inverse=True)
            layers.append(np.zeros((len(places) + 1, 4), np.uint32))
            layers[-1][owners + 1, 2 * (y & 1) + (x & 1)] = np.arange(1, len(x) + 1)
        return cls.deduplicated(layers)

    @classmethod
    def deduplicated(cls, layers: Sequence[Layer]) -> "Quadtree":
        """The tree of layers in which a square, even the empty one, may stand more than once."""
        tidy: list[Layer] = []
        numbers = None
        for layer in layers:
            rows, numbers = distinct(layer if numbers is None else numbers[layer])
            tidy.append(rows)
        assert numbers is not None
        tidy[-1] = tidy[-1][np.unique([0, numbers[-1]])]
        return cls(tuple(tidy))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quadtree) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"Quadtree({self._digest})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Quadtree, (self.layers,)

    @cached_property
    def _digest(self) -> str:
        digest = sha256(repr([len(layer) for layer in self.layers]).encode())
        for layer in self.layers:
            digest.update(layer.tobytes())
        return digest.hexdigest()

    @property
    def level(self) -> int:
        """The whole square is 2**level cells on a side."""
        return LEAF + len(self.layers) - 1

    @property
    def _corner(self) -> tuple[int, int]:
        half = 1 << self.level - 1
        return -half, 1 - half

    @cached_property
    def population(self) -> int:
        """The exact number of live cells."""
        return int(self._counts(self.level)[-1])

    def _counts(self, level: int) -> NDArray[Any]:
        """The live cells in each square of a level."""
        leaves = self.layers[0]
        batches = np.array_split(leaves, len(leaves) // _LEAVES_AT_ONCE + 1)
        counts: NDArray[Any] = np.concatenate(
            [_BITS_SET[batch.view(np.uint8)].sum(axis=1, dtype=np.int64) for batch in batches]
        )
        for layer in self.layers[1 : level - LEAF + 1]:
            if counts.dtype != object and counts.max() >= 2**61:
                counts = counts.astype(object)  # Python's integers have no ceiling
            counts = counts[layer].sum(axis=1)
        return counts

    @cached_property
    def box(self) -> Box:
        """The smallest box around the live cells."""
        if len(self.layers[-1]) == 1:
            return Box(0, 0, 0, 0)
        left, right, top, bottom = (
            self._edge(is_across, is_far) for is_across in (True, False) for is_far in (False, True)
        )
        x, y = self._corner
        return Box(x + left, y + top, right - left + 1, bottom - top + 1)

    def _edge(self, is_across: bool, is_far: bool) -> int:
        """The first or last column or row with a live cell, counted from the corner."""
        sides = ([0, 2], [1, 3]) if is_across else ([0, 1], [2, 3])
        squares, at = np.array([1]), 0
        for layer in self.layers[:0:-1]:
            quarters = layer[squares]
            side = is_far if quarters[:, sides[is_far]].any() else not is_far
            squares, at = quarters[:, sides[side]].ravel(), 2 * at + side
            if len(squares) > 256:  # an edge of 10**18 cells has few different squares
                squares = np.unique(squares)
        rows = np.bitwise_or.reduce(self.layers[0][squares])
        lines = np.flatnonzero(_unpack_rows(rows).any(axis=0 if is_across else 1))
        return SIDE * at + int(lines[-1 if is_far else 0])

    def _squares(self, level: int, box: Box) -> tuple[NDArray[np.int64], NDArray[Any]]:
        """The squares of a level that meet the box and are not empty: their places and rows.

        Places count squares from the one that holds the box's first cell, so they stay small.
        """
        left, top = box.left - self._corner[0], box.top - self._corner[1]
        right, bottom = left + box.width - 1, top + box.height - 1
        is_met = min(right, bottom) >= 0 and max(left, top) < 1 << self.level
        if not (is_met and box.width and box.height and len(self.layers[-1]) > 1):
            return np.zeros((0, 2), np.int64), np.zeros(0, np.int64)
        places, squares = np.array([[-(left >> self.level), -(top >> self.level)]]), np.array([1])
        for below in range(self.level - 1, level - 1, -1):
            first_x, first_y = left >> below, top >> below
            quarters = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) - [first_x & 1, first_y & 1]
            places = (2 * places[:, None] + quarters).reshape(-1, 2)
            squares = self.layers[below + 1 - LEAF][squares].ravel()
            last = [(right >> below) - first_x, (bottom >> below) - first_y]
            kept = (squares > 0) & ((places >= 0) & (places <= last)).all(axis=1)
            places, squares = places[kept], squares[kept]
        return places, squares

    def tiles(self) -> int:
        """How many squares of 64 x 64 hold cells, up to 2**60."""
        counts = (np.arange(len(self.layers[1])) > 0).astype(np.int64)
        for layer in self.layers[2:]:
            counts = np.minimum(counts[layer].sum(axis=1), 2**60)
        return int(counts[-1])

    def cells(self) -> Cells:
        """Every live cell, if there are few enough to list."""
        left, top, width, height = self.box
        if self.population > limits.MAX_PATTERN_CELLS:
            raise too_large_error(
                f"the pattern has {self.population:,} live cells, "
                f"past the limit of {limits.MAX_PATTERN_CELLS:,} for a list of cells"
            )
        if max(-left, -top, left + width - 1, top + height - 1) > limits.MAX_COORDINATE:
            raise too_large_error(
                f"the pattern reaches past the limit of {limits.MAX_COORDINATE:,} cells "
                "from the origin"
            )
        places, squares = self._squares(LEAF, self.box)
        places = SIDE * places + self.aligned(self.box, LEAF)[:2]
        found = [np.zeros((0, 2), np.int32)]
        for first in range(0, len(squares), _LEAVES_AT_ONCE):
            leaves = self.layers[0][squares[first : first + _LEAVES_AT_ONCE]]
            leaf, y = np.nonzero(leaves)
            row, x = np.nonzero(_unpack_rows(leaves[leaf, y]))
            found.append((places[first + leaf[row]] + np.stack([x, y[row]], 1)).astype(np.int32))
        return in_reading_order(np.concatenate(found))

    @staticmethod
    def aligned(box: Box, level: int) -> Box:
        """The box, grown to whole squares of a level."""
        side = 1 << level
        left, top = box.left - box.left % side, box.top - (box.top - 1) % side
        width, height = box.left + box.width - left, box.top + box.height - top
        return Box(left, top, width + -width % side, height + -height % side)

    def densities(self, box: Box, level: int) -> NDArray[np.float32]:
        """The share of cells alive in each square of a level, over `aligned(box, level)`."""
        if level >= self.level:
            return self.widened().densities(box, level)
        box, coarse = self.aligned(box, level), max(level, LEAF)
        outer = self.aligned(box, coarse)
        places, squares = self._squares(coarse, outer)
        each = 1 << coarse - level  # pixels along a square
        shares = np.zeros((outer.height >> coarse, each, outer.width >> coarse, each), np.float32)
        if level >= LEAF:
            counts = self._counts(level)[squares].reshape(-1, 1, 1)
        else:
            used, order = np.unique(squares, return_inverse=True)
            counts = _square_counts(self.layers[0][used], level)[order]
        # The floor keeps a lone glider in a vast square from rounding to nothing.
        scaled = np.maximum(counts.astype(np.float64) / 4.0**level, 1e-30 * (counts > 0))
        shares[places[:, 1], :, places[:, 0], :] = scaled
        x, y = box.left - outer.left >> level, box.top - outer.top >> level
        flat = shares.reshape(outer.height >> level, outer.width >> level)
        return flat[y : y + (box.height >> level), x : x + (box.width >> level)]

    def widened(self) -> "Quadtree":
        """The same cells, in the middle of a square twice as wide."""
        quarters = np.zeros((5, 4), np.uint32)
        quarters[[1, 2, 3, 4], [3, 2, 1, 0]] = self.layers[-1][-1]
        whole = np.array([[0, 0, 0, 0], [1, 2, 3, 4]], np.uint32)
        return self.deduplicated([*self.layers[:-1], quarters, whole])


def distinct(rows: NDArray[Any]) -> tuple[Layer, Layer]:
    """Each different row once, and where each row went. A first row of zeros stays first."""
    rows = np.ascontiguousarray(rows, np.uint32)
    whole = rows.view(f"V{4 * rows.shape[1]}").ravel()
    _, firsts, numbers = np.unique(whole, return_index=True, return_inverse=True)
    return rows[firsts], numbers.astype(np.uint32)


def _leaves(half: int, x: Column, y: Column, lengths: Column) -> tuple[NDArray[np.int64], Layer]:
    """The leaves that hold these spans, after their places in a square of side 2 * half."""
    firsts = x.astype(np.int64) + half
    counts = (firsts + lengths - 1 >> LEAF) - (firsts >> LEAF) + 1
    span = np.repeat(np.arange(len(x)), counts)
    across = (firsts >> LEAF)[span] + np.arange(len(span)) - (np.cumsum(counts) - counts)[span]
    begin, down = firsts[span] - SIDE * across, y[span].astype(np.int64) - 1 + half
    words = (1 << (begin + lengths[span]).clip(max=SIDE)) - (1 << begin.clip(min=0))
    places, owners = np.unique(down >> LEAF << 32 | across, return_inverse=True)
    leaves = np.zeros((len(places), SIDE), np.uint32)
    np.bitwise_or.at(leaves, (owners, down % SIDE), words.astype(np.uint32))
    return places, leaves


def _unpack_rows(rows: Layer) -> NDArray[np.uint8]:
    """Each 32-bit row as 32 cells."""
    return np.unpackbits(rows[..., None].view(np.uint8), axis=-1, bitorder="little")


def _square_counts(leaves: Layer, level: int) -> NDArray[np.uint16]:
    """The live cells in each square of a level below the leaves'."""
    side, each = 1 << level, SIDE >> level
    return np.concatenate(
        [
            _unpack_rows(batch).reshape(-1, each, side, each, side).sum((2, 4), np.uint16)
            for batch in np.array_split(leaves, len(leaves) // _LEAVES_AT_ONCE + 1)
        ]
    )
