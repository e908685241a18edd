"""Identify: its verdicts on Golly's patterns, against their names and comments."""

import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.measuring import against, cases, sized
from lifesim.analysis.identify import Identification, identify
from lifesim.patterns.named import LIBRARY, library_pattern
from lifesim.patterns.reader import read_pattern
from lifesim.words.identities import identity_verdict, speed_of

COLLECTION = Path("/usr/share/golly/Patterns/Life")

# Each file that holds one object, with as much as it says of the kind, speed, and period or
# lifespan. Files that hold a gun and an eater for its stream are in CLOSED, with the gun's period.
PUBLISHED = {
    "Guns/2c5-spaceship-gun-p416.rle": "gun 416",
    "Guns/Cordership-gun-p784.rle": "gun 784",
    "Guns/gun-p165mwss.rle": "gun 165",
    "Guns/infinite-Corderships-gun.rle.gz": "grows",
    "Guns/p59-gun-with-Snark-reflectors.rle": "gun 59",
    "Guns/period-52-glider-gun.rle": "gun 52",
    "Guns/vacuum-cleaner.rle": "gun 46",
    "Puffers/c4-diagonal-puffer.rle": "puffer c/4 4284",
    "Puffers/line-puffer-superstable.rle": "puffer c/2",
    "Puffers/line-puffer-unstable.rle": "puffer",
    "Puffers/p100-H-track-puffer.rle": "puffer 100",
    "Puffers/pi-fuse-puffer.rle": "puffer",
    "Puffers/puffer-2c5.rle": "puffer 2c/5 10150",
    "Puffers/puffer-train.rle": "puffer c/2",
    "Puffers/zigzag-wickstretcher.rle": "grows",
    "Rakes/2c5-engineless-rake-p185.rle": "rake 2c/5 185",
    "Rakes/2c5-spaceship-rake-p240.rle": "rake c/2 240",
    "Rakes/c2-Cordership-rake.rle": "rake c/2 240",
    "Rakes/c3-forward-rake-p159.rle": "rake c/3 159",
    "Rakes/c4-sideways-rake.rle": "rake c/4",
    "Rakes/c5-adjustable-rake.rle": "rake c/5 165",
    "Rakes/forward-LWSS-rake-p90.rle": "rake c/3 90",
    "Rakes/p270-frothing-puffer-rake.rle": "rake c/3 270",
    "Rakes/spider-rake.rle": "rake c/5 360",
    "Rakes/weekender-distaff.rle.gz": "rake 2c/7 16982",
    "Oscillators/p103079214841.rle": "oscillator 103079214841",
    "Oscillators/queen-bee-turn.rle": "oscillator 88",
    "Spaceships/Corder-lineship.rle": "spaceship c/12 96",
    "Spaceships/Cordership-LWSS-freeze-tag.rle": "spaceship c/12 384",
    "Spaceships/Cordership-boat-burner.rle": "spaceship c/12 576",
    "Spaceships/adjustable-Corder-lineship.rle": "spaceship c/12 6144",
    "Methuselahs/acorn.lif": "settles",
    "Methuselahs/ark1.rle": "736692",
    "Methuselahs/ark2.rle": "8120878",
    "Methuselahs/blom.rle": "settles 23314",
    "Methuselahs/iwona.rle": "settles 28786",
    "Methuselahs/justyna.rle": "settles 26458",
    "Methuselahs/lidka-predecessor.rle": "settles 29055",
    "Methuselahs/natural-LWSS.rle": "settles 23334",
    "Methuselahs/rabbits-relation-17423.rle": "settles 17423",
    "Methuselahs/rabbits-relation-17465.rle": "settles 17465",
    "Methuselahs/rabbits.lif": "settles 17331",
    "Methuselahs/temp-pulsars-big-s.rle": "settles 21035",
}
CLOSED = {
    "Guns/2c5-spaceship-gun-p690.rle": 690,
    "Guns/7-in-a-row-Cordership-V-gun.rle": 726,
    "Guns/loafer-gun-p210.rle": 210,
    "Guns/p690-PT-Cordership-gun.rle": 690,
    "Guns/pseudo-p34-gun.rle": 102,
}


def mark(name: str, found: Identification) -> str:
    if found.kind == "unknown":
        return "unknown"
    if name in CLOSED:
        return "right" if CLOSED[name] == (found.final_period or found.period) else "WRONG"
    said = {
        found.kind,
        (speed_of(found) or "").partition(" ")[0],
        str(found.period or found.lifespan),
    }
    return "right" if set(PUBLISHED[name].split()) <= said else "WRONG"


def main() -> None:
    if not COLLECTION.exists():
        sys.exit(f"This needs Golly's patterns in {COLLECTION}")
    identify(library_pattern("gosper-gun").cells)
    times = []
    for name in cases(LIBRARY):
        started = time.process_time()
        identify(library_pattern(name).cells)
        times.append(time.process_time() - started)
    print(f"The library: {sum(times):.1f} s for {len(times)} patterns, {max(times):.1f} s at most")

    marks, times = Counter[str](), []
    for name in sized([*PUBLISHED, *CLOSED], ["Oscillators/queen-bee-turn.rle"]):
        cells, started = read_pattern(COLLECTION / name).cells, time.process_time()
        found = identify(cells)
        times.append(time.process_time() - started)
        marks[mark(name, found)] += 1
        print(
            f"{mark(name, found):8}{times[-1]:5.1f} s  {name}: {identity_verdict(found)}",
            flush=True,
        )
    share = 100 * marks["right"] / marks.total()
    print(", ".join(f"{count} {word}" for word, count in marks.most_common()))
    print(f"{share:.0f}% right ({against(share, 90)})")
    print(f"{marks['WRONG']} wrong ({against(marks['WRONG'], 0, at_most=True)})")
    print(f"Median {sorted(times)[len(times) // 2]:.1f} s, {max(times):.1f} s at most")


if __name__ == "__main__":
    main()
