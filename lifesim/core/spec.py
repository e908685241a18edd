"""A RunSpec: the frozen value that fully determines a run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, Cells
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.rule import LIFE, Rule
from lifesim.errors import LifesimError, did_you_mean, require_whole, too_large_error

Size = tuple[int, int]
Cell = tuple[int, int]
EDGES = ("wrap", "dead", "plane")
DEFAULT_SIZE = (64, 64)
UNNAMED = "pattern.rle"  # what a run's JSON calls cells that came from no file
TOO_LARGE = "the pattern is past the limit of {}, too large to run a generation at a time"


class Credit(NamedTuple):
    """What a pattern file says about itself."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()


class HasEdges:
    """A mixin that says what a spec's edges mean, so that other code need not compare names."""

    if TYPE_CHECKING:

        @property
        def edges(self) -> str: ...
        @property
        def size(self) -> Size | None: ...

    @property
    def grid(self) -> Size | None:
        """The size of the grid, or None on the plane."""
        return self.size if is_bounded(self.edges) else None

    @property
    def wraps(self) -> bool:
        """Whether each edge is joined to the opposite one."""
        return self.edges == "wrap"


def is_bounded(edges: str) -> bool:
    """Return whether edges of this name make a grid."""
    return edges != "plane"


@dataclass(frozen=True)
class RunSpec(HasEdges):
    """Everything that decides a run: a start, a space, a rule and a length.

    The start is a soup, cells or a tree. The defaults are the published example.
    """

    pattern: str = "soup"  # or a library name, or a file's name
    size: Size | None = DEFAULT_SIZE  # on the plane: a soup's patch, and None for a pattern
    density: float = 0.3
    seed: int = 42
    generations: int = 800
    edges: str = "wrap"
    rule: Rule = LIFE
    source: Literal["soup", "menu", "library", "file"] = "soup"
    credit: Credit = field(default_factory=Credit)
    cell_bytes: bytes = field(default=b"", repr=False)  # bytes, so that specs compare and hash
    tree: Quadtree | None = None  # on the plane, in place of cells, which may be too many to list
    flip: tuple[Cell, ...] = ()  # cells whose state is reversed before the run starts
    endless: tuple[bool, bool] = (False, False)  # the sides that stand in for infinite ones
    annotations: tuple[str, ...] = ()  # those of its file, as text that only patterns/ reads

    def __post_init__(self) -> None:
        require_edges(self.edges)
        if not (isinstance(self.density, Real) and 0 <= float(self.density) <= 1):
            raise LifesimError(
                f"density must be from 0 to 1 (0.3 means 30%), not {str(self.density)!r}"
            )
        require_whole("seed", self.seed, 0, limits.MAX_SEED)
        is_far = (
            isinstance(self.generations, Integral) and self.generations > limits.MAX_GENERATIONS
        )
        most = limits.MAX_TIMELAPSE_GENERATIONS if is_far else limits.MAX_GENERATIONS
        require_whole("generations", self.generations, 0, most)
        if self.size is not None:
            parse_size(self.size)
        if len(set(self.flip)) < len(self.flip):
            raise LifesimError("flip lists a cell twice, which would leave it as it was")

    @property
    def is_steppable(self) -> bool:
        """Whether it can be run a generation at a time. HashLife takes any run on the plane."""
        return not self.tree and self.generations <= limits.MAX_GENERATIONS

    def require_steppable(self) -> "RunSpec":
        """Return this spec. Raise if it is too large to run a generation at a time."""
        if self.tree:
            limit = exceeded_limit(self.tree.tiles(), self.tree.population)
            far = f"{limits.MAX_COORDINATE:,} cells from the origin"
            raise too_large_error(f"{self.pattern}: {TOO_LARGE.format(limit or far)}")
        require_whole("generations", self.generations, 0, limits.MAX_GENERATIONS)
        return self

    def flipped(self, cells: Iterable[str | Sequence[int]]) -> "RunSpec":
        """Return this run with the cells, each "x,y" or (x, y), reversed at the start."""
        flip = tuple(map(_parse_cell, cells))
        far = limits.MAX_COORDINATE
        allowed = Box(0, 0, *self.grid) if self.grid else Box(-far, -far, 2 * far + 1, 2 * far + 1)
        for x, y in flip:
            if not (
                0 <= x - allowed.left < allowed.width and 0 <= y - allowed.top < allowed.height
            ):
                raise LifesimError(
                    f"cannot flip the cell {x},{y}: x runs from {allowed.left:,} to "
                    f"{allowed.left + allowed.width - 1:,}, and y from {allowed.top:,} to "
                    f"{allowed.top + allowed.height - 1:,}"
                )
        return replace(self, flip=flip)

    @property
    def cells(self) -> Cells | None:
        """The pattern's live cells before any flip, or None for a soup."""
        if self.source == "soup":
            return None
        if self.tree:
            self.require_steppable()  # which raises
        return np.frombuffer(self.cell_bytes, np.int32).reshape(-1, 2)

    def inputs(self) -> dict[str, Any]:
        """Return the inputs as they stand in the run's JSON."""
        width, height = self.size or (None, None)
        inputs: dict[str, Any] = {
            "pattern": self.pattern,
            "size": width if width == height else f"{width}x{height}",
            "width": width,
            "height": height,
            "density": float(self.density),
            "seed": int(self.seed),
            "generations": int(self.generations),
            "edges": self.edges,
            "rule": str(self.rule),
        }
        if self.flip:
            inputs["flip"] = [list(cell) for cell in self.flip]
        if self.source in ("library", "file"):
            inputs.update(self.credit._asdict(), comments=list(self.credit.comments))
        return inputs


