"""Run pages and the gallery in a browser, opened from files."""

import re
import shlex

import pytest
from axe_playwright_python.sync_playwright import Axe
from numpy.testing import assert_array_equal
from playwright.sync_api import expect

import lifesim
from lifesim.cli import main
from lifesim.patterns.placement import make_spec
from tests.figures.pictures import expected, rgb
from tests.helpers import tree

SITE = """
[[run]]
slug = "soup"
size = 16
generations = 40
[[run]]
pattern = "last.rle"
slug = "last"
title = 'A "blinker" <b>'
flip = [[0, 0], [0, 3]]
step = 1
[[run]]
pattern = "pulsar"
edges = "plane"
[[run]]
pattern = "glider"
size = 8
"""
TOGETHER = """+++
[run]
soup = "soup"
pulsar = "pulsar"
blinker = { pattern = "blinker", size = 5, generations = 4 }
+++
# Together

{{ film(soup, chart=true) }}

{{ beside(film(blinker), film(pulsar), film(soup, last=6)) }}

{{ beside(film(blinker), film(pulsar)) }}
"""
SMALL = """+++
[run]
pulsar = "pulsar"
+++
# Small

{{ beside(still(pulsar, marks=[box([0, 0, 1, 1])]), still(pulsar), still(pulsar, 1)) }}

{{ beside(film(pulsar), film(pulsar), film(pulsar)) }}

{{ strip(pulsar, [0, 1, 2], window=[-11, -5, 22, 11]) }}

{{ question("Does it move?", false) }}

{{ challenge("Draw a block.", still_life=true, hint="It is square.") }}
"""
STILL = {"reduced_motion": "reduce"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    (folder / "site.toml").write_text(SITE)
    (folder / "pages").mkdir()
    (folder / "pages/together.md").write_text(TOGETHER)
    (folder / "pages/small.md").write_text(SMALL)
    (folder / "last.rle").write_text("#CXRLE Pos=0,0\nx = 1, y = 3\no$o$o!")
    assert main(["build"], folder) == 0
    return folder / "site" / "runs"


@pytest.fixture
def visit(built, open_page):
    return lambda slug, **options: open_page((built / slug / "index.html").as_uri(), **options)


def shows(page, spec, generation, box):
    """Check the words and the cells on the screen."""
    expect(page.locator(".film-readout .paused")).to_contain_text(f"Generation {generation} ·")
    wanted = expected(spec, [generation], box)[0]
    seen = rgb(page.locator(".film-canvas").screenshot())
    cell = seen.shape[1] // box[2]
    assert_array_equal(seen[cell // 2 :: cell, cell // 2 :: cell][: box[3], : box[2]], wanted)


def scrub_to(page, generation):
    chart = page.locator(".timeline")
    _, last, left, right = map(float, chart.get_attribute("data-plot").split(","))
    width = chart.bounding_box()["width"]
    return {"x": width * (left + (right - left) * generation / last), "y": 100}


def test_a_film_plays_and_is_paused_stepped_and_scrubbed(visit):
    page, spec, box = visit("soup"), make_spec(size=16, generations=40), (0, 0, 16, 16)
    expect(page.locator(".film")).to_have_attribute("data-generation", re.compile("^[2-8]$"))
    page.get_by_role("button", name="Pause").click()
    paused = int(page.locator(".film").get_attribute("data-generation"))
    page.keyboard.press("ArrowRight")
    shows(page, spec, paused + 1, box)
    page.locator(".timeline").click(position=scrub_to(page, 23))
    page.get_by_role("button", name="Step back").click()
    shows(page, spec, 22, box)
    page.get_by_role("slider").press("End")
    shows(page, spec, 40, box)


def test_a_finger_scrubs_past_the_one_period_that_was_filmed(visit):
    page = visit("pulsar", has_touch=True, viewport={"width": 390, "height": 1400}, **STILL)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert not page.locator(".film-canvas").count()
    page.locator(".timeline").tap(position=scrub_to(page, 20))
    shows(page, make_spec("pulsar", edges="plane"), 20, (-9, -9, 19, 19))
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def lab_shows(page, generation, population):
    expect(page.locator("#lab-generation")).to_have_text(str(generation))
    expect(page.locator("#lab-population")).to_have_text(str(population))
    expect(page.locator(".lab-transport")).to_have_attribute("data-state", "paused")


def test_each_player_takes_over_at_the_generation_on_show_and_keeps_the_chart(visit):
    page, cells = visit("soup"), lifesim.run(size=16, generations=40).population
    page.locator(".timeline").click(position=scrub_to(page, 23))
    expect(page.locator(".film")).to_have_attribute("data-generation", "23")
    page.get_by_text("Run or reproduce this").click()
    page.get_by_role("link", name="Open in the lab").click()
    lab_shows(page, 23, cells[23])

    page = visit("soup")
    chart, numbers = page.locator(".timeline"), page.locator(".live-numbers")
    chart.click(position=scrub_to(page, 23))
    expect(page.locator(".film")).to_have_attribute("data-generation", "23")
    page.get_by_text("Run or reproduce this").click()
    page.get_by_role("button", name="Run it live").click()
    expect(page.locator(".film-controls")).to_be_hidden()
    expect(numbers).to_have_text(f"Generation 23, {cells[23]} cells")
    expect(page.locator(".lab-transport")).to_have_attribute("data-state", "paused")
    chart.click(position=scrub_to(page, 31))
    expect(numbers).to_have_text(f"Generation 31, {cells[31]} cells")
    page.get_by_role("button", name="Step", exact=True).click()
    expect(numbers).to_contain_text("Generation 32,")
    cursor = page.locator(".timeline-cursor").bounding_box()["x"] + 1 - chart.bounding_box()["x"]
    assert cursor == pytest.approx(scrub_to(page, 32)["x"], abs=1)
    page.get_by_role("link", name="Open in the lab").click()
    lab_shows(page, 32, cells[32])

    page.goto(page.url.replace("lab/index.html", "embed/index.html"))
    expect(numbers).to_have_text(f"Generation 32, {cells[32]} cells")
    expect(page.locator(".lab-transport")).to_have_attribute("data-state", "paused")
    with page.expect_popup() as opened:
        page.get_by_role("link").click()
    lab_shows(opened.value, 32, cells[32])


def test_films_side_by_side_share_a_clock(visit):
    page = visit("../together", **STILL)
    figure = page.locator(".of-beside").first
    figure.get_by_role("slider").fill("10")
    # The blinker goes round past the end of its run, and the short film waits at its own.
    last = lifesim.run(size=16, generations=40).population[6]
    told = ["Generation 10 · 3 cells", "Generation 10 · 56 cells", f"Generation 6 · {last} cells"]
    expect(figure.locator(".film-readout .paused")).to_have_text(told)
    figure.get_by_text("Run or reproduce this").click()
    figure.get_by_role("button", name="Run it live").first.click()
    expect(figure.locator(".live-numbers")).to_have_text("Generation 10, 3 cells")
    figure.get_by_role("button", name="Step forward").click()
    expect(figure.locator(".film").nth(1)).to_have_attribute("data-generation", "11")
    # Axe would fetch the style sheets again, which a page opened from a file may not.
    assert Axe().run(page, options={"preload": False}).violations_count == 0


def test_loops_side_by_side_go_round_together(visit):
    figure = visit("../together", **STILL).locator(".of-beside").last
    figure.get_by_role("slider").fill("6")
    expect(figure.locator(".film").first).to_have_attribute("data-generation", "6")
    figure.get_by_role("button", name="Play").click()
    for film in figure.locator(".film").all():  # periods 2 and 3 meet every 6
        expect(film).to_have_attribute("data-generation", re.compile("^[1-5]$"))


def test_a_figure_keeps_one_edge_and_a_page_one_key(visit):
    page = visit("../together", **STILL)
    stage, chart, caption, play = (
        page.locator(selector).first.bounding_box()
        for selector in (".stage", ".chart", ".framed > figcaption", "[data-film-action=play]")
    )
    assert stage["x"] == caption["x"]
    assert (chart["y"], chart["height"]) == pytest.approx((stage["y"], stage["height"]), abs=1)
    assert min(play["width"], play["height"]) >= 44
    assert page.locator(".key:visible").count() == 1 < page.locator(".key").count()


@pytest.mark.parametrize("slug", ["last", "glider"])
def test_a_small_film_is_as_tall_as_its_chart(visit, slug):
    page = visit(slug, **STILL)
    stage, chart = (
        page.locator(selector).first.bounding_box() for selector in (".stage", ".chart")
    )
    assert chart["height"] == pytest.approx(stage["height"], abs=1)


def boxes(page, selector):
    return [element.bounding_box() for element in page.locator(selector).all()]


def test_on_a_phone_labels_line_up_and_oblong_frames_are_stacked(visit):
    page = visit("../small", viewport={"width": 390, "height": 800}, **STILL)
    marked, plain, _ = boxes(page, ".panel .under-stage")
    assert marked["y"] == pytest.approx(plain["y"], abs=1)
    assert [box["height"] for box in boxes(page, ".panel .between")] == [0] * 6
    assert [box["width"] > 330 for box in boxes(page, ".of-strip .stage")] == [True] * 3
    page.set_viewport_size({"width": 1280, "height": 800})
    assert len({box["y"] for box in boxes(page, ".of-strip .stage")}) == 1


@pytest.mark.parametrize("slug", ["../small", "../together"])
def test_every_control_is_large_enough_for_a_thumb(visit, slug):
    page = visit(slug, has_touch=True, viewport={"width": 390, "height": 2400}, **STILL)
    page.locator(".reproduce > summary").first.tap()
    if slug == "../together":
        page.locator(".of-beside summary").first.tap()
        page.locator(".of-beside").get_by_role("button", name="Run it live").first.tap()
        expect(page.locator(".live-numbers")).to_be_visible()
    controls = "main :is(button, summary, label, [type=range], .reproduce a):visible"
    sides = [min(box["width"], box["height"]) for box in boxes(page, controls)]
    assert len(sides) > 10
    assert round(min(sides)) >= 44


def test_without_scripts_one_button_pauses_films_side_by_side(visit):
    figure = visit("../together", java_script_enabled=False).locator(".of-beside").first
    expect(figure.locator("img.moving:visible")).to_have_count(3)
    figure.locator(".film-toggle").click()
    expect(figure.locator("img.paused:visible")).to_have_count(3)


def test_without_scripts_the_gif_plays_and_its_still_is_labelled(visit):
    page = visit("soup", java_script_enabled=False)
    expect(page.locator("img[src$='animation.gif']")).to_be_visible()
    expect(page.get_by_role("slider")).to_be_hidden()
    page.get_by_text("Run or reproduce this").click()
    assert "needs JavaScript" in page.locator(".reproduce").inner_text()
    expect(page.get_by_role("link", name="Download the GIF")).to_be_visible()
    page.locator(".film-toggle").click()
    expect(page.locator("img[src$='still.png']")).to_be_visible()
    assert page.locator(".film-readout").inner_text().startswith("Generation 10 ·")


def test_on_paper_a_film_is_a_strip(visit):
    page = visit("pulsar", **STILL)
    page.emulate_media(media="print")
    assert page.locator(".film").inner_text().split() == [
        word for at in "012" for word in ("Generation", at)
    ]


def test_a_chart_turns_dark_by_its_address_alone(built, open_page):
    address = (built / "soup" / "population.svg").as_uri()
    ground = "getComputedStyle(document.querySelector('path')).fill"
    assert open_page(f"{address}#dark").evaluate(ground) == "rgb(23, 22, 20)"
    assert 'srcset="../../runs/soup/population.svg#dark"' in (built / "soup/index.html").read_text()


def test_a_page_says_what_its_pattern_is_and_what_the_edge_causes(visit):
    page = visit("glider", **STILL)
    assert page.locator(".lede").inner_text().startswith("A spaceship of period 4")
    facts = page.locator(".infobox").inner_text()
    assert all(fact in facts for fact in ("3 × 3", "c/4 diagonal", "xq4_153", "Heat\n4", "Guy"))
    assert "“Period 32 from generation 0”, is caused" in page.locator(".edge-note").inner_text()


def test_downloads_keep_the_page_and_snippets_are_whole(visit, built):
    page = visit("last", **STILL)
    with page.expect_popup():
        page.get_by_role("link", name="activity map").click()
    assert page.url.endswith("last/index.html")
    frame = page.evaluate(
        """() => { const text = document.querySelector("pre.embed").textContent;
        const frame = new DOMParser().parseFromString(text, "text/html").querySelector("iframe");
        return [frame.getAttribute("src"), frame.title]; }"""
    )
    assert frame[0].startswith(f"{built.parent.as_uri()}/embed/index.html#v=")
    assert frame[0].endswith("&page=runs/last/index.html")
    assert frame[1] == 'A "blinker" <b>'


def test_the_download_and_the_command_give_the_pages_files(visit, built, tmp_path, monkeypatch):
    page = visit("last", **STILL)
    name = page.get_by_role("link", name="Download last").get_attribute("href")
    (tmp_path / name).write_bytes((built / "last" / name).read_bytes())
    monkeypatch.chdir(tmp_path)
    _, *arguments = shlex.split(page.locator("section .command", has_text="--out").text_content())
    assert main(arguments) == 0
    assert tree(tmp_path / arguments[-1]).items() <= tree(built / "last").items()


def test_the_gallery_is_grouped_by_kind(visit):
    page = visit(".")
    headings = ["Soups", "Oscillators", "Spaceships"]
    assert page.locator("main h2").all_inner_texts() == headings
    assert page.get_by_role("navigation", name="Groups").inner_text().split() == headings
    page.get_by_role("combobox").fill("Period 3")
    expect(page.get_by_role("option").locator("b").first).to_have_text("Pulsar")


def test_a_page_of_films_loads_the_player_once(build_page, write):
    tag = '<script defer src="static/film.js"></script>'
    own = "{% extends 'lifesim/page.html' %}{% block head %}<!-- " + tag + " -->{% endblock %}"
    write("templates/page.html", own)
    film = '{{ film(run("blinker", size=5, generations=2)) }}\n\n'
    html = re.sub("<!--.*?-->", "", build_page(film * 3).read_text("utf-8"))
    assert (html.count(tag), html.count("static/film.css")) == (1, 1)
