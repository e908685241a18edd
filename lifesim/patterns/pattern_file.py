"""A PatternFile, which every reader returns, and what the readers and writers share."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from lifesim.core.cells import Cells
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.spec import TOO_LARGE, Credit, exceeded_limit
from lifesim.errors import LifesimError, too_large_error
from lifesim.patterns.marks import Mark
from lifesim.patterns.spans import Spans
from lifesim.patterns.viewer_script import SCRIPT

NumberedLine = tuple[int, str]  # its number in the file, and its text without outer spaces

# A tag is one letter, and not the start of a word as in "#Rules of the forum".
_TAG = re.compile(r"#R(?:(?:ule)?[\s:=]*(?=[bs]?\d*/|b\d)|\s|$)|#[A-QS-Z](?![^\W\d_])", re.I)


@dataclass(frozen=True, eq=False)
class PatternFile:
    """What a pattern file says, before any flag overrides it.

    The rule and grid stay as text, so that a flag can replace one that we do not run.
    """

    shape: Spans | Quadtree  # counted from `position`
    credit: Credit = field(default_factory=Credit)
    rule: str = ""
    grid: str = ""  # Golly's suffix without its colon, such as "T64,64"
    position: tuple[int, int] | None = None  # on Golly's plane, where the file gives one
    declared_size: tuple[int, int] = (0, 0)
    marks: tuple[Mark, ...] = ()  # counted as the cells are

    @property
    def name(self) -> str:
        """The name that the file gives, if any."""
        return self.credit.name

    @cached_property
    def cells(self) -> Cells:
        """The live cells, counted from `position`."""
        self.require_steppable()
        return self.shape.cells()

    def tree(self) -> Quadtree:
        """Return the cells in their place on the plane, however many there are."""
        if isinstance(self.shape, Quadtree):
            return self.shape
        right, down = self.position or (0, 0)
        return self.shape.tree(right, down)

    def require_steppable(self) -> None:
        """Refuse what neither a grid nor the plane could hold, before it is expanded."""
        if limit := exceeded_limit(self.shape.tiles(), self.shape.population):
            raise too_large_error(TOO_LARGE.format(limit))


def split_tag(line: str) -> tuple[str, str]:
    """Return a line's tag, such as "#N", and the text after it. A line with none gives ""."""
    if tag := _TAG.match(line):
        return line[:2].upper(), line[tag.end() :].strip()
    return "", line


def make_credit(names: list[str], authors: list[str], comments: list[str]) -> Credit:
    """Return what a file says about itself, as lines with no script or control character."""

    def tidy(texts: list[str]) -> list[str]:
        texts = SCRIPT.sub("", "\n".join(texts)).split("\n")
        printable = (re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text) for text in texts)
        return [text.strip() for text in printable if text.strip()]

    name, *more_names = tidy(names) or [""]
    return Credit(name, ", ".join(tidy(authors)), (*more_names, *tidy(comments)))


def credit_lines(credit: Credit) -> list[str]:
    """Return the #N, #O and #C lines of an RLE or macrocell file."""
    lines = []
    if credit.name:
        lines.append(f"#N {credit.name}")
    if credit.author:
        lines.append(f"#O {credit.author}")
    return lines + [f"#C {comment}" for comment in credit.comments]


def bad_character(character: str, line: int, kind: str) -> LifesimError:
    """Return the error for a character that has no meaning in this kind of file."""
    return LifesimError(f"line {line}: {character!r} has no meaning in {kind}")
