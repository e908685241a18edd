"""Evaluate every page's Jinja, and run the jobs that the pages need, until none is waiting."""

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

_SITE_KEYS = ("title", "author", "address", "language", "article", "exercises")


def evaluate_pages(
    waiting: Sequence[ListedPage],
    site_pages: SitePages,
    site: Site,
    runner: JobRunner,
    code: SiteCode,
) -> dict[str, Evaluation]:
    """Return each page's evaluation by its path, with every figure drawn."""
    evaluated: dict[str, Evaluation] = {}
    site_facts = {key: getattr(site, key) for key in _SITE_KEYS}
    site_facts |= {"course": sorted(site_pages.course), "groups": sorted(groups_of(site_pages))}
    while waiting:
        for listed in waiting:
            evaluated[listed.path] = page = Evaluation(listed.source, site_pages, runner)
            own = OwnFunctions(page, code)
            functions = {} if listed.is_ours else own.by_name()
            with speaking(listed.source.language):
                _evaluate_page(page, listed, _page_names(page, site_facts, functions))
            page.text += own.closing_markdown()
        runner.run(job for listed in waiting for job in evaluated[listed.path].jobs)
        waiting = [listed for listed in waiting if evaluated[listed.path].is_waiting]
    return evaluated


def _evaluate_page(page: Evaluation, listed: ListedPage, names: dict[str, object]) -> None:
    def evaluate_setting(key: str) -> str:
        """Evaluate a front matter key. It can hold values, maths and code, but no other markup."""
        text, line = getattr(listed.source.settings, key), page.mistakes.line_of(Place(), key)
        if not text or not isinstance(text, str):
            return ""
        return re.sub(r"\\([$`])", r"\1", page.sandbox.evaluate(text, names, line or 1)).strip()

    page.text = page.sandbox.evaluate(listed.source.body, names)
    page.title, page.description = evaluate_setting("title"), evaluate_setting("description")
    title = page.title or strip_markdown(heading_of(page.text))
    listed.title = page.inserts.plain(title).strip() or listed.default_title
    listed.label = page.inserts.plain(evaluate_setting("nav")) or listed.title
    listed.description = page.inserts.plain(page.description)


def _page_names(
    page: Evaluation, site_facts: dict[str, object], own: Mapping[str, object]
) -> dict[str, object]:
    """Return every name that a page's expressions can use, with its value."""
    source = page.source
    names: dict[str, object] = {
        **functions_for(page),
        "site": site_facts,
        "data": source.settings.data,
        **own,  # last, so that a new name of ours never changes a page
    }
    for name, runs in source.runs.items():
        if isinstance(runs, list):
            names[name] = [RunValue(page, run) for run in runs]
        else:
            names[name] = RunValue(page, runs, name)
    for name, survey in source.surveys.items():
        if name not in source.broken:
            names[name] = SurveyValue(page, survey.request, survey.title, name)
    return names | dict.fromkeys(source.broken, Skipped())
