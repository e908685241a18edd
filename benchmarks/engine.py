"""The engines on one core: against bgolly, under other rules, and at ten times the work."""

import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import lifesim
from benchmarks.measuring import (
    against,
    best_cpu_times,
    cases,
    less_loading,
    lifesim_command,
    sized,
)
from lifesim.core.recording import simulate
from lifesim.core.spec import RunSpec
from lifesim.patterns.export import export
from lifesim.patterns.placement import make_spec

ROUNDS = 3
LONG_LIVED = 1  # the seed of a 1024² soup that has not repeated by generation 10,000
BREEDERS = Path("/usr/share/golly/Patterns/Life/Breeders")
ON_THE_PLANE: dict[str, dict[str, Any]] = {
    "acorn for 5,600": {"pattern": "acorn", "generations": 5600},
    "gun for 20,000": {"pattern": "gosper-gun", "generations": 20_000},
    "512² soup for 2,000": {"size": 512, "generations": 2000},
    "2048² soup for 2,000": {"size": 2048, "generations": 2000},
    "breeder for 5,000": {"pattern": BREEDERS / "breeder.lif", "generations": 5000},
    "spacefiller for 5,000": {"pattern": BREEDERS / "spacefiller.rle", "generations": 5000},
}


def beside_golly(ours: RunSpec, theirs: RunSpec) -> tuple[float, float]:
    """Seconds for us, with every count and the search for a cycle, and for QuickLife's stepping.

    QuickLife is timed at its best: in one stride, counting nothing, less its time to load.
    """
    assert simulate(ours).period is None, "a repeat would let us skip the later generations"
    run = simulate(theirs)
    with tempfile.TemporaryDirectory() as folder:
        (start := Path(folder, "start.rle")).write_text(export(run, 0))

        def golly(generations: int, *flags: str) -> bytes:
            steps = ["-m", str(generations), "-i", str(max(1, generations))]
            command = ["bgolly", "-a", "QuickLife", *flags, *steps, str(start)]
            return subprocess.run(command, capture_output=True, check=True).stdout

        last = theirs.generations
        assert int(golly(last).split()[-1].replace(b",", b"")) == run.population[last]
        whole, golly_whole, golly_loading = best_cpu_times(
            ROUNDS,
            partial(simulate, ours),
            partial(golly, last, "-q", "-q"),
            partial(golly, 0, "-q", "-q"),
        )
    return whole, less_loading(golly_whole, golly_loading)


def plane() -> None:
    ratios = []
    for name, inputs in cases(ON_THE_PLANE.items()):
        spec = make_spec(edges="plane", **inputs)
        ours, theirs = beside_golly(spec, spec)
        ratios.append(theirs / ours)
        print(f"Plane, {name}: {ours:.3f} s, {theirs / ours:.2f} times bgolly's speed", flush=True)
    mean, least = statistics.geometric_mean(ratios), min(ratios)
    print(f"Geometric mean {mean:.2f} ({against(mean, 1.5)})")
    print(f"Least {least:.2f} ({against(least, 0.7)})")


def torus() -> None:
    """Golly is slow on a torus, so it runs the same soup where it is at its best."""
    for side, generations in sized([(1024, 2000), (4096, 500)], [(64, 10)]):
        soup = partial(make_spec, size=side, generations=generations)
        ours, theirs = beside_golly(soup(edges="wrap"), soup(edges="plane"))
        print(
            f"Torus of {side}² for {generations:,}: {side**2 * generations / ours / 1e9:.1f} "
            f"billion cells/s, {theirs / ours:.1f} times bgolly's speed on the plane"
        )


def memory() -> None:
    lifesim_command("run")  # compiles the kernels, if they are not on disk yet
    for size, generations in cases([(1024, 1000), (3238, 1000), (1024, 10_000)]):
        measured = lifesim_command(
            "run", "--size", size, "--generations", generations, "--seed", LONG_LIVED
        )
        verdict = against(measured.own_megabytes, 400, at_most=True)
        print(
            f"Peak memory, {size}² for {generations:,}: {measured.own_megabytes:.0f} MB ({verdict})"
        )


def scaling() -> None:
    soup = partial(lifesim.run, seed=LONG_LIVED, size=1024, generations=1000)
    assert soup(generations=10_000).period is None
    base, cells, generations, highlife = best_cpu_times(
        ROUNDS,
        soup,
        partial(soup, size=3238),
        partial(soup, generations=10_000),
        partial(soup, rule="HighLife"),
    )
    print(
        f"1024² for 1,000 takes {base:.3f} s. Ten times the cells: {cells / base:.1f} times that. "
        f"Ten times the generations: {generations / base:.1f}. HighLife: {highlife / base:.1f}."
    )


def main() -> None:
    memory()
    plane()
    torus()
    scaling()


if __name__ == "__main__":
    main()
