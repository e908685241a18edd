"""Lock a folder, so that one build at a time uses it."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from lifesim.publish.config.project import Project

LOCK = ".lifesim-lock"


@contextmanager
def lock_project(project: Project, progress: bool) -> Iterator[None]:
    """Lock a build's cache and its output folder."""

    def report_wait(folder: Path) -> None:
        if progress:
            print(
                f"Waiting for another build, which is using {folder}", file=sys.stderr, flush=True
            )

    with lock_folder(project.cache, report_wait), lock_folder(project.out, report_wait):
        yield


@contextmanager
def lock_folder(folder: Path, on_wait: Callable[[Path], None]) -> Iterator[None]:
    """Lock the folder against other processes and threads, and leave no trace in it.

    The system drops the lock of a process that is killed, so a stale file blocks nobody.
    """
    missing = list(takewhile(lambda path: not path.exists(), [folder, *folder.parents]))
    lock = FileLock(folder / LOCK)
    if not _try_lock(lock):
        on_wait(folder)
        while not _try_lock(lock):
            time.sleep(0.05)
    try:
        yield
    finally:
        with suppress(OSError):  # Windows will not remove an open file; there filelock does it
            (folder / LOCK).unlink()
        lock.release()
        with suppress(OSError):  # a folder that is not empty stays
            for made in missing:
                made.rmdir()


def _try_lock(lock: BaseFileLock, tries: int = 20) -> bool:
    """Take the lock if it is free. That makes its folder, which the last holder may be removing."""
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    except (FileNotFoundError, FileExistsError):
        if not tries:
            raise
        return _try_lock(lock, tries - 1)
    return True
