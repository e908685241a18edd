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

_LEVELS = 7  # of the marks' colour over a cell's, from a trace to all of it
_TINTED = 2  # the level of a tint
_OVERSAMPLING = 3  # samples to a pixel, for smooth lines
_TEXT = (_LEVELS + 1) * len(CELL_RGB)  # the palette index of the first grey of text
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
    """Yield each picture with its generation's marks and the overlay's margins, in MARKED_RGB."""
    for picture, generation in zip(pictures, generations, strict=True):
        if not overlay:
            yield picture
            continue
        scale = picture.shape[1] / overlay.width
        left, top, right, bottom = (ceil(scale * margin) for margin in overlay.margins)
        picture = np.pad(picture, ((top, bottom), (left, right)))
        shown = tuple(
            (number, placed)
            for number, placed in enumerate(overlay.placed, 1)
            if placed.mark.shows_at(generation)
        )
        colour, text = _render_layers(shown, picture.shape, scale, (left, top))
        yield np.where(text, text, picture + colour)


@lru_cache(maxsize=1)
def _render_layers(
    numbered: Sequence[tuple[int, PlacedMark]],
    shape: tuple[int, int],
    scale: float,
    corner: tuple[int, int],
) -> tuple[Frame, Frame]:
    """Return what to add to each pixel's index, and the indices that replace those under text."""

    def pixels(points: object, oversampling: int = 1) -> list[int]:
        moved = (np.reshape(np.array(points), (-1, 2)) * scale + corner) * oversampling
        return [round(coordinate) for coordinate in moved.ravel()]

    oversampling = _OVERSAMPLING if max(shape) <= 1024 else 1
    shapes = Image.new("L", (shape[1] * oversampling, shape[0] * oversampling))
    pen = ImageDraw.Draw(shapes)
    for area in (area for _, placed in numbered for area in placed.tints):
        left, top, right, bottom = pixels(area, oversampling)
        inner = left, top, max(left, right - 1), max(top, bottom - 1)
        pen.rectangle(inner, 255 * _TINTED // _LEVELS)
    text = np.zeros(shape, np.uint8)
    for number, placed in numbered:
        for stroke in placed.strokes:
            pen.line(pixels(stroke, oversampling), 255, round(1.5 * scale * oversampling), "curve")
        for solid in placed.solids:
            pen.polygon(pixels(solid, oversampling), 255)
        if placed.lines:
            left, top, right, bottom = pixels(placed.text_area)
            target = text[max(0, top) : bottom, max(0, left) : right]
            _draw_text(placed.lines, number, target, scale)
    return _quantize(shapes.reduce(oversampling)) * len(CELL_RGB), text


def _draw_text(lines: Sequence[str], number: int, target: Frame, scale: float) -> None:
    """Write in the middle of the target, on as much paper as the words need."""
    height, room = target.shape
    font = font_for(" ".join(lines), round(TEXT_SIZE * scale))
    if not font:
        return _draw_text([f"[{number}]"], number, target, scale)  # better than empty boxes
    width = ceil(max(map(font.getlength, lines)) + 2 * PADDING * scale)
    image = Image.new("L", (width, height))
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        pen.text((width / 2, (row + 0.5) * height / len(lines)), line, 255, font, "mm")
    written = _TEXT + _quantize(image.resize((min(width, room), height)))
    written[[0, -1]] = written[:, [0, -1]] = _LEVELS * len(CELL_RGB)  # a border
    left = (room - written.shape[1]) // 2
    target[:, left : left + written.shape[1]] = written


def _quantize(image: Image.Image) -> Frame:
    return np.asarray(image.point(lambda grey: round(grey / 255 * _LEVELS)))
