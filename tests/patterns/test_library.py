"""The library's patterns are what they are published to be, and can be asked for by name."""

from pathlib import Path

import pytest

import lifesim
from lifesim.patterns import named
from lifesim.patterns.named import FAMILIES, LIBRARY, MENU, library_entry
from lifesim.patterns.placement import make_spec

# From the Life Lexicon and LifeWiki: the kind, then the period and speed, or the lifespan.
PUBLISHED = {
    **dict.fromkeys([*FAMILIES["still lifes"], "eater-1", "eater-2", "eater-3"], "still-life 1"),
    **dict.fromkeys(["blinker", "toad", "beacon", "clock"], "oscillator 2"),
    **dict.fromkeys(["pulsar", "caterer"], "oscillator 3"),
    "pinwheel": "oscillator 4",
    "octagon-2": "oscillator 5",
    "unix": "oscillator 6",
    "figure-eight": "oscillator 8",
    "koks-galaxy": "oscillator 8",
    "tumbler": "oscillator 14",
    "pentadecathlon": "oscillator 15",
    "queen-bee-shuttle": "oscillator 30",
    "twin-bees-shuttle": "oscillator 46",
    **dict.fromkeys(["glider", "canada-goose"], "spaceship 4 c/4 diagonal"),
    **dict.fromkeys(["lwss", "mwss", "hwss"], "spaceship 4 c/2 orthogonal"),
    "schick-engine": "spaceship 12 c/2 orthogonal",
    "dart": "spaceship 3 c/3 orthogonal",
    "spider": "spaceship 5 c/5 orthogonal",
    "weekender": "spaceship 7 2c/7 orthogonal",
    "loafer": "spaceship 7 c/7 orthogonal",
    "copperhead": "spaceship 10 c/10 orthogonal",
    "cordership": "spaceship 96 c/12 diagonal",
    "sir-robin": "spaceship 6 (2,1)c/6 oblique",
    "r-pentomino": "settles 1103",
    "b-heptomino": "settles 148",
    "herschel": "settles 128",
    "pi-heptomino": "settles 173",
    "diehard": "dies 130",
    "switch-engine": "settles 3911",
    "acorn": "settles 5206",
    "rabbits": "settles 17331",
    "gosper-gun": "gun 30",
    "new-gun": "gun 46",
    "b-52-bomber": "gun 104",
    "ak-94": "gun 94",
    "simkin-gun": "gun 120",
    "puffer-1": "puffer 128 c/2 orthogonal",
    "puffer-2": "puffer 140 c/2 orthogonal",
    "blinker-puffer": "puffer 8 c/2 orthogonal",
    "pufferfish": "puffer 12 c/2 orthogonal",
    "block-laying-switch-engine": "puffer 288 c/12 diagonal",
    "noahs-ark": "puffer 1344 c/12 diagonal",
    "space-rake": "rake 20 c/2 orthogonal",
    "backrake-1": "rake 8 c/2 orthogonal",
    "max": "grows",
    "rileys-breeder": "grows",
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_is_as_published(name):
    found = lifesim.identify(name)
    facts = found.kind, found.period, found.speed, found.lifespan
    assert " ".join(str(fact) for fact in facts if fact) == PUBLISHED[name]
    assert (found.growth == "quadratic") == (name in FAMILIES["quadratic growth"])


def test_the_eater_is_all_that_is_left_of_its_meal():
    assert lifesim.identify("eater-eats-glider").ash == {"xs7_178c": 1}


def test_every_file_is_listed_once_and_checked():
    files = Path(named.__file__).with_name("library").iterdir()
    assert sorted(LIBRARY) == sorted(file.stem for file in files)
    reactions = {"eater-eats-glider", *FAMILIES["reflectors"]}  # in test_reactions.py
    assert set(LIBRARY) - set(PUBLISHED) == {*reactions, "garden-of-eden"}
    assert set(MENU) < set(LIBRARY)


def test_each_has_its_credit():
    entries = [library_entry(name) for name in LIBRARY]
    assert all(entry.title and entry.description.endswith(".") for entry in entries)
    assert [entry.name for entry in entries if not (entry.discoverer and entry.year)] == [
        "herschel",
        "diehard",
    ]
    assert library_entry("acorn")[1:5] == ("methuselahs", "Acorn", "Charles Corderman", "by 1971")
    assert library_entry("glider")[3:5] == ("Richard Guy", "1969 or 1970")
    assert library_entry("garden-of-eden").year == "2011"


def test_a_library_pattern_is_on_the_plane_unless_it_is_given_a_grid():
    assert (make_spec(" Loafer").source, make_spec("loafer").edges) == ("library", "plane")
    assert make_spec("loafer", size=30).edges == "wrap"
    assert make_spec("loafer", edges="dead").size == (64, 64)
    assert (make_spec("glider").source, make_spec("glider").edges) == ("menu", "wrap")


def test_a_user_s_file_wins_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loafer").write_text("OOO")
    Path("max").mkdir()
    assert (make_spec("loafer").source, len(make_spec("loafer").cells)) == ("file", 3)
    assert make_spec("max").source == "library"
