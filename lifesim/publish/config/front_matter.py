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
from lifesim.publish.config.toml_files import TOP_ONLY, parse_toml, read_text
from lifesim.words import Language, speaking

_FRONT_MATTER = re.compile(r"\A(\s*)\+\+\+[ \t]*\n(.*?)(^[ \t]*\+\+\+[ \t]*$|\Z)", re.S | re.M)
_YAML = re.compile(r"\A(\s*)---[ \t]*\n\s*(?:#.*\n\s*)*([\w-]+)\s*[:=][ \t]*(.*)")
_STRAY = re.compile(  # a fence or a draft's key, after anything but a word, a tag or a backtick
    r"^[^\w\n`<{]*(?:\+\+\+|draft\W{0,3}[=:]\W{0,3}true\b)", re.MULTILINE | re.IGNORECASE
)
OWN_PAGE = {"slug", "notes", "group"}  # keys that mean something only on a page of the run's own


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
        """That of all that is on the page."""
        return self.site.languages[self.settings.language or self.site.language]


def read_page(path: Path, site: Site) -> PageSource:
    """The page, with any mistakes in its tables noted. Raises if it cannot be read at all."""
    toml, body = split_front_matter(read_text(path), path)
    _refuse_stray_front_matter(body, path)
    mistakes = Mistakes(path, toml, PageTable.model_fields)
    document = parse_toml(toml, path)
    page = PageSource(path, site, mistakes.validated(PageTable, document, Place()), body, mistakes)
    if _has_draft(page.settings.data):  # other tables know their keys
        typed = [*re.finditer(r"\bdraft[\"']?\s*=", toml)]
        line = toml.count("\n", 0, typed[-1].start()) + 1 if typed else 0
        mistakes.at(line, f"draft {TOP_ONLY}")
    for kind, tables in (("run", page.settings.run), ("survey", page.settings.survey)):
        if document.get(kind) and not tables:
            page.broken.update(document[kind] if isinstance(document[kind], dict) else ())
        for name, table in tables.items():
            place, before = Place(kind, name), len(mistakes)
            with speaking(page.language), mistakes.catching(place):
                _check_name(name, kind, page)
                (_add_run if kind == "run" else _add_survey)(page, name, table, place)
            if len(mistakes) > before:
                page.broken.add(name)
    return page


def runs_of(
    table: dict[str, Any],
    site: Site,
    place: Place,
    mistakes: Mistakes,
    start: RunSpec | None = None,
) -> ListedRun | list[ListedRun]:
    """The run that a table asks for, or a list if it gives several seeds, densities or files."""
    entry = mistakes.validated(RunTable, table, place)
    asked = []
    with mistakes.catching(place, "pattern"):
        patterns = [start] if start else site.files.find(entry.pattern)
        asked = runs_of_table(entry, patterns, site.files, place, mistakes)
    runs = [name_run(run) for run in asked]
    return runs[0] if len(runs) == 1 and not site.files.is_glob(entry.pattern) else runs


def split_front_matter(text: str, path: Path) -> tuple[str, str]:
    """The TOML and the rest, each with blank lines that keep it in its place."""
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
    lines = [body.count("\n", 0, found.start()) for found in islice(_STRAY.finditer(body), 1000)]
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
        page.runs[name] = listed = _by_slug(table, page.site.runs, "run")
        page.with_pages.append(listed)
        return
    page.runs[name] = runs = runs_of(table, page.site, place, page.mistakes)
    if OWN_PAGE & table.keys():
        page.with_pages += runs if isinstance(runs, list) else [runs]


def _add_survey(page: PageSource, name: str, table: dict[str, Any] | str, place: Place) -> None:
    if isinstance(table, str):
        page.surveys[name] = _by_slug(table, page.site.surveys, "survey")
        return
    entry = page.mistakes.validated(SurveyTable, table, place)
    if not (request := survey_of_table(entry, place, page.mistakes)):
        return
    title = entry.title or name
    page.surveys[name] = ListedSurvey(entry.slug or slugify(title), title, entry.notes, request)
    if OWN_PAGE & table.keys():
        page.with_pages.append(page.surveys[name])


def _by_slug(slug: str, listed: list[Any], kind: str) -> Any:
    for it in listed:
        if it.slug == slug:
            return it
    hint = (
        did_you_mean(slug, [it.slug for it in listed]) or f"; to declare one, write [{kind}.NAME]"
    )
    raise LifesimError(f"the site file has no {kind} with the slug {slug!r}{hint}")
