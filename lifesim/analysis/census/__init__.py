"""The census: a settled grid split into objects, and their count."""

from lifesim.analysis.census.ash import Ash, commonest_first, split_into_objects, take_census

__all__ = ["Ash", "commonest_first", "split_into_objects", "take_census"]
