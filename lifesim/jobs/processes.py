"""Worker processes that ignore Ctrl-C, and end when their pool or their parent does.

The pool is the standard library's. Those of loky and Pebble leave busy workers running when the
parent is killed, and print a traceback for each worker that Ctrl-C meets while it starts.
"""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from threading import Lock, RLock, Thread

from tqdm import tqdm

MAX_WORKERS = 61 if os.name == "nt" else 1024
_SAFE_PATH = "PYTHONSAFEPATH"
_ENVIRONMENT_LOCK = Lock()


def cores() -> int:
    """Return how many workers it takes to use every core that we may, within any CPU quota."""
    from loky import cpu_count

    return min(int(cpu_count()), MAX_WORKERS)


@contextmanager
def process_pool(count: int) -> Iterator[Executor]:
    """Yield a pool of started workers. Leaving the block abandons any unfinished work."""
    from loky.backend import get_context

    context = get_context("loky")  # like "spawn", but a worker does not run the caller's script
    # A worker exits when its end of this pipe closes, as it does if the parent is killed.
    lifeline, parent_end = context.Pipe(duplex=False)
    with _safe_path():
        pool = ProcessPoolExecutor(count, context, initializer=_init_worker, initargs=(lifeline,))
    try:
        with _safe_path(), _ctrl_c_blocked():
            while len(pool._processes) < count:
                pool.submit(int)  # a pool starts its processes on demand
        yield pool
    finally:
        for worker in [*pool._processes.values()]:
            _kill_with_children(worker.pid)  # one in a compiled loop cannot notice its lifeline
        parent_end.close()
        pool.shutdown()
        lifeline.close()


def _kill_with_children(pid: int | None) -> None:
    """Kill a worker, and any processes that an author's function started in it."""
    import psutil

    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        for process in [worker, *worker.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


@contextmanager
def _safe_path() -> Iterator[None]:
    """Set PYTHONSAFEPATH, or a new worker would import a site's random.py for Python's own."""
    with _ENVIRONMENT_LOCK:
        previous = os.environ.get(_SAFE_PATH)
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            if previous:
                os.environ[_SAFE_PATH] = previous
            else:
                del os.environ[_SAFE_PATH]


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl-C. Workers inherit this, so one during their imports prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # now, because starting it lifts the mask
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _init_worker(lifeline: Connection) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    os.environ.pop(_SAFE_PATH, None)  # it has done its work, and an author's scripts need none
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tqdm.set_lock(RLock())  # its usual one is a semaphore, which a stopped worker would leak
    Thread(target=exit_with_parent, daemon=True).start()
