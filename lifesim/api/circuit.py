"""`circuit`: lay out a pattern that computes a formula."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, cast

from lifesim.analysis.circuits import BuiltCircuit, build_circuit, parse_setting
from lifesim.analysis.circuits.formula import parse_formula
from lifesim.api.operation import Request, Result
from lifesim.api.pattern import Pattern, pattern_of
from lifesim.core.spec import Credit
from lifesim.drawing import notebook_html
from lifesim.english import format_count, truncate_name
from lifesim.errors import LifesimError
from lifesim.files import AnyPath
from lifesim.options import Option, quote_argument, set_fields, unchecked
from lifesim.words import title_of

Inputs = Mapping[str, int] | str  # {"a": 1, "b": 0}, or "a=1,b=0"


def _check_formula(_name: str, formula: object) -> str:
    if not isinstance(formula, str):
        raise LifesimError(f'a formula is text, such as "a and not b", not {formula!r:.40}')
    parse_formula(formula)
    return " ".join(formula.split())


@dataclass(frozen=True)
class CircuitRequest(Request[BuiltCircuit, "Circuit"]):
    """Lay out guns and eaters that compute a formula, and read the answer from their run."""

    name = "circuit"
    saves = "write the pattern: .rle, .mc or .cells"

    formula: Annotated[
        str,
        Option(
            _check_formula,
            'names with and, or, not, xor and brackets, in quotes: "a and not b"',
            "FORMULA",
            format=quote_argument,
            positional=True,
        ),
    ]
    inputs: Annotated[
        Inputs | list[Inputs], Option(unchecked, "a 0 or 1 for each name", "a=1,b=0", "--set")
    ] = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        given = self.inputs if isinstance(self.inputs, list) else [self.inputs]
        setting = parse_setting(parse_formula(self.formula).variables, *given)
        set_fields(self, inputs=",".join(f"{name}={value}" for name, value in setting.items()))

    def compute(self) -> BuiltCircuit:
        return build_circuit(self.formula, cast(str, self.inputs))

    def result(self, *data: BuiltCircuit) -> "Circuit":
        return Circuit(self, *data)


class Circuit(Result[CircuitRequest, BuiltCircuit]):
    """Glider guns and eaters that compute a formula, from `lifesim.circuit`.

    Attributes:
        output: 0 or 1, as read from the cells of the run.
        generations: From this one on, the output is steady.
        probe: A box, (left, top, width, height), that from then on always holds live cells for
            a 1, and never for a 0.
    """

    safe_methods = (*Result.safe_methods, "pattern")

    def pattern(self) -> Pattern:
        """Return its cells at generation 0."""
        notes = (
            f"Made by: {self.request.command()}",
            f"From generation {self.generations} the output is {self.output}. "
            "A 1 is gliders in the probe box.",
            "Probe box (left, top, width, height): {}, {}, {}, {}".format(*self.probe),
        )
        return pattern_of(self.data.cells, self.data.spec.rule, Credit(self.formula, "", notes))

    def save(self, path: AnyPath) -> None:
        """Write generation 0, in the format that the file's name asks for."""
        self.pattern().save(path)

    def summary(self) -> dict[str, Any]:
        return self.data.summary()

    def report(self) -> list[str]:
        built = self.data
        left, top, width, height = built.probe
        return [
            f"{built.formula}, with {self._values()}",
            f"Output: {built.output}",
            f"{format_count(built.guns, 'glider gun')} in {built.bounds.width:,} x "
            f"{built.bounds.height:,} cells, with {len(built.cells):,} alive at the start",
            f"From generation {built.generations:,}, the {width} x {height} box at {left},{top} "
            f"{'always' if built.output else 'never'} holds live cells.",
        ]

    def _values(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.data.setting.items())

    def __repr__(self) -> str:
        return f"<Circuit {truncate_name(self.formula)}: output {self.output}>"

    def _repr_html_(self) -> str:
        from lifesim.figures.still import Still  # the picture libraries are slow to load

        steady, spec = self.data.generations, self.data.spec
        sentence = f"With {self._values()}, the output is {self.output} from generation {steady:,}."
        pictures = Still(spec, steady).pictures(f"Generation {steady:,} of {title_of(spec)}")
        return notebook_html.card(self.formula, [sentence], pictures)


def circuit(formula: str, inputs: Inputs | None = None, /, **more: int) -> Circuit:
    """Lay out a pattern that computes a formula, and run it, as `lifesim circuit` does.

    Args:
        formula: Names with and, or, not, xor and brackets, such as "a and not b".
        inputs: A 0 or 1 for each name: {"a": 1, "b": 0}, or "a=1,b=0". Keywords do as well.
    """
    return CircuitRequest(formula, [inputs or {}, more]).execute()
