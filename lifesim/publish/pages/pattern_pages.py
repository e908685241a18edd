"""What joins the pages of the library's patterns to each other, and to the rest of the site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from markupsafe import Markup, escape

from lifesim.analysis.census.apgcode import common_name
from lifesim.core.rule import LIFE, Rule
from lifesim.core.spec import RunSpec
from lifesim.figures.card import Card
from lifesim.jobs.runner import JobRunner, drawing_job
from lifesim.patterns.named import LIBRARY, LibraryEntry, library_entry
from lifesim.publish.config.library_pages import FAMILY_HEADINGS, library_name
from lifesim.publish.config.menu import MenuItem, in_menu_order
from lifesim.publish.config.site_pages import SitePages
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.evaluate.page_figure import folder_of
from lifesim.publish.pages.run_pages import RunPage
from lifesim.publish.pages.staging import Staging
from lifesim.words import Phrase, joined
from lifesim.words.objects import object_phrases


@dataclass(frozen=True)
class PatternPage:
    """A pattern of the library, and the run that is its page."""

    entry: LibraryEntry
    folder: str
    card: str  # the folder of its card's pictures
    moves: bool
    apgcode: str | None
    used_by: list[MenuItem]  # Markdown pages

    @property
    def family(self) -> Phrase:
        """As a heading."""
        return FAMILY_HEADINGS[self.entry.family]


@dataclass
class PatternPages:
    """Those that the site has, as every template sees them. Nothing links to one that it lacks."""

    by_name: dict[str, PatternPage] = field(default_factory=dict)

    def of(self, spec: RunSpec) -> PatternPage | None:
        """The page of the pattern that a run starts from."""
        return self.by_name.get(library_name(spec))

    def relatives(self, page: PatternPage) -> list[PatternPage]:
        """The rest of its family."""
        family = page.entry.family
        return [it for it in self.by_name.values() if it.entry.family == family and it != page]

    def address(self, apgcode: str, rule: Rule) -> str:
        """Of an object's page, or "". Under another rule, a code may be another thing."""
        if rule != LIFE and not common_name(apgcode, rule):
            return ""
        found = (it for it in self.by_name.values() if it.apgcode == apgcode)
        return next((f"{it.folder}index.html" for it in found), "")

    def listing(self, counts: Mapping[str, int], rule: Rule, root: str) -> Markup:
        """Such as "2 blocks and 1 glider", with a link on each."""
        return Markup(
            joined(
                Markup('<a href="{}">{}</a>').format(root + address, text)
                if (address := self.address(code, rule))
                else escape(text)
                for code, text in object_phrases(counts, rule)
            )
        )


def expect_cards(runner: JobRunner, site_pages: SitePages) -> None:
    """Have each pattern's card drawn with the next work."""
    runner.enqueue(drawing_job(Card(it.spec)) for it in site_pages.catalogue.library_pages.values())


def add_pattern_pages(
    staging: Staging,
    patterns: PatternPages,
    site_pages: SitePages,
    runs: Sequence[RunPage],
    written: Mapping[str, Evaluation],
) -> None:
    """Fill in `patterns`, and add their cards."""
    stepped = {run.listed.slug: run for run in runs}
    uses = [
        (
            MenuItem(it.title, quote(it.path), language=it.source.language.tag),
            {
                *written[it.path].shown_apgcodes,
                *(library_name(run.spec) for run in written[it.path].runs),
            },
        )
        for it in in_menu_order(site_pages.listed)
        if it.source.settings.nav is not False  # an author may want it found by no one
    ]
    for name in LIBRARY:
        listed = site_pages.catalogue.library_pages.get(name)
        if not (run := stepped.get(listed.slug) if listed else None):
            continue
        card, identity = Card(run.listed.spec), run.result.identity
        staging.add(folder := folder_of(card), files := run.product(card).files)
        code = identity.apgcode if identity else None
        used_by = [item for item, used in uses if used & {name, code}]
        patterns.by_name[name] = PatternPage(
            library_entry(name), run.folder, folder, "card.gif" in files, code, used_by
        )
