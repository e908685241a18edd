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

_MAX_FILES_IN_WARNING = 10


class OwnFiles:
    """The files in pages/, patterns/ and templates/static/, each by its address in the site."""

    def __init__(self, site: Site) -> None:
        self._site, self._home = site, site.path.parent
        self._publish = [
            normalize("NFC", posixpath.normpath(name)).lstrip("/") for name in site.publish
        ]
        self.outside: dict[str, Path] = {}  # held back, as a symbolic link leads out of the site
        self.pages = self._list_folder("pages", prefix="")
        self.patterns = self._list_folder("patterns", prefix="patterns/")
        self.static = self._list_folder("templates/static", prefix="static/")
        # Code may hold passwords, so it takes its exact name, and no glob or folder will do.
        self.code = {
            name: self._home / name
            for name in self._publish
            if name.endswith(".py") and name not in self.pages and self._is_inside(name)
        }

    def is_in_publish(self, address: str) -> bool:
        """Return whether the site file's `publish` key names this file."""
        return any(_matches(address, name) for name in self._publish)

    def publish_mistakes(self) -> Iterator[str]:
        """Yield a mistake for each name in `publish` that matches no file."""
        known = [*self.pages, *self.patterns, *self.static, *self.code]
        for name in self._publish:
            if not any(_matches(address, name) for address in known):
                hint = did_you_mean(name, known, cutoff=0.7) or "; names start inside pages/"
                yield f"{self._site.path}: publish: no file matches {name!r}{hint}"

    def warnings(self, unused: Mapping[str, Path]) -> Iterator[str]:
        """Yield warnings about unused files in pages/, and files behind a symbolic link."""
        unlinked = {name: path for name, path in unused.items() if name in self.pages}
        for why, files in (
            ("no published page links there", unlinked),
            ("a symbolic link leads out of the site", self.outside),
        ):
            if paths := list(map(str, files.values())):
                unnamed = len(paths) - _MAX_FILES_IN_WARNING
                more = f" and {unnamed:,} more" if unnamed > 0 else ""
                yield (
                    f"left out {', '.join(paths[:_MAX_FILES_IN_WARNING])}{more}, as {why}; "
                    f'publish = ["{next(iter(files))}"] in {self._site.path.name} adds a file'
                )

    def _is_inside(self, name: str) -> bool:
        path = self._home / name
        if name.startswith("../") or "\0" in name or not path.is_file():
            return False
        return path.resolve().is_relative_to(self._home.resolve())

    def _list_folder(self, name: str, prefix: str) -> dict[str, Path]:
        folder, listed = self._home / name, {}
        roots = self._home.resolve(), folder.resolve()
        for relative, path in (files_under(folder) | _hidden_files(folder, self._publish)).items():
            is_inside = any(map(path.resolve().is_relative_to, roots))
            if is_inside or self.is_in_publish(prefix + relative):
                listed[prefix + relative] = path
            elif name != "patterns":  # where a file is there to be run, wherever it lies
                self.outside[prefix + relative] = path
        return listed

    def link_targets(self, link: str, source: str) -> list[str]:
        """Return the addresses in the site that a link in the file `source` may lead to."""
        address = self._site.address
        link = normalizeLink(link)  # as the address is
        if address and link.startswith(address):
            link = "/" + link.removeprefix(address)
        elif is_external(link):
            return []
        elif address and link.startswith(base := urlsplit(address).path):
            link = "/" + link.removeprefix(base)
        path = normalize("NFC", unquote(re.split("[?#]", link)[0]))
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(source), path)).lstrip("/")
        return [name, posixpath.join(name, "index.html")] if path else []


def _matches(address: str, wanted: str) -> bool:
    return f"{address}/".startswith(f"{wanted}/") or fnmatchcase(address, wanted)


def _hidden_files(folder: Path, publish: Sequence[str]) -> dict[str, Path]:
    """Return the files in pages/ that look like junk, such as .nojekyll, but are in `publish`."""
    found: dict[str, Path] = {}
    if folder.name != "pages":
        return found
    for entry in publish:
        name = entry.removesuffix("/*")
        parts = name.split("/")
        if not any(map(is_junk_file, parts)) or "." in parts or ".." in parts:
            continue
        for relative, path in files_under(folder / name).items():
            found[f"{name}/{relative}"] = path
        if (folder / name).is_file():
            found[name] = folder / name
    return found


def is_external(link: str) -> bool:
    """Return whether a link leads to another site."""
    return bool(re.match(r"[a-zA-Z][\w+.-]*:|//", link))
