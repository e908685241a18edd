"""Whole builds: cold and again, beside an older lifesim, many runs, and the largest grids."""

import subprocess
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.measuring import QUICK, Measured, against, lifesim_command, sized


def build(folder: Path, site_file: str | None = None) -> Measured:
    folder.mkdir(exist_ok=True)
    if site_file:
        (folder / "site.toml").write_text(site_file)
    return lifesim_command("build", folder=folder)


def report(name: str, measured: Measured) -> None:
    print(f"{name}: {measured} ({against(max(measured[1:]), 600, at_most=True)})")


def rebuild(folder: Path, cold: Measured) -> None:
    again = min(build(folder) for _ in range(sized(3, 1)))
    ratio = cold.seconds / again.seconds
    print(f"  nothing changed: {again}, {ratio:.0f} times as fast ({against(ratio, 10)})")


def default_site(folder: Path, older: Path | None) -> None:
    report("The default site, cold", cold := build(folder))
    rebuild(folder, cold)
    if older:
        for turn in ("compiling", "timed"):
            (place := folder.with_name(turn)).mkdir()
            started = time.perf_counter()
            subprocess.run(
                [older, "-m", "lifesim", "build"], cwd=place, capture_output=True, check=True
            )
        seconds = time.perf_counter() - started
        ratio = cold.seconds / seconds
        verdict = against(ratio, 4, at_most=True)
        print(f"  {ratio:.1f} times the older one's {seconds:.1f} s ({verdict})")


def many_runs(folder: Path) -> None:
    soups = "[[run]]\nseed = {{ from = 1, to = {} }}\n".format
    low, high = sized((30, 300), (1, 1))
    report(f"{low} default soups, cold", few := build(folder / "few", soups(low)))
    report(f"{high}, cold", many := build(folder / "many", soups(high)))
    print(
        f"  {many.seconds / few.seconds:.1f} times the time, "
        f"{max(many[1:]) / max(few[1:]):.2f} times the peak memory"
    )
    rebuild(folder / "many", many)
    print(f"  one run added: {build(folder / 'many', soups(high + 1))}")


def one_large_run(folder: Path) -> None:
    runs = [(256, 0.3, 1000), (810, 0.3, 1000), (256, 0.3, 10_000), (4096, 0.6, 200)]
    for size, density, generations in sized(runs, [(8, 0.3, 10)]):
        run = f"[[run]]\nsize = {size}\ndensity = {density}\ngenerations = {generations}\n"
        report(f"One soup of {size}² for {generations:,}", build(folder, run))


def main() -> None:
    flags = ArgumentParser(description=__doc__)
    flags.add_argument("--beside", type=Path, metavar="PYTHON", help="one with an older lifesim")
    flags.add_argument("--quick", action="store_true")
    older = flags.parse_args().beside
    with tempfile.TemporaryDirectory() as name:
        # Compiles the kernels, if they are not on disk yet.
        if not QUICK:
            build(Path(name, "warm-up"))
            default_site(Path(name, "default"), older)
        one_large_run(Path(name, "large"))
        many_runs(Path(name))


if __name__ == "__main__":
    main()
