"""Which generations a film shows, and how fast."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import gcd, lcm

import numpy as np

from lifesim.analysis.study import fate_of
from lifesim.core.recording import Recording
from lifesim.drawing.camera import Camera, View, fit_view
from lifesim.drawing.film_options import FilmOptions
from lifesim.drawing.pixels import slide_scale
from lifesim.drawing.viewpoint import camera_for_film, motion_of, reaction_end
from lifesim.errors import LifesimError

# The GIF writer holds every frame in memory, so a film has a budget of pixels times frames.
MAX_FRAMES = 2100
GRID_BUDGET, PLANE_BUDGET, SLIDE_BUDGET = 40_000_000, 16_000_000, 20_200_000
MAX_CHOSEN_FRAMES, MAX_CHOSEN_PIXELS = 10_001, 256_000_000  # with a step or a cell size
SHOWN_AFTER_CYCLE = 120
_PERIODS_CHARTED, _LEAST_CHARTED = 8, 12


@dataclass(frozen=True)
class FramePlan:
    """Every `step`th generation from `first`, and then `last`."""

    first: int
    last: int
    step: int
    speed: float  # frames a second
    loop: int = 0  # if not 0, the last so many frames go round without a jump

    @property
    def generations(self) -> Sequence[int]:
        """Those that a reader can stop at."""
        return [*range(self.first, self.last, self.step), self.last]

    @property
    def played(self) -> Sequence[int]:
        """Those that a GIF holds: the loop, or else all."""
        return self.generations[-self.loop :]


def last_generation_of_interest(run: Recording) -> int:
    """The generation by which all has been seen, with enough repeats to show that they repeat."""
    fate = fate_of(run)
    if fate.start is None:
        return run.spec.generations
    repeats = _PERIODS_CHARTED * fate.period if fate.period else SHOWN_AFTER_CYCLE
    return min(run.spec.generations, fate.start + max(repeats, _LEAST_CHARTED, fate.start // 4))


def plan_film(run: Recording, shot: FilmOptions, slides: bool = False) -> tuple[Camera, FramePlan]:
    """The camera and the generations of a film, or of the larger and shorter one for slides."""
    first = shot.first or 0
    last = _last_to_film(run, first) if shot.last is None else shot.last
    camera = camera_for_film(run, shot, first, last)
    end = run.spec.generations if shot.last is None else shot.last
    if shot.window and camera.first_sight(run, first, end) > last:
        last = end
    usual = fit_view(run, camera.view.box)
    if slides:
        camera, usual = replace(camera, view=_for_slides(camera.view)), _for_slides(usual)
    pixels = _pixels(camera.view)
    most = min(MAX_CHOSEN_FRAMES, max(2, MAX_CHOSEN_PIXELS // pixels))
    budget = SLIDE_BUDGET if slides else GRID_BUDGET if run.spec.grid else PLANE_BUDGET
    frames = frames_within(budget, min(pixels, _pixels(usual)))  # larger cells cost no frames
    frames, step = min(frames, most) if slides else frames, shot.step

    reel = None
    marks = shot.marks_on(run.spec)
    if shot.first is None and shot.last is None and not any(it.is_timed for it in marks):
        reel = _loop(run, camera, None if slides else step, frames)
    if not reel:
        last = _last_seen(run, camera, first, last) if shot.last is None else last
        if slides and step:  # a step that the small film can afford may be too fine for this one
            step *= choose_step((last - first) // step, frames)
        reel = linear_plan(first, last, step or choose_step(last - first, frames))
    if (count := len(reel.played)) > most:
        raise LifesimError(
            f"this film would have {count:,} frames, and at its size the limit is {most:,}; choose "
            f"a larger step, such as {choose_step(last - first, most)}, fewer generations or a "
            "smaller picture"
        )
    return camera, replace(reel, speed=shot.speed or reel.speed)


def _for_slides(view: View) -> View:
    return replace(view, scale=view.scale or slide_scale(view.width, view.height))


def _pixels(view: View) -> int:
    return view.width * view.height * (view.scale or 1) ** 2


def frames_within(budget: int, pixels: int) -> int:
    """How many frames of this size a budget pays for."""
    return max(2, min(MAX_FRAMES, budget // pixels))


def choose_step(span: int, frames: int) -> int:
    """The step that fits a span into so many frames. It is odd, so that blinkers still blink."""
    return max(1, -(-span // (frames - 1))) | 1


def linear_plan(first: int, last: int, step: int) -> FramePlan:
    """A film with an end."""
    return FramePlan(first, last, step, _speed((last - first) // step + 1))


def _last_to_film(run: Recording, first: int) -> int:
    fate, end = fate_of(run), run.spec.generations
    if fate.kind == "spaceship" and first < (seen_off := reaction_end(run) or 0):
        return min(end, seen_off)
    if fate.start is None or fate.kind == "spaceship":
        return end
    if fate.kind == "died":
        return max(first, fate.start)
    if fate.kind == "still":
        return min(end, max(first, fate.start) + max(3, fate.start // 16))
    repeats = SHOWN_AFTER_CYCLE
    if fate.period:
        repeats = max(2 * fate.period, min(repeats, 4 * fate.start))
    return min(end, max(first, fate.start) + max(repeats, _LEAST_CHARTED, fate.start // 4))


def _last_seen(run: Recording, camera: Camera, first: int, last: int) -> int:
    """Where to stop: when the window empties, if it is empty at the end."""

    def is_empty(generation: int) -> bool:
        return not camera.cells(run, generation).any()

    if not is_empty(last):
        return last
    moments = np.unique(np.linspace(first, last, 64, dtype=int)).tolist()
    seen = next((at for at in reversed(moments) if not is_empty(at)), None)
    return last if seen is None else seen + bisect_left(range(seen, last), True, key=is_empty)


def _loop(run: Recording, camera: Camera, step: int | None, frames: int) -> FramePlan | None:
    """One lap of a film that comes round, with the way into it if there are frames to spare."""
    motion, end = motion_of(run), run.spec.generations
    lap = motion.period
    if any(motion.shift) != bool(camera.track) or not (
        run.cycle_start == 0 or motion.kind == "gun"
    ):
        return None
    if camera.track:  # the ground must come round too
        squares = 2 * camera.square
        lap *= lcm(*(squares // gcd(squares, cells) for cells in motion.shift))
    start = _steady_from(run, camera, lap) if motion.kind == "gun" else 0
    if start is None or start + lap > end:
        return None
    least = -(-lap // frames)
    step = step or next((n for n in range(least, 4 * least) if lap % n == 0), None)
    if not step or lap % step or step < least:
        return None
    first = 0 if (start + lap) // step <= frames else start
    return FramePlan(first, start + lap, step, _speed(lap // step), lap // step)


def _steady_from(run: Recording, camera: Camera, period: int) -> int | None:
    """The first multiple of the period from which a gun's window only repeats."""
    starts = range(0, run.spec.generations + 1, period)
    final = camera.cells(run, starts[-1])

    def is_final(generation: int) -> bool:
        return np.array_equal(camera.cells(run, generation), final)

    start = starts[bisect_left(starts, True, key=is_final)]
    return start if start < starts[-1] and is_final(start + period) else None


def _speed(frames: int) -> float:
    """Short films go slowly enough to follow."""
    return 2.5 if frames <= 16 else 25 / 3 if frames <= 130 else 20
