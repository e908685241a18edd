"""Turn a table, from a site file or front matter, into the runs or the survey that it asks for."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import TypeVar

from anyascii import anyascii

from lifesim.api.survey import SurveyRequest
from lifesim.core import limits
from lifesim.core.rule import parse_rule
from lifesim.core.spec import RunSpec, parse_size
from lifesim.drawing.camera import require_picturable
from lifesim.drawing.film_options import FilmOptions
from lifesim.errors import LifesimError, TooLargeToStep
from lifesim.options import given_options
from lifesim.patterns.pattern_file import PatternFile
from lifesim.patterns.placement import make_spec
from lifesim.patterns.reader import parse_pattern
from lifesim.patterns.run_options import RunOptions
from lifesim.publish.config.mistakes import Mistakes, Place
from lifesim.publish.config.pattern_files import PatternFiles
from lifesim.publish.config.schema import MAX_RUNS, RunTable, SharedKeys, SurveyTable

_MAX_SLUG_LENGTH = 60
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
TableType = TypeVar("TableType", bound=SharedKeys)


@dataclass(frozen=True)
class TableRun:
    """One of the runs that a table asks for."""

    place: Place
    table: RunTable
    spec: RunSpec
    film_options: FilmOptions
    file: Path | None


def runs_of_table(
    table: RunTable,
    patterns: Sequence[str | Path | RunSpec],
    files: PatternFiles,
    place: Place,
    mistakes: Mistakes,
) -> list[TableRun]:
    """Return a run for each pattern, or for a soup a run for each seed at each density."""
    table = _without_bad_values(table, place, mistakes)
    is_soup = patterns == ["soup"] and not table.cells
    for key in sorted({"seed", "density"} & table.model_fields_set):
        if patterns and not is_soup:
            mistakes.add(place, key, f"{key} is only for soups, not for a pattern")
    if table.cells and "pattern" in table.model_fields_set:
        mistakes.add(place, "cells", "give pattern or cells, but not both")
    if is_soup and len(table.density) * len(table.seed) > MAX_RUNS:
        mistakes.add(place, "", f"a site is limited to {MAX_RUNS:,} runs")
        return []
    starts = product(table.density, table.seed) if is_soup else [(RunSpec.density, RunSpec.seed)]
    film_options = _film_options(table, place, mistakes)
    runs = []
    for pattern, (density, seed) in product(patterns, starts):
        with mistakes.catch(place, "cells" if table.cells else "pattern"):
            start = parse_pattern(table.cells.encode()) if table.cells else pattern
            file = pattern if isinstance(pattern, Path) else None
            try:
                spec = _make_run_spec(start, table, density, seed)
            except LifesimError:
                if not file or not files.is_glob(table.pattern):
                    raise
                if not (reason := _why_file_fails(file, table)):
                    raise
                files.skipped[file] = reason
                continue
            with mistakes.catch(place, "flip"):
                spec = spec.flipped(table.flip)
            if spec.grid and not spec.is_steppable:
                most = f"generations must be at most {limits.MAX_GENERATIONS:,} on a grid"
                further = "only a timelapse on the plane goes further"
                mistakes.add(place, "generations", f"{most}; {further}")
                break
            runs.append(TableRun(place, table, spec, film_options, file))
    return runs


def survey_of_table(table: SurveyTable, place: Place, mistakes: Mistakes) -> SurveyRequest | None:
    """Return the survey that a table asks for, or None after a mistake."""
    table = _without_bad_values(table, place, mistakes)
    with mistakes.catch(place):
        return SurveyRequest(**given_options(table, SurveyRequest))
    return None


def _make_run_spec(
    start: str | Path | PatternFile | RunSpec, table: RunTable, density: float, seed: int
) -> RunSpec:
    if isinstance(start, RunSpec):
        size, edges, last = table.size, table.edges, table.generations
        spec = RunOptions(start, size=size, edges=edges, rule=table.rule, generations=last).spec
        require_picturable(spec)
        return spec
    last = table.generations
    try:
        spec = make_spec(start, table.size, density, seed, last, table.edges, table.rule)
    except TooLargeToStep:
        spec = make_spec(
            start, generations=last, edges="plane", rule=table.rule, for_timelapse=True
        )
    require_picturable(spec)
    return spec


def _why_file_fails(file: Path, table: RunTable) -> str:
    """Return why a file does not run even by itself, or "" if the mistake is in its table."""
    try:
        _make_run_spec(
            file, RunTable.model_validate({"rule": table.rule}), RunSpec.density, RunSpec.seed
        )
    except LifesimError as error:
        return str(error).removeprefix(f"{file}: ")
    return ""


def _film_options(table: RunTable, place: Place, mistakes: Mistakes) -> FilmOptions:
    """Return the film's options. They are added one by one, so each mistake gets its own line."""
    film_options = FilmOptions()
    for key, value in given_options(table, FilmOptions).items():
        with mistakes.catch(place, key):
            film_options = replace(film_options, **{key: value})
    return film_options


def _without_bad_values(table: TableType, place: Place, mistakes: Mistakes) -> TableType:
    """Check each value alone, so that all the bad ones are reported at their own lines."""
    checks: dict[str, Callable[[str], object]] = {
        "size": parse_size,
        "rule": parse_rule,
        "edges": lambda edges: RunSpec(edges=edges.lower()),
        "slug": check_slug,
    }
    kept: dict[str, str | None] = {}
    for key, check in checks.items():
        kept[key] = SharedKeys.model_fields[key].default
        if value := getattr(table, key):
            with mistakes.catch(place, key):
                check(value)
                kept[key] = value.lower() if key == "edges" else value
    return table.model_copy(update=kept)


def slugify(title: str) -> str:
    """Return a slug for a title in any script."""
    words = re.findall("[a-z0-9]+", anyascii(title).lower().replace("'", ""))
    slug = "-".join(words)[:_MAX_SLUG_LENGTH].rstrip("-")
    if not slug:
        return hashlib.sha256(title.encode(errors="replace")).hexdigest()[:8]
    return f"{slug}-run" if _RESERVED_ON_WINDOWS.fullmatch(slug) else slug


def check_slug(slug: str) -> str:
    """Return a slug that the author chose. Raise unless it is safe as a folder's name."""
    is_plain = re.fullmatch(rf"[a-z0-9][a-z0-9_-]{{0,{_MAX_SLUG_LENGTH - 1}}}", slug)
    if not is_plain or _RESERVED_ON_WINDOWS.fullmatch(slug):
        raise LifesimError(
            f"the slug {slug!r} cannot be a folder's name; use small letters, digits and "
            f"hyphens, such as {slugify(slug)!r}"
        )
    return slug
