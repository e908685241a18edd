"""Read a Markdown page's file: its settings, the runs and surveys that it names, and its text."""

import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from lifesim.core.spec import RunSpec
from lifesim.errors import LifesimError, did_you_mean
from lifesim.publish.config.listed_runs import ListedRun, ListedSurvey, name_run
from lifesim.publish.config.mistakes import Mistakes, Place
from lifesim.publish.config.run_tables import runs_of_table, slugify, survey_of_table
from lifesim.publish.config.schema import PageTable, RunTable, SurveyTable
from lifesim.publish.config.site_file import Site
from lifesim.publish.config.toml_files import BELONGS_AT_TOP, parse_toml, read_text
from lifesim.words import Language, speaking

_FRONT_MATTER = re.compile(r"\A(\s*)\+\+\+[ \t]*\n(.*?)(^[ \t]*\+\+\+[ \t]*$|\Z)", re.S | re.M)
_YAML = re.compile(r"\A(\s*)---[ \t]*\n\s*(?:#.*\n\s*)*([\w-]+)\s*[:=][ \t]*(.*)")
_STRAY_FRONT_MATTER = (
    re.compile(  # a fence or a draft's key, after anything but a word, a tag or a backtick
        r"^[^\w\n`<{]*(?:\+\+\+|draft\W{0,3}[=:]\W{0,3}true\b)", re.MULTILINE | re.IGNORECASE
    )
)
OWN_PAGE_KEYS = {"slug", "notes", "group"}  # these ask for a page of the run's own


@dataclass
class PageSource:
    """A page as its author wrote it."""

    path: Path
    site: Site  # whose runs it can name, and from whose folder its paths start
    settings: PageTable
    body: str  # with blank lines in place of the front matter, so that lines keep their numbers
    mistakes: Mistakes
    runs: dict[str, ListedRun | list[ListedRun]] = field(default_factory=dict)
    surveys: dict[str, ListedSurvey] = field(default_factory=dict)
    broken: set[str] = field(default_factory=set)  # names whose tables have a mistake
    with_pages: list[ListedRun | ListedSurvey] = field(default_factory=list)

    @property
    def language(self) -> Language:
        """The language of everything on the page."""
        return self.site.languages[self.settings.language or self.site.language]


def read_page(path: Path, site: Site) -> PageSource:
    """Return a page, with any mistakes in its tables recorded. Raise if it cannot be read."""
    toml, body = split_front_matter(read_text(path), path)
    _refuse_stray_front_matter(body, path)
    mistakes = Mistakes(path, toml, PageTable.model_fields)
    document = parse_toml(toml, path)
    page = PageSource(path, site, mistakes.validate(PageTable, document, Place()), body, mistakes)
    if _has_draft(page.settings.data):  # other tables know their keys
        matches = [*re.finditer(r"\bdraft[\"']?\s*=", toml)]
        line = toml.count("\n", 0, matches[-1].start()) + 1 if matches else 0
        mistakes.add_at_line(line, f"draft {BELONGS_AT_TOP}")
    for kind, tables in (("run", page.settings.run), ("survey", page.settings.survey)):
        if document.get(kind) and not tables:
            page.broken.update(document[kind] if isinstance(document[kind], dict) else ())
        for name, table in tables.items():
            place, mistakes_before = Place(kind, name), len(mistakes)
            with speaking(page.language), mistakes.catch(place):
                _check_name(name, kind, page)
                if kind == "run":
                    _add_run(page, name, table, place)
                else:
                    _add_survey(page, name, table, place)
            if len(mistakes) > mistakes_before:
                page.broken.add(name)
    return page


def parse_run_table(
    table: dict[str, Any],
    site: Site,
    place: Place,
    mistakes: Mistakes,
    start: RunSpec | None = None,
) -> ListedRun | list[ListedRun]:
    """Return the run that a table asks for, or a list for several seeds, densities or files."""
    keys = mistakes.validate(RunTable, table, place)
    table_runs = []
    with mistakes.catch(place, "pattern"):
        patterns = [start] if start else site.files.find(keys.pattern)
        table_runs = runs_of_table(keys, patterns, site.files, place, mistakes)
    runs = [name_run(run) for run in table_runs]
    return runs[0] if len(runs) == 1 and not site.files.is_glob(keys.pattern) else runs


