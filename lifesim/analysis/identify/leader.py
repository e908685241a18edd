"""A puffer with something slower at work on its trail, such as a fuse that burns it."""

import numpy as np

from lifesim.analysis.identify.anatomy import Anatomy, Ends, dissect
from lifesim.analysis.identify.loose_objects import run_on_plane, whole_parts
from lifesim.analysis.identify.measures import steady_lag
from lifesim.analysis.identify.motion import unmatched_cells
from lifesim.core.cells import Cells, bounding_box
from lifesim.core.recording import Recording

_REACH = 64  # cells: how far the follower's sparks may lie ahead of it, or beside the trail
_PERIODS = 8  # for which the front is run by itself,
_LEAST_RUN = 1024  # or these generations


def leader_of(run: Recording, ends: Ends) -> Anatomy | None:
    """The anatomy of the fastest part, found by cutting it off from what follows it."""
    last, period = run.spec.generations, ends.period
    way = np.array(max(ends.shifts, key=lambda shift: max(map(abs, shift))))

    def follower(generation: int) -> Cells:
        """The foremost cell that does not keep up."""
        behind = unmatched_cells(run.cells(generation - period), run.cells(generation), tuple(way))
        return behind[np.argsort(behind @ way)[-1:]]

    then, now = follower(last - period), follower(last)
    if not (len(then) and len(now) and 0 < (now[0] - then[0]) @ way < way @ way):
        return None
    cells = run.cells(last - period)
    ahead = cells[(cells - now[0]) @ way > _REACH * np.linalg.norm(way)]
    if not (len(ahead) and bounding_box(ahead).grown(2 * _REACH).contains(now).all()):
        return None
    length = max(_PERIODS * period, _LEAST_RUN)
    front = run_on_plane(whole_parts(run, last - period, ahead), run.spec.rule, min(length, last))
    found = dissect(front, lag) if (lag := steady_lag(front)) else None
    if not (isinstance(found, Anatomy) and any(head.shift == (0, 0) for head in found.heads)):
        return None
    if not np.array_equal(np.multiply(found.shift, period), way * found.period):
        return None
    # The front's run began a period before the end, so take its core back to there.
    laps = -(-found.generation // found.period)
    delay, back = last - period - laps * found.period, np.multiply(found.shift, -laps).tolist()
    return found._replace(
        generation=found.generation + delay,
        core=found.core.moved(*back),
        heads=[head.follower(delay, back) for head in found.heads],
        strays=[],
        bystanders=[],
    )
