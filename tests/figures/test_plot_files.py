"""`lifesim draw plot` reads a CSV file as spreadsheets save it, and never replaces it."""

import re
from datetime import date
from pathlib import Path

import numpy as np
import pytest

import lifesim
from lifesim.errors import LifesimError
from lifesim.figures.csv_columns import MAX_BYTES
from lifesim.figures.plot import PlotFigure

Y = ((12.5, 40.25, 61.5),)


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("Dichte;Dauer, im Mittel\n1;12,5\n2;40,25\n3;61,5", (1, 2, 3)),
        ("\ufeffDichte;Dauer\r\n0,1;12,5\r\n0,2;40,25\r\n0,3;61,5\r\n;\r\n", (0.1, 0.2, 0.3)),
        ("Results;\n\nx;y\n1.000;12,5\n2.000;40,25\n3 000;61,5", (1000, 2000, 3000)),
        ('x,y\n1,12.5\n"1,000",40.25\n20,61.5', (1, 1000, 20)),
        ('x,y\n1,"12,5"\n2,"40,25"\n3,"61,5"', (1, 2, 3)),
        ("x\ty\n\u22121\t12.5\n2\t40.25\n3\t61.5", (-1, 2, 3)),
    ],
)
def test_each_way_to_save_gives_the_same_numbers(write, text, x):
    plot = PlotFigure.from_csv(write("n.csv", text))
    assert (plot.x, plot.y) == (x, Y)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1;2\n2;1.234", "n.csv:3: 1.234 could be thousands or a decimal"),
        ("x;y\n1;2,5\n2;1.25", "n.csv:3: '1.25' should be a number like 12,5"),
        ("x,y\n01/02/2026,1", "n.csv:2: '01/02/2026' should be .* a date like 2026-03-01"),
        ("x,y\n1,2\n2,12,5", "a heading for each"),
        ("x,y\n" + "1,2\n" * (MAX_BYTES // 4), "past the limit of 16 MB"),
    ],
    ids=range(5),
)
def test_what_reads_two_ways_is_refused(write, text, message):
    with pytest.raises(LifesimError, match=message):
        PlotFigure.from_csv(write("n.csv", text))


def test_a_plots_own_file_gives_the_same_plot(write):
    plot = lifesim.plot(["a;b", "1,5", "2026-01-01"], [1.5, None, 3], x_label="x; z", y_label="a;b")
    assert PlotFigure.from_csv(write("n.csv", plot.file(".csv").decode())) == plot


def test_dates_make_a_time_axis(write):
    days = [date(2026, 1, 1), date(2026, 1, 2), date(2026, 12, 31)]
    plot = lifesim.plot(days, [10, 20, 30])
    assert plot == lifesim.plot(np.array(days, "datetime64[ns]"), [10, 20, 30])
    assert plot == PlotFigure.from_csv(write("n.csv", plot.file(".csv").decode()))
    marks = re.findall(r'<use [^>]*href="#m\w+" x="([\d.]+)"', plot.file(".svg").decode())
    first, second, last = map(float, marks[-3:])
    assert (second - first) / (last - first) == pytest.approx(1 / 364, rel=0.05)


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("n.csv", "x;y\n1;2\n", "draw plot n.csv --out ./n.csv"),
        ("plot.csv", "x;y\n1;2\n", "draw plot plot.csv --out ."),
        ("run.json", "3o!", "run --pattern run.json --generations 2 --out ."),
    ],
)
def test_no_command_replaces_its_input(write, lifesim_says, name, text, command):
    path = write(name, text)
    assert "the command reads that file" in lifesim_says(*command.split(), code=2)
    assert ([*Path().iterdir()], path.read_text()) == ([Path(name)], text)
