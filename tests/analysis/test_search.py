"""Searches, against brute force, another solver and published figures."""

import json
import os
import signal
from functools import cache
from itertools import product

import pytest
from pysat.solvers import Cadical195

import lifesim
from lifesim import LifesimError, find, rewind, words
from lifesim.analysis.search import FindQuestion, search
from lifesim.analysis.search.cnf import FALSE, TRUE, Cnf, CountingCnf
from lifesim.core.rule import parse_rule
from tests.conftest import program
from tests.helpers import call, commands_on, cropped, picture, random_isotropic_rule, text_of

RULES = ["B3/S23", "B2/S", "B1357/S02468", "B2-a/S12", random_isotropic_rule(3)]
SATISFIABLE, UNSATISFIABLE = 10, 20  # a solver's exit codes
BLOCK = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]


@cache
def step(alive, rule):
    table = parse_rule(rule)
    blocks = {}
    for (x, y), (bit, (dx, dy)) in product(alive, enumerate(BLOCK)):
        blocks[x - dx, y - dy] = blocks.get((x - dx, y - dy), 0) | 1 << bit
    return frozenset(cell for cell, block in blocks.items() if table.lives(block))


def every_pattern(width, height, left=0, top=0):
    cells = list(product(range(left, left + width), range(top, top + height)))
    for chosen in range(1, 2 ** len(cells)):
        yield frozenset(cell for bit, cell in enumerate(cells) if chosen >> bit & 1)


@cache
def repeating(width, height, rule):
    """By period and move, all that come back within 4 generations and stay in the box."""
    found, box = {}, set(product(range(width), range(height)))
    for start in every_pattern(width, height):
        later = start
        for period in range(1, 5):
            if not (later := step(later, rule)) or not later <= box:
                break
            if cropped(later) == cropped(start):
                move = tuple(b - a for a, b in zip(min(start), min(later), strict=True))
                found.setdefault((period, move), set()).add(start)
                break
    return found


def assert_agrees(searcher, answers):
    for options, best in (({"fewest": True}, min), ({"most": True}, max)):
        result = searcher(**options)
        assert result.outcome == ("found" if answers else "none")
        assert result.population == best(map(len, answers), default=None)
        assert not answers or frozenset(result.pattern) in answers


@pytest.mark.parametrize("rule", RULES[-2:])
def test_a_steps_clauses_allow_just_what_the_rule_does(rule):
    table = parse_rule(rule)
    for known in ({}, {0: FALSE, 1: FALSE, 4: TRUE}, {9: TRUE}, dict.fromkeys(range(9), FALSE)):
        formula, literals = Cnf(table), [known.get(at, at + 2) for at in range(10)]
        formula.step(dict(zip(BLOCK, literals, strict=False)), (0, 0), literals[9])
        clauses = [set(clause) for clause in formula.clauses()]
        for states in range(1024):
            true = {
                literal if states >> at & 1 else -literal for at, literal in enumerate(literals)
            } | {TRUE}
            if FALSE not in true:
                allowed = not any(map(true.isdisjoint, clauses))
                assert allowed == (table.lives(states % 512) == states >> 9)


@pytest.mark.parametrize("rule", ["B3/S23", "B/S", "B8/S8", "B12345678/S012345678", "B36/S125"])
def test_counting_gives_each_block_the_fate_that_the_rule_does(rule):
    formula = CountingCnf(table := parse_rule(rule))
    *block, after = (formula.variable() for _ in range(10))
    formula.require(tuple(block), after)
    with Cadical195(bootstrap_with=formula.clauses()) as solver:
        for states, lives in product(range(512), (False, True)):
            given = [literal if states >> at & 1 else -literal for at, literal in enumerate(block)]
            allowed = solver.solve([*given, after if lives else -after])
            assert allowed == (table.lives(states) == lives)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("box", [(1, 1), (2, 1), (2, 2), (2, 3), (3, 3), (4, 3)])
def test_find_agrees_with_brute_force(rule, box):
    known = repeating(*box, rule)
    for period, move in {*product(range(1, 5), [(0, 0), (1, 0), (-1, 1)]), *known}:
        asked = {"period": period, "move": move, "box": box, "rule": rule}
        assert_agrees(
            lambda asked=asked, **options: find(**asked, **options), known.get((period, move), ())
        )


