"""All that can be said about a run, as data."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lifesim.analysis.census import Ash, take_census
from lifesim.analysis.identify import Identification, identify
from lifesim.core.cells import toggle_cells
from lifesim.core.recording import Recording, simulate
from lifesim.core.rule import Rule
from lifesim.core.spec import Cell, RunSpec
from lifesim.errors import LifesimError

IDENTIFY_BUDGET = 32_768  # generations: enough for the classics, and quick for the rest

Ending = Literal["died", "still", "oscillator", "spaceship", "settled", "fleet", "open"]


@dataclass(frozen=True)
class Fate:
    """How a run ended. "settled" and "fleet" are only observed; "open" has no repeat yet."""

    kind: Ending
    start: int | None = None  # the generation from which it holds
    period: int | None = None
    displacement: tuple[int, int] = (0, 0)  # in each period


class Study:
    """The facts of a recorded run. Each is worked out when it is first asked for.

    The cache stores every one of them, and leaves the recording out.
    """

    STORED = (
        "summary",
        "population",
        "births",
        "deaths",
        "census",
        "identity",
        "fate",
        "growing",
        "edge_from",
    )

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.population: NDArray[np.int64] = recording.population
        self.births, self.deaths = recording.births, recording.deaths

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The run's JSON."""
        return self.recording.summary()

    @cached_property
    def census(self) -> Ash | None:
        """The objects that it leaves, or None if it has not settled."""
        return take_census(self.recording)

    @cached_property
    def identity(self) -> Identification | None:
        """What its pattern is on the plane, or None for a soup."""
        return identity_of(self.recording.spec)

    @cached_property
    def fate(self) -> Fate:
        """How it ended. A pattern settles at its lifespan, though its population may sooner."""
        fate = fate_of(self.recording)
        known = self.identity if fate.kind in ("settled", "fleet") else None
        return replace(fate, start=known.lifespan) if known and known.lifespan is not None else fate

    @cached_property
    def growing(self) -> Identification | None:
        """Its identity, if it is on the plane and has no repeat because it grows for ever."""
        known = None if self.recording.spec.grid or self.recording.period else self.identity
        return known if known and known.kind in ("gun", "puffer", "rake", "grows") else None

    @cached_property
    def edge_from(self) -> int | None:
        """The generation from which a pattern on a grid is not what it would be on the plane."""
        return _edge_from(self.recording)


@lru_cache(maxsize=1)
def cached_study(run: Recording) -> Study:
    """Return one study for all the figures that a worker draws of the run."""
    return Study(run)


def fate_of(run: Recording) -> Fate:
    """Return how a run ended, going by its cycle and its population alone."""
    start, period = run.cycle_start, run.period
    if period is None:
        if run.settled_at is None:
            return Fate("open")
        return Fate("fleet" if run.fleet else "settled", run.settled_at)
    if run.displacement and any(run.displacement):
        return Fate("spaceship", start, period, run.displacement)
    if period > 1:
        return Fate("oscillator", start, period)
    return Fate("still" if run.final_population else "died", start, period)


def identity_of(spec: RunSpec) -> Identification | None:
    """What the run's pattern is when nothing is in its way."""
    return None if spec.cells is None else _identified(spec.cell_bytes, spec.flip, spec.rule)


@lru_cache(maxsize=8)
def _identified(cell_bytes: bytes, flip: tuple[Cell, ...], rule: Rule) -> Identification | None:
    cells, flips = np.frombuffer(cell_bytes, np.int32), np.array(flip, np.int32)
    try:
        return identify(
            toggle_cells(cells.reshape(-1, 2), flips.reshape(-1, 2)), rule, IDENTIFY_BUDGET
        )
    except LifesimError:  # it outgrew the plane at once, which says nothing against this run
        return None


def _edge_from(run: Recording) -> int | None:
    spec = run.spec
    if not spec.grid or spec.source == "soup":
        return None
    start = run.cells(0)
    loose = replace(spec, edges="plane", size=None, flip=(), cell_bytes=start.tobytes())
    end = spec.generations if run.period is None else (run.cycle_start or 0) + run.period
    same, probe = 0, 0
    while probe < end:  # in ever longer runs, since on the plane it may grow without end
        same, probe = probe, min(end, max(64, 2 * probe))
        plane = simulate(replace(loose, generations=probe))
        if not np.array_equal(run.cells(probe), plane.cells(probe)):
            return (
                None if _repeats_as_on_the_plane(run) else _parting(run, plane, range(same, probe))
            )
    return None


def _repeats_as_on_the_plane(run: Recording) -> bool:
    """An oscillator's sparks can cross the seam of a torus and do no harm."""
    known = identity_of(run.spec) if run.cycle_start == 0 else None
    return bool(known and known.kind == "oscillator" and known.period == run.period)


def _parting(run: Recording, plane: Recording, between: range) -> int:
    return between.start + bisect_left(
        between, True, key=lambda at: not np.array_equal(run.cells(at), plane.cells(at))
    )
