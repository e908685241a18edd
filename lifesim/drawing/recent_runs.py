"""The last few runs that were drawn."""

from functools import lru_cache

from lifesim.core.recording import Recording, simulate
from lifesim.core.spec import RunSpec


@lru_cache(maxsize=3)
def cached_recording(spec: RunSpec) -> Recording:
    """The run, simulated once for all the figures that a worker draws of it."""
    return simulate(spec)
