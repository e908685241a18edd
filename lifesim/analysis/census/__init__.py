"""The census: a settled grid split into objects, and their count."""

from lifesim.analysis.census.ash import Ash, census_of, commonest_first, take_census

__all__ = ["Ash", "census_of", "commonest_first", "take_census"]
