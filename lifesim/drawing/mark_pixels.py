"""Marks painted into a picture, for files that are seen away from their page."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import ceil

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from lifesim.core.cells import Frame
from lifesim.drawing import palette
from lifesim.drawing.fonts import font_for
from lifesim.drawing.mark_layout import PADDING, TEXT_SIZE, Overlay, PlacedMark
from lifesim.drawing.pixels import CELL_RGB, colour_ramp

_LEVELS, _TINTED, _FINE = 7, 2, 3  # of the marks' colour; and samples to a pixel, for smooth lines
_TEXT = (_LEVELS + 1) * len(CELL_RGB)
_MARK = np.array(ImageColor.getrgb(palette.MARK))
# The cells' colours under more and more of the marks' colour, and then the greys of text.
MARKED_RGB = np.concatenate(
    [
        *(CELL_RGB + (_MARK - CELL_RGB) * level / _LEVELS for level in range(_LEVELS + 1)),
        colour_ramp([palette.PAPER, palette.INK], _LEVELS + 1),
    ]
).astype(np.uint8)


def paint_marks(
    pictures: Iterable[Frame], generations: Iterable[int], overlay: Overlay | None
) -> Iterator[Frame]:
    """Each picture with its generation's marks and the overlay's margins, in MARKED_RGB."""
    for picture, generation in zip(pictures, generations, strict=True):
        if not overlay:
            yield picture
            continue
        scale = picture.shape[1] / overlay.width
        left, top, right, bottom = (ceil(scale * it) for it in overlay.margins)
        picture = np.pad(picture, ((top, bottom), (left, right)))
        shown = tuple(it for it in enumerate(overlay.placed, 1) if it[1].mark.shows_at(generation))
        colour, text = _layers(shown, picture.shape, scale, (left, top))
        yield np.where(text, text, picture + colour)


@lru_cache(maxsize=1)
def _layers(
    numbered: Sequence[tuple[int, PlacedMark]],
    shape: tuple[int, int],
    scale: float,
    corner: tuple[int, int],
) -> tuple[Frame, Frame]:
    """What to add to each pixel's index, and the indices that replace those under text."""

    def pixels(points: object, fine: int = 1) -> list[int]:
        moved = (np.reshape(np.array(points), (-1, 2)) * scale + corner) * fine
        return [round(it) for it in moved.ravel()]

    fine = _FINE if max(shape) <= 1024 else 1
    shapes = Image.new("L", (shape[1] * fine, shape[0] * fine))
    pen = ImageDraw.Draw(shapes)
    for area in (area for _, it in numbered for area in it.tints):
        left, top, right, bottom = pixels(area, fine)
        inner = left, top, max(left, right - 1), max(top, bottom - 1)
        pen.rectangle(inner, 255 * _TINTED // _LEVELS)
    text = np.zeros(shape, np.uint8)
    for number, it in numbered:
        for stroke in it.strokes:
            pen.line(pixels(stroke, fine), 255, round(1.5 * scale * fine), "curve")
        for solid in it.solids:
            pen.polygon(pixels(solid, fine), 255)
        if it.lines:
            left, top, right, bottom = pixels(it.text_area)
            chip = text[max(0, top) : bottom, max(0, left) : right]
            _write(it.lines, number, chip, scale)
    return _levels(shapes.reduce(fine)) * len(CELL_RGB), text


def _write(lines: Sequence[str], number: int, chip: Frame, scale: float) -> None:
    """Write in the middle of the chip, on as much paper as the words need."""
    height, room = chip.shape
    if not (font := font_for(" ".join(lines), round(TEXT_SIZE * scale))):
        return _write([f"[{number}]"], number, chip, scale)  # better than empty boxes
    width = ceil(max(map(font.getlength, lines)) + 2 * PADDING * scale)
    pen = ImageDraw.Draw(image := Image.new("L", (width, height)))
    for row, line in enumerate(lines):
        pen.text((width / 2, (row + 0.5) * height / len(lines)), line, 255, font, "mm")
    written = _TEXT + _levels(image.resize((min(width, room), height)))
    written[[0, -1]] = written[:, [0, -1]] = _LEVELS * len(CELL_RGB)
    left = (room - written.shape[1]) // 2
    chip[:, left : left + written.shape[1]] = written


def _levels(image: Image.Image) -> Frame:
    return np.asarray(image.point(lambda it: round(it / 255 * _LEVELS)))
