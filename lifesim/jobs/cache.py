"""Finished work, kept under a hash of its inputs and of the code that did it."""

import json
import re
import shutil
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from datetime import date
from functools import cache, cached_property
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from lifesim.errors import LifesimError
from lifesim.files import digest, write_atomically
from lifesim.jobs.serialization import dumps, loads

Facts = TypeVar("Facts", covariant=True)
_LIBRARIES = """numpy matplotlib pillow imageio jinja2 markdown-it-py mdit-py-plugins linkify-it-py
pygments math-core anyascii resvg-py
python-sat""".split()  # noqa: SIM905 (they change the bytes)
_RECORD_FILE, _FACTS_FILE = "record", "facts"
_PLAIN_NAME = re.compile(r"[^/\\:\0]+")
_PACKAGE = Path(__file__).parents[1]


class JobOutput(Protocol[Facts]):
    """What a job returns: files by name, and a value that `serialization.dumps` can write."""

    @property
    def files(self) -> Mapping[str, bytes]: ...

    @property
    def facts(self) -> Facts: ...


@dataclass(frozen=True)
class CachedOutput(Generic[Facts]):
    """A job's output, as it lies in the cache."""

    folder: Path
    names: tuple[str, ...]

    @property
    def files(self) -> dict[str, Path]:
        """Each file by its name."""
        return {name: self.folder / name for name in self.names}

    @cached_property
    def facts(self) -> Facts:
        """The job's value, read when it is first needed."""
        try:
            facts: Facts = loads((self.folder / _FACTS_FILE).read_bytes())
        except ValueError:  # and yet its checksum is right
            raise LifesimError(f"lifesim did not write {self.folder}; delete it") from None
        return facts


@dataclass(frozen=True)
class Job(Generic[Facts]):
    """A call whose result depends on its arguments alone."""

    make: Callable[..., JobOutput[Facts]]
    arguments: tuple[Any, ...]
    batch: Hashable = None  # jobs that name the same batch go to one worker, in order
    runs_user_code: bool = False  # if so, it runs in a separate pool of workers

    @cached_property
    def key(self) -> str:
        """The name of the job's folder in the cache."""
        return cache_key(self.make.__qualname__, self.arguments)


def cache_key(*inputs: object) -> str:
    """Return the name of the folder for what this version of the code makes of the inputs."""
    return fingerprint([_code_digest(), *inputs])[:32]


def fingerprint(value: object) -> str:
    """Return a hash of a plain or frozen value, which is the same in every process."""
    return digest(json.dumps(value, default=_hashable_form).encode())


def store(folder: Path, output: JobOutput[object]) -> None:
    """Save a job's output. The record of checksums goes last, so only finished work has one."""
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
    elif folder.exists():
        shutil.rmtree(folder)  # a copied cache could hold links to anywhere
    folder.mkdir()
    files = {**output.files, _FACTS_FILE: dumps(output.facts)}
    for name, data in files.items():
        write_atomically(folder / name, data)
    record = json.dumps({name: digest(data) for name, data in files.items()}).encode()
    write_atomically(folder / _RECORD_FILE, digest(record).encode() + b"\n" + record)


def stored_names(folder: Path) -> tuple[str, ...] | None:
    """Return the names of a job's files, or None if any of its output is missing or damaged."""
    try:
        checksum, _, record = _read_cached_file(folder, _RECORD_FILE).partition(b"\n")
        if checksum != digest(record).encode():
            return None
        digests = dict(json.loads(record))
        if any(
            digest(_read_cached_file(folder, name)) != digests[name]
            for name in {*digests, _FACTS_FILE}
        ):
            return None
    except (OSError, ValueError, TypeError, KeyError):
        return None
    return tuple(name for name in digests if name != _FACTS_FILE)


def prune(cache_folder: Path, keep: set[str]) -> None:
    """Remove the results that no job asked for."""
    for folder in cache_folder.iterdir():
        if re.fullmatch("[0-9a-f]{32}", folder.name) and folder.name not in keep:
            shutil.rmtree(folder, ignore_errors=True)


def _read_cached_file(folder: Path, name: str) -> bytes:
    """Read a file that truly lies in the folder, so that no record can get another published."""
    path = folder / name
    if not _PLAIN_NAME.fullmatch(name) or folder.is_symlink() or path.is_symlink():
        raise ValueError(f"{path} is not a file of the cache")
    return path.read_bytes()


def _hashable_form(value: Any) -> Any:
    """Return a JSON value that stands for a dataclass, a date, a frozenset or a buffer."""
    if is_dataclass(value):
        compared = (getattr(value, field.name) for field in fields(value) if field.compare)
        return [type(value).__name__, *compared]
    if isinstance(value, date):
        return ["date", value.isoformat()]
    return sorted(value) if isinstance(value, frozenset) else digest(bytes(value))


@cache
def _code_digest() -> str:
    return " ".join([source_digest(), *map(version, _LIBRARIES)])


@cache
def source_digest() -> str:
    """Return a hash of the package's code and data, ignoring line ends, which git may change."""
    files = [*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("patterns/**/*.rle")]
    texts = (path.read_text("utf-8") for path in sorted(files, key=Path.as_posix))
    return sha256("\0".join(texts).encode()).hexdigest()
