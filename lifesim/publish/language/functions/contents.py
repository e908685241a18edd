"""Lists of the site's own pages."""

from collections.abc import Collection
from pathlib import PurePosixPath
from unicodedata import normalize

from lifesim.errors import LifesimError, did_you_mean, require_whole
from lifesim.publish.config.menu import groups_of, newest_first
from lifesim.publish.config.site_pages import FRONT_PAGE, SitePages
from lifesim.publish.language.evaluate.evaluation import Evaluation, Widget
from lifesim.publish.language.evaluate.values import Value
from lifesim.publish.language.functions.registry import page_function


class PageList(Widget, Value):
    """Some of the site's pages. Their titles are looked up only when the list is rendered."""

    display_name = "the list of pages"

    def fact_names(self) -> Collection[str]:
        return ("count",)

    def get_fact(self, name: str) -> object:
        return self.data[name]


@page_function
def pages(page: Evaluation, group: str) -> PageList:
    """List the pages of a group in the menu, in order, each with its description."""
    groups = groups_of(page.site_pages)
    if group not in groups:
        raise LifesimError(f"no page is in the group {group!r}{did_you_mean(group, groups)}")
    return PageList("pages", {"group": str(group), "count": len(groups[group])})


@page_function
def posts(
    page: Evaluation, folder: str = "", *, tag: str = "", limit: int | None = None
) -> PageList:
    """List the pages in a folder of pages/, or else all that have a date. Newest first."""
    site_pages, within = page.site_pages, normalize("NFC", folder).strip("/")
    if within and not any(listed.name.startswith(f"{within}/") for listed in site_pages.listed):
        _require_folder(site_pages, within)
    found = [
        listed
        for listed in site_pages.listed
        if (listed.name.startswith(f"{within}/") if within else listed.source.settings.date)
        and listed.path != f"{within}/{FRONT_PAGE}"
        and listed.source.path != page.source.path
        and not listed.source.settings.is_hidden
    ]
    if tag:
        found = [
            listed
            for listed in found
            if tag.casefold() in map(str.casefold, listed.source.settings.tags)
        ]
        known = sorted(
            {name for listed in site_pages.listed for name in listed.source.settings.tags}
        )
        if tag.casefold() not in map(str.casefold, known) and not site_pages.absent:  # no drafts
            raise LifesimError(f"no page has the tag {tag!r}{did_you_mean(tag, known)}")
    most = None if limit is None else require_whole("limit", limit, 1, 10**6)
    shown = newest_first(found)[:most]
    return PageList("posts", {"posts": shown, "count": len(shown)})


def _require_folder(site_pages: SitePages, folder: str) -> None:
    """Raise unless some page is in the folder. A draft counts."""
    names = [*(listed.name for listed in site_pages.listed), *site_pages.absent]
    folders = {str(parent) for name in names for parent in PurePosixPath(name).parents} - {"."}
    if folder not in folders:
        hint = did_you_mean(folder, sorted(folders))
        raise LifesimError(f"no page is in the folder {folder!r}{hint}")
