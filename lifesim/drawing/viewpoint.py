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
_DEPARTURE_CELLS = 16  # cells that a reaction's ships are watched for as they leave
_AFTERMATH = 32  # generations that are shown after any reaction
_SAMPLES = 12
_MARK_REACH = 12  # cells by which any window may grow to take in a mark
_CLOSE_UP_TO = 128  # cells a side; past that, ships that have left do not widen a still
_MIN_LIT_PIXELS = MAX_PLANE_SIDE // 4  # that make a zoomed-out picture worth looking at


class Motion(NamedTuple):
    """How a pattern, or the engine at its head, repeats on the plane."""

    kind: str  # a kind of pattern that grows, or else of fate
    period: int = 0
    shift: tuple[int, int] = (0, 0)
    engine: Box | None = None  # where it would be at generation 0
    start: int = 0  # the generation from which the engine repeats
    pace: int = 0  # generations that a gun's stream is given for each cell of its way


def motion_of(run: Recording) -> Motion:
    """Return how the run's engine moves if the run grows for ever, and else how it repeats."""
    if identity := cached_study(run).growing:
        right, down = identity.displacement or (0, 0)
        if not (identity.period and identity.engine_box):
            return Motion(identity.kind)
        start = identity.periodic_from or 0
        period = identity.full_period or identity.period
        laps = start / identity.period
        engine = identity.engine_box.moved(-round(laps * right), -round(laps * down))
        ships = identity.emits if identity.kind == "gun" and identity.emits else {}
        pace = max((_generations_per_cell(code, run.spec.rule) for code in ships), default=0)
        return Motion(identity.kind, period, (right, down), engine, start, pace)
    fate = fate_of(run)
    return Motion(fate.kind, fate.period or 0, fate.displacement)


def _generations_per_cell(ship: str, rule: Rule) -> int:
    """Return how long a ship with this apgcode is given to travel one cell."""
    found = objects.classify_object(cells_of_code(ship), Space(rule), WATCH_LENGTHS[-1])
    return ceil(_LEEWAY * (found.period or 1) / max(1, *map(abs, found.shift)))


def reaction_end(run: Recording) -> int | None:
    """Return a generation by which a reaction's ships are seen to leave. None for no reaction."""
    if run.spec.grid or run.cycle_start == 0:
        return None
    identity = identity_of(run.spec)
    if not (identity and identity.reaction and identity.lifespan):
        return None
    ships = [code for code in identity.reaction.outputs if code.startswith("xq")]
    pace = max((_generations_per_cell(code, run.spec.rule) for code in ships), default=0)
    return identity.lifespan + max(_AFTERMATH, pace * _DEPARTURE_CELLS)


def extend_for_film(run: Recording, options: FilmOptions) -> Recording:
    """Return the run to film, which may be longer than the one given.

    A slow gun is run on until it can loop, and a slow reaction until it is over. A run that its
    author made shorter than the default, or a film with chosen ends, is left as it is.
    """
    has_chosen_ends = options.first is not None or options.last is not None
    if run.spec.generations < RunSpec.generations or has_chosen_ends:
        return run
    needed, motion = reaction_end(run) or 0, motion_of(run)
    if motion.kind == "gun" and motion.engine:
        stream = motion.pace * _stream_length(motion.engine, motion.period)
        needed = motion.start + 2 * motion.period + stream
    if needed <= run.spec.generations:
        return run
    return cached_recording(replace(run.spec, generations=needed))


def camera_for_film(run: Recording, options: FilmOptions, first: int, last: int) -> Camera:
    """Return the camera for a film of these generations."""
    motion = motion_of(run)
    # A ship that is yet to be built has no course to follow, so its whole scene is shown.
    is_synthesis = motion.kind == "spaceship" and last <= (reaction_end(run) or -1)
    if is_synthesis and not (options.follow or options.window):
        scene = action_box(run.cells, last, (0, 0))
        box = padded_box_around([scene, run.bounds(last)], margin=0)
        return Camera(fit_view(run, box, options.cell_size))
    follows = any(motion.shift) if options.follow is None else options.follow
    if options.window and options.follow is None:
        # An empty window waits for the pattern to come by.
        follows = follows and bool(Box(*options.window).overlap(run.bounds(first)))
    track = None
    if follows and any(motion.shift):
        track = _straight_track(motion, first)
    elif follows:
        track = _centring_track(run, first, last)
    if options.window:
        return Camera(fit_view(run, Box(*options.window), options.cell_size), track)
    moments = sorted({int(generation) for generation in np.linspace(first, last, _SAMPLES)})
    box = _moving_box(run, motion, track, moments) if track else _fixed_box(run, motion, moments)
    box = _widen_for_marks(run, options, box, track, first)
    return _zoom_in_if_sparse(run, Camera(fit_view(run, box, options.cell_size), track), moments)


