"""Reading site files."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifesim import LifesimError
from lifesim.options import flags_of
from lifesim.patterns.run_options import RunOptions
from lifesim.publish.config.run_tables import check_slug, slugify
from lifesim.publish.config.site_file import read_site

# As the first release wrote it. Every later one must read it the same way.
FORMAT_1 = """\
format = 1
title = "Class 4"
author = "A teacher"
address = "https://example.org/life"
description = "Our *runs*."
article = false

[[run]]
pattern = "Glider"
size = "20x10"
edges = "dead"
rule = "HighLife"
generations = 30
title = "Планер"
group = "Ships"
notes = "Hello"

[[run]]
pattern = "patterns/*"

[[run]]
pattern = "patterns/b.cells"
slug = "mine"

[[run]]
seed = { from = 1, to = 2 }
density = { from = 0.1, to = 0.3, step = 0.2 }

[[run]]
title = "Pair"
seed = [7, 9]

[[run]]
density = 0.5

[[survey]]
title = "Many"
size = 20
density = [0.2, 0.4]
soups = 30
first_seed = 5
generations = 900
census = true
"""


@pytest.fixture
def read(write):
    write("class/patterns/a 1.rle", "#N Line\n3o!")
    write("class/patterns/b.cells", "OO\nOO\n")
    write("class/patterns/.DS_Store", "\0")
    write("class/patterns/Thumbs.db", "\0")
    return lambda text: read_site(write("class/site.toml", text).relative_to(Path.cwd()))


def mistakes(read, text):
    with pytest.raises(LifesimError) as failure:
        read(text)
    return str(failure.value).splitlines()


def test_format_1(read):
    site = read(FORMAT_1)
    assert (site.title, site.address) == ("Class 4", "https://example.org/life/")
    assert [(run.slug, run.title) for run in site.runs] == [
        ("planer", "Планер"),
        ("a-1", "Line"),
        ("mine", "b"),
        ("soup-1-density-0-1", "Soup 1, density 0.1"),
        ("soup-2-density-0-1", "Soup 2, density 0.1"),
        ("soup-1-density-0-3", "Soup 1, density 0.3"),
        ("soup-2-density-0-3", "Soup 2, density 0.3"),
        ("pair-seed-7", "Pair, seed 7"),
        ("pair-seed-9", "Pair, seed 9"),
        ("soup-42-density-0-5", "Soup 42, density 0.5"),
    ]
    assert [flags_of(RunOptions(run.spec)) for run in site.runs[:2]] == [
        "--pattern glider --size 20x10 --edges dead --rule B36/S23 --generations 30",
        "--pattern a-1.rle --edges plane --generations 800",
    ]
    assert [flags_of(part) for part in site.surveys[0].request.parts()] == [
        f"--size 20 --density {density} --soups 30 --first-seed 5 --generations 900 --census"
        for density in (0.2, 0.4)
    ]


def test_a_file_saved_on_windows_is_the_same(read):
    assert read("\ufeff" + FORMAT_1.replace("\n", " \r\n")) == read(FORMAT_1)


def test_all_mistakes_are_reported_at_once_with_their_lines(read):
    found = mistakes(
        read,
        """titel = "Mine"
address = "example.org"
[[run]]
pattern = "patterns/gone.rle"
generatons = 5
[[run]]
pattern = "glider"
generations = "many"
edges = "warp"
size = 2
[[run]]
pattern = "glider"
seed = 3
[[run]]
slug = "../../outside"
density = 30
[[run]]
pattern = "patterns/*.lif"
[[survey]]
soups = 0
""",
    )
    expected = [
        (1, "unknown key 'titel'; did you mean 'title'"),
        (2, "address should be like"),
        (4, "gone.rle: No such file"),
        (5, "did you mean 'generations'"),
        (8, "generations should be a whole number, not 'many'"),
        (9, "did you mean 'wrap'"),
        (10, "size must be"),
        (12, "'glider' is already used by [[run]] 2"),
        (13, "seed is only for soups"),
        (15, "cannot be a folder's name"),
        (16, "density should be less than or equal to 1"),
        (18, "no file matches"),
        (19, "soups must be"),
    ]
    assert len(found) == len(expected)
    for line, (number, cause) in zip(found, expected, strict=True):
        assert line.startswith(f"{Path('class/site.toml')}:{number}: ")
        assert cause in line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\nnovelty = 1", "needs a newer lifesim"),
        ("title = Mine", "line 1"),
        ('[run]\npattern = "glider"', "double brackets"),
        ("[[run]]\nseed = { from = 0, to = 4000000000 }", "at most 5,000"),
        ("[[run]]\nseed = { from = 1, to = 4000 }\ndensity = [0.1, 0.2]", "limited to 5,000"),
        ("[[run]]\nseed = { from = 5, to = 1 }", "no less than"),
        ("[[run]]\ndensity = { from = 0.1, to = 0.5 }", "step = 0.1"),
        ("[[run]]\nseed = true", "whole number"),
        ("[[run]]\nsize = 8000", "4096 x 4096"),
        ('[[run]]\npattern = "pulsr"', "did you mean 'pulsar'"),
    ],
)
def test_one_mistake_gets_one_line(read, text, cause):
    [line] = mistakes(read, text)
    assert cause in line


def test_titles_in_any_script_give_readable_slugs():
    titles = ("Crème brûlée!", "Жизнь", "生命游戏", "../../etc", "CON")
    assert [*map(slugify, titles)] == [
        "creme-brulee",
        "zhizn",
        "shengmingyouxi",
        "etc",
        "con-run",
    ]


@given(st.text(max_size=200))
def test_every_title_gives_a_safe_slug(title):
    assert re.fullmatch("[a-z0-9][a-z0-9-]*", check_slug(slugify(title)))
