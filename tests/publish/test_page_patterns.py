"""Patterns as values in a page, and apgcodes as names."""

import html
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import lifesim
from lifesim.publish.config.mistakes import Mistakes
from lifesim.publish.language.evaluate.sandbox import Sandbox
from lifesim.publish.language.evaluate.values import to_page_value
from lifesim.publish.language.inserts import Inserts

A, B = {(0, 0), (1, 0), (2, 0)}, {(2, 0), (2, 1)}
PENTADECATHLON = "xp15_4r4z4r4"


def mistakes_of(text):
    mistakes = Mistakes(Path("p"))
    names = {"a": lifesim.Pattern(A), "e": lifesim.Pattern(B), "g": lifesim.pattern("glider")}
    Sandbox(Inserts(), mistakes).evaluate(text, to_page_value(names))
    return "\n".join(mistakes.lines())


@pytest.mark.parametrize("sum_", ["a | e", "a & e", "a ^ e", "a - e", "a | e & e - a ^ (a)"])
def test_operators_are_those_of_pythons_sets(sum_):
    cells = sorted(eval(sum_, {"a": A, "e": B}))
    assert not mistakes_of(f"{{{{ claim(({sum_}) | sort == {cells}) }}}}")


@pytest.mark.parametrize(
    "claim",
    [
        "g.advanced(4) == g.shifted(1, 1) != g",
        "g.advanced(generations=1000) == g.shifted(250, 250)",
        "a.advanced() == a.rotated().shifted(1, -1)",
        "a < a + e and a + e >= e and not a <= e and not a < a",
        "[a, e] | sum == a | e and [2, 1] in e and a | length == 3",
        "{'x': [a, e] | map(attribute='population')} == {'x': [3, 2]}",
        "([a, e] | selectattr('population', 'gt', 2))[0] == a and a.cells | reverse | length == 3",
        "e.bounds.left == 2 and e.to_array() == [[1], [1]] and e.cells == [[2, 0], [2, 1]]",
    ],
)
def test_claims_hold(claim):
    assert not mistakes_of(f"{{{{ claim({claim}) }}}}")


def test_a_false_claim_spells_its_own_values_and_no_others():
    cut_short = "{{ claim(a.population == a.nothing + 1) }}\n"
    false = "{{ claim((a + e).shifted(x=-1, y=0).population == (a ^ e).population + 9) }}"
    assert mistakes_of(cut_short + false).endswith(
        "is false: (a + e).shifted(x=-1, y=0).population is 4, (a ^ e).population is 3"
    )


def test_a_label_points_at_the_middle_of_a_pattern():
    row = lifesim.Pattern(A).shifted(10, -3)
    assert lifesim.label("Row", at=row) == lifesim.label("Row", at=(11, -3))


def test_a_page_has_all_of_a_pattern_but_save():
    public = {name for name in vars(lifesim.Pattern) if name[0] != "_"}
    assert set(to_page_value(lifesim.Pattern()).fact_names()) == public - {"save", "spec"}


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("g.save('g.rle')", "has no 'save'"),
        ("g.pattern.save('g.rle')", "has no 'pattern'"),
        ("(g | attr('pattern')).save('g.rle')", "has no 'pattern'"),
        ("g.cells.tofile('g.rle')", "a list has no 'tofile'"),
        ("g.shifted.__closure__", "there is no '__closure__'"),
        ("g", "cannot be printed"),
        ("g + 1", r"\+ cannot work with a pattern of 5 cells"),
        ("1 & 2", "& goes between two patterns, not 1 and 2"),
        ("g.flipped('up')", "a flip is horizontal"),
        ("claim(a & e == a)", r"a & e is a pattern of 1 cell in \[2, 0, 1, 1\]"),
        ("g.to_array([0, 0, 4000, 4000])", "an array can have 2,000,000 items"),
    ],
)
def test_mistakes(expression, message, write):
    assert re.search(message, mistakes_of(f"{{{{ {expression} }}}}"))
    assert not Path("g.rle").exists()


def test_a_pattern_that_grows_is_stopped(write, lifesim_says):
    write("site.toml", "exercises = false")
    write("pages/a.md", '{{ pattern("max").advanced(1000000).population }}')
    assert "a.md:1: a page is limited to 1,000,000 steps" in lifesim_says("build", code=2)


def test_a_composed_pattern_has_a_command_that_gives_its_picture(write, lifesim_says):
    write("site.toml", f'exercises = false\n[[run]]\npattern = "{PENTADECATHLON}"')
    write("patterns/bar.rle", "3o!")
    write(
        "pages/a.md",
        """{% set g = pattern("glider").shifted(-20, 7) + pattern("patterns/bar.rle") %}
{{ still(run(g, generations=9), 9, window=[-22, -2, 30, 16]) }}
{{ claim(pattern("3o!") == pattern([[1, 1, 1]]) == pattern("OOO") <= g) }}
{{ claim(run(pattern(g, rule="B36/S23"), size=40).rule == "B36/S23") }}
{{ cards(g, [pattern("xs4_33")], run("xs4_33")) }} {{ timelapse(g, 100, frames=2) }} {{ lab(g) }}
{{ challenge("Add one", start=g, adds=pattern("block")) }}""",
    )
    lifesim_says("build")
    page = Path("site/a/index.html").read_text("utf-8")
    assert "origin=-20,0" in page
    still = page.split('<figure class="framed')[1]
    shutil.copy(Path("site", re.search(r'href="../([^"]*rle)" download', still)[1]), ".")
    typed = re.search(r"lifesim run.*?--out still-\w+", re.sub("<[^>]*>", "", still), re.S)
    words = shlex.split(html.unescape(typed[0]))
    lifesim_says(*words[1:])
    shown = Path("site", re.search(r'src="../([^"]*png)"', still)[1])
    assert Path(words[-1], "still-9.png").read_bytes() == shown.read_bytes()
    bar = lifesim.Pattern(A)
    assert lifesim.pattern(words[3]) == lifesim.pattern("glider").shifted(-20, 7) + bar
    assert "Period 15" in Path("site/runs/xp15-4r4z4r4/index.html").read_text("utf-8")


def test_an_apgcode_is_a_name(write, lifesim_says):
    assert lifesim.pattern("xs4_33") == {(0, 0), (1, 0), (0, 1), (1, 1)}
    assert lifesim.identify(PENTADECATHLON).apgcode == PENTADECATHLON
    assert lifesim.run(PENTADECATHLON, generations=20).discoverer is None
    said = lifesim_says("run", "--pattern", PENTADECATHLON.upper(), "--json", only_stdout=True)
    assert (json.loads(said)["period"], json.loads(said)["edges"]) == (15, "plane")
    assert "no live cells" in lifesim_says("run", "--pattern", "xs0_0", code=2)


def test_an_apgcode_may_be_longer_than_a_files_name(write, lifesim_says):
    code = "xs400_" + "w".join(["33"] * 100)
    write("site.toml", f'exercises = false\n[[run]]\npattern = "{code}"\ngenerations = 2')
    lifesim_says("build")
    lifesim_says("run", "--pattern", code, "--save", "blocks.rle")
    assert len(lifesim.pattern("blocks.rle")) == len(lifesim.run(code).pattern(0)) == 400
