"""The output folder: put a finished site in place, and touch nothing that is not ours."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from lifesim.errors import LifesimError
from lifesim.files import file_digest, replace_file
from lifesim.publish.config.project import MANIFEST

_STAGING = ".lifesim-staging"
Listing = dict[str, str | None]  # the hash of each file of a site


class _Manifest(NamedTuple):
    """What builds have written in a folder."""

    files: Listing  # by the last one that finished
    pending: dict[str, list[str | None]]  # or were about to, by those that were cut short

    def wrote(self, name: str, found: str | None) -> bool:
        """Whether a file with this hash is a build's. If not, someone has made it their own."""
        return found is not None and found in (self.files.get(name), *self.pending.get(name, ()))


def put_in_place(files: Mapping[str, Path], out: Path) -> Listing:
    """Make `out` hold these files, and none of the stale ones from an earlier build.

    A failure puts back what was there. After a kill, the next call finishes the job.
    """
    record = _read_manifest(out)
    before = record or _Manifest({}, {})
    after = {name: file_digest(files[name]) for name in sorted(files)}
    gone = _inside(out, sorted({*before.files, *before.pending} - after.keys()))
    stale = [name for name in gone if before.wrote(name, file_digest(out / name))]
    folded = {name.casefold() for name in stale}  # to some disks, A.png and a.png are one file
    changed = [it for it in after if it.casefold() in folded or file_digest(out / it) != after[it]]
    leaving = {_identity(out / name) for name in stale}
    for name in changed:
        is_ours = name in before.files or before.wrote(name, file_digest(out / name))
        theirs = [it for it in _in_the_way(out, name, is_ours) if _identity(it) not in leaving]
        if theirs and record is None:
            raise LifesimError(
                f"{out / MANIFEST} is damaged, so the build cannot tell its own files from yours; "
                f"move any of yours out of {out}, delete that folder, and build again"
            )
        if theirs:
            raise LifesimError(
                f"{theirs[0]} is in the way, and the build has no record of writing it; "
                "move it, or choose another folder with --out"
            )

    _commit(out, before, after, {name: files[name] for name in changed}, gone, stale)
    return after


def replace_files(files: Mapping[str, Path], out: Path, listing: Listing) -> Listing | None:
    """Replace a few files of the site that `listing` describes, if that is the one in `out`."""
    before = _Manifest(listing, {})
    if _read_manifest(out) != before or not all(
        before.wrote(it, file_digest(out / it)) for it in files
    ):
        return None
    after = listing | {name: file_digest(path) for name, path in files.items()}
    _commit(out, before, after, files, [], [])
    return after


def holds_site(out: Path, listing: Listing) -> bool:
    """Whether the folder has just this site, whole."""
    is_listed = _read_manifest(out) == (listing, {}) and not (out / _STAGING).exists()
    return is_listed and all(file_digest(out / name) == listing[name] for name in listing)


def _commit(
    out: Path,
    before: _Manifest,
    after: Listing,
    changed: Mapping[str, Path],
    gone: list[str],
    stale: list[str],
) -> None:
    staging = out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        new = {name: staging / f"new-{number}" for number, name in enumerate(changed)}
        old = {name: staging / f"old-{number}" for number, name in enumerate([*stale, *changed])}
        for name in changed:
            shutil.copyfile(changed[name], new[name])
            if (out / name).is_file():
                shutil.copyfile(out / name, old[name])
        pending = {name: [*{after[name], *before.pending.get(name, ())}] for name in changed}
        _write_manifest(out, before._replace(pending=before.pending | pending))
        _exchange(out, gone, stale, new, old)
        _write_manifest(out, _Manifest(after, {}))
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def copy_site(built: Path, out: Path) -> None:
    """Put the site that was built in one folder in place in another."""
    record = _read_manifest(built)
    put_in_place(
        {name: built / name for name in _inside(built, record.files if record else ())}, out
    )


def _in_the_way(out: Path, name: str, is_ours: bool) -> Iterator[Path]:
    """What would be lost if a file were written here, or would lead it out of the folder."""
    if PurePath(os.path.normpath(name)).parts[0] == ".." or PurePath(name).anchor:
        raise LifesimError(f"{name} would lie outside the output folder {out}")
    for folder in (out / it for it in Path(name).parents[:-1]):
        leads_out = folder.is_symlink() and not folder.resolve().is_relative_to(out.resolve())
        if leads_out or folder.is_file():
            yield folder
    if (out / name).is_dir():
        yield from (it for it in (out / name).rglob("*") if not it.is_dir())
    elif (out / name).exists() and not is_ours:
        yield out / name


def _exchange(
    out: Path, gone: list[str], stale: list[str], new: dict[str, Path], old: dict[str, Path]
) -> None:
    """Take the stale files out and put the new ones in, or else put the old ones back."""
    name, begun = "", []
    try:
        for name in stale:
            begun.append(name)
            replace_file(out / name, old[name])
        _prune(out, gone)
        for name in sorted(new, key=_turn):
            begun.append(name)
            _place(new[name], out / name)
    except BaseException as error:
        for it in reversed(begun):
            with suppress(OSError):  # the manifest has both versions, for the next build
                if it in new and new[it].exists():
                    continue  # it never moved
                if old[it].exists():
                    _place(old[it], out / it)
                elif it in new:
                    (out / it).unlink()
                    _prune(out, [it])
        if isinstance(error, OSError):
            hint = "; if a program has it open, close that" * isinstance(error, PermissionError)
            raise OSError(error.errno, f"{error.strerror}{hint}", str(out / name)) from None
        raise


def _place(staged: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        path.rmdir()
    replace_file(staged, path)


def _turn(name: str) -> tuple[bool, int]:
    """Pictures before pages and deep pages before shallow, so that few links ever dangle."""
    return name.endswith(".html"), -name.count("/")


def _prune(out: Path, names: list[str]) -> None:
    """Remove the folders that held these files, if they are empty."""
    for folder in sorted({it for name in names for it in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (out / folder).rmdir()


def _identity(path: Path) -> tuple[int, int, str]:
    found = path.lstat()
    return found.st_dev, found.st_ino, str(path).casefold()


def _inside(out: Path, names: Iterable[str]) -> list[str]:
    """A manifest may have come from anywhere, and may name anything."""
    root = out.resolve()
    is_inside = cache(lambda folder: (out / folder).resolve().is_relative_to(root))
    return [name for name in names if "\0" not in name and is_inside(Path(name).parent)]


def _read_manifest(out: Path) -> _Manifest | None:
    """What it lists, or None if it is damaged."""
    try:
        listed = dict(json.loads((out / MANIFEST).read_bytes()))
        files, pending = dict(listed["files"]), dict(listed.get("pending", {}))
        if not all(isinstance(name, str) for name in [*files, *pending]):
            return None
        return _Manifest(files, {name: list(pending[name]) for name in pending})
    except FileNotFoundError:
        return _Manifest({}, {})
    except (ValueError, TypeError, KeyError):
        return None


def _write_manifest(out: Path, record: _Manifest) -> None:
    listed = {"format": 1, "files": record.files}
    listed |= {"pending": record.pending} if record.pending else {}
    text = json.dumps(listed, separators=(",\n", ": "))  # `indent` would take the slow encoder
    (staged := out / _STAGING / "manifest").write_bytes(text.encode())
    replace_file(staged, out / MANIFEST)
