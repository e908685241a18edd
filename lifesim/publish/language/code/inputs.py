"""The files and packages that decide whether a call's result may be reused."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

from lifesim.errors import LifesimError
from lifesim.files import file_digest, files_under, is_junk_file
from lifesim.jobs.cache import fingerprint
from lifesim.publish.config.project import MANIFEST

_NOT_SOURCES = (MANIFEST, "pyvenv.cfg", "conda-meta")  # what such a folder holds


def is_source_folder(folder: Path) -> bool:
    """Return False for a built site, a Python environment or node_modules."""
    is_marked = any(os.path.lexists(folder / mark) for mark in _NOT_SOURCES)
    return not is_marked and folder.name != "node_modules"


def source_files(home: Path) -> Iterator[Path]:
    """Yield the author's files in the site's folder, at any depth."""
    seen: set[str] = set()
    for folder, folders, names in os.walk(home, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen or not (Path(folder) == home or is_source_folder(Path(folder))):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_junk_file(name))
        yield from (Path(folder, name) for name in sorted(names) if not is_junk_file(name))


def python_files(home: Path) -> list[Path]:
    """Return the site's Python files."""
    return [path for path in source_files(home) if path.suffix == ".py"]


def input_files(home: Path, globs: Iterable[str]) -> list[Path]:
    """Return the files that an `inputs` key names. A folder stands for all that is in it."""
    files: list[Path] = []
    for text in globs:
        names = glob.glob(text, root_dir=home, recursive=True)  # noqa: PTH207 (it may be absolute)
        if not names:
            raise LifesimError(f"inputs: no file matches {text!r}; paths start at the site file")
        for path in sorted(home / name for name in names):
            files += files_under(path).values() if path.is_dir() else [path]
    return files


def inputs_digest(home: Path, globs: Iterable[str]) -> str:
    """Hash the site's Python files, and the files that an `inputs` key names."""
    files = [*python_files(home), *input_files(home, globs)]
    return fingerprint([(str(path), file_digest(path)) for path in files])


def packages_digest() -> str:
    """Hash this Python and its packages. A package's RECORD has a hash of each of its files."""
    packages = [f"{package.version} {package.read_text('RECORD')}" for package in distributions()]
    return fingerprint([sys.version, os.environ.get("PYTHONPATH"), sorted(packages)])
