"""The facts of a recorded run: its summary, fate, census and identity."""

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
_GROWING_KINDS = ("gun", "puffer", "rake", "grows")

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
        identity = self.identity if fate.kind in ("settled", "fleet") else None
        if identity and identity.lifespan is not None:
            return replace(fate, start=identity.lifespan)
        return fate

    @cached_property
    def growing(self) -> Identification | None:
        """Its identity if it is on the plane and grows for ever, and otherwise None."""
        if self.recording.spec.grid or self.recording.period:
            return None
        identity = self.identity
        return identity if identity and identity.kind in _GROWING_KINDS else None

    @cached_property
    def edge_from(self) -> int | None:
        """The generation from which a pattern on a grid is not what it would be on the plane."""
        return _first_edge_effect(self.recording)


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
    """Return what the run's pattern is on the plane, or None for a soup."""
    return None if spec.cells is None else _cached_identity(spec.cell_bytes, spec.flip, spec.rule)


@lru_cache(maxsize=8)
def _cached_identity(
    cell_bytes: bytes, flip: tuple[Cell, ...], rule: Rule
) -> Identification | None:
    cells = np.frombuffer(cell_bytes, np.int32)
    flips = np.array(flip, np.int32)
    try:
        return identify(
            toggle_cells(cells.reshape(-1, 2), flips.reshape(-1, 2)), rule, IDENTIFY_BUDGET
        )
    except LifesimError:  # it outgrew the plane at once, which says nothing against this run
        return None


def _first_edge_effect(run: Recording) -> int | None:
    """Return the first generation at which a pattern on a grid differs from one on the plane."""
    spec = run.spec
    if not spec.grid or spec.source == "soup":
        return None
    start = run.cells(0)
    unbounded = replace(spec, edges="plane", size=None, flip=(), cell_bytes=start.tobytes())
    end = spec.generations if run.period is None else (run.cycle_start or 0) + run.period
    checked = 0
    while checked < end:  # in ever longer runs, since on the plane it may grow without end
        length = min(end, max(64, 2 * checked))
        plane = simulate(replace(unbounded, generations=length))
        if not np.array_equal(run.cells(length), plane.cells(length)):
            if _repeats_as_on_the_plane(run):
                return None
            return _first_differing_generation(run, plane, range(checked, length))
        checked = length
    return None


def _repeats_as_on_the_plane(run: Recording) -> bool:
    """Return whether the run oscillates from its start, with the period that it has on the plane.

    An oscillator's sparks can cross the seam of a torus and do no harm.
    """
    identity = identity_of(run.spec) if run.cycle_start == 0 else None
    return bool(identity and identity.kind == "oscillator" and identity.period == run.period)


def _first_differing_generation(run: Recording, plane: Recording, between: range) -> int:
    def differs(generation: int) -> bool:
        return not np.array_equal(run.cells(generation), plane.cells(generation))

    return between.start + bisect_left(between, True, key=differs)
