"""A pattern's small square picture, still and in motion, for cards and the gallery."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from lifesim.analysis.identify import Identification
from lifesim.analysis.study import identity_of
from lifesim.core.cells import Box, Frame, box_around
from lifesim.core.recording import Recording, simulate
from lifesim.core.spec import RunSpec
from lifesim.drawing.camera import Camera, View
from lifesim.drawing.film_options import FilmOptions
from lifesim.drawing.frame_plan import plan_film
from lifesim.drawing.pixels import apply_palette, encode_gif, encode_png, enlarge
from lifesim.drawing.viewpoint import camera_for_film, motion_of, reaction_end
from lifesim.figures.figure import AnyRun, Drawn, Figure

SIDE = 224  # pixels, shown at half that
_LEAST_SIDE = 7  # cells, so that a block does not fill its card
_ZOOMS = 7, 14, 28, 56, 112, 224  # sides in cells, for a camera that draws back
_OPENING, _HELD = 64, 8  # generations of a pattern that never comes round, and frames of its start
_MOST_FRAMES, _MOST_GENERATIONS = 200, 4000
_LONGEST_LAP = 32  # periods, until a ship and the chequered ground come round together
_STREAM_TIME = 700  # generations in which a gun's gliders cross any card
_WARM_UP = 600  # generations that are enough for a puffer to leave a trail
_WAKE = 18  # cells of a stream or a trail
_SPEED = 25 / 3


@dataclass(frozen=True)
class Card(Figure[None]):
    """A run's pattern on the plane: card.png, and card.gif unless it is a still life."""

    kind: ClassVar[str] = "card"
    has_words = False
    is_public = False
    run: AnyRun

    def draw_from(self, given: Recording) -> Drawn[None]:
        known = identity_of(self.spec)
        run = simulate(replace(self.spec, edges="plane", size=None, generations=_length(known)))
        still = _filled(Camera(_square(run.bounds(0).grown(1))).picture(run, 0))
        files = {"card.png": encode_png(apply_palette(still))}
        if known and known.kind != "still-life":
            pictures, speed = _film(run) if known.period or known.reaction else _opening(run)
            files["card.gif"] = encode_gif(map(_filled, pictures), speed)
        return Drawn(files, None)


def _length(known: Identification | None) -> int:
    if known and known.reaction:
        return RunSpec.generations
    if not (known and known.period):
        return _OPENING
    start, period = known.periodic_from or 0, known.full_period or known.period
    needed = {
        "still-life": 1,
        "oscillator": 2 * period,
        "spaceship": _LONGEST_LAP * period,
        "gun": start + 3 * period + _STREAM_TIME,
    }
    return min(
        needed.get(known.kind, min(start + 2 * period, _WARM_UP) + _OPENING), _MOST_GENERATIONS
    )


def _film(run: Recording) -> tuple[Iterator[Frame], float]:
    """What its own film shows, closer and square: a lap, a reaction, or an engine at work."""
    motion, end = motion_of(run), run.generations
    first = max(0, end - _OPENING) if motion.kind in ("puffer", "rake") else None
    usual = camera_for_film(run, FilmOptions(), first or 0, reaction_end(run) or end)
    box = usual.view.box.grown(-1)
    if motion.engine:
        right, down = (cells * (first or 0) // motion.period for cells in motion.shift)
        box = box.overlap(motion.engine.moved(right, down).grown(_WAKE)) or box
    view = _square(box)
    camera, reel = plan_film(
        run, FilmOptions(window=view.box, follow=bool(usual.track), first=first)
    )
    pictures = replace(camera, view=view).pictures(run, reel.played[:_MOST_FRAMES])
    return pictures, reel.speed if reel.loop and not usual.track else max(reel.speed, _SPEED)


def _opening(run: Recording) -> tuple[Iterator[Frame], float]:
    """Its start close up, and then its first generations, from ever further away."""
    start = run.bounds(0)
    x, y = start.left + start.width // 2, start.top + start.height // 2

    def pictures() -> Iterator[Frame]:
        seen = start
        for at in [0] * _HELD + [*range(run.generations + 1)]:
            seen = box_around([seen, run.bounds(at)]) if run.population[at] else seen
            reach = max(x - seen.left, y - seen.top)
            reach = max(reach, seen.left + seen.width - 1 - x, seen.top + seen.height - 1 - y)
            side = next((it for it in _ZOOMS if it > 2 * reach), 2 * reach + 1)
            yield Camera(_square(Box(x - side // 2, y - side // 2, side, side))).picture(run, at)
            if at and not run.population[at - 1]:
                return

    return pictures(), _SPEED


def _square(box: Box) -> View:
    """The box, widened until it fills a card at a whole number of pixels to a cell."""
    side = max(_LEAST_SIDE, box.width, box.height)
    shrink = -(-side // SIDE)
    side = -(-SIDE // max(1, SIDE // side)) * shrink
    left, top = box.left - (side - box.width) // 2, box.top - (side - box.height) // 2
    return View(Box(left, top, side, side), shrink)


def _filled(picture: Frame) -> Frame:
    """Enlarged to a card. What is left over is cut from all sides."""
    large = enlarge(picture, -(-SIDE // len(picture)), ruled=True)
    cut = (len(large) - SIDE) // 2
    return np.ascontiguousarray(large[cut : cut + SIDE, cut : cut + SIDE])
