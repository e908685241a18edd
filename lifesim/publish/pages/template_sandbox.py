"""HTML templates can read what they are given. A copied site's cannot touch the computer."""

from fractions import Fraction
from types import ModuleType
from typing import Any

from jinja2 import Environment
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from lifesim.jobs.runner import JobRunner
from lifesim.publish.config.pattern_files import PatternFiles
from lifesim.publish.language.evaluate.evaluation import Evaluation

_PLAIN = (str, int, float, Fraction, list, tuple, dict, set, frozenset, range)
_MACHINERY = (ModuleType, Environment, Context, JobRunner, Evaluation, PatternFiles)
_OF_ARRAYS = {"tolist", "item", "min", "max", "sum", "mean", "any", "all"}


class TemplateSandbox(SandboxedEnvironment):
    """Jinja's own sandbox allows any public method, such as a path's `write_text`."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Allow data, and the methods of plain values, of Jinja's helpers and of our results."""
        if isinstance(value, _MACHINERY) or not super().is_safe_attribute(obj, attr, value):
            return False
        if not callable(value) or isinstance(obj, _PLAIN):
            return True
        if attr == "save":  # our name for writing a file
            return False
        home = getattr(value, "__module__", None) or ""
        return home.startswith(("lifesim.", "jinja2.")) or attr in _OF_ARRAYS
