"""Run surveys: hand batches to workers, journal each as it ends, and total them in order."""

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
class _QueuedBatch:
    spec: SurveySpec
    seeds: range
    batch: Batch | None  # None until a worker has run it


def dispatch(
    journals: Mapping[SurveySpec, Journal | None],
    workers: Workers,
    progress: Callable[[int], object],
) -> Iterator[tuple[SurveySpec, Batch]]:
    """Yield each survey's batches in order. `progress` is told the size of each new batch.

    At most `workers.window` batches are running or waiting their turn, so memory stays flat.
    """
    jobs = (
        _QueuedBatch(spec, seeds, journal.read(seeds) if journal else None)
        for spec, journal in journals.items()
        for seeds in spec.batches()
    )
    queue = deque[_QueuedBatch]()
    running: dict[Future[Batch], _QueuedBatch] = {}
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


def _submit(workers: Workers, job: _QueuedBatch) -> Future[Batch]:
    try:
        return workers.executor.submit(_run_if_same_version, job.spec, job.seeds, source_digest())
    except Exception as error:  # each kind of executor has its own ways to break
        raise _worker_error(error) from None


def _run_if_same_version(spec: SurveySpec, seeds: range, digest: str) -> Batch:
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
        raise _worker_error(error) from None


def _worker_error(error: Exception) -> OSError:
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
    listeners: Sequence[OnBatch] = (),
    progress: Callable[[int], object] = lambda _: None,
) -> list[SurveyResult]:
    """Return a result for each spec. Each listener is given every batch, in order."""
    results = {spec: SurveyResult(spec) for spec in journals}
    for spec, batch in dispatch(journals, workers, progress):
        results[spec].add(batch)
        for listener in listeners:
            listener(spec, batch)
    return list(results.values())


def run_survey(spec: SurveySpec) -> SurveyResult:
    """Run one survey, in this process and with no journal."""
    return run_surveys({spec: None})[0]
