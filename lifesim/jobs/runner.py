"""Carry out the jobs that the cache lacks, on every core."""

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

_Outcomes = dict[str, LifesimError | None]  # by key
_DIED = "this call ended the process that ran it: it crashed, quit, or ran out of memory"
_POLL_SECONDS = 0.25
_RECENT = 16  # products whose facts stay in memory: a page asks for the same few again and again


class Drawing(Protocol[Facts]):
    """A frozen value that draws itself."""

    @property
    def batch(self) -> Hashable: ...

    @property
    def language(self) -> Hashable: ...

    def draw_in(self, language: Any) -> JobOutput[Facts]: ...


def drawing_job(figure: Drawing[Facts]) -> Job[Facts]:
    """The job of drawing a figure. Those of one batch go to one worker, to share its work."""
    return Job(type(figure).draw_in, (figure, figure.language), figure.batch)


class _Workers(ExitStack):
    """Workers are slow to start, so they are kept for later jobs, and none is to spare."""

    size = 0

    def pool(self, wanted: int) -> Executor:
        """One with at least so many."""
        if wanted > self.size:
            self.close()
            self._pool, self.size = self.enter_context(process_pool(wanted)), wanted
        return self._pool

    def close(self) -> None:
        self.size = 0
        super().close()


class JobRunner:
    """Gives each job's product, from the cache or by doing the work."""

    def __init__(
        self, folder: Path, progress: bool = True, while_waiting: Callable[[], None] = lambda: None
    ) -> None:
        """`while_waiting` is called often while foreign jobs run, and may raise to stop them."""
        self._folder, self._progress, self._while_waiting = folder, progress, while_waiting
        self._ours, self._foreign = _Workers(), _Workers()
        self._bar: tqdm[NoReturn] | None = None  # one for the whole build
        self._expected: list[Job[object]] = []
        self._names: dict[str, tuple[str, ...]] = {}
        self._failures: dict[str, LifesimError] = {}
        self._recent: Callable[[str], CachedOutput[Any]] = lru_cache(_RECENT)(
            lambda key: CachedOutput(folder / key, self._names[key])
        )
        self.done = 0
        make_ignored_folder(folder)

    def close(self) -> None:
        """Stop the workers."""
        self._foreign.close()
        self._ours.close()
        if self._bar is not None:
            self._bar.close()

    @property
    def reused(self) -> int:
        """How many jobs the cache answered."""
        return len(self._names) - self.done

    def is_finished(self, job: Job[object]) -> bool:
        """Whether the job is done, or has failed."""
        return job.key in self._failures or self._find(job.key)

    def enqueue(self, jobs: Iterable[Job[object]]) -> None:
        """Have these done along with the next that are prepared."""
        self._expected += jobs

    def run(self, jobs: Iterable[Job[object]]) -> None:
        """Do the jobs that the cache lacks. One that fails says so when its product is wanted."""
        batches: dict[Hashable, dict[str, Job[object]]] = {}
        jobs, self._expected = [*jobs, *self._expected], []
        for job in jobs:
            if not self.is_finished(job):
                batches.setdefault(job.batch or job.key, {})[job.key] = job
        if not batches:
            return
        bar = self._bar_with(sum(map(len, batches.values())))
        for outcomes in self._carry_out([list(jobs.values()) for jobs in batches.values()]):
            for key, failure in outcomes.items():
                if failure:
                    self._failures[key] = failure
                elif self._find(key):
                    self.done += 1
                else:
                    raise LifesimError(f"the cache in {self._folder} changed; try again")
            bar.update(len(outcomes))

    def failure(self, job: Job[object]) -> LifesimError | None:
        """The error of a job that has been tried, if it had one."""
        return self._failures.get(job.key)

    def output(self, job: Job[Facts]) -> CachedOutput[Facts]:
        """What the job made. Raises the job's own error, if it had one."""
        self.run([job])
        if job.key in self._failures:
            raise self._failures[job.key]
        return self._recent(job.key)

    def draw(self, figures: Sequence[Drawing[Facts]]) -> list[CachedOutput[Facts]]:
        """A product for each figure, in order."""
        jobs = [drawing_job(figure) for figure in figures]
        self.run(jobs)
        return [self.output(job) for job in jobs]

    def prune_cache(self) -> None:
        """Drop from the cache what this build had no use for."""
        cache.prune(self._folder, keep=set(self._names))

    def _bar_with(self, more: int) -> "tqdm[NoReturn]":
        if self._bar is None:
            layout = "Computing: {n_fmt} of {total_fmt} {bar:24} {elapsed}"
            pause = 0.2 if sys.stderr.isatty() else 2  # seconds between updates: a log needs few
            quiet = not self._progress
            self._bar = tqdm(total=more, bar_format=layout, mininterval=pause, disable=quiet)
        else:
            self._bar.total = (self._bar.total or 0) + more
        return self._bar

    def _find(self, key: str) -> bool:
        if key not in self._names and (names := cache.stored_names(self._folder / key)) is not None:
            self._names[key] = names
        return key in self._names

    def _carry_out(self, batches: list[list[Job[object]]]) -> Iterator[_Outcomes]:
        if foreign := [job for batch in batches for job in batch if job.runs_user_code]:
            yield from self._carry_out_foreign(foreign)
        batches = [batch for batch in batches if not batch[0].runs_user_code]
        wanted = min(cores(), len(batches))
        if not wanted or (wanted == 1 and not self._ours.size):
            yield from (_work(batch, self._folder) for batch in batches)
            return
        pool = self._ours.pool(wanted)
        try:
            futures = [pool.submit(_work, batch, self._folder) for batch in batches]
            yield from (future.result() for future in as_completed(futures))
        except BrokenExecutor:
            raise OSError(errno.ECHILD, "a worker died, perhaps for want of memory") from None

    def _carry_out_foreign(self, jobs: list[Job[object]]) -> Iterator[_Outcomes]:
        """If a worker dies, the jobs that are left are tried one by one, to find whose it was."""
        left, pool = {job.key: job for job in jobs}, self._foreign.pool(min(cores(), len(jobs)))
        try:
            running = {pool.submit(_work, [job], self._folder) for job in jobs}
            while running:
                finished, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                for future in finished:
                    yield (outcomes := future.result())
                    del left[next(iter(outcomes))]
                self._while_waiting()
        except BrokenExecutor:
            self._foreign.close()
            if len(jobs) == 1:
                yield {jobs[0].key: LifesimError(_DIED)}
            else:
                for job in left.values():
                    yield from self._carry_out_foreign([job])


def _work(jobs: list[Job[object]], folder: Path) -> _Outcomes:
    outcomes: _Outcomes = dict.fromkeys(job.key for job in jobs)
    for job in jobs:
        try:
            cache.store(folder / job.key, Context().run(job.make, *job.arguments))  # as in a worker
        except LifesimError as error:
            outcomes[job.key] = error.with_traceback(None)
    return outcomes
