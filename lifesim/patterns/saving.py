"""Writing a pattern file without losing what had that name."""

import gzip
from pathlib import Path

from lifesim.core import limits
from lifesim.errors import LifesimError
from lifesim.files import write_whole
from lifesim.patterns.export import format_of
from lifesim.patterns.pastes import is_comment, is_prose
from lifesim.patterns.reading import parse_pattern


def save_pattern(path: Path, text: str, source: Path | None = None) -> None:
    """Write the text, packed if the name ends in .gz. `source` is the file that the run read."""
    require_replaceable(path, source)
    data = text.encode()
    write_whole(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)


def require_replaceable(path: Path, source: Path | None = None) -> None:
    """Refuse a name of no known format, the run's own input, or a file that is no pattern."""
    suffix = format_of(path)
    if not (path.is_file() and path.stat().st_size):
        return
    if source and source.exists() and path.samefile(source):
        raise LifesimError(
            f"cannot save {path}: the run starts from that file; choose another name"
        )
    if not _is_pattern(path) or (suffix == ".txt" and _has_prose(path)):
        raise LifesimError(
            f"cannot save {path}: that file holds something other than a pattern; "
            "choose another name, or remove it first"
        )


def _is_pattern(path: Path) -> bool:
    try:
        with path.open("rb") as file:  # not as an input, which could then not be replaced
            parse_pattern(file.read(limits.MAX_PATTERN_BYTES + 1))
    except LifesimError:
        return False
    return True


def _has_prose(path: Path) -> bool:
    """Notes that quote a pattern can be read as one."""
    is_packed = path.read_bytes().startswith(b"\x1f\x8b")
    with (gzip.open if is_packed else open)(path, "rt", encoding="utf-8-sig") as lines:
        return any(line.strip() and not is_comment(line) and is_prose(line) for line in lines)
