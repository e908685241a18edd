"""Step a run, and record it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lifesim.core.cells import Box, Cells, Frame, cells_of, frame_of, shift_cells, toggle_cells
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.engines.history import History
from lifesim.core.engines.universe import Activity, Universe
from lifesim.core.spec import RunSpec
from lifesim.core.steady_state import SteadyState, find_steady_state, periodic_from
from lifesim.errors import LifesimError, TooLargeToStep, require_whole


class Recording:
    """A run, stepped and recorded: what happened, and any generation's cells.

    Attributes:
        population, births, deaths: Arrays indexed by generation, from 0 to the last.
        cycle_start, period: Generation `cycle_start + period` is the first to repeat an earlier
            one. None if none does.
        displacement: On the plane, how far it moves in each period: (right, down).

    Any generation can be asked for, and reading them in order is quickest.
    """

    def __init__(self, spec: RunSpec, history: History) -> None:
        self.spec = spec
        self._history = history
        self._lock = Lock()  # there is one universe, which each reader moves
        cycle = history.cycle
        self.cycle_start = cycle.start if cycle else None
        self.period = cycle.period if cycle else None
        self._shift = cycle.shift if cycle else (0, 0)
        self.displacement = self._shift if cycle and not spec.grid else None
        self.births = self._extend_to_end(history.births)
        self.deaths = self._extend_to_end(history.deaths)
        self.population: NDArray[np.int64] = history.initial_population + np.cumsum(
            self.births - self.deaths
        )

    def __getstate__(self) -> dict[str, Any]:
        """Give a copy its own universe and lock."""
        with self._lock:
            return {**vars(self), "_lock": None, "_history": deepcopy(self._history)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    @property
    def generations(self) -> int:
        """The last generation."""
        return int(self.spec.generations)

    @property
    def final_population(self) -> int:
        """How many cells are alive in the last generation."""
        return int(self.population[-1])

    @property
    def settled_at(self) -> int | None:
        """On the plane, the generation from which the population is periodic.

        It is None if there is none, or if a collision lies ahead.
        """
        return self._steady_state.start if self._steady_state else None

    @property
    def fleet(self) -> bool:
        """Whether it ends on the plane as nothing but spaceships, which never meet."""
        return bool(self._steady_state and self._steady_state.is_fleet)

    @cached_property
    def _steady_state(self) -> SteadyState | None:
        if self.spec.grid:
            return None
        if self.period:
            return SteadyState(periodic_from(self.population, self.period), any(self._shift))
        return find_steady_state(self.population, self.cells, self.spec.rule)

    def cells(self, generation: int) -> Cells:
        """Return the (x, y) of every live cell, in reading order."""
        with self._universe_at(generation) as (universe, right, down):
            return shift_cells(universe.cells(), right, down) if right or down else universe.cells()

    def bounds(self, generation: int) -> Box:
        """Return the smallest box around the live cells."""
        with self._universe_at(generation) as (universe, right, down):
            return universe.bounds().moved(right, down)

    def window(self, generation: int, box: Box, shrink: int = 1) -> Frame:
        """Return any box as rows of 0 and 1, with dead cells beyond a grid's edge.

        Shrunk, a pixel stands for shrink x shrink cells, and is the share of them that is alive,
        from 0 to 255 and rounded up.
        """
        with self._universe_at(generation) as (universe, right, down):
            return universe.window(box.moved(-right, -down), shrink)

    def activity_in(self, box: Box) -> Activity:
        """Return how many times each cell in a box changed."""
        last = int(self.spec.generations)
        stretches = [(0, last, 1)]  # first and last generation, and how many times it counts
        if self.cycle_start is not None and self.period and not any(self._shift):
            start = self.cycle_start
            known, laps = self._simulated_generation(last)
            stretches = [
                (0, start, 1),
                (start, known, laps + 1),
                (known, start + self.period, laps),
            ]
        activity = np.zeros((box.height, box.width), np.uint32)
        for first, end, times in stretches:
            with self._lock:
                self._history.at(first).tally(end - first, box, activity, times)
        return activity

    def summary(self) -> dict[str, Any]:
        """Return the object that `lifesim run --json` prints."""
        return {
            **self.spec.inputs(),
            "initial_population": int(self.population[0]),
            "peak_population": int(self.population.max()),
            "peak_generation": int(self.population.argmax()),
            "final_population": int(self.population[-1]),
            "cycle_start": self.cycle_start,
            "period": self.period,
            "births": int(self.births.sum()),
            "deaths": int(self.deaths.sum()),
            "displacement": None if self.displacement is None else list(self.displacement),
            "settled_at": self.settled_at,
            "fleet": self.fleet,
        }

    def _simulated_generation(self, generation: int) -> tuple[int, int]:
        """Return the simulated generation that this one repeats, and the periods between."""
        generation = require_whole("generation", generation, 0, self.spec.generations)
        if self.cycle_start is None or self.period is None or generation < self.cycle_start:
            return generation, 0
        laps, phase = divmod(generation - self.cycle_start, self.period)
        return self.cycle_start + phase, laps

    @contextmanager
    def _universe_at(self, generation: int) -> Iterator[tuple[Universe, int, int]]:
        """Yield the universe with this generation's shape, and how far it has moved since."""
        known, laps = self._simulated_generation(generation)
        with self._lock:
            yield self._history.at(known), laps * self._shift[0], laps * self._shift[1]

    def _extend_to_end(self, counts: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return counts that stop at the first repeat, carried on to the last generation."""
        if self.period is None:
            return counts
        missing = self.spec.generations + 1 - len(counts)
        laps = np.tile(counts[-self.period :], missing // self.period + 1)
        return np.concatenate([counts, laps[:missing]])


def simulate(spec: RunSpec) -> Recording:
    """Step a run a generation at a time, and return its recording."""
    spec.require_steppable()
    # Imported here because loading Numba takes most of a second, which `--help` should not.
    from lifesim.core.engines.grid import Grid
    from lifesim.core.engines.plane import Plane, pieces_of_frame
    from lifesim.core.engines.plane_recorder import record_plane
    from lifesim.core.engines.soup import soup_frame

    cells = spec.cells
    width, height = spec.size or (0, 0)
    generations = int(spec.generations)
    if cells is None:
        start = soup_frame((width, height), spec.density, spec.seed)
    else:
        start = frame_of(cells, Box(0, 0, width, height))
    flips = np.array(spec.flip, np.int32).reshape(-1, 2)
    if spec.grid:
        start[flips[:, 1], flips[:, 0]] ^= 1
        return Recording(spec, Grid(start, spec.wraps, spec.rule).recorded(generations))
    left, top = -(width // 2), -(height // 2)
    if spec.flip:
        if cells is None:
            cells = shift_cells(cells_of(start), left, top)
        cells = toggle_cells(cells, flips)
    plane = Plane(pieces_of_frame(start, left, top) if cells is None else cells, spec.rule)
    return Recording(spec, record_plane(plane, generations))


def start_tree(spec: RunSpec) -> Quadtree:
    """Return generation 0 of a run on the plane, as HashLife takes it."""
    if spec.source == "soup":
        return Quadtree.of(simulate(replace(spec, generations=0)).cells(0))
    if spec.tree and not spec.flip:
        return spec.tree
    try:
        cells = spec.tree.cells() if spec.tree else cast(Cells, spec.cells)
    except TooLargeToStep:
        raise LifesimError(f"{spec.pattern}: the pattern is too large to flip cells in") from None
    return Quadtree.of(toggle_cells(cells, np.array(spec.flip, np.int32).reshape(-1, 2)))


@lru_cache(maxsize=3)
def cached_recording(spec: RunSpec) -> Recording:
    """Simulate the run once for all the figures that a worker draws of it."""
    return simulate(spec)
