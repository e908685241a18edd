"""`lifesim.step` beside the two usual ways to step an array, on one core."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.signal import convolve2d

from benchmarks.measuring import against, best_cpu_times, sized
from lifesim import step
from lifesim.core.cells import Frame

SIDE = sized(1024, 64)
TARGETS = {1: 3, 100: 50}  # by generations: how many times as fast as the faster peer
NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


def _threes(totals: Frame) -> Frame:
    return np.asarray(totals == 3).view(np.uint8)


def convolved(grid: Frame) -> Frame:
    neighbours: Frame = convolve2d(grid, NEIGHBOURS, mode="same", boundary="wrap")
    neighbours |= grid
    return _threes(neighbours)


def rolled(grid: Frame) -> Frame:
    """Tuned: bytes, four rolls in place of eight, sums in place, and one comparison."""
    column = np.roll(grid, 1, axis=0)
    column += np.roll(grid, -1, axis=0)
    neighbours = column.copy()
    column += grid
    neighbours += np.roll(column, 1, axis=1)
    neighbours += np.roll(column, -1, axis=1)
    neighbours |= grid
    return _threes(neighbours)


def repeated(once: Callable[[Frame], Frame], grid: Frame, generations: int) -> Frame:
    for _ in range(generations):
        grid = once(grid)
    return grid


def main() -> None:
    soup = (np.random.default_rng(0).random((SIDE, SIDE)) < 0.3).astype(np.uint8)
    for generations, target in TARGETS.items():
        jobs = [
            partial(step, soup, generations=generations, edges="wrap"),
            partial(repeated, rolled, soup, generations),
            partial(repeated, convolved, soup, generations),
        ]
        assert all(np.array_equal(job(), jobs[0]()) for job in jobs[1:])
        ours, roll = best_cpu_times(20, *jobs[:2])
        (convolve,) = best_cpu_times(2, jobs[2])
        ratio = min(roll, convolve) / ours
        print(
            f"{SIDE}² for {generations}: ours {ours * 1e3:.2f} ms, np.roll {roll * 1e3:.2f} ms, "
            f"convolve2d {convolve * 1e3:.0f} ms: {ratio:.1f} times ({against(ratio, target)})"
        )


if __name__ == "__main__":
    main()
