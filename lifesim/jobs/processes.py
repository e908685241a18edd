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
_STARTING = Lock()


def cores() -> int:
    """How many workers it takes to use every core that this process may, within any CPU quota."""
    from loky import cpu_count

    return min(int(cpu_count()), MAX_WORKERS)


@contextmanager
def process_pool(count: int) -> Iterator[Executor]:
    """A pool of started workers. Leaving the block abandons any work that is not finished."""
    from loky.backend import get_context

    context = get_context("loky")  # like "spawn", but a worker does not run the caller's script
    lifeline, held = context.Pipe(duplex=False)
    with _safe_path():
        pool = ProcessPoolExecutor(count, context, initializer=_hold_on, initargs=(lifeline,))
    try:
        with _safe_path(), _ctrl_c_put_off():
            while len(pool._processes) < count:
                pool.submit(int)  # a pool starts its processes on demand
        yield pool
    finally:
        for worker in [*pool._processes.values()]:
            _kill_with_children(worker.pid)  # one in a compiled loop cannot notice its lifeline
        held.close()
        pool.shutdown()
        lifeline.close()


def _kill_with_children(pid: int | None) -> None:
    """An author's function may have started processes of its own."""
    import psutil

    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        for process in [worker, *worker.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


@contextmanager
def _safe_path() -> Iterator[None]:
    """Or a Python that starts now would import a site's random.py in place of its own."""
    with _STARTING:
        before = os.environ.get(_SAFE_PATH)
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            del os.environ[_SAFE_PATH]
            os.environ.update({_SAFE_PATH: before} if before else {})


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """Workers inherit this, so a Ctrl-C during their imports prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # now, because starting it lifts the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _hold_on(lifeline: Connection) -> None:
    def leave_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    os.environ.pop(_SAFE_PATH, None)  # it has done its work, and an author's scripts need none
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tqdm.set_lock(RLock())  # its usual one is a semaphore, which a stopped worker would leak
    Thread(target=leave_when_cut, daemon=True).start()
