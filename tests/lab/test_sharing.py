"""Taking a run away, and bringing a pattern in."""

import json
import re
import shlex

import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from tests.helpers import DATA, call, golly_populations, python
from tests.lab.driver import Lab, link, picture

CASES = DATA / "pattern-cases"
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def copied(lab, button):
    lab.press(button)
    expect(lab["notice"]).to_contain_text("is copied")
    return lab.page.evaluate("navigator.clipboard.readText()")


def test_the_address_opens_the_same_drawing_at_the_same_generation(open_lab, open_page):
    lab = open_lab(link(size="20x12", rule="B36/S23", edges="dead"), permissions=CLIPBOARD)
    lab.click((0, 0))
    lab.set(speed=60)
    lab.press("Step", "Step", "Step")
    lab.page.wait_for_url(re.compile("&at=3&"))
    assert copied(lab, "Copy link") == lab.page.url
    other = Lab(open_page(lab.page.url))
    other.wait_until("paused")
    assert (other.number("generation"), other["speed"].input_value()) == (3, "60")
    assert other.colours() == lab.colours()


def test_a_damaged_link_gets_a_message_and_the_defaults(open_lab):
    lab = open_lab(link("glider")[:-2])
    expect(lab["notice"]).to_be_visible()
    assert "link is damaged" in lab.text("notice")
    assert lab.number("population") == 1256


def test_neither_a_damaged_link_nor_a_reload_loses_the_drawing(open_lab):
    lab = open_lab(link("block", size="8x8"))
    lab.click((0, 0))
    lab.go(link("glider")[:-2])
    assert "link is damaged" in lab.text("notice")
    lab.click((7, 7))
    lab.page.reload()
    assert Lab(lab.page).live() == picture("OO/OO", 3, 3) | {(0, 0), (7, 7)}


def test_a_link_is_followed_even_if_the_lab_writes_its_address_just_then(lab):
    lab.page.evaluate(
        """(fragment) => {
          location.hash = fragment;
          document.querySelector("#lab-clear").click();
        }""",
        link("glider"),
    )
    expect(lab["population"]).to_have_text("5")
    assert lab.page.evaluate("location.hash") == f"#{link('glider')}"


def test_a_file_that_is_saved_during_a_jump_out_of_sight_waits_for_it(open_lab):
    fragment = link(size="200x200", generations=1000)
    lab = open_lab(fragment, viewport={"width": 400, "height": 300})
    lab.button("Save CSV").scroll_into_view_if_needed()
    lab.go(f"{fragment}&at=1000")
    assert lab.download("Save CSV").read_text().splitlines()[-1].startswith("1000,")


def test_the_skip_link_is_not_taken_for_a_damaged_one(open_lab):
    lab = open_lab(link("glider"))
    lab.go("main")
    assert (lab.text("notice"), lab.number("population")) == ("", 5)
    assert "pattern=glider" in lab.page.evaluate("location.hash")


def test_opened_files_end_as_the_cases_expect(lab):
    expected = json.loads((CASES / "expected.json").read_text())
    ending = {name: case for name, case in expected.items() if "cycle_start" in case}
    assert ending
    for seed, (name, case) in enumerate(ending.items()):
        lab.go(link(seed=seed, generations=200))
        with lab.page.expect_file_chooser() as chooser:
            lab.button("Open a file").click()
        chooser.value.set_files(CASES / name)
        expect(lab["notice"]).to_contain_text("Loaded")
        lab.press("Jump to the end")
        assert f"generation {case['cycle_start']}" in lab.text("verdict"), name
        assert lab.number("population") == case["final_population"], name


def test_a_pattern_can_be_pasted_or_dropped_and_its_words_stay_text(open_lab):
    lab = open_lab(link(size="9x9"), permissions=CLIPBOARD)
    markup = "<img src=x onerror=alert(1)>"
    text = f"#N {markup}\n#C {markup}\nx = 3, y = 1, rule = HighLife\n3o!"
    lab.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    lab.page.keyboard.press("ControlOrMeta+v")
    expect(lab["credit"]).to_have_text(f"{markup}\n{markup}")
    assert markup in lab.text("notice")
    assert (lab["edges"].input_value(), lab["rule"].input_value()) == ("plane", "B36/S23")
    assert lab.saved() == picture("OOO")
    assert f"#N {markup}\n#C {markup}\n" in lab.download("Save RLE").read_text()

    files = lab.page.evaluate_handle(
        """(text) => {
          const data = new DataTransfer();
          data.items.add(new File([text], "wide.rle"));
          return data;
        }""",
        (CASES / "wide.rle").read_text(),
    )
    lab["grid"].dispatch_event("drop", {"dataTransfer": files})
    expect(lab["population"]).to_have_text("8")
    expect(lab["credit"]).to_be_hidden()

    lab.load("x = 3, y = 3\nbo$2b")
    assert "cut off" in lab.text("notice")
    assert lab.number("population") == 8


