"""The Markdown pages of a site: the author's, and those of ours that the site file asks for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath

from lifesim.errors import LifesimError, did_you_mean
from lifesim.files import files_under
from lifesim.publish.config.assets import TEMPLATES
from lifesim.publish.config.front_matter import PageSource, read_page
from lifesim.publish.config.listed_runs import ListedSurvey
from lifesim.publish.config.mistakes import Place
from lifesim.publish.config.own_files import OwnFiles
from lifesim.publish.config.run_catalogue import RunCatalogue
from lifesim.publish.config.site_file import Site, read_site
from lifesim.words import t

FRONT_PAGE = "index.html"
OUR_PAGES = TEMPLATES / "pages"
_ENDINGS = (".md", ".markdown")
_EXERCISES = "exercises.md"
_ASIDE = "article/"  # where a page of ours goes when the author has one at its address
_OUTSIDE = "a symbolic link leads out of the site, so name the file in the site file's `publish`"


@dataclass
class ListedPage:
    """A page, and its place in the site."""

    source: PageSource
    name: str  # below its pages/ folder
    path: str  # below the site's root
    is_ours: bool
    neighbours: dict[str, str] = field(repr=False)  # the path of each page and pattern, by name
    # As plain text, once the page is expanded.
    title: str = ""
    label: str = ""  # in the menu
    description: str = ""

    @property
    def course_name(self) -> str:
        """Which page of our course it is, or is a copy of."""
        return self.name if self.is_ours else self.source.settings.copy_of

    @property
    def untitled(self) -> str:
        """Its title if it has neither one in its front matter, nor a first heading."""
        file = PurePosixPath(self.name)
        stem = file.parent.name or self.source.site.title if file.stem == "index" else file.stem
        return name_to_title(stem)


@dataclass
class SitePages:
    """The pages, the files beside them, and every run and survey that gets a page of its own."""

    catalogue: RunCatalogue
    surveys: list[ListedSurvey]
    listed: list[ListedPage] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)  # those that a page may link to
    unread: list[str] = field(default_factory=list)  # why, for each page that cannot be read
    absent: dict[str, str] = field(default_factory=dict)  # by name: why a link to it fails, or ""
    course: dict[str, ListedPage] = field(default_factory=dict)  # ours or a copy, by our name

    def at(self, path: str) -> ListedPage | None:
        """The page at a path."""
        return next((listed_page for listed_page in self.listed if listed_page.path == path), None)


@cache
def our_pages() -> dict[str, Path]:
    """The files of our course, by name."""
    return files_under(OUR_PAGES)


def read_pages(site: Site, own: OwnFiles, catalogue: RunCatalogue, with_drafts: bool) -> SitePages:
    """Read every page of the site."""
    site_pages, folder = SitePages(catalogue, list(site.surveys)), site.path.parent / "pages"
    is_our_site = folder.resolve() == OUR_PAGES.resolve()
    theirs = {} if is_our_site else own.pages
    site_pages.files = {name: path for name, path in theirs.items() if not _is_page(name)}
    site_pages.absent = dict.fromkeys(own.outside, _OUTSIDE)
    _add(site_pages, theirs, site, False, with_drafts, output_path_of)
    _offer_patterns(site_pages, own)

    taken = {listed_page.path.casefold() for listed_page in site_pages.listed}
    ours = {
        name: path
        for name, path in our_pages().items()
        if (site.exercises if name == _EXERCISES else site.article)
        and name not in site_pages.course
    }
    if not site.article and output_path_of(_EXERCISES) in taken:
        return site_pages
    home = read_site(TEMPLATES / "site.toml") if site.article and not is_our_site else site
    home = replace(home, language="en", languages=site.languages)
    site_pages.files |= {name: path for name, path in ours.items() if not _is_page(name)}
    _add(
        site_pages,
        ours,
        home,
        True,
        False,
        lambda it: _ASIDE * (output_path_of(it) in taken) + output_path_of(it),
    )
    return site_pages


def name_to_title(name: str) -> str:
    """A file's or folder's name as a title."""
    words = re.sub("[-_]+", " ", name)
    return words[:1].upper() + words[1:]


def _add(
    site_pages: SitePages,
    files: dict[str, Path],
    site: Site,
    is_ours: bool,
    with_drafts: bool,
    place: Callable[[str], str],
) -> None:
    neighbours: dict[str, str] = {}
    owners: dict[str, Path] = {}
    for name in filter(_is_page, files):
        try:
            source = read_page(files[name], site)
        except LifesimError as error:
            site_pages.unread.append(str(error))
            site_pages.absent[name] = ""
            continue
        if source.settings.draft and not with_drafts:
            site_pages.absent[name] = "that page is a draft"
        elif (owner := owners.setdefault(place(name).casefold(), source.path)) != source.path:
            site_pages.unread.append(
                f"{source.path}: {owner} has the same address; rename one of them"
            )
        else:
            neighbours[name] = place(name)
            site_pages.listed.append(
                ListedPage(source, name, neighbours[name], is_ours, neighbours)
            )
            _join_course(site_pages, site_pages.listed[-1])
            for problem in _give_pages(site_pages, source, is_ours):
                source.mistakes.at(0, problem)


def _join_course(site_pages: SitePages, page: ListedPage) -> None:
    if not (name := page.course_name):
        return
    if not page.is_ours and name not in our_pages():
        problem = f"copy_of: lifesim has no page {name!r}{did_you_mean(name, our_pages())}"
        page.source.mistakes.add(Place(), "copy_of", problem)
    else:
        site_pages.course.setdefault(name, page)


def _offer_patterns(site_pages: SitePages, own: OwnFiles) -> None:
    """Let the author's pages link to patterns/, which lies beside their folder."""
    taken = {*site_pages.files, *(listed_page.path for listed_page in site_pages.listed)}
    for name, path in own.patterns.items():
        if name in taken:
            site_pages.absent[f"../{name}"] = f"pages/ has something else at {name}"
        else:
            site_pages.files[name] = path
            for listed_page in site_pages.listed[:1]:  # they share their neighbours
                listed_page.neighbours[f"../{name}"] = name


def _give_pages(site_pages: SitePages, source: PageSource, is_ours: bool) -> Iterator[str]:
    """Runs are matched by their inputs, so a page of ours keeps the run that it was written for."""
    for listed in source.with_pages:
        if isinstance(listed, ListedSurvey):
            if any(listed.slug == other.slug for other in site_pages.surveys):
                yield f"another survey has the slug {listed.slug!r}"
            else:
                site_pages.surveys.append(listed)
        elif is_ours:
            if not site_pages.catalogue.page_of(listed.spec):
                aside = site_pages.catalogue.at_free_slug(listed)
                site_pages.catalogue.add(replace(aside, group=t("Runs in the article")))
        elif not site_pages.catalogue.has_slug(listed.slug):
            site_pages.catalogue.add(listed)
        elif not site_pages.catalogue.has(listed):
            yield f"another run has the slug {listed.slug!r}"


def _is_page(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def output_path_of(name: str) -> str:
    """Where the page in a file goes, below the site's root."""
    folder = PurePosixPath(name).with_suffix("")
    return str((folder.parent if folder.name.lower() == "index" else folder) / FRONT_PAGE)
