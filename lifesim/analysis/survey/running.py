"""Run surveys, and add up their batches."""

from collections.abc import Callable, Mapping, Sequence

from lifesim.analysis.survey import dispatch
from lifesim.analysis.survey.journal import Journal
from lifesim.analysis.survey.rows import OnBatch
from lifesim.analysis.survey.survey_result import SurveyResult
from lifesim.analysis.survey.survey_spec import SurveySpec
from lifesim.analysis.survey.workers import THIS_PROCESS, Workers


def run_surveys(
    journals: Mapping[SurveySpec, Journal | None],
    workers: Workers = THIS_PROCESS,
    takers: Sequence[OnBatch] = (),
    progress: Callable[[int], object] = int,
) -> list[SurveyResult]:
    """A result for each spec. Each taker gets every batch, in order."""
    results = {spec: SurveyResult(spec) for spec in journals}
    for spec, batch in dispatch.dispatch(journals, workers, progress):
        results[spec].add(batch)
        for take in takers:
            take(spec, batch)
    return list(results.values())


def run_survey(spec: SurveySpec) -> SurveyResult:
    """One survey, in this process and with no journal."""
    return run_surveys({spec: None})[0]
