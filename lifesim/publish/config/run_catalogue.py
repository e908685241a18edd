"""Every run of a site, whether it has a page of its own or only appears in a figure."""

from collections.abc import Iterable
from dataclasses import replace

from lifesim.core.spec import RunSpec
from lifesim.jobs.cache import fingerprint
from lifesim.publish.config.listed_runs import ListedRun


class RunCatalogue:
    """Matches runs by their inputs, so that one run has one page, one download and one cache."""

    def __init__(self, listed: Iterable[ListedRun]) -> None:
        self.with_pages: list[ListedRun] = []
        self.library_pages: dict[
            str, ListedRun
        ] = {}  # the page of a library's pattern, by its name
        self._by_inputs: dict[RunSpec, ListedRun] = {}
        self._by_slug: dict[str, ListedRun] = {}
        self._by_start: dict[RunSpec, dict[int, ListedRun]] = {}  # and then by length
        self._downloads: dict[str, RunSpec] = {}
        for run in listed:
            self.add(run)

    def add(self, run: ListedRun) -> None:
        """Give a run a page."""
        self._by_slug[run.slug] = run
        self._by_start.setdefault(_inputs_but_length(run.spec), {}).setdefault(
            run.spec.generations, run
        )
        self.with_pages.append(run)
        self._by_inputs.setdefault(_inputs(run.spec), run)
        self._downloads.setdefault(run.spec.pattern, start_of(run.spec))

    def has_slug(self, slug: str) -> bool:
        """Return whether some run's page has this slug."""
        return slug in self._by_slug

    def with_free_slug(self, run: ListedRun) -> ListedRun:
        """Return a run of our course, with a slug that none of the author's runs has."""
        while self.has_slug(run.slug):
            run = run.with_slug(f"article-{run.slug}")
        return run

    def has(self, run: ListedRun) -> bool:
        """Return whether this very run has its page already."""
        return self._by_slug.get(run.slug) == run

    def page_of(self, spec: RunSpec) -> ListedRun | None:
        """Return the run with the same inputs that has a page, if there is one."""
        return self._by_inputs.get(_inputs(spec))

    def page_to_link_to(self, run: ListedRun) -> ListedRun | None:
        """Return the run's page. A file left at the default length takes its page at any length."""
        pages, length = self._by_start.get(_inputs_but_length(run.spec), {}), run.spec.generations
        if length not in pages and length == RunSpec.generations and run.spec.source == "file":
            return next(iter(pages.values()), None)
        return pages.get(length)

    def with_unique_download(self, run: ListedRun) -> ListedRun:
        """Return a page's run, with a name for its download that no other pattern has."""
        if listed := self.page_of(run.spec):
            return replace(run, spec=listed.spec)
        start = start_of(run.spec)
        if (
            run.spec.source == "file"
            and self._downloads.setdefault(run.spec.pattern, start) != start
        ):
            run = run.with_slug(f"{run.slug}-{fingerprint(start)[:4]}")
        return run


def start_of(spec: RunSpec) -> RunSpec:
    """Return what a run's download holds: its pattern, grid and rule, before any flip."""
    return replace(_inputs(spec), generations=0, flip=())


def _inputs_but_length(spec: RunSpec) -> RunSpec:
    return replace(_inputs(spec), generations=0)


def _inputs(spec: RunSpec) -> RunSpec:
    return replace(spec, pattern="") if spec.source == "file" else spec
