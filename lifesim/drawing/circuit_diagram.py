"""A circuit as a picture: its cells, where its streams may run, and labels that cover neither."""

import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifesim.analysis.circuits import BuiltCircuit
from lifesim.analysis.circuits.parts import PERIOD
from lifesim.core.cells import Box
from lifesim.core.recording import Recording, simulate
from lifesim.core.spec import Cell
from lifesim.drawing.sketch import sketch_cells
from lifesim.words import later

_MARGIN = 5  # cells
_LETTER, _LINE = 3.3, 8  # cells that a label's letter and its height take, at the smallest scale
_REACH = 80  # cells from its subject within which a label is put
_GATES = {"not": later("NOT"), "and": later("AND"), "xor": later("XOR"), "or": later("OR")}


class DiagramLabel(NamedTuple):
    """A word with a line to its subject. Places are in cells."""

    kind: Literal["input", "gate", "output"]
    text: str
    value: int | None
    at: tuple[float, float]
    subject: tuple[float, float]


@dataclass(frozen=True)
class Diagram:
    """One output's circuit, at a generation when it has settled."""

    name: str
    circuit: BuiltCircuit
    generation: int
    view: Box
    path: str  # of the live cells, in SVG
    labels: tuple[DiagramLabel, ...]
    script: dict[str, Any]  # what lab/widgets/circuit.js needs in order to run it

    @property
    def formula(self) -> str:
        """The formula, with its operators named as the gates are labelled."""
        return re.sub(r"\w+", lambda word: str(_GATES.get(word[0], word[0])), self.circuit.formula)

    @property
    def leads(self) -> list[tuple[Cell, Cell]]:
        """The tracks from the input guns to their switches."""
        boxes = [each.box for each in self.circuit.inputs]
        tracks = self.circuit.tracks
        return [it for it in tracks if any(box.contains(np.array(it))[-1] for box in boxes)]


def draw_diagram(name: str, circuit: BuiltCircuit) -> Diagram:
    """Draw the circuit, with `name` on its output."""
    run, view = simulate(circuit.spec), circuit.bounds.grown(_MARGIN)
    generation = -(-circuit.generations // PERIOD) * PERIOD
    cells = run.cells(generation)
    script = {
        "cells": cells.tolist(),
        "period": PERIOD,
        "probe": circuit.probe,
        "inputs": [each._asdict() for each in circuit.inputs],
    }
    path = sketch_cells(cells, Box(0, 0, view.width, view.height))["path"]
    return Diagram(name, circuit, generation, view, path, _labels(name, circuit, run, view), script)


def _labels(
    name: str, circuit: BuiltCircuit, run: Recording, view: Box
) -> tuple[DiagramLabel, ...]:
    def middle(box: Box) -> tuple[float, float]:
        return box.left + box.width / 2, box.top + box.height / 2

    wanted = [
        DiagramLabel("input", it.name, it.value, *2 * [middle(it.box)]) for it in circuit.inputs
    ]
    wanted.append(DiagramLabel("output", name, circuit.output, *2 * [middle(circuit.probe)]))
    for gate in circuit.gates:
        wanted.append(
            DiagramLabel(
                "gate", str(_GATES[gate.operator]), None, *2 * [middle(Box(*gate.at, 1, 1))]
            )
        )
    taken = _ground(circuit, run, view)
    return tuple(_moved_clear(label, taken, view) for label in wanted)


def _ground(circuit: BuiltCircuit, run: Recording, view: Box) -> NDArray[np.bool_]:
    """The cells of the view that are in use under some setting."""
    taken = np.zeros((view.height, view.width), np.bool_)
    for phase in range(PERIOD):
        taken |= run.window(circuit.generations + phase, view) > 0
    for (x, y), (to_x, to_y) in circuit.tracks:
        for step in range(to_y - y + 1):
            _take(taken, view, Box(x + (step if to_x > x else -step), y + step, 1, 1).grown(1))
    for box in (circuit.probe, *(box for it in circuit.inputs for box in (it.gun, it.box))):
        _take(taken, view, box.grown(1))
    return taken


def _moved_clear(label: DiagramLabel, taken: NDArray[np.bool_], view: Box) -> DiagramLabel:
    """The label in the nearest place that covers least, which is then taken."""
    letters = len(label.text) + (1 if label.value is None else 4)
    width, height = min(round(_LETTER * letters), view.width), _LINE
    x, y = label.subject[0] - view.left, label.subject[1] - view.top
    left, top = max(0, int(x) - _REACH - width), max(0, int(y) - _REACH)
    near = taken[top : int(y) + _REACH, left : int(x) + _REACH + width]
    sums = np.pad(near.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    rows = sums[height:] - sums[:-height]
    covered = rows[:, width:] - rows[:, :-width]
    down, across = np.indices(covered.shape)
    distance = np.hypot(left + across + width / 2 - x, 1.5 * (top + down + height / 2 - y))
    best = np.unravel_index((_REACH * covered + distance).argmin(), covered.shape)
    box = Box(view.left + left + int(best[1]), view.top + top + int(best[0]), width, height)
    _take(taken, view, box.grown(1))
    return label._replace(at=(box.left + width / 2, box.top + height / 2))


def _take(taken: NDArray[np.bool_], view: Box, box: Box) -> None:
    left, top = box.left - view.left, box.top - view.top
    taken[max(0, top) : top + box.height, max(0, left) : left + box.width] = True
