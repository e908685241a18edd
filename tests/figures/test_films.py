"""Films, decoded and compared with a naive simulation."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lifesim
from lifesim.core.recording import simulate
from lifesim.drawing.film_options import FilmOptions
from lifesim.drawing.frame_plan import plan_film
from lifesim.drawing.viewpoint import extend_for_film, motion_of
from lifesim.errors import LifesimError
from lifesim.figures.chart import Chart
from lifesim.figures.film import Film, Slides
from lifesim.figures.run_extras import RunExtras
from lifesim.figures.still import Still
from lifesim.figures.strip import Strip
from lifesim.options import flags_of
from lifesim.patterns.placement import make_spec
from tests.figures.pictures import CHEQUER, PAPER, alive, expected, frames_of, history_of, rgb
from tests.helpers import picture

GOLLYS_GUNS = Path("/usr/share/golly/Patterns/Life/Guns")


def film_frames(spec, **options):
    drawn = Film(spec, **options).draw()
    footage = drawn.facts.footage
    return frames_of(drawn.files["animation.gif"], footage.reel.speed), footage


def on_plane(name, **inputs):
    return make_spec(name, edges="plane", **inputs)


def slow_gun(**inputs):
    """Guns of periods 30 and 46, back to back, which together have period 690."""
    other = lifesim.pattern("new-gun").flipped().shifted(-80, 0)
    return lifesim.run(lifesim.pattern("gosper-gun") + other, **inputs)


def crop(pictures, box, scale=1):
    """One pixel for each cell of the box, from one picture or several."""
    left, top, width, height = box
    cells = pictures[..., scale // 2 :: scale, scale // 2 :: scale, :]
    return cells[..., top : top + height, left : left + width, :]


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
    frames, footage = film_frames(spec)
    assert_array_equal(frames, expected(spec, generations, footage.view.box))


def test_an_author_sets_the_window_the_generations_the_speed_and_the_size():
    spec, window = make_spec(size=20), (3, 2, 12, 7)
    frames, _ = film_frames(spec, window=window, first=5, last=16, step=4, speed=10, cell_size=3)
    assert frames.shape == (4, 21, 36, 3)
    assert_array_equal(frames[:, 1::3, 1::3], expected(spec, [5, 9, 13, 16], window))


def test_the_sheets_hold_the_frames_in_reading_order():
    spec, middle = make_spec("r-pentomino", size="600x400", generations=14), (290, 190, 20, 20)
    drawn, wanted = Film(spec).draw(), expected(spec, range(15), middle)
    footage = drawn.facts.footage
    assert (footage.columns, footage.rows) == (3, 2)
    sheets = [rgb(drawn.files[f"frames-{number}.png"]) for number in range(3)]
    for generation, frame in enumerate(wanted):
        sheet, (row, column) = sheets[generation // 6], divmod(generation % 6, 3)
        assert_array_equal(crop(sheet[400 * row :, 600 * column :], middle), frame)
    assert_array_equal(crop(rgb(drawn.files["still.png"]), middle), wanted[footage.poster])
    on_paper = np.array(np.hsplit(rgb(drawn.files["print.png"]), 4))
    assert_array_equal(crop(on_paper, middle), wanted[list(footage.printed)])


def test_a_gun_loops_one_period_with_a_stretch_of_its_stream():
    spec = on_plane("gosper-gun")
    frames, footage = film_frames(spec)
    first, box = footage.reel.played[0], footage.view.box
    assert len(frames) == 30
    assert_array_equal([*frames, frames[0]], expected(spec, range(first, first + 31), box))
    assert 36 < box.width < 72 and 9 + 20 < box.height < 50
    assert alive(frames[:, -10:]).any(axis=(1, 2)).all()


def test_a_slow_gun_left_at_the_default_length_still_loops():
    def plan(**inputs):
        run = extend_for_film(slow_gun(**inputs).recording, FilmOptions())
        return plan_film(run, FilmOptions())

    camera, frames = plan()
    assert frames.loop * frames.step == 690 and frames.last > 800
    assert camera.view.box.height > 90  # the guns are 34 cells high, and the rest is their streams
    assert plan(generations=801) == (camera, frames)
    assert plan(generations=20)[1].last == 20


def test_a_slow_guns_chart_covers_its_film():
    gun = slow_gun()
    facts = Film(gun, chart=True).draw().facts
    plan = facts.footage.reel
    last_stop = plan.first + plan.step * (len(facts.footage.counts) - 1)
    assert facts.chart.plot.last >= last_stop >= plan.last > 800
    assert Chart([gun], last=90).draw().facts.plot.last == 90


@pytest.mark.parametrize("name", ["pi-heptomino", "sir-robin"])
def test_a_chart_covers_the_repeats_that_its_film_shows(name):
    facts = Film(on_plane(name), chart=True).draw().facts
    assert facts.chart.plot.last == facts.footage.reel.last


def test_a_stream_of_slower_ships_gets_longer_to_cross_the_window():
    if not GOLLYS_GUNS.exists():
        pytest.skip("needs what comes with Golly")
    guns = (
        GOLLYS_GUNS / "gun-p165mwss.rle",
        GOLLYS_GUNS / "2c5-spaceship-gun-p416.rle",
        "gosper-gun",
    )
    paces = [
        motion_of(lifesim.run(gun, edges="plane", generations=1).recording).pace for gun in guns
    ]
    assert paces == [3, 4, 6]  # half as long again as a cell takes at c/2, 2c/5 and c/4


@pytest.mark.parametrize("name", ["glider", "lwss"])
def test_the_camera_keeps_a_spaceship_whole_while_the_ground_goes_by(name):
    spec = on_plane(name)
    frames, footage = film_frames(spec)
    lap = footage.reel.loop
    assert alive(frames).sum(axis=(1, 2)).tolist() == [*map(len, history_of(spec, lap)[1:])]
    assert len({(frame[0] == CHEQUER).tobytes() for frame in frames} | {
        (frame[:, 0] == CHEQUER).tobytes() for frame in frames
    }) > 2  # fmt: skip
    next_lap, _ = film_frames(spec, first=0, last=2 * lap, step=1, window=footage.view.box)
    assert_array_equal(next_lap[lap + 1 :], frames)


def test_the_camera_keeps_up_with_a_puffer():
    spec = on_plane("puffer-1", generations=300)
    frames, footage = film_frames(spec, step=64)
    assert max(footage.view.box[2:]) < 120
    head = alive(frames)[:, :14].sum(axis=(1, 2))
    assert head[2] == head[4] > 30


def test_following_on_a_torus_crosses_the_seam():
    frames, _ = film_frames(make_spec("glider", size=16), follow=True, last=64, step=4)
    assert (alive(frames)[:, 5:12, 5:12].sum(axis=(1, 2)) == 5).all()


def test_a_growing_pattern_is_zoomed_out_and_not_cropped():
    spec = on_plane("max", generations=600)
    frames, footage = film_frames(spec, step=300)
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
    for frames, _ in film_frames(make_spec(path)), film_frames(on_plane("glider"), follow=False):
        assert len(frames) > 20
        assert alive(frames[:-4]).any(axis=(1, 2)).all() and not alive(frames[-1]).any()


def test_past_the_budget_a_film_is_thinned_and_still_true():
    spec, middle = make_spec("r-pentomino", size=1024, generations=40), (492, 492, 40, 40)
    frames, footage = film_frames(spec)
    assert footage.reel.played == [*range(0, 40, 3), 40]
    assert_array_equal(crop(frames, middle), expected(spec, footage.reel.played, middle))


def test_past_the_budget_a_loop_is_thinned_and_still_comes_round():
    run = simulate(make_spec("glider", size=256, generations=1024))
    assert plan_film(run, FilmOptions())[1].played == list(range(2, 1025, 2))


def test_larger_cells_cost_no_frames():
    run = simulate(make_spec(generations=60))
    for slides in False, True:
        assert plan_film(run, FilmOptions(cell_size=20), slides)[1].played == list(range(61))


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
    frames, footage = film_frames(spec, window=window)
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
    frames, footage = film_frames(spec)
    assert_array_equal(frames, expected(spec, range(21), footage.view.box))
    counts = [len(cells) - 3 for cells in history_of(spec, 20)]
    assert alive(frames).sum(axis=(1, 2)).tolist() == counts
    assert Film(spec).draw().facts.whole.width > 50_000
    assert alive(rgb(RunExtras(spec).draw().files["thumbnail-1.png"])).sum() == counts[-1]
    assert Still(spec, 0, cell_size=0.01).draw().facts.in_view == (8,)


def test_a_slow_film_of_a_still_life_fits_a_gifs_clock():
    frames, _ = film_frames(make_spec("block", size=4), last=100, speed=0.1)
    assert len(frames) == 65


def test_a_film_stops_soon_after_the_run_repeats():
    for generations, last in (800, 800), (100_000, 661 + 661 // 4):
        _, planned = plan_film(simulate(make_spec(generations=generations)), FilmOptions())
        assert planned.played == list(range(last + 1))


def test_the_gif_for_slides_is_large_and_covers_the_whole_story():
    spec, middle = make_spec("r-pentomino", size="100x500", generations=31), (35, 235, 30, 30)
    drawn = Slides(spec).draw()
    frames = frames_of(drawn.files["slides.gif"], drawn.facts.speed)
    assert frames.shape == (12, 2000, 400, 3)
    wanted = expected(spec, [*range(0, 31, 3), 31], middle)
    assert_array_equal(crop(frames, middle, scale=4), wanted)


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


def test_equal_options_have_one_normal_form():
    assert FilmOptions(window="1, 2,3,4", speed=5) == FilmOptions(window=[1, 2, 3, 4], speed=5.0)
    assert flags_of(FilmOptions(window=(-1, 2, 3, 4), cell_size=2, follow=False)) == (
        "--window -1,2,3,4 --cell-size 2 --no-follow"
    )
