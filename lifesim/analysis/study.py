"""All that a page can say about a run, as one typed value."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifesim import words
from lifesim.analysis.census import Ash, Census, named_census, take_census
from lifesim.analysis.fate import Fate, fate_of
from lifesim.analysis.identify import Identity, identify
from lifesim.core.cells import toggled
from lifesim.core.rule import Rule
from lifesim.core.run import Run, simulate
from lifesim.core.spec import Cell, RunSpec
from lifesim.errors import LifesimError

IDENTIFY_BUDGET = 32_768  # generations: enough for the classics, and quick for the rest


@dataclass(frozen=True, eq=False)
class Summary(Mapping[str, Any]):
    """The run's JSON, by field or by key."""

    pattern: str
    size: int | str | None
    width: int | None
    height: int | None
    density: float
    seed: int
    generations: int
    edges: str
    rule: str
    initial_population: int
    peak_population: int
    peak_generation: int
    final_population: int
    cycle_start: int | None
    period: int | None
    births: int
    deaths: int
    displacement: list[int] | None
    settled_at: int | None
    fleet: bool
    # The JSON has these only for a run with flipped cells, or of a file.
    flip: list[list[int]] | None = None
    name: str | None = None
    author: str | None = None
    comments: list[str] | None = None

    def __iter__(self) -> Iterator[str]:
        return (it.name for it in fields(self) if getattr(self, it.name) is not it.default)

    def __getitem__(self, key: str) -> Any:
        if key not in list(iter(self)):
            raise KeyError(key)
        return getattr(self, key)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@dataclass(frozen=True, eq=False)
class Study:
    """A run without its cells. The arrays are indexed by generation."""

    summary: Summary
    population: NDArray[np.int64]
    births: NDArray[np.int64]
    deaths: NDArray[np.int64]
    census: Ash | None  # None until the run has settled
    identity: Identity | None  # what the pattern is on the plane; None for a soup
    fate: Fate
    outcome: words.Phrase
    edge_from: int | None  # the generation from which a grid's edge changes a pattern's story

    @property
    def verdict(self) -> str:
        """What became of the run, in a phrase."""
        return str(self.outcome)


def study_of(run: Run) -> Study:
    """Sum up a run, count what it leaves, and identify its pattern."""
    summary = Summary(**run.summary())
    return Study(
        summary=summary,
        population=run.population,
        births=run.births,
        deaths=run.deaths,
        census=take_census(run),
        identity=identity_of(run.spec),
        fate=fate_of_run(run),
        outcome=outcome_of(run),
        edge_from=edge_from(run),
    )


def identity_of(spec: RunSpec) -> Identity | None:
    """What the run's pattern is when nothing is in its way."""
    return None if spec.cells is None else _identified(spec.cell_bytes, spec.flip, spec.rule)


@lru_cache(maxsize=8)
def _identified(cell_bytes: bytes, flip: tuple[Cell, ...], rule: Rule) -> Identity | None:
    cells, flips = np.frombuffer(cell_bytes, np.int32), np.array(flip, np.int32)
    try:
        return identify(toggled(cells.reshape(-1, 2), flips.reshape(-1, 2)), rule, IDENTIFY_BUDGET)
    except LifesimError:  # it outgrew the plane at once, which says nothing against this run
        return None


def growing(run: Run) -> Identity | None:
    """What a run on the plane is, if it has no repeat because it grows for ever."""
    known = None if run.spec.grid or run.period else identity_of(run.spec)
    return known if known and known.kind in ("gun", "puffer", "rake", "grows") else None


def fate_of_run(run: Run) -> Fate:
    """Return the fate that readers are told, in which a pattern settles at its `lifespan`.

    The summary's `settled_at` goes by the population alone, which can turn periodic sooner.
    """
    fate = fate_of(run.summary())
    known = identity_of(run.spec) if fate.kind in ("settled", "fleet") else None
    return replace(fate, start=known.lifespan) if known and known.lifespan is not None else fate


def outcome_of(run: Run) -> words.Phrase:
    """What became of the run."""
    if known := growing(run):
        return words.growing_outcome(known.kind, known.growth, known.period)
    return words.outcome(fate_of_run(run))


def settled_census(run: Run) -> Census:
    """What the run leaves, or an error that says why it cannot be counted."""
    if found := take_census(run):
        return named_census(found.counts(), run.spec.rule)
    if growing(run):
        raise LifesimError("no census: the pattern keeps growing, so it never settles")
    raise LifesimError(
        f"no census: the run has not settled by generation {run.generations:,}; "
        "give it more generations"
    )


def edge_from(run: Run) -> int | None:
    """The generation from which a pattern on a grid is not what it would be on the plane."""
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


def _repeats_as_on_the_plane(run: Run) -> bool:
    """An oscillator's sparks can cross the seam of a torus and do no harm."""
    known = identity_of(run.spec) if run.cycle_start == 0 else None
    return bool(known and known.kind == "oscillator" and known.period == run.period)


def _parting(run: Run, plane: Run, between: range) -> int:
    return between.start + bisect_left(
        between, True, key=lambda at: not np.array_equal(run.cells(at), plane.cells(at))
    )
