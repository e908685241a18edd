"""Find, hash and open a user's files, and write files so that a failure loses nothing."""

import hashlib
import os
import re
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO
from unicodedata import normalize

from lifesim.errors import LifesimError

AnyPath = str | os.PathLike[str]

_JUNK = re.compile(
    r"\..*|~\$.*|#.*#|.*~|.*\.(bak|orig|sw[op]|tmp|crdownload)|.*[:\uf03a]zone\.identifier"
    r"|thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r|__macosx|__pycache__|@eadir|\$recycle\.bin",
    re.IGNORECASE | re.DOTALL,
)
_RETRY_PAUSES = (0.01, 0.05, 0.2, 0.5, 1)  # in seconds, between tries at a file that is open
_CLOCK_TICK = 2  # seconds: the coarsest that a file system dates its files by
_inputs: ContextVar[list[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protect_inputs() -> Iterator[None]:
    """Within the block, no file that `open_input` has opened can be replaced."""
    token = _inputs.set([])
    try:
        yield
    finally:
        _inputs.reset(token)


def open_input(path: Path) -> BinaryIO:
    """Open a user's file for reading, and note it for `protect_inputs`."""
    inputs = _inputs.get()
    if inputs is not None:
        inputs.append(path)
    return path.open("rb")


def _refuse_input(path: Path) -> None:
    if path.is_file() and any(path.samefile(read) for read in _inputs.get() or ()):
        raise LifesimError(f"cannot write {path}: the command reads that file; choose another name")


def is_junk_file(name: str) -> bool:
    """Return whether the name is one that a system or an editor leaves behind, like .DS_Store."""
    return bool(_JUNK.fullmatch(name))


def files_under(folder: Path) -> dict[str, Path]:
    """Return every file at any depth, except junk, by its relative name in Unicode's NFC form."""
    found: dict[str, Path] = {}

    def walk(directory: Path, prefix: str, ancestors: tuple[Path, ...]) -> None:
        if directory.resolve() in ancestors:  # a link that leads back up
            return
        for path in sorted(directory.iterdir()):
            name = prefix + normalize("NFC", path.name)
            if path.is_dir() and not is_junk_file(path.name):
                walk(path, f"{name}/", (*ancestors, directory.resolve()))
            elif path.is_file() and not is_junk_file(path.name):
                found[name] = path

    if folder.is_dir():
        walk(folder, "", ())
    return found


def path_on_disk(path: Path) -> Path:
    """Return the path as the disk spells it. macOS stores é as an e and an accent."""
    if str(path).isascii() or path.exists():
        return path
    parent = path_on_disk(path.parent)
    if parent.is_dir():
        wanted = normalize("NFC", path.name)
        for child in parent.iterdir():
            if normalize("NFC", child.name) == wanted:
                return child
    return path


def expand_path(path: AnyPath) -> Path:
    """Return the argument as a Path, with ~ for the home folder as in a shell."""
    if not isinstance(path, str | os.PathLike):
        raise LifesimError(f"a path is text or a Path, not {type(path).__name__}")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on a name like ~draft)


def optional_path(path: AnyPath | None) -> Path | None:
    """Return `expand_path(path)`, or None for None."""
    return None if path is None else expand_path(path)


def require_folder_for(path: Path, being_made: Path | None = None) -> None:
    """Refuse to save over a folder, or in one that is not there, before any work is done."""
    if path.is_dir():
        raise LifesimError(f"cannot save {path}: that is a folder; give a file's name")
    if not path.parent.is_dir() and path.parent != being_made:
        raise LifesimError(f"cannot save {path}: there is no folder {path.parent}")


def replace_file(source: Path, target: Path) -> None:
    """Rename a file over another, and retry: Windows refuses while a virus scanner has either."""
    for pause in _RETRY_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


@contextmanager
def atomic_replace(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and then move it over `path` in one step.

    A link, pipe or device is written where it is.
    """
    _refuse_input(path)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        if path.is_symlink() or (path.exists() and not path.is_file()):
            yield path
        else:
            yield draft
            replace_file(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file, or fail and leave the old one."""
    with atomic_replace(path) as draft:
        draft.write_bytes(data)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each file into the folder, which need not exist yet."""
    for name in files:
        _refuse_input(folder / name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_atomically(folder / name, data)


def make_ignored_folder(folder: Path) -> None:
    """Make a folder that git ignores."""
    folder.mkdir(parents=True, exist_ok=True)
    ignore = folder / ".gitignore"
    ignore.unlink(missing_ok=True)  # it could be a link to anywhere
    ignore.write_text("*\n")


def file_digest(path: Path) -> str | None:
    """Return a file's hash, or None if it is no regular file.

    A process that builds again reads only the files that have been touched.
    """
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    if time.time() - max(status.st_ctime, status.st_mtime) < _CLOCK_TICK:
        return digest(path.read_bytes())  # it could change again and keep its date
    version = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _cached_digest(str(path), version)


@lru_cache(maxsize=2**15)
def _cached_digest(path: str, _version: tuple[int, ...]) -> str:
    return digest(Path(path).read_bytes())


def digest(data: bytes) -> str:
    """Return the SHA-256 hash of the bytes, in hexadecimal."""
    return hashlib.sha256(data).hexdigest()
