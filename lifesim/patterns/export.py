"""Write a generation as a pattern file, in the format that the file's name asks for."""

import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, Cells, bounding_box, box_around, shift_cells
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.recording import Recording
from lifesim.core.rule import Rule
from lifesim.core.spec import Credit, Size
from lifesim.errors import LifesimError, TooLargeToStep
from lifesim.files import write_atomically
from lifesim.patterns.macrocell import write_macrocell
from lifesim.patterns.marks import Mark, parse_marks
from lifesim.patterns.pastes import is_comment, is_prose
from lifesim.patterns.plaintext import write_plaintext
from lifesim.patterns.reader import GZIP_MAGIC, parse_pattern
from lifesim.patterns.rle import write_rle

_SUFFIXES = (".rle", ".mc", ".cells", ".txt")


def _format_suffix(path: Path) -> str:
    """Return the suffix that names a file's format, which .gz may follow."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _SUFFIXES:
        raise LifesimError(
            f"cannot save as {path.name!r}: use .rle, .mc (macrocell), or .cells or .txt "
            "(plaintext); .gz may follow"
        )
    return suffix


def export(run: Recording, generation: int, suffix: str = ".rle", marked: bool = False) -> str:
    """Return a generation of a run as text, with its rule and grid.

    If `marked`, the marks of the run's file are kept too, and the text is then RLE.
    """
    spec = run.spec
    credit, rule = spec.credit, str(spec.rule)
    cells, grid = run.cells(generation), spec.grid
    marks = tuple(parse_marks(spec.annotations if marked else ()))
    if grid:
        width, height = np.where(spec.endless, 0, grid).tolist()
        rule += f":{'T' if spec.wraps else 'P'}{width},{height}"
        # An infinite side is written only as far as the cells go.
        box = _grow_around_tints(bounding_box(cells), marks)
        corner = 0 if width else -box.left, 0 if height else -box.top
        cells = shift_cells(cells, *corner)
        marks = tuple(mark.moved(*corner) for mark in marks)
        grid = width or box.width or 1, height or box.height or 1
    if marks:
        box = Box(0, 0, *grid) if grid else _grow_around_tints(bounding_box(cells), marks)
        return write_rle(cells, box, rule, credit, marks)
    return _format_cells(cells, grid, rule, _with_generation_note(credit, generation), suffix)


def export_cells(cells: Cells, rule: Rule, credit: Credit, suffix: str) -> str:
    """Return cells on the plane as text. Nothing is stepped, so they may be of any extent."""
    return _format_cells(cells, None, str(rule), credit, suffix)


def export_tree(tree: Quadtree, rule: Rule, credit: Credit, generation: int, suffix: str) -> str:
    """Return a generation on the plane as text. A very large one can only be a macrocell."""
    if suffix == ".mc":
        return write_macrocell(tree, str(rule), _with_generation_note(credit, generation))
    try:
        cells = tree.cells()
    except TooLargeToStep as error:
        cause = str(error).partition(";")[0]
        raise LifesimError(f"cannot save as {suffix}: {cause}; save it as .mc") from None
    return _format_cells(cells, None, str(rule), _with_generation_note(credit, generation), suffix)


def _grow_around_tints(box: Box, marks: Sequence[Mark]) -> Box:
    return box_around([box, *(mark.bounds for mark in marks if mark.kind == "tint")])


def _format_cells(cells: Cells, grid: Size | None, rule: str, credit: Credit, suffix: str) -> str:
    if suffix == ".mc":
        width, height = grid or (0, 0)  # Golly's grids lie around the origin
        tree = Quadtree.of(shift_cells(cells, -(width // 2), -(height // 2)))
        return write_macrocell(tree, rule, credit)
    box = Box(0, 0, *grid) if grid else bounding_box(cells)
    if suffix == ".rle":
        return write_rle(cells, box, rule, credit)
    return write_plaintext(cells, box, rule, credit)


def _with_generation_note(credit: Credit, generation: int) -> Credit:
    if not generation:
        return credit
    return credit._replace(comments=(*credit.comments, f"Generation {generation}."))


def suffix_to_save(path: Path, others: Sequence[str] = ()) -> str:
    """Return the path's suffix. Raise unless it is a pattern format's, or one of `others`."""
    if path.suffix.lower() in others:
        return path.suffix.lower()
    try:
        return _format_suffix(path)
    except LifesimError as error:
        more = f". For a figure or numbers, use {', '.join(others)}" if others else ""
        raise LifesimError(f"{error}{more}") from None


def save_pattern(path: Path, text: str, source: Path | None = None) -> None:
    """Write the text, gzipped if the name ends in .gz. `source` is the file that the run read."""
    require_replaceable(path, source)
    data = text.encode()
    write_atomically(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)


def require_replaceable(path: Path, source: Path | None = None) -> None:
    """Refuse a name of no known format, the run's own input, or a file that is no pattern."""
    suffix = _format_suffix(path)
    if not (path.is_file() and path.stat().st_size):
        return
    if source and source.exists() and path.samefile(source):
        raise LifesimError(
            f"cannot save {path}: the run starts from that file; choose another name"
        )
    if not _is_pattern(path) or (suffix == ".txt" and _has_prose(path)):
        raise LifesimError(
            f"cannot save {path}: that file holds something other than a pattern; "
            "choose another name, or remove it first"
        )


def _is_pattern(path: Path) -> bool:
    try:
        with path.open("rb") as file:  # not as an input, which could then not be replaced
            parse_pattern(file.read(limits.MAX_PATTERN_BYTES + 1))
    except LifesimError:
        return False
    return True


def _has_prose(path: Path) -> bool:
    """Return whether a text file has prose. Notes that quote a pattern can be read as one."""
    open_file = gzip.open if path.read_bytes().startswith(GZIP_MAGIC) else open
    with open_file(path, "rt", encoding="utf-8-sig") as lines:
        return any(line.strip() and not is_comment(line) and is_prose(line) for line in lines)
