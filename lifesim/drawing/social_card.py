"""The picture that social sites show for a link. They take no SVG."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from lifesim.drawing import palette
from lifesim.drawing.pixels import encode_png

PREVIEW_SIZE = (1200, 630)
_PICTURE_SIZE = (1120, 570)


def render_social_card(picture: bytes, is_svg: bool) -> bytes:
    """Return a PNG card with a figure's picture, as large as fits. Cells stay sharp."""
    shown = Image.open(BytesIO(_rasterize(picture) if is_svg else picture)).convert("RGB")
    if scale := min(room // side for room, side in zip(_PICTURE_SIZE, shown.size, strict=True)):
        shown = shown.resize((shown.width * scale, shown.height * scale), Image.Resampling.NEAREST)
    shown.thumbnail(_PICTURE_SIZE)
    shown = ImageOps.expand(shown, 2, palette.DIED)
    card = Image.new("RGB", PREVIEW_SIZE, palette.THEME["panel"][0])
    card.paste(shown, ((card.width - shown.width) // 2, (card.height - shown.height) // 2))
    return encode_png(card)


def _rasterize(svg: bytes) -> bytes:
    """Return the SVG as a PNG, in matplotlib's font, so that every machine gives the same bytes."""
    import matplotlib
    from resvg_py import svg_to_bytes

    return svg_to_bytes(
        svg.decode(),
        height=_PICTURE_SIZE[1],
        dpi=96,
        background=palette.THEME["ground"][0],
        skip_system_fonts=True,
        font_files=[str(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))],
        sans_serif_family="DejaVu Sans",
    )
