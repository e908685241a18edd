"""Classify one part of a settled grid, by running it alone."""

from dataclasses import dataclass
from functools import lru_cache
from math import gcd, lcm
from typing import Literal, NamedTuple

import numpy as np

from lifesim.analysis.census.apgcode import apgcode_of, common_name
from lifesim.core.cells import Box, Cells, bounding_box, in_reading_order
from lifesim.core.parts import Space, orbit, step
from lifesim.core.spec import Size

ObjectKind = Literal["still life", "oscillator", "spaceship", "unseparated"]

MAX_OBJECT_CELLS = 2000
# What stands in place of an apgcode for cells that are no object of the plane.
EDGE_BOUND, TORUS_BOUND, UNSEPARATED = "edge-bound", "torus-bound", "unseparated"
NO_OBJECT = (EDGE_BOUND, TORUS_BOUND, UNSEPARATED)


@dataclass(frozen=True, eq=False, slots=True)
class AshObject:
    """Cells that belong together. If the kind is "unseparated", `apgcode` is in NO_OBJECT."""

    apgcode: str
    kind: ObjectKind
    period: int | None
    name: str
    cells: Cells
    shift: tuple[int, int] = (0, 0)  # in each period
    grid_period: int | None = None  # generations until it is back in the same place


class _PlaneObject(NamedTuple):
    """A shape that repeats as it would on the plane, wherever it lies."""

    apgcode: str
    kind: ObjectKind
    period: int
    name: str
    shift: tuple[int, int]
    grid_period: int | None
    reach: Box  # around all its phases, measured from its first cell


def classify_object(cells: Cells, space: Space, max_period: int) -> AshObject:
    """Return the object that the cells make, if alone they repeat within `max_period`.

    Otherwise the object's kind is "unseparated".
    """
    if len(cells) > MAX_OBJECT_CELLS:
        return unseparated_object(cells)
    known = _classify_shape((cells - cells[0]).tobytes(), space, max_period)
    if known and (space.wrap or not space.size or _avoids_the_edge(known, cells, space.size)):
        code, kind, period, name, shift, grid_period, _ = known
        return AshObject(code, kind, period, name, cells, shift, grid_period)
    if space.size:  # it may still repeat, with the help of the grid's edges
        later = cells
        for period in range(1, max_period + 1):
            later = step(later, space)
            if np.array_equal(later, cells):
                code = TORUS_BOUND if space.wrap else EDGE_BOUND
                return AshObject(code, "unseparated", period, "", cells, grid_period=period)
            if len(later) > MAX_OBJECT_CELLS:
                break
    return unseparated_object(cells)


def unseparated_object(cells: Cells) -> AshObject:
    """Return the stand-in object for cells that could not be classified."""
    return AshObject(UNSEPARATED, "unseparated", None, "", cells)


@lru_cache(maxsize=4096)
def _classify_shape(shape: bytes, space: Space, max_period: int) -> _PlaneObject | None:
    """Classify cells that are given as bytes, counted from the first, so that they can be a key."""
    cells = np.frombuffer(shape, np.int32).reshape(-1, 2)
    torus = space.size if space.wrap else None
    whole = _unwrap(cells, torus) if torus else cells
    phases = orbit(whole, space.rule, max_period, MAX_OBJECT_CELLS)
    if not phases or (torus and not _is_the_same_wrapped(phases, space)):
        return None
    period = len(phases) - 1
    right, down = (phases[-1][0] - phases[0][0]).tolist()
    moves = bool(right or down)
    code = apgcode_of(phases[:-1], moves)
    kind: ObjectKind = "oscillator" if period > 1 else "still life"
    return _PlaneObject(
        apgcode=code,
        kind="spaceship" if moves else kind,
        period=period,
        name=common_name(code, space.rule),
        shift=(right, down),
        grid_period=_grid_period(period, (right, down), space),
        reach=bounding_box(np.concatenate(phases)),
    )


def _unwrap(cells: Cells, size: Size) -> Cells:
    """Return the cells in one piece, by cutting the torus at the widest gap in each direction."""
    cuts = []
    for coordinates, side in zip(np.sort(cells.T), size, strict=True):
        cuts.append(coordinates[np.diff(coordinates, prepend=coordinates[-1] - side).argmax()])
    return in_reading_order(((cells - np.array(cuts)) % size).astype(np.int32))


def _is_the_same_wrapped(phases: list[Cells], space: Space) -> bool:
    """Return whether the phases also follow each other on the torus.

    On a small torus a shape may overlap, or be affected by, its own far side.
    """
    wrapped = [in_reading_order(phase % np.array(space.size, np.int32)) for phase in phases]
    return all(
        len(now) == len(phase) and np.array_equal(step(now, space), after)
        for phase, now, after in zip(phases, wrapped, wrapped[1:], strict=False)
    )


def _avoids_the_edge(known: _PlaneObject, cells: Cells, size: Size) -> bool:
    reach = known.reach.moved(*cells[0].tolist())
    fits = 0 <= reach.left <= size[0] - reach.width and 0 <= reach.top <= size[1] - reach.height
    return fits and known.kind != "spaceship"


def _grid_period(period: int, shift: tuple[int, int], space: Space) -> int | None:
    """Return the generations until an object is back in its place, or None if it never is."""
    if shift == (0, 0):
        return period
    if not space.size:
        return None
    laps = (side // gcd(side, distance) for side, distance in zip(space.size, shift, strict=True))
    return period * lcm(*laps)
