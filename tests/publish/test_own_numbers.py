"""Plots, tables and images of an author's own."""

import html
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import lifesim
from lifesim.errors import LifesimError
from lifesim.figures.plot import PlotFigure

PAGE = """
{{ plot(["=1+1", "2", "<b>"], {"a": [1, none, 2.5], "-b": [3, 4, 5]}, style="bars", log_y=true,
        x_label="cost in $", y_label="-n") }}

{{ table([{"Name": "*a*", "Share": 0.5}, {"Name": data.name, "Share": 1200.25, "Last": 3}]) }}

{{ beside(image("my photo.png", caption="A *cat*"), image("my photo.png", "A dog")) }}
"""


def test_a_page_shows_them_and_the_plots_command_gives_its_bytes(write, lifesim_says):
    write("site.toml", "exercises = false")
    write("pages/my photo.png", "picture")
    write("pages/report.md", f'+++\ndata.name = "*<i>*"\n+++\n{PAGE}')
    lifesim_says("build")
    page = Path("site/report/index.html").read_text("utf-8")
    plot, table, images = page.split('<figure class="framed')[1:]

    assert "It does not work them out again" in plot
    shutil.copy(Path("site", re.search(r'href="../([^"]*csv)" download', plot)[1]), ".")
    typed = re.search(r"lifesim draw plot.*?--out plot-\w+", re.sub("<[^>]*>", "", plot), re.S)
    words = shlex.split(html.unescape(typed[0]))
    assert Path(words[3]).read_text() == "cost in $,a,'-b\n'=1+1,1,3\n'2,,4\n<b>,2.5,5\n"
    lifesim_says(*words[1:])
    shown = Path("site", re.search(r'src="../([^"]*svg)"', plot)[1])
    assert Path(words[-1], "plot.svg").read_bytes() == shown.read_bytes()

    cells = re.findall("<td.*?>(.*?)</td>", table)
    assert cells == ["<em>a</em>", "0.50", "", "*&lt;i&gt;*", "1,200.25", "3"]
    assert re.findall('src="../my%20photo.png" alt="(.*?)"', images) == ["A cat", "A dog"]
    assert Path("site/my photo.png").exists()
    assert "Reproduce" not in table + images
    assert "Every figure comes from a run" not in page


def test_a_spreadsheets_empty_rows_and_columns_are_passed_over(write):
    write("plot.csv", "\ufeff,Size,Cells,\r\n,8,1.5,\r\n,,,\r\n  \r\n,16\r\n")
    plot = PlotFigure.from_csv(Path("plot.csv"))
    assert (plot.x, plot.y, plot.y_label) == ((8, 16), ((1.5, None),), "Cells")


@pytest.mark.parametrize("text", ["", "8,1\n16,2", "x\n1"])
def test_a_plots_file_starts_with_its_headings(text, write):
    write("plot.csv", text)
    with pytest.raises(LifesimError, match="the first row should hold"):
        PlotFigure.from_csv(Path("plot.csv"))


def test_a_file_with_too_many_series_is_refused(write):
    write("plot.csv", ",".join("abcdefghijkl") + "\n1,2")
    with pytest.raises(LifesimError, match="1 to 8 series"):
        PlotFigure.from_csv(Path("plot.csv"))


def test_mistakes_have_their_lines(write, lifesim_says):
    calls = {
        'image("gone.png")': "broken link: gone.png",
        "table([[1, 2], [3]])": "row 2 has 1 cells, and not 2",
        "table([1, 2])": "each row should be a list, not 1",
        "plot([1], [nothing])": "unknown name 'nothing'",
    }
    write("site.toml", "exercises = false")
    write("pages/a.md", "\n".join(f"{{{{ {expression} }}}}" for expression in calls))
    said = lifesim_says("build", code=2)
    for line, message in enumerate(calls.values(), 1):
        assert re.search(f"a.md:{line}: .*{message}", said), said


def test_arrays_and_lists_make_the_same_plot():
    figure = lifesim.plot(np.arange(3), np.array([[1, np.nan, 3], [4, 5, 6]]))
    assert figure == lifesim.plot([0, 1, 2.0], {"y1": [1, None, 3], "y2": range(4, 7)})
    assert figure.file(".csv") == b"x,y1,y2\n0,1,4\n1,,5\n2,3,6\n"


def test_a_log_scale_spaces_powers_evenly():
    svg = lifesim.plot([1, 2, 3], [1, 100, 10_000], style="points", log_y=True).file(".svg")
    low, middle, high = map(float, re.findall(rb'<use [^>]* y="([\d.]+)" style="fill: #1d', svg))
    assert low - middle == pytest.approx(middle - high, abs=0.01)


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([1, 2], [1], {}, "x has 2 values, but y has 1"),
        ([], [], {}, "needs some x"),
        (3, [1], {}, "x should be a list"),
        ([1], ["2"], {}, "y should hold numbers"),
        ([1], [float("inf")], {}, "y should hold numbers"),
        ([1], [None], {}, "every value of y is missing"),
        ([0, 1], [1, 1], {"log_x": True}, "x holds 0, which has no place"),
        ([1], [1], {"style": "bar"}, "did you mean 'bars'"),
        (range(1001), range(1001), {"style": "bars"}, "limited to 1,000 bars"),
    ],
)
def test_a_plot_refuses(x, y, options, message):
    with pytest.raises(LifesimError, match=message):
        lifesim.plot(x, y, **options)
