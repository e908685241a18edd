"""`rewind` and `find`: search for a pattern's past, or for a pattern that repeats."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from lifesim.analysis.search import Answer, FindQuestion, RewindQuestion, search
from lifesim.analysis.search.cnf import Cnf
from lifesim.api.operation import (
    Progress,
    Request,
    Result,
    library_function,
    local,
    path_option,
    progress_bar,
)
from lifesim.api.pattern import Pattern
from lifesim.errors import LifesimError
from lifesim.files import AnyPath, expand_path, require_folder_for, write_atomically
from lifesim.words.searches import search_verdict

_PROGRESS = "Searching: {n:,} of at most {total:,} conflicts {bar:24} {elapsed}"
_FORMULAS = {
    "question": "it can be satisfied just if the search has an answer",
    "orphan": "it can be satisfied just if the pattern's box has a parent",
    "better": "it can be satisfied just if an answer beats the one that was found",
}


@dataclass(frozen=True, kw_only=True)
class _SearchRequest(Request[Answer, "Search"]):
    saves = "write what is found: .rle, .mc or .cells"

    dimacs: Annotated[
        AnyPath | None, path_option("write the formula, for another solver", "FILE")
    ] = local()
    progress: Progress = local(False)

    def compute(self) -> Answer:
        assert isinstance(self, RewindQuestion | FindQuestion)
        files = _prepare_formula_files(expand_path(self.dimacs)) if self.dimacs else {}

        def write(name: str, formula: Cnf) -> None:
            if files:
                write_atomically(
                    files[name], formula.dimacs(f"lifesim: {_FORMULAS[name]}").encode()
                )

        with progress_bar(self.progress, self.budget, _PROGRESS) as bar:
            return search(self, bar.update, write)

    def result(self, *data: Answer) -> "Search":
        assert isinstance(self, RewindRequest | FindRequest)
        return Search(self, *data)


@dataclass(frozen=True)
class RewindRequest(RewindQuestion, _SearchRequest):
    """Find a pattern that becomes exactly the given one, or prove that there is none."""

    name = "rewind"


@dataclass(frozen=True)
class FindRequest(FindQuestion, _SearchRequest):
    """Find a still life, an oscillator or a spaceship in a box, or prove that there is none."""

    name = "find"


class Search(Result[RewindRequest | FindRequest, Answer]):
    """The answer of `lifesim.rewind` or `lifesim.find`.

    `outcome` is "found", "none" (proved, within the bounds that `verdict` states) or "undecided".
    `conflicts` is how much of the budget it took.
    """

    @property
    def pattern(self) -> Pattern | None:
        """What was found. An undecided search for the fewest or most cells has its best so far."""
        return None if self.data.cells is None else Pattern(self.data.cells, self.rule)

    @property
    def population(self) -> int | None:
        """The number of cells in `pattern`."""
        return None if self.data.cells is None else len(self.data.cells)

    @property
    def rle(self) -> str | None:
        """The pattern that was found, as RLE text."""
        return self.pattern.to_rle() if self.pattern else None

    @property
    def rule(self) -> str:
        """The rule that was searched."""
        return str(self.request.searched_rule)

    @property
    def orphan(self) -> bool:
        """Whether the pattern to rewind was proved to be a Garden of Eden."""
        return self.data.box_has_parent is False

    @property
    def verdict(self) -> str:
        """The outcome in words, with the bounds that it holds within."""
        return search_verdict(self.request, self.outcome, self.population, self.data.box_has_parent)

    def undecided(self) -> list[str]:
        """Return the names of the facts that are neither proved nor disproved."""
        names = ["pattern", "cells", "population", "rle"] if self.outcome == "undecided" else []
        if self.data.cells is None and self.data.box_has_parent is None:
            names.append("orphan")
        return names

    def summary(self) -> dict[str, Any]:
        keys = ["outcome", "population", "rle", "verdict", "rule", "conflicts"]
        if isinstance(self.request, RewindQuestion):
            keys.append("orphan")
        return {key: getattr(self, key) for key in keys}

    def report(self) -> list[str]:
        lines = [self.verdict.replace("×", "x")]
        if self.pattern:
            lines += ["  " + "".join(".O"[cell] for cell in row) for row in self.pattern.to_array()]
        if self.outcome == "undecided":
            lines.append("A larger --budget may tell.")
        if self.request.dimacs:
            files = _formula_files(expand_path(self.request.dimacs)).values()
            lines += [f"Wrote a formula as {path}" for path in files if path.is_file()]
        return lines

    def save_and_report(self, path: Path) -> str:
        if not self.pattern:
            return "There is no pattern to save."
        self.pattern.save(path)
        return f"Saved the pattern as {path}"

    def __bool__(self) -> bool:
        raise LifesimError(
            'a search is neither true nor false; test its outcome, as in outcome == "found"'
        )

    def __repr__(self) -> str:
        return f"<Search: {self.verdict}>"


rewind, find = library_function(RewindRequest), library_function(FindRequest)


def _formula_files(first: Path) -> dict[str, Path]:
    """Return where each of a search's formulas goes."""
    files = {name: first.parent / f"{first.stem}-{name}{first.suffix}" for name in _FORMULAS}
    return files | {"question": first}


def _prepare_formula_files(first: Path) -> dict[str, Path]:
    """Remove an earlier search's proofs. Refuse to replace a file that holds anything else."""
    require_folder_for(first)
    files = _formula_files(first)
    earlier = [path for path in files.values() if path.is_file() and path.stat().st_size]
    for path in earlier:
        with path.open("rb") as file:
            if file.read(10) != b"c lifesim:":
                raise LifesimError(
                    f"cannot write {path}: that file holds something other than a search's "
                    "formula; choose another name, or remove it first"
                )
    for path in {*earlier} - {first}:  # or it would pass for a proof about this search
        path.unlink()
    return files
