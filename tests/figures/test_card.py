"""A card's pictures, read back into cells."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from lifesim.figures.card import SIDE, Card
from lifesim.patterns.placement import make_spec
from tests.helpers import as_set, cropped, naive_history


def live_cells(picture, across):
    """Ink and orange are alive, and both have little blue."""
    middles = (np.arange(across) * 2 + 1) * SIDE // (2 * across)
    blue = np.array(picture.convert("RGB"))[np.ix_(middles, middles)][..., 2]
    return cropped(as_set(np.argwhere(blue.T < 100)))


def pictures(name, file):
    data = Card(make_spec(name)).draw().files[file]
    return [frame.copy() for frame in ImageSequence.Iterator(Image.open(BytesIO(data)))]


def test_a_still_life_has_no_film():
    assert [*Card(make_spec("loaf")).draw().files] == ["card.png"]


def test_an_oscillators_card_shows_its_start_and_goes_through_its_phases():
    history = [*map(cropped, naive_history(as_set(make_spec("toad").cells), 2))]
    assert live_cells(*pictures("toad", "card.png"), 7) == history[0]
    assert [live_cells(frame, 7) for frame in pictures("toad", "card.gif")] == history[1:]


@pytest.mark.parametrize("name", ["glider", "diehard", "gosper-gun", "snark", "space-rake", "max"])
def test_every_kind_moves_and_fills_its_card(name):
    frames = pictures(name, "card.gif")
    assert {frame.size for frame in frames} == {(SIDE, SIDE)}
    assert len({frame.convert("RGB").tobytes() for frame in frames}) > 3
