"""Timelapses in a site: as a figure, and as the page of a run that cannot be stepped."""

import json
import shutil

import pytest

from lifesim.cli import main
from lifesim.core import limits
from tests.helpers import commands_on, text_of

BLOCKS = "\n".join(
    ["[M2]", "#N <b>Blocks</b>", "**$**$", *(f"{n + 3} {n} {n} {n} {n}" for n in range(1, 38))]
)
SITE = """
[[run]]
pattern = "patterns/*"
size = 64
generations = 2
slug = "field"
[[run]]
pattern = "gosper-gun"
edges = "plane"
generations = 300_000_000_000_000_000
"""
PAGE = """+++
title = "Far"
[run]
field = "field-blocks"
+++
{% set far = timelapse("gosper-gun", 3 * 10**17, frames=3) %}
{{ far }}

It has {{ far.final_population }} cells.

{{ timelapse(field, 1e3, frames=1) }}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("timelapses")
    for name, text in {
        "site.toml": SITE,
        "patterns/blocks.mc": BLOCKS,
        "pages/far.md": PAGE,
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lifesim.jobs.runner.cores", lambda: 1)
        patch.chdir(folder)
        assert main(["build", "--out", "out"]) == 0
    return folder / "out"


def test_what_cannot_be_stepped_gets_a_page_and_a_card(built):
    gallery = text_of(built / "runs/index.html")
    assert f"{4**38:,} cells at generation 2." in gallery
    assert "50,000,000,000,000,036 cells at generation 300,000," in gallery
    assert "<b>Blocks</b>" in text_of(built / "runs/field-blocks/index.html")
    assert f"it has {36 + 5 * 10**16:,}." in text_of(built / "runs/gosper-gun/index.html")


def test_the_pages_command_gives_its_files(built, tmp_path, monkeypatch):
    page = built / "runs/field-blocks"
    (command,) = commands_on(page / "index.html")
    shutil.copy(page / "field-blocks.mc", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert main(command[1:]) == 0
    written = list((tmp_path / command[-1]).iterdir())
    assert len(written) > 5
    assert all(path.read_bytes() == (page / path.name).read_bytes() for path in written)


def test_the_player_names_each_frames_generation_and_exact_population(built, open_page):
    page = open_page((built / "far/index.html").as_uri(), reduced_motion="reduce")
    assert "It has 50,000,000,000,000,036 cells" in page.inner_text("main")
    readout = page.locator(".film-readout .paused").first
    assert readout.inner_text().endswith("300,000,000,000,000,000 · 50,000,000,000,000,036 cells")
    page.get_by_role("slider").first.fill("0")
    readout.get_by_text("Generation 0 · 36 cells").wait_for()
    chart = page.locator(".timeline").first  # its axis runs from 10**5 to 10**18
    chart.click(position={"x": 0.55 * chart.bounding_box()["width"], "y": 50})
    readout.get_by_text("Generation 450,000,000,000 ·").wait_for()


def test_on_a_phone_a_huge_population_is_whole_and_the_film_stays_put(built, open_page):
    phone = {"width": 320, "height": 640}
    page = open_page((built / "far/index.html").as_uri(), reduced_motion="reduce", viewport=phone)
    readout = page.locator(".film-readout").first
    box = readout.bounding_box()
    words = readout.locator(".paused").evaluate("it => [it.scrollWidth, it.scrollHeight]")
    assert 0 < words[0] <= box["width"] + 1 and words[1] <= box["height"] + 1
    page.get_by_role("slider").first.fill("0")
    readout.get_by_text("Generation 0 · 36 cells").wait_for()
    assert readout.bounding_box()["height"] == box["height"]


def test_a_run_that_outgrows_the_plane_becomes_a_timelapse(write, lifesim_says, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PLANE_TILES", 12)
    monkeypatch.setattr("lifesim.jobs.runner.cores", lambda: 1)
    site = write("site.toml", 'run = [{pattern="gosper-gun", edges="plane", generations=1500}]')
    lifesim_says("build", "--out", "out")
    told = json.loads((site.parent / "out/runs/gosper-gun/timelapse.json").read_text())
    assert told["final_population"] == 36 + 1500 // 6


def test_an_rle_with_too_many_cells_to_list_becomes_a_timelapse(write, lifesim_says, monkeypatch):
    monkeypatch.setattr("lifesim.jobs.runner.cores", lambda: 1)
    write("slab.rle", "4000o$" * 3000 + "!")
    site = write("site.toml", 'run = [{pattern="slab.rle", generations=1}]')
    lifesim_says("build", "--out", "out")
    told = json.loads((site.parent / "out/runs/slab/timelapse.json").read_text())
    # Only the corners survive, and a line is born along each side.
    assert [sample["population"] for sample in told["samples"]] == [
        12_000_000,
        4 + 2 * (3998 + 2998),
    ]


def test_mistakes_say_what_to_do(write, lifesim_says):
    write("site.toml", "[[run]]\ngenerations = 2_000_000\n")
    assert "site.toml:2: " in (said := lifesim_says("build", code=2))
    assert "at most 1,000,000 on a grid" in said
    write("site.toml", "")
    write("big.mc", BLOCKS)
    write("pages/a.md", '{{ film(run("big.mc")) }}\n\n{{ timelapse(run("glider")) }}\n')
    said = lifesim_says("build", code=2)
    assert "show it with timelapse" in said
    assert 'edges = "plane"' in said
