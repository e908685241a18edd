"""Patterns of glider guns and eaters that compute a formula."""

from lifesim.analysis.circuits.building import (
    BuiltCircuit,
    build_circuit,
    read_setting,
    settings,
    truth_table,
)

__all__ = ["BuiltCircuit", "build_circuit", "read_setting", "settings", "truth_table"]
