"""Stills, strips, activity maps, and the pictures of the gallery."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lifesim
from lifesim.core.recording import simulate
from lifesim.errors import LifesimError
from lifesim.figures.activity import ActivityMap
from lifesim.figures.census import CensusFigure
from lifesim.figures.run_extras import RunExtras
from lifesim.figures.still import Still
from lifesim.figures.strip import Strip
from lifesim.patterns.placement import make_spec
from tests.figures.pictures import PAPER, alive, expected, rgb


def test_a_still_is_its_generation():
    spec, window = make_spec(size=20), (2, 3, 10, 6)
    picture = rgb(Still(spec, 7, window=window, cell_size=2).draw().files["still-7.png"])
    assert_array_equal(picture[::2, ::2], expected(spec, [7], window)[0])


def test_a_strip_has_one_window_for_all_its_generations():
    spec = make_spec("glider", edges="plane")
    drawn = Strip(spec, [0, 2, 4]).draw()
    box = drawn.facts.view.box
    assert box[2:] == (8, 8)
    found = [rgb(drawn.files[f"strip-{at}.png"])[::50, ::50] for at in (0, 2, 4)]
    assert_array_equal(found, expected(spec, [0, 2, 4], box))
    assert rgb(drawn.files["strip.png"]).shape[1] > 3 * 400


def test_a_vast_window_is_zoomed_out():
    drawn = Still(
        make_spec("glider", edges="plane"), 0, window=(-(10**8), -(10**8), 2 * 10**8, 10**8 + 9)
    )
    assert 1 <= (rgb(drawn.draw().files["still-0.png"]) != PAPER).any(axis=-1).sum() <= 4


@pytest.mark.parametrize("generations", [[], 5, [1.5], [801], range(99)])
def test_a_strip_refuses_what_it_cannot_show(generations):
    with pytest.raises(LifesimError, match="strip"):
        Strip(make_spec(), generations)


def test_a_circling_glider_leaves_a_slanted_band():
    picture = (
        ActivityMap(make_spec("glider", size=40, generations=160)).draw().files["activity.png"]
    )
    brightness = rgb(picture).sum(axis=-1)[5::10, 5::10]
    y, x = np.nonzero(brightness < brightness.max())
    assert set(x) == set(range(40))
    assert set((y - x) % 40) == {39, 0, 1, 2}


def test_more_activity_is_never_paler():
    picture = rgb(ActivityMap(make_spec()).draw().files["activity.png"])
    brightness = (picture @ (299, 587, 114))[::7, ::7].ravel()
    assert (np.diff(brightness[lifesim.run().activity.ravel().argsort()]) <= 0).all()
    assert brightness.max() - brightness.min() > 150_000


def test_no_end_picture_is_empty():
    drawn = CensusFigure(make_spec("glider", edges="plane")).draw()
    assert (alive(rgb(drawn.files["last.png"])).sum(), drawn.facts.out_of_view) == (5, 0)
    diehard = RunExtras(make_spec("diehard", edges="plane")).draw().files
    peak = simulate(make_spec("diehard", edges="plane")).population.max()
    assert [alive(rgb(diehard[f"thumbnail-{n}.png"])).sum() for n in (0, 1)] == [7, peak]
