"""A circuit as a picture: its cells, where its streams may run, and labels that cover neither."""

import re
from dataclasses import dataclass
from math import ceil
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
_LETTER_WIDTH, _LINE_HEIGHT = 3.3, 8  # of a label, in cells, at the smallest scale
_REACH = 80  # cells from its subject within which a label is put
_GATES = {"not": later("NOT"), "and": later("AND"), "xor": later("XOR"), "or": later("OR")}

LabelKind = Literal["input", "gate", "output"]


class DiagramLabel(NamedTuple):
    """A word with a line to its subject. Places are in cells."""

    kind: LabelKind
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
        boxes = [circuit_input.box for circuit_input in self.circuit.inputs]
        tracks = self.circuit.tracks
        return [
            (start, end)
            for start, end in tracks
            if any(box.contains(np.array([end])).all() for box in boxes)
        ]


def draw_diagram(name: str, circuit: BuiltCircuit) -> Diagram:
    """Draw the circuit, with `name` on its output."""
    run, view = simulate(circuit.spec), circuit.bounds.grown(_MARGIN)
    generation = ceil(circuit.generations / PERIOD) * PERIOD
    cells = run.cells(generation)
    script = {
        "cells": cells.tolist(),
        "period": PERIOD,
        "probe": circuit.probe,
        "inputs": [circuit_input._asdict() for circuit_input in circuit.inputs],
    }
    path = sketch_cells(cells, Box(0, 0, view.width, view.height))["path"]
    return Diagram(
        name, circuit, generation, view, path, _place_labels(name, circuit, run, view), script
    )


def _place_labels(
    name: str, circuit: BuiltCircuit, run: Recording, view: Box
) -> tuple[DiagramLabel, ...]:
    def label_on(box: Box, kind: LabelKind, text: str, value: int | None = None) -> DiagramLabel:
        middle = box.left + box.width / 2, box.top + box.height / 2
        return DiagramLabel(kind, text, value, at=middle, subject=middle)

    labels = [label_on(switch.box, "input", switch.name, switch.value) for switch in circuit.inputs]
    labels.append(label_on(circuit.probe, "output", name, circuit.output))
    for gate in circuit.gates:
        labels.append(label_on(Box(*gate.at, 1, 1), "gate", str(_GATES[gate.operator])))
    occupied = _occupied_cells(circuit, run, view)
    return tuple(_place_label(label, occupied, view) for label in labels)


def _occupied_cells(circuit: BuiltCircuit, run: Recording, view: Box) -> NDArray[np.bool_]:
    """Return a mask of the cells of the view that are in use under some setting."""
    occupied = np.zeros((view.height, view.width), np.bool_)
    for phase in range(PERIOD):
        occupied |= run.window(circuit.generations + phase, view) > 0
    for (x, y), (to_x, to_y) in circuit.tracks:
        for step in range(to_y - y + 1):
            _occupy(occupied, view, Box(x + (step if to_x > x else -step), y + step, 1, 1).grown(1))
    _occupy(occupied, view, circuit.probe.grown(1))
    for switch in circuit.inputs:
        _occupy(occupied, view, switch.gun.grown(1))
        _occupy(occupied, view, switch.box.grown(1))
    return occupied


def _place_label(label: DiagramLabel, occupied: NDArray[np.bool_], view: Box) -> DiagramLabel:
    """Return the label in the nearest place that covers least, and mark that place occupied."""
    letters = len(label.text) + (1 if label.value is None else 4)
    width = min(round(_LETTER_WIDTH * letters), view.width)
    height = _LINE_HEIGHT
    x, y = label.subject[0] - view.left, label.subject[1] - view.top
    left = max(0, int(x) - _REACH - width)
    top = max(0, int(y) - _REACH)
    near = occupied[top : int(y) + _REACH, left : int(x) + _REACH + width]
    # A summed-area table gives the occupied cells under the label at every position.
    sums = np.pad(near.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    rows = sums[height:] - sums[:-height]
    covered = rows[:, width:] - rows[:, :-width]
    down, across = np.indices(covered.shape)
    distance = np.hypot(left + across + width / 2 - x, 1.5 * (top + down + height / 2 - y))
    best = np.unravel_index((_REACH * covered + distance).argmin(), covered.shape)
    box = Box(view.left + left + int(best[1]), view.top + top + int(best[0]), width, height)
    _occupy(occupied, view, box.grown(1))
    return label._replace(at=(box.left + width / 2, box.top + height / 2))


def _occupy(occupied: NDArray[np.bool_], view: Box, box: Box) -> None:
    left, top = box.left - view.left, box.top - view.top
    occupied[max(0, top) : top + box.height, max(0, left) : left + box.width] = True
