"""Fonts for the words that are drawn into a picture's pixels."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont, features

from lifesim.words import ENGLISH, Phrase, speaking

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
# Hebrew to Myanmar, and Khmer: their letters join, or change places.
_SHAPED = (range(0x590, 0x10A0), range(0x1780, 0x1800))

_STYLED = re.compile("bold|italic|oblique|light|thin|black|condensed", re.IGNORECASE)


def font_for(text: str, size: int) -> Font | None:
    """Return a font that sets all of the text properly, or None if this computer has none."""
    if text.isascii():
        return ImageFont.load_default(size)
    needs_shaping = any(ord(character) in span for character in text for span in _SHAPED)
    if needs_shaping and not features.check("raqm"):
        return None
    letters = (character for character in text if not (character.isdigit() or character == " "))
    path = _font_with(frozenset(map(ord, letters)))
    return ImageFont.truetype(path, size) if path else None


def text_and_font(label: Phrase, size: int) -> tuple[str, Font]:
    """Return one of our labels and a font for it. With no font, the label is in English."""
    text = str(label)
    if font := font_for(text, size):
        return text, font
    with speaking(ENGLISH):
        return str(label), ImageFont.load_default(size)


@lru_cache
def _font_with(code_points: frozenset[int]) -> str | None:
    wanted = code_points | {*b"0123456789 "}
    return next((path for path in _font_paths() if wanted <= _code_points_of(path)), None)


def _font_paths() -> Iterator[str]:
    """Yield matplotlib's own DejaVu Sans, and then this computer's fonts, plainest first."""
    from matplotlib import font_manager, get_data_path

    yield f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"
    # Not its list of known fonts, which it keeps from before any that were installed since.
    yield from sorted(
        font_manager.findSystemFonts(),
        key=lambda path: (bool(_STYLED.search(Path(path).stem)), "Sans" not in path, path),
    )


@cache
def _code_points_of(path: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # not every file among them is a font that it can read
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
