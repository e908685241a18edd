"""Put a page of our course into an author's site, with all that it needs."""

import tomllib
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from lifesim.errors import LifesimError, did_you_mean
from lifesim.publish.config.assets import TEMPLATES
from lifesim.publish.config.front_matter import OWN_PAGE_KEYS, split_front_matter
from lifesim.publish.config.own_files import OwnFiles
from lifesim.publish.config.project import SITE_FILE
from lifesim.publish.config.run_catalogue import RunCatalogue
from lifesim.publish.config.site_file import read_site
from lifesim.publish.config.site_pages import (
    OUR_PAGES,
    SitePages,
    our_pages,
    output_path_of,
    read_pages,
)
from lifesim.words import title_of


def course_titles() -> dict[str, str]:
    """The title of each page that can be copied, by its name, in the order of the course."""
    settings = {path.stem: tomllib.loads(_parts(path)[0]) for path in our_pages().values()}
    in_order = sorted(settings, key=lambda name: settings[name]["order"])
    return {name: settings[name]["title"] for name in in_order}


def copy_page(name: str, site_file: Path) -> list[Path]:
    """Write the page and its pattern files, or else nothing. Gives the new files."""
    name, folder = name.removesuffix(".md"), site_file.parent
    if f"{name}.md" not in our_pages():
        hint = did_you_mean(name, course_titles()) or "; `lifesim copy` lists them"
        raise LifesimError(f"lifesim has no page {name!r}{hint}")
    if site_file.resolve() == (TEMPLATES / SITE_FILE).resolve():
        raise LifesimError(f"there is no {SITE_FILE} to copy into; `lifesim new DIR` makes one")
    page = folder / "pages" / f"{name}.md"
    _require_room(page, _their_pages(site_file))

    written: list[Path] = []

    def write(path: Path, data: bytes) -> None:
        path.parent.mkdir(exist_ok=True)
        with path.open("xb") as file:
            written.append(path)
            file.write(data)

    try:
        write(page, _standing_alone(OUR_PAGES / page.name, site_file, write).encode())
    except BaseException:
        for path in written:
            path.unlink()
        raise
    return written


def _require_room(page: Path, theirs: SitePages) -> None:
    if _is_taken(page):
        raise LifesimError(f"{page} already exists, so nothing was written")
    for other in theirs.listed:
        if other.course_name == page.name:
            raise LifesimError(f"{other.source.path} is a copy of that page already")
        if other.path.casefold() == output_path_of(page.name):
            raise LifesimError(f"{other.source.path} has that page's address; rename it first")


def _standing_alone(ours: Path, site_file: Path, write: Callable[[Path, bytes], None]) -> str:
    """The page, with a table in place of each slug that it took from our site file."""
    toml, body = _parts(ours)
    front: Any = tomlkit.parse(f'copy_of = "{ours.name}"  # its links follow the course\n{toml}')
    runs, surveys = _borrowed(front, "run"), _borrowed(front, "survey")
    for table in {**front.get("run", {}), **runs}.values():
        if "/" in table.get("pattern", ""):
            table["pattern"] = _place_pattern(table["pattern"], site_file.parent, write)

    catalogue = _their_pages(site_file).catalogue  # only now, as a glob may take the new files
    listed = {run.slug: run for run in read_site(TEMPLATES / SITE_FILE).runs}
    for name, table in runs.items():
        run = listed[table["slug"]]
        if run.title.lower() == title_of(run.spec).lower():  # left out, it follows a new seed
            table.pop("title", None)
        if catalogue.page_of(run.spec):  # links find a run's page by its inputs
            front["run"][name] = _inline(table, without=OWN_PAGE_KEYS)
        else:
            catalogue.add(run := catalogue.with_free_slug(run))
            front["run"][name] = _inline(table | {"slug": run.slug})
    for name, table in surveys.items():  # no page of ours links to a survey's
        front["survey"][name] = _inline(table, without=OWN_PAGE_KEYS)
    return f"+++\n{tomlkit.dumps(front)}+++\n{body}"


def _borrowed(front: Any, kind: str) -> dict[str, dict[str, Any]]:
    """The tables of our site file that a page names by slug, under the page's names for them."""
    site = tomllib.loads((TEMPLATES / SITE_FILE).read_text("utf-8"))
    by_slug = {table["slug"]: table for table in site[kind]}
    return {name: by_slug[it] for name, it in front.get(kind, {}).items() if isinstance(it, str)}


def _inline(table: dict[str, Any], without: Collection[str] = ()) -> tomlkit.items.InlineTable:
    inline = tomlkit.inline_table()
    inline.update({key: it for key, it in table.items() if key not in without})
    return inline


def _place_pattern(name: str, folder: Path, write: Callable[[Path, bytes], None]) -> str:
    """The file's name in their site, which is another if a different file has ours."""
    data, path = (TEMPLATES / name).read_bytes(), folder / name
    while _is_taken(path) and not (path.is_file() and path.read_bytes() == data):
        path = path.with_name(f"article-{path.name}")
    if not path.exists():
        write(path, data)
    return path.relative_to(folder).as_posix()


def _their_pages(site_file: Path) -> SitePages:
    site = replace(read_site(site_file), article=False, exercises=False)
    return read_pages(site, OwnFiles(site), RunCatalogue(site.runs), with_drafts=True)


def _parts(ours: Path) -> tuple[str, str]:
    toml, body = split_front_matter(ours.read_text("utf-8"), ours)
    return toml.lstrip("\n"), body.lstrip("\n")


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()
