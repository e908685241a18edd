"""Make a RunSpec from what a user asks for: find the pattern, choose its space, and place it."""

import os
import re
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from typing import cast

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, Cells, shift_cells
from lifesim.core.rule import LIFE, parse_rule
from lifesim.core.spec import DEFAULT_SIZE, UNNAMED, RunSpec, Size, parse_size
from lifesim.errors import LifesimError, did_you_mean
from lifesim.patterns.apgcode import is_apgcode
from lifesim.patterns.named import LIBRARY, MENU, library_pattern
from lifesim.patterns.pattern_file import PatternFile
from lifesim.patterns.reader import parse_pattern, read_pattern

# More than one line, a row of plaintext, or RLE with or without its header and its closing sign.
_PATTERN_TEXT = re.compile(
    r".*[\r\n].*|[. ]*[O*][.O* ]*|.*!|[\dbo\s]*\$[\dbo$\s]*|x\s*=.*", re.DOTALL
)
_OTHER_GRIDS = {"k": "a Klein bottle", "c": "a cross-surface", "s": "a sphere"}


def make_spec(
    pattern: str | Path | PatternFile = "soup",
    size: int | str | Size | None = None,
    density: float = RunSpec.density,
    seed: int = RunSpec.seed,
    generations: int = RunSpec.generations,
    edges: str | None = None,
    rule: str | None = None,
    *,
    for_timelapse: bool = False,
) -> RunSpec:
    """Return the spec of a run of a soup, a named pattern or a file.

    Size, edges and rule come from the arguments, else from the file, else from the defaults.
    A timelapse is on the plane, and starts from a file's tree. Only edges set its grid aside.
    """
    refuse_grid = for_timelapse and edges is None
    if for_timelapse:
        edges = "plane"
    spec = RunSpec(
        size=DEFAULT_SIZE if size is None else parse_size(size),
        density=density,
        seed=seed,
        generations=generations,
        edges="wrap" if edges is None else edges.strip().lower(),
        rule=LIFE if rule is None else parse_rule(rule),
    )
    source = find_pattern(pattern) if isinstance(pattern, str) else pattern
    if source == "soup":
        return spec
    if isinstance(source, str):
        named = library_pattern(source)
        if source in MENU:
            return _centre(replace(spec, pattern=source, source="menu", credit=named.credit), named)
        where = "plane" if size is None and edges is None else spec.edges
        spec = replace(spec, pattern=source, source="library", credit=named.credit, edges=where)
        return _centre(spec, named)

    file = source if isinstance(source, PatternFile) else read_pattern(source)
    name = UNNAMED if isinstance(source, PatternFile) else source.name
    spec = replace(spec, pattern=name, source="file", credit=file.credit)
    try:
        if rule is None and file.rule:
            spec = replace(spec, rule=parse_rule(file.rule))
        if refuse_grid and isinstance(source, Path) and not _is_plane(file.grid):
            raise LifesimError(
                f"the file declares the bounded grid :{file.grid[:30]}, and a timelapse is on the "
                "plane; use `lifesim run`, or give the edges 'plane'"
            )
        if for_timelapse:
            return replace(spec, size=None, tree=file.tree())
        spec = _place_file(spec, file, has_size=size is not None, has_edges=edges is not None)
        return _with_marks(spec, file)
    except LifesimError as error:
        if isinstance(source, Path):
            raise type(error)(f"{source}: {error}") from None
        raise


def parse_typed_pattern(text: str) -> PatternFile | None:
    """Parse the text if it is RLE or plaintext. Return None if it is a name or a path."""
    is_typed = _PATTERN_TEXT.fullmatch(text.strip())
    return parse_pattern(dedent(text).encode(errors="replace")) if is_typed else None


def find_pattern(text: str, folder: Path = Path()) -> str | Path:
    """Return "soup", a name or an apgcode as text, or else a path.

    A file hides a name that is the same, unless that name is in the menu.
    """
    name, path = text.strip().lower(), folder / text
    is_name = name in LIBRARY or is_apgcode(name)
    if name == "soup" or name in MENU or (is_name and not os.path.isfile(path)):  # noqa: PTH113 (never raises)
        return name
    if not name or not (path.exists() or re.search(r"[./\\]", text)):
        hint = did_you_mean(name, ["soup", *LIBRARY]) or f"; the menu has {', '.join(MENU)}"
        raise LifesimError(f"there is no pattern or file called {text!r}{hint}")
    return path


