"""Where to point the camera, so that a picture suits the kind of pattern."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from lifesim.analysis.census import objects
from lifesim.analysis.study import cached_study, fate_of, identity_of
from lifesim.core.cells import Box, bounding_box, box_around, cells_of
from lifesim.core.parts import WATCH_LENGTHS, Space
from lifesim.core.recording import Recording, cached_recording
from lifesim.core.rule import Rule
from lifesim.core.spec import RunSpec
from lifesim.drawing.action_box import MAX_VIEW_SIDE, action_box, default_view, fullest_part
from lifesim.drawing.camera import MAX_PLANE_SIDE, Camera, Track, fit_view
from lifesim.drawing.film_options import FilmOptions
from lifesim.patterns.apgcode import cells_of_code

MARGIN = 2
MIN_STREAM, MIN_TRAIL = 24, 64  # cells of a gun's stream and of a puffer's trail to show
_LEEWAY = 1.5  # times as long as a stream should take to cross the window
_SEEING_OFF = 16  # cells that a reaction's ships are watched for as they leave
_AFTERMATH = 32  # generations that are shown after any reaction
_SAMPLES = 12
_MARK_REACH = 12  # cells by which any window may grow to take in a mark
_CLOSE_UP_TO = 128  # cells a side; past that, ships that have left do not widen a still
_FEWEST_DOTS = MAX_PLANE_SIDE // 4  # that make a zoomed-out picture worth looking at


class Motion(NamedTuple):
    """How a pattern, or the engine at its head, repeats on the plane."""

    kind: str  # a kind of pattern that grows, or else of fate
    period: int = 0
    shift: tuple[int, int] = (0, 0)
    engine: Box | None = None  # where it would be at generation 0
    start: int = 0  # the generation from which the engine repeats
    pace: int = 0  # generations that a gun's stream is given for each cell of its way


def motion_of(run: Recording) -> Motion:
    """The run's own repeat if it has one, and else what its pattern is known to be."""
    if known := cached_study(run).growing:
        right, down = known.displacement or (0, 0)
        if not (known.period and known.engine_box):
            return Motion(known.kind)
        start, period = known.periodic_from or 0, known.full_period or known.period
        laps = start / known.period
        engine = known.engine_box.moved(-round(laps * right), -round(laps * down))
        ships = known.emits or () if known.kind == "gun" else ()
        pace = max((_pace(code, run.spec.rule) for code in ships), default=0)
        return Motion(known.kind, period, (right, down), engine, start, pace)
    fate = fate_of(run)
    return Motion(fate.kind, fate.period or 0, fate.displacement)


def _pace(ship: str, rule: Rule) -> int:
    found = objects.classify_object(cells_of_code(ship), Space(rule), WATCH_LENGTHS[-1])
    return ceil(_LEEWAY * (found.period or 1) / max(1, *map(abs, found.shift)))


def reaction_end(run: Recording) -> int | None:
    """If the run is a reaction on the plane, a generation by which its ships are seen to leave."""
    if run.spec.grid or run.cycle_start == 0 or not (known := identity_of(run.spec)):
        return None
    if not (known.reaction and known.lifespan):
        return None
    ships = [code for code in known.reaction.outputs if code.startswith("xq")]
    pace = max((_pace(code, run.spec.rule) for code in ships), default=0)
    return known.lifespan + max(_AFTERMATH, pace * _SEEING_OFF)


def extend_for_film(run: Recording, shot: FilmOptions) -> Recording:
    """The run to film. Unless its run was cut short, a slow gun is run on until it can loop,
    and a slow reaction until it is over.
    """
    if run.spec.generations < RunSpec.generations or not (shot.first is shot.last is None):
        return run
    needed, motion = reaction_end(run) or 0, motion_of(run)
    if motion.kind == "gun" and motion.engine:
        stream = motion.pace * _stream(motion.engine, motion.period)
        needed = motion.start + 2 * motion.period + stream
    if needed <= run.spec.generations:
        return run
    return cached_recording(replace(run.spec, generations=needed))


