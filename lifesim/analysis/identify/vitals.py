"""The figures that describe a still life, an oscillator or a spaceship."""

from typing import NamedTuple

import numpy as np

from lifesim.analysis.census.apgcode import code_of
from lifesim.analysis.census.objects import MAX_OBJECT_CELLS
from lifesim.core.cells import bounding_box
from lifesim.core.keys import keys_of
from lifesim.core.recording import Recording

MAX_PHASES = 4096
MAX_PHASE_CELLS = 4_000_000  # in all phases together
MAX_CODED_AREA = 2_000_000  # likewise


class Vitals(NamedTuple):
    """None stands for a figure that does not apply, or is past a limit above."""

    heat: float
    volatility: float | None = None
    apgcode: str | None = None


def vitals_of(run: Recording, period: int, moves: bool) -> Vitals:
    """The figures of a run that repeats from its start."""
    heat = round(float((run.births + run.deaths)[1 : period + 1].mean()), 2)
    if period > MAX_PHASES or run.population[:period].sum() > MAX_PHASE_CELLS:
        return Vitals(heat)
    phases = [run.cells(generation) for generation in range(period)]
    _, lives = np.unique(keys_of(np.concatenate(phases)), return_counts=True)
    volatility = None if moves else round(float((lives < period).mean()), 2)
    area = sum(box.width * box.height for box in map(bounding_box, phases))
    has_code = area <= MAX_CODED_AREA and len(phases[0]) <= MAX_OBJECT_CELLS
    return Vitals(heat, volatility, code_of(phases, moves) if has_code else None)
