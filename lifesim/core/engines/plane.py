"""The unbounded plane."""

from typing import NamedTuple

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, Cells, Frame, shift_cells
from lifesim.core.engines import plane_kernels as kernels
from lifesim.core.engines.adders import outcomes_of
from lifesim.core.engines.intrinsics import Numbers, Words
from lifesim.core.engines.plane_kernels import AWAKE, NOW, POPULATION, ROOM, SLOT_MASK, USED, Tiles
from lifesim.core.engines.rule_circuits import circuit_of
from lifesim.core.engines.strips import StripUniverse, make_grids, pack
from lifesim.core.engines.universe import UNKNOWN, Activity
from lifesim.core.rule import LIFE, Rule
from lifesim.errors import too_large_error

TILES_PER_CALL = 2**19  # a kernel is deaf to Ctrl-C, so each call is kept well under a second
_SPARE_TILES = 32
_NO_LOG = np.zeros((0, 2), np.int64)
_NO_ACTIVITY = np.zeros((0, 0), np.uint32)


class Pieces(NamedTuple):
    """Cells as `lay_out` takes them: single cells, or whole tiles."""

    rows: Words
    corners: Cells


class Plane(StripUniverse):
    """The Universe of some cells, with no edges."""

    def __init__(self, start: Cells | Pieces, rule: Rule) -> None:
        self._rule = rule == LIFE, outcomes_of(rule), circuit_of(rule)
        self._tiles = _make_tiles(4 * _SPARE_TILES)
        self.restore(0, start if isinstance(start, Pieces) else _pieces_of_cells(start))

    def advance(self, generations: int) -> None:
        self._advance(generations)

    def count(self) -> int:
        return int(self._tiles.state[POPULATION])

    def log(self, rows: Numbers) -> None:
        """Take a step for each row, and write in it the births, deaths, width and height.

        Rows of two leave out the size, which costs about as much as the step.
        """
        self._advance(len(rows), rows)

    def tally(self, generations: int, view: Box, activity: Activity, by: int) -> None:
        self._advance(generations, _NO_LOG, activity, (int(view.left), int(view.top), by))

    def checkpoint(self) -> Pieces:
        """A copy of the cells, for `restore`."""
        strips, corners = self._strips()
        return Pieces(strips[:, 1:-1].copy(), corners.copy())

    def restore(self, generation: int, checkpoint: Pieces) -> None:
        self.generation, most = UNKNOWN, limits.MAX_PLANE_TILES + 1
        while True:
            tiles = self._tiles
            tiles.table.fill(0)
            tiles.state[:] = 0
            tiles.state[USED], tiles.state[ROOM] = 1, len(tiles.corners)
            tiles.state[SLOT_MASK] = len(tiles.table) - 1
            fits = kernels.lay_out(tiles, *checkpoint)
            used, awake = int(tiles.state[USED]), int(tiles.state[AWAKE])
            if used > most:
                raise too_large_error(
                    f"at generation {generation:,} the pattern outgrows the plane's limit of "
                    f"{limits.MAX_PLANE_TILES:,} tiles of 64 x 64 cells",
                    "run fewer generations" if generation else "",
                )
            if fits and used + 12 * awake < len(tiles.corners):
                self.generation = generation
                self._crowded = min(2 * used + _SPARE_TILES, most)
                return
            self._tiles = _make_tiles(min(32 * used, 14 * most))

    def _advance(
        self,
        generations: int,
        log: Numbers = _NO_LOG,
        activity: Activity = _NO_ACTIVITY,
        view: tuple[int, int, int] = (0, 0, 0),
    ) -> None:
        now, goal = self.generation, self.generation + int(generations)
        while now < goal:
            self.generation, steps = UNKNOWN, min(goal - now, TILES_PER_CALL // self._crowded + 1)
            done = kernels.advance(
                self._tiles, *self._rule, steps, self._crowded, log, activity, view
            )
            now, log = now + done, log[done:]
            if done < steps or self._tiles.state[USED] > self._crowded:
                self.restore(now, self.checkpoint())  # drops empty tiles, and makes room
        self.generation = goal

    def _strips(self) -> tuple[Words, Cells]:
        tiles = self._tiles
        return tiles.words[tiles.state[NOW], 1 : tiles.state[USED]], tiles.corners[
            1 : tiles.state[USED]
        ]


def pieces_of_frame(frame: Frame, left: int, top: int) -> Pieces:
    """A frame with its corner here, packed without listing its cells."""
    above, before = top % 64, left % 64
    frame = np.pad(frame, ((above, -(above + len(frame)) % 64), (before, 0)))
    pack(frame, grid := make_grids(1, (frame.shape[1], len(frame)))[0])
    strips = grid[:, 1 : len(frame) + 1]
    places = np.indices((len(strips), strips.shape[1] // 64), np.int32).reshape(2, -1).T
    corners = shift_cells(64 * places, left - before, top - above)
    return Pieces(strips.copy().reshape(-1, 64), np.ascontiguousarray(corners))


def _pieces_of_cells(cells: Cells) -> Pieces:
    return Pieces(np.ones((len(cells), 1), np.uint64), np.array(cells, np.int32, order="C"))


def _make_tiles(room: int) -> Tiles:
    """Most of the room is for the worst that one step could do, and is never touched."""
    words = np.empty((2, room, 66), np.uint64)
    words[:, 0] = 0
    return Tiles(
        words,
        corners=np.empty((room, 2), np.int32),
        links=np.empty((room, 4), np.int64),
        table=np.empty(2 << room.bit_length(), np.int32),
        woken=np.empty((room, 2), np.uint64),
        queue=np.empty((room, 2), np.int64),
        news=np.empty((room, 3), np.uint64),
        state=np.empty(8, np.int64),
    )
