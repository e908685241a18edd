"""Run the jobs that the cache lacks, on every core."""

import errno
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, as_completed, wait
from contextlib import ExitStack
from contextvars import Context
from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn, Protocol

from tqdm import tqdm

from lifesim.errors import LifesimError
from lifesim.files import make_ignored_folder
from lifesim.jobs import cache
from lifesim.jobs.cache import CachedOutput, Facts, Job, JobOutput
from lifesim.jobs.processes import cores, process_pool

_Outcomes = dict[str, LifesimError | None]  # each job's error, if it had one, by its key
_DIED_MESSAGE = "this call ended the process that ran it: it crashed, quit, or ran out of memory"
_POLL_SECONDS = 0.25
_RECENT = 16  # outputs whose facts stay in memory: a page asks for the same few again and again


class Drawable(Protocol[Facts]):
    """A frozen value that draws itself, such as a figure."""

    @property
    def batch(self) -> Hashable: ...

    @property
    def language(self) -> Hashable: ...

    def draw_in(self, language: Any) -> JobOutput[Facts]: ...


def drawing_job(figure: Drawable[Facts]) -> Job[Facts]:
    """Return the job of drawing a figure. One batch goes to one worker, to share its work."""
    return Job(type(figure).draw_in, (figure, figure.language), figure.batch)


class _ReusablePool(ExitStack):
    """A pool that is kept for later jobs and is no larger than needed: workers start slowly."""

    size = 0

    def pool(self, wanted: int) -> Executor:
        """Return a pool of at least so many workers."""
        if wanted > self.size:
            self.close()
            self._pool = self.enter_context(process_pool(wanted))
            self.size = wanted
        return self._pool

    def close(self) -> None:
        self.size = 0
        super().close()


