import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifesim.analysis.census import take_census
from lifesim.analysis.census.apgcode import NAMES, apgcode_of, common_name
from lifesim.analysis.census.objects import NO_OBJECT
from lifesim.core.rule import parse_rule
from lifesim.errors import LifesimError
from lifesim.patterns.apgcode import cells_of_code, is_apgcode
from lifesim.words.objects import plural
from tests.analysis.plain import as_array, run_cells
from tests.helpers import as_set, cropped, picture

LEXICON = Path("/usr/share/golly/Help/Lexicon")
IN_THE_LEXICON = {
    "half-bakery": "bi-loaf",
    "eater 1": "eater1",
    "very long boat": "long long boat",
    "very long ship": "long long ship",
    "lightweight spaceship": "LWSS",
    "middleweight spaceship": "MWSS",
    "heavyweight spaceship": "HWSS",
}

# The codes are Catagolue's.
PUBLISHED = [
    ("block", "xs4_33", "OO OO"),
    ("blinker", "xp2_7", "OOO"),
    ("beehive", "xs6_696", ".OO. O..O .OO."),
    ("glider", "xq4_153", ".O. ..O OOO"),
    ("loaf", "xs7_2596", ".OO. O..O .O.O ..O."),
    ("boat", "xs5_253", "OO. O.O .O."),
    ("ship", "xs6_356", "OO. O.O .OO"),
    ("tub", "xs4_252", ".O. O.O .O."),
    ("pond", "xs8_6996", ".OO. O..O O..O .OO."),
    ("long boat", "xs7_25ac", "OO.. O.O. .O.O ..O."),
    ("toad", "xp2_7e", ".OOO OOO."),
    ("ship-tie", "xs12_g8o653z11", "OO O.O .OO ...OO ...O.O ....OO"),
    ("beacon", "xp2_318c", "OO O ...O ..OO"),
    ("barge", "xs6_25a4", ".O O.O .O.O ..O"),
    ("half-bakery", "xs14_g88m952z121", ".O O.O O..O .OO.O ...O.O ...O..O ....OO"),
    ("mango", "xs8_69ic", ".OO O..O .O..O ..OO"),
]


def turns(cells):
    for shape in (cells, {(y, x) for x, y in cells}):
        for right, down in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            yield {(x * right, y * down) for x, y in shape}


@pytest.mark.parametrize(("name", "code", "rows"), PUBLISHED)
def test_published_codes_hold_in_every_orientation_and_phase(name, code, rows):
    for turn, cells in enumerate(turns(picture(*rows.split()))):
        [found] = take_census(run_cells(cells, generations=20 + turn)).objects
        assert (found.name, found.apgcode) == (name, code)


@pytest.mark.skipif(not LEXICON.exists(), reason="needs Golly's copy of the Life Lexicon")
def test_every_name_goes_with_the_lexicons_picture():
    text = "".join(page.read_text("latin-1") for page in LEXICON.glob("lex_?.htm"))
    for code, name in NAMES.items():
        entry = text.split(f":</a><b>{IN_THE_LEXICON.get(name, name)}</b>")[1]
        rows = re.findall(r"^[.O]+$", entry.partition("</pre>")[0], re.MULTILINE)
        assert take_census(run_cells(picture(*rows))).counts() == {code: 1}, name


@pytest.mark.parametrize(
    ("gap", "spelling"), [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (41, "yzw")]
)
def test_blank_columns_are_shortened(gap, spelling):
    bar = {(0, y) for y in range(5)}
    cells = bar | {(gap + 1, y) for _, y in bar}
    assert apgcode_of([as_array(cells)], moves=False) == f"xs10_v{spelling}v"
    assert as_set(cells_of_code(f"xs10_v{spelling}v")) == cells


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.integers(0, 90), st.integers(0, 14)), min_size=1, max_size=12))
def test_a_code_spells_the_shape_that_it_came_from(cells):
    code = apgcode_of([as_array(cells)], moves=False)
    assert as_set(cells_of_code(code)) in map(cropped, turns(cells))


@pytest.mark.parametrize("text", [*NO_OBJECT, "", "xs4_", "xs4_3y", "xs4_3!"])
def test_other_text_is_not_a_code(text):
    assert not is_apgcode(text)
    with pytest.raises(LifesimError):
        cells_of_code(text)


@pytest.mark.parametrize(
    ("code", "rule", "name"),
    [
        ("xs4_33", "Life", "block"),
        ("xs4_33", "HighLife", "block"),
        ("xq4_153", "HighLife", "glider"),
        ("xs6_356", "HighLife", ""),  # a cell is born in the middle of a ship
        ("xs4_33", "Seeds", ""),
        ("xs4_33", "34 Life", "block"),
    ],
)
def test_an_object_keeps_its_name_under_a_rule_that_treats_it_alike(code, rule, name):
    assert common_name(code, parse_rule(rule)) == name


def test_plurals():
    names = ["block", "loaf", "half-bakery", "tub with tail", "block on table", "mango"]
    expected = ["blocks", "loaves", "half-bakeries", "tubs with tail", "blocks on table", "mangoes"]
    assert [plural(name) for name in names] == expected
