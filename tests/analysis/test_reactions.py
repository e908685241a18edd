"""What reactions do: published answers, the naive model's, and patterns that must get none."""

import re
from pathlib import Path

import pytest

import lifesim
from lifesim.analysis.identify import recovery
from lifesim.analysis.identify.identity import Encounter
from lifesim.analysis.identify.loose_objects import run_on_plane
from lifesim.core.rule import LIFE
from lifesim.drawing.film_options import FilmOptions
from lifesim.drawing.frame_plan import plan_film
from lifesim.drawing.viewpoint import extend_for_film
from lifesim.patterns.named import library_pattern
from lifesim.patterns.reader import parse_pattern
from lifesim.words.identities import reaction_verdict
from tests.analysis.plain import as_array
from tests.helpers import as_set, naive_history

GLIDER, LWSS, MWSS, LOAFER = "xq4_153", "xq4_6frc", "xq4_27dee6", "xq7_3nw17862z6952"
LEXICON = Path("/usr/share/golly/Help/Lexicon")


def moved(cells, right, down):
    return {(x + right, y + down) for x, y in cells}


def library_cells(name, right=0, down=0):
    return moved(as_set(library_pattern(name).cells), right, down)


def rle(text):
    return as_set(parse_pattern(f"x = 0, y = 0\n{text}!".encode()).cells)


def lexicon(term, number=0):
    if not LEXICON.exists():
        pytest.skip("needs what comes with Golly")
    text = "".join(page.read_text(errors="ignore") for page in LEXICON.glob("lex_*.htm"))
    entry = text.split(f":</a><b>{term}</b>")[1]
    rows = re.findall(r'lexpatt:">([.O\s]+)<', entry)[number].split()
    return {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "O"}


def reaction(cells):
    found = lifesim.identify(set(cells))
    assert found.kind == "settles"
    return found.summary()["reaction"]


def expected_summary(kind, inputs, outputs, turn=None, repeat_time=None):
    return {
        "kind": kind,
        "inputs": inputs,
        "outputs": outputs,
        "turn": turn,
        "repeat_time": repeat_time,
    }


def reflector(turn, repeat_time):
    return expected_summary("reflector", {GLIDER: 1}, {GLIDER: 1}, turn, repeat_time)


SNARK, MEAL = library_cells("snark"), library_cells("eater-eats-glider")
SNARKS_GLIDER = {(x, y) for x, y in SNARK if y >= 24}
FALLING = {(x, y) for x, y in MEAL if y < 3}  # a glider that heads down and right
MAKES_A_BLOCK, VANISH = rle("8bo$7bo$7b3o$bo$2bo$3o"), rle("8bo$o7bobo$b2o5b2o$2o")


def test_the_library_s_reactions():
    assert reaction(SNARK) == reflector(90, 43)
    assert reaction(library_cells("buckaroo")) == reflector(90, 30)
    assert reaction(MEAL) == expected_summary(
        "eater", {GLIDER: 1}, {}, None, 14
    )  # the closest that gliders fly


@pytest.mark.parametrize(
    ("term", "number", "published"),
    [
        ("boojum reflector", 0, reflector(180, 202)),
        ("p7 bumper", 0, reflector(90, 35)),
        ("PD-pair reflector", 0, reflector(90, 45)),
        ("p15 bumper", 0, expected_summary("reflector", {GLIDER: 2}, {GLIDER: 2}, 90)),
        ("Silver reflector", 0, expected_summary("converter", {GLIDER: 1}, {GLIDER: 3}, None, 497)),
        ("loafer", 1, expected_summary("synthesis", {GLIDER: 8}, {LOAFER: 1})),
        ("hammer", 0, expected_summary("synthesis", {LWSS: 3}, {MWSS: 1})),
        ("eater2", 1, expected_summary("eater", {GLIDER: 4}, {})),
        ("rephaser", 0, None),
        ("boat-bit", 0, None),
        ("Fx77", 0, None),
    ],
)
def test_the_lexicon_s_reactions(term, number, published):
    assert reaction(lexicon(term, number)) == published


def test_the_rectifier_s_lucky_gap_of_91_is_not_its_repeat_time():
    without_the_glider_that_leaves = {(x, y) for x, y in lexicon("rectifier") if y < 37}
    assert reaction(without_the_glider_that_leaves) == reflector(180, 106)


def test_a_ship_that_sets_something_off_and_flies_on_is_among_those_that_leave():
    found = reaction(lexicon("natural Heisenburp"))
    assert (found["kind"], found["outputs"]) == ("converter", {GLIDER: 2})


