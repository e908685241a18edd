"""Rules in Hensel's notation, against Golly."""

import csv
import random
import re
from pathlib import Path

import numpy as np
import pytest

import lifesim
from lifesim.analysis.census import take_census
from lifesim.analysis.survey.spec import SurveySpec
from lifesim.api.step import step_array
from lifesim.core import parts
from lifesim.core.cells import cells_of
from lifesim.core.engines.hashlife.quadtree import Quadtree
from lifesim.core.engines.hashlife.universe import HashLife
from lifesim.core.engines.plane import Plane
from lifesim.core.rule import parse_rule
from lifesim.jobs import serialization
from lifesim.jobs.cache import fingerprint
from tests.helpers import (
    as_set,
    cropped,
    golly_after,
    golly_populations,
    random_isotropic_rule,
    survey_with_csv,
)


def soup(seed, width, height):
    return (np.random.default_rng(seed).random((height, width)) < 0.45).astype(np.uint8)


@pytest.mark.parametrize("seed", range(10))
def test_a_random_rule_is_written_and_run_on_the_plane_as_in_golly(bgolly, seed):
    code, start = random_isotropic_rule(seed), cells_of(soup(seed, 70, 20))
    rule, generations = parse_rule(code), random.Random(seed).randrange(17, 50)
    canonical, expected = golly_after(bgolly, as_set(start), code, generations)
    assert str(rule) == canonical
    for universe in (Plane(start, rule), HashLife(Quadtree.of(start), rule)):
        universe.advance(generations)
        assert cropped(as_set(universe.cells())) == expected
    assert cropped(as_set(parts.follow_parts(start, parts.Space(rule), generations)[0])) == expected


@pytest.mark.parametrize(("edges", "letter"), [("wrap", "T"), ("dead", "P")])
@pytest.mark.parametrize(("seed", "size"), list(enumerate([(64, 16), (70, 13), (130, 9), (5, 7)])))
def test_a_random_rule_is_run_on_a_grid_as_in_golly(bgolly, edges, letter, seed, size):
    code, start = random_isotropic_rule(seed), soup(seed, *size)
    bounded = "{}:{}{},{}".format(code, letter, *size)
    _, expected = golly_after(bgolly, as_set(cells_of(start)), bounded, 9)
    assert cropped(as_set(cells_of(step_array(start, 9, edges, parse_rule(code))))) == expected


def test_every_such_file_in_gollys_collection_runs_as_it_does_there(bgolly):
    header = re.compile(rb"^x.*rule *= *B[\d/_S]*\d-?[aceijknqrtwyz]", re.M)
    files = Path("/usr/share/golly/Patterns").rglob("*.rle")
    lettered = [path for path in files if header.search(path.read_bytes())]
    assert len(lettered) >= 15
    for path in lettered:
        run = lifesim.run(path, edges="plane", generations=200)
        assert run.population.tolist() == golly_populations(bgolly, path, 200), path
        leaping = HashLife(Quadtree.of(run.cells(0)), run.spec.rule)
        leaping.advance(200)
        assert np.array_equal(leaping.cells(), run.cells(200)), path


def test_the_cache_tells_rules_apart_by_one_letter():
    rule, other = parse_rule("B3/S2-i34q"), parse_rule("B3/S2-i34w")
    assert serialization.loads(serialization.dumps(rule)) == rule
    assert fingerprint(rule) == fingerprint(parse_rule("tlife")) != fingerprint(other)


def test_ships_and_guns_are_what_their_files_say():
    folder = Path("/usr/share/golly/Patterns/Non-Totalistic")
    ship, gun = (lifesim.identify(folder / name) for name in ("p42-knightship.rle", "rr14gun.rle"))
    assert (ship.kind, ship.period, ship.speed) == ("spaceship", 42, "(6,2)c/21 oblique")
    assert (gun.kind, gun.period) == ("gun", 1016)


@pytest.mark.parametrize(("rule", "objects"), [("B2a/S0", 2), ("B2i/S01", 1)])
def test_a_birth_on_two_neighbours_joins_lone_cells(rule, objects):
    """Under B2i the cell between them blinks, and neither alone would give it birth."""
    run = lifesim.run(lifesim.Pattern([(0, 0), (2, 0)]), edges="plane", rule=rule, generations=8)
    assert len(take_census(run).objects) == objects


@pytest.mark.parametrize("rule", ["tlife", "Just Friends", "B2in3/S02-a3"])
def test_the_objects_of_a_census_do_alone_what_they_do_together(rule):
    run = lifesim.run(size=24, density=0.2, edges="plane", rule=rule, generations=600)
    objects, space = take_census(run).objects, parts.Space(run.spec.rule)
    assert len(objects) > 1
    assert all(found.period for found in objects)
    apart, together = [found.cells for found in objects], Plane(run.cells(600), run.spec.rule)
    for _ in range(12):
        apart = [parts.step(cells, space) for cells in apart]
        together.advance(1)
        assert as_set(np.concatenate(apart)) == as_set(together.cells())


@pytest.mark.parametrize("suffix", [".rle", ".mc", ".cells"])
def test_every_format_keeps_the_rule(tmp_path, suffix):
    lifesim.Pattern([(0, 0), (1, 0)], rule="tlife").save(path := tmp_path / f"domino{suffix}")
    assert str(lifesim.run(path, generations=0).spec.rule) == "B3/S2-i34q"


def test_a_survey_agrees_with_single_runs():
    inputs = {"size": 16, "density": 0.3, "rule": "tlife", "generations": 500}
    _, table = survey_with_csv(
        SurveySpec((16, 16), 0.3, 8, rule=parse_rule("tlife"), generations=500)
    )
    for row in csv.DictReader(table.splitlines()):
        assert int(row["period"]) == lifesim.run(seed=int(row["seed"]), **inputs).period
