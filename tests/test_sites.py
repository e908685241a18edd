"""Each folder in tests/sites/ builds to its expected.txt: every page's text, and every picture.

After a change that is meant, run `LIFESIM_UPDATE=1 pytest tests/test_sites.py` and read the diff.
"""

import os
import re
from hashlib import sha256
from pathlib import Path

import pytest
from PIL import Image, ImageSequence
from selectolax.lexbor import LexborHTMLParser

import lifesim

SITES = sorted(path for path in Path(__file__).with_name("sites").iterdir() if path.is_dir())
SHARED = ("static/", "model/", "lab/", "embed/", ".lifesim")  # the same in every site
LETTERED = re.compile("preview|strip.png")  # their pixels depend on the machine's fonts


def describe(path, name):
    if path.suffix == ".html" and (main := LexborHTMLParser(path.read_bytes()).css_first("main")):
        lines = (" ".join(line.split()) for line in main.text().splitlines())
        return "".join(f"\n    {line}" for line in lines if line)
    if path.suffix in (".csv", ".json", ".rle", ".mc"):
        return sha256(path.read_bytes()).hexdigest()[:8]
    if path.suffix in (".png", ".gif") and not LETTERED.search(name):
        with Image.open(path) as picture:
            if picture.width > 500:  # large enough to have labels
                return f"{picture.n_frames} frames"
            frames = (frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(picture))
            return f"{picture.size} {sha256(b''.join(frames)).hexdigest()[:8]}"
    return ""


@pytest.mark.parametrize("folder", SITES, ids=lambda folder: folder.name)
def test_a_small_site_is_as_expected(folder, tmp_path):
    out = lifesim.build(folder, out=tmp_path / "site", cache=tmp_path / "cache").out
    names = {path.relative_to(out).as_posix(): path for path in out.rglob("*") if path.is_file()}
    entries = [
        f"{name} {describe(path, name)}".strip().replace(" \n", "\n")
        for name, path in names.items()
        if not name.startswith(SHARED)
    ]
    unhashed = [re.sub(r"(?<=[/-])[0-9a-f]{8,12}\b", "HASH", entry) for entry in entries]
    found, expected = "\n".join(sorted(unhashed)) + "\n", folder / "expected.txt"
    if os.environ.get("LIFESIM_UPDATE"):
        expected.write_text(found, "utf-8")
    assert found == expected.read_text("utf-8")
