"""A figure in a page: its pictures, its caption, and the commands that reproduce it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lifesim.core.recording import simulate
from lifesim.core.spec import RunSpec
from lifesim.figures.figure import Drawn, Figure
from lifesim.jobs.cache import Job, fingerprint
from lifesim.jobs.runner import drawing_job
from lifesim.patterns.export import export
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.config.run_catalogue import start_of
from lifesim.publish.language.code.call_source import Call
from lifesim.publish.language.evaluate.evaluation import Evaluation, Prose, Widget
from lifesim.publish.language.evaluate.results import ResultValue, RunValue
from lifesim.publish.language.evaluate.values import Record, Value
from lifesim.publish.language.inserts import Insert


@dataclass(eq=False)
class PageFigure(Insert, Value):
    """One figure or widget, or several frames side by side. A page can quote a figure's facts."""

    is_block = True
    type_name = "a figure"
    what = "the figure"

    page: Evaluation = field(repr=False)
    content: "Figure[Any] | Widget | Sequence[PageFigure]"
    runs: Sequence[RunValue] = ()
    commands: Sequence[str] = ()  # besides the figure's own
    shown_as: Widget | None = None  # in place of the figure's own macro
    caption: Prose | None = None
    wide: bool = False
    save_as: str = ""
    downloads: Mapping[str, bytes] = field(default_factory=dict)  # besides its runs' patterns
    pictures: Sequence[Figure[Any]] = ()  # that a widget shows, each from its `folder_of`
    result: ResultValue | None = None  # of the operation that it shows, whose facts it has too
    calls: Sequence[Call] = ()  # of the author's functions, which it came from

    def __post_init__(self) -> None:
        self.line = self.page.line
        if isinstance(self.content, Figure):
            if self.content.input_files() and not self.calls:
                self.calls = [*self.page.calls]  # its numbers may come from any call above it
            self.page.want(drawing_job(self.content))
        for figure in self.pictures:
            self.page.want(drawing_job(figure))
        for run in self.runs:
            if run.spec.source == "file":
                self.page.want(download_job(run.spec))

    @property
    def all_calls(self) -> list[Call]:
        """Its own, and its panels'."""
        panels = self.content if isinstance(self.content, Sequence) else ()
        return [*self.calls, *(call for panel in panels for call in panel.all_calls)]

    @property
    def is_authors_own(self) -> bool:
        """Whether it shows anything that no command computes, such as a photo or typed numbers."""
        if isinstance(self.content, Figure):
            return bool(self.content.input_files()) or not self.content.commands()
        if isinstance(self.content, Widget):
            return self.content.is_authors_own
        return any(panel.is_authors_own for panel in self.content)

    def shown_runs(self) -> list[ListedRun]:
        panels = self.content if isinstance(self.content, Sequence) else ()
        own = [run.listed for run in self.runs]
        return own + [run for panel in panels for run in panel.shown_runs()]

    def _facts(self) -> Record | None:
        return Record(self.page.facts(self.content)) if isinstance(self.content, Figure) else None

    def _sources(self) -> list[Value]:
        return [source for source in (self._facts(), self.result) if source is not None]

    def names(self) -> Collection[str]:
        return [*dict.fromkeys(name for source in self._sources() for name in source.names())]

    def has(self, name: str) -> bool:
        return any(source.has(name) for source in self._sources())

    def fact(self, name: str) -> object:
        return next(source for source in self._sources() if source.has(name)).fact(name)


def folder_of(figure: Figure[Any]) -> str:
    """Where its files go, in the current language."""
    in_language = "" if figure.language.tag == "en" else f"-{figure.language.tag.lower()}"
    return f"figures/{fingerprint(figure)[:12]}{in_language}/"


def download_job(spec: RunSpec) -> Job[None]:
    """The work behind the pattern file that a command starts from."""
    return Job(make_download, (start_of(spec),))


def make_download(start: RunSpec) -> Drawn[None]:
    """Write the pattern, with its grid and rule."""
    return Drawn({"pattern.rle": export(simulate(start), 0, marked=True).encode()}, None)
