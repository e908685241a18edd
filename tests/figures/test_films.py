"""Films, decoded and compared with a naive simulation."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lifesim
from lifesim.analysis.study import Study
from lifesim.core.recording import simulate
from lifesim.drawing import frame_plan as reel
from lifesim.drawing import viewpoint
from lifesim.drawing.film_options import FilmOptions
from lifesim.errors import LifesimError
from lifesim.figures import film
from lifesim.figures.chart import Chart
from lifesim.figures.film import Film, Slides
from lifesim.figures.run_extras import RunExtras
from lifesim.figures.still import Still
from lifesim.figures.strip import Strip
from lifesim.options import flags_of
from lifesim.patterns.placement import make_spec
from tests.figures.pictures import CHEQUER, PAPER, alive, expected, frames_of, history_of, rgb
from tests.helpers import picture


def filmed(spec, **options):
    drawn = Film(spec, **options).draw()
    footage = drawn.facts.footage
    return frames_of(drawn.files["animation.gif"], footage.reel.speed), footage


def on_plane(name, **inputs):
    return make_spec(name, edges="plane", **inputs)


@pytest.mark.parametrize(
    ("inputs", "generations"),
    [
        ({"size": "40x24", "generations": 60}, range(61)),
        ({"size": "4x9", "generations": 0}, [0]),
        ({"pattern": "glider", "size": 8}, range(1, 33)),
        ({"pattern": "pulsar", "size": 17}, range(1, 4)),
        ({"pattern": "pulsar", "edges": "plane"}, range(1, 4)),
        ({"pattern": "block", "size": 4}, [1]),
        ({"pattern": "diehard", "edges": "plane"}, range(131)),
    ],
)
def test_the_gif_is_the_simulation_cell_for_cell(inputs, generations):
    spec = make_spec(**inputs)
    frames, footage = filmed(spec)
    assert_array_equal(frames, expected(spec, generations, footage.view.box))


def test_an_author_sets_the_window_the_generations_the_speed_and_the_size():
    spec, window = make_spec(size=20), (3, 2, 12, 7)
    frames, _ = filmed(spec, window=window, first=5, last=16, step=4, speed=10, cell_size=3)
    assert frames.shape == (4, 21, 36, 3)
    assert_array_equal(frames[:, 1::3, 1::3], expected(spec, [5, 9, 13, 16], window))


def test_the_sheets_hold_the_frames_in_reading_order(monkeypatch):
    monkeypatch.setattr(film, "_SHEET_WIDTH", 40)
    monkeypatch.setattr(film, "_SHEET_HEIGHT", 20)
    spec = make_spec(size="12x9", generations=14)
    drawn, wanted = Film(spec).draw(), expected(spec, range(15), (0, 0, 12, 9))
    assert (drawn.facts.footage.columns, drawn.facts.footage.rows) == (3, 2)
    for generation, frame in enumerate(wanted):
        sheet, (row, column) = generation // 6, divmod(generation % 6, 3)
        found = rgb(drawn.files[f"frames-{sheet}.png"])[9 * row :, 12 * column :]
        assert_array_equal(found[:9, :12], frame)
    assert_array_equal(rgb(drawn.files["still.png"]), wanted[drawn.facts.footage.poster])
    on_paper = np.hstack(wanted[list(drawn.facts.footage.printed)])
    assert_array_equal(rgb(drawn.files["print.png"]), on_paper)


def test_a_gun_loops_one_period_with_a_stretch_of_its_stream():
    spec = on_plane("gosper-gun")
    frames, footage = filmed(spec)
    first, box = footage.reel.played[0], footage.view.box
    assert len(frames) == 30
    assert_array_equal([*frames, frames[0]], expected(spec, range(first, first + 31), box))
    assert 36 < box.width < 72 and 9 + 20 < box.height < 50
    assert alive(frames[:, -10:]).any(axis=(1, 2)).all()


def test_a_slow_gun_left_at_the_default_length_still_loops(monkeypatch):
    monkeypatch.setattr(viewpoint, "_LEEWAY", 10)  # as if 800 were too few
    footage = Film(on_plane("gosper-gun")).draw().facts.footage
    assert (footage.reel.loop, footage.view.box.height > 29) == (30, True)
    assert Film(on_plane("gosper-gun", generations=801)).draw().facts.footage.view == footage.view
    assert Film(on_plane("gosper-gun", generations=20)).draw().facts.footage.reel.last == 20


def test_a_slow_guns_chart_covers_its_film(monkeypatch):
    monkeypatch.setattr(viewpoint.RunSpec, "generations", 300)  # as if that were the default
    gun = on_plane("simkin-gun", generations=300)
    facts = Film(gun, chart=True).draw().facts
    assert facts.chart.plot.last >= len(facts.footage.counts) - 1 >= facts.footage.reel.last > 300
    assert Chart([gun], last=90).draw().facts.plot.last == 90


@pytest.mark.parametrize("name", ["pi-heptomino", "sir-robin"])
def test_a_chart_covers_the_repeats_that_its_film_shows(name):
    facts = Film(on_plane(name), chart=True).draw().facts
    assert facts.chart.plot.last == facts.footage.reel.last


def test_a_stream_of_slower_ships_gets_longer_to_cross_the_window(monkeypatch):
    run, gun = simulate(on_plane("gosper-gun")), lifesim.identify("gosper-gun")
    assert viewpoint.motion_of(run).pace == 1.5 * 4
    corderships = replace(gun.data, emits={**gun.emits, lifesim.identify("cordership").apgcode: 1})
    monkeypatch.setattr(Study, "growing", property(lambda _: corderships))
    assert viewpoint.motion_of(run).pace == 1.5 * 12


@pytest.mark.parametrize("name", ["glider", "lwss"])
def test_the_camera_keeps_a_spaceship_whole_while_the_ground_goes_by(name):
    spec = on_plane(name)
    frames, footage = filmed(spec)
    lap = footage.reel.loop
    assert alive(frames).sum(axis=(1, 2)).tolist() == [*map(len, history_of(spec, lap)[1:])]
    assert len({(frame[0] == CHEQUER).tobytes() for frame in frames} | {
        (frame[:, 0] == CHEQUER).tobytes() for frame in frames
    }) > 2  # fmt: skip
    next_lap, _ = filmed(spec, first=0, last=2 * lap, step=1, window=footage.view.box)
    assert_array_equal(next_lap[lap + 1 :], frames)


def test_the_camera_keeps_up_with_a_puffer():
    spec = on_plane("puffer-1", generations=300)
    frames, footage = filmed(spec, step=64)
    assert max(footage.view.box[2:]) < 120
    head = alive(frames)[:, :14].sum(axis=(1, 2))
    assert head[2] == head[4] > 30


def test_following_on_a_torus_crosses_the_seam():
    frames, _ = filmed(make_spec("glider", size=16), follow=True, last=64, step=4)
    assert (alive(frames)[:, 5:12, 5:12].sum(axis=(1, 2)) == 5).all()


def test_a_growing_pattern_is_zoomed_out_and_not_cropped():
    spec = on_plane("max", generations=600)
    frames, footage = filmed(spec, step=300)
    (left, top, *_), shrink = footage.view.box, footage.view.shrink
    assert shrink == 2
    pixels = np.unique((simulate(spec).cells(600) - (left, top)) // shrink, axis=0)
    assert_array_equal(np.argwhere((frames[-1] != PAPER).any(axis=-1).T), pixels)
    assert len(np.unique(frames[-1].reshape(-1, 3), axis=0)) > 3


def test_a_film_ends_when_its_window_has_emptied(tmp_path):
    apart = picture("OOO", "O..", ".O.") | picture(".O.", "..O", "OOO", at=(9, 9))
    (path := tmp_path / "apart.lif").write_text(
        "#Life 1.06\n" + "".join(f"{x} {y}\n" for x, y in apart)
    )
    for frames, _ in filmed(make_spec(path)), filmed(on_plane("glider"), follow=False):
        assert len(frames) > 20
        assert alive(frames[:-4]).any(axis=(1, 2)).all() and not alive(frames[-1]).any()


def test_past_the_budget_a_film_is_thinned_and_still_true(monkeypatch):
    monkeypatch.setattr(reel, "GRID_BUDGET", 32 * 32 * 10)
    spec = make_spec(size=32, generations=50)
    frames, footage = filmed(spec)
    assert footage.reel.played == [0, 7, 14, 21, 28, 35, 42, 49, 50]
    assert_array_equal(frames, expected(spec, footage.reel.played, (0, 0, 32, 32)))
    assert filmed(make_spec("glider", size=32))[1].reel.played == list(range(16, 129, 16))


def test_larger_cells_cost_no_frames():
    run = simulate(make_spec(generations=60))
    for slides in False, True:
        assert reel.plan_film(run, FilmOptions(cell_size=20), slides)[1].played == list(range(61))


@pytest.mark.parametrize(
    "figure",
    [
        lambda spec, window: Film(spec, window=window),
        lambda spec, window: Film(spec, window=window, follow=True),
        lambda spec, window: Slides(spec, window=window),
        lambda spec, window: Still(spec, 3, window=window),
        lambda spec, window: Strip(spec, [0, 1], window=window),
    ],
)
def test_a_window_that_no_cell_comes_into_is_refused(figure, tmp_path):
    (path := tmp_path / "far.rle").write_text("#CXRLE Pos=500,-70\nx = 3, y = 3\nbo$2bo$3o!")
    with pytest.raises(LifesimError, match=r"window 0,0,9,9 would be blank.* 500,-70,3,3$"):
        figure(make_spec(path), (0, 0, 9, 9)).file(".png")
    with pytest.raises(LifesimError, match="would be blank"):
        figure(make_spec("block", size=40), (0, 0, 9, 9)).file(".png")


def test_a_page_may_claim_that_a_window_is_empty_but_not_show_it(build_page):
    empty = 'still(run("block", size=40, generations=2), window=[0, 0, 9, 9])'
    assert "<figure" not in build_page(f"{{{{ claim({empty}.in_view == [0]) }}}}").read_text()
    with pytest.raises(LifesimError, match=r"index.md:1: the window 0,0,9,9 would be blank"):
        build_page(f"{{{{ {empty} }}}}")


def test_a_window_may_wait_for_a_pattern_or_show_that_it_has_gone():
    spec, window = on_plane("glider"), (20, 20, 8, 8)
    frames, footage = filmed(spec, window=window)
    assert alive(frames).sum(axis=(1, 2)).max() == 5
    assert_array_equal(frames, expected(spec, footage.reel.played, window))
    assert Still(spec, 400, window=window).draw().facts.in_view == (0,)


def test_a_scattered_pattern_is_shown_by_its_fullest_part(tmp_path):
    blinker = picture("OOO", at=(-30_000, 9_000))
    fullest = picture(".OO", "OO.", ".O.", at=(20_000, 0))
    (path := tmp_path / "sparse.lif").write_text(
        "#Life 1.06\n" + "".join(f"{x} {y}\n" for x, y in blinker | fullest)
    )
    spec = make_spec(path, generations=20)
    frames, footage = filmed(spec)
    assert_array_equal(frames, expected(spec, range(21), footage.view.box))
    counts = [len(cells) - 3 for cells in history_of(spec, 20)]
    assert alive(frames).sum(axis=(1, 2)).tolist() == counts
    assert Film(spec).draw().facts.whole.width > 50_000
    assert alive(rgb(RunExtras(spec).draw().files["thumbnail-1.png"])).sum() == counts[-1]
    assert Still(spec, 0, cell_size=0.01).draw().facts.in_view == (8,)


def test_a_slow_film_of_a_still_life_fits_a_gifs_clock():
    frames, _ = filmed(make_spec("block", size=4), last=100, speed=0.1)
    assert len(frames) == 65


def test_a_film_stops_soon_after_the_run_repeats():
    for generations, last in (800, 800), (100_000, 661 + 661 // 4):
        _, planned = reel.plan_film(simulate(make_spec(generations=generations)), FilmOptions())
        assert planned.played == list(range(last + 1))


def test_the_gif_for_slides_is_large_and_covers_the_whole_story(monkeypatch):
    monkeypatch.setattr(reel, "SLIDE_BUDGET", 400 * 80 * 5)
    spec = make_spec(size="100x20", generations=30)
    drawn = Slides(spec).draw()
    frames = frames_of(drawn.files["slides.gif"], drawn.facts.speed)
    assert frames.shape == (5, 80, 400, 3)
    wanted = expected(spec, [0, 9, 18, 27, 30], (0, 0, 100, 20))
    assert_array_equal(frames[:, 2::4, 2::4], wanted)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": [1, 2, 3]}, "four whole numbers"),
        ({"window": (0, 0, 0, 4)}, "width must be"),
        ({"window": (0, 0, 4.5, 4)}, "four whole numbers"),
        ({"window": "70,0,5,5"}, "outside the grid"),
        ({"first": 9, "last": 3}, "comes after"),
        ({"last": 801}, "stops at generation 800"),
        ({"step": 0}, "step must be"),
        ({"speed": float("nan")}, "frames a second"),
        ({"speed": "fast"}, "frames a second"),
        ({"cell_size": 2.5}, "whole number of pixels"),
        ({"cell_size": 100}, "too large"),
        ({"cell_size": 20}, "801 frames.* 156; choose a larger step, such as 7,"),
        ({"follow": "yes"}, "true or false"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, cause):
    with pytest.raises(LifesimError, match=cause):
        Film(make_spec(), **options).draw()


def test_one_shot_has_one_spelling():
    assert FilmOptions(window="1, 2,3,4", speed=5) == FilmOptions(window=[1, 2, 3, 4], speed=5.0)
    assert flags_of(FilmOptions(window=(-1, 2, 3, 4), cell_size=2, follow=False)) == (
        "--window -1,2,3,4 --cell-size 2 --no-follow"
    )
