"""What `identify` says of patterns that are put together here, so that the answer is known."""

import json
import pickle
import re
from pathlib import Path

import pytest

import lifesim
from lifesim.analysis.identify.loose_objects import run_on_plane
from lifesim.analysis.identify.puffers import find_front
from lifesim.analysis.study import IDENTIFY_BUDGET
from lifesim.cli import main
from lifesim.core.rule import LIFE, parse_rule
from lifesim.patterns.named import library_pattern
from lifesim.patterns.reader import parse_pattern, read_pattern
from tests.analysis.plain import as_array
from tests.helpers import as_set, naive_history, picture

GLIDER = "xq4_153"
GOLLY = Path("/usr/share/golly/Patterns/Life")
needs_golly = pytest.mark.skipif(not GOLLY.exists(), reason="needs what comes with Golly")


def library_cells(name, right=0, down=0, mirrored=False):
    cells = as_set(library_pattern(name).cells)
    return {(right + (-x if mirrored else x), down + y) for x, y in cells}


def identify_cells(cells, **options):
    return lifesim.identify(set(cells), **options)


def eater_in_gun_lane(distance):
    """An eater that takes the Gosper gun's gliders, so many cells along their way."""
    return library_cells("eater-1", 31 + distance, 18 + distance)


GUN = library_cells("gosper-gun")


@pytest.mark.parametrize("name", ["gosper-gun", "space-rake", "puffer-1", "backrake-1"])
def test_the_engine_repeats_in_its_box_as_the_naive_model_has_it(name):
    found = identify_cells(library_cells(name))
    start, (right, down), box = found.periodic_from, found.displacement, found.engine_box
    history = naive_history(library_cells(name), start + found.period)
    now, later = as_array(history[start]), as_array(history[-1]) - (right, down)
    assert box.contains(now).sum() >= 30
    assert as_set(now[box.contains(now)]) == as_set(later[box.contains(later)])


def test_turning_a_rake_turns_only_its_displacement():
    turned = identify_cells({(y - 1000, 5000 - x) for x, y in library_cells("space-rake")})
    assert (turned.kind, turned.period, turned.emits) == ("rake", 20, {GLIDER: 1})
    assert turned.displacement == (0, -10)


def test_a_gun_is_not_called_one_while_its_gliders_are_on_their_way_to_an_eater():
    closed = GUN | eater_in_gun_lane(150)
    assert identify_cells(closed, budget=500).kind == "unknown"
    found = identify_cells(closed)
    assert (found.kind, found.period, found.final_period) == ("settles", None, 30)


def test_guns_whose_streams_will_cross_are_not_judged_before_they_do():
    assert (
        identify_cells(GUN | library_cells("gosper-gun", 500, 1, mirrored=True), budget=700).kind
        == "unknown"
    )


def test_guns_that_fire_away_from_each_other_are_one_gun():
    found = identify_cells(GUN | library_cells("gosper-gun", -10, mirrored=True))
    assert (found.kind, found.period, found.emits) == ("gun", 30, {GLIDER: 2})


def test_a_glider_on_its_way_to_a_gun_leaves_the_question_open():
    assert identify_cells(GUN | library_cells("glider", -290, -300), budget=1000).kind == "unknown"


def test_a_spaceship_on_its_way_across_a_stream_leaves_the_question_open():
    falling = {(49 + y, -96 - x) for x, y in library_cells("lwss")}
    assert identify_cells(GUN | falling, budget=256).kind == "unknown"


def test_bystanders_do_not_change_a_gun_s_period():
    found = identify_cells(
        GUN | library_cells("figure-eight", 0, -30) | library_cells("lwss", -40, 0)
    )
    assert (found.kind, found.period, found.emits) == ("gun", 30, {GLIDER: 1})


def test_a_pattern_that_only_later_becomes_a_gun():
    found = identify_cells(GUN | library_cells("diehard", 3, 20))
    assert (found.kind, found.period, found.emits) == ("gun", 30, {GLIDER: 1})


def test_a_gun_beside_a_puffer_is_neither():
    found = identify_cells(GUN | library_cells("pufferfish", 0, -40), budget=5000)
    assert (found.kind, found.growth, found.period, found.emits) == ("grows", "linear", None, None)


def test_a_steady_population_is_not_taken_for_the_end():
    crash = library_cells("glider") | library_cells("block", 300, 301)
    assert identify_cells(crash, budget=1000).kind == "unknown"
    assert identify_cells(crash).lifespan > 1190


def test_oscillators_side_by_side_have_their_common_period():
    found = identify_cells(
        library_cells("twin-bees-shuttle") | library_cells("pentadecathlon", 0, 40)
    )
    assert (found.kind, found.period) == ("oscillator", 690)


def test_the_ash_of_the_r_pentomino_is_as_published():
    found = identify_cells(library_cells("r-pentomino"))
    assert (found.final_population, found.growth) == (116, "none")
    assert sorted(found.ash.values()) == [1, 1, 1, 4, 4, 6, 8]
    assert found.ash[GLIDER] == 6


def test_heat_and_volatility_are_as_published():
    pulsar, glider = (
        identify_cells(library_cells("pulsar")),
        identify_cells(library_cells("glider")),
    )
    assert (pulsar.heat, pulsar.volatility, pulsar.speed) == (42.67, 0.73, None)
    assert (glider.heat, glider.volatility, glider.apgcode) == (4, None, GLIDER)


def test_nothing_is_dead_from_the_start():
    assert (identify_cells(set()).kind, identify_cells(set()).lifespan) == ("dies", 0)


