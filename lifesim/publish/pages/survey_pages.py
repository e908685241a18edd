"""A page for each survey that a site file lists."""

from lifesim.analysis.survey import SurveyResult
from lifesim.figures.survey_files import survey_figures
from lifesim.jobs.runner import JobRunner
from lifesim.publish.config.listed_runs import ListedSurvey
from lifesim.publish.language.evaluate.survey_view import SurveyView, survey_jobs, survey_view
from lifesim.publish.pages.staging import Staging


def results_of(listed: ListedSurvey, runner: JobRunner) -> list[SurveyResult]:
    """A result for each density."""
    return [runner.product(job).facts for job in survey_jobs(listed)]


def add_surveys(
    staging: Staging, runner: JobRunner, listed: list[ListedSurvey]
) -> list[SurveyView]:
    """Add each survey's page and files."""
    runner.prepare(job for survey in listed for job in survey_jobs(survey))
    results = [results_of(survey, runner) for survey in listed]
    figures = [survey_figures(each) for each in results]
    products = iter(runner.draw([it for each in figures for it in each]))
    views = [survey_view(*pair) for pair in zip(listed, results, strict=True)]
    for view, own in zip(views, figures, strict=True):
        for _ in own:
            staging.add(view.folder, next(products).files)
        staging.add_page(f"{view.folder}index.html", "survey.html", survey=view)
    return views
