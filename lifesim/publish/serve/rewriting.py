"""Write an edited page again, and leave the rest of a built site as it is."""

from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lifesim.jobs.runner import JobRunner
from lifesim.publish.config.front_matter import read_page
from lifesim.publish.markdown.evaluate.passes import expand
from lifesim.publish.markdown.write.page import Outside, PageWriter
from lifesim.publish.output.placing import amend
from lifesim.publish.output.unchanged import Report
from lifesim.publish.site import Build


def rewrite(
    build: Build, files: Collection[Path], progress: bool, while_waiting: Callable[[], None]
) -> Report | None:
    """Update the edited pages, or return None if that takes a whole build.

    A page with a mistake does, so that every mistake is reported. After None, the build is spent.
    """
    staging, out = build.staging, build.project.out
    edited = [it for it in build.pages.listed if it.source.path in files]
    edited = [replace(it, source=read_page(it.source.path, build.site)) for it in edited]
    if any(it.source.settings != build.outsides[it.path].settings for it in edited):
        return None
    with (
        closing(JobRunner(build.project.cache, progress, while_waiting)) as runner,
        staging.scratch(),
    ):
        written = expand(edited, build.pages, build.site, runner, build.code)
        writers = [PageWriter(it, written[it.path], build.pages, staging, runner) for it in edited]
        for path, writer in zip(written, writers, strict=True):
            if _seen(writer.add(), path, build) != _seen(build.outsides[path], path, build):
                return None
        for writer in writers:
            writer.check_links()
        if any(page.mistakes for page in written.values()):
            return None
        staging.add("", index := staging.index.files())
        pages = {path: staging.files[path] for path in [*written, *index]}
        if not staging.links.still_hold(pages, staging.files):
            return None
        before = sum((out / name).stat().st_size for name in pages if (out / name).is_file())
        if not (listing := amend(pages, out, build.listing)):
            return None
        size = build.report.size - before + sum(it.stat().st_size for it in pages.values())
    build.listing, build.report = listing, build.report._replace(size=size)
    return build.report._replace(jobs_done=runner.done, jobs_reused=runner.reused)


def _seen(page: Outside, path: str, build: Build) -> Outside:
    """Of a page's links, only those to the author's files decide what is published."""
    led_to = {name for link in page.uses for name in build.own.meant_by(link, path)}
    return page._replace(uses={it for it in led_to if it in build.pages.files})
