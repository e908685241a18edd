"""Hands batches to workers, journals each as it ends, and gives them back in order."""

import errno
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass

from lifesim.analysis.survey.batch import Batch, run_batch
from lifesim.analysis.survey.journal import Journal
from lifesim.analysis.survey.rows import OnBatch
from lifesim.analysis.survey.spec import SurveySpec
from lifesim.analysis.survey.totals import SurveyResult
from lifesim.analysis.survey.workers import THIS_PROCESS, Workers
from lifesim.errors import LifesimError
from lifesim.jobs.cache import source_digest


@dataclass
class _Job:
    spec: SurveySpec
    seeds: range
    batch: Batch | None


def dispatch(
    journals: Mapping[SurveySpec, Journal | None],
    workers: Workers,
    progress: Callable[[int], object],
) -> Iterator[tuple[SurveySpec, Batch]]:
    """Every batch of each survey. `progress` hears how many soups each new batch had.

    At most `workers.window` batches are running or waiting their turn, so memory stays flat.
    """
    jobs = (
        _Job(spec, seeds, journal.read(seeds) if journal else None)
        for spec, journal in journals.items()
        for seeds in spec.batches()
    )
    queue = deque[_Job]()
    running: dict[Future[Batch], _Job] = {}
    while True:
        while len(queue) < workers.window and (job := next(jobs, None)):
            queue.append(job)
            if job.batch is None:
                running[_submit(workers, job)] = job
        if not queue:
            return
        if batch := queue[0].batch:
            yield queue.popleft().spec, batch
            continue
        done = wait(running, return_when=FIRST_COMPLETED).done
        for future in sorted(done, key=_has_failed):  # keep the good ones before giving up
            job = running.pop(future)
            job.batch = _result(future)
            if journal := journals[job.spec]:
                journal.write(job.seeds, job.batch)
            progress(len(job.seeds))


def _submit(workers: Workers, job: _Job) -> Future[Batch]:
    try:
        return workers.executor.submit(_run_checked, job.spec, job.seeds, source_digest())
    except Exception as error:  # each kind of executor has its own ways to break
        raise _stopped(error) from None


def _run_checked(spec: SurveySpec, seeds: range, digest: str) -> Batch:
    if digest != source_digest():
        raise LifesimError("a worker has another version of lifesim; install the same on all")
    return run_batch(spec, seeds)


def _has_failed(future: Future[Batch]) -> bool:
    return future.cancelled() or future.exception() is not None


def _result(future: Future[Batch]) -> Batch:
    try:
        return future.result()
    except LifesimError:
        raise
    except Exception as error:
        raise _stopped(error) from None


def _stopped(error: Exception) -> OSError:
    first_line = str(error).strip().partition("\n")[0][:200]
    cause = f"the workers failed ({type(error).__name__}: {first_line})"
    if isinstance(error, BrokenExecutor):
        cause = "a worker died, perhaps for want of memory"
    elif isinstance(error, CancelledError):
        cause = "the scheduler went away"
    return OSError(errno.ECHILD, cause)


def run_surveys(
    journals: Mapping[SurveySpec, Journal | None],
    workers: Workers = THIS_PROCESS,
    takers: Sequence[OnBatch] = (),
    progress: Callable[[int], object] = int,
) -> list[SurveyResult]:
    """A result for each spec. Each taker gets every batch, in order."""
    results = {spec: SurveyResult(spec) for spec in journals}
    for spec, batch in dispatch(journals, workers, progress):
        results[spec].add(batch)
        for take in takers:
            take(spec, batch)
    return list(results.values())


def run_survey(spec: SurveySpec) -> SurveyResult:
    """One survey, in this process and with no journal."""
    return run_surveys({spec: None})[0]
