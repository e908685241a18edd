"""Notice when anything that a site is built from changes."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

import watchfiles

from lifesim.files import is_junk_file
from lifesim.publish.config.project import Project
from lifesim.publish.language.code.inputs import is_source_folder

_NAMED_PATTERN = re.compile(rb"""\bpattern\s*=\s*["']([^"'\n\0]+)""")
_MAX_LINKS = 40  # in a chain, as on Linux


class Watcher:
    """Watches the site file's folder, the templates, and whatever they lead to."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources: list[Path] = []
        self._home = project.site_file.parent.resolve()
        caches = project.cache.parent.resolve()
        own_cache = project.cache.resolve() if self._home.is_relative_to(caches) else caches
        self._written = [project.out.resolve(), own_cache]
        self._folders: set[Path] = set()  # any change in these counts
        self._files: set[Path] = set()  # and a change to these, but not to their neighbours

    def follow(self, sources: Iterable[Path]) -> None:
        """Watch what a build has read, too."""
        self._sources = list(sources)

    def changes(self) -> Iterator[set[Path] | None]:
        """Yield the files that changed, or None if any may have, as at the start.

        A change that is made during a build is not missed.
        """
        watched, needs_full_build = self._scan(), True
        while True:
            with suppress(FileNotFoundError):  # a folder went away before it could be watched
                for changed in watchfiles.watch(
                    *watched,
                    watch_filter=lambda _, path: self._matters(Path(path)),
                    recursive=False,
                    step=15,
                    rust_timeout=30,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                ):
                    if not (needs_full_build or changed):
                        continue
                    paths = _lasting_changes(changed)
                    # A saved page adds no folder, so it need not wait for them all to be listed.
                    are_pages = not needs_full_build and all(
                        path.suffix == ".md" and path.is_file() for path in paths
                    )
                    if not are_pages and (
                        self._scan() != watched or self._was_folder_replaced(changed)
                    ):
                        break  # watch the new folders first, and then build
                    sources = self._sources
                    yield None if needs_full_build else paths
                    may_be_stale = are_pages or self._sources != sources
                    needs_full_build = may_be_stale and self._scan() != watched
            watched, needs_full_build = self._scan(), True

    def _was_folder_replaced(self, changed: set[tuple[watchfiles.Change, str]]) -> bool:
        """Return whether a folder was replaced by another of its name, which is not watched."""
        return any(kind == kind.added and Path(path) in self._folders for kind, path in changed)

    def _matters(self, path: Path) -> bool:
        if any(
            path.is_relative_to(folder) or folder.is_relative_to(path) for folder in self._written
        ):
            return False
        return path in self._files or (path.parent in self._folders and not is_junk_file(path.name))

    def _scan(self) -> set[Path]:
        """Find the files and folders that matter now. Return the folders to watch for them."""
        self._folders, self._files = set(), set()
        project = self._project
        for path in [self._home, project.site_file, *project.template_folders, *self._sources]:
            self._add(path)
        # A build that fails does not say what it read, so the patterns that it names are sought.
        for path in [project.site_file, *(self._home / "pages").rglob("*.md")]:
            with suppress(OSError):
                for name in _NAMED_PATTERN.findall(path.read_bytes()):
                    parts = Path(name.decode(errors="replace")).parts
                    plain = takewhile(lambda part: not set(part) & set("*?["), parts)
                    self._add(self._home.joinpath(*plain))
        return self._folders | {file.parent for file in self._files if file.parent.is_dir()}

    def _add(self, path: Path) -> None:
        """Add a file or a whole folder, and each link on the way to it."""
        with suppress(OSError, RuntimeError):  # the build reports what cannot be read
            for _ in range(_MAX_LINKS):
                path = Path(os.path.normpath(path.parent.resolve() / path.name))
                if not path.is_dir() or path.is_symlink():
                    self._files.add(path)
                if not path.is_symlink():
                    break
                path = path.parent / path.readlink()
            if path.is_dir() and path not in self._folders and self._holds_sources(path):
                self._folders.add(path)
                for entry in os.scandir(path):
                    if (entry.is_symlink() or entry.is_dir()) and not is_junk_file(entry.name):
                        self._add(Path(entry))

    def _holds_sources(self, folder: Path) -> bool:
        return folder == self._home or (is_source_folder(folder) and folder not in self._written)


def _lasting_changes(changed: set[tuple[watchfiles.Change, str]]) -> set[Path]:
    """Return the changed paths, without those that an editor made and removed as it saved."""
    paths = {path for _, path in changed}
    temporary = {path for kind, path in changed if kind == kind.added and not os.path.lexists(path)}
    lasting = paths - temporary
    return {*map(Path, lasting or paths)}
