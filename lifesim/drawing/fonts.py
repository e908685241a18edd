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
    """A font that sets all of the text properly, if this computer has one."""
    if text.isascii():
        return ImageFont.load_default(size)
    if any(ord(it) in span for it in text for span in _SHAPED) and not features.check("raqm"):
        return None
    path = _font_with(frozenset(ord(it) for it in text if not (it.isdigit() or it == " ")))
    return ImageFont.truetype(path, size) if path else None


def text_and_font(label: Phrase, size: int) -> tuple[str, Font]:
    """One of our labels with its font. English is better than empty boxes."""
    if font := font_for(text := str(label), size):
        return text, font
    with speaking(ENGLISH):
        return str(label), ImageFont.load_default(size)


@lru_cache
def _font_with(letters: frozenset[int]) -> str | None:
    wanted = letters | {*b"0123456789 "}
    return next((path for path in _fonts() if wanted <= _letters_of(path)), None)


def _fonts() -> Iterator[str]:
    """matplotlib's own DejaVu Sans, and then this computer's, with the plainest first."""
    from matplotlib import font_manager, get_data_path

    yield f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"
    # Not its list of known fonts, which it keeps from before any that were installed since.
    yield from sorted(
        font_manager.findSystemFonts(),
        key=lambda path: (bool(_STYLED.search(Path(path).stem)), "Sans" not in path, path),
    )


@cache
def _letters_of(path: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # not every file among them is a font that it can read
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
