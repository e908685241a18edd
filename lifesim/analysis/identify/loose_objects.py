"""Loose objects: still lifes, oscillators and spaceships that need nothing around them."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifesim.analysis.census import split_into_objects
from lifesim.analysis.census.objects import AshObject
from lifesim.analysis.identify.identity import Shift
from lifesim.core.cells import Box, Cells, Keys, bounding_box, is_among, key_offset, keys_of
from lifesim.core.parts import WATCH_LENGTHS, Space, follow_parts, step
from lifesim.core.recording import Recording, simulate
from lifesim.core.rule import Rule
from lifesim.core.spec import RunSpec, spec_from_cells
from lifesim.core.steady_state import steady_population_start

_WATCH = 8  # generations in which the pieces of a small object show that they belong together
_CONTEXT = 32  # cells: far enough that what is cut off cannot be felt within the watch
_TRIALS = (128, 512, 4096)  # generations, for a population to show its period


class Loose(NamedTuple):
    """An object whose cells are known at any generation."""

    apgcode: str
    period: int
    shift: Shift
    generation: int  # when it is in its first phase,
    origin: Shift  # with its first cell here
    phases: tuple[tuple[int, ...], ...]  # as keys, from the origin
    reach: Box  # around all its phases, from the origin

    def follower(self, delay: int, shift: Shift) -> "Loose":
        """The object that does the same so many generations later, and so far away."""
        origin = self.origin[0] + shift[0], self.origin[1] + shift[1]
        return self._replace(generation=self.generation + delay, origin=origin)

    def keys_at(self, generation: int) -> list[int]:
        """Its cells at a generation."""
        laps, phase = divmod(generation - self.generation, self.period)
        offset = key_offset(self.origin) + laps * key_offset(self.shift)
        return [key + offset for key in self.phases[phase]]

    def box_at(self, generation: int) -> Box:
        """A box that holds it for a period either side of a generation."""
        laps = (generation - self.generation) // self.period
        left, top = (
            self.reach[axis] + self.origin[axis] + laps * self.shift[axis] for axis in (0, 1)
        )
        return Box(left, top, *self.reach[2:]).grown(max(map(abs, self.shift)))


def remove_cells(cells: Cells, objects: list[Loose], generation: int) -> Cells:
    """The cells of a generation that are not of these objects."""
    keys = sorted(key for found in objects for key in found.keys_at(generation))
    return cells[~is_among(keys_of(cells), np.array(keys, np.int64))]


def run_on_plane(cells: Cells, rule: Rule, generations: int) -> Recording:
    """A run of exactly these cells, where they are."""
    return simulate(spec_from_cells(cells, "cells", rule=rule, generations=generations))


def run_alone(run: Recording, generation: int, marked: Cells) -> RunSpec | None:
    """A run of the parts that hold the marked cells, if alone their population is periodic."""
    cells = whole_parts(run, generation, marked) if len(marked) else marked
    touching = np.setdiff1d(_around(keys_of(cells)), keys_of(cells))
    if is_among(touching, keys_of(run.cells(generation))).any():
        return None  # a piece of something longer, such as a wick
    for length in _TRIALS:
        alone = run_on_plane(cells, run.spec.rule, length)
        if (steady := steady_population_start(alone.population)) == 0:
            return alone.spec
        if steady or (length > _TRIALS[0] and _has_changed(alone)):
            break
    return None


@lru_cache(maxsize=16)  # many periods and shifts leave the same cells over
def loose_objects(alone: RunSpec, start: int) -> list[Loose] | None:
    """The objects of a run that began at generation `start`, or None if some part is none."""
    rule, watch = alone.rule, WATCH_LENGTHS[-1]
    longer = simulate(replace(alone, generations=watch))
    census = split_into_objects(lambda back: longer.cells(watch - back), Space(rule), None)
    if any(found.period is None for found in census.objects):
        return None
    return [split_loose(found, start + watch, rule) for found in census.objects]


def _has_changed(run: Recording) -> bool:
    """Whether the population has left the range that a long period could explain."""
    early, late = np.array_split(run.population, 2)
    return bool(early.max() != late.max() or early.min() != late.min())


def whole_parts(run: Recording, generation: int, marked: Cells) -> Cells:
    """The marked cells, and those that they have lately been in touch with."""
    space, earlier = Space(run.spec.rule), run.cells(generation - _WATCH)
    near = _around(np.unique(keys_of(marked // _CONTEXT)))
    cells, labels = follow_parts(
        earlier[is_among(keys_of(earlier // _CONTEXT), near)], space, _WATCH
    )
    return cells[np.isin(labels, labels[is_among(keys_of(cells), keys_of(marked))])]


def _around(keys: Keys) -> Keys:
    steps = [key_offset((right, down)) for right in (-1, 0, 1) for down in (-1, 0, 1)]
    return np.unique(keys[:, None] + np.array(steps))


def split_loose(found: AshObject, generation: int, rule: Rule) -> Loose:
    """An object of the census of this generation."""
    (x, y), period = found.cells[0].tolist(), found.period or 1
    phases, reach = _phases((found.cells - found.cells[0]).tobytes(), period, rule)
    return Loose(found.apgcode, period, found.shift, generation, (x, y), phases, reach)


@lru_cache(maxsize=1024)
def _phases(shape: bytes, period: int, rule: Rule) -> tuple[tuple[tuple[int, ...], ...], Box]:
    phases = [np.frombuffer(shape, np.int32).reshape(-1, 2)]
    while len(phases) < period:
        phases.append(step(phases[-1], Space(rule)))
    keys = tuple(tuple(keys_of(phase).tolist()) for phase in phases)
    return keys, bounding_box(np.concatenate(phases))
