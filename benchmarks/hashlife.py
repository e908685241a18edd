"""HashLife beside `bgolly -a HashLife`, and beside python-lifelib if that is installed.

Times are CPU seconds, the best of a few rounds, with loading left out on every side. Each round
starts with nothing remembered.
"""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measuring import against, cases, commands_time, less_loading, lifesim_command, sized
from lifesim.analysis.timelapse import Sampling, take_samples
from lifesim.core.limits import HASHLIFE_MEGABYTES
from lifesim.core.recording import start_tree
from lifesim.core.spec import RunSpec
from lifesim.patterns.export import export_tree
from lifesim.patterns.placement import make_spec

COLLECTION = Path("/usr/share/golly/Patterns")
ROUNDS = 3
CASES = {  # and the power of two to go to, which is the kind of step that bgolly does best
    "Life/Methuselahs/acorn.lif": 13,
    "Life/Methuselahs/lidka-predecessor.rle": 15,
    "Life/Miscellaneous/twinprimes.rle": 17,
    "Life/Breeders/breeder.lif": 20,
    "Life/Signal-Circuitry/Turing-Machine-3-state.rle": 20,
    "HashLife/metapixel-galaxy.mc.gz": 20,
}
Timed = tuple[float, int]  # seconds, and the population reached


def ours(spec: RunSpec) -> Timed:
    started = time.process_time()
    population = take_samples(spec, Sampling()).final_population
    return time.process_time() - started, population


def golly(path: Path, generations: int, step: int) -> Timed:
    flags = f"-a HashLife -M {HASHLIFE_MEGABYTES} -m {generations} -i {step}".split()
    before = commands_time()
    printed = subprocess.run(["bgolly", *flags, path], capture_output=True, check=True).stdout
    population = re.findall(rb"^[\d,]+: ([\d,]+)", printed, re.M)[-1].replace(b",", b"")
    return commands_time() - before, int(population)


def lifelib(spec: RunSpec) -> Timed:
    tree = import_module("lifelib").load_rules("b3s23").lifetree(HASHLIFE_MEGABYTES, n_layers=1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "start.mc")
        path.write_text(export_tree(start_tree(spec), spec.rule, spec.credit, 0, ".mc"))
        pattern = tree.load(str(path))
    started = time.process_time()
    population = pattern[spec.generations].population
    return time.process_time() - started, population


def best(jobs: dict[str, Callable[[], Timed]]) -> dict[str, Timed]:
    """The jobs take turns, so that a busy spell on the machine falls on all of them."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(sized(ROUNDS, 1))]
    return {name: min(times[name] for times in rounds) for name in jobs}


def memory() -> None:
    """A pattern that would take more than either cap, beside one that takes next to nothing."""
    command = partial(
        lifesim_command, "timelapse", "--pattern", COLLECTION / "Life/Miscellaneous/twinprimes.rle"
    )
    command("--generations", 9)  # compiles the kernels, if they are not on disk yet
    idle = command("--generations", 9).own_megabytes
    for cap in cases([16, 32]):
        peak = command("--generations", sized(2**18, 9), "--memory", cap).own_megabytes
        extra = (peak - idle) * 1e6 / 2**20
        print(f"twinprimes to 2^18 adds {extra:.0f} MB ({against(extra, cap, at_most=True)})")


def main() -> None:
    memory()
    ratios: dict[str, list[float]] = {"bgolly": [], "lifelib": []}
    for name, power in cases(CASES.items()):
        path, generations = COLLECTION / name, 2**power
        spec = make_spec(path, generations=generations, for_timelapse=True)
        jobs: dict[str, Callable[[], Timed]] = {
            "ours": partial(ours, spec),
            "loading": partial(golly, path, 0, 1),
            **{f"by {n}": partial(golly, path, generations, generations // n) for n in (1, 8, 64)},
            **({"lifelib": partial(lifelib, spec)} if find_spec("lifelib") else {}),
        }
        times = best(jobs)
        (loading, _), (seconds, population) = times.pop("loading"), times.pop("ours")
        assert all(reached == population for _, reached in times.values()), (population, times)
        peers = {"bgolly": less_loading(min(times[f"by {n}"][0] for n in (1, 8, 64)), loading)}
        peers |= {"lifelib": times["lifelib"][0]} if "lifelib" in times else {}
        for peer, theirs in peers.items():
            ratios[peer].append(theirs / seconds)
        beside = ", ".join(f"{peer} {t:.3f} s ({t / seconds:.2f})" for peer, t in peers.items())
        print(f"{path.name} to 2^{power}, {population:,} cells: {seconds:.3f} s; {beside}")
    mean = geometric_mean(ratios["bgolly"])
    print(f"Geometric mean: {mean:.2f} times bgolly's speed ({against(mean, 1)})")
    if ratios["lifelib"]:
        print(f"Geometric mean: {geometric_mean(ratios['lifelib']):.2f} times lifelib's speed")


if __name__ == "__main__":
    main()
