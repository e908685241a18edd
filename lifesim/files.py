"""Finding an author's files, and writing files so that a failure loses nothing."""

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

_LITTER = re.compile(
    r"\..*|~\$.*|#.*#|.*~|.*\.(bak|orig|sw[op]|tmp|crdownload)|.*[:\uf03a]zone\.identifier"
    r"|thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r|__macosx|__pycache__|@eadir|\$recycle\.bin",
    re.IGNORECASE | re.DOTALL,
)
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1)  # in seconds, between tries at a file that is open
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
    """Open a user's file for reading."""
    if (inputs := _inputs.get()) is not None:
        inputs.append(path)
    return path.open("rb")


def _refuse_input(path: Path) -> None:
    if path.is_file() and any(path.samefile(read) for read in _inputs.get() or ()):
        raise LifesimError(f"cannot write {path}: the command reads that file; choose another name")


def is_junk_file(name: str) -> bool:
    """Whether a file or folder of this name is what a system or an editor leaves behind."""
    return bool(_LITTER.fullmatch(name))


def files_under(folder: Path) -> dict[str, Path]:
    """Every file at any depth but litter, by its name below the folder, as a person types it."""
    found: dict[str, Path] = {}

    def walk(here: Path, prefix: str, above: tuple[Path, ...]) -> None:
        if here.resolve() in above:  # a link that leads back up
            return
        for path in sorted(here.iterdir()):
            name = prefix + normalize("NFC", path.name)
            if path.is_dir() and not is_junk_file(path.name):
                walk(path, f"{name}/", (*above, here.resolve()))
            elif path.is_file() and not is_junk_file(path.name):
                found[name] = path

    if folder.is_dir():
        walk(folder, "", ())
    return found


def path_on_disk(path: Path) -> Path:
    """The path as the disk spells it. macOS stores é as an e and an accent."""
    if str(path).isascii() or path.exists() or not (parent := path_on_disk(path.parent)).is_dir():
        return path
    wanted = normalize("NFC", path.name)
    return next((it for it in parent.iterdir() if normalize("NFC", it.name) == wanted), path)


def expand_path(path: AnyPath) -> Path:
    """The path, with ~ for the home folder as in a shell."""
    if not isinstance(path, str | os.PathLike):
        raise LifesimError(f"a path is text or a Path, not {type(path).__name__}")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on a name like ~draft)


def require_folder_for(path: Path, being_made: Path | None = None) -> None:
    """Refuse to save over a folder, or in one that is not there, before any work is done."""
    if path.is_dir():
        raise LifesimError(f"cannot save {path}: that is a folder; give a file's name")
    if not path.parent.is_dir() and path.parent != being_made:
        raise LifesimError(f"cannot save {path}: there is no folder {path.parent}")


def replace_file(source: Path, target: Path) -> None:
    """Rename a file over another. Windows refuses while either is open, as in a virus scanner."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


@contextmanager
def atomic_replace(path: Path) -> Iterator[Path]:
    """Where to write a file so that it replaces `path` in one move, and is never seen half done.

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
    """Make a folder of our own, which git will pass over."""
    folder.mkdir(parents=True, exist_ok=True)
    (ignore := folder / ".gitignore").unlink(missing_ok=True)  # it could be a link to anywhere
    ignore.write_text("*\n")


_CLOCK_TICK = 2  # seconds: the coarsest that a file system dates its files by


def file_digest(path: Path) -> str | None:
    """A file's hash. A process that builds again reads only the files that have been touched."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    if time.time() - max(found.st_ctime, found.st_mtime) < _CLOCK_TICK:
        return digest(path.read_bytes())  # it could change again and keep its date
    version = found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return _remembered_digest(str(path), version)


@lru_cache(maxsize=2**15)
def _remembered_digest(path: str, _version: tuple[int, ...]) -> str:
    return digest(Path(path).read_bytes())


def digest(data: bytes) -> str:
    """A hash of the bytes."""
    return hashlib.sha256(data).hexdigest()


def optional_path(path: AnyPath | None) -> Path | None:
    """Return `expand_path(path)`, or None for None."""
    return None if path is None else expand_path(path)