def camera_for_film(run: Recording, shot: FilmOptions, first: int, last: int) -> Camera:
    """The camera for a film of these generations."""
    motion = motion_of(run)
    # A ship that is yet to be built has no course to follow, so its whole scene is shown.
    is_built = motion.kind == "spaceship" and last <= (reaction_end(run) or -1)
    if is_built and not (shot.follow or shot.window):
        scene = action_box(run.cells, last, (0, 0))
        return Camera(
            fit_view(run, padded_box_around([scene, run.bounds(last)], 0), shot.cell_size)
        )
    follows = any(motion.shift) if shot.follow is None else shot.follow
    if shot.window and shot.follow is None:  # an empty window waits for the pattern to come by
        follows = follows and bool(Box(*shot.window).overlap(run.bounds(first)))
    track = None
    if follows:
        track = _steady(motion, first) if any(motion.shift) else _centring(run, first, last)
    if shot.window:
        return Camera(fit_view(run, Box(*shot.window), shot.cell_size), track)
    moments = sorted({int(at) for at in np.linspace(first, last, _SAMPLES)})
    box = _moving_box(run, motion, track, moments) if track else _fixed_box(run, motion, moments)
    box = _with_marks(run, shot, box, track, first)
    return _legible(run, Camera(fit_view(run, box, shot.cell_size), track), moments)


