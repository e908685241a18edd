"""Choose the run that serves as the page of each pattern of the library."""

from collections.abc import Iterable

from lifesim.core.cells import bounding_box
from lifesim.core.rule import LIFE
from lifesim.core.spec import RunSpec
from lifesim.patterns.named import FAMILIES, LIBRARY, library_entry
from lifesim.patterns.placement import make_spec
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.config.run_catalogue import RunCatalogue
from lifesim.words import later

FAMILY_HEADINGS = {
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
_ENOUGH_GENERATIONS = 8  # for a site's own run of a pattern that repeats
_SPARE_CELLS = {"still lifes": 2, "oscillators": 4}  # that a grid needs round a menu pattern


def library_name(spec: RunSpec) -> str:
    """Return the name of the library's pattern that a run starts from, or ""."""
    return spec.pattern if spec.source != "file" and spec.pattern in LIBRARY else ""


def assign_library_pages(catalogue: RunCatalogue, to_all: bool, addresses: Iterable[str]) -> None:
    """Make each pattern's first representative run its page. With `to_all`, add runs for the rest.

    A new page avoids the slugs of the site's runs, and these addresses of its pages and files.
    """
    for run in catalogue.with_pages:
        name = library_name(run.spec)
        if name and _is_representative(run.spec):
            catalogue.library_pages.setdefault(name, run)
    if not to_all:
        return
    paths = (address.casefold().split("/") for address in addresses)
    taken = {parts[1] for parts in paths if len(parts) > 1 and parts[0] == "runs"}
    for family, names in FAMILIES.items():
        for name in names:
            if name in catalogue.library_pages:
                continue
            slug = name
            while slug in taken or catalogue.has_slug(slug):
                slug = f"library-{slug}"
            spec = make_spec(name, generations=_generations(name), edges="plane")
            run = ListedRun(slug, spec.credit.name, "", str(FAMILY_HEADINGS[family]), spec)
            catalogue.add(run)
            catalogue.library_pages[name] = run


def _generations(name: str) -> int:
    return _GENERATIONS.get(name) or _GENERATIONS[library_entry(name).family]


def _is_representative(spec: RunSpec) -> bool:
    """Return whether a run is of the unchanged pattern, in Life, with enough room and time."""
    family, needed = library_entry(spec.pattern).family, _generations(spec.pattern)
    if family not in ("methuselahs", "reflectors"):
        needed = min(needed, _ENOUGH_GENERATIONS)
    if spec.flip or spec.rule != LIFE or not spec.is_steppable or spec.generations < needed:
        return False
    if not spec.grid or spec.cells is None:
        return True
    spare = min(spec.grid) - max(bounding_box(spec.cells)[2:])
    return spec.source == "menu" and family in _SPARE_CELLS and spare >= _SPARE_CELLS[family]
