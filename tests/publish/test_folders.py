"""Where a build reads and writes, and two builds that want the same folders."""

import os
import threading
import time
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from lifesim.cli import main
from lifesim.files import digest
from lifesim.publish.config.project import find_project
from lifesim.publish.output import folder
from lifesim.publish.output.locks import lock_folder
from lifesim.publish.pages import downloads
from tests.helpers import tree

SITE = 'title = "Mine"\n[[run]]\npattern = "blinker"\nsize = 5\ngenerations = 4'


@pytest.mark.parametrize("folder", ["cache", "out"])
def test_a_second_build_waits_and_says_so(write, tmp_path, capsys, folder):
    write("site.toml", SITE)
    project, codes, said = find_project(Path(), None, None, None, None), [], ""
    second = threading.Thread(target=lambda: codes.append(main(["build"])))
    with lock_folder(getattr(project, folder), print):
        second.start()
        while "Waiting for another build" not in said:
            assert second.is_alive()
            said += capsys.readouterr().err
            time.sleep(0.01)
        assert not (tmp_path / "site/index.html").exists()
    second.join()
    assert codes == [0]
    assert not list(tmp_path.rglob(".lifesim-lock"))


def test_a_lock_has_one_holder_though_each_removes_its_file(tmp_path):
    inside, most = [], []

    def take_turns():
        for _ in range(25):
            with lock_folder(tmp_path / "new" / "out", lambda _: None):
                inside.append(0)
                time.sleep(0.0005)
                most.append(len(inside))
                inside.pop()

    threads = [threading.Thread(target=take_turns) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert most == [1] * 100


@pytest.mark.parametrize("damage", ["", '{"format": 1, "fil', "[]"])
def test_a_damaged_manifest_is_named_with_the_way_out(write, tmp_path, damage):
    folder.install_site({"a.html": write("a", "old")}, tmp_path / "site")
    write(f"site/{folder.MANIFEST}", damage)
    before = tree(tmp_path / "site")
    with pytest.raises(ValueError, match=r"files\.json is damaged.*delete that folder"):
        folder.install_site({"a.html": write("a", "new")}, tmp_path / "site")
    assert tree(tmp_path / "site") == before


def test_an_untouched_file_is_read_once_and_a_touched_one_again(write, tmp_path, monkeypatch):
    monkeypatch.setattr("lifesim.files._CLOCK_TICK", -1)
    files, out = {"a": write("a", "one")}, tmp_path / "site"
    folder.install_site(files, out)
    folder.install_site(files, out)
    hashed = []
    monkeypatch.setattr("lifesim.files.digest", lambda data: hashed.append(data) or digest(data))
    folder.install_site(files, out)
    assert hashed == []
    os.utime(write("site/a", "two"), (0, 0))
    folder.install_site(files, out)
    assert (out / "a").read_text() == "one"


def test_a_build_in_a_subfolder_finds_the_site_file(write, tmp_path, lifesim_says):
    write("site.toml", SITE)
    os.chdir(write("patterns/deep/.keep", "").parent)
    assert f"from {Path('../../site.toml')}" in lifesim_says("build")
    assert "Mine" in (tmp_path / "site/index.html").read_text()
    assert list(tree(Path())) == [".keep"]
    assert find_project(Path(), None, None, None, None).site_file.parent.name == "templates"


def test_a_cache_on_another_drive(write, tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    sites = [write(f"{name}/site.toml", SITE) for name in "ab"]
    monkeypatch.setattr(os.path, "relpath", as_on_windows)
    assert (
        len(
            {find_project(None, site_file, None, tmp_path / "d", None).cache for site_file in sites}
        )
        == 2
    )


def test_the_programs_zip_has_no_litter(write, tmp_path, monkeypatch):
    for name in ("a.html", "Thumbs.db", "a.html:Zone.Identifier", ".git/config"):
        write(f"templates/{name}", "")
    monkeypatch.setattr(downloads, "TEMPLATES", tmp_path / "templates")
    names = ZipFile(BytesIO(downloads.program_zip())).namelist()
    assert [name for name in names if "/templates/" in name] == ["lifesim/templates/a.html"]
