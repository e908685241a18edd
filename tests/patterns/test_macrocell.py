"""Macrocell and gzip, read and written."""

import gzip

import numpy as np
import pytest

import lifesim
from lifesim.cli import main
from lifesim.core import limits
from lifesim.errors import LifesimError, TooLargeToStep
from lifesim.patterns.placement import make_spec
from lifesim.patterns.reader import parse_pattern, read_pattern
from tests.helpers import DATA, as_set, call, golly_populations, picture

GLIDER = "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$......*$.......*$\n.....***$\n4 1 0 2 0\n5 0 0 0 3\n"


def blocks(level):
    """A square of that level, with a block in every 8 x 8 cells."""
    lines = [f"{n} {n - 3} {n - 3} {n - 3} {n - 3}" for n in range(4, level + 1)]
    return "\n".join(["[M2]", "**$**$", *lines, ""])


@pytest.mark.parametrize(
    "habit",
    [
        str,
        str.lower,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "A glider, 5 cells\n\n" + text.replace("\n", " \n\n  "),
        lambda text: text.replace("#R B3/S23", "#G 1234\n#C x = 3"),
        lambda text: text.replace("***$", "***$$$$$$$$"),
    ],
)
def test_cells_are_where_golly_has_them(habit):
    cells = parse_pattern(habit(GLIDER).encode()).cells
    assert as_set(cells) == picture(".O.", "..O", "OOO", at=(5, 7))


@pytest.mark.parametrize(("rule", "alive"), [("LifeHistory", 5), ("B3/S23Super", 25)])
def test_the_multi_state_form_is_read_if_it_means_two_states(rule, alive):
    found = parse_pattern(f"[M2]\n#R {rule}\n1 1 2 3 0\n1 0 4 0 {alive}\n2 1 0 0 2\n".encode())
    assert str(make_spec(found).rule) == "B3/S23"
    assert as_set(found.cells) == picture("O...", "O...", "....", "...O", at=(-2, -1))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("*o$", "line 2: 'o'"),
        ("*********$", "line 2.*8 rows of 8"),
        ("$$$$$$$$*$", "line 2.*8 rows of 8"),
        ("*$\n4 1 0 0", "line 3.*five numbers"),
        ("*$\n4 1 0 0 2", "line 3: square 2 has not been given"),
        ("*$\n5 1 0 0 0", "line 3: square 1 is not a quarter"),
        ("*$\n3 0 0 0 0", "line 3.*cannot have quarters"),
        ("*$\n1 0 0 0 1", "line 3.*mixed"),
        ("*$\n**$", "cut off"),
        ("*$\n4 1 0 0 0\n**$\n4 3 0 0 0", "cut off"),
        ("999999999 0 0 0 0", r"past the limit of 2\^200"),
        ("#R WireWorld\n1 0 1 2 3", "WireWorld"),
        ("#R LifeHistory\n1 0 1 2 6", "line 3: state 6"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(body, cause):
    with pytest.raises(LifesimError, match=cause):
        parse_pattern(f"[M2]\n{body}\n".encode())


def test_a_vast_pattern_is_counted_but_not_stepped(tmp_path):
    (path := tmp_path / "blocks.mc").write_text(blocks(200))
    assert read_pattern(path).tree().population == 4 * 4**197
    for inputs in ({}, {"size": 64}):
        with pytest.raises(TooLargeToStep, match=r"blocks\.mc.*lifesim timelapse"):
            lifesim.run(path, **inputs)


@pytest.mark.parametrize("name", ["saved.mc", "saved.MC.gz", "saved.rle.gz"])
@pytest.mark.parametrize("edges", ["plane", "wrap", "dead"])
def test_a_saved_run_goes_on_the_same_here_and_in_golly(tmp_path, bgolly, edges, name):
    inputs = {"size": "71x40", "edges": edges, "rule": "B36/S23"}
    flags = [f"--{key}={value}" for key, value in inputs.items()]
    assert main(["run", *flags, "--generations=30", f"--save={tmp_path / name}"]) == 0
    whole, rest = (
        lifesim.run(**inputs, generations=90),
        lifesim.run(tmp_path / name, generations=60),
    )
    assert np.array_equal(rest.cells(60), whole.cells(90))
    assert (
        golly_populations(bgolly, tmp_path / name, 60, "-a", "HashLife")
        == whole.population[30:].tolist()
    )


def test_golly_and_we_put_a_pattern_in_the_same_place(tmp_path, bgolly):
    (rle := tmp_path / "a.rle").write_text("#CXRLE Pos=-75,131\nx = 3, y = 3\nb2o$2o$bo!")
    call(bgolly, "-a", "HashLife", "-m", 200, "-o", tmp_path / "a.mc", rle)
    expected = lifesim.run(rle, generations=200).cells(200)
    assert np.array_equal(read_pattern(tmp_path / "a.mc").cells, expected)


def test_credit_and_emptiness_survive_saving(tmp_path):
    (rle := tmp_path / "a.rle").write_text("#N Lone\n#O R. Guy\n#C Dies.\nx = 1, y = 1\no!")
    assert main(["run", f"--pattern={rle}", "--generations=1", f"--save={tmp_path}/a.mc"]) == 0
    found = read_pattern(tmp_path / "a.mc")
    assert found.credit == ("Lone", "R. Guy", ("Dies.", "Generation 1."))
    assert len(found.cells) == 0


@pytest.mark.parametrize("name", ["diehard.rle", "star.cells", "blocks-105.lif", "macrocell.mc"])
def test_gzip_makes_no_difference(name):
    data = (DATA / "pattern-cases" / name).read_bytes()
    assert np.array_equal(parse_pattern(gzip.compress(data)).cells, parse_pattern(data).cells)


def test_the_limits_apply_to_what_gzip_expands_to():
    megabyte = gzip.compress(b" " * 2**20)
    with pytest.raises(LifesimError, match="unpacked, the file is past the limit of 32 MB"):
        parse_pattern(megabyte * 10_000)
    with pytest.raises(LifesimError, match="5,000,000 lines"):
        parse_pattern(gzip.compress(b"\n" * 2**20) * 5)
    with pytest.raises(LifesimError, match="live cells"):
        parse_pattern(gzip.compress(b"%do!" % (limits.MAX_FILE_CELLS + 1)))


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:12] + data[13:]])
def test_damaged_gzip_is_refused(damage):
    with pytest.raises(LifesimError, match="damaged or cut off"):
        parse_pattern(damage(gzip.compress(GLIDER.encode())))
