"""What makes `lifesim serve` build again, and what does not."""

import shutil

import pytest
import watchfiles

from lifesim.publish.config.project import find_project
from lifesim.publish.preview.watcher import Watcher


class QuietError(Exception):
    pass


@pytest.fixture
def watcher(write, tmp_path):
    write("mine/site.toml", '[[run]]\npattern = "../library/*"')
    for name in ("mine/patterns/a.rle", "library/b.rle", "far/c.rle", "far/d.rle", "read/e.txt"):
        write(name, "3o!")
    (tmp_path / "hop.rle").symlink_to("far/c.rle")
    (tmp_path / "mine/patterns/link.rle").symlink_to("../../hop.rle")
    write("photos/old/one.jpg", "")
    (tmp_path / "mine/pages").symlink_to("../photos")
    (tmp_path / "photos/loop").symlink_to(".")
    return Watcher(find_project(tmp_path / "mine", None, None, None, None))


@pytest.fixture
def rebuilds(watcher, monkeypatch):
    """Takes steps one at a time, each once all is quiet. Gives whether each caused a build."""

    def after(*steps):
        waiting, builds, watch = list(steps), [0], watchfiles.watch

        def watch_and_act(*folders, **options):
            quiet = 0
            for changed in watch(*folders, **options):
                yield changed
                quiet = 0 if changed else quiet + 1
                if quiet == 4:
                    if not waiting:
                        raise QuietError
                    waiting.pop(0)()
                    builds.append(quiet := 0)

        monkeypatch.setattr(watchfiles, "watch", watch_and_act)
        with pytest.raises(QuietError):
            for _ in watcher.changes():
                builds[-1] += 1
        assert builds[0] == 1
        return [count > 0 for count in builds[1:]]

    return after


def test_every_source_is_watched(rebuilds, write, watcher, tmp_path):
    watcher.follow([tmp_path / "read/e.txt"])
    names = ["mine/site.toml", "library/new.rle", "far/c.rle", "photos/old/one.jpg", "read/e.txt"]
    names = [*names[1:], "mine/templates/static/x.css", "mine/templates/static/x.css", names[0]]
    assert all(rebuilds(*(lambda name=name: write(name, "o!") for name in names)))


def test_links_and_folders_that_are_replaced_stay_watched(rebuilds, write, tmp_path):
    def point_elsewhere():
        (tmp_path / "hop.rle").unlink()
        (tmp_path / "hop.rle").symlink_to("far/d.rle")

    def renew_the_folder():
        shutil.rmtree("mine/patterns")
        write("mine/patterns/a.rle", "o!")

    def edit(name):
        return lambda: write(name, "2o!")

    assert all(
        rebuilds(point_elsewhere, edit("far/d.rle"), renew_the_folder, edit("mine/patterns/a.rle"))
    )


def test_litter_outputs_and_a_targets_neighbours_are_not(rebuilds, write):
    names = ["patterns/Thumbs.db", "patterns/a.rle~", ".git/index", "site/index.html"]
    names += [".lifesim-cache/x", "../far/d.rle"]
    assert not any(rebuilds(*(lambda name=name: write(f"mine/{name}", "") for name in names)))
