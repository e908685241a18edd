"""Say what a pattern is. docs/identify.md gives the method."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lifesim.analysis.census import Ash, commonest_first, split_into_objects, take_census
from lifesim.analysis.census.objects import UNSEPARATED
from lifesim.analysis.identify.anatomy import Anatomy, Ends, dissect
from lifesim.analysis.identify.front import find_front
from lifesim.analysis.identify.identity import Evidence, Identification, Kind
from lifesim.analysis.identify.leader import leader_of
from lifesim.analysis.identify.loose_objects import run_on_plane
from lifesim.analysis.identify.measures import steady_lag, trend, vitals_of
from lifesim.analysis.identify.periods import (
    only_catches_alternate,
    periodic_from,
    scattered_from,
    stream_period,
)
from lifesim.analysis.identify.reactions import reaction_of
from lifesim.core import limits
from lifesim.core.cells import Cells, keys_of, toggle_cells
from lifesim.core.parts import WATCH_LENGTHS, Space
from lifesim.core.recording import Recording
from lifesim.core.rule import LIFE, Rule
from lifesim.errors import LifesimError, require_whole

DEFAULT_BUDGET = 100_000  # generations
# A budget also ends a large pattern's run early. For each generation of it, a run may have:
BUSY_TILES = 400  # tiles of 64 x 64 cells that are neither still nor blinking, on average
CELLS = 10  # live cells at its end

_FIRST_RUN = 256
_PATIENCE = 4096  # generations before growth that cannot be explained is believed,
_CROWD = 100_000  # or cells, since a large pattern settles its question sooner,
_CROSSINGS = 8  # and how many times light must have crossed the pattern by then
_ASH_WORK = 600_000  # cells times generations that the census of the ash may watch


def identify(cells: Cells, rule: Rule = LIFE, budget: int = DEFAULT_BUDGET) -> Identification:
    """What the cells are on the unbounded plane, found within `budget` generations."""
    require_whole("the budget", budget, 1, limits.MAX_GENERATIONS)
    for run in _longer_runs(cells, rule, budget):
        blank = Identification(
            "unknown",
            trend(run.population),
            rule,
            len(cells),
            run.bounds(0),
            run.spec.generations,
        )
        if found := _repeating(run, blank, budget) or _parting(run, blank, budget):
            return found
    if blank.generations >= _PATIENCE and (found := _quadratic(run, blank) or _smoking(run, blank)):
        return found
    ran = Evidence("no repeat", {"n": blank.generations})
    return replace(blank, observations=(ran,))


def _longer_runs(cells: Cells, rule: Rule, budget: int) -> Iterator[Recording]:
    """Runs from the start, each longer than the last, until the budget or the plane runs out."""
    run = run_on_plane(cells, rule, min(_FIRST_RUN, budget))
    while True:
        yield run
        done = run.spec.generations
        length = min(done * (4 if done < _PATIENCE else 2), budget)
        if length == done or _would_overspend(run, length, budget):
            return
        try:
            run = run_on_plane(cells, rule, length)
        except LifesimError:
            return


def _would_overspend(run: Recording, length: int, budget: int) -> bool:
    """Whether a longer run would be past the budget, if the pattern went on growing as it has."""
    done = run.spec.generations
    cells = run.cells(done)
    rise = length / done if len(cells) > 1.2 * run.population[done // 2] else 1
    busy = len(np.unique(keys_of(toggle_cells(cells, run.cells(done - 2)) >> 6)))
    mean_busy = busy * (1 + rise) / 2
    return mean_busy * length > BUSY_TILES * budget or len(cells) * rise > CELLS * budget


def _repeating(run: Recording, blank: Identification, budget: int) -> Identification | None:
    """The identity of a run whose cells, all together, came back."""
    start, period, shift = run.cycle_start, run.period, run.displacement or (0, 0)
    if start is None or period is None:
        return None
    blank = replace(blank, growth="none", generations=start + period)
    if not run.population[start]:
        proved = (Evidence("empty", {"at": start}),)
        return replace(blank, kind="dies", lifespan=start, final_population=0, proofs=proved)
    proved = (_pattern_returns(start, period, shift),)
    if start:
        return replace(
            _settled(run, blank, start, budget),
            final_period=period,
            fleet=any(shift),
            proofs=proved,
        )
    heat, volatility, apgcode = vitals_of(run, period, moves=any(shift))
    return replace(
        blank,
        kind="spaceship" if any(shift) else "oscillator" if period > 1 else "still-life",
        period=period,
        displacement=shift,
        heat=heat,
        volatility=volatility,
        apgcode=apgcode,
        periodic_from=0,
        engine_box=blank.bounding_box,
        proofs=proved,
    )


def _parting(run: Recording, blank: Identification, budget: int) -> Identification | None:
    """The identity of a run that spreads out for ever."""
    last = run.spec.generations
    lag = steady_lag(run)
    found = dissect(run, lag) if lag else None
    if isinstance(found, Anatomy):
        if found.heads:
            return _emitting(run, blank, found)
        return _scattered(run, blank, found, budget)
    is_early = last < _PATIENCE and run.population[-1] < _CROWD
    if is_early or last < _CROSSINGS * max(blank.bounding_box[2:]):
        return None
    if isinstance(found, Ends) and blank.growth == "linear":
        return _stretching(run, blank, found)
    return _quadratic(run, blank)


def _stretching(run: Recording, blank: Identification, ends: Ends) -> Identification:
    if leader := leader_of(run, ends):
        seen = Evidence("slower trail")
        return replace(_emitting(run, blank, leader), observations=(seen,))
    seen = Evidence("parts diverge", {"n": ends.period})
    return replace(blank, kind="grows", observations=(seen,))


def _quadratic(run: Recording, blank: Identification) -> Identification | None:
    last = run.spec.generations
    if blank.growth != "quadratic" or run.population[last] <= 3 * run.population[last // 4]:
        return None
    seen = Evidence("parabola", {"first": last // 4, "last": last})
    return replace(blank, kind="grows", observations=(seen,))


def _smoking(run: Recording, blank: Identification) -> Identification | None:
    if blank.growth != "linear" or not (front := find_front(run)):
        return None
    return replace(
        blank,
        kind="puffer",
        period=front.period,
        displacement=front.shift,
        periodic_from=front.generation,
        engine_box=front.box,
        observations=(
            Evidence(
                "front repeats",
                {"rows": front.rows, "first": front.generation, "last": blank.generations},
            ),
            Evidence("smoke unsettled"),
        ),
    )


def _emitting(run: Recording, blank: Identification, anatomy: Anatomy) -> Identification:
    only_ships = all(any(head.shift) for head in anatomy.heads)
    kind: Kind = "gun" if not any(anatomy.shift) else "rake" if only_ships else "puffer"
    start, box = periodic_from(run, anatomy)
    stream = stream_period(run, anatomy)
    is_even = kind == "gun" and anatomy.period // stream % 2 == 0
    laps = 2 if is_even and only_catches_alternate(run, anatomy) else 1
    period, emits = anatomy.period // laps, Counter(head.apgcode for head in anatomy.heads)
    return replace(
        blank,
        kind=kind,
        growth="linear",
        period=period,
        displacement=anatomy.shift,
        emits=commonest_first({code: count // laps for code, count in emits.items()}),
        stream_period=stream,
        full_period=anatomy.period,
        periodic_from=start,
        engine_box=box,
        proofs=(
            _engine_returns(anatomy.generation, period, anatomy.shift, but_for_catches=laps > 1),
            Evidence("output repeats"),
        ),
        observations=(Evidence("engine safe"),),
    )


def _scattered(
    run: Recording, blank: Identification, anatomy: Anatomy, budget: int
) -> Identification:
    lifespan = scattered_from(run, anatomy)
    core_rests = anatomy.core.width and not any(anatomy.shift)
    return replace(
        _settled(run, blank, lifespan, budget),
        fleet=not core_rests and all(any(stray.shift) for stray in anatomy.strays),
        proofs=(Evidence("parts repeat", {"at": run.spec.generations}),),
        observations=(Evidence("parts safe"),),
    )


def _settled(run: Recording, blank: Identification, lifespan: int, budget: int) -> Identification:
    census, at = _ash(run)
    return replace(
        blank,
        kind="settles",
        growth="none",
        lifespan=lifespan,
        final_population=int(run.population[lifespan]),
        ash=census.counts() if census else None,
        reaction=reaction_of(run, census, at, lifespan, budget) if census else None,
    )


def _ash(run: Recording) -> tuple[Ash | None, int]:
    """The objects that it leaves, and the generation in which they were found."""
    last, rule = run.spec.generations, run.spec.rule
    watch = min(max(2, _ASH_WORK // int(run.population[-1])), WATCH_LENGTHS[-1])
    census = take_census(run, watch)
    if not run.period and (not census or UNSEPARATED in census.counts()):
        # The run may end too soon after it settles for slow objects to show their periods.
        later, last = run_on_plane(run.cells(last), rule, watch), last + watch
        census = split_into_objects(
            lambda back: later.cells(watch - back), Space(rule), None, watch
        )
    return census if census and UNSEPARATED not in census.counts() else None, last


def _pattern_returns(at: int, period: int, shift: tuple[int, int]) -> Evidence:
    numbers = {"again": at + period, "at": at, "x": shift[0], "y": shift[1]}
    if any(shift):
        return Evidence("pattern moves", numbers)
    return Evidence("pattern repeats", numbers)


def _engine_returns(
    at: int, period: int, shift: tuple[int, int], but_for_catches: bool
) -> Evidence:
    numbers = {"again": at + period, "at": at, "x": shift[0], "y": shift[1]}
    if any(shift):
        return Evidence("engine moves", numbers)
    if but_for_catches:
        return Evidence("engine repeats but for catches", numbers)
    return Evidence("engine repeats", numbers)
