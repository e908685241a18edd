"""Keep the preview, and then the output folder, in step with an author's edits."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from lifesim.errors import LifesimError
from lifesim.publish.code.site_code import SiteCode
from lifesim.publish.config.project import Project
from lifesim.publish.output.locks import building
from lifesim.publish.output.placing import Listing, amend, copy_site
from lifesim.publish.output.unchanged import Report
from lifesim.publish.serve.kept_results import KeptResults
from lifesim.publish.serve.rewriting import rewrite
from lifesim.publish.site import Build, build_afresh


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
        patterns = self.build.site.files.used if self.build else set()
        inputs = self.results.code.input_files
        return sorted({*patterns, *(path.parent for path in inputs)})

    def preview(self, changed: Collection[Path] | None) -> Report:
        """Build with the drafts. `changed` has the files that did, or is None if any may have."""
        pages = self._pages_among(changed)
        edited = None if pages is None or self._edited is None else self._edited | pages
        self._edited, stop = None, self.results.stop_if_saved
        with building(self.project, self._progress), self.results.building():
            last = self.build if self.results.still_hold else None
            if last and edited and (report := rewrite(last, edited, self._progress, stop)):
                self._edited = edited
                return report
            code = self.results.new_code()
            self.build = build_afresh(self.project, self._progress, code=code, while_waiting=stop)
            files = [it.source.path for it in self.build.pages.listed if not it.is_ours]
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
        with building(self._public, self._progress):
            if not any(it.source.settings.draft for it in self.build.pages.listed):
                out, listing = self._public.out, self.build.listing
                news = {
                    it: self.project.out / it for it in listing if listing[it] != copied.get(it)
                }
                if not (edited and amend(news, out, copied)):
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
