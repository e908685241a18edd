"""The build: do the work, stage the pages, check them, and put them in place."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import jinja2

from lifesim.core.spec import RunSpec
from lifesim.errors import LifesimError
from lifesim.files import files_under
from lifesim.jobs.runner import JobRunner
from lifesim.publish.code.site_code import SiteCode
from lifesim.publish.config.catalogue import Catalogue
from lifesim.publish.config.library import give_pages
from lifesim.publish.config.listing import ListedRun
from lifesim.publish.config.project import Project
from lifesim.publish.config.site_file import Site, read_site
from lifesim.publish.generated.feed import add_feed, in_the_feed
from lifesim.publish.generated.lab import lab_link
from lifesim.publish.generated.menu import (
    flattened,
    groups_of,
    menu_of,
    next_pages,
    unlisted_posts,
)
from lifesim.publish.generated.overviews import add_assets, add_overviews
from lifesim.publish.generated.pattern_pages import PatternPages, add_pattern_pages, expect_cards
from lifesim.publish.generated.run_pages import RunPage, add_runs, run_pages
from lifesim.publish.generated.scripts import translation_address
from lifesim.publish.generated.survey_pages import survey_jobs
from lifesim.publish.markdown.evaluate.evaluation import Evaluation
from lifesim.publish.markdown.evaluate.passes import expand
from lifesim.publish.markdown.site_pages import FRONT_PAGE, SitePages, gather
from lifesim.publish.markdown.write.page import Outside, PageWriter
from lifesim.publish.output import unchanged
from lifesim.publish.output.locks import building
from lifesim.publish.output.own_files import OwnFiles
from lifesim.publish.output.photos import remove_photo_metadata
from lifesim.publish.output.placing import Listing, put_in_place
from lifesim.publish.output.staging import SITE_PREVIEW, Staging
from lifesim.publish.output.unchanged import Report
from lifesim.publish.output.unused import unused_patterns, unused_templates
from lifesim.words import speaking

_NEED_NO_LINK = {SITE_PREVIEW, "favicon.svg", "404.html"}  # in pages/, these replace ours


def build(project: Project, progress: bool = True) -> Report:
    """Build the site, unless it is built already."""
    with building(project, progress):
        if report := unchanged.last_report(project):
            return report
        started = unchanged.disk_time(project)
        done = build_afresh(project, progress)
        if not done.code.has_code:  # which may read anything
            unchanged.remember(project, started, done.site.files.found, done.listing, done.report)
        return done.report


@dataclass
class Build:
    """A site that is built. The preview keeps it, to write one page again without the rest."""

    project: Project
    site: Site
    code: SiteCode
    own: OwnFiles
    pages: SitePages
    staging: Staging
    outsides: dict[str, Outside]  # by each Markdown page's path
    listing: Listing
    report: Report


def build_afresh(
    project: Project,
    progress: bool,
    tidy: bool = True,
    code: SiteCode | None = None,
    while_waiting: Callable[[], None] = lambda: None,
) -> Build:
    """Render every page. Until all of it is ready, the output folder is not touched.

    `while_waiting` is called often while the author's code runs, and may raise to stop it.
    """
    # Listed first, as a file that arrives during the build has not been passed over.
    patterns = files_under(project.site_file.parent / "patterns")
    templates = files_under(project.template_folders[0])
    site = read_site(project.site_file, project.address)
    with speaking(site.languages[site.language]):
        runner = partial(JobRunner, project.cache, progress, while_waiting)
        return _build(project, site, code or SiteCode(project), patterns, templates, runner, tidy)


def _build(
    project: Project,
    site: Site,
    code: SiteCode,
    patterns: dict[str, Path],
    templates: dict[str, Path],
    new_runner: Callable[[], JobRunner],
    tidy: bool,
) -> Build:
    own = OwnFiles(site)
    pages = gather(site, own, Catalogue(site.runs), project.drafts)
    _require_something(site, pages, own, patterns)
    give_pages(pages.catalogue, site.library, [*pages.files, *(it.path for it in pages.listed)])
    code.check(site, (it.source for it in pages.listed))

    with closing(new_runner()) as runner:
        runs = run_pages(runner, pages.catalogue.with_pages)
        expect_cards(runner, pages)
        runner.expect(job for survey in pages.surveys for job in survey_jobs(survey))
        written = expand(pages.listed, pages, site, runner, code)
        runs = [run for run in runs if not run.outgrows_the_plane]
        library = PatternPages()
        with (staging := _new_staging(project, site, own, pages, library)).scratch():
            add_pattern_pages(staging, library, pages, runs, written)
            add_runs(staging, runs)
            add_overviews(staging, runner, pages, runs)
            add_assets(staging, runner, site, own, pages, _stepped(runs, written, pages.catalogue))
            outsides, mistakes = _add_written(staging, runner, site, pages, written)
            if mistakes := [*own.misnamed(), *mistakes]:
                raise LifesimError("\n".join(mistakes))
            spare = (it for it in pages.files if it not in _NEED_NO_LINK)
            for name in (unused := own.unused(spare, staging.files, staging.links)):
                del staging.files[name]
            remove_photo_metadata(staging, runner, own)
            if site.address:  # a sitemap's links must be absolute
                _add_sitemap(staging, pages)
            listing = put_in_place(staging.files, project.out)
            size = sum(path.stat().st_size for path in staging.files.values())
        if tidy:
            runner.tidy()
    linked = [path for name, path in pages.files.items() if name not in unused]
    read = code.input_files
    warnings = [
        *site.warnings,
        *site.languages.warnings(),
        *_passed_over(site),
        *own.warnings({name: it for name, it in unused.items() if it.resolve() not in read}),
        *unused_patterns(patterns, [*site.files.used, *linked, *read]),
        *unused_templates(templates, staging.templates_read),
        *_lost_posts(pages, staging),
        *staging.warnings,
    ]
    report = Report(len(staging.pages), size, runner.done, runner.reused, warnings)
    return Build(project, site, code, own, pages, staging, outsides, listing, report)


def _add_sitemap(staging: Staging, site_pages: SitePages) -> None:
    hidden = {page.path for page in site_pages.listed if page.source.settings.is_hidden}
    public = sorted(page for path, page in staging.pages.items() if path not in hidden)
    staging.add("", {"sitemap.xml": staging.render("sitemap.xml", pages=public).encode()})


def _passed_over(site: Site) -> list[str]:
    return [f"{path} was left out: {why}" for path, why in sorted(site.files.passed_over.items())]


def _lost_posts(site_pages: SitePages, staging: Staging) -> list[str]:
    reached = {FRONT_PAGE, *staging.links.reached()}
    return [
        f"no page links to the post {it.source.path}; put {{{{ posts() }}}} on one"
        for it in unlisted_posts(site_pages)
        if it.path not in reached
    ]


def _require_something(
    site: Site, site_pages: SitePages, own: OwnFiles, patterns: dict[str, Path]
) -> None:
    has_pages = site_pages.unread or not all(listed.is_ours for listed in site_pages.listed)
    if site.runs or site.surveys or site.article or site.library or has_pages:
        return
    if left_out := _passed_over(site):
        advice = left_out[0]
    elif empty := sorted(path for path in site.files.used if path.is_dir()):
        advice = f"{empty[0]} holds no pattern file, so put one there"
        advice += "".join(f" ({warning})" for warning in unused_patterns(patterns, ()))
    elif site_pages.absent:
        advice = next(own.warnings({}), "every page is a draft")
    else:
        advice = "add a [[run]] or a page in pages/, or set article = true"
    raise LifesimError(f"{site.path}: nothing to build; {advice}")


def _new_staging(
    project: Project, site: Site, own: OwnFiles, site_pages: SitePages, library: PatternPages
) -> Staging:
    templates = jinja2.FileSystemLoader(project.template_folders, encoding="utf-8-sig")
    menu = menu_of(site_pages)
    shared = {"menu": menu, "navigation": flattened(menu), "lab_link": lab_link}
    shared |= {"patterns": library, "translation_address": translation_address}
    shared |= {"page_groups": groups_of(site_pages), "next_pages": next_pages(site_pages)}
    shared |= {"has_feed": bool(in_the_feed(site, site_pages)), "published_code": [*own.code]}
    staging = Staging(templates, site, **shared)
    staging.add("", site_pages.files | own.code)
    return staging


def _stepped(
    runs: list[RunPage], written: dict[str, Evaluation], catalogue: Catalogue
) -> list[ListedRun]:
    """The runs that have pages, and then those that a Markdown page shows, unless it is hidden."""
    quoted: dict[RunSpec, ListedRun] = {}
    public = [page for page in written.values() if not page.source.settings.is_hidden]
    for run in (run for page in public for run in page.runs):
        if run.spec.is_steppable and not catalogue.page_of(run.spec):
            quoted.setdefault(run.spec, run)
    return [*(run.listed for run in runs), *quoted.values()]


def _add_written(
    staging: Staging,
    runner: JobRunner,
    site: Site,
    site_pages: SitePages,
    written: dict[str, Evaluation],
) -> tuple[dict[str, Outside], list[str]]:
    """Add the Markdown pages, and check every link. Gives their outsides, and all the mistakes."""
    outsides = {}
    taken, writers = {path.casefold() for path in staging.files}, []
    for listed in site_pages.listed:
        page = written[listed.path]
        if listed.path.casefold() in taken:
            page.mistakes.at(0, f"the site has another page at {listed.path}; rename this file")
            continue
        writers.append(writer := PageWriter(listed, page, site_pages, staging, runner))
        outsides[listed.path] = writer.add()
    add_feed(staging, site, site_pages, {path: it.summary for path, it in outsides.items()})
    staging.add("", staging.index.files())
    checked = {target for writer in writers for target in writer.check_links()}
    sources = [
        site.path,
        *(listed.source.path for listed in site_pages.listed),
        *staging.templates_read,
    ]
    return outsides, [
        *site_pages.unread,
        *(line for page in written.values() for line in page.mistakes.lines()),
        *(
            f"{path}: the site has another file at {name}; rename this one"
            for name, path in site_pages.files.items()
            if staging.files[name] != path
        ),
        *staging.links.broken(staging.files, sources, checked),
    ]
