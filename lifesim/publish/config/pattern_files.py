"""Which files a `pattern` key means."""

import glob
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from lifesim.errors import LifesimError
from lifesim.files import is_junk_file, path_on_disk
from lifesim.patterns.placement import find_pattern

# What people keep beside their patterns. A glob leaves these out, and the build says so.
_DOCUMENT = re.compile(
    r"(read_?me|licen[cs]e|copying)(\.txt)?|.*\.(md|rst|pdf|docx?|odt|html?|png|jpe?g|gif|svg)",
    re.IGNORECASE,
)


class PatternFiles:
    """Finds the pattern files of one site, and remembers which were asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: set[Path] = set()  # and the folders that globs looked in
        self.found: dict[str, list[str | Path]] = {}  # by the text that asked
        self.passed_over: dict[Path, str] = {}  # files of a glob that we do not run, and why

    def is_glob(self, text: str) -> bool:
        """Whether the text stands for any number of files."""
        return bool(re.search(r"[*?[]", text)) and not path_on_disk(self.folder / text).is_file()

    def find(self, text: str) -> list[str | Path]:
        """The word soup, a pattern's name or a file, or else the files that a glob matches."""
        if self.is_glob(text):
            found: list[str | Path] = [*self._matches(text)]
        elif (stored := path_on_disk(self.folder / text)) != self.folder / text:
            found = [stored]
        else:
            found = [find_pattern(text, self.folder)]
        self.used.update(it for it in found if isinstance(it, Path))
        self.found[text] = found
        return found

    def _matches(self, text: str) -> list[Path]:
        typed = Path(text).parts
        fixed = [*takewhile(lambda part: not re.search(r"[*?[]", part), typed)]
        self.used.add(base := path_on_disk(self.folder.joinpath(*fixed)))
        wild = "/".join(typed[len(fixed) :])
        names = {
            name
            for spelling in (normalize("NFC", wild), normalize("NFD", wild))
            for name in glob.glob(spelling, root_dir=base, recursive=True)  # noqa: PTH207
            if not any(map(is_junk_file, Path(name).parts)) and (base / name).is_file()
        }
        files = [base / name for name in sorted(names) if not is_document(Path(name))]
        if not files and not (base.is_dir() and wild in ("*", "**", "**/*")):
            raise LifesimError(f"no file matches {text!r}")
        return files


def is_document(path: Path) -> bool:
    """Whether the name is that of a note or a picture, and not of a pattern."""
    return bool(_DOCUMENT.fullmatch(path.name))


def unused_patterns(everything: Mapping[str, Path], read: Collection[Path]) -> Iterator[str]:
    """A warning for the files in patterns/ that no run or link uses."""
    used = {path.resolve() for path in read}
    unused = {name: path for name, path in everything.items() if path.resolve() not in used}
    for path in filter(is_document, unused.values()):
        yield f"{path} is not a pattern file, so it was left out"
    if left := [name for name, path in unused.items() if not is_document(path)]:
        more = f" and {len(left) - 1:,} more are" if left[1:] else " is"
        glob = "patterns/**/*" if any("/" in name for name in left) else "patterns/*"
        yield f'{unused[left[0]]}{more} in no run; pattern = "{glob}" gives each file a page'