def _place_file(spec: RunSpec, file: PatternFile, has_size: bool, has_edges: bool) -> RunSpec:
    """Return the spec with the file's cells, and with its grid unless the user chose another."""
    try:
        declared = parse_grid(file.grid)
    except LifesimError:
        is_overridden = has_edges and (has_size or not spec.grid)
        if not is_overridden:
            raise
        declared = None
    if not has_edges:
        default_edges = "wrap" if has_size else "plane"
        spec = replace(spec, edges=declared[0] if declared else default_edges)
    if not spec.grid:
        right, down = file.position or (0, 0)
        return replace(spec, size=None, cell_bytes=shift_cells(file.cells, right, down).tobytes())
    if not declared or (has_size and spec.size != declared[1]):
        return _centre(spec, file)
    return _place_on_own_grid(spec, file, declared[1], has_size)


def _place_on_own_grid(spec: RunSpec, file: PatternFile, grid: Size, has_size: bool) -> RunSpec:
    """Put the cells where Golly would on the file's grid, in which a side of 0 is infinite."""
    width, height = _finite_size(grid, file, spec.generations)
    spec = replace(spec, size=(width, height), endless=(grid[0] == 0, grid[1] == 0))
    centred = _centre(spec, file)
    across, down = file.declared_size
    if file.position:
        left, top = file.position
    elif 0 < across <= (grid[0] or across) and 0 < down <= (grid[1] or down):
        left, top = -(across // 2), -(down // 2)
    else:
        left, top = -(width // 2), -(height // 2)  # as Golly does when the header is no help
    cells = shift_cells(file.cells, left + width // 2, top + height // 2)
    if not all(grid):  # along an infinite side, the cells go in the middle
        cells = np.where(grid, cells, cast(Cells, centred.cells))
    if Box(0, 0, width, height).contains(cells).all():
        return replace(spec, cell_bytes=cells.tobytes())
    if not has_size:
        raise LifesimError(
            f"the file puts cells outside its own {width} x {height} grid; "
            f"give the size {width}x{height} to centre them"
        )
    return centred


def _with_marks(spec: RunSpec, file: PatternFile) -> RunSpec:
    """Return the spec with the file's marks, moved as far as its cells were."""
    if not (file.marks and spec.cell_bytes):
        return spec
    right, down = (cast(Cells, spec.cells)[0] - file.cells[0]).tolist()
    return replace(spec, annotations=tuple(str(mark.moved(right, down)) for mark in file.marks))


def _finite_size(size: Size, file: PatternFile, generations: int) -> Size:
    """Return the size with each infinite side so long that light cannot reach its ends in time."""
    box = file.shape.box
    width, height = (
        side or max(limits.MIN_SIDE, pattern_side + 2 * generations + 2)
        for side, pattern_side in zip(size, (box.width, box.height), strict=True)
    )
    excess = max(width, height) - limits.MAX_SIDE
    if excess > 0:
        most = generations - (excess + 1) // 2
        advice = f"run at most {most:,} generations, or " if most >= 0 else ""
        raise LifesimError(
            f"the grid :{file.grid[:30]} is infinite, and one of {limits.MAX_SIDE:,} cells stands "
            f"in for it; {advice}give a size"
        )
    return width, height


def _centre(spec: RunSpec, file: PatternFile) -> RunSpec:
    """Return the spec with the cells in the middle of its grid, or around the plane's origin."""
    box = file.shape.box
    width, height = spec.grid or (0, 0)
    if spec.grid and (box.width > width or box.height > height):
        file.require_steppable()
        needed = "the plane"
        if box.longest_side <= limits.MAX_SIDE:
            size = f"{max(box.width, limits.MIN_SIDE)}x{max(box.height, limits.MIN_SIDE)}"
            needed = f"a size of at least {size}, or the plane"
        raise LifesimError(f"the pattern does not fit a {width} x {height} grid; it needs {needed}")
    right = width // 2 - box.width // 2 - box.left
    down = height // 2 - box.height // 2 - box.top
    return replace(spec, size=spec.grid, cell_bytes=shift_cells(file.cells, right, down).tobytes())


def _is_plane(grid: str) -> bool:
    return bool(re.fullmatch("([tp]0(,0)?)?", "".join(grid.split()).lower()))


def parse_grid(grid: str) -> tuple[str, Size] | None:
    """Return the edges and size that a rule's suffix declares in Golly, or None for the plane.

    A side of 0 is infinite.
    """
    if _is_plane(grid):
        return None
    code = "".join(grid.split()).lower()
    if match := re.fullmatch(r"([tp])(0|[1-9]\d{0,19})(?:,(0|[1-9]\d{0,19}))?", code):
        size = int(match[2]), int(match[3] or match[2])
        try:
            for side in filter(None, size):
                parse_size(side)
        except LifesimError as error:
            raise LifesimError(f"the grid :{grid} is out of range: {error}") from None
        return "wrap" if match[1] == "t" else "dead", size
    kind = _OTHER_GRIDS.get(code[0], "not a grid that we know")
    if re.fullmatch(r"t.*[-+].*", code):
        kind = "a shifted torus"
    raise LifesimError(
        f"the grid :{grid[:30]} is {kind}; give both a size and edges instead, or run it in Golly"
    )
