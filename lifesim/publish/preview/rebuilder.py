"""Keep the preview, and then the output folder, in step with an author's edits."""

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lifesim.errors import LifesimError
from lifesim.jobs.runner import JobRunner
from lifesim.publish.build import Build, build_afresh
from lifesim.publish.config.front_matter import read_page
from lifesim.publish.config.project import Project
from lifesim.publish.language.code.site_code import SiteCode
from lifesim.publish.language.evaluate.passes import evaluate_pages
from lifesim.publish.output.folder import Listing, copy_site, replace_files
from lifesim.publish.output.last_build import Report
from lifesim.publish.output.locks import lock_project
from lifesim.publish.pages.markdown_pages import PageDependencies, PageWriter
from lifesim.publish.preview.kept_results import KeptResults


class Rebuilder:
    """An edit that no other page can see costs one page. Any other costs a build."""

    def __init__(self, project: Project, progress: bool = True) -> None:
        self._public, self._progress = project, progress
        self.project = replace(project, drafts=True, out=project.cache / "preview")
        self.build: Build | None = None  # the last that went through
        self.results = KeptResults(self.project)
        self._pages: dict[Path, Path] = {}  # its pages' files, by where they really are
        self._without_drafts: Build | None = None
        self._copied: Listing = {}  # what the output folder was last given of the preview
        self._edited: set[Path] | None = None  # since then; None if more than pages may have been

    @property
    def sources(self) -> list[Path]:
        """The pattern files and folders that the last build read, and the inputs of its code."""
        patterns = self.build.sources.site.files.used if self.build else set()
        inputs = self.results.code.input_files
        return sorted({*patterns, *(path.parent for path in inputs)})

    def preview(self, changed: Collection[Path] | None) -> Report:
        """Build with the drafts. `changed` has the files that did, or is None if any may have."""
        pages = self._pages_among(changed)
        edited = None if pages is None or self._edited is None else self._edited | pages
        self._edited, stop = None, self.results.stop_if_saved
        with lock_project(self.project, self._progress), self.results.building():
            last = self.build if self.results.still_hold else None
            if last and edited and (report := rewrite(last, edited, self._progress, stop)):
                self._edited = edited
                return report
            code = self.results.new_code()
            self.build = build_afresh(self.project, self._progress, code=code, while_waiting=stop)
            files = [it.source.path for it in self.build.sources.pages.listed if not it.is_ours]
            real = {it: it.resolve() for it in files}
            uses = Counter(real.values())  # through links, two pages may share a file
            self._pages = {real[it]: it for it in files if uses[real[it]] == 1}
            return self.build.report

    def _pages_among(self, changed: Collection[Path] | None) -> set[Path] | None:
        """The files of the pages that were edited, if that is all that happened."""
        if changed is None or not all(it in self._pages and it.is_file() for it in changed):
            return None
        return (
            None if any(it.is_symlink() for it in changed) else {self._pages[it] for it in changed}
        )

    def publish(self) -> list[str]:
        """Then make the output folder what `build` would. Gives a warning if that fails."""
        assert self.build
        edited, self._edited = self._edited, set()
        earlier, self._without_drafts = self._without_drafts, None
        copied, self._copied = self._copied, {}
        if self.results.are_reused:
            return [
                f"{self._public.out} is not updated, as the preview has kept results of your code; "
                "`lifesim build --run-code` runs it afresh"
            ]
        stop = self.results.stop_if_saved
        with lock_project(self._public, self._progress):
            if not any(it.source.settings.draft for it in self.build.sources.pages.listed):
                out, listing = self._public.out, self.build.listing
                news = {
                    it: self.project.out / it for it in listing if listing[it] != copied.get(it)
                }
                if not (edited and replace_files(news, out, copied)):
                    copy_site(self.project.out, out)
                self._copied = listing
                return []
            try:
                if not (earlier and edited and rewrite(earlier, edited, self._progress, stop)):
                    code = SiteCode(self._public, self.results.code.session)
                    # Not tidied, because the drafts' figures are in the same cache.
                    earlier = build_afresh(self._public, self._progress, False, code, stop)
            except LifesimError as error:
                return [
                    f"without its drafts the site fails: {it}" for it in str(error).splitlines()
                ]
            self._without_drafts = earlier
            return []


def rewrite(
    build: Build, files: Collection[Path], progress: bool, while_waiting: Callable[[], None]
) -> Report | None:
    """Update the edited pages, or return None if that takes a whole build.

    A page with a mistake does, so that every mistake is reported. After None, the build is spent.
    """
    staging, out = build.staging, build.project.out
    edited = [it for it in build.sources.pages.listed if it.source.path in files]
    edited = [replace(it, source=read_page(it.source.path, build.sources.site)) for it in edited]
    if any(it.source.settings != build.dependencies[it.path].settings for it in edited):
        return None
    with (
        closing(JobRunner(build.project.cache, progress, while_waiting)) as runner,
        staging.scratch(),
    ):
        written = evaluate_pages(
            edited, build.sources.pages, build.sources.site, runner, build.code
        )
        writers = [
            PageWriter(it, written[it.path], build.sources.pages, staging, runner) for it in edited
        ]
        for path, writer in zip(written, writers, strict=True):
            if _seen(writer.dependencies, path, build) != _seen(
                build.dependencies[path], path, build
            ):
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
        if not (listing := replace_files(pages, out, build.listing)):
            return None
        size = build.report.size - before + sum(it.stat().st_size for it in pages.values())
    build.listing, build.report = listing, build.report._replace(size=size)
    return build.report._replace(jobs_done=runner.done, jobs_reused=runner.reused)


def _seen(page: PageDependencies, path: str, build: Build) -> PageDependencies:
    """Of a page's links, only those to the author's files decide what is published."""
    led_to = {name for link in page.uses for name in build.sources.own.link_targets(link, path)}
    return page._replace(uses={it for it in led_to if it in build.sources.pages.files})
