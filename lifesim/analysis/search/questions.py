"""The questions that a search can answer. Each checks its options when it is made."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, cast

import numpy as np

from lifesim.core.cells import Box, bounding_box
from lifesim.core.rule import LIFE, Rule
from lifesim.core.spec import Cell
from lifesim.errors import LifesimError, did_you_mean, require_whole
from lifesim.options import Check, HasOptions, Option, set_fields, true_or_false, whole_number
from lifesim.patterns.run_options import PatternOption, RuleOption, cells_of_pattern, plane_start

DEFAULT_BUDGET, MAX_BUDGET = 200_000, 10**9  # the solver's conflicts
MAX_STEPS = 10_000  # cells times generations: each is some hundreds of clauses
MAX_COUNTED = 1024  # cells, for the fewest or most: counting takes their square in clauses

# What leaves a symmetric pattern as it was, with (0, 0) in the middle of its box.
SYMMETRIES: dict[str, Sequence[Callable[[int, int], Cell]]] = {
    "none": [],
    "horizontal": [lambda x, y: (-x, y)],
    "vertical": [lambda x, y: (x, -y)],
    "diagonal": [lambda x, y: (y, x)],
    "both": [lambda x, y: (-x, y), lambda x, y: (x, -y)],
    "half-turn": [lambda x, y: (-x, -y)],
    "quarter-turn": [lambda x, y: (-y, x)],
    "full": [lambda x, y: (-y, x), lambda x, y: (y, x)],
}


def _check_pair(separator: str, low: int, example: str) -> Check:
    """Return the check of two numbers, or their text. For a size, one number makes a square."""

    def to_list(value: object) -> list[object]:
        if isinstance(value, str):
            return [int(part) for part in value.lower().split(separator)]
        return list(value) if isinstance(value, Sequence) else [value]

    def check(name: str, value: object) -> tuple[int, int]:
        try:
            parts = to_list(value)
            if separator == "x" and len(parts) == 1:
                parts *= 2
            first, second = parts
        except ValueError:
            raise LifesimError(
                f"{name} is two whole numbers, like {example}, not {value!r:.40}"
            ) from None
        return (
            require_whole(name, first, low, MAX_STEPS),
            require_whole(name, second, low, MAX_STEPS),
        )

    return check


def _check_symmetry(_name: str, value: object) -> str:
    symmetry = str(value)
    if symmetry not in SYMMETRIES:
        hint = did_you_mean(symmetry, SYMMETRIES) or f"; there are {', '.join(SYMMETRIES)}"
        raise LifesimError(f"there is no symmetry {symmetry!r:.40}{hint}")
    return symmetry


@dataclass(frozen=True, kw_only=True)
class Question(HasOptions):
    """The options that every search has."""

    rule: RuleOption = None
    budget: Annotated[
        int,
        Option(
            whole_number(1, MAX_BUDGET), "the most conflicts that the solver may meet", "CONFLICTS"
        ),
    ] = DEFAULT_BUDGET
    fewest: Annotated[bool, Option(true_or_false, "find the answer with the fewest cells")] = False
    most: Annotated[bool, Option(true_or_false, "find the answer with the most cells")] = False

    @property
    def searched_rule(self) -> Rule:
        """The rule that was chosen, or else Life."""
        return self.rule if isinstance(self.rule, Rule) else LIFE

    def _require_feasible(self, box: Box, steps: int) -> None:
        if self.fewest and self.most:
            raise LifesimError("ask for the fewest cells or the most, but not both")
        if steps > MAX_STEPS:
            raise LifesimError(
                f"this search is too large: it covers {steps:,} cells over all its generations, "
                f"and the limit is {MAX_STEPS:,}"
            )
        if (self.fewest or self.most) and box.width * box.height > MAX_COUNTED:
            raise LifesimError(
                f"a search for the fewest or most cells takes a box of at most {MAX_COUNTED:,} "
                f"cells, not {box.width:,} x {box.height:,}"
            )


@dataclass(frozen=True)
class RewindQuestion(Question):
    """Which pattern in the box becomes exactly the target, so many generations later?"""

    pattern: PatternOption
    _: KW_ONLY
    generations: Annotated[int, Option(whole_number(1, 100), "how far back to go")] = 1
    margin: Annotated[
        int,
        Option(whole_number(0, 100), "how many cells beyond the pattern's box the start may reach"),
    ] = 2
    target: tuple[Cell, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        spec = plane_start(self.pattern, self.rule)
        cells = cells_of_pattern(spec)
        if not len(cells):
            raise LifesimError("there is nothing to rewind: the pattern has no live cells")
        if len(cells) > MAX_STEPS:
            raise LifesimError(f"cannot rewind {len(cells):,} cells: the limit is {MAX_STEPS:,}")
        set_fields(self, pattern=spec, rule=spec.rule, target=tuple(map(tuple, cells.tolist())))
        boxes = map(self.region.grown, range(1, self.generations + 1))
        self._require_feasible(self.region, sum(box.width * box.height for box in boxes))

    @property
    def region(self) -> Box:
        """The box that the start must lie in. Later generations may go anywhere."""
        return bounding_box(np.array(self.target, np.int32)).grown(self.margin)


@dataclass(frozen=True, kw_only=True)
class FindQuestion(Question):
    """Which pattern first comes back after the period, moved so far, and never leaves the box?"""

    period: Annotated[int, Option(whole_number(1, 100), "its exact period: 1 is a still life")]
    move: Annotated[
        str | tuple[int, int],
        Option(
            _check_pair(",", -MAX_STEPS, "1,1"),
            "how far it goes in a period, right and down",
            "X,Y",
        ),
    ] = (0, 0)
    box: Annotated[
        int | str | tuple[int, int],
        Option(
            _check_pair("x", 1, "8x6"),
            "where it stays for a whole period: a side, or width by height",
            "WxH",
            format="{0[0]}x{0[1]}".format,
        ),
    ]
    symmetry: Annotated[
        str, Option(_check_symmetry, f"about the box's middle: {', '.join(SYMMETRIES)}", "NAME")
    ] = "none"

    def __post_init__(self) -> None:
        super().__post_init__()
        set_fields(self, rule=self.searched_rule)
        (_, _, width, height), (right, down) = self.region, self.shift
        for image in SYMMETRIES[self.symmetry]:
            if abs(image(width, height)[0]) != width:
                raise LifesimError(f"{self.symmetry} symmetry needs a square box")
            if image(right, down) != self.shift:
                raise LifesimError(
                    f"a pattern with {self.symmetry} symmetry cannot move by {right},{down}"
                )
        self._require_feasible(self.region, (width + 2) * (height + 2) * self.period)

    @property
    def region(self) -> Box:
        """The box that every generation must lie in, from 0 to the period."""
        return Box(0, 0, *cast(Cell, self.box))

    @property
    def shift(self) -> Cell:
        """How far the pattern moves in a period: (right, down)."""
        return cast(Cell, self.move)
