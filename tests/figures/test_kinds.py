"""A kind of figure is the same thing in the library, on a page and on the command line."""

import inspect
import io
import re
from pathlib import Path

import pytest
from PIL import Image

import lifesim
from lifesim import LifesimError
from lifesim.cli import main
from lifesim.figures import figure
from tests.helpers import tree


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def run():
    return lifesim.run("blinker", size=7, generations=6)


def test_a_figure_draws_from_the_run_that_it_is_given(run, monkeypatch):
    other = lifesim.run("block", size=7, generations=6)
    monkeypatch.setattr(figure, "cached_recording", lambda spec: pytest.fail("it was run again"))
    assert lifesim.film(run, last=4, chart=True).facts.footage.reel.last == 4
    assert lifesim.still(run, 1).facts.populations == (3,)
    assert lifesim.strip(run, 0, [1, 2]).facts.populations == (3, 3, 3)
    assert lifesim.activity(run).facts.most == 6
    assert [line.end for line in lifesim.chart(run, other).facts.lines] == [3, 4]
    assert [row.name for row in lifesim.census(run).facts.rows] == ["blinker"]
    assert lifesim.difference(run, other).facts.first_generation == 0


def test_a_figure_is_a_value(run):
    assert lifesim.film(run, speed=5, window=[0, 0, 7, 7]) in {
        lifesim.film(run.spec, speed=5.0, window="0,0,7,7")
    }
    assert lifesim.strip(run) == lifesim.strip(run, range(5))


def test_the_library_a_run_and_a_command_save_the_same_file(run):
    lifesim.film(run, last=3, cell_size=2).save("a.gif")
    run.save("b.gif", last=3, cell_size=2)
    flags = "--pattern blinker --size 7 --generations 6"
    assert main(["draw", "film", flags, "--last", "3", "--cell-size", "2", "--out", "c.gif"]) == 0
    (film,) = set(tree(Path()).values())
    assert (Image.open(io.BytesIO(film)).n_frames, Image.open("c.gif").size) == (4, (14, 14))


def test_a_folder_gets_every_file_and_a_suffix_the_leading_one(run):
    (strip := lifesim.strip(run, 0, 1)).save("all")
    strip.save("one.PNG")
    assert sorted(tree(Path("all"))) == ["strip-0.png", "strip-1.png", "strip.png"]
    assert Path("one.PNG").read_bytes() == Path("all/strip.png").read_bytes()
    with pytest.raises(LifesimError, match=r"strip makes no \.gif file, only \.png"):
        strip.save("strip.gif")


def test_a_figure_shows_itself_and_its_options(run):
    shown = lifesim.film(run, chart=True)._repr_html_()
    assert re.findall("data:image/([a-z]+)", shown) == ["gif", "svg"]
    assert "<td>xp2_7</td>" in lifesim.census(run)._repr_html_()
    assert "cell_size" in inspect.signature(lifesim.still).parameters
    assert "last: the film's last generation" in lifesim.film.__doc__


def test_a_survey_is_charted():
    survey = lifesim.survey(size=8, density=[0.3, 0.4], soups=5, workers=1)
    assert [*lifesim.survey_chart(survey).files] == ["density.svg", "density.csv"]
    assert b"Ours" in lifesim.survey_chart(survey, of="lifetimes", mark=(3, "Ours")).file(".svg")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda run: lifesim.film("glider"), "film: run should be a run, from lifesim.run"),
        (lambda run: lifesim.chart(run, 5), "each run should be a run"),
        (lambda run: lifesim.still(run, None), "generation must be a whole number"),
        (lambda run: lifesim.film(run, first=True), "first must be a whole number"),
        (lambda run: lifesim.survey_chart(run), "needs a survey"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(run, make, cause):
    with pytest.raises(LifesimError, match=cause):
        make(run)
