"""A Pattern: an immutable set of cells, to build with."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lifesim.core import limits
from lifesim.core.cells import Box, Cells, Frame, bounding_box, frame_of
from lifesim.core.keys import Keys, cells_with, keys_of
from lifesim.core.rule import LIFE, Rule, parse_rule
from lifesim.core.spec import Cell, Credit, RunSpec, on_the_plane, require_whole
from lifesim.errors import LifesimError, nearest
from lifesim.files import AnyPath

UNNAMED = "pattern.rle"  # what a run's JSON calls cells that came from no file
_FAR = limits.MAX_COORDINATE


class Pattern(Set[Cell]):
    """An immutable set of live cells, each an (x, y) on the plane. x runs right, and y down.

    `lifesim.pattern` makes one from a name, text, a file or an array, and `Pattern(cells)` from
    (x, y) pairs. Each method gives a new pattern. It is a set: `len`, `in`, `==`, `<=`, `|`, `&`,
    `-` and `^` look at cells and their positions alone, and `+` joins, as `|` does.
    """

    __slots__ = ("_credit", "_keys", "_rule")
    _keys: Keys

    def __init__(self, cells: Iterable[Cell] = (), rule: str | None = None) -> None:
        self._keys = cells._keys if isinstance(cells, Pattern) else _sorted_keys(_pairs(cells))
        kept = cells._rule if isinstance(cells, Pattern) else LIFE
        self._rule: Rule = kept if rule is None else parse_rule(str(rule))
        self._credit: Credit = cells._credit if isinstance(cells, Pattern) else Credit()

    @property
    def name(self) -> str:
        """The name that its file gives, or "". Moving or turning a pattern keeps it."""
        return self._credit.name

    @property
    def rule(self) -> str:
        """The rule that it is advanced and run by, such as "B3/S23"."""
        return str(self._rule)

    @property
    def population(self) -> int:
        """How many cells it has, as `len` says."""
        return len(self._keys)

    @property
    def cells(self) -> Cells:
        """A new array with an (x, y) row for each cell, in reading order."""
        return cells_with(self._keys)

    @property
    def bounds(self) -> Box:
        """The smallest box around the cells: (left, top, width, height)."""
        return bounding_box(self.cells)

    def shifted(self, x: int = 0, y: int = 0) -> "Pattern":
        """Moved right by x, and down by y."""
        by = [require_whole("a shift", it, -2 * _FAR, 2 * _FAR) for it in (x, y)]
        return self._with(_sorted_keys(self.cells + np.array(by)))

    def normalized(self) -> "Pattern":
        """Moved so that its box starts at (0, 0). Use it to compare shapes."""
        left, top, _, _ = self.bounds
        return self.shifted(-left, -top)

    def rotated(self, turns: int = 1) -> "Pattern":
        """Turned clockwise by quarter turns, -4 to 4. Its box keeps its top left corner."""
        cells = self.cells
        for _ in range(require_whole("turns (each of 90 degrees)", turns, -4, 4) % 4):
            cells = cells[:, ::-1] * np.array([-1, 1], np.int32)
        return self._in_place(cells)

    def flipped(
        self, way: Literal["horizontal", "vertical", "diagonal"] = "horizontal"
    ) -> "Pattern":
        """Mirrored left to right, top to bottom, or x for y. Its box keeps its top left corner."""
        x, y = self.cells.T
        mirrors = {"horizontal": (-x, y), "vertical": (x, -y), "diagonal": (y, x)}
        if str(way) not in mirrors:
            hint = nearest(str(way), mirrors)
            raise LifesimError(f"a flip is horizontal, vertical or diagonal, not {way!r}{hint}")
        return self._in_place(np.stack(mirrors[way], axis=1))

    def advanced(self, generations: int = 1) -> "Pattern":
        """What it is so many generations later, on the plane."""
        from lifesim.core.run import simulate  # which imports this module

        run = simulate(replace(spec_of(self), generations=generations))
        return self._with(_sorted_keys(run.cells(generations)), Credit())

    def to_array(self, box: tuple[int, int, int, int] | None = None) -> Frame:
        """Rows of 0 and 1, indexed [y, x]: its own box, or any (left, top, width, height)."""
        if box is not None and not (isinstance(box, tuple | list) and len(box) == 4):
            raise LifesimError(f"a box is (left, top, width, height), not {box!r:.40}")
        left, top, width, height = self.bounds if box is None else box
        corner = [require_whole("an array's corner", it, -_FAR, _FAR) for it in (left, top)]
        sides = [require_whole("an array's side", it, 0, limits.MAX_SIDE) for it in (width, height)]
        return frame_of(self.cells, Box(*corner, *sides))

    def to_rle(self) -> str:
        """The pattern as RLE text, with its rule and position."""
        from lifesim.api.saving import export_pattern

        return export_pattern(self, ".rle")

    def save(self, path: AnyPath) -> None:
        """Write a .rle, .cells or .mc file, or a picture as .png."""
        from lifesim.api.saving import save_cells

        save_cells(self, path)

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Cell]:
        return ((x, y) for x, y in self.cells.tolist())

    def __contains__(self, cell: object) -> bool:
        try:
            [key] = _sorted_keys(_pairs([cell]))
        except LifesimError:
            return False
        at = self._keys.searchsorted(key)
        return bool(at < len(self) and self._keys[at] == key)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Pattern):
            return np.array_equal(self._keys, other._keys)
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __or__(self, other: Set[Any]) -> "Pattern":
        return self._combined(np.union1d, other)

    def __and__(self, other: Set[Any]) -> "Pattern":
        return self._combined(np.intersect1d, other)

    def __sub__(self, other: Set[Any]) -> "Pattern":
        return self._combined(np.setdiff1d, other)

    def __xor__(self, other: Set[Any]) -> "Pattern":
        return self._combined(np.setxor1d, other)

    def __add__(self, other: Set[Cell]) -> "Pattern":
        return self | other

    def __radd__(self, other: Set[Cell] | Literal[0]) -> "Pattern":
        return self | other if other else self  # `sum` starts from 0

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.to_array(), dtype)

    def __repr__(self) -> str:
        from lifesim.api.notebook import pattern_repr

        return pattern_repr(self)

    def _repr_html_(self) -> str:
        from lifesim.api.notebook import pattern_view

        return pattern_view(self)

    def _with(self, keys: Keys, credit: Credit | None = None) -> "Pattern":
        made = Pattern(self)
        made._keys, made._credit = keys, self._credit if credit is None else credit
        return made

    def _in_place(self, cells: Cells) -> "Pattern":
        corner = np.subtract(self.bounds[:2], bounding_box(cells)[:2])
        return self._with(_sorted_keys(cells + corner))

    def _combined(self, how: Callable[[Keys, Keys], Keys], other: Set[Any]) -> "Pattern":
        if not isinstance(other, Set):
            return NotImplemented
        second = Pattern(other)
        if LIFE != self._rule != second._rule != LIFE:
            raise LifesimError(
                f"these patterns have different rules, {self.rule} and {second.rule}; "
                "give one the other's with lifesim.pattern(it, rule=...)"
            )
        made = self._with(how(self._keys, second._keys), Credit())
        made._rule = second._rule if self._rule == LIFE else self._rule
        return made


def pattern_of(cells: Cells, rule: Rule, credit: Credit) -> Pattern:
    """A pattern that keeps what its file said about it."""
    return Pattern(rule=str(rule))._with(_sorted_keys(cells), credit)


def credit_of(pattern: Pattern) -> Credit:
    """Return what the pattern's file said about it."""
    return pattern._credit


