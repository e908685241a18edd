"""One or more circuits that share their inputs, with a truth table from their runs."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from lifesim.analysis.circuits import all_settings, build_circuit, truth_table
from lifesim.analysis.circuits.formula import parse_formula
from lifesim.drawing.circuit_diagram import Diagram, draw_diagram
from lifesim.figures.figure import Drawn, ResultFigure


class TruthRow(NamedTuple):
    """A line of the truth table."""

    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    number: int  # the outputs as the digits of a binary number


@dataclass(frozen=True)
class CircuitFacts:
    """What the runs showed."""

    diagrams: tuple[Diagram, ...]
    rows: tuple[TruthRow, ...]

    @property
    def column(self) -> tuple[int, ...]:
        """Each row's output, or with several outputs, the number that they spell."""
        return tuple(row.number for row in self.rows)

    @property
    def guns(self) -> int:
        """How many guns all the circuits have together."""
        return sum(diagram.circuit.guns for diagram in self.diagrams)

    @property
    def generations(self) -> int:
        """The generation from which the outputs are steady, for the setting that is shown."""
        return max(diagram.circuit.generations for diagram in self.diagrams)


@dataclass(frozen=True)
class CircuitFigure(ResultFigure[CircuitFacts]):
    """Diagrams of circuits under one setting of their inputs, and their truth table.

    `outputs` pairs names with formulas. `number` heads a column that reads them in binary.
    """

    kind: ClassVar[str] = "circuit"

    outputs: tuple[tuple[str, str], ...]
    setting: tuple[tuple[str, int], ...]
    table: bool = True
    number: str = ""

    def draw_from(self) -> Drawn[CircuitFacts]:
        shown = dict(self.setting)
        diagrams = tuple(
            draw_diagram(name, build_circuit(formula, _setting_for(formula, shown)))
            for name, formula in self.outputs
        )
        return Drawn({}, CircuitFacts(diagrams, self._rows() if self.table else ()))

    def _rows(self) -> tuple[TruthRow, ...]:
        settings = all_settings(tuple(dict(self.setting)))
        columns = []
        for _, formula in self.outputs:
            outputs = {
                tuple(circuit.setting.values()): circuit.output for circuit in truth_table(formula)
            }
            columns.append(
                [outputs[tuple(_setting_for(formula, setting).values())] for setting in settings]
            )
        return tuple(
            TruthRow(tuple(setting.values()), tuple(bits), int("".join(map(str, bits)), 2))
            for setting, *bits in zip(settings, *columns, strict=True)
        )


def _setting_for(formula: str, setting: dict[str, int]) -> dict[str, int]:
    """Return the part of the setting that is for the formula's variables."""
    return {name: setting[name] for name in parse_formula(formula).variables}
