"""Every file in Golly's collection: the same population as bgolly's, or the reason for refusal."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import lifesim
from benchmarks.hashlife import COLLECTION
from benchmarks.measuring import sized
from lifesim.errors import LifesimError, TooLargeToStep

GENERATIONS = 101


def golly(path: Path, is_bounded: bool) -> list[int]:
    """Populations at the start and the end."""
    flags = f"-a {'QuickLife' if is_bounded else 'HashLife'} -m {GENERATIONS} -i {GENERATIONS}"
    with TemporaryDirectory() as folder:  # under LifeHistory it would count the trail too
        (copy := Path(folder, path.name)).write_bytes(
            path.read_bytes().replace(b"rule = LifeHistory", b"rule = B3/S23")
        )
        printed = subprocess.run(["bgolly", *flags.split(), copy], capture_output=True).stdout
    counts = [int(n.replace(b",", b"")) for n in re.findall(rb"^[\d,]+: ([\d,]+)", printed, re.M)]
    return counts[:1] + counts[-1:]


def outcome(path: Path) -> str:
    """How one file fares, by each of our engines that can take it."""
    ours = {}
    try:
        run = lifesim.run(path, generations=GENERATIONS)
        ours["run"] = run.population[[0, -1]].tolist()
        is_bounded = run.spec.grid is not None
    except TooLargeToStep:
        is_bounded = False
    except LifesimError as error:
        cause = str(error).removeprefix(f"{path}: ").partition(";")[0]
        return "refused: " + re.sub(r"^(line \d+: )?('.*?'|the grid \S+) ", "... ", cause)
    if not is_bounded:
        samples = lifesim.timelapse(path, GENERATIONS).samples
        ours["timelapse"] = [sample.population for sample in samples]
    theirs = golly(path, is_bounded)
    if any(counts != theirs for counts in ours.values()):
        return f"DIFFERS: {path.name}: {ours}, but bgolly has {theirs}"
    return f"agrees, by {' and '.join(ours)}"


def main() -> None:
    files = sorted(COLLECTION.rglob(sized("*", "acorn.*")))
    outcomes = Counter(outcome(path) for path in files if path.is_file())
    for what, count in sorted(outcomes.items()):
        print(f"{count:4} {what}")
    sys.exit(any(what.startswith("DIFFERS") for what in outcomes))


if __name__ == "__main__":
    main()