def _with_marks(
    run: Recording, shot: FilmOptions, box: Box, track: Track | None = None, first: int = 0
) -> Box:
    """The window, widened for marks that are near. One far away is more likely a slip."""
    if run.spec.grid:
        return box
    reach, boxes = box.grown(max(_MARK_REACH, max(box[2:]) // 2)), [box]
    for mark in shot.marks_on(run.spec):
        right, down = track(min(max(first, mark.first or 0), run.generations)) if track else (0, 0)
        if reach.overlap(bounds := mark.bounds.moved(-right, -down)) == bounds:
            boxes.append(bounds.grown(1))
    return box_around(boxes)


def _legible(run: Recording, camera: Camera, moments: Sequence[int]) -> Camera:
    """The camera, moved in on the fullest part if from afar it would see only a few specks."""
    whole = camera.view.box
    if run.spec.grid or camera.view.scale or max(whole[2:]) <= MAX_VIEW_SIDE:
        return camera
    if any(np.count_nonzero(camera.cells(run, at)) >= _FEWEST_DOTS for at in reversed(moments)):
        return camera
    states = [run.cells(at) - (camera.track(at) if camera.track else 0) for at in moments]
    part = fullest_part(whole, states[0], MAX_PLANE_SIDE - 2 * MARGIN)
    box = padded_box_around(bounding_box(cells[part.contains(cells)]) for cells in states)
    return Camera(fit_view(run, box), camera.track, whole)


@lru_cache(maxsize=1)
def overview_box(run: Recording) -> Box:
    """The window of a run's maps: a grid, a ship's track, a gun, or where any cell ever lived."""
    if run.spec.grid or any(run.displacement or ()):
        return default_view(run)
    if (motion := motion_of(run)).kind == "gun" and motion.engine:
        box = _gun_box(run, motion.engine, motion)
        if max(box[2:]) <= MAX_VIEW_SIDE:
            return box
    used = bounding_box(
        cells_of(run.window(0, default_view(run)) | (run.activity_in(default_view(run)) > 0))
    )
    return used.moved(default_view(run).left, default_view(run).top).grown(MARGIN).overlap(
        default_view(run)
    ) or default_view(run)


def camera_for_stills(run: Recording, shot: FilmOptions, generations: Sequence[int]) -> Camera:
    """The camera for pictures of these generations."""
    if not shot.window:
        view = fit_view(run, _with_marks(run, shot, _still_box(run, generations)), shot.cell_size)
        return _legible(run, Camera(view), sorted(generations))
    return Camera(fit_view(run, Box(*shot.window), shot.cell_size))


def _still_box(run: Recording, generations: Sequence[int]) -> Box:
    """A window that holds these generations, and the cells that had just died in each."""
    if run.spec.grid:
        return default_view(run)
    box = padded_box_around(run.bounds(max(0, at - back)) for at in generations for back in (1, 0))
    if max(box[2:]) > _CLOSE_UP_TO and fate_of(run).kind in ("settled", "fleet"):
        near = box.overlap(_action(run))
        if near and all(near.contains(run.cells(at)).any() for at in generations):
            return near
    return box


def _gun_box(run: Recording, gun: Box, motion: Motion) -> Box:
    """The gun, and enough of its stream for a ship or two, if they get that far in time."""
    last, period = run.spec.generations, motion.period
    in_time = (last - motion.start - 2 * period) // motion.pace
    room = gun.grown(max(2 * MARGIN, min(_stream(gun, period), in_time)))
    phases = np.unique(np.linspace(max(0, last - period), last, 4 * _SAMPLES, dtype=int)).tolist()
    seen = (bounding_box(cells[room.contains(cells)]) for cells in map(run.cells, phases))
    return padded_box_around([gun, *seen]).overlap(room) or room


def _stream(gun: Box, period: int) -> int:
    return max(MIN_STREAM, max(gun[2:]) // 3, min(period // 4 + 8, 4 * MIN_STREAM))


def _fixed_box(run: Recording, motion: Motion, moments: Sequence[int]) -> Box:
    if run.spec.grid:
        return default_view(run)
    if motion.kind == "gun" and motion.engine:
        return _gun_box(run, motion.engine, motion)
    if motion.kind in ("grows", "puffer", "rake") or _keeps_growing(run):
        return padded_box_around(map(run.bounds, moments))
    action = _action(run)
    return overview_box(run) if action == default_view(run) else action


def _keeps_growing(run: Recording) -> bool:
    """Whether the population doubles and more from the first quarter of the run to the last."""
    quarter = len(run.population) // 4
    return bool(quarter and run.population[-quarter:].min() > 2 * run.population[:quarter].max())


@lru_cache(maxsize=1)
def _action(run: Recording) -> Box:
    return action_box(run.cells, run.spec.generations, run.displacement or (0, 0))


def _moving_box(run: Recording, motion: Motion, track: Track, moments: Sequence[int]) -> Box:
    """The window at the first moment, large enough to hold what it follows at the others."""
    if run.spec.wraps:
        x, y = _centre(run, moments[0])
        return default_view(run).moved(
            round(x) - default_view(run).width // 2, round(y) - default_view(run).height // 2
        )

    def carried_back(box: Box, at: int) -> Box:
        right, down = track(at)
        return box.moved(-right, -down)

    phases = range(moments[0], min(moments[-1], moments[0] + motion.period) + 1)
    moments = sorted({*moments, *phases[:: 1 + len(phases) // (4 * _SAMPLES)]})
    if not (motion.engine and any(motion.shift)):
        return padded_box_around(carried_back(run.bounds(at), at) for at in moments).grown(MARGIN)
    engine = carried_back(motion.engine, 0)
    room = engine.grown(max(MIN_TRAIL, max(engine[2:]) // 2))
    seen = []
    for at in moments:
        cells = run.cells(at) - track(at)
        seen.append(bounding_box(cells[room.contains(cells)]))
    return padded_box_around(seen).grown(MARGIN).overlap(room) or room


def _steady(motion: Motion, first: int) -> Track:
    (right, down), period = motion.shift, motion.period
    return lambda at: (right * (at - first) // period, down * (at - first) // period)


def _centring(run: Recording, first: int, last: int) -> Track:
    """A path through the middle of the live cells at a few moments, so that it does not shake."""
    spacing = max(4, (last - first) // 256 // 4 * 4)
    times = [at for at in (*range(first, last, spacing), last) if run.population[at]] or [first]
    path = np.array([_centre(run, at) for at in times]).T
    if run.spec.wraps:
        path = np.array(
            [np.unwrap(path[n], period=side) for n, side in enumerate(default_view(run)[2:])]
        )
    x, y = path - path[:, :1]
    return lambda at: (round(np.interp(at, times, x)), round(np.interp(at, times, y)))


def _centre(run: Recording, generation: int) -> tuple[float, float]:
    cells = run.cells(generation)
    if not len(cells):
        return default_view(run).left + default_view(run).width / 2, default_view(
            run
        ).top + default_view(run).height / 2
    if run.spec.wraps:  # a mean of angles, which the seam does not upset
        turn = 2 * np.pi / np.array(default_view(run)[2:])
        x, y = np.angle(np.exp(1j * turn * cells).mean(axis=0)) % (2 * np.pi) / turn
    else:
        x, y = cells.mean(axis=0)
    return float(x), float(y)


def padded_box_around(boxes: Iterable[Box], margin: int = MARGIN) -> Box:
    """One box round them all, with a margin."""
    corners = [
        corner
        for left, top, width, height in boxes
        if width
        for corner in ((left, top), (left + width - 1, top + height - 1))
    ]
    return bounding_box(np.array(corners, np.int32).reshape(-1, 2)).grown(margin)
