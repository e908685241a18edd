"""What one part of a settled grid is, found by running it alone."""

from dataclasses import dataclass
from functools import lru_cache
from math import gcd, lcm
from typing import Literal, NamedTuple

import numpy as np

from lifesim.analysis.census.apgcode import apgcode_of, common_name
from lifesim.core.cells import Box, Cells, bounding_box, in_reading_order
from lifesim.core.parts import Space, orbit, step
from lifesim.core.spec import Size

Kind = Literal["still life", "oscillator", "spaceship", "unseparated"]

MAX_OBJECT_CELLS = 2000
# What stands in place of an apgcode for cells that are no object of the plane.
EDGE_BOUND, TORUS_BOUND, UNSEPARATED = "edge-bound", "torus-bound", "unseparated"
NO_OBJECT = (EDGE_BOUND, TORUS_BOUND, UNSEPARATED)


@dataclass(frozen=True, eq=False, slots=True)
class AshObject:
    """Cells that belong together. If the kind is "unseparated", `apgcode` is in NO_OBJECT."""

    apgcode: str
    kind: Kind
    period: int | None
    name: str
    cells: Cells
    shift: tuple[int, int] = (0, 0)  # in each period
    grid_period: int | None = None  # generations until it is back in the same place


class _Form(NamedTuple):
    """A shape that repeats as it would on the plane."""

    apgcode: str
    kind: Kind
    period: int
    name: str
    shift: tuple[int, int]
    grid_period: int | None
    reach: Box  # around all its phases, measured from its first cell


def classify_object(cells: Cells, space: Space, max_period: int) -> AshObject:
    """The object that these cells make, if alone they repeat within `max_period` generations."""
    if len(cells) > MAX_OBJECT_CELLS:
        return unseparated_object(cells)
    form = _form((cells - cells[0]).tobytes(), space, max_period)
    if form and (space.wrap or not space.size or _avoids_the_edge(form, cells, space.size)):
        code, kind, period, name, shift, grid_period, _ = form
        return AshObject(code, kind, period, name, cells, shift, grid_period)
    if space.size:
        later = cells
        for period in range(1, max_period + 1):
            if np.array_equal(later := step(later, space), cells):
                key = TORUS_BOUND if space.wrap else EDGE_BOUND
                return AshObject(key, "unseparated", period, "", cells, grid_period=period)
            if len(later) > MAX_OBJECT_CELLS:
                break
    return unseparated_object(cells)


def unseparated_object(cells: Cells) -> AshObject:
    """Cells of which nothing more can be said."""
    return AshObject(UNSEPARATED, "unseparated", None, "", cells)


@lru_cache(maxsize=4096)
def _form(shape: bytes, space: Space, max_period: int) -> _Form | None:
    cells = np.frombuffer(shape, np.int32).reshape(-1, 2)
    torus = space.size if space.wrap else None
    whole = _unwrapped(cells, torus) if torus else cells
    phases = orbit(whole, space.rule, max_period, MAX_OBJECT_CELLS)
    if not phases or (torus and not _is_the_same_wrapped(phases, space)):
        return None
    period, (right, down) = len(phases) - 1, (phases[-1][0] - phases[0][0]).tolist()
    code = apgcode_of(phases[:-1], moves=bool(right or down))
    kind: Kind = "spaceship" if right or down else "oscillator" if period > 1 else "still life"
    lap, reach = _lap(period, (right, down), space), bounding_box(np.concatenate(phases))
    return _Form(code, kind, period, common_name(code, space.rule), (right, down), lap, reach)


def _unwrapped(cells: Cells, size: Size) -> Cells:
    """The cells in one piece: the torus is cut open at the widest gap in each direction."""
    cuts = []
    for places, side in zip(np.sort(cells.T), size, strict=True):
        cuts.append(places[np.diff(places, prepend=places[-1] - side).argmax()])
    return in_reading_order(((cells - np.array(cuts)) % size).astype(np.int32))


def _is_the_same_wrapped(phases: list[Cells], space: Space) -> bool:
    """On a small torus a shape may overlap or feel its own far side."""
    wrapped = [in_reading_order(phase % np.array(space.size, np.int32)) for phase in phases]
    return all(
        len(now) == len(phase) and np.array_equal(step(now, space), after)
        for phase, now, after in zip(phases, wrapped, wrapped[1:], strict=False)
    )


def _avoids_the_edge(form: _Form, cells: Cells, size: Size) -> bool:
    (x, y), (left, top, across, down) = cells[0].tolist(), form.reach
    fits: bool = 0 <= x + left <= size[0] - across and 0 <= y + top <= size[1] - down
    return fits and form.kind != "spaceship"


def _lap(period: int, shift: tuple[int, int], space: Space) -> int | None:
    if shift == (0, 0):
        return period
    if not space.size:
        return None
    return period * lcm(
        *(side // gcd(side, by) for side, by in zip(space.size, shift, strict=True))
    )
