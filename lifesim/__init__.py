"""Conway's Game of Life: runs, surveys and a static site that explains them.

    >>> import lifesim
    >>> lifesim.run("r-pentomino", edges="plane", generations=1200).settled_at
    1103

The names here, with a function for each kind of figure, are the whole public API.
Everything in the subpackages may change.
Bad input raises LifesimError. Nothing is printed unless you ask for progress.
"""

__version__ = "0.3.0"

# Each name is loaded when it is first used, so that importing this takes no time.
_HOMES = {
    "errors": ["LifesimError"],
    "core.marks": ["Mark", "arrow", "box", "label", "tint"],
    "core.pattern": ["Pattern"],
    "core.run": ["Run"],
    "analysis.census": ["Census", "CensusRow"],
    "analysis.circuits": ["Circuit", "circuit"],
    "analysis.identify": ["Identity"],
    "analysis.search": ["Search"],
    "analysis.survey": ["Survey"],
    "analysis.timelapse": ["Timelapse"],
    "api.identities": ["identify"],
    "api.patterns": ["pattern"],
    "api.runs": ["run"],
    "api.searches": ["find", "rewind"],
    "api.sites": ["BuiltSite", "build"],
    "api.stepping": ["step"],
    "api.surveys": ["survey"],
    "api.timelapses": ["timelapse"],
}

TYPE_CHECKING = False  # type checkers take this as true, and `typing` is slow to import
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from lifesim.analysis.census import Census as Census
    from lifesim.analysis.census import CensusRow as CensusRow
    from lifesim.analysis.circuits import Circuit as Circuit
    from lifesim.analysis.circuits import circuit as circuit
    from lifesim.analysis.identify import Identity as Identity
    from lifesim.analysis.search import Search as Search
    from lifesim.analysis.survey import Survey as Survey
    from lifesim.analysis.timelapse import Timelapse as Timelapse
    from lifesim.api.identities import identify as identify
    from lifesim.api.patterns import pattern as pattern
    from lifesim.api.runs import run as run
    from lifesim.api.searches import find as find
    from lifesim.api.searches import rewind as rewind
    from lifesim.api.sites import BuiltSite as BuiltSite
    from lifesim.api.sites import build as build
    from lifesim.api.stepping import step as step
    from lifesim.api.surveys import survey as survey
    from lifesim.api.timelapses import timelapse as timelapse
    from lifesim.core.marks import Mark as Mark
    from lifesim.core.marks import arrow as arrow
    from lifesim.core.marks import box as box
    from lifesim.core.marks import label as label
    from lifesim.core.marks import tint as tint
    from lifesim.core.pattern import Pattern as Pattern
    from lifesim.core.run import Run as Run
    from lifesim.errors import LifesimError as LifesimError
    from lifesim.figures.figure import Figure

    def __getattr__(name: str) -> Callable[..., Figure[Any]]: ...
else:

    def __getattr__(name):
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"lifesim.{home}"), name)
                return globals()[name]
        if name == "__all__":
            kinds = import_module("lifesim.figures.kinds").public_kinds()
            return sorted([*kinds, *(name for names in _HOMES.values() for name in names)])
        if name in _figure_modules() and name in __getattr__("__all__"):
            globals()[name] = import_module("lifesim.figures.kinds").library_function(name)
            return globals()[name]
        raise AttributeError(f"module 'lifesim' has no attribute {name!r}")

    def _figure_modules():
        """Asked first, so that `from lifesim import words` does not load every kind."""
        from pkgutil import iter_modules

        return [it.name for it in iter_modules([f"{__path__[0]}/figures"])]

    def __dir__():
        return [*__getattr__("__all__"), "__version__"]