def spec_from_cells(cells: Cells, name: str, **inputs: Any) -> RunSpec:
    """Return the spec of a run of these cells on the plane. They must be in reading order."""
    start = np.asarray(cells, np.int32).tobytes()
    return RunSpec(name, None, edges="plane", source="file", cell_bytes=start, **inputs)


def exceeded_limit(tiles: int, population: int) -> str:
    """Return the limit on stepping that a pattern of this size is past, in words, or ""."""
    if tiles > limits.MAX_PLANE_TILES:
        return f"{limits.MAX_PLANE_TILES:,} tiles of 64 x 64 cells"
    if population > limits.MAX_PATTERN_CELLS:
        return f"{limits.MAX_PATTERN_CELLS:,} live cells"
    return ""


def _parse_cell(cell: str | Sequence[int]) -> Cell:
    text = ",".join(map(str, cell)) if isinstance(cell, list | tuple | np.ndarray) else str(cell)
    match = re.fullmatch(r"\s*(-?\d{1,20})\s*,\s*(-?\d{1,20})\s*", text)
    if not match:
        raise LifesimError(f"a cell to flip is two whole numbers, x and y, not {text!r:.40}")
    return int(match[1]), int(match[2])


def require_edges(edges: str) -> str:
    """Return the name. Raise unless it is wrap, dead or plane."""
    if edges in EDGES:
        return edges
    raise LifesimError(
        f"edges must be wrap, dead or plane, not {edges!r}{did_you_mean(edges, EDGES)}"
    )


def parse_size(size: int | str | Size) -> Size:
    """Read 64, "64", "100x50" or (100, 50) as a width and a height."""
    if isinstance(size, str):
        match = re.fullmatch(r"\s*(-?\d{1,20})\s*(?:[xX×]\s*(-?\d{1,20})\s*)?", size)
        if not match:
            raise LifesimError(f"size must be like 64 or 100x50, not {size!r}")
        size = int(match[1]), int(match[2] or match[1])
    sides = size if isinstance(size, tuple | list) else (size, size)
    width, height = (
        require_whole("size", side, limits.MIN_SIDE, limits.MAX_SIDE) for side in sides
    )
    return width, height