@pytest.mark.parametrize(
    ("symmetry", "images"),
    {
        "horizontal": [lambda x, y: (2 - x, y)],
        "vertical": [lambda x, y: (x, 2 - y)],
        "diagonal": [lambda x, y: (y, x)],
        "both": [lambda x, y: (2 - x, y), lambda x, y: (x, 2 - y)],
        "half-turn": [lambda x, y: (2 - x, 2 - y)],
        "quarter-turn": [lambda x, y: (2 - y, x)],
        "full": [lambda x, y: (2 - y, x), lambda x, y: (y, x)],
    }.items(),
)
def test_a_symmetry_keeps_just_the_patterns_that_have_it(symmetry, images):
    for rule, period in product(RULES, (1, 2)):
        every = repeating(3, 3, rule).get((period, (0, 0)), ())
        kept = [
            pattern
            for pattern in every
            if all({to(*cell) for cell in pattern} == pattern for to in images)
        ]
        asked = {"period": period, "box": 3, "rule": rule, "symmetry": symmetry}
        assert_agrees(lambda asked=asked, **options: find(**asked, **options), kept)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("generations", [1, 2])
def test_rewind_agrees_with_brute_force(rule, generations):
    for width, height, margin in [(1, 1, 1), (2, 1, 1), (3, 2, 0)]:
        pasts = {}
        for start in every_pattern(width + 2 * margin, height + 2 * margin, -margin, -margin):
            later = start
            for _ in range(generations):
                later = step(later, rule)
            pasts.setdefault(later, set()).add(start)
        for target in every_pattern(width, height):
            if lifesim.Pattern(target).bounds == (0, 0, width, height):
                asked = {"pattern": target, "generations": generations, "margin": margin}
                assert_agrees(
                    lambda asked=asked, **options: rewind(**asked, rule=rule, **options),
                    pasts.get(target, ()),
                )


def test_the_densest_still_lifes_are_the_published_ones():
    densest = [find(period=1, box=side, most=True).population for side in range(2, 8)]
    assert densest == [4, 6, 8, 16, 18, 28]  # OEIS A055397


def test_the_known_ships_are_found_and_never_at_twice_their_period():
    assert lifesim.identify(find(period=4, move=(1, 1), box=4).pattern).apgcode == "xq4_153"
    assert lifesim.identify(find(period=4, move="-2,0", box="8x6").pattern).speed.startswith("c/2")
    assert find(period=8, move=(2, 2), box=5).outcome == "none"


def test_only_the_second_proof_makes_a_garden_of_eden():
    garden, cramped = rewind("garden-of-eden"), rewind(picture("O"), margin=0)
    assert (garden.outcome, garden.orphan, garden.pattern) == ("none", True, None)
    assert (cramped.outcome, cramped.orphan) == ("none", False)
    assert "Garden of Eden" in garden.verdict
    assert "Garden" not in cramped.verdict
    assert "within 0 cells" in cramped.verdict
    unfinished = rewind("garden-of-eden", margin=0, budget=2000)
    assert (unfinished.outcome, unfinished.orphan) == ("none", False)
    assert "budget ran out" in unfinished.verdict


def test_a_spent_budget_is_undecided_and_the_same_each_time():
    assert find(period=3, box=6, budget=100).outcome == "undecided"
    first, second = (find(period=1, box=9, most=True, budget=300) for _ in range(2))
    assert first == second
    assert first.outcome == "undecided"
    assert first.pattern.advanced() == first.pattern
    assert "(proved)" not in first.verdict


def test_what_the_engine_does_not_confirm_is_never_given(monkeypatch):
    monkeypatch.setattr(Cnf, "step", lambda *_: None)
    with pytest.raises(RuntimeError, match="disagrees"):
        find(period=1, box=2, fewest=True)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_a_search_between_its_legs():
    legs = []

    def interrupt(conflicts):
        legs.append(conflicts)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        search(FindQuestion(period=3, box=6, budget=10**9), interrupt)
    assert len(legs) == 1


