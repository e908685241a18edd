"""Pictures as arrays of indices into one palette, and those arrays as PNG and GIF."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import groupby, islice

import numpy as np
from PIL import Image, ImageColor

from lifesim.core.cells import Frame
from lifesim.drawing import palette

GRID_LINE, CHEQUER, _FIRST_SHADE = range(len(palette.CELL_COLOURS), len(palette.CELL_COLOURS) + 3)
SLIDE_WIDTH, SLIDE_MAX_SIDE = 400, 2048
RULED_FROM_SCALE = 10
_SHADES = 10
_LONGEST_DELAY = 655_350  # milliseconds, as a GIF counts in 16 bits
_FULL_SHADE = 0.75  # the share alive that is drawn in ink: hardly anything in Life is denser


def colour_ramp(colours: Sequence[str], steps: int) -> Frame:
    """Return so many RGB colours, evenly spaced along the given ones."""
    stops = np.array([ImageColor.getrgb(colour) for colour in colours])
    along = np.linspace(0, len(stops) - 1, steps)
    channels = [np.interp(along, range(len(stops)), channel) for channel in stops.T]
    return np.rint(channels).T.astype(np.uint8)


_FLAT = (*palette.CELL_COLOURS, palette.GRID_LINE, palette.CHEQUER)
# The palette: the flat colours, and then the shades of a zoomed-out picture.
CELL_RGB = np.concatenate(
    [colour_ramp(_FLAT, len(_FLAT)), colour_ramp(palette.SHADE_RAMP, _SHADES)]
)
_darkness = np.minimum(1, np.sqrt(np.arange(256) / 255 / _FULL_SHADE))
# The palette index for each share of live cells, from 0 to 255.
_SHADE_OF = np.append(0, _FIRST_SHADE + np.rint(_darkness[1:] * (_SHADES - 1))).astype(np.uint8)


def ceil_div(dividend: int, divisor: int) -> int:
    """Divide and round up, exactly for whole numbers of any size."""
    return -(-dividend // divisor)


def cell_states(before: Frame, now: Frame) -> Frame:
    """Return each cell's index into the palette: dead, just born, just died or alive."""
    return before + before + now


def shade_densities(shares: Frame) -> Frame:
    """Return palette indices for pixels that stand for many cells. Even one live cell shows."""
    return _SHADE_OF[shares]


def slide_scale(width: int, height: int) -> int:
    """Return the pixels to a cell that make a picture large enough to paste into slides."""
    return max(1, min(ceil_div(SLIDE_WIDTH, width), SLIDE_MAX_SIDE // height))


def enlarge(picture: Frame, scale: int, ruled: bool = False) -> Frame:
    """Return the picture with each pixel as a square. If `ruled`, large squares get lines."""
    if scale == 1:
        return picture
    picture = picture.repeat(scale, axis=1).repeat(scale, axis=0)
    if ruled and scale >= RULED_FROM_SCALE:
        picture[::scale] = picture[:, ::scale] = GRID_LINE
    return picture


def apply_palette(indices: Frame, colours: Frame = CELL_RGB) -> Image.Image:
    """Return an image of the indices, with this palette."""
    image = Image.fromarray(indices)
    image.putpalette(colours.tobytes())
    return image


def encode_png(image: Image.Image) -> bytes:
    """Return a PNG file. The usual level, 6, takes two fifths longer to save a film's frames 6%."""
    file = BytesIO()
    image.save(file, "PNG", compress_level=5)
    return file.getvalue()


def encode_gif(pictures: Iterable[Frame], speed: float, colours: Frame = CELL_RGB) -> bytes:
    """Return a GIF that loops, at `speed` frames a second."""
    # A GIF counts in tens of milliseconds, and browsers need two of those.
    delay = 10 * max(2, round(100 / speed))
    frames = list(_limit_repeats(pictures, _LONGEST_DELAY // delay))
    used = max(GRID_LINE, *(int(frame.max()) for frame in frames)) + 1
    import imageio.v3 as iio

    return iio.imwrite(
        "<bytes>",
        frames,
        extension=".gif",
        is_batch=True,
        mode="P",  # as greyscale, Pillow would build a palette of 256 greys for every frame
        palette=colours[:used].tobytes(),
        optimize=False,
        duration=delay,
        loop=0,
    )


def _limit_repeats(pictures: Iterable[Frame], most: int) -> Iterator[Frame]:
    """Yield at most so many equal pictures in a row. The writer sums their delays in 16 bits."""
    for _, equal in groupby(pictures, key=np.ndarray.tobytes):
        yield from islice(equal, most)
