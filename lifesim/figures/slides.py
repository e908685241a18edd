"""A film for a projector."""

from dataclasses import dataclass
from typing import ClassVar

from lifesim.core.recording import Recording
from lifesim.drawing.aiming import long_enough
from lifesim.drawing.reel import Reel
from lifesim.drawing.shot import Shot
from lifesim.figures.figure import AnyRun, Drawn, Figure
from lifesim.figures.film import large_gif


@dataclass(frozen=True)
class Slides(Shot, Figure[Reel]):
    """A run's film as slides.gif: larger, and so with fewer frames."""

    kind: ClassVar[str] = "slides"
    command = "run"
    has_words = False
    is_public = False
    run: AnyRun

    def draw_from(self, run: Recording) -> Drawn[Reel]:
        data, reel = large_gif(long_enough(run, self), self)
        return Drawn({"slides.gif": data}, reel)
