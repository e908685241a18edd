"""The menu at the top of every page. It stays short, however many pages there are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from urllib.parse import quote, unquote

from lifesim.publish.config.site_pages import FRONT_PAGE, ListedPage, SitePages, name_to_title
from lifesim.words import Phrase, later

ALL_PAGES = "pages/index.html"
_ARTICLE = "index.md"  # its name in the course
_MAX_TOP_LEVEL, _MAX_IN_GROUP = 4, 12


@dataclass(frozen=True)
class MenuItem:
    """A link, or with no path a group of them."""

    label: str | Phrase  # ours are worded for each page that shows them
    path: str = ""
    items: Sequence["MenuItem"] = ()
    description: str = ""
    language: str = ""  # of a Markdown page


def contents_of(site_pages: SitePages) -> list[MenuItem]:
    """Return every page that is not hidden from the menu, in order and in groups."""
    groups = _group_pages(site_pages).items()
    return [MenuItem(name, items=items) if len(items) > 1 else items[0] for name, items in groups]


def posts_of(site_pages: SitePages) -> list[ListedPage]:
    """Return the pages that have a date, newest first."""
    return newest_first(page for page in site_pages.listed if page.source.settings.date)


def newest_first(pages: Iterable[ListedPage]) -> list[ListedPage]:
    """Sort pages by date. Those of one date are in the menu's order, and undated ones come last."""

    def age(page: ListedPage) -> float:
        date = page.source.settings.date
        return -date.timestamp() if date else inf

    return sorted(pages, key=lambda page: (age(page), _sort_key(page)))


def in_menu_order(pages: Iterable[ListedPage]) -> list[ListedPage]:
    """Sort pages into the menu's order."""
    return sorted(pages, key=_sort_key)


def unlisted_posts(site_pages: SitePages) -> list[ListedPage]:
    """Return the posts that are left out of the menu only because they have a date."""
    return [page for page in posts_of(site_pages) if _is_post_only(page)]


def groups_of(site_pages: SitePages) -> dict[str, list[MenuItem]]:
    """Return the pages of each group, by the group's name."""
    return {
        name: items for name, items in _group_pages(site_pages).items() if not name.startswith("/")
    }


def next_pages(site_pages: SitePages) -> dict[str, MenuItem]:
    """Map a page's path to the page that follows it in its group.

    The menu leaves out the front page, but that leads into its group too, if it names one. The
    course's article leads to the course's first page in the menu.
    """
    groups = groups_of(site_pages)
    following = {
        unquote(item.path): after for items in groups.values() for item, after in pairwise(items)
    }
    course = site_pages.course
    chapters = [page for page in in_menu_order(course.values()) if page.course_name != _ARTICLE]
    if _ARTICLE in course and (first := next(filter(_is_in_menu, chapters), None)):
        following.setdefault(course[_ARTICLE].path, _item_for(first))
    front = site_pages.page_at(FRONT_PAGE)
    if front and front.source.settings.group in groups:
        following[FRONT_PAGE] = groups[front.source.settings.group][0]
    return following


def _group_pages(site_pages: SitePages) -> dict[str, list[MenuItem]]:
    """Return the menu's pages by group. A page in no group is alone, under "/" and its path."""
    groups: dict[str, list[MenuItem]] = {}
    for page in in_menu_order(site_pages.listed):
        if _is_in_menu(page):
            folder = name_to_title(page.name.partition("/")[0]) if "/" in page.name else ""
            group = page.source.settings.group or folder or f"/{page.path}"
            groups.setdefault(group, []).append(_item_for(page))
    return groups


def _is_in_menu(page: ListedPage) -> bool:
    is_hidden = page.source.settings.nav is False
    return not (is_hidden or _is_post_only(page) or page.path == FRONT_PAGE)


def _item_for(page: ListedPage) -> MenuItem:
    language = page.source.language.tag
    return MenuItem(page.label, quote(page.path), description=page.description, language=language)


def menu_of(site_pages: SitePages) -> list[MenuItem]:
    """Return the menu: the site's pages, and then its runs, surveys and lab."""
    pages = contents_of(site_pages)
    if len(pages) > _MAX_TOP_LEVEL:
        loose = [item for item in pages if item.path]
        pages = [item for item in pages if item.items]
        if loose:
            pages.insert(0, MenuItem(later("Pages"), items=loose))
    if len(pages) > _MAX_TOP_LEVEL:
        pages = [MenuItem(later("Pages"), ALL_PAGES)]
    surveys = [
        MenuItem(survey.title, f"surveys/{survey.slug}/index.html") for survey in site_pages.surveys
    ]
    menu = [_truncate(item, ALL_PAGES) for item in pages]
    if site_pages.catalogue.with_pages:
        menu.append(MenuItem(later("Runs"), "runs/index.html"))
    if surveys:
        menu.append(_truncate(MenuItem(later("Surveys"), items=surveys), "runs/index.html"))
    return [*menu, MenuItem(later("Lab"), "lab/index.html")]


def flatten_menu(menu: Sequence[MenuItem]) -> list[tuple[str, str | Phrase]]:
    """Return the menu's links as (path, label) pairs."""
    return [(link.path, link.label) for item in menu for link in item.items or [item]]


def _truncate(item: MenuItem, rest: str) -> MenuItem:
    """Shorten a long group, and end it with a link to the page `rest`."""
    if len(item.items) <= _MAX_IN_GROUP:
        return item
    return MenuItem(
        item.label, items=[*item.items[:_MAX_IN_GROUP], MenuItem(later("All of them"), rest)]
    )


def _is_post_only(page: ListedPage) -> bool:
    settings = page.source.settings
    return bool(settings.date) and "nav" not in settings.model_fields_set


def _sort_key(page: ListedPage) -> tuple[bool, float, str]:
    """Sort by `order`, and then by address, with lesson-2 before lesson-10."""
    order = page.source.settings.order
    address = re.sub(r"\d+", lambda digits: digits[0].zfill(12), page.path.removesuffix(FRONT_PAGE))
    return bool(page.course_name), inf if order is None else order, address.casefold()
