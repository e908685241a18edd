"""Marks, which point at cells: their values, and the text that spells one in a flag or a file."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import groupby
from numbers import Real

import numpy as np

from lifesim.core import limits
from lifesim.core.cells import Box, box_around
from lifesim.errors import LifesimError

NO_MARKS = "none"
_PLACES = {
    "label": "a label's place is two whole numbers, x and y",
    "box": "a box is four whole numbers: left, top, and a width and height of at least 1",
    "arrow": "an arrow joins two different cells, each two whole numbers, x and y",
    "tint": "a tint needs some cells: a pattern, or in a flag x,y,length for each stretch of a row",
}
_SHAPES = {"label": (2, 1), "box": (4, 1), "arrow": (2, 2), "tint": (3, None)}  # numbers, parts
_NUMBERS = r"-?\d{1,20}(?:,-?\d{1,20})*"
_SPELLING = re.compile(
    rf"\s*({'|'.join(_PLACES)})((?:\s+{_NUMBERS})+)"
    r"(?:\s+first=(\d{1,20}))?(?:\s+last=(\d{1,20}))?\s*(?::(.*))?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Mark:
    """What `label`, `box`, `arrow` and `tint` make. As text, it is what `--mark` takes."""

    kind: str
    place: tuple[tuple[int, ...], ...]  # a cell, a box, two cells, or stretches of rows
    text: str = ""
    first: int | None = None
    last: int | None = None

    def __str__(self) -> str:
        parts = [",".join(map(str, part)) for part in self.place]
        ends = {"first": self.first, "last": self.last}
        parts += [f"{name}={it}" for name, it in ends.items() if it is not None]
        return f"{self.kind} {' '.join(parts)}" + f": {self.text}" * bool(self.text)

    @property
    def boxes(self) -> list[Box]:
        """The cells of each part of its place."""
        return [Box(*(*part, 1, 1)[:4]) for part in self.place]

    @property
    def bounds(self) -> Box:
        """The smallest box around it."""
        return box_around(self.boxes)

    @property
    def is_timed(self) -> bool:
        """Whether it comes or goes."""
        return bool(self.first) or self.last is not None

    def shows_at(self, generation: int) -> bool:
        """Whether the generation is one of its own."""
        return (self.first or 0) <= generation and (self.last is None or generation <= self.last)

    def moved(self, right: int, down: int) -> "Mark":
        """This mark in another place."""
        return replace(
            self, place=tuple((x + right, y + down, *size) for x, y, *size in self.place)
        )


def label(
    text: str,
    at: Sequence[int] | Set[tuple[int, int]],
    *,
    first: int | None = None,
    last: int | None = None,
) -> Mark:
    """A mark: text that points at a cell.

    Args:
        text: What it says.
        at: The cell, as (x, y), or a pattern, for its cell that is nearest its middle.
        first: The first generation that shows it.
        last: The last one.
    """
    if isinstance(at, Set) and at and all(len(_numbers(it)) == 2 for it in at):
        cells = np.array(sorted(at))
        at = cells[((cells - cells.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
    return _checked("label", [at], text, first, last)


def box(
    cells: Sequence[int] | Set[tuple[int, int]],
    text: str = "",
    *,
    first: int | None = None,
    last: int | None = None,
) -> Mark:
    """A mark: an outline round some cells.

    Args:
        cells: (left, top, width, height), or a pattern.
        text: A label for it.
        first: The first generation that shows it.
        last: The last one.
    """
    return _checked("box", [getattr(cells, "bounds", cells)], text, first, last)


def arrow(
    start: Sequence[int],
    end: Sequence[int],
    text: str = "",
    *,
    first: int | None = None,
    last: int | None = None,
) -> Mark:
    """A mark: an arrow from one cell to another.

    Args:
        start: The cell at its tail, as (x, y).
        end: The cell at its head.
        text: A label for it.
        first: The first generation that shows it.
        last: The last one.
    """
    return _checked("arrow", [start, end], text, first, last)


def tint(
    cells: Set[tuple[int, int]],
    text: str = "",
    *,
    first: int | None = None,
    last: int | None = None,
) -> Mark:
    """A mark: colour on some places, whether their cells are alive or not.

    Args:
        cells: A pattern, or a set of (x, y).
        text: A label for it.
        first: The first generation that shows it.
        last: The last one.
    """
    _require_tintable(len(cells) if isinstance(cells, Set) else 0)
    if not (isinstance(cells, Set) and all(len(_numbers(it)) == 2 for it in cells)):
        raise LifesimError(f'a tint takes a pattern, such as pattern("glider"), not {cells!r:.40}')
    in_order = enumerate(sorted((int(y), int(x)) for x, y in cells))
    rows = ([*row] for _, row in groupby(in_order, lambda it: (it[1][0], it[1][1] - it[0])))
    return _checked("tint", [(*row[0][1][::-1], len(row)) for row in rows], text, first, last)


def parse_mark(text: str) -> Mark:
    """The mark that the text spells."""
    if not (found := _SPELLING.fullmatch(text)):
        raise LifesimError(
            "a mark is a label, box, arrow or tint, which as text is like "
            f"'box 0,0,2,2 last=9: Block', not {text!r:.40}"
        )
    place = [[*map(int, part.split(","))] for part in found[2].split()]
    first, last = (int(it) if it else None for it in (found[3], found[4]))
    return _checked(found[1], place, found[5] or "", first, last)


def check_marks(name: str, marks: object) -> tuple[str, ...]:
    """The check of the option: each mark as text, so that a command can repeat it."""
    if not isinstance(marks, list | tuple):
        raise LifesimError(f"{name} should be a list in [brackets], not {marks!r:.40}")
    if len(marks) > limits.MAX_MARKS:
        raise LifesimError(f"a figure has at most {limits.MAX_MARKS} marks, not {len(marks):,}")
    return tuple(str(parse_mark(str(it))) for it in marks if str(it) != NO_MARKS) or (NO_MARKS,)


def parse_marks(spelt: Iterable[object] | None) -> list[Mark]:
    """The marks in the option."""
    return [parse_mark(str(it)) for it in spelt or () if it != NO_MARKS]


def one_line(text: str) -> str:
    """The text with no control character, and single spaces."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())


