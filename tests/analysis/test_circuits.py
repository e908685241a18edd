"""Circuits, judged by Python's own operators, the naive model and Golly."""

import json
import random
import re

import pytest

import lifesim
from lifesim.analysis.circuits import calibration, layout, parts, truth_table
from lifesim.analysis.circuits.formula import MAX_OPERATORS, parse_formula
from lifesim.analysis.gliders import advance_cells, join_cells
from lifesim.cli import main
from lifesim.core.cells import Box
from lifesim.core.recording import simulate
from lifesim.errors import LifesimError
from lifesim.patterns.placement import make_spec
from tests.helpers import ROOT, as_set, call, naive_history


def random_formula(rng, operators, names):
    if not operators:
        return rng.choice(names)
    word = rng.choice(["and", "or", "xor", "not"])
    if word == "not":
        return f"(not {random_formula(rng, operators - 1, names)})"
    left = rng.randrange(operators)
    sides = [random_formula(rng, count, names) for count in (left, operators - 1 - left)]
    return f"({sides[0]} {word} {sides[1]})"


def value_of(formula, setting):
    return int(eval(formula.replace("xor", "!="), {}, setting))


def inside(cells, box):
    left, top, width, height = box
    return {(x, y) for x, y in cells if 0 <= x - left < width and 0 <= y - top < height}


@pytest.mark.parametrize(
    ("formula", "outputs"),
    [
        ("a", "01"),
        ("not a", "10"),
        ("a and b", "0001"),
        ("a or b", "0111"),
        ("a xor b", "0110"),
        ("a xor a", "00"),
        ("a and (b or not c)", "00001011"),
    ],
)
def test_the_gates(formula, outputs):
    assert "".join(str(row.output) for row in truth_table(formula)) == outputs


@pytest.mark.parametrize("seed", range(8))
def test_whole_truth_tables_of_random_formulas(seed):
    formula = random_formula(random.Random(seed), 2 + seed, "abc")
    rows = truth_table(formula)
    assert [row.output for row in rows] == [value_of(formula, row.setting) for row in rows]
    marked = set().union(*(each.cells[0] for each in rows[0].inputs))
    for row in rows:
        assert row.bounds == rows[0].bounds and row.bounds[:2] == (0, 0)
        held = set().union(*(each.cells[each.value] for each in row.inputs))
        assert as_set(row.cells) == as_set(rows[0].cells) - marked | held
        assert all(
            inside(as_set(row.cells), switch.box) == {*switch.cells[switch.value]}
            for switch in row.inputs
        )


@pytest.mark.parametrize("seed", range(3))
def test_golly_sees_the_same_output_and_nothing_escapes(seed, bgolly, tmp_path):
    rng = random.Random(seed)
    formula = random_formula(rng, 20, "abcdef")
    made = lifesim.circuit(
        formula, {name: rng.randrange(2) for name in parse_formula(formula).variables}
    )
    assert made.output == value_of(formula, made.setting)
    # Golly saves no position, so a block far above and to the left shows where the cells lie.
    start, end = tmp_path / "start.rle", tmp_path / "end.rle"
    made.save(start)
    body = start.read_text().partition("B3/S23\n")[2].replace("\n", "")
    start.write_text("x = 0, y = 0, rule = B3/S23\n2o$2o19$20b" + body.replace("$", "$20b"))
    for later in (0, 3007):
        call(bgolly, "-a", "HashLife", "-m", made.generations + later, "-o", end, start)
        cells = {(x - 20, y - 20) for x, y in as_set(make_spec(end).cells)}
        assert bool(inside(cells, made.probe)) == made.output
        assert len(cells - inside(cells, made.bounds.grown(4))) == 4


def test_twenty_xors_make_a_chain_and_not_an_explosion():
    made = lifesim.circuit(" xor ".join("abcdefg" * 3), dict.fromkeys("abcdefg", 1))
    assert (made.output, len(made.gates), len(made.inputs)) == (1, 20, 21)
    assert made.guns == 21 + 20 * 4


@pytest.mark.parametrize("a", [0, 1])
def test_the_saved_file_keeps_the_probes_promise(a, tmp_path, capsys):
    path = tmp_path / "not.rle"
    assert main(["circuit", "not a", "--set", f"a={a}", "--save", str(path), "--json"]) == 0
    told = json.loads(capsys.readouterr().out)
    history = naive_history(as_set(make_spec(path).cells), told["generations"] + 30)
    steady = history[told["generations"] :]
    assert steady[0] == steady[-1]
    assert {bool(inside(cells, told["probe"])) for cells in steady} == {told["output"]} == {1 - a}


