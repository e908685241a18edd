"""Expand the Jinja of every page, and do the work that they ask for, on every core."""

import re
from collections.abc import Mapping, Sequence

from lifesim.jobs.runner import JobRunner
from lifesim.publish.config.menu import groups_of
from lifesim.publish.config.mistakes import Place
from lifesim.publish.config.site_file import Site
from lifesim.publish.config.site_pages import ListedPage, SitePages
from lifesim.publish.language.code.site_code import SiteCode
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.own_functions import OwnFunctions
from lifesim.publish.language.evaluate.results import RunValue, SurveyValue
from lifesim.publish.language.evaluate.sandbox import Skipped
from lifesim.publish.language.functions.registry import functions_for
from lifesim.publish.language.html.markdown import heading_of, strip_markdown
from lifesim.words import speaking

_OF_SITE = ("title", "author", "address", "language", "article", "exercises")


def evaluate_pages(
    waiting: Sequence[ListedPage],
    site_pages: SitePages,
    site: Site,
    runner: JobRunner,
    code: SiteCode,
) -> dict[str, Evaluation]:
    """Each of these pages by its path, with every figure drawn."""
    written: dict[str, Evaluation] = {}
    about_site = {key: getattr(site, key) for key in _OF_SITE}
    about_site |= {"course": sorted(site_pages.course), "groups": sorted(groups_of(site_pages))}
    while waiting:
        for listed in waiting:
            written[listed.path] = page = Evaluation(listed.source, site_pages, runner)
            own = OwnFunctions(page, code)
            functions = {} if listed.is_ours else own.by_name()
            with speaking(listed.source.language):
                _write(page, listed, _names(page, about_site, functions))
            page.text += own.closing()
        runner.run(job for listed in waiting for job in written[listed.path].jobs)
        waiting = [listed for listed in waiting if written[listed.path].is_waiting]
    return written


def _write(page: Evaluation, listed: ListedPage, names: dict[str, object]) -> None:
    def setting(key: str) -> str:
        """One of the front matter. It can hold values, maths and code, and no other marks."""
        text, line = getattr(listed.source.settings, key), page.mistakes.line_of(Place(), key)
        if not text or not isinstance(text, str):
            return ""
        return re.sub(r"\\([$`])", r"\1", page.sandbox.expanded(text, names, line or 1)).strip()

    page.text = page.sandbox.expanded(listed.source.body, names)
    page.title, page.description = setting("title"), setting("description")
    title = page.title or strip_markdown(heading_of(page.text))
    listed.title = page.inserts.plain(title).strip() or listed.default_title
    listed.label = page.inserts.plain(setting("nav")) or listed.title
    listed.description = page.inserts.plain(page.description)


def _names(
    page: Evaluation, about_site: dict[str, object], own: Mapping[str, object]
) -> dict[str, object]:
    source = page.source
    names: dict[str, object] = {
        **functions_for(page),
        "site": about_site,
        "data": source.settings.data,
        **own,  # last, so that a new name of ours never changes a page
    }
    for name, runs in source.runs.items():
        if isinstance(runs, list):
            names[name] = [RunValue(page, run) for run in runs]
        else:
            names[name] = RunValue(page, runs, name)
    for name in (it for it in source.surveys if it not in source.broken):
        survey = source.surveys[name]
        names[name] = SurveyValue(page, survey.request, survey.title, name)
    return names | dict.fromkeys(source.broken, Skipped())
