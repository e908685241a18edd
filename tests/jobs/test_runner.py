"""Work is done once, is done again when its code or its files change, and stays in its folder."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

import lifesim
from lifesim import LifesimError
from lifesim.figures.figure import Drawn
from lifesim.jobs import cache
from lifesim.jobs.cache import Job
from lifesim.jobs.processes import process_pool
from lifesim.jobs.runner import JobRunner
from tests.helpers import python, tree


def square(number):
    if number < 0:
        raise LifesimError("too small")
    return Drawn({"a.txt": b"x" * number}, (number, number**2))


JOB = Job(square, (3,))


def done_in(folder):
    """Asks a new workshop for JOB, checks the answer, and gives how many jobs that took."""
    with closing(JobRunner(folder, progress=False)) as runner:
        product = runner.output(JOB)
    assert product.facts == (3, 9)
    assert {name: path.read_bytes() for name, path in product.files.items()} == {"a.txt": b"xxx"}
    return runner.done


def rewrite_record(folder, listed):
    record = json.dumps(listed).encode()
    (folder / "record").write_bytes(cache.digest(record).encode() + b"\n" + record)


def test_work_is_done_once_and_what_is_not_wanted_is_tidied(tmp_path):
    assert [done_in(tmp_path), done_in(tmp_path)] == [1, 0]
    runner = JobRunner(tmp_path, progress=False)
    assert runner.output(other := Job(square, (4,))).facts == (4, 16)
    runner.prune_cache()
    assert {path.name for path in tmp_path.iterdir()} == {".gitignore", other.key}


def test_a_failure_waits_until_its_product_is_wanted(tmp_path):
    runner = JobRunner(tmp_path, progress=False)
    runner.run([bad := Job(square, (-1,)), JOB])
    assert runner.output(JOB).facts == (3, 9)
    with pytest.raises(LifesimError, match="too small"):
        runner.output(bad)


@pytest.mark.parametrize("name", ["a.txt", "facts", "record"])
def test_a_damaged_or_missing_file_is_made_again(tmp_path, name):
    done_in(tmp_path)
    (tmp_path / JOB.key / name).write_bytes(b"[]")
    assert done_in(tmp_path) == 1
    (tmp_path / JOB.key / name).unlink()
    assert done_in(tmp_path) == 1


@pytest.mark.parametrize("name", ["../../mine.txt", "{}/mine.txt"])
def test_a_record_cannot_name_a_file_elsewhere(tmp_path, name):
    done_in(folder := tmp_path / "cache")
    (tmp_path / "mine.txt").write_text("mine")
    listed = {"facts": cache.digest((folder / JOB.key / "facts").read_bytes())}
    rewrite_record(folder / JOB.key, listed | {name.format(tmp_path): cache.digest(b"mine")})
    assert done_in(folder) == 1


def test_facts_that_lifesim_did_not_write_get_one_line(tmp_path):
    done_in(tmp_path)
    (tmp_path / JOB.key / "facts").write_bytes(b"\x80\x04N.")
    rewrite_record(tmp_path / JOB.key, {"facts": cache.digest(b"\x80\x04N.")})
    with pytest.raises(LifesimError, match=f"did not write .*{JOB.key}; delete it"):
        done_in(tmp_path)


@pytest.mark.parametrize("name", [".gitignore", "KEY", "KEY/a.txt", "KEY/record"])
def test_nothing_is_written_through_a_link(tmp_path, name):
    done_in(folder := tmp_path / "cache")
    (mine := tmp_path / "mine").mkdir()
    (mine / "a.txt").write_text("mine")
    (link := folder / name.replace("KEY", JOB.key)).rename(tmp_path / "moved")
    link.symlink_to(mine if name == "KEY" else mine / "a.txt")
    done_in(folder)
    assert tree(mine) == {"a.txt": b"mine"}


def test_the_source_hash_follows_code_and_patterns_but_not_line_ends(tmp_path, monkeypatch):
    ours = cache.source_digest()
    copy = tmp_path / "lifesim"
    shutil.copytree(Path(lifesim.__file__).parent, copy, ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(cache, "_PACKAGE", copy)
    afresh, code = cache.source_digest.__wrapped__, copy / "core/rule.py"
    code.write_text(code.read_text("utf-8"), "utf-8", newline="\r\n")
    seen = [afresh()]
    assert seen == [ours]
    for path in (code, next(copy.glob("patterns/**/*.rle"))):
        path.write_bytes(path.read_bytes() + b"#")
        seen.append(afresh())
    assert len(set(seen)) == 3


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux can pin a process")
def test_a_process_that_is_pinned_to_one_core_counts_one():
    script = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
    script += "from lifesim.jobs.processes import cores; print(cores())"
    assert python("-c", script).stdout == "1\n"


def test_a_pool_works_in_another_process():
    with process_pool(1) as pool:
        assert pool.submit(os.getpid).result() != os.getpid()
