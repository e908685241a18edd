"""Search with a SAT solver for a pattern's past, or for a pattern that repeats."""

from lifesim.analysis.search.questions import FindQuestion, Question, RewindQuestion
from lifesim.analysis.search.solver import Answer, search

__all__ = ["Answer", "FindQuestion", "Question", "RewindQuestion", "search"]
