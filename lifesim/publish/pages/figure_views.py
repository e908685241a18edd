"""Add a Markdown page's figures to the site, and describe each to its template."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifesim.errors import LifesimError
from lifesim.figures.figure import Figure, MacroFigure, first_by_suffix, require_showable
from lifesim.jobs.cache import fingerprint
from lifesim.jobs.runner import JobRunner, drawing_job
from lifesim.publish.config.lab_link import lab_link
from lifesim.publish.config.run_catalogue import start_of
from lifesim.publish.language.code.call_source import script_of
from lifesim.publish.language.evaluate.evaluation import Prose, Widget
from lifesim.publish.language.evaluate.page_figure import PageFigure, download_job, folder_of
from lifesim.publish.pages.staging import Staging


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
            staging.add(folder_of(figure), runner.output(drawing_job(figure)).files)
        specs = [
            *(run.spec for run in frame.runs),
            *(it for call in frame.calls for it in call.runs),
        ]
        for spec in (it for it in specs if it.source == "file"):
            folder = f"figures/{fingerprint(start_of(spec))[:12]}/"
            (path,) = runner.output(download_job(spec)).files.values()
            staging.add(folder, {spec.pattern: path})
            shown.downloads[spec.pattern] = folder + spec.pattern
    except LifesimError as error:
        frame.page.mistakes.add_at_line(frame.line, str(error))
    shown.commands += frame.commands
    shown.script = script_of(frame.all_calls)
    for panel in shown.panels:
        shown.commands += (it for it in panel.commands if it not in shown.commands)
        shown.downloads |= panel.downloads
        shown.numbers += panel.numbers
        shown.is_supplied |= panel.is_supplied
    return shown


def _add_figure(
    shown: FigureView, figure: Figure[Any], frame: PageFigure, staging: Staging, runner: JobRunner
) -> None:
    product = runner.output(drawing_job(figure))
    require_showable(product.facts)
    folder = folder_of(figure)
    staging.add(folder, {**product.files, **frame.downloads})
    shown.downloads |= {name: folder + name for name in frame.downloads}
    titles = tuple(run.listed.title for run in frame.runs)
    lab = lab_link(figure.spec) if figure.specs else None
    shown.template, shown.kind = f"figures/{figure.kind}.html", figure.kind
    shown.it = MacroFigure(figure, product.facts, folder, titles, lab)
    shown.commands += figure.commands()
    for name, own in (supplied := figure.input_files()).items():
        staging.add(folder, {name: product.files[own]})
        shown.downloads[name], shown.is_supplied = folder + name, True
    found = (name for name in product.names if name not in supplied.values())
    shown.numbers += [folder + name for name in found if name.endswith(".csv")]
    first = first_by_suffix(product.names)
    names = ("still.png", first.get(".png"), first.get(".svg"))  # a film's, then any other's
    shown.picture = next((product.files[it] for it in names if it and it in product.names), None)
    if frame.save_as:
        for suffix, name in first.items():
            if suffix != ".json":
                staging.claim(frame.save_as + suffix, product.files[name])
