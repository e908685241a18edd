"""The library: the patterns that have a name. Each is a file in library/, or an apgcode."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.spec import Credit
from lifesim.errors import LifesimError
from lifesim.patterns.apgcode import cells_of_code, is_apgcode
from lifesim.patterns.pattern_file import PatternFile
from lifesim.patterns.reader import read_pattern

# The few that the teaching files know too. They run on a grid by default, as they do there.
MENU = (
    "glider",
    "gosper-gun",
    "r-pentomino",
    "acorn",
    "pulsar",
    "block",
    "beehive",
    "boat",
    "blinker",
    "toad",
    "lwss",
)

_FAMILIES = {
    "still lifes": "block beehive loaf boat tub ship pond snake",
    "oscillators": """blinker toad beacon clock pulsar caterer pinwheel octagon-2 unix figure-eight
        koks-galaxy tumbler pentadecathlon queen-bee-shuttle twin-bees-shuttle""",
    "spaceships": """glider lwss mwss hwss schick-engine dart canada-goose spider weekender loafer
        copperhead cordership sir-robin""",
    "methuselahs": """r-pentomino b-heptomino herschel pi-heptomino diehard switch-engine acorn
        rabbits""",
    "guns": "gosper-gun new-gun b-52-bomber ak-94 simkin-gun",
    "eaters": "eater-1 eater-2 eater-3 eater-eats-glider",
    "reflectors": "buckaroo snark",
    "puffers": "puffer-1 puffer-2 blinker-puffer pufferfish block-laying-switch-engine noahs-ark",
    "rakes": "space-rake backrake-1",
    "quadratic growth": "max rileys-breeder",
    "gardens of eden": "garden-of-eden",
}
FAMILIES = {family: tuple(names.split()) for family, names in _FAMILIES.items()}
LIBRARY = tuple(name for names in FAMILIES.values() for name in names)  # the menu's too


class LibraryEntry(NamedTuple):
    """What the library says about a pattern. What is not known is empty."""

    name: str
    family: str
    title: str
    discoverer: str
    year: str  # such as "1970", "by 1971", "1969 or 1970" or "1970s"
    description: str


@cache
def library_pattern(name: str) -> PatternFile:
    """Return a pattern of the library, or the one that an apgcode stands for."""
    if is_apgcode(name):
        cells = cells_of_code(name)
        if not len(cells):
            raise LifesimError(f"the apgcode {name!r:.40} has no live cells")
        return PatternFile(Quadtree.of(cells), Credit(name))
    return read_pattern(Path(__file__).with_name("library") / f"{name}.rle")


def library_entry(name: str) -> LibraryEntry:
    """Return the facts in a library pattern's file, whose #O line ends with the year."""
    title, author, comments = library_pattern(name).credit
    discoverer, *year = re.split(r", (?=(?:by |\d{4} or )?\d{4}s?$)", author)
    family = next((family for family, names in FAMILIES.items() if name in names), "")
    return LibraryEntry(name, family, title, discoverer, "".join(year), " ".join(comments))