def _checked(
    kind: str, given: Sequence[object], text: object, first: int | None, last: int | None
) -> Mark:
    place, (numbers, parts) = tuple(map(_numbers, given)), _SHAPES[kind]
    is_sound = place and all(len(it) == numbers and min(it[2:], default=1) > 0 for it in place)
    if not is_sound or (parts and not len(place) == len(set(place)) == parts):
        raise LifesimError(f"{_PLACES[kind]}, not {' and '.join(map(repr, given)) or 'none':.40}")
    _require_tintable(sum(it[2] for it in place if kind == "tint"))
    if not isinstance(text, str | Real):
        raise LifesimError(f"a mark's text goes in quotes, not as {text!r:.40}")
    if len(said := one_line(str(text))) > limits.MAX_MARK_TEXT:
        raise LifesimError(
            f"a mark's text has at most {limits.MAX_MARK_TEXT} characters; a caption takes more"
        )
    if kind == "label" and not said:
        raise LifesimError("a label needs some text")
    ends = [it for it in (first, last) if it is not None]
    if len(_numbers(ends)) < len(ends) or [0, *ends] != sorted([0, *ends]):
        raise LifesimError(f"a mark's first and last are generations, in order, not {ends!r:.40}")
    return Mark(kind, place, said, first, last)


def _require_tintable(cells: int) -> None:
    if cells > limits.MAX_TINTED_CELLS:
        raise LifesimError(f"a tint has at most {limits.MAX_TINTED_CELLS:,} cells; use a box")


def _numbers(given: object) -> tuple[int, ...]:
    """The whole numbers in a list, or none if it holds anything else."""
    items = given.tolist() if isinstance(given, np.ndarray) else given
    if isinstance(items, list | tuple) and all(
        isinstance(it, int | np.integer) and not isinstance(it, bool) for it in items
    ):
        return tuple(map(int, items))
    return ()