def _widen_for_marks(
    run: Recording, options: FilmOptions, box: Box, track: Track | None = None, first: int = 0
) -> Box:
    """Return the window, widened for marks that are near. One far away is more likely a slip."""
    if run.spec.grid:
        return box
    reach = box.grown(max(_MARK_REACH, box.longest_side // 2))
    boxes = [box]
    for mark in options.marks_on(run.spec):
        appears = min(max(first, mark.first or 0), run.generations)
        right, down = track(appears) if track else (0, 0)
        bounds = mark.bounds.moved(-right, -down)
        if reach.overlap(bounds) == bounds:
            boxes.append(bounds.grown(1))
    return box_around(boxes)


def _zoom_in_if_sparse(run: Recording, camera: Camera, moments: Sequence[int]) -> Camera:
    """Return the camera, moved in on the fullest part if from afar it sees only a few specks."""
    whole = camera.view.box
    if run.spec.grid or camera.view.scale or whole.longest_side <= MAX_VIEW_SIDE:
        return camera
    if any(
        np.count_nonzero(camera.cells(run, generation)) >= _MIN_LIT_PIXELS
        for generation in reversed(moments)
    ):
        return camera
    states = [
        run.cells(generation) - (camera.track(generation) if camera.track else 0)
        for generation in moments
    ]
    part = fullest_part(whole, states[0], MAX_PLANE_SIDE - 2 * MARGIN)
    box = padded_box_around(bounding_box(cells[part.contains(cells)]) for cells in states)
    return Camera(fit_view(run, box), camera.track, whole)


@lru_cache(maxsize=1)
def overview_box(run: Recording) -> Box:
    """Return the window of a run's maps: a grid, a ship's track, a gun, or all that ever lived."""
    if run.spec.grid or any(run.displacement or ()):
        return default_view(run)
    motion = motion_of(run)
    if motion.kind == "gun" and motion.engine:
        box = _gun_box(run, motion.engine, motion)
        if box.longest_side <= MAX_VIEW_SIDE:
            return box
    view = default_view(run)
    ever_alive = run.window(0, view) | (run.activity_in(view) > 0)
    used = bounding_box(cells_of(ever_alive)).moved(view.left, view.top)
    return used.grown(MARGIN).overlap(view) or view


def camera_for_stills(run: Recording, options: FilmOptions, generations: Sequence[int]) -> Camera:
    """Return one camera for pictures of all these generations."""
    if options.window:
        return Camera(fit_view(run, Box(*options.window), options.cell_size))
    box = _widen_for_marks(run, options, _still_box(run, generations))
    camera = Camera(fit_view(run, box, options.cell_size))
    return _zoom_in_if_sparse(run, camera, sorted(generations))


def _still_box(run: Recording, generations: Sequence[int]) -> Box:
    """Return a window that holds these generations, and the cells that had just died in each."""
    if run.spec.grid:
        return default_view(run)
    box = padded_box_around(
        run.bounds(max(0, generation - back)) for generation in generations for back in (1, 0)
    )
    if box.longest_side > _CLOSE_UP_TO and fate_of(run).kind in ("settled", "fleet"):
        near = box.overlap(_cached_action_box(run))
        if near and all(near.contains(run.cells(generation)).any() for generation in generations):
            return near
    return box


def _gun_box(run: Recording, gun: Box, motion: Motion) -> Box:
    """Return a box of the gun, and of enough stream for a ship or two if they get that far."""
    last, period = run.spec.generations, motion.period
    in_time = (last - motion.start - 2 * period) // motion.pace
    room = gun.grown(max(2 * MARGIN, min(_stream_length(gun, period), in_time)))
    phases = np.unique(np.linspace(max(0, last - period), last, 4 * _SAMPLES, dtype=int)).tolist()
    seen = (bounding_box(cells[room.contains(cells)]) for cells in map(run.cells, phases))
    return padded_box_around([gun, *seen]).overlap(room) or room


def _stream_length(gun: Box, period: int) -> int:
    """Return how many cells of a gun's stream to show."""
    return max(MIN_STREAM, gun.longest_side // 3, min(period // 4 + 8, 4 * MIN_STREAM))


def _fixed_box(run: Recording, motion: Motion, moments: Sequence[int]) -> Box:
    """Return the window of a camera that does not move."""
    if run.spec.grid:
        return default_view(run)
    if motion.kind == "gun" and motion.engine:
        return _gun_box(run, motion.engine, motion)
    if motion.kind in ("grows", "puffer", "rake") or _keeps_growing(run):
        return padded_box_around(map(run.bounds, moments))
    action = _cached_action_box(run)
    return overview_box(run) if action == default_view(run) else action


def _keeps_growing(run: Recording) -> bool:
    """Return whether the population more than doubles from the run's first quarter to its last."""
    quarter = len(run.population) // 4
    return bool(quarter and run.population[-quarter:].min() > 2 * run.population[:quarter].max())


@lru_cache(maxsize=1)
def _cached_action_box(run: Recording) -> Box:
    return action_box(run.cells, run.spec.generations, run.displacement or (0, 0))


def _moving_box(run: Recording, motion: Motion, track: Track, moments: Sequence[int]) -> Box:
    """Return the window at the first moment, large enough for what it follows at the others."""
    if run.spec.wraps:
        x, y = _centre(run, moments[0])
        grid = default_view(run)
        return grid.moved(round(x) - grid.width // 2, round(y) - grid.height // 2)

    def carried_back(box: Box, generation: int) -> Box:
        right, down = track(generation)
        return box.moved(-right, -down)

    phases = range(moments[0], min(moments[-1], moments[0] + motion.period) + 1)
    moments = sorted({*moments, *phases[:: 1 + len(phases) // (4 * _SAMPLES)]})
    if not (motion.engine and any(motion.shift)):
        boxes = [carried_back(run.bounds(generation), generation) for generation in moments]
        return padded_box_around(boxes).grown(MARGIN)
    engine = carried_back(motion.engine, 0)
    room = engine.grown(max(MIN_TRAIL, engine.longest_side // 2))
    seen = []
    for generation in moments:
        cells = run.cells(generation) - track(generation)
        seen.append(bounding_box(cells[room.contains(cells)]))
    return padded_box_around(seen).grown(MARGIN).overlap(room) or room


def _straight_track(motion: Motion, first: int) -> Track:
    right, down = motion.shift

    def track(generation: int) -> tuple[int, int]:
        elapsed = generation - first
        return right * elapsed // motion.period, down * elapsed // motion.period

    return track


def _centring_track(run: Recording, first: int, last: int) -> Track:
    """Return a path through the live cells' middle at a few moments, so that it does not shake."""
    spacing = max(4, (last - first) // 256 // 4 * 4)
    moments = [*range(first, last, spacing), last]
    moments = [moment for moment in moments if run.population[moment]] or [first]
    xs, ys = np.array([_centre(run, moment) for moment in moments]).T
    if run.spec.wraps:
        grid = default_view(run)
        xs = np.unwrap(xs, period=grid.width)
        ys = np.unwrap(ys, period=grid.height)
    rights, downs = xs - xs[0], ys - ys[0]

    def track(generation: int) -> tuple[int, int]:
        right = np.interp(generation, moments, rights)
        down = np.interp(generation, moments, downs)
        return round(right), round(down)

    return track


def _centre(run: Recording, generation: int) -> tuple[float, float]:
    cells = run.cells(generation)
    if not len(cells):
        view = default_view(run)
        return view.left + view.width / 2, view.top + view.height / 2
    if run.spec.wraps:  # a mean of angles, which the seam does not upset
        turn = 2 * np.pi / np.array(default_view(run)[2:])
        x, y = np.angle(np.exp(1j * turn * cells).mean(axis=0)) % (2 * np.pi) / turn
    else:
        x, y = cells.mean(axis=0)
    return float(x), float(y)


def padded_box_around(boxes: Iterable[Box], margin: int = MARGIN) -> Box:
    """Return one box round all that are not empty, with a margin."""
    corners = [
        corner
        for left, top, width, height in boxes
        if width
        for corner in ((left, top), (left + width - 1, top + height - 1))
    ]
    return bounding_box(np.array(corners, np.int32).reshape(-1, 2)).grown(margin)
