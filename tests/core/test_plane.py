"""The unbounded plane."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifesim
from lifesim.api.step import step_array
from lifesim.core import limits
from lifesim.core.engines import plane_recorder
from tests.helpers import as_set, golly_populations, naive_history


@pytest.fixture
def run_rle(tmp_path):
    def run(text, **options):
        (path := tmp_path / "pattern.rle").write_text(text)
        return lifesim.run(path, **options)

    return run


@pytest.mark.parametrize(
    ("rle", "settles", "cells", "peak", "peak_at"),
    [
        ("b2o$2o$bo!", 1103, 116, 319, 821),
        ("bo$3bo$2o2b3o!", 5206, 633, 1057, 4408),
        ("6bo$2o$bo3b3o!", 130, 0, 40, 94),
        ("3o$obo$obo!", 173, 55, 201, 115),
    ],
)
def test_the_published_lifetimes(run_rle, rle, settles, cells, peak, peak_at):
    summary = run_rle(rle, generations=settles + 200).summary()
    keys = ("settled_at", "final_population", "peak_population", "peak_generation")
    assert [summary[key] for key in keys] == [settles, cells, peak, peak_at]


@pytest.mark.parametrize(
    ("name", "period", "displacement"),
    [("glider", 4, (1, 1)), ("lwss", 4, (-2, 0)), ("pulsar", 3, (0, 0)), ("block", 1, (0, 0))],
)
def test_a_repeat_may_come_with_a_shift(name, period, displacement):
    run = lifesim.run(name, edges="plane", generations=1001)
    assert (run.cycle_start, run.period, run.displacement) == (0, period, displacement)
    assert as_set(run.cells(1001)) == naive_history(as_set(run.cells(0)), 1001)[-1]


def first_repeat(states):
    seen = {}
    for generation, state in enumerate(states):
        left, top = min(state, default=(0, 0))
        shape = frozenset((x - left, y - top) for x, y in state)
        start, x, y = seen.setdefault(shape, (generation, left, top))
        if start < generation:
            return start, generation - start, (left - x, top - y)
    return None, None, None


@pytest.mark.parametrize("interval", [1, 7, 64])
def test_the_first_repeat_is_found_even_at_the_last_generation(monkeypatch, interval):
    monkeypatch.setattr(plane_recorder, "MIN_CHECKPOINT_INTERVAL", interval)
    monkeypatch.setattr(plane_recorder, "FIRST_SEARCH", 4 * interval)
    for seed in range(30 * interval, 30 * interval + 30):
        soup = {"size": 4, "density": 0.5, "seed": seed, "edges": "plane"}
        states = naive_history(as_set(lifesim.run(**soup, generations=0).cells(0)), 40)
        start, period, _ = first_repeat(states)
        for last in (40, start + period, start + period - 1) if period else (40,):
            run = lifesim.run(**soup, generations=last)
            assert (run.cycle_start, run.period, run.displacement) == first_repeat(
                states[: last + 1]
            )


@pytest.mark.parametrize(
    ("rle", "cycle"),
    [
        ("2bo4bo$2ob4ob2o$2bo4bo!", (0, 15, (0, 0))),
        ("bo$2bo$3o9$20bo$21bo$19b3o!", (0, 4, (1, 1))),
        # A glider passes between far blocks: the counts and the box repeat, and the cells do not.
        ("2o$2o9$30bo$31bo$29b3o300$300b2o$300b2o!", (None, None, None)),
    ],
)
def test_only_the_cells_decide_a_repeat(run_rle, rle, cycle):
    run = run_rle(rle, generations=600)
    assert (run.cycle_start, run.period, run.displacement) == cycle


def test_a_cycle_can_start_after_the_counts_repeat():
    for seed in range(200):  # in this rule, many small soups keep their count while they change
        run = lifesim.run(size=3, seed=seed, edges="plane", rule="B3/S12", generations=12)
        states = naive_history(as_set(run.cells(0)), 12, birth=(3,), survival=(1, 2))
        assert (run.cycle_start, run.period, run.displacement) == first_repeat(states)


@pytest.mark.parametrize("rule", ["Life", "Day & Night", "Life without Death"])
def test_sleeping_tiles_change_no_count(rule):
    run = lifesim.run(size=150, density=0.4, edges="plane", rule=rule, generations=300)
    room = run.recording.bounds(0).grown(300)
    frames = [run.recording.window(0, room)]
    for generation in range(1, 301):
        frames = [frames[-1], step_array(frames[-1], 1, "dead", run.spec.rule)]
        before, after = frames
        counts = np.count_nonzero(after > before), np.count_nonzero(after < before)
        assert (run.births[generation], run.deaths[generation]) == counts
    assert np.array_equal(run.recording.window(300, room), frames[-1])


def test_what_is_still_changing_has_not_settled():
    for name, generations in (("r-pentomino", 1000), ("r-pentomino", 1110), ("gosper-gun", 900)):
        run = lifesim.run(name, edges="plane", generations=generations)
        assert (run.settled_at, run.period, run.displacement) == (None, None, None)


@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from([((3,), (2, 3)), ((3, 6), (2, 3)), ((2,), ())]))
def test_soups_match_the_naive_model_across_tiles(seed, rule):
    name = f"B{''.join(map(str, rule[0]))}/S{''.join(map(str, rule[1]))}"
    run = lifesim.run(size=9, density=0.4, seed=seed, edges="plane", rule=name, generations=70)
    states = naive_history(as_set(run.cells(0)), 70, birth=rule[0], survival=rule[1])
    assert run.population.tolist() == [len(state) for state in states]
    assert all(as_set(run.cells(at)) == states[at] for at in (70, 33, 64, 1))
    changes = Counter(cell for at in range(70) for cell in states[at] ^ states[at + 1])
    left, top, width, height = run.view
    expected = [[changes[left + x, top + y] for x in range(width)] for y in range(height)]
    assert run.activity.tolist() == expected


@pytest.mark.parametrize("corner", [(0, 0), (31, 32), (-33, 63), (10**7, -(10**7))])
def test_growth_at_the_speed_of_light_is_never_clipped(run_rle, corner):
    run = run_rle(f"#CXRLE Pos={corner[0]},{corner[1]}\nx=1,y=1,rule=B1/S\no!", generations=100)
    assert as_set(run.cells(100)) == naive_history({corner}, 100, birth=(1,), survival=())[-1]


def test_golly_gives_the_same_populations(bgolly, run_rle, tmp_path):
    run = run_rle("x = 7, y = 3\nbo$3bo$2o2b3o!\n", generations=2000)
    assert run.population.tolist() == golly_populations(bgolly, tmp_path / "pattern.rle", 2000)


def test_the_view_frames_the_ash_and_lets_gliders_go():
    run = lifesim.run("r-pentomino", edges="plane", generations=3000)
    assert run.frame(3000).sum() == 116 - 6 * 5
    assert max(run.view.width, run.view.height) < 150


def test_a_pattern_too_wide_to_show_is_framed_where_most_of_it_is(run_rle):
    run = run_rle("3o5000$9000b2o3b2o$9000b2o3b2o!", generations=20)
    assert run.view[2:] == (1024, 1024)
    assert (run.population[20], run.frame(20).sum()) == (11, 8)


def test_a_spaceship_crosses_its_view():
    run = lifesim.run("glider", edges="plane", generations=400)
    assert np.array_equal(run.frame(40), np.roll(run.frame(0), (10, 10), axis=(0, 1)))
    assert not run.frame(400).any()


def test_thinned_checkpoints_change_nothing(monkeypatch):
    usual = lifesim.run("acorn", edges="plane", generations=700)
    monkeypatch.setattr(limits, "CHECKPOINT_BYTES", 30_000)
    cramped = lifesim.run("acorn", edges="plane", generations=700)
    assert all(np.array_equal(cramped.cells(at), usual.cells(at)) for at in (700, 5, 391))


def test_outgrowing_the_limit_names_the_generation(monkeypatch, run_rle):
    monkeypatch.setattr(limits, "MAX_PLANE_TILES", 20)
    with pytest.raises(lifesim.LifesimError, match=r"at generation \d+ .* fewer generations"):
        run_rle("x=1,y=1,rule=B1/S\no!", generations=1000)
