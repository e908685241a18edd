"""The command beside a figure gives that figure's files, and `lifesim compare` as it is typed."""

import shlex
from pathlib import Path

import pytest

from lifesim.cli import main
from lifesim.drawing.film_options import FilmOptions
from lifesim.figures.activity import ActivityMap
from lifesim.figures.census import CensusFigure
from lifesim.figures.chart import Chart
from lifesim.figures.difference import Difference
from lifesim.figures.film import Film, Slides
from lifesim.figures.still import Still
from lifesim.figures.strip import Strip
from lifesim.patterns.placement import make_spec
from tests.helpers import tree

SOUP = make_spec(size=10, generations=12)
SHIP = make_spec("glider", edges="plane", generations=8).flipped([(-3, -4)])
SHOT = FilmOptions(
    window=(-6, -5, 14, 12), first=1, last=7, step=2, speed=12.5, cell_size=3, follow=True
)
FIGURES = [
    Film(SHIP, **vars(SHOT), chart=True),
    Slides(SHIP, cell_size=0.5),
    Still(SHIP, 3, window=(-4, -4, 9, 9), cell_size=5),
    Strip(SOUP, [0, 5, 2]),
    ActivityMap(SOUP),
    CensusFigure(make_spec("block", size=6)),
    Chart([SOUP]),
    Chart([SOUP], first=2, last=9),
    Chart([SOUP, SHIP], labels=["--it's $5", 'say "hi"']),
    Difference(SOUP, SOUP.flipped([(2, 2)])),
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.kind)
def test_the_command_gives_the_same_bytes(figure):
    (command,) = figure.commands()
    _, *arguments = shlex.split(command)
    assert main(arguments) == 0
    written = tree(Path(arguments[-1]))
    assert figure.files
    assert {name: written[name] for name in figure.files} == figure.files


def test_no_two_commands_share_a_folder():
    assert len({figure.commands()[0].split()[-1] for figure in FIGURES}) == len(FIGURES)


def test_a_value_may_start_with_a_minus_sign():
    ship = "--pattern glider --edges plane --generations 4 --flip -3,4 -1,-2"
    assert (
        main(["draw", "chart", ship, ship, "--label", "-3,4", "--label", "b", "--out", "-1x"]) == 0
    )
    assert Path("-1x/population.csv").read_text().startswith('generation,"\'-3,4",b\n0,7,7\n')


def test_compare_says_when_runs_part(capsys):
    Path("my glider.rle").write_text("bo$2bo$3o!")
    walled = "--pattern 'my glider.rle' --size 9 --edges dead --generations 40"
    assert main(["compare", "--pattern glider --edges plane", walled, "--difference"]) == 0
    printed = capsys.readouterr().out
    assert "from generation 13." in printed
    assert "9 at the end" in printed
    assert [*Path().iterdir()] == [Path("my glider.rle")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seed 1", "--sede 2"], "run 2: '--sede'"),
        (["--seed one"], "run 1: argument --seed"),
        (["--pattern 'glider"], "run 1: No closing quotation"),
        (["--seed 1", "--difference"], "two runs, not 1"),
        (["--seed 1", "--seed 2", "--label", "a"], "one label for each"),
        (["--seed 1", "--last", "900"], "stops at generation 800"),
        (["--seed 1"] * 9, "1 to 8 runs"),
    ],
)
def test_a_bad_comparison_gets_one_clear_line(capsys, arguments, cause):
    assert main(["compare", *arguments]) == 2
    printed, complaint = capsys.readouterr()
    assert (printed, complaint.count("\n")) == ("", 1)
    assert cause in complaint
