"""A figure in a page: its pictures, its caption, and the commands that reproduce it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifesim.core.run import simulate
from lifesim.core.spec import RunSpec
from lifesim.errors import LifesimError
from lifesim.figures.figure import Drawn, Figure, Shown, leading, require_showable
from lifesim.jobs.cache import Job, fingerprint
from lifesim.jobs.runner import JobRunner, drawing_job
from lifesim.patterns.export import export
from lifesim.publish.code.call_source import Call, script_of
from lifesim.publish.config.catalogue import start_of
from lifesim.publish.config.listing import ListedRun
from lifesim.publish.generated.lab import lab_link
from lifesim.publish.markdown.evaluate.evaluation import Evaluation, Prose, Widget
from lifesim.publish.markdown.evaluate.run_values import RunValue
from lifesim.publish.markdown.evaluate.values import Record, Value
from lifesim.publish.markdown.inserts import Insert
from lifesim.publish.output.staging import Staging

_OF_ANY_NUMBERS = ("plot", "table")  # which may come from any call above them


@dataclass(eq=False)
class PageFigure(Insert, Value):
    """One figure or widget, or several frames side by side. A page can quote a figure's facts."""

    is_block = True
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
    calls: Sequence[Call] = ()  # of the author's functions, which it came from

    def __post_init__(self) -> None:
        self.line = self.page.line
        if getattr(self.content, "kind", "") in _OF_ANY_NUMBERS and not self.calls:
            self.calls = [*self.page.calls]
        if isinstance(self.content, Figure):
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

    def shown_runs(self) -> list[ListedRun]:
        panels = self.content if isinstance(self.content, Sequence) else ()
        own = [run.listed for run in self.runs]
        return own + [run for panel in panels for run in panel.shown_runs()]

    def _facts(self) -> Record | None:
        return Record(self.page.facts(self.content)) if isinstance(self.content, Figure) else None

    def names(self) -> Collection[str]:
        return facts.names() if (facts := self._facts()) else ()

    def fact(self, name: str) -> object:
        return (facts := self._facts()) and facts.fact(name)


@dataclass
class FigureView:
    """A figure as templates/figures/frame.html sees it."""

    caption: Prose | None
    wide: bool
    template: str = ""  # of the macro that shows `it`
    kind: str = "beside"
    it: object = None
    panels: list["FigureView"] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    downloads: dict[str, str] = field(default_factory=dict)  # a pattern's name, and its address
    numbers: list[str] = field(default_factory=list)  # the addresses of CSV files
    picture: Path | None = None  # one that can stand for it
    script: list[str] = field(default_factory=list)  # the calls of the author's functions
    is_supplied: bool = False  # whether its commands only draw numbers that they are given


def view_of(frame: PageFigure, staging: Staging, runner: JobRunner) -> FigureView:
    """Add a figure's files to the site. A figure that could not be drawn is noted as a mistake."""
    shown = FigureView(frame.caption, frame.wide)
    try:
        if isinstance(content := frame.content, Figure):
            _add_figure(shown, content, frame, staging, runner)
        elif not isinstance(content, Widget):
            shown.panels = [view_of(part, staging, runner) for part in content]
        if isinstance(widget := frame.shown_as or content, Widget):
            shown.template, shown.kind, shown.it = widget.template, widget.kind, widget.data
        for figure in frame.pictures:
            staging.add(folder_of(figure), runner.product(drawing_job(figure)).files)
        specs = [
            *(run.spec for run in frame.runs),
            *(it for call in frame.calls for it in call.runs),
        ]
        for spec in (it for it in specs if it.source == "file"):
            folder = f"figures/{fingerprint(start_of(spec))[:12]}/"
            (path,) = runner.product(download_job(spec)).files.values()
            staging.add(folder, {spec.pattern: path})
            shown.downloads[spec.pattern] = folder + spec.pattern
    except LifesimError as error:
        frame.page.mistakes.at(frame.line, str(error))
    shown.commands += frame.commands
    shown.script = script_of(frame.all_calls)
    for panel in shown.panels:
        shown.commands += (it for it in panel.commands if it not in shown.commands)
        shown.downloads |= panel.downloads
        shown.numbers += panel.numbers
        shown.is_supplied |= panel.is_supplied
    return shown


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


def _add_figure(
    shown: FigureView, figure: Figure[Any], frame: PageFigure, staging: Staging, runner: JobRunner
) -> None:
    product = runner.product(drawing_job(figure))
    require_showable(product.facts)
    folder = folder_of(figure)
    staging.add(folder, {**product.files, **frame.downloads})
    shown.downloads |= {name: folder + name for name in frame.downloads}
    titles = tuple(run.listed.title for run in frame.runs)
    lab = lab_link(figure.spec) if figure.specs else None
    shown.template, shown.kind = f"figures/{figure.kind}.html", figure.kind
    shown.it = Shown(figure, product.facts, folder, titles, lab)
    shown.commands += figure.commands()
    for name, own in (supplied := figure.supplied()).items():
        staging.add(folder, {name: product.files[own]})
        shown.downloads[name], shown.is_supplied = folder + name, True
    found = (name for name in product.names if name not in supplied.values())
    shown.numbers += [folder + name for name in found if name.endswith(".csv")]
    first = leading(product.names)
    names = ("still.png", first.get(".png"), first.get(".svg"))  # a film's, then any other's
    shown.picture = next((product.files[it] for it in names if it and it in product.names), None)
    if frame.save_as:
        for suffix, name in first.items():
            if suffix != ".json":
                staging.claim(frame.save_as + suffix, product.files[name])