class JobRunner:
    """Gives each job's output, from the cache or by running the job."""

    def __init__(
        self, folder: Path, progress: bool = True, while_waiting: Callable[[], None] = lambda: None
    ) -> None:
        """`while_waiting` is called often while a user's code runs, and may raise to stop them."""
        self._folder = folder
        self._progress = progress
        self._while_waiting = while_waiting
        self._workers = _ReusablePool()
        self._user_code_workers = _ReusablePool()
        self._bar: tqdm[NoReturn] | None = None  # one for the whole build
        self._queued: list[Job[object]] = []
        self._file_names: dict[str, tuple[str, ...]] = {}
        self._failures: dict[str, LifesimError] = {}
        self._cached_output: Callable[[str], CachedOutput[Any]] = lru_cache(_RECENT)(
            lambda key: CachedOutput(folder / key, self._file_names[key])
        )
        self.done = 0  # how many jobs were run
        make_ignored_folder(folder)

    def close(self) -> None:
        """Stop the workers."""
        self._user_code_workers.close()
        self._workers.close()
        if self._bar is not None:
            self._bar.close()

    @property
    def reused(self) -> int:
        """How many jobs the cache answered."""
        return len(self._file_names) - self.done

    def is_finished(self, job: Job[object]) -> bool:
        """Return whether the job's output is in the cache, or the job has failed."""
        return job.key in self._failures or self._is_cached(job.key)

    def enqueue(self, jobs: Iterable[Job[object]]) -> None:
        """Have these jobs run along with the next call of `run`, so that they share the cores."""
        self._queued += jobs

    def run(self, jobs: Iterable[Job[object]]) -> None:
        """Run the jobs that the cache lacks. One that fails raises when its output is wanted."""
        batches: dict[Hashable, dict[str, Job[object]]] = {}
        jobs, self._queued = [*jobs, *self._queued], []
        for job in jobs:
            if not self.is_finished(job):
                batches.setdefault(job.batch or job.key, {})[job.key] = job
        if not batches:
            return
        bar = self._extend_bar(sum(map(len, batches.values())))
        for outcomes in self._run_batches([list(batch.values()) for batch in batches.values()]):
            for key, failure in outcomes.items():
                if failure:
                    self._failures[key] = failure
                elif self._is_cached(key):
                    self.done += 1
                else:
                    raise LifesimError(f"the cache in {self._folder} changed; try again")
            bar.update(len(outcomes))

    def failure(self, job: Job[object]) -> LifesimError | None:
        """Return the error of a job that has been tried, if it had one."""
        return self._failures.get(job.key)

    def output(self, job: Job[Facts]) -> CachedOutput[Facts]:
        """Return the job's output, running it if need be. Raise its error, if it had one."""
        self.run([job])
        if job.key in self._failures:
            raise self._failures[job.key]
        return self._cached_output(job.key)

    def draw(self, figures: Sequence[Drawable[Facts]]) -> list[CachedOutput[Facts]]:
        """Return the output of each figure, in order."""
        jobs = [drawing_job(figure) for figure in figures]
        self.run(jobs)
        return [self.output(job) for job in jobs]

    def prune_cache(self) -> None:
        """Drop from the cache what this build had no use for."""
        cache.prune(self._folder, keep=set(self._file_names))

    def _extend_bar(self, more: int) -> "tqdm[NoReturn]":
        if self._bar is None:
            layout = "Computing: {n_fmt} of {total_fmt} {bar:24} {elapsed}"
            pause = 0.2 if sys.stderr.isatty() else 2  # seconds between updates: a log needs few
            quiet = not self._progress
            self._bar = tqdm(total=more, bar_format=layout, mininterval=pause, disable=quiet)
        else:
            self._bar.total = (self._bar.total or 0) + more
        return self._bar

    def _is_cached(self, key: str) -> bool:
        if key not in self._file_names:
            names = cache.stored_names(self._folder / key)
            if names is not None:
                self._file_names[key] = names
        return key in self._file_names

    def _run_batches(self, batches: list[list[Job[object]]]) -> Iterator[_Outcomes]:
        if user_jobs := [job for batch in batches for job in batch if job.runs_user_code]:
            yield from self._run_user_code(user_jobs)
        batches = [batch for batch in batches if not batch[0].runs_user_code]
        wanted = min(cores(), len(batches))
        if not wanted or (wanted == 1 and not self._workers.size):
            yield from (_run_batch(batch, self._folder) for batch in batches)
            return
        pool = self._workers.pool(wanted)
        try:
            futures = [pool.submit(_run_batch, batch, self._folder) for batch in batches]
            yield from (future.result() for future in as_completed(futures))
        except BrokenExecutor:
            raise OSError(errno.ECHILD, "a worker died, perhaps for want of memory") from None

    def _run_user_code(self, jobs: list[Job[object]]) -> Iterator[_Outcomes]:
        """Run the jobs. If a worker dies, try the rest one by one, to find whose fault it was."""
        unfinished = {job.key: job for job in jobs}
        pool = self._user_code_workers.pool(min(cores(), len(jobs)))
        try:
            running = {pool.submit(_run_batch, [job], self._folder) for job in jobs}
            while running:
                finished, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                for future in finished:
                    outcomes = future.result()
                    yield outcomes
                    (key,) = outcomes
                    del unfinished[key]
                self._while_waiting()
        except BrokenExecutor:
            self._user_code_workers.close()
            if len(jobs) == 1:
                yield {jobs[0].key: LifesimError(_DIED_MESSAGE)}
            else:
                for job in unfinished.values():
                    yield from self._run_user_code([job])


def _run_batch(jobs: list[Job[object]], folder: Path) -> _Outcomes:
    outcomes: _Outcomes = dict.fromkeys(job.key for job in jobs)
    for job in jobs:
        try:
            # An empty context, so that a job behaves in this process as it does in a worker.
            output = Context().run(job.make, *job.arguments)
            cache.store(folder / job.key, output)
        except LifesimError as error:
            outcomes[job.key] = error.with_traceback(None)
    return outcomes
