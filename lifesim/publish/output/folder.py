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
FileDigests = dict[str, str | None]  # the hash of each file of a site


class _Manifest(NamedTuple):
    """The record in an output folder of the files that builds have written there."""

    files: FileDigests  # written by the last build that finished
    pending: dict[str, list[str | None]]  # what interrupted builds were about to write

    def wrote(self, name: str, digest: str | None) -> bool:
        """Return whether a build wrote a file with this hash. If not, a user has changed it."""
        return digest is not None and digest in (self.files.get(name), *self.pending.get(name, ()))


def install_site(files: Mapping[str, Path], out: Path) -> FileDigests:
    """Make `out` hold these files, and none of the stale ones from an earlier build.

    A failure puts back what was there. After a kill, the next call finishes the job.
    """
    manifest = _read_manifest(out)
    before = manifest or _Manifest({}, {})
    after = {name: file_digest(files[name]) for name in sorted(files)}
    dropped = _names_inside(out, sorted({*before.files, *before.pending} - after.keys()))
    stale = [name for name in dropped if before.wrote(name, file_digest(out / name))]
    folded = {name.casefold() for name in stale}  # to some disks, A.png and a.png are one file
    changed = [
        name
        for name in after
        if name.casefold() in folded or file_digest(out / name) != after[name]
    ]
    stale_files = {_file_identity(out / name) for name in stale}
    for name in changed:
        is_ours = name in before.files or before.wrote(name, file_digest(out / name))
        blocking = [
            path
            for path in _obstacles(out, name, is_ours)
            if _file_identity(path) not in stale_files
        ]
        if blocking and manifest is None:
            raise LifesimError(
                f"{out / MANIFEST} is damaged, so the build cannot tell its own files from yours; "
                f"move any of yours out of {out}, delete that folder, and build again"
            )
        if blocking:
            raise LifesimError(
                f"{blocking[0]} is in the way, and the build has no record of writing it; "
                "move it, or choose another folder with --out"
            )

    _commit(out, before, after, {name: files[name] for name in changed}, dropped, stale)
    return after


def replace_files(files: Mapping[str, Path], out: Path, listing: FileDigests) -> FileDigests | None:
    """Replace a few files of the site in `out`, and return its new listing.

    Return None if `out` does not hold the site that `listing` describes.
    """
    before = _Manifest(listing, {})
    if _read_manifest(out) != before:
        return None
    if not all(before.wrote(name, file_digest(out / name)) for name in files):
        return None
    after = listing | {name: file_digest(path) for name, path in files.items()}
    _commit(out, before, after, files, [], [])
    return after


def holds_site(out: Path, listing: FileDigests) -> bool:
    """Return whether the folder has exactly this site, whole."""
    is_listed = _read_manifest(out) == (listing, {}) and not (out / _STAGING).exists()
    return is_listed and all(file_digest(out / name) == listing[name] for name in listing)


def _commit(
    out: Path,
    before: _Manifest,
    after: FileDigests,
    changed: Mapping[str, Path],
    dropped: list[str],
    stale: list[str],
) -> None:
    """Write the changed files and remove the stale ones, so that a kill can be recovered from.

    `dropped` names all that the site no longer has, and `stale` those that no user has changed.
    """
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
        _swap_files(out, dropped, stale, new, old)
        _write_manifest(out, _Manifest(after, {}))
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def copy_site(built: Path, out: Path) -> None:
    """Install in `out` the site that was built in another folder."""
    manifest = _read_manifest(built)
    install_site(
        {name: built / name for name in _names_inside(built, manifest.files if manifest else ())},
        out,
    )


def _obstacles(out: Path, name: str, is_ours: bool) -> Iterator[Path]:
    """Yield what would be lost if a file were written here, or would lead it out of `out`."""
    if PurePath(os.path.normpath(name)).parts[0] == ".." or PurePath(name).anchor:
        raise LifesimError(f"{name} would lie outside the output folder {out}")
    for folder in (out / parent for parent in Path(name).parents[:-1]):
        leads_out = folder.is_symlink() and not folder.resolve().is_relative_to(out.resolve())
        if leads_out or folder.is_file():
            yield folder
    if (out / name).is_dir():
        yield from (path for path in (out / name).rglob("*") if not path.is_dir())
    elif (out / name).exists() and not is_ours:
        yield out / name


def _swap_files(
    out: Path, dropped: list[str], stale: list[str], new: dict[str, Path], old: dict[str, Path]
) -> None:
    """Take the stale files out and put the new ones in, or else put the old ones back."""
    name, started = "", []
    try:
        for name in stale:
            started.append(name)
            replace_file(out / name, old[name])
        _remove_empty_folders(out, dropped)
        for name in sorted(new, key=_install_order):
            started.append(name)
            _move_into_place(new[name], out / name)
    except BaseException as error:
        for moved in reversed(started):
            with suppress(OSError):  # the manifest has both versions, for the next build
                if moved in new and new[moved].exists():
                    continue  # it never moved
                if old[moved].exists():
                    _move_into_place(old[moved], out / moved)
                elif moved in new:
                    (out / moved).unlink()
                    _remove_empty_folders(out, [moved])
        if isinstance(error, OSError):
            is_locked = isinstance(error, PermissionError)
            hint = "; if a program has it open, close that" if is_locked else ""
            raise OSError(error.errno, f"{error.strerror}{hint}", str(out / name)) from None
        raise


def _move_into_place(staged: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        path.rmdir()
    replace_file(staged, path)


def _install_order(name: str) -> tuple[bool, int]:
    """Sort pictures before pages and deep pages before shallow, so that few links ever dangle."""
    return name.endswith(".html"), -name.count("/")


def _remove_empty_folders(out: Path, names: list[str]) -> None:
    """Remove the folders that held these files, if they are empty."""
    for folder in sorted(
        {parent for name in names for parent in Path(name).parents[:-1]}, reverse=True
    ):
        with suppress(OSError):
            (out / folder).rmdir()


def _file_identity(path: Path) -> tuple[int, int, str]:
    found = path.lstat()
    return found.st_dev, found.st_ino, str(path).casefold()


def _names_inside(out: Path, names: Iterable[str]) -> list[str]:
    """Return the names that lie inside `out`. A manifest may be a stranger's, and name anything."""
    root = out.resolve()
    is_inside = cache(lambda folder: (out / folder).resolve().is_relative_to(root))
    return [name for name in names if "\0" not in name and is_inside(Path(name).parent)]


def _read_manifest(out: Path) -> _Manifest | None:
    """Return the folder's manifest, an empty one if it has none, or None if it is damaged."""
    try:
        document = dict(json.loads((out / MANIFEST).read_bytes()))
        files, pending = dict(document["files"]), dict(document.get("pending", {}))
        if not all(isinstance(name, str) for name in [*files, *pending]):
            return None
        return _Manifest(files, {name: list(pending[name]) for name in pending})
    except FileNotFoundError:
        return _Manifest({}, {})
    except (ValueError, TypeError, KeyError):
        return None


def _write_manifest(out: Path, manifest: _Manifest) -> None:
    document = {"format": 1, "files": manifest.files}
    if manifest.pending:
        document["pending"] = manifest.pending
    text = json.dumps(document, separators=(",\n", ": "))  # `indent` would take the slow encoder
    staged = out / _STAGING / "manifest"
    staged.write_bytes(text.encode())
    replace_file(staged, out / MANIFEST)