@pytest.mark.parametrize("name", ["and.cells", "and.mc", "and.rle.gz"])
def test_every_format_keeps_the_cells_in_place(name, tmp_path):
    made = lifesim.circuit("a and b", a=0, b=1)
    made.save(tmp_path / name)
    assert as_set(make_spec(tmp_path / name).cells) == as_set(made.cells)


def test_a_running_circuit_can_be_switched_at_an_inputs_moment():
    zero, one = (lifesim.circuit("a xor b", a=a, b=1) for a in (0, 1))
    for before, after in ((zero, one), (one, zero)):
        switch = after.inputs[0]
        cells = advance_cells(before.cells, 300 + switch.moment)
        refill = after.cells[switch.box.contains(after.cells)]
        cells = join_cells([cells[~switch.box.contains(cells)], refill])
        assert as_set(advance_cells(cells, 600 - switch.moment)) == as_set(
            advance_cells(after.cells, 900)
        )


def test_gates_come_in_order_and_lie_on_the_streams():
    made = lifesim.circuit("a and (b or not c)", "a=1,b=0,c=0")
    assert [gate.formula for gate in made.gates] == ["not c", "b or not c", made.formula]
    run = simulate(made.spec)
    for gate in made.gates:  # each gives a 1 here
        spot = Box(*gate.at, 1, 1).grown(1)
        assert any(run.window(made.generations + phase, spot).any() for phase in range(30))


def test_the_search_finds_what_the_layout_uses():
    crossings = list(calibration.find_crossings())
    assert calibration.find_muzzle() == parts.MUZZLE
    assert list(calibration.find_eaters()) == [parts.EATER_AT]
    assert parts.CROSSING in crossings
    assert list(calibration.find_inverters(lanes=range(4, 7))) == [parts.INVERTER]
    assert calibration.find_xor(crossings) == layout.XOR


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a or b xor c and not d", "a or (b xor (c and not d))"),
        ("not a and b or c", "(not a and b) or c"),
        ("a xor b xor c", "(a xor b) xor c"),
        (" NOT(rain)And\n((x_1)) ", "not rain and x_1"),
    ],
)
def test_how_a_formula_is_read(typed, meant):
    assert str(parse_formula(typed)) == meant


def test_inputs_as_people_type_them():
    wanted = lifesim.circuit("a or b", {"a": 1, "b": 0})
    assert (
        wanted
        == lifesim.circuit("a or b", " b = 0, a = TRUE,")
        == lifesim.circuit("a or b", a=True, b=0)
    )


@pytest.mark.parametrize(
    ("formula", "inputs", "message"),
    [
        (" ", "", "is empty"),
        ("a & b", "", "'&' has no meaning"),
        ("a and 1", "", "'1' has no meaning"),
        ("a nand b", "", "'nand' where and, or or xor"),
        ("(a b)", "", "'b' where and, or or xor"),
        ("a and", "", "ends where a name"),
        ("a and or b", "", "'or' where a name"),
        ("(a", "", "does not close"),
        ("a)", "", "did not open"),
        ("not " * (MAX_OPERATORS + 1) + "a", "a=1", "the limit is 50"),
        ("(" * 900 + "a" + ")" * 900, "a=1", "the limit is 100"),
        ("a" * 3000, "", "limit of 2,000"),
        ("a or b", "a=1", "no value for b"),
        ("a", "a=2", "must be 0 or 1"),
        ("a", "a", "set like a=1,b=0"),
        ("a", "a=1,a=0", "set twice"),
        ("a", "A=1", "no variable 'A'; did you mean 'a'"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_input_is_named(formula, inputs, message):
    with pytest.raises(LifesimError, match=re.escape(message)):
        lifesim.circuit(formula, inputs)


def test_the_command_prints_a_table_within_its_limit(capsys):
    assert main(["circuit", "a or b", "--table"]) == 0
    assert capsys.readouterr().out.split() == ["a", "b", "output", *"000011101111"]
    assert main(["circuit", " or ".join("abcdefghi"), "--table"]) == 2
    assert "limit of 8" in capsys.readouterr().err


def test_the_chapters_broken_eater_can_be_mended():
    broken = as_set(make_spec(ROOT / "templates/patterns/broken-eater.rle").cells)
    mended = broken | {(38, 25), (39, 25)}
    assert [naive_history(cells, 30)[-1] == cells for cells in (broken, mended)] == [False, True]
