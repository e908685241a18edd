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
    """Objects that between them hold each live cell once."""

    objects: tuple[AshObject, ...]

    def counts(self) -> dict[str, int]:
        """How many there are of each apgcode, commonest first."""
        return commonest_first(Counter(found.apgcode for found in self.objects))


def take_census(run: Recording, longest_watch: int = WATCH_LENGTHS[-1]) -> Ash | None:
    """The objects of the run's last generation, or None if it has not settled."""
    spec, last, period = run.spec, run.spec.generations, run.period
    space = Space(spec.rule, spec.grid, spec.wraps)
    if period:
        return split_into_objects(lambda back: run.cells(last - back), space, period, longest_watch)
    if run.settled_at is None:
        return None
    # Objects may still be parting when the population settles, so the first half is not watched.
    calm = (last - run.settled_at) // 2
    return split_into_objects(
        lambda back: run.cells(last - back), space, None, min(calm, longest_watch)
    )


def split_into_objects(
    cells_before: Callable[[int], Cells],
    space: Space,
    period: int | None,
    longest_watch: int = WATCH_LENGTHS[-1],
) -> Ash:
    """Split `cells_before(0)`, given its cells some generations earlier, but under a period."""
    cells = cells_before(0)
    if not len(cells):
        return Ash(())
    objects = [unseparated_object(cells)]
    for watch in affordable_watch_lengths(len(cells), longest_watch):
        back = watch % period if period else watch
        parts = split_into_parts(cells_before(back) if back else cells, space, watch, cells)
        objects = [classify_object(part, space, min(watch, period or watch)) for part in parts]
        if _is_explained(objects, period if space.size else None):
            break
    return Ash(tuple(objects))


def _is_explained(objects: list[AshObject], period: int | None) -> bool:
    """Whether a longer watch has nothing to add: each part repeats, and so gives the period."""
    small = [found for found in objects if len(found.cells) <= MAX_OBJECT_CELLS]
    if any(found.period is None for found in small):
        return False
    if period is None or len(small) < len(objects):
        return True
    return lcm(*{found.grid_period or 1 for found in objects}) == period


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    """The counts in an order that does not depend on how they were gathered."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