@pytest.mark.parametrize(("size", "edges"), [("31x18", "dead"), ("20x45", "wrap")])
def test_golly_runs_the_saved_rle_on_the_same_grid(open_lab, bgolly, tmp_path, size, edges):
    lab = open_lab(link("acorn", size, "B368/S23", 150, edges, at=20), permissions=CLIPBOARD)
    lab.wait_until("paused")
    saved = tmp_path / "saved.rle"
    saved.write_bytes(lab.download("Save RLE").read_bytes())
    assert copied(lab, "Copy RLE") == saved.read_text()
    at_20 = lab.live()
    lab.press("Jump to the end")
    rows = lab.download("Save CSV").read_text().splitlines()[1:]
    assert golly_populations(bgolly, saved, 130) == [int(row.split(",")[1]) for row in rows[20:]]
    lab.load(saved.read_text())
    assert (lab.live(), lab["edges"].input_value()) == (at_20, edges)


def test_the_csv_and_the_png_hold_the_run(open_lab, site):
    lab = open_lab(link(at=800))
    lab.wait_until("paused")
    built = (site / "runs/soup-42/population.csv").read_text()
    assert lab.download("Save CSV").read_text() == built
    png = Image.open(lab.download("Save PNG")).convert("RGB")
    assert png.size == (1024, 1024)
    for (x, y), colour in lab.colours().items():
        corners = {png.getpixel((16 * x + inset, 16 * y + inset)) for inset in (0, 15)}
        assert corners == {ImageColor.getrgb(colour)}


def test_the_command_gives_the_same_numbers(open_lab, node, site):
    lab = open_lab(link("soup", "30x20", "B36/S23", 400, "dead", density=0.45, seed=7))
    for changes in ({}, {"pattern": "r-pentomino", "edges": "dead", "generations": 400}):
        lab.set(**changes)
        lab.press("Jump to the end")
        program, *words = shlex.split(lab.text("command"))
        assert program == "node"
        printed = call(node, *words, cwd=site / "model").stdout
        assert f"generation 400: {lab.text('population')}\n" in printed
        assert lab.text("verdict") in printed
    lab.set(edges="plane")
    lab.press("Jump to the end")
    program, *words = shlex.split(lab.text("command"))
    printed = json.loads(python("-m", program, *words, "--json").stdout)
    assert (printed["edges"], printed["final_population"]) == ("plane", lab.number("population"))
    lab.click((0, 0))
    expect(lab["command"]).to_be_hidden()


def test_without_a_clipboard_the_text_is_offered_to_copy_by_hand(lab):
    lab.page.evaluate("delete Navigator.prototype.clipboard")
    lab.press("Copy link")
    expect(lab["text"]).to_be_focused()
    assert lab["text"].input_value().endswith(f"lab/index.html#{link()}")


def test_an_address_on_this_computer_is_copied_with_a_warning(open_page, site):
    lab = Lab(open_page((site / "lab/index.html").as_uri()))
    for button in ("Copy link", "Copy embed code"):
        lab.press(button)
        expect(lab["notice"]).to_contain_text("works only on this computer")


def test_a_post_with_two_patterns_loads_one_and_tells_of_the_other(lab):
    lab.load("#N Glider\nx = 3, y = 3\nbo$2bo$3o!\nAnd a block:\nx = 2, y = 2\n2o$2o!")
    assert "Line 5 has another pattern" in lab.text("notice")
    assert (lab.number("population"), lab.text("credit")) == (5, "Glider")
    lab.load("8 oz")
    assert "No pattern found" in lab.text("notice")
    assert lab.number("population") == 5


def test_no_two_entries_of_the_menu_have_one_name(write, build_page, open_page):
    runs = [("Glider", "OO"), ("Mine", "OOO"), ("mine", "OOOO")]
    settings = "".join(
        f'[[run]]\ntitle = "{title}"\nslug = "r{len(cells)}"\ncells = "{cells}"\ngenerations = 1\n'
        for title, cells in runs
    )
    lab = Lab(
        open_page((build_page("# Home", settings=settings).parent / "lab/index.html").as_uri())
    )
    lab.load("#N Block\n2o$2o!")
    titles = lab["pattern"].locator("option").all_text_contents()
    assert titles[1:4] == ["Glider (2)", "Mine", "mine (2)"]
    assert titles[-1] == "Block (on the board)"
    assert len(set(titles)) == len(titles)
