"""Charts, and two runs compared."""

import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from lifesim.analysis.study import Study
from lifesim.core.recording import simulate
from lifesim.figures.chart import Chart
from lifesim.figures.difference import Difference
from lifesim.patterns.placement import make_spec
from tests.figures.pictures import BORN, DIED, INK, frames_of, history_of


def texts_of(svg):
    return {text.strip() for text in ElementTree.fromstring(svg).itertext()}


@pytest.mark.parametrize(
    ("inputs", "verdict", "last"),
    [
        ({"generations": 662}, "No repeat yet", 662),
        ({"density": 0, "generations": 0}, "No repeat yet", 1),
        ({"density": 0.9, "seed": 7}, "Died out at generation 1", 13),
        ({"generations": 20_000}, "Period 2 from generation 661", 826),
        ({"pattern": "pulsar"}, "Period 3 from generation 0", 24),
        ({"pattern": "gosper-gun", "edges": "plane"}, "Gun of period 30", 800),
    ],
)
def test_the_chart_names_its_lines_and_stops_once_the_repeats_are_plain(inputs, verdict, last):
    drawn = Chart([make_spec(**inputs)]).draw()
    svg = drawn.files["population.svg"]
    assert texts_of(svg) >= {verdict, "alive", "births", "deaths", "generation", "cells"}
    assert drawn.facts.plot.last == last
    assert len(svg) < 150_000


def test_the_mark_and_the_line_lie_where_the_facts_say():
    drawn = Chart([make_spec()]).draw()
    svg, plot = drawn.files["population.svg"].decode(), drawn.facts.plot
    width = float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
    path = svg.split('id="alive"')[1].split("/>")[0]
    line = [float(x) / width for x in re.findall(r"[ML] ([\d.]+)", path)]
    marked = float(re.search(r'd="M ([\d.]+) [^>]*stroke-dasharray', svg)[1]) / width
    assert (line[0], line[-1]) == pytest.approx((plot.left, plot.right))
    assert (marked - line[0]) / (line[-1] - line[0]) == pytest.approx(661 / 800, abs=1e-4)


def test_several_runs_are_labelled_and_their_partings_marked():
    specs = [
        make_spec("r-pentomino", 16, generations=60, edges=edges) for edges in ("plane", "dead")
    ]
    free, walled = (history_of(spec, 60) for spec in specs)
    parting = next(at for at in range(61) if {(x + 8, y + 8) for x, y in free[at]} != walled[at])
    drawn = Chart(specs).draw()
    assert [line.parts_at for line in drawn.facts.lines] == [None, parting]
    assert texts_of(drawn.files["population.svg"]) >= {"plane", f"dead differs at {parting}"}


def test_labels_stay_text():
    specs = [make_spec(size=8, generations=3), make_spec(size=8, generations=2, seed=1)]
    files = Chart(specs, labels=["<b>$a$ & b", "=1+1"]).draw().files
    assert texts_of(files["population.svg"]) >= {"<b>$a$ & b", "=1+1"}
    header, *_, last = csv.reader(files["population.csv"].decode().splitlines())
    assert (header, last[0], last[2]) == (["generation", "<b>$a$ & b", "'=1+1"], "3", "")


def test_a_difference_is_that_of_two_naive_runs():
    a = make_spec(size=12, generations=300, seed=3)
    b = a.flipped([(1, 4)])
    ours, theirs = history_of(a, 300), history_of(b, 300)
    apart = [one ^ other for one, other in zip(ours, theirs, strict=True)]
    drawn = Difference(a, b).draw()
    assert drawn.facts.first_generation == 0
    assert drawn.facts.counts.tolist() == [*map(len, apart)]
    assert drawn.facts.peak_count > 10

    def moves(x, y):
        return max(min(gap % 12, -gap % 12) for gap in (x - 1, y - 4))

    assert drawn.facts.reach.tolist() == [
        max((moves(*c) for c in cells), default=0) for cells in apart
    ]
    frame = frames_of(drawn.files["animation.gif"], drawn.facts.footage.reel.speed)[9]
    shown = [
        {(x, y) for y, x in np.argwhere((frame == colour).all(-1))} for colour in (INK, BORN, DIED)
    ]
    assert shown == [ours[9] - theirs[9], theirs[9] - ours[9], ours[9] & theirs[9]]


def test_a_pattern_that_never_meets_the_edge_does_not_differ_from_itself_on_the_plane():
    facts = (
        Difference(make_spec("pulsar", size=21), make_spec("pulsar", edges="plane")).draw().facts
    )
    assert (facts.first_generation, facts.peak_count, len(facts.counts)) == (None, 0, 801)


@pytest.mark.parametrize(
    ("name", "size", "edges", "is_caused"),
    [
        ("pentadecathlon", "20x20", "dead", False),
        ("pentadecathlon", "12x12", "wrap", True),
        ("glider", "9x9", "dead", True),
        ("diehard", "80x80", "wrap", False),
    ],
)
def test_a_study_knows_when_the_edge_changes_the_story(name, size, edges, is_caused):
    spec = make_spec(name, size, edges=edges, generations=140)
    bounded = history_of(spec, 140)
    free = history_of(replace(spec, edges="plane", size=None), 140)
    parting = next((at for at in range(141) if bounded[at] != free[at]), None)
    study = Study(run := simulate(spec))
    assert (study.edge_from, parting is not None) == (parting, is_caused)
    assert dict(study.summary) == run.summary()
