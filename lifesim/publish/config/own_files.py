"""An author's own files. One is published only if a published page uses it, or it is named."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from markdown_it.common.normalize_url import normalizeLink

from lifesim.errors import did_you_mean
from lifesim.files import files_under, is_junk_file
from lifesim.publish.config.site_file import Site

_FOLDERS = {"pages": "", "patterns": "patterns/", "templates/static": "static/"}  # and addresses
_MOST_NAMED = 10  # in a warning


class OwnFiles:
    """The files in pages/, patterns/ and templates/static/, each by its address in the site."""

    def __init__(self, site: Site) -> None:
        self._site, self._home = site, site.path.parent
        self._wanted = [normalize("NFC", posixpath.normpath(it)).lstrip("/") for it in site.publish]
        self.outside: dict[str, Path] = {}  # held back, as a symbolic link leads out of the site
        self.pages, self.patterns, self.static = (self._listed(*it) for it in _FOLDERS.items())
        # Code may hold passwords, so it takes its exact name, and no glob or folder will do.
        self.code = {
            name: self._home / name
            for name in self._wanted
            if name.endswith(".py") and name not in self.pages and self._is_inside(name)
        }

    def is_named(self, address: str) -> bool:
        """Whether the site file asks for this file."""
        return any(_matches(address, it) for it in self._wanted)

    def misnamed(self) -> Iterator[str]:
        """A mistake for each name in `publish` that no file has."""
        known = [*self.pages, *self.patterns, *self.static, *self.code]
        for name in self._wanted:
            if not any(_matches(address, name) for address in known):
                hint = did_you_mean(name, known, cutoff=0.7) or "; names start inside pages/"
                yield f"{self._site.path}: publish: no file matches {name!r}{hint}"

    def warnings(self, unused: Mapping[str, Path]) -> Iterator[str]:
        """Say what was left out of pages/, and what lies behind a link."""
        unlinked = {name: path for name, path in unused.items() if name in self.pages}
        for why, files in (
            ("no published page links there", unlinked),
            ("a symbolic link leads out of the site", self.outside),
        ):
            if paths := list(map(str, files.values())):
                more = f" and {len(paths) - _MOST_NAMED:,} more" * (len(paths) > _MOST_NAMED)
                yield (
                    f"left out {', '.join(paths[:_MOST_NAMED])}{more}, as {why}; "
                    f'publish = ["{next(iter(files))}"] in {self._site.path.name} adds a file'
                )

    def _is_inside(self, name: str) -> bool:
        path = self._home / name
        if name.startswith("../") or "\0" in name or not path.is_file():
            return False
        return path.resolve().is_relative_to(self._home.resolve())

    def _listed(self, name: str, prefix: str) -> dict[str, Path]:
        folder, listed = self._home / name, {}
        roots = self._home.resolve(), folder.resolve()
        for below, path in (files_under(folder) | _hidden(folder, self._wanted)).items():
            is_inside = any(map(path.resolve().is_relative_to, roots))
            if is_inside or self.is_named(prefix + below):
                listed[prefix + below] = path
            elif name != "patterns":  # where a file is there to be run, wherever it lies
                self.outside[prefix + below] = path
        return listed

    def meant_by(self, link: str, source: str) -> list[str]:
        """The addresses that a link in one file may lead to."""
        address = self._site.address
        link = normalizeLink(link)  # as the address is
        if address and link.startswith(address):
            link = "/" + link.removeprefix(address)
        elif is_outside(link):
            return []
        elif address and link.startswith(base := urlsplit(address).path):
            link = "/" + link.removeprefix(base)
        path = normalize("NFC", unquote(re.split("[?#]", link)[0]))
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(source), path)).lstrip("/")
        return [name, posixpath.join(name, "index.html")] if path else []


def _matches(address: str, wanted: str) -> bool:
    return f"{address}/".startswith(f"{wanted}/") or fnmatchcase(address, wanted)


def _hidden(folder: Path, wanted: Sequence[str]) -> dict[str, Path]:
    """Files that would pass for litter, such as .nojekyll, but are asked for by name."""
    found: dict[str, Path] = {}
    for name in (it.removesuffix("/*") for it in wanted if folder.name == "pages"):
        if any(map(is_junk_file, parts := name.split("/"))) and not {".", ".."} & set(parts):
            found |= {f"{name}/{it}": path for it, path in files_under(folder / name).items()}
            found |= {name: folder / name} if (folder / name).is_file() else {}
    return found


def is_outside(link: str) -> bool:
    """Whether a link leads to another site."""
    return bool(re.match(r"[a-zA-Z][\w+.-]*:|//", link))
