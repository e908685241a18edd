"""From what a user asks for to a RunSpec: find the pattern, settle its rule and grid, place it."""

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
from lifesim.core.spec import DEFAULT_SIZE, RunSpec, Size, parse_size
from lifesim.errors import LifesimError, did_you_mean
from lifesim.patterns.apgcode import is_apgcode
from lifesim.patterns.named import LIBRARY, MENU, library_pattern
from lifesim.patterns.pattern_file import PatternFile
from lifesim.patterns.reader import parse_pattern, read_pattern

# More than one line, a row of plaintext, or RLE with or without its header and its closing sign.
_TEXT = re.compile(r".*[\r\n].*|[. ]*[O*][.O* ]*|.*!|[\dbo\s]*\$[\dbo$\s]*|x\s*=.*", re.DOTALL)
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
    """Size, edges and rule come from the arguments, else from the file, else from the defaults.

    A timelapse is on the plane, and starts from a file's tree. Only edges set its grid aside.
    """
    refuse_grid, edges = for_timelapse and edges is None, "plane" if for_timelapse else edges
    spec = RunSpec(
        size=DEFAULT_SIZE if size is None else parse_size(size),
        density=density,
        seed=seed,
        generations=generations,
        edges="wrap" if edges is None else edges.strip().lower(),
        rule=LIFE if rule is None else parse_rule(rule),
    )
    path = find_pattern(pattern) if isinstance(pattern, str) else pattern
    if path == "soup":
        return spec
    if isinstance(path, str):
        named = library_pattern(path)
        if path in MENU:
            return _placed(replace(spec, pattern=path, source="menu", credit=named.credit), named)
        where = "plane" if size is None and edges is None else spec.edges
        spec = replace(spec, pattern=path, source="library", credit=named.credit, edges=where)
        return _placed(spec, named)

    found = path if isinstance(path, PatternFile) else read_pattern(path)
    name = "pattern.rle" if isinstance(path, PatternFile) else path.name
    spec = replace(spec, pattern=name, source="file", credit=found.credit)
    try:
        if rule is None and found.rule:
            spec = replace(spec, rule=parse_rule(found.rule))
        if refuse_grid and found is not path and not _is_plane(found.grid):
            raise LifesimError(
                f"the file declares the bounded grid :{found.grid[:30]}, and a timelapse is on the "
                "plane; use `lifesim run`, or give the edges 'plane'"
            )
        if for_timelapse:
            return replace(spec, size=None, tree=found.tree())
        spec = _from_file(spec, found, has_size=size is not None, has_edges=edges is not None)
        return _with_marks(spec, found)
    except LifesimError as error:
        raise (error if path is found else type(error)(f"{path}: {error}")) from None


def parse_typed_pattern(text: str) -> PatternFile | None:
    """What the text holds, if it is RLE or plaintext, and not a name or a path."""
    is_typed = _TEXT.fullmatch(text.strip())
    return parse_pattern(dedent(text).encode(errors="replace")) if is_typed else None


def find_pattern(text: str, folder: Path = Path()) -> str | Path:
    """The word soup, a name or an apgcode, or a path. A file hides any name but the menu's."""
    name, path = text.strip().lower(), folder / text
    is_name = name in LIBRARY or is_apgcode(name)
    if name == "soup" or name in MENU or (is_name and not os.path.isfile(path)):  # noqa: PTH113 (never raises)
        return name
    if not name or not (path.exists() or re.search(r"[./\\]", text)):
        hint = did_you_mean(name, ["soup", *LIBRARY]) or f"; the menu has {', '.join(MENU)}"
        raise LifesimError(f"there is no pattern or file called {text!r}{hint}")
    return path


def _from_file(spec: RunSpec, found: PatternFile, has_size: bool, has_edges: bool) -> RunSpec:
    try:
        declared = parse_grid(found.grid)
    except LifesimError:
        if not (has_edges and (has_size or not spec.grid)):
            raise
        declared = None
    if not has_edges:
        spec = replace(spec, edges=declared[0] if declared else "wrap" if has_size else "plane")
    if not spec.grid:
        cells = shift_cells(found.cells, *found.position or (0, 0))
        return replace(spec, size=None, cell_bytes=cells.tobytes())
    if not declared:
        return _placed(spec, found)

    if has_size and spec.size != declared[1]:
        return _placed(spec, found)
    width, height = _closed(declared[1], found, spec.generations)
    spec = replace(spec, size=(width, height), endless=(not declared[1][0], not declared[1][1]))
    centred = _placed(spec, found)
    across, down = found.declared_size
    if found.position:
        left, top = found.position
    elif 0 < across <= (declared[1][0] or across) and 0 < down <= (declared[1][1] or down):
        left, top = -(across // 2), -(down // 2)
    else:
        left, top = -(width // 2), -(height // 2)  # as Golly does when the header is no help
    cells = shift_cells(found.cells, left + width // 2, top + height // 2)
    if not all(declared[1]):
        cells = np.where(declared[1], cells, cast(Cells, centred.cells))
    if Box(0, 0, width, height).contains(cells).all():
        return replace(spec, cell_bytes=cells.tobytes())
    if not has_size:
        raise LifesimError(
            f"the file puts cells outside its own {width} x {height} grid; "
            f"give the size {width}x{height} to centre them"
        )
    return centred


def _with_marks(spec: RunSpec, found: PatternFile) -> RunSpec:
    """The file's marks go wherever its cells went."""
    if not (found.marks and spec.cell_bytes):
        return spec
    right, down = (cast(Cells, spec.cells)[0] - found.cells[0]).tolist()
    return replace(spec, annotations=tuple(str(mark.moved(right, down)) for mark in found.marks))


def _closed(size: Size, found: PatternFile, generations: int) -> Size:
    """An infinite tube or strip gets ends, so far off that light cannot reach them in time."""
    box = found.shape.box
    width, height = (
        side or max(limits.MIN_SIDE, own + 2 * generations + 2)
        for side, own in zip(size, box[2:], strict=True)
    )
    if (excess := max(width, height) - limits.MAX_SIDE) > 0:
        most = generations - (excess + 1) // 2
        raise LifesimError(
            f"the grid :{found.grid[:30]} is infinite, and one of {limits.MAX_SIDE:,} cells stands "
            f"in for it; {f'run at most {most:,} generations, or ' * (most >= 0)}give a size"
        )
    return width, height


def _placed(spec: RunSpec, found: PatternFile) -> RunSpec:
    """The spec with the cells in the middle of its grid, or around the plane's origin."""
    box, (width, height) = found.shape.box, spec.grid or (0, 0)
    if spec.grid and (box.width > width or box.height > height):
        found.require_steppable()
        needed = f"{max(box.width, limits.MIN_SIDE)}x{max(box.height, limits.MIN_SIDE)}"
        is_possible = max(box.width, box.height) <= limits.MAX_SIDE
        raise LifesimError(
            f"the pattern does not fit a {width} x {height} grid; "
            f"it needs {f'a size of at least {needed}, or ' * is_possible}the plane"
        )
    right, down = width // 2 - box.width // 2 - box.left, height // 2 - box.height // 2 - box.top
    return replace(spec, size=spec.grid, cell_bytes=shift_cells(found.cells, right, down).tobytes())


def _is_plane(grid: str) -> bool:
    return bool(re.fullmatch("([tp]0(,0)?)?", "".join(grid.split()).lower()))


def parse_grid(grid: str) -> tuple[str, Size] | None:
    """The edges and size that one of Golly's rule suffixes declares. A side of 0 is infinite."""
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
