"""Decide when the preview keeps the results of an author's code, and when it stops that code."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lifesim.publish.config.project import Project
from lifesim.publish.language.code.inputs import source_files
from lifesim.publish.language.code.site_code import SiteCode

Stamps = dict[Path, tuple[int, int]]  # each file's date and size
_MARKDOWN = (".md", ".markdown")
_SOURCE_SUFFIXES = (*_MARKDOWN, ".py", ".toml")  # any other file may be written by the code itself


class BuildSuperseded(BaseException):
    """The author saved again while their code was running. No page may catch this."""


class KeptResults:
    """Keeps results for as long as nothing but Markdown changes in the site's folder."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.code = SiteCode(project)  # of the last build that was tried
        self.are_valid = False  # whether only Markdown has changed since the last build
        self.are_reused = False  # whether this build may show a result from an earlier one
        self._stamps: Stamps = {}
        self._code_ran = False
        self._written_by_code: Stamps = {}

    @contextmanager
    def building(self) -> Iterator[None]:
        """Decide whether the kept results are still valid, for the build in the block."""
        before, self._stamps = self._stamps, self._read_stamps()
        changed = _changed_files(before, self._stamps)
        self.are_valid = not any(
            path.suffix not in _MARKDOWN or path in self.code.input_files for path in changed
        )
        self.are_reused = self.are_valid and (self.are_reused or self.code.uses_session)
        self._code_ran, self._written_by_code = False, {}
        try:
            yield
        finally:
            if self._code_ran:  # what it wrote must not make it run again, for ever
                after = self._read_stamps()
                for path in _changed_files(self._stamps, after):
                    if not self._is_source(path):
                        self._written_by_code[path] = self._stamps[path] = after.get(path, (0, 0))

    def new_code(self) -> SiteCode:
        """Return the SiteCode for a whole build."""
        self.code = SiteCode(self._project, self.code.session if self.are_valid else "")
        return self.code

    def stop_if_saved(self) -> None:
        """Raise if the author has saved since the build began. Called while their code runs."""
        self._code_ran = True
        if any(map(self._is_source, _changed_files(self._stamps, self._read_stamps()))):
            raise BuildSuperseded

    def code_wrote(self, paths: Collection[Path]) -> bool:
        """Return whether these files are just as the author's code left them in the last build."""
        return all(self._written_by_code.get(path) == _stamp(path) for path in paths)

    def _is_source(self, path: Path) -> bool:
        return path.suffix in _SOURCE_SUFFIXES or path in self.code.input_files

    def _read_stamps(self) -> Stamps:
        if not self._project.run_code:
            return {}
        cache = self._project.cache.resolve()
        files = source_files(self.code.home)
        return {path: _stamp(path) for path in files if not path.is_relative_to(cache)}


def _stamp(path: Path) -> tuple[int, int]:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return 0, 0


def _changed_files(before: Stamps, after: Stamps) -> list[Path]:
    paths = before.keys() | after.keys()
    return [path for path in paths if before.get(path, (0, 0)) != after.get(path, (0, 0))]