def split_front_matter(text: str, path: Path) -> tuple[str, str]:
    """Return the TOML and the body, each padded with blank lines to keep its line numbers."""
    if yaml := _YAML.match(text):
        value = yaml[3].strip().strip("\"'") or "..."
        example = f"{yaml[2]} = " + (value if value in ("true", "false") else f'"{value}"')
        line = yaml[1].count("\n") + 1
        raise LifesimError(
            f"{path}:{line}: front matter is TOML, not YAML: put it between two lines of +++, "
            f"and write {example}"
        )
    if not (match := _FRONT_MATTER.match(text)):
        return "", text
    line = match[1].count("\n") + 1
    if not match[3]:
        raise LifesimError(f"{path}:{line}: the front matter never ends; close it with +++")
    return "\n" * line + match[2], "\n" * match[0].count("\n") + text[match.end() :]


def _refuse_stray_front_matter(body: str, path: Path) -> None:
    """Raise at front matter that was not read as such. It would be published, draft or not."""
    lines = [
        body.count("\n", 0, found.start())
        for found in islice(_STRAY_FRONT_MATTER.finditer(body), 1000)
    ]
    blocks = MarkdownIt().parse(body) if lines else []
    # At the top of a page, an indented block is a slip and no example.
    examples = [
        range(*block.map)
        for number, block in enumerate(blocks)
        if block.map and (block.type == "fence" or (block.type == "code_block" and number))
    ]
    for line in lines:
        if not any(line in example for example in examples):
            raise LifesimError(
                f"{path}:{line + 1}: front matter belongs at the very top of the file, in one "
                "block, between two lines that hold +++ and nothing else"
            )


def _has_draft(table: object) -> bool:
    if isinstance(table, list):
        return any(map(_has_draft, table))
    return isinstance(table, dict) and ("draft" in table or _has_draft([*table.values()]))


def _check_name(name: str, kind: str, page: PageSource) -> None:
    if not name.isidentifier():
        better = re.sub(r"^(?=\d)", kind, slugify(name)).replace("-", "_")
        raise LifesimError(f"the text cannot use this name; call it {better}")
    if name in page.runs or name == "data":
        raise LifesimError(f"the name {name!r} is already taken")


def _add_run(page: PageSource, name: str, table: dict[str, Any] | str, place: Place) -> None:
    if isinstance(table, str):
        page.runs[name] = listed = _find_by_slug(table, page.site.runs, "run")
        page.with_pages.append(listed)
        return
    page.runs[name] = runs = parse_run_table(table, page.site, place, page.mistakes)
    if OWN_PAGE_KEYS & table.keys():
        page.with_pages += runs if isinstance(runs, list) else [runs]


def _add_survey(page: PageSource, name: str, table: dict[str, Any] | str, place: Place) -> None:
    if isinstance(table, str):
        page.surveys[name] = _find_by_slug(table, page.site.surveys, "survey")
        return
    keys = page.mistakes.validate(SurveyTable, table, place)
    if not (request := survey_of_table(keys, place, page.mistakes)):
        return
    title = keys.title or name
    page.surveys[name] = ListedSurvey(keys.slug or slugify(title), title, keys.notes, request)
    if OWN_PAGE_KEYS & table.keys():
        page.with_pages.append(page.surveys[name])


def _find_by_slug(slug: str, items: list[Any], kind: str) -> Any:
    for item in items:
        if item.slug == slug:
            return item
    hint = (
        did_you_mean(slug, [item.slug for item in items])
        or f"; to declare one, write [{kind}.NAME]"
    )
    raise LifesimError(f"the site file has no {kind} with the slug {slug!r}{hint}")
