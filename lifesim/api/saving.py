"""What `save` does for a pattern or a run."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from lifesim import words
from lifesim.analysis.timelapse import DEFAULT_FRAMES, Sampling, Timelapse
from lifesim.api.paths import kind_to_save
from lifesim.api.sources import file_of
from lifesim.core.options import options_of
from lifesim.core.pattern import Pattern, spec_of
from lifesim.core.run import Run
from lifesim.core.spec import RunSpec
from lifesim.drawing.data_files import json_file
from lifesim.drawing.shot import Shot
from lifesim.errors import LifesimError, nearest
from lifesim.figures.chart import Chart
from lifesim.figures.film import Film
from lifesim.figures.still import Still
from lifesim.figures.timelapse import TimelapseFigure
from lifesim.files import AnyPath, path_of, require_folder_for, write_whole
from lifesim.patterns.export import export, export_tree
from lifesim.patterns.export import export_pattern as export_pattern
from lifesim.patterns.saving import require_replaceable, save_pattern

# What each kind of file takes. A pattern file takes a generation.
_OPTIONS = {
    ".gif": tuple(options_of(Shot)),
    ".png": tuple(options_of(Still)),
    ".svg": tuple(name for name in options_of(Chart) if name != "labels"),
    ".csv": (),
    ".json": (),
}
_OF_TIMELAPSES = (".gif", ".png", ".svg")


def save_run(run: Run, path: AnyPath, generation: int | None, options: Mapping[str, Any]) -> None:
    """Write a file of the kind that its name asks for."""
    require_folder_for(file := path_of(path))
    kind = kind_to_save(file, tuple(_OPTIONS))
    known = _OPTIONS.get(kind, ("generation",))
    for name in [*options, *["generation"] * (generation is not None)]:
        if name not in known:
            hint = nearest(name, known) or f"; it takes {words.listed(known) or 'none'}"
            raise LifesimError(f"a {kind} file has no option {name!r}{hint}")
    at = run.generations if generation is None else generation
    match kind:
        case ".gif":
            Film(run, **options).save(file)
        case ".png":
            Still(run, at, **options).save(file)
        case ".svg" | ".csv":
            Chart([run], **options).save(file)
        case ".json":
            write_whole(file, json_file(run.summary()))
        case _:
            save_pattern(file, export(run, at, kind), run.source_file)


def require_savable(save: Path | None, out: Path | None, pattern: str) -> None:
    """Refuse a file that a run of this pattern could not be saved as, before it is run."""
    if save:
        require_replaceable(save, file_of(pattern))
        require_folder_for(save, being_made=out)


def save_cells(pattern: Pattern, path: AnyPath) -> None:
    """Write a pattern file, or a picture."""
    require_folder_for(file := path_of(path))
    if (kind := kind_to_save(file, [".png"])) == ".png":
        write_whole(file, pattern_picture(pattern))
    else:
        save_pattern(file, export_pattern(pattern, kind))


def pattern_picture(pattern: Pattern) -> bytes:
    """The pattern as a PNG."""
    return Still(spec_of(pattern), window=pattern.bounds.grown(1)).file(".png")


def save_timelapse(lapse: Timelapse, path: AnyPath) -> None:
    """Write its last generation, or one of its pictures."""
    require_folder_for(file := path_of(path))
    if (kind := kind_to_save(file, _OF_TIMELAPSES)) in _OF_TIMELAPSES:
        timelapse_figure(lapse.spec, lapse.sampling).save(file)
    else:
        text = export_tree(lapse.last, lapse.spec.rule, lapse.spec.credit, lapse.generations, kind)
        save_pattern(file, text, lapse.source_file)


@lru_cache(maxsize=4)
def timelapse_figure(spec: RunSpec, sampling: Sampling) -> TimelapseFigure:
    """One step would make no film, so that gets the usual number."""
    steps = sampling if sampling.frames > 1 else replace(sampling, frames=DEFAULT_FRAMES)
    return TimelapseFigure(spec, steps)
