"""Find the files that a `pattern` key names."""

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
        self.skipped: dict[Path, str] = {}  # files of a glob that we do not run, and why

    def is_glob(self, text: str) -> bool:
        """Return whether the text is a glob, and not the name of a file that has * ? or [ in it."""
        return bool(re.search(r"[*?[]", text)) and not path_on_disk(self.folder / text).is_file()

    def find(self, text: str) -> list[str | Path]:
        """Return the files that a glob matches, or else just "soup", a name or a file."""
        if self.is_glob(text):
            found: list[str | Path] = [*self._glob(text)]
        elif (stored := path_on_disk(self.folder / text)) != self.folder / text:
            found = [stored]
        else:
            found = [find_pattern(text, self.folder)]
        self.used.update(match for match in found if isinstance(match, Path))
        self.found[text] = found
        return found

    def _glob(self, text: str) -> list[Path]:
        parts = Path(text).parts
        fixed_parts = [*takewhile(lambda part: not re.search(r"[*?[]", part), parts)]
        base = path_on_disk(self.folder.joinpath(*fixed_parts))
        self.used.add(base)
        wildcard = "/".join(parts[len(fixed_parts) :])
        names = {
            name
            for form in (normalize("NFC", wildcard), normalize("NFD", wildcard))
            for name in glob.glob(form, root_dir=base, recursive=True)  # noqa: PTH207
            if not any(map(is_junk_file, Path(name).parts)) and (base / name).is_file()
        }
        files = [base / name for name in sorted(names) if not is_document(Path(name))]
        if not files and not (base.is_dir() and wildcard in ("*", "**", "**/*")):
            raise LifesimError(f"no file matches {text!r}")
        return files


def is_document(path: Path) -> bool:
    """Return whether the name is that of a note or a picture, and not of a pattern."""
    return bool(_DOCUMENT.fullmatch(path.name))


def unused_pattern_warnings(all_files: Mapping[str, Path], read: Collection[Path]) -> Iterator[str]:
    """Yield warnings about the files in patterns/ that no run or link uses."""
    used = {path.resolve() for path in read}
    unused = {name: path for name, path in all_files.items() if path.resolve() not in used}
    for path in filter(is_document, unused.values()):
        yield f"{path} is not a pattern file, so it was left out"
    if names := [name for name, path in unused.items() if not is_document(path)]:
        more = f" and {len(names) - 1:,} more are" if len(names) > 1 else " is"
        glob = "patterns/**/*" if any("/" in name for name in names) else "patterns/*"
        yield f'{unused[names[0]]}{more} in no run; pattern = "{glob}" gives each file a page'
