"""Which run is the page of each pattern of the library."""

from collections.abc import Iterable
from itertools import count

from lifesim.core.cells import bounding_box
from lifesim.core.rule import LIFE
from lifesim.core.spec import RunSpec
from lifesim.patterns.named import FAMILIES, LIBRARY, library_entry
from lifesim.patterns.placement import make_spec
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.config.run_catalogue import RunCatalogue
from lifesim.words import later

HEADINGS = {
    "still lifes": later("Still lifes"),
    "oscillators": later("Oscillators"),
    "spaceships": later("Spaceships"),
    "methuselahs": later("Methuselahs"),
    "guns": later("Guns"),
    "eaters": later("Eaters"),
    "reflectors": later("Reflectors"),
    "puffers": later("Puffers"),
    "rakes": later("Rakes"),
    "quadratic growth": later("Quadratic growth"),
    "gardens of eden": later("Gardens of Eden"),
}

# How many generations show a pattern doing what its name says, by name or else by family.
_GENERATIONS = {
    "still lifes": 6,
    "oscillators": 120,
    "spaceships": 120,
    "cordership": 200,
    "methuselahs": 400,
    "r-pentomino": 1400,
    "switch-engine": 4400,
    "acorn": 5600,
    "rabbits": 18_000,
    "guns": 500,
    "eaters": 6,
    "eater-eats-glider": 40,
    "reflectors": 300,
    "puffers": 400,
    "puffer-2": 280,
    "blinker-puffer": 160,
    "pufferfish": 160,
    "block-laying-switch-engine": 900,
    "noahs-ark": 1400,
    "rakes": 160,
    "quadratic growth": 200,
    "rileys-breeder": 400,
    "gardens of eden": 12,
}
_A_GLIMPSE = 8  # generations that are enough for a site's own run of what repeats
_ROOM = {"still lifes": 2, "oscillators": 4}  # cells that a grid needs besides a menu pattern's


def library_name(spec: RunSpec) -> str:
    """The pattern of the library that a run starts from, or ""."""
    return spec.pattern if spec.source != "file" and spec.pattern in LIBRARY else ""


def assign_library_pages(catalogue: RunCatalogue, to_all: bool, addresses: Iterable[str]) -> None:
    """A pattern's page is the first run that shows it fairly. With `to_all`, the rest get one.

    A new page keeps clear of the site's runs, and of these addresses of its pages and files.
    """
    for run in catalogue.with_pages:
        if (name := library_name(run.spec)) and _is_fair(run.spec):
            catalogue.of_pattern.setdefault(name, run)
    parts = (address.casefold().split("/") for address in addresses)
    taken = {it[1] for it in parts if it[0] == "runs" and it[1:]}
    for family, names in FAMILIES.items() if to_all else ():
        for name in (it for it in names if it not in catalogue.of_pattern):
            slugs = ("library-" * times + name for times in count())
            slug = next(it for it in slugs if it not in taken and not catalogue.has_slug(it))
            spec = make_spec(name, generations=_generations(name), edges="plane")
            run = ListedRun(slug, spec.credit.name, "", str(HEADINGS[family]), spec)
            catalogue.add(run)
            catalogue.of_pattern[name] = run


def _generations(name: str) -> int:
    return _GENERATIONS.get(name) or _GENERATIONS[library_entry(name).family]


def _is_fair(spec: RunSpec) -> bool:
    """Whether it is the pattern itself, in Life, with room and time to do what it does."""
    family, needed = library_entry(spec.pattern).family, _generations(spec.pattern)
    if family not in ("methuselahs", "reflectors"):
        needed = min(needed, _A_GLIMPSE)
    if spec.flip or spec.rule != LIFE or not spec.is_steppable or spec.generations < needed:
        return False
    if not spec.grid or spec.cells is None:
        return True
    spare = min(spec.grid) - max(bounding_box(spec.cells)[2:])
    return spec.source == "menu" and family in _ROOM and spare >= _ROOM[family]