def test_other_rules():
    bomber = parse_pattern(b"b3o$o$o$o8bo$9bo$9bo!").cells
    found = identify_cells(
        naive_history(as_set(bomber), 60, birth=(3, 6))[-1], rule=parse_rule("HighLife")
    )
    assert (found.kind, found.period, found.speed) == ("spaceship", 48, "c/6 diagonal")
    moon = identify_cells(picture("O.", ".O", ".O", "O."), rule=parse_rule("Seeds"))
    assert (moon.kind, moon.period, moon.speed) == ("spaceship", 1, "c orthogonal")


@pytest.mark.parametrize("budget", [1, 2, 7, 20, 40])
def test_a_small_budget_gives_no_answer_rather_than_a_wrong_one(budget):
    assert identify_cells(GUN, budget=budget).kind == "unknown"
    assert identify_cells(library_cells("r-pentomino"), budget=budget).kind == "unknown"


def test_an_identity_can_be_stored_and_compared():
    found = identify_cells(GUN)
    assert {pickle.loads(pickle.dumps(found))} == {found}


def test_the_command_gives_an_object_for_one_pattern_and_a_list_for_several(capsys):
    assert main(["identify", "gosper-gun", "--json"]) == 0
    gun = json.loads(capsys.readouterr().out)
    expected = {"kind": "gun", "period": 30, "displacement": [0, 0], "emits": {GLIDER: 1}}
    assert gun.items() >= {**expected, "lifespan": None, "growth": "linear"}.items()
    assert main(["identify", "diehard", "glider", "--json"]) == 0
    diehard, glider = json.loads(capsys.readouterr().out)
    assert (diehard["lifespan"], diehard["period"], glider["displacement"]) == (130, None, [1, 1])


def test_the_command_says_what_is_proved_and_how_to_look_further(capsys):
    assert main(["identify", "gosper-gun", "acorn", "--budget", "300"]) == 0
    gun, acorn = capsys.readouterr().out.split("\n\n")
    assert gun.startswith("gosper-gun: A gun of period 30 that emits 1 glider in each period.")
    assert "Proved: " in gun and "Observed: " in gun
    assert "Not identified within 300 generations" in acorn and "--budget" in acorn


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["glider", "lofer"], "did you mean 'loafer'"),
        (["glider", "--budget", "0"], "budget must be a whole number from 1"),
        (["glider", "missing.rle"], "missing.rle"),
    ],
)
def test_bad_input_is_refused_before_any_work(words, cause, capsys):
    assert main(["identify", *words]) == 2
    out, error = capsys.readouterr()
    assert not out and cause in error


def test_a_gun_s_census_says_why_there_is_none(capsys):
    assert main(["run", "--pattern", "simkin-gun", "--census"]) == 0
    out = capsys.readouterr().out
    assert "gun of period 120" in out and "Try more" not in out


def test_a_boat_that_an_eater_holds_in_every_other_period_is_no_part_of_the_engine():
    """A snake takes every other stray glider as a boat, and the next one clears it away."""
    unplugged = {(x, y) for x, y in library_cells("simkin-gun") if y < 16}
    found = identify_cells(unplugged | picture("O.OO", "OO.O", at=(24, 18)))
    assert (found.period, found.emits, found.full_period) == (120, {GLIDER: 1}, 240)
    assert "but for still lifes" in found.proved[0]


@needs_golly
def test_a_pseudo_period_gun_has_the_period_of_its_mechanism():
    lexicon = (GOLLY.parents[1] / "Help/Lexicon/lex_p.htm").read_text()
    rows = re.search(r'name=pseudo>.*?lexpatt:">(.*?)</a>', lexicon, re.S)[1]
    found = identify_cells(picture(*rows.split()))
    assert (found.period, found.emits, found.stream_period) == (246, {GLIDER: 2}, 123)


@needs_golly
def test_a_puffer_whose_smoke_never_repeats_has_the_period_of_its_engine():
    cells = read_pattern(GOLLY / "Puffers/line-puffer-unstable.rle").cells
    found = lifesim.identify(lifesim.Pattern(cells), budget=IDENTIFY_BUDGET)
    assert (found.kind, found.period, found.displacement) == ("puffer", 4, (2, 0))
    assert (found.emits, found.proved) == (None, ())
    assert "smoke has not repeated" in found.verdict


@needs_golly
def test_a_trail_that_a_gun_builds_from_afar_is_not_a_puffer_s():
    ladders = read_pattern(GOLLY / "Miscellaneous/elbow-ladders.rle").cells
    assert find_front(run_on_plane(ladders, LIFE, 50_000)) is None


@needs_golly
def test_a_puffer_whose_trail_is_burnt_by_a_slower_fuse():
    found = lifesim.identify(
        lifesim.Pattern(read_pattern(GOLLY / "Puffers/pi-fuse-puffer.rle").cells)
    )
    assert (found.kind, found.speed, found.emits) == ("puffer", "c/2 orthogonal", {"xs4_33": 2})


def test_a_ship_that_flies_far_ahead_is_no_puffer_s_engine():
    gun, puffer, ship = map(lifesim.pattern, ("simkin-gun", "blinker-puffer", "copperhead"))
    for cells, budget in (
        (gun.rotated(1) + ship.shifted(24981, -14972), 32_768),
        (puffer.rotated(3) + ship.rotated(2).flipped().shifted(12, 399990), 100_000),
    ):
        assert lifesim.identify(cells, budget=budget).kind == "unknown"  # they have yet to meet
