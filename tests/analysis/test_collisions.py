"""The two-glider collisions, against the Life Lexicon's table and the naive model."""

import json
from collections import Counter

import lifesim
from lifesim.analysis.collisions import RUN_UP
from lifesim.cli import main
from lifesim.patterns.named import library_pattern
from lifesim.patterns.placement import make_spec
from tests.helpers import ROOT, as_set, cropped, naive_history

# From the entry "2-glider collision": at right angles, and head-on.
LEXICON = {
    "nothing": (11, 17),
    "1 beehive": (1, 0),
    "1 blinker": (2, 1),
    "1 block": (3, 3),
    "1 boat": (0, 1),
    "1 eater": (1, 0),
    "1 glider": (1, 1),
    "1 loaf": (0, 1),
    "1 pond": (1, 1),
    "4 beehives": (3, 2),  # the honey farm
    "4 blinkers": (2, 1),  # the traffic light
    "6 blinkers": (1, 0),  # the interchange
    "6 blocks, 5 blinkers and 2 ponds": (2, 1),  # what the pi-heptomino leaves
}


def test_the_counts_are_the_published_ones():
    found = lifesim.collisions().collisions
    assert Counter(collision.angle for collision in found) == {"right angle": 38, "head-on": 33}
    groups = {outcome.name: outcome.collisions for outcome in lifesim.collisions().outcomes}
    assert sum(map(len, groups.values())) == 71
    for outcome, counts in LEXICON.items():
        angles = [collision.angle for collision in groups[outcome]]
        assert (angles.count("right angle"), angles.count("head-on")) == counts
    assert found[-1].settled_at - RUN_UP == 530  # the two-glider mess


def test_each_starts_as_two_gliders_and_ends_as_it_says():
    for collision in lifesim.collisions().collisions:
        history = naive_history(as_set(collision.spec.cells), collision.settled_at)
        assert {len(cells) for cells in history[: RUN_UP + 1]} == {10}
        assert len(history[-1]) == collision.population


def test_the_command_writes_what_it_lists(tmp_path, capsys):
    assert main(["collisions", "--json", "--out", str(tmp_path)]) == 0
    told = json.loads(capsys.readouterr().out)
    saved = [make_spec(path).cells.tolist() for path in sorted(tmp_path.iterdir())]
    assert saved == [each["cells"] for each in told["collisions"]]
    assert told["count"] == len(saved) == 71


def test_eight_gliders_build_the_gun():
    start = as_set(make_spec(ROOT / "templates/patterns/gun-from-gliders.rle").cells)
    assert len(start) == 8 * 5
    history = naive_history(start, 61)
    gun = as_set(library_pattern("gosper-gun").cells)
    assert cropped(history[31]) == {(x, y + (x > 33)) for x, y in gun}  # one block a row lower
    assert history[31] < history[61] and len(history[61] - history[31]) == 5
