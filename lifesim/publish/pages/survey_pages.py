"""A page for each survey that a site file lists."""

from dataclasses import dataclass

from lifesim.jobs.runner import JobRunner
from lifesim.publish.config.listed_runs import ListedSurvey
from lifesim.publish.language.evaluate.results import result_of
from lifesim.publish.language.evaluate.survey_view import SurveyView, survey_view
from lifesim.publish.pages.staging import Staging


@dataclass(frozen=True)
class SurveyPage(SurveyView):
    """A survey's tables, with its title and its place in the site."""

    listed: ListedSurvey
    folder: str


def add_surveys(
    staging: Staging, runner: JobRunner, surveys: list[ListedSurvey]
) -> list[SurveyPage]:
    """Add each survey's page and files."""
    results = [result_of(listed.request, runner.output) for listed in surveys]
    runner.draw([figure for result in results for figure in result.figures()])  # on every core
    pages = []
    for listed, result in zip(surveys, results, strict=True):
        page = SurveyPage(
            **vars(survey_view(result)), listed=listed, folder=f"surveys/{listed.slug}/"
        )
        for output in runner.draw(result.figures()):
            staging.add(page.folder, output.files)
        staging.add_page(f"{page.folder}index.html", "survey.html", survey=page)
        pages.append(page)
    return pages
