"""Know when a build would change nothing: its inputs and its output are as the last one left them.

The record is one more result in the cache, so new code or a deleted cache sets it aside.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lifesim.errors import LifesimError
from lifesim.files import file_digest, write_atomically
from lifesim.jobs import cache
from lifesim.publish.config.assets import BESIDE_THE_PACKAGE, MODEL, shipped_path
from lifesim.publish.config.pattern_files import PatternFiles
from lifesim.publish.config.project import Project
from lifesim.publish.output.folder import holds_site
from lifesim.words.catalogue import BUILT_IN_LOCALES


class Report(NamedTuple):
    """What a build did."""

    pages: int
    size: int  # in bytes
    jobs_done: int
    jobs_reused: int
    warnings: list[str]  # what was passed over


class _Record(NamedTuple):
    patterns: list[str]  # each `pattern` that the site and its pages named
    inputs: str
    output: dict[str, str | None]
    report: Report


class _Stored(NamedTuple):
    facts: _Record
    files: Mapping[str, bytes] = {}


def last_report(project: Project) -> Report | None:
    """What the last build reported, if building again would give the same."""
    folder = project.cache / _key(project)
    if cache.stored_names(folder) is None:
        return None
    try:
        record = cache.CachedOutput[_Record](folder, ()).facts
        files = PatternFiles(project.site_file.parent)
        found = {text: files.find(text) for text in record.patterns}
        is_same = _digest(_inputs(project, found), found) == record.inputs
    except (LifesimError, OSError):  # the build will say what is wrong
        return None
    if not (is_same and holds_site(project.out, record.output)):
        return None
    report = record.report
    return report._replace(jobs_done=0, jobs_reused=report.jobs_done + report.jobs_reused)


def disk_time(project: Project) -> int:
    """Now, by the clock that dates files, which is coarser than ours."""
    write_atomically(mark := project.cache / "started", b"")
    return _changed_at(mark)


def record_build(
    project: Project,
    started: int,
    found: Mapping[str, list[str | Path]],
    output: Mapping[str, str | None],
    report: Report,
) -> None:
    """Keep the record of a build, unless an input changed while it ran."""
    try:
        inputs = _inputs(project, found)
        record = _Record([*found], _digest(inputs, found), dict(output), report)
        if max(_changed_at(it) for it in inputs if it.exists()) < started:
            cache.store(project.cache / _key(project), _Stored(record))
    except OSError:
        return  # the next build will do all the work


def _key(project: Project) -> str:
    """Warnings name files as they were typed, so that is part of it."""
    return cache.cache_key("build", str(project), str(Path.cwd()))


def _inputs(project: Project, found: Mapping[str, list[str | Path]]) -> list[Path]:
    home = project.site_file.parent
    folders = [
        home / "pages",
        home / "patterns",
        home / "locale",
        BUILT_IN_LOCALES,
        *project.template_folders,
        MODEL,
    ]
    return [
        project.site_file,
        *map(shipped_path, BESIDE_THE_PACKAGE),
        *(it for files in found.values() for it in files if isinstance(it, Path)),
        *(it for folder in folders for it in _within(folder, ())),
    ]


def _within(path: Path, above: tuple[str, ...]) -> Iterator[Path]:
    """Folders and hidden files too, as `publish` can name them."""
    yield path
    if path.is_dir() and (real := os.path.realpath(path)) not in above:
        for it in sorted(path.iterdir()):
            yield from () if it.name in (".git", "__pycache__") else _within(it, (*above, real))


def _digest(inputs: Iterable[Path], found: Mapping[str, list[str | Path]]) -> str:
    """Where a link leads decides whether its file is published."""
    files = [(str(it), it.is_symlink() and os.path.realpath(it), file_digest(it)) for it in inputs]
    return cache.fingerprint([files, [[*map(str, it)] for it in found.values()]])


def _changed_at(path: Path) -> int:
    return max(max(it.st_ctime_ns, it.st_mtime_ns) for it in (path.stat(), path.lstat()))