def spec_of(cells: Pattern) -> RunSpec:
    """A run of no generations, of just these cells where they are on the plane."""
    return on_the_plane(cells.cells, UNNAMED, generations=0, rule=cells._rule, credit=cells._credit)


def _pairs(cells: Iterable[object]) -> NDArray[Any]:
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" and cells.shape[1:] == (2,):
        return cells
    pairs: list[Any] = list(cells) if isinstance(cells, Iterable) else [cells]
    for cell in pairs:
        is_pair = isinstance(cell, tuple | list | np.ndarray) and len(cell) == 2
        if not (is_pair and all(isinstance(it, Integral) for it in cell)):
            raise LifesimError(
                f"a Pattern's cells are (x, y) pairs of whole numbers, not {cell!r:.40}; "
                "lifesim.pattern reads names, text, files and arrays"
            )
    return np.array(pairs).reshape(-1, 2)


def _sorted_keys(cells: NDArray[Any]) -> Keys:
    if len(cells) and not -_FAR <= int(cells.min()) <= int(cells.max()) <= _FAR:
        raise LifesimError(f"a cell is past the limit of {_FAR:,} cells from the origin")
    keys = np.sort(keys_of(cells.astype(np.int32)))
    return keys[np.diff(keys, prepend=keys[:1] - 1) > 0]
