"""One pass over a page's Jinja: what its functions can ask for, and what they leave behind."""

from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from markupsafe import Markup

from lifesim.figures.figure import Figure
from lifesim.jobs.cache import CachedOutput, Facts, Job
from lifesim.jobs.runner import JobRunner, drawing_job
from lifesim.publish.config.front_matter import PageSource
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.config.site_pages import SitePages
from lifesim.publish.language.code.call_source import Call
from lifesim.publish.language.evaluate.sandbox import Sandbox, Skip
from lifesim.publish.language.html.markdown import PageMarkdown, strip_markdown
from lifesim.publish.language.inserts import PLACEHOLDER, Insert, Inserts
from lifesim.publish.language.parse.template_source import to_markdown


class Evaluation:
    """A page being expanded. If it asks for work that is not done yet, it is expanded again."""

    def __init__(self, source: PageSource, site_pages: SitePages, runner: JobRunner) -> None:
        self.source, self._runner = source, runner
        self.site_pages, self.catalogue = site_pages, site_pages.catalogue
        self.mistakes = deepcopy(source.mistakes)
        self.inserts = Inserts()
        self.sandbox = Sandbox(self.inserts, self.mistakes)
        self.calls: list[Call] = []  # of the author's functions
        self.jobs: list[Job[object]] = []
        self.answers: list[Widget] = []  # the widgets whose answers print apart
        self.is_waiting = False
        self.text = ""
        self.title = self.description = ""  # with placeholders, as the text has
        self.markdown: PageMarkdown  # set when the page is rendered

    @property
    def line(self) -> int:
        """The line of the call that is being made."""
        return self.sandbox.line

    @property
    def runs(self) -> list[ListedRun]:
        """The runs that its text shows or links to. One that only a claim uses stays private."""
        return [*dict.fromkeys(run for insert in self._in_text() for run in insert.shown_runs())]

    @property
    def named(self) -> set[str]:
        """The apgcodes of the objects that its text shows."""
        widgets = [insert for insert in self._in_text() if isinstance(insert, InlineWidget)]
        return {widget.data["row"].apgcode for widget in widgets if widget.kind == "object"}

    def _in_text(self) -> list[Insert]:
        return [self.inserts.all[int(number)] for number in PLACEHOLDER.findall(self.text)]

    def want(self, job: Job[object]) -> None:
        """Have work done before the page is rendered."""
        self.jobs.append(job)

    def need(self, job: Job[Facts]) -> CachedOutput[Facts]:
        """Work that the page cannot go on without. Until it is done, the expression is skipped."""
        if not self._runner.is_finished(job):
            self.want(job)
            self.is_waiting = True
            raise Skip
        return self._runner.output(job)

    def facts(self, figure: Figure[Facts]) -> Facts:
        """What a figure found."""
        return self.need(drawing_job(figure)).facts

    def prose(self, value: object) -> "Prose":
        """A caption or the like. What the author typed in it is Markdown, and the rest is text."""
        return Prose(
            self, to_markdown(self.sandbox.markdown(value), self.inserts, self.mistakes.add_at_line)
        )


@dataclass
class Prose:
    """A phrase that a macro can print."""

    page: Evaluation = field(repr=False)
    text: str

    def __bool__(self) -> bool:
        return bool(self.text.strip())

    def __html__(self) -> Markup:
        return self._html

    @cached_property
    def _html(self) -> Markup:
        return self.page.markdown.phrase(self.text)  # once, or its footnotes are called twice

    @property
    def plain(self) -> str:
        """The phrase without its marks, for an attribute."""
        return self.page.inserts.plain(strip_markdown(self.text))


@dataclass
class InlineWidget(Insert):
    """HTML within a sentence, from `{% macro body(it, root) %}` in templates/widgets/KIND.html.

    The template may also have `head(root)`, for styles and scripts that the page needs once.
    """

    kind: str
    data: dict[str, Any]
    is_authors_own: bool = False  # whether it shows what the build did not compute

    @property
    def plain(self) -> str:
        return text.plain if isinstance(text := self.data.get("text"), Prose) else ""

    def shown_runs(self) -> list[ListedRun]:
        return [self.data["run"]] if self.kind == "link" else []

    @property
    def template(self) -> str:
        """The file with its macros."""
        return f"widgets/{self.kind}.html"


class Widget(InlineWidget):
    """The same, standing between paragraphs."""

    is_block = True
    type_name = "a question"
