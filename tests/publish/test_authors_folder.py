"""An author's folder as it really is: with litter, odd names and files that nothing uses."""

import re
from pathlib import Path
from unicodedata import normalize

import pytest

from lifesim import LifesimError
from lifesim.files import is_junk_file
from lifesim.publish.config.site_file import read_site
from tests.helpers import text_of, tree

GLOB = '[[run]]\npattern = "patterns/*"\ngenerations = 4\n'
LITTER = ["Thumbs.db", ".git/config", "a.rle:Zone.Identifier", "__MACOSX/a.rle", "#a.rle#", "a~"]


@pytest.fixture
def runs(write):
    return lambda text: read_site(write("site.toml", text)).runs


def test_ordinary_names_are_not_litter():
    assert not any(map(is_junk_file, ["a.rle", "#1 gun.rle", "thumbs.png", "bak", "my.tmp.rle"]))


def test_nothing_is_passed_over_in_silence_but_litter(write, tmp_path, lifesim_says, open_page):
    for folder in ("patterns", "pages", "templates", "templates/static"):
        for name in LITTER:
            write(f"{folder}/{name}", "litter\0")
    write("patterns/a.rle", "3o!")
    write("patterns/README.md", "# My patterns")
    write("patterns/more/b.rle", "3o!")
    write("templates/runs.html", "<p>Never used</p>")
    write("templates/static/wide.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="3000"/>')
    table = "|" + "a_long_heading|" * 9 + "\n|" + "-|" * 9
    notes = f'notes = """\n![wide](../../static/wide.svg)\n\n{table}"""\n'
    description = 'description = "![wide](static/wide.svg) [a](runs/a/) [lab](../lab/index.html)"\n'
    capped = "[[survey]]\nsize = 20\nsoups = 3\ngenerations = 2"
    write("site.toml", description + GLOB + notes + capped)

    warnings = re.findall("(?m)^warning: (.*)", lifesim_says("build"))
    assert [warning.replace("\\", "/") for warning in warnings] == [
        "patterns/README.md is not a pattern file, so it was left out",
        'patterns/more/b.rle is in no run; pattern = "patterns/**/*" gives each file a page',
        "no page uses the template templates/runs.html; did you mean 'run.html'?",
    ]
    site = tmp_path / "site"
    assert b"litter\0" not in tree(site).values()
    for name in ("index.html", "runs/index.html", "runs/a/index.html"):
        page = open_page((site / name).as_uri(), viewport={"width": 390, "height": 800})
        assert page.evaluate("document.querySelector('[alt=wide]').naturalWidth") == 3000
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert "Runs Survey 1 Lab" in text_of(site / "404.html")
    survey = site / "surveys/survey-1/index.html"
    assert "No soup here had repeated by the cap of 2" in text_of(survey)
    assert "lifetimes.svg" not in survey.read_text()


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
@pytest.mark.parametrize("pattern", ["étés/élan.rle", "étés/él*"])
def test_an_accent_is_found_however_it_is_stored(runs, write, stored, typed, pattern):
    write(normalize(stored, "étés/élan.rle"), "3o!")
    [run] = runs(f'[[run]]\npattern = "{normalize(typed, pattern)}"')
    assert (run.slug, run.title) == ("elan", "élan")


def test_two_files_of_one_name_both_get_pages(write):
    write("patterns/walker.cells", "OOO")
    write("patterns/walker.rle", "2o$2o!")
    site = read_site(write("site.toml", GLOB))
    assert [(run.slug, run.spec.pattern) for run in site.runs] == [
        ("walker", "walker.rle"),
        ("walker-rle", "walker-rle.rle"),
    ]
    assert len({run.title for run in site.runs}) == 2
    assert re.search(r"walker\.cells.*walker\.rle.*runs/walker-rle/", site.warnings[0])


def test_a_file_named_again_keeps_its_globs_settings(runs, write):
    write("patterns/a.rle", "3o!")
    [run] = runs(GLOB + 'rule = "HighLife"\n[[run]]\npattern = "patterns/a.rle"\nnotes = "Hi"')
    assert (run.notes, run.spec.generations, str(run.spec.rule)) == ("Hi", 4, "B36/S23")
    [run] = runs(GLOB + 'edges = "plane"\n[[run]]\npattern = "patterns/a.rle"\nsize = 9')
    assert run.spec.grid == (9, 9)


def test_ranges_of_seeds_may_overlap(runs):
    first = "[[run]]\nseed = { from = 1, to = 2 }\n[[run]]\nseed = [2, 3]\n"
    assert [run.slug for run in runs(first)] == ["soup-1", "soup-2", "soup-3"]
    assert [(run.slug, run.title) for run in runs(first + "size = 8")][1:3] == [
        ("soup-2", "Soup 2, 64 × 64"),
        ("soup-2-2", "Soup 2, 8 × 8"),
    ]


def test_soups_of_one_seed_say_how_they_differ(runs):
    found = runs('[[run]]\nslug = "a"\n[[run]]\nslug = "b"\ndensity = 0.1')
    assert [run.title for run in found] == ["Soup 42, density 0.3", "Soup 42, density 0.1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[run]]\nnotes = """a\nb\n', ':2: the text that starts with """ here never ends'),
        ('[[run]]\nnotes = """a\n[[run]]\nnotes = """b"""', ':2: the text that starts with """'),
        ("[[run]]\n\narticle = true", ":3: [[run]] 1: article belongs at the top of the file"),
        ("article = true\n\narticle = false", ":3: article is set twice, on line 1 too"),
        ('[[run]]\npattern = "patterns\\gun.rle"', "write / in a path"),
    ],
)
def test_a_message_names_the_line_and_the_cause(runs, text, message):
    with pytest.raises(LifesimError, match=re.escape(message)):
        runs(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing to build; add a [[run]] or a page"),
        (GLOB, "nothing to build; patterns holds no pattern file"),
        (
            '[[run]]\nsize = 5\ngenerations = 0\nnotes = """\nSee\n[it](conwaylife.com/wiki)"""',
            "site.toml:6: broken link: conwaylife.com/wiki; an address on another site starts with",
        ),
    ],
)
def test_a_build_names_the_cause(write, lifesim_says, text, message):
    write("site.toml", text)
    Path("patterns").mkdir()
    assert message in lifesim_says("build", code=2)
