"""A thing is public only if a published page shows it or links to it, or `publish` names it."""

from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from lifesim.errors import LifesimError
from tests.helpers import text_of, tree

ADDRESS = 'source = false\naddress = "https://bücher.example/größe/"'


def test_a_run_that_no_page_shows_is_nowhere_in_the_site(write, build_page):
    hidden = "+++\nnav = false\nsearchable = false\ndate = 2026-01-01\n+++\n"
    write("pages/answers-x7f3.md", hidden + '{{ still(run(cells="4o!", title="Key")) }}')
    write("pages/post.md", "+++\ndate = 2026-01-02\n+++\nNews.")
    page = """{% set solution = run(cells="b2o$o2bo$bobo$2bo!", title="SECRET") %}
{{ claim(solution.fate == "still") }}{% set unseen = still(solution) %}

{{ still(run(cells="5o!", title="Shown")) }}

{{ posts() }}
"""
    site = tree(build_page(page, settings=ADDRESS).parent)
    menu = site["static/lab-patterns/index.js"]
    assert b"Shown" in menu
    assert b"Key" not in menu
    assert not any(b"SECRET" in data for data in site.values())
    naming = [name for name, data in site.items() if b"x7f3" in data]
    assert sorted(naming) == [".lifesim-files.json", "answers-x7f3/index.html"]
    assert b"<loc>https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe/post/</loc>" in site["sitemap.xml"]


@pytest.mark.parametrize(
    "front",
    [
        "++++\ndraft = true\n+++",
        "+++\u00a0\ndraft = true\n+++",
        "draft = true\n+++",
        "+++ draft = true +++",
        '+++ title = "A" +++',
        "\u200b+++\ndraft = true\n+++",
        "++\ndraft = true\n++",
        "\tdraft = true",
        "\uff0b\uff0b\uff0b\nDraft: True",
    ],
)
def test_a_slip_in_the_fence_is_an_error(build_page, front):
    with pytest.raises(LifesimError, match=r"index.md:[12]: front matter .* \+\+\+"):
        build_page(f"{front}\nSECRET")


@pytest.mark.parametrize(
    "text",
    [
        "Before\n\n\t<!-- SECRET -->\n\nAfter",
        "Before\n\n    <!-- one\nSECRET\n\nthree -->\n\nAfter",
        "- Before\n\n        x = 1 <!-- SECRET -->\n\nAfter",
    ],
)
def test_an_indented_note_is_private(build_page, text):
    said = text_of(build_page(f"{text}\n\n```\n<!-- shown -->\n+++\ndraft = true\n```"))
    assert "SECRET" not in said
    assert "After <!-- shown --> +++ draft = true" in said


def test_a_photo_is_published_upright_and_without_its_metadata(write, build_page):
    photo = Image.new("RGB", (48, 16), "white")
    photo.paste("red", (0, 0, 16, 16))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Model] = 6, "SECRET camera"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    (text := PngImagePlugin.PngInfo()).add_text("Author", "SECRET")
    names = ["a.JPG", "a.png", "a.webp", "a.tiff"]
    write("pages/index.md", "")
    for name in names:
        photo.save(f"pages/{name}", exif=exif.tobytes(), pnginfo=text, xmp=b"SECRET")
    photo.save("pages/plain.png")
    site = build_page(" ".join(f"[a]({name})" for name in [*names, "plain.png"])).parent
    for name in names:
        assert b"SECRET" not in (site / name).read_bytes()
        with Image.open(site / name) as published:
            assert not published.getexif().get_ifd(ExifTags.IFD.GPSInfo)
            upright = ImageOps.exif_transpose(published).convert("RGB")
        assert upright.size == (16, 48)
        assert upright.getpixel((8, 4))[1] < 40 < 200 < upright.getpixel((8, 40))[1]
    assert (site / "plain.png").read_bytes() == Path("pages/plain.png").read_bytes()


def test_a_photo_that_cannot_be_cleaned_is_refused(write, build_page):
    write("pages/phone.heic", "ftypheic Exif")
    with pytest.raises(LifesimError, match=r"phone\.heic: .* save it as JPEG"):
        build_page("[a](phone.heic)")
