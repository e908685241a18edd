"""Patterns of glider guns and eaters that compute a formula."""

from lifesim.analysis.circuits.circuit import (
    BuiltCircuit,
    all_settings,
    build_circuit,
    parse_setting,
    truth_table,
)

__all__ = ["BuiltCircuit", "all_settings", "build_circuit", "parse_setting", "truth_table"]
