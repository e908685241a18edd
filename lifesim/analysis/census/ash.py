"""The census: a settled grid split into objects. docs/surveys.md gives the method."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import lcm

from lifesim.analysis.census.objects import (
    MAX_OBJECT_CELLS,
    AshObject,
    classify_object,
    unseparated_object,
)
from lifesim.core.cells import Cells
from lifesim.core.parts import WATCH_LENGTHS, Space, affordable_watch_lengths, split_into_parts
from lifesim.core.recording import Recording


@dataclass(frozen=True)
class Ash:
    """The objects that a settled run leaves. Each live cell belongs to exactly one of them."""

    objects: tuple[AshObject, ...]

    def counts(self) -> dict[str, int]:
        """Return how many objects have each apgcode, commonest first."""
        return commonest_first(Counter(ash_object.apgcode for ash_object in self.objects))


def take_census(run: Recording, longest_watch: int = WATCH_LENGTHS[-1]) -> Ash | None:
    """Return the objects of the run's last generation, or None if it has not settled."""
    spec, last, period = run.spec, run.spec.generations, run.period
    space = Space(spec.rule, spec.grid, spec.wraps)
    if period:
        return split_into_objects(lambda back: run.cells(last - back), space, period, longest_watch)
    if run.settled_at is None:
        return None
    # Objects may still be parting when the population settles, so the first half is not watched.
    settled_half = (last - run.settled_at) // 2
    return split_into_objects(
        lambda back: run.cells(last - back), space, None, min(settled_half, longest_watch)
    )


def split_into_objects(
    cells_before: Callable[[int], Cells],
    space: Space,
    period: int | None,
    longest_watch: int = WATCH_LENGTHS[-1],
) -> Ash:
    """Split a settled generation into objects, watching it for ever longer until that suffices.

    `cells_before(n)` must return the cells n generations earlier. If the run has a `period`, n is
    always less than that.
    """
    cells = cells_before(0)
    if not len(cells):
        return Ash(())
    objects = [unseparated_object(cells)]
    for watch in affordable_watch_lengths(len(cells), longest_watch):
        back = watch % period if period else watch
        parts = split_into_parts(cells_before(back) if back else cells, space, watch, cells)
        max_period = min(watch, period) if period else watch
        objects = [classify_object(part, space, max_period) for part in parts]
        if _is_explained(objects, period if space.size else None):
            break
    return Ash(tuple(objects))


def _is_explained(objects: list[AshObject], period: int | None) -> bool:
    """Return whether each part repeats, and their periods together give the run's period."""
    small = [part for part in objects if len(part.cells) <= MAX_OBJECT_CELLS]
    if any(part.period is None for part in small):
        return False
    if period is None or len(small) < len(objects):
        return True
    return lcm(*{part.grid_period or 1 for part in objects}) == period


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    """Return the counts from highest to lowest, with ties in the order of their keys."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