@pytest.mark.parametrize(
    ("command", "codes"),
    [
        ("rewind garden-of-eden", {"f": UNSATISFIABLE, "f-orphan": UNSATISFIABLE}),
        ("rewind glider --margin 0 --rule B8/S0", {"f": UNSATISFIABLE, "f-orphan": UNSATISFIABLE}),
        ("rewind blinker --margin 0", {"f": UNSATISFIABLE, "f-orphan": SATISFIABLE}),
        ("find --period 3 --box 4x4", {"f": UNSATISFIABLE}),
        ("find --period 4 --move 1,1 --box 4", {"f": SATISFIABLE}),
        ("find --period 1 --box 5 --most", {"f": SATISFIABLE, "f-better": UNSATISFIABLE}),
    ],
)
def test_another_solver_agrees(command, codes, tmp_path, lifesim_says):
    cadical = program("cadical")
    said = lifesim_says(*command.split(), "--json", "--dimacs", tmp_path / "f", only_stdout=True)
    theirs = {
        path.name: call(cadical, "-q", path, check=False).returncode for path in tmp_path.iterdir()
    }
    assert theirs == codes
    ours = json.loads(said)
    assert ours["outcome"] == ("found" if theirs["f"] == SATISFIABLE else "none")
    assert ours.get("orphan", False) == (theirs.get("f-orphan") == UNSATISFIABLE)


def test_an_earlier_searchs_proof_is_not_left_beside_a_new_formula(tmp_path, lifesim_says):
    dimacs = ("--dimacs", tmp_path / "f.cnf")
    assert "f-orphan.cnf" in lifesim_says("rewind", "blinker", "--margin=0", *dimacs)
    assert "f-orphan.cnf" not in lifesim_says("rewind", "blinker", *dimacs)
    assert [path.name for path in tmp_path.iterdir()] == ["f.cnf"]


def test_a_saved_start_becomes_the_target_and_nothing_is_lost(write, lifesim_says):
    target, notes = write("t.cells", "OOO\n.O.\n"), write("notes.rle", "Buy milk, and bread.")
    lifesim_says("rewind", target, "--generations", 2, "--save", "start.rle")
    assert lifesim.pattern("start.rle").advanced(2) == lifesim.pattern(target)
    for flag, path in product(("--save", "--dimacs"), (target, notes)):
        assert "choose another name" in lifesim_says("rewind", target, flag, path, code=2)
    write("folder.rle/notes", "")
    for flag, path in [("--save", "folder.rle"), ("--dimacs", ".")]:
        assert "is a folder" in lifesim_says("rewind", target, flag, path, code=2)
    assert "no pattern to save" in lifesim_says("find", "--period=2", "--box=2", "--save=start.rle")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"box": 100}, "too large"),
        ({"box": 40, "most": True}, "at most 1,024"),
        ({"box": "4 by 4"}, "like 8x6"),
        ({"box": (4, 0)}, "box must be"),
        ({"period": 0}, "period must be"),
        ({"move": 1}, "like 1,1"),
        ({"fewest": True, "most": True}, "not both"),
        ({"symmetry": "diagnal"}, "did you mean 'diagonal'"),
        ({"symmetry": "full", "box": "4x5"}, "square"),
        ({"symmetry": "horizontal", "move": (1, 0)}, "cannot move"),
    ],
)
def test_a_bad_question_is_refused(options, message):
    with pytest.raises(LifesimError, match=message):
        find(**{"period": 1, "box": 4} | options)


def test_a_pattern_that_is_empty_or_too_wide_is_not_rewound():
    for cells, message in [(set(), "no live cells"), ({(0, 0), (10**8, 10**8)}, "too large")]:
        with pytest.raises(LifesimError, match=message):
            rewind(cells)


def test_a_verdict_is_worded_in_the_language_of_the_moment():
    result = find(period=2, box=2)
    with words.speaking(words.load("de")):
        assert "Kein Oszillator" in result.verdict


def test_a_pages_searches_are_reproduced_by_its_commands(build_page, write, lifesim_says):
    page = build_page(
        '{% set past = rewind(pattern("glider").shifted(5, 5), fewest=true, rule="HighLife") %}\n'
        '{% set all = [past, rewind("block", margin=0), find(period=4, move=[-1, 1], box=4)] %}\n'
        '{{ claim(past.pattern.advanced() == pattern("glider").shifted(5, 5)) }}\n'
        "{% for it in all %}{{ it.verdict }} {% endfor %}\n\n{{ reproduce(all) }}"
    )
    for download in page.parent.glob("figures/*/*.rle"):
        write(download.name, download.read_text())
    commands = commands_on(page)
    assert len(commands) == 3
    for _, *arguments in commands:
        said = lifesim_says(*arguments, "--json", only_stdout=True)
        assert json.loads(said)["verdict"] in text_of(page)
