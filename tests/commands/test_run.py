"""`lifesim run`, as a user types it."""

import csv
import json

import pytest

import lifesim
from lifesim.cli import main
from tests.helpers import python


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(flags):
        code = main(["run", *flags.split()])
        return code, *capsys.readouterr()

    return command


def test_the_default_is_the_published_example():
    printed = python("-m", "lifesim", "run").stdout
    for figure in ("start: 1,256", "Peak: 1,359", "800: 132", "Period 2 from generation 661"):
        assert figure in printed


def test_help_loads_no_heavy_library():
    loaded = python("-X", "importtime", "-m", "lifesim", "run", "--help").stderr
    assert "lifesim.cli" in loaded
    assert not [name for name in ("numba", "matplotlib", "pydantic", "dask") if name in loaded]


def test_out_writes_the_figures_and_the_object_that_json_prints(run, tmp_path):
    _, printed, _ = run("--json --out a/b --generations 50")
    out = tmp_path / "a" / "b"
    assert (out / "run.json").read_text() == printed
    assert json.loads(printed) == lifesim.run(generations=50).summary()
    rows = list(csv.DictReader((out / "population.csv").read_text().splitlines()))
    assert len(rows) == 51
    assert rows[0] == {"generation": "0", "population": "1256", "births": "0", "deaths": "0"}
    assert 1256 + int(rows[1]["births"]) - int(rows[1]["deaths"]) == int(rows[1]["population"])
    pictures = {"animation.gif", "slides.gif", "activity.png", "population.svg"}
    assert {path.name for path in out.iterdir()} == pictures | {"run.json", "population.csv"}


@pytest.mark.parametrize("name", ["half.rle", "HALF.CELLS"])
def test_a_saved_run_can_be_carried_on(run, name):
    run(f"--generations 400 --save {name}")
    summary = json.loads(run(f"--pattern {name} --generations 400 --json")[1])
    assert (summary["cycle_start"], summary["final_population"]) == (661 - 400, 132)


def test_the_plane_says_what_is_observed_and_what_is_exact(run):
    assert "observed, not proved" in run("--pattern acorn --edges plane --generations 5400")[1]
    assert "c/4" in run("--pattern Glider --edges PLANE")[1]
    assert "c/2" in run("--pattern lwss --edges plane")[1]


def test_a_gun_is_called_a_gun_and_the_edge_is_blamed_for_what_it_causes(run):
    printed = run("--pattern gosper-gun --edges plane --census")[1]
    assert "A gun of period 30" in printed and "keeps growing" in printed
    assert "No repeat" not in printed and "more --generations" not in printed
    assert "edge changes what happens" in run("--pattern glider --size 8")[1]
    assert "edge changes" not in run("--pattern pulsar")[1]


def test_the_census(run):
    flags = "--pattern r-pentomino --edges plane --census"
    census = json.loads(run(f"{flags} --generations 1500 --json")[1])["census"]
    assert (census["xs4_33"], census["xq4_153"]) == (8, 6)
    assert "beehive" in run(f"{flags} --generations 1500")[1]
    assert json.loads(run(f"{flags} --json")[1])["census"] is None
    assert "has not settled" in run(flags)[1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--density 30", "from 0 to 1"),
        ("--density nan", "from 0 to 1"),
        ("--density lots", "--density"),
        ("--size 0", "from 3 to 8,192"),
        ("--size 1000000", "from 3 to 8,192"),
        ("--size big", "like 64 or 100x50"),
        ("--seed -1", "from 0 to 4,294,967,295"),
        ("--generations 99999999999", "from 0 to 1,000,000"),
        ("--pattern pulsar --size 10", "at least 13x13"),
        ("--pattern glidr", "did you mean 'glider'"),
        ("--pattern missing.rle", "No such file"),
        ("--pattern .", "directory"),
        ("--edges warp", "did you mean 'wrap'"),
        ("--rule B0/S", "B0"),
        ("--save last.png", ".rle"),
        ("--save nowhere/last.rle", "no folder"),
        ("--size 8192 --out figures", "4096 x 4096"),
        ("--step 2", "need --out"),
        ("--strip 1,two --out figures", "like 0,1,2"),
        ("--still 801 --out figures", "stops at generation 800"),
        ("--window 1,2 --out figures", "four whole numbers"),
        ("--colour red", "--colour"),
    ],
)
def test_a_bad_value_gets_one_clear_line(run, tmp_path, flags, cause):
    code, printed, complaint = run(flags)
    assert (code, printed, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint
    assert not list(tmp_path.iterdir())


def test_flip_reverses_the_listed_cells_before_the_run(run):
    # A blinker across (-1, 0) to (1, 0), made into a block.
    flags = "--pattern blinker --edges plane --flip 1,0 --flip -1,1 0,1 --json"
    summary = json.loads(run(flags)[1])
    assert summary["flip"] == [[1, 0], [-1, 1], [0, 1]]
    assert (summary["initial_population"], summary["cycle_start"], summary["period"]) == (4, 0, 1)
    alive = int(lifesim.run(generations=0).frame(0)[5, 3])
    assert json.loads(run("--flip 3,5 --json")[1])["initial_population"] == 1256 + 1 - 2 * alive
    assert "x runs from 0 to 63" in run("--flip 64,0")[2]
    assert "twice" in run("--flip 1,1 1,1")[2]


def test_the_report_says_what_the_runs_page_says(lifesim_says):
    flags = "run", "--pattern", "buckaroo", "--generations", 300
    assert "Settles at generation 12 " in lifesim_says(*flags)
    assert '"settled_at": 11' in lifesim_says(*flags, "--json")
    assert "Peak" not in lifesim_says("run", "--pattern", "new-gun", "--generations", 100)
    assert "at (2,1)c/6" in lifesim_says("run", "--pattern", "sir-robin", "--generations", 6)
