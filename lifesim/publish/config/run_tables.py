"""From one table, in a site file or in front matter, to the runs or the survey that it asks for."""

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

EntryType = TypeVar("EntryType", bound=SharedKeys)


@dataclass(frozen=True)
class TableRun:
    """One of the runs that a table asks for."""

    place: Place
    entry: RunTable
    spec: RunSpec
    shot: FilmOptions
    file: Path | None


def runs_of_table(
    entry: RunTable,
    patterns: Sequence[str | Path | RunSpec],
    files: PatternFiles,
    place: Place,
    mistakes: Mistakes,
) -> list[TableRun]:
    """A run for each pattern, or for a soup one for each seed at each density."""
    entry = _without_bad_values(entry, place, mistakes)
    is_soup = patterns == ["soup"] and not entry.cells
    for key in sorted({"seed", "density"} & entry.model_fields_set):
        if patterns and not is_soup:
            mistakes.add(place, key, f"{key} is only for soups, not for a pattern")
    if entry.cells and "pattern" in entry.model_fields_set:
        mistakes.add(place, "cells", "give pattern or cells, but not both")
    if is_soup and len(entry.density) * len(entry.seed) > MAX_RUNS:
        mistakes.add(place, "", f"a site is limited to {MAX_RUNS:,} runs")
        return []
    starts = product(entry.density, entry.seed) if is_soup else [(RunSpec.density, RunSpec.seed)]
    shot, runs = _shot(entry, place, mistakes), []
    for pattern, (density, seed) in product(patterns, starts):
        with mistakes.catching(place, "cells" if entry.cells else "pattern"):
            start = parse_pattern(entry.cells.encode()) if entry.cells else pattern
            file = pattern if isinstance(pattern, Path) else None
            try:
                spec = _spec(start, entry, density, seed)
            except LifesimError:
                if not (file and files.is_glob(entry.pattern) and (why := _why_not(file, entry))):
                    raise
                files.passed_over[file] = why
                continue
            with mistakes.catching(place, "flip"):
                spec = spec.flipped(entry.flip)
            if spec.grid and not spec.is_steppable:
                most = f"generations must be at most {limits.MAX_GENERATIONS:,} on a grid"
                further = "only a timelapse on the plane goes further"
                mistakes.add(place, "generations", f"{most}; {further}")
                break
            runs.append(TableRun(place, entry, spec, shot, file))
    return runs


def survey_of_table(entry: SurveyTable, place: Place, mistakes: Mistakes) -> SurveyRequest | None:
    """Return the survey that a table asks for, or None after a mistake."""
    entry = _without_bad_values(entry, place, mistakes)
    with mistakes.catching(place):
        return SurveyRequest(**given_options(entry, SurveyRequest))
    return None


def _spec(
    start: str | Path | PatternFile | RunSpec, entry: RunTable, density: float, seed: int
) -> RunSpec:
    if isinstance(start, RunSpec):
        size, edges, last = entry.size, entry.edges, entry.generations
        spec = RunOptions(start, size=size, edges=edges, rule=entry.rule, generations=last).spec
        require_picturable(spec)
        return spec
    last = entry.generations
    try:
        spec = make_spec(start, entry.size, density, seed, last, entry.edges, entry.rule)
    except TooLargeToStep:
        spec = make_spec(
            start, generations=last, edges="plane", rule=entry.rule, for_timelapse=True
        )
    require_picturable(spec)
    return spec


def _why_not(file: Path, entry: RunTable) -> str:
    """Why a file does not run even as it stands. If it does, the mistake is in its table."""
    try:
        _spec(file, RunTable.model_validate({"rule": entry.rule}), RunSpec.density, RunSpec.seed)
    except LifesimError as error:
        return str(error).removeprefix(f"{file}: ")
    return ""


def _shot(entry: RunTable, place: Place, mistakes: Mistakes) -> FilmOptions:
    """The film's options. Each joins those before it, so a bad one is reported at its own line."""
    shot = FilmOptions()
    for key, value in given_options(entry, FilmOptions).items():
        with mistakes.catching(place, key):
            shot = replace(shot, **{key: value})
    return shot


def _without_bad_values(entry: EntryType, place: Place, mistakes: Mistakes) -> EntryType:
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
        if value := getattr(entry, key):
            with mistakes.catching(place, key):
                check(value)
                kept[key] = value.lower() if key == "edges" else value
    return entry.model_copy(update=kept)


_MAX_LENGTH = 60
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def slugify(title: str) -> str:
    """A slug for a title in any script."""
    words = re.findall("[a-z0-9]+", anyascii(title).lower().replace("'", ""))
    slug = "-".join(words)[:_MAX_LENGTH].rstrip("-")
    if not slug:
        return hashlib.sha256(title.encode(errors="replace")).hexdigest()[:8]
    return f"{slug}-run" if _RESERVED_ON_WINDOWS.fullmatch(slug) else slug


def check_slug(slug: str) -> str:
    """A slug that the author chose, if it is safe as a folder name."""
    is_plain = re.fullmatch(rf"[a-z0-9][a-z0-9_-]{{0,{_MAX_LENGTH - 1}}}", slug)
    if not is_plain or _RESERVED_ON_WINDOWS.fullmatch(slug):
        raise LifesimError(
            f"the slug {slug!r} cannot be a folder's name; use small letters, digits and "
            f"hyphens, such as {slugify(slug)!r}"
        )
    return slug
