"""lifesim timelapse, and the figure that it reproduces."""

import json
import shlex
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import lifesim
from lifesim.analysis.timelapse import Sampling, take_samples
from lifesim.api.timelapse import TimelapseRequest
from lifesim.cli import main
from lifesim.figures.timelapse import TimelapseFigure
from lifesim.options import flags_of
from lifesim.patterns.placement import make_spec
from lifesim.patterns.run_options import RunOptions
from tests.helpers import tree


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "torus.rle").write_text("x = 3, y = 3, rule = B36/S23:T9,9\nbo$2bo$3o!")

    def carry_out(flags, code=0):
        assert main(["timelapse", *shlex.split(flags)]) == code
        printed = capsys.readouterr()
        return (
            printed.err if code else json.loads(printed.out) if "--json" in flags else printed.out
        )

    return carry_out


def test_a_gun_gains_a_glider_every_30_generations(command):
    last = 10**18 - 10
    told = command(f"--pattern gosper-gun --generations {last} --frames 3 --spacing even --json")
    assert (told["generations"], told["final_population"]) == (last, 36 + last // 6)
    samples = [(sample["generation"], sample["population"]) for sample in told["samples"]]
    assert samples == [(at, 36 + at // 6) for at in range(0, last + 1, last // 3)]


def test_every_sample_is_the_runs_population():
    run = lifesim.run("r-pentomino", edges="plane", generations=1200)
    samples = take_samples(
        replace(run.spec, generations=np.int64(1200)), Sampling(frames=20, spacing="log")
    ).samples
    assert [sample.population for sample in samples] == [
        run.population[sample.generation] for sample in samples
    ]


@pytest.mark.parametrize("spacing", ["even", "log"])
@pytest.mark.parametrize("last", [0, 1, 2, 7, 100, 12_345, 10**18 - 1])
def test_there_are_as_many_steps_as_were_asked_for(last, spacing):
    for frames in (1, 2, 7, 99, 10_000):
        sampled = Sampling(frames=frames, spacing=spacing).sampled_generations(last)
        assert sampled == sorted(set(sampled))
        assert (sampled[0], sampled[-1], len(sampled)) == (0, last, min(frames, last) + 1)


def test_far_generations_are_sampled_logarithmically():
    assert Sampling(frames=3).sampled_generations(10**18) == [0, 10**6, 10**12, 10**18]
    assert Sampling(frames=3).sampled_generations(900) == [0, 300, 600, 900]


@pytest.mark.parametrize("typed", ["1e6", "10^6", "10**6", "1,000,000", "1_000_000", "0.1E+7"])
def test_generations_as_people_type_them(command, typed):
    assert "1,000,000           5\n" in command(f"--pattern glider --generations {typed}")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--generations 1000000000000000001", "from 0 to 1,000,000,000,000,000,000"),
        ("--generations -1", "from 0 to"),
        ("--generations 1.5", "not a whole number"),
        ("--generations 1,5", "not a whole number"),
        ("--frames 0", "frames must be"),
        ("--spacing logs", "did you mean 'log'"),
        ("--memory 0", "memory must be"),
        ("--edges wrap", "lifesim run"),
        ("--size 64", "only a soup"),
        ("--pattern torus.rle", "bounded grid :T9,9"),
        ("--save a.png", "use .rle, .mc"),
        ("--save nowhere/a.mc", "no folder"),
        ("--save a.rle --generations 1e12", "save it as .mc"),
    ],
)
def test_bad_input_gets_one_line(command, flags, cause):
    (line,) = command(f"--pattern glider --generations 8 {flags}", code=2).splitlines()
    assert cause in line


@pytest.mark.parametrize(("name", "half"), [("a.mc", 3 * 10**17), ("a.rle", 3000)])
def test_a_saved_generation_goes_on_from_where_it_was(command, name, half):
    command(f"--pattern gosper-gun --generations {half} --save {name}")
    rest = command(f"--pattern {name} --generations {half} --json")["samples"][-1]
    whole = command(f"--pattern gosper-gun --generations {2 * half} --json")["samples"][-1]
    assert rest == whole | {"generation": half}


def test_a_specs_flags_ask_for_the_same_thing(command):
    soup = make_spec(size="20x9", density=0.4, seed=3, edges="plane", rule="HighLife")
    file, sampling = make_spec("torus.rle", edges="plane"), Sampling(frames=5, spacing="log")
    for spec in (soup.flipped(["-3,4"]), file, file.flipped(["0,0"])):
        assert (
            command(f"{flags_of(RunOptions(spec))} {flags_of(sampling)} --json")
            == take_samples(spec, sampling).summary()
        )


def test_cells_are_flipped_in_a_file_unless_it_is_too_large_to_list(command):
    told = command("--pattern torus.rle --edges plane --generations 0 --flip 9,9 --json")
    assert told["final_population"] == 6
    command("--pattern gosper-gun --generations 1e12 --save far.mc")
    assert "too large to flip" in command("--pattern far.mc --generations 1 --flip 0,0", code=2)


def test_the_figures_command_writes_the_figures_files(command, tmp_path):
    figure = TimelapseRequest(
        make_spec("gosper-gun", generations=10**12, edges="plane"), frames=6
    ).figure()
    drawn, (typed,) = figure.draw(), figure.commands()
    command(typed.removeprefix("lifesim timelapse"))
    assert tree(tmp_path / typed.split()[-1]) == drawn.files
    assert drawn.facts.exponent == 1
    assert drawn.files["timelapse.csv"].splitlines()[1].startswith(b"0,36,")

    film = Image.open(BytesIO(drawn.files["animation.gif"]))
    assert film.n_frames == 7
    film.seek(6)
    y, x = np.nonzero(np.asarray(film.convert("L"))[: film.width] < 200)
    assert abs(x - y).max() < 8  # the whole stream, as a diagonal line
    assert np.ptp(x) > 0.85 * film.width


@pytest.mark.parametrize("last", [0, 200])
def test_a_pattern_that_dies_or_never_starts_has_a_figure(last):
    drawn = TimelapseFigure(make_spec("diehard", generations=last), Sampling(frames=4)).draw()
    assert drawn.facts.exponent is None
    assert (b"No cells left by generation 150" in drawn.files["growth.svg"]) == bool(last)
