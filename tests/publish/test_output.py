"""Putting a site in place, when that is cut short or refused at any point."""

import os
import shutil
import time
from itertools import count

import pytest

from lifesim import LifesimError
from lifesim.errors import format_error
from lifesim.publish.config.project import MANIFEST
from lifesim.publish.output.folder import install_site
from tests.helpers import tree

OLD = {"index.html": "1", "test/index.html": "1", "a": "1", "b/c/d": "1", "same": "1", "E": "1"}
NEW = {"index.html": "2", "test/index.html": "2", "a/b": "2", "b": "2", "same": "1", "e": "1"}
NEW["new/deep/index.html"] = "2"
NEXT = {"index.html": "3", "same": "1"}


@pytest.fixture
def publish(write, tmp_path):
    def put(site, out="site"):
        files = {name: write(f"texts/{text}", text) for name, text in site.items()}
        install_site(files, tmp_path / out)

    return put


def everything_in(folder):
    return tree(folder), {path.relative_to(folder) for path in folder.rglob("*")}


def without_manifest(folder):
    files, paths = everything_in(folder)
    return files | {MANIFEST: b""}, paths


def before_each_change(patch, act):
    def wrapped(real):
        return lambda *arguments, **options: act(*arguments) or real(*arguments, **options)

    for name in ("replace", "mkdir", "rmdir", "unlink"):
        patch.setattr(os, name, wrapped(getattr(os, name)))


@pytest.mark.parametrize("then", [OLD, NEW, NEXT])
def test_after_a_kill_at_any_point_the_next_build_is_clean(publish, tmp_path, monkeypatch, then):
    publish(then, "clean")
    publish(OLD)
    moments, copying = [], []

    def copy_as_a_kill_would_leave_it(*_):
        if not copying:
            copying.append(True)
            moments.append(shutil.copytree(tmp_path / "site", tmp_path / f"at-{len(moments)}"))
            copying.clear()

    with monkeypatch.context() as patch:
        before_each_change(patch, copy_as_a_kill_would_leave_it)
        publish(NEW)
    assert len(moments) > 2 * len(NEW)
    for moment in moments:
        publish(then, moment.name)
        assert everything_in(moment) == everything_in(tmp_path / "clean"), moment


def test_ctrl_c_between_any_two_files_puts_the_old_site_back(publish, tmp_path, monkeypatch):
    publish(OLD)
    before, real = without_manifest(tmp_path / "site"), os.replace
    for moment in range(10):  # the manifest, three stale files, and six new ones
        turns = count(-moment)

        def replace(source, target, turns=turns):
            real(source, target)
            if not next(turns):
                raise KeyboardInterrupt

        monkeypatch.setattr(os, "replace", replace)
        with pytest.raises(KeyboardInterrupt):
            publish(NEW)
        assert without_manifest(tmp_path / "site") == before


@pytest.mark.parametrize("name", ["index.html", "b/c/d"])
def test_an_open_file_is_waited_for_or_else_nothing_changes(publish, tmp_path, monkeypatch, name):
    publish(OLD)
    before, pauses, closes_after = without_manifest(tmp_path / "site"), [], 100

    def as_on_windows(*paths):
        if tmp_path / "site" / name in paths and len(pauses) < closes_after:
            raise PermissionError(13, "Access is denied")

    before_each_change(monkeypatch, as_on_windows)
    monkeypatch.setattr(time, "sleep", pauses.append)
    with pytest.raises(PermissionError) as failure:
        publish(NEW)
    advice = "Access is denied; if a program has it open, close that"
    assert format_error(failure.value) == f"error: {tmp_path / 'site' / name}: {advice}"
    assert without_manifest(tmp_path / "site") == before
    closes_after = len(pauses) + 2
    publish(NEW)
    assert tree(tmp_path / "site").keys() == {*NEW, MANIFEST}


def test_nothing_is_written_through_a_link_or_outside(publish, write, tmp_path):
    mine = write("mine/index.html", "mine")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / MANIFEST).symlink_to(mine)
    publish(NEXT)
    (tmp_path / "site/new").symlink_to(mine.parent)
    with pytest.raises(LifesimError, match="new is in the way"):
        publish(NEW)
    with pytest.raises(LifesimError, match="outside the output folder"):
        publish({"a/../../mine/more": "1"})
    assert tree(mine.parent) == {"index.html": b"mine"}
