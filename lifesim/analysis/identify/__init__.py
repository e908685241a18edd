"""Say what a pattern is."""

from lifesim.analysis.identify.classify import DEFAULT_BUDGET, identify
from lifesim.analysis.identify.identity import Encounter, Identification

__all__ = ["DEFAULT_BUDGET", "Encounter", "Identification", "identify"]