def test_the_repeat_time_is_the_naive_model_s():
    def mends(gap):
        follower = naive_history(moved(SNARKS_GLIDER, 15, 15), 60 - gap)[-1]
        end = naive_history(SNARK | follower, 140)[-1]
        return end >= SNARK - SNARKS_GLIDER and len(end) == len(SNARK) + 5

    assert [mends(gap) for gap in (42, 43, 44)] == [False, True, True]


def test_neither_a_long_approach_nor_a_turn_nor_a_bystander_changes_the_answer():
    distant = SNARK - SNARKS_GLIDER | moved(SNARKS_GLIDER, 700, 700)
    assert reaction({(y - 90, 7 - x) for x, y in distant}) == reflector(90, 43)
    assert reaction(SNARK | library_cells("blinker", -40, 0)) == reflector(90, 43)


def test_every_phase_of_the_approach_gets_the_same_answer():
    for cells in naive_history(library_cells("buckaroo"), 4):
        assert reaction(cells) == reflector(90, 30)


def test_a_reaction_that_ends_just_before_a_run_does_is_still_told():
    buckaroo = library_cells("buckaroo")
    glider = {(x, y) for x, y in buckaroo if y < 3}
    for laps in range(1, 6):  # in 60 generations, the glider flies 15 cells
        cells = buckaroo - glider | moved(glider, -15 * laps, -15 * laps)
        assert reaction(cells) == reflector(90, 30)


def test_trials_past_the_budget_leave_the_repeat_time_open(monkeypatch):
    monkeypatch.setattr(recovery, "TRIAL_WORK", 1)
    assert reaction(SNARK) == reflector(90, None)


def test_two_gliders_make_a_block():
    assert naive_history(MAKES_A_BLOCK, 30)[-1] == naive_history(MAKES_A_BLOCK, 31)[-1]
    assert reaction(MAKES_A_BLOCK) == expected_summary("synthesis", {GLIDER: 2}, {"xs4_33": 1})


def test_the_verdict_says_what_it_does():
    def verdict(cells):
        return lifesim.identify(set(cells)).verdict

    assert verdict(SNARK) == "It reflects a glider by 90°, ready again after 43 generations."
    assert verdict(library_cells("buckaroo")).endswith(
        "generations. Ships must keep to its period of 30."
    )
    assert verdict(MEAL) == (
        "It eats a glider. Ships may follow as closely as they can fly, 14 generations apart."
    )
    assert verdict(MEAL | moved(MEAL, 40, 0)) == "It eats 2 gliders."
    assert verdict(lexicon("loafer", 1)) == "It is a synthesis of the loafer from 8 gliders."
    assert verdict(lexicon("Silver reflector")).startswith("It converts a glider into 3 gliders,")
    unnamed = Encounter("synthesis", LIFE, {GLIDER: 3, LWSS: 1}, {"xp5_3pmwmp3zx11": 1})
    assert reaction_verdict(unnamed) == (
        "It is a synthesis of an oscillator of period 5 from 3 gliders and 1 lightweight spaceship."
    )


def test_a_run_knows_its_reaction():
    assert lifesim.run("snark").reaction.repeat_time == 43


NO_REACTIONS = {
    "no ship": library_cells("r-pentomino"),
    "a miss": FALLING | library_cells("block", 40, 0),
    "a block in the way that the glider came": MEAL | library_cells("block", -20, -20),
    "a glider that only looks on": MEAL | moved(FALLING, 60, 0),
    "a synthesis that a glider looks on": MAKES_A_BLOCK | moved(FALLING, 60, 0),
    "a block that is used up": FALLING | library_cells("block", 9, 5),
    "a meal that has begun": naive_history(MEAL, 12)[-1],
    "a block that only looks on": VANISH | library_cells("block", 60, 0),
    "one turned and one eaten": SNARK | moved(MEAL, -200, 90),
}


@pytest.mark.parametrize("case", NO_REACTIONS)
def test_anything_else_gets_null(case):
    assert reaction(NO_REACTIONS[case]) is None


def test_the_film_of_a_ship_s_synthesis_stands_still_and_shows_it_all():
    run = run_on_plane(as_array(lexicon("loafer", 1)), LIFE, 800)
    camera, reel = plan_film(run, FilmOptions())
    assert camera.track is None
    assert reel.first == 0 < run.cycle_start + 70 < reel.last < 400  # it flies ten cells or more
    assert all(camera.view.box.contains(run.cells(at)).all() for at in reel.generations)


def test_the_film_waits_for_a_ship_from_afar():
    distant = as_array(SNARK - SNARKS_GLIDER | moved(SNARKS_GLIDER, 220, 220))
    _, reel = plan_film(
        extend_for_film(run_on_plane(distant, LIFE, 800), FilmOptions()), FilmOptions()
    )
    assert reel.last > lifesim.identify(lifesim.Pattern(distant)).lifespan + 60 > 900
