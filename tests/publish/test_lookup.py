"""The search box, and the definitions that links to a glossary show."""

import json
import re
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lifesim.publish.build import build_afresh
from lifesim.publish.config.project import find_project
from lifesim.publish.pages.search_index import entries_of
from tests.helpers import ROOT

PAGES = {
    "index": """# Garden
A [sapling](glossary.md#sapling) grows by the [pond](#pond). <!-- secretcomment -->

{{ question("How many?", answer=987654, explanation="secretexplanation[^why]") }}

[^why]: secretfootnote

## Pond {#pond}
Herons wade past 5,206 reeds, and `<img src=x onerror=alert(1)>` is text. We make hay.

## Shed
A rake leans here. In period 30 there are 3 spades.

## Orchard
Period 3 is for apples.
""",
    "glossary": """+++
nav = false
+++
{#seedling}{#sapling}**Sapling.** A young [tree](#tree).

## Tree
A tall plant.
""",
    "draft": "+++\ndraft = true\n+++\n{#a}**Term.** secretdraft",
    "hidden": "+++\nnav = false\n+++\n{#a}**Term.** secrethidden",
    "shy": "+++\nsearchable = false\n+++\nsecretshy",
    "aside": "+++\nnav = false\nsearchable = true\n+++\n# Aside\nA walrus.",
    "blog/post": "+++\ndate = 2020-01-02\n+++\n# Post\nA narwhal.",
    "de": '+++\nlanguage = "de"\n+++\n# Größe\nDie Gleiterkanone hat 1.256 Zellen.',
    "hyphens": '+++\nlanguage = "de"\n+++\n# Trennung\nDie Nach&shy;bar&shy;schafts&shy;regel.',
    "fa": '+++\nlanguage = "fa"\n+++\n# صفحه\nیک این کوچک می\u200cشود.',
    "zh": '+++\nlanguage = "zh"\n+++\n# 生命\n滑翔机是一种会移动的图案。',
    "ja": '+++\nlanguage = "ja"\n+++\n# ライフ\nグライダーは斜めに移動する物体です。',
    "th": '+++\nlanguage = "th"\n+++\n# ชีวิต\nเครื่องร่อนเคลื่อนที่ไปบนตาราง',
    "ar": '+++\nlanguage = "ar"\n+++\n# الحياة\nتتحرك الطائرة على الشَّبكة.',
}
SETTINGS = """exercises = false
[[run]]
pattern = "blinker"
title = "Flasher"
group = "Lamps"
generations = 2
notes = "It winks. <!-- secretnote -->"
"""
PHONE = {"viewport": {"width": 320, "height": 600}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def garden(tmp_path_factory, page_cache):
    """An author's site, in a folder whose name an address must escape."""
    folder = tmp_path_factory.mktemp("lookup") / "mein gärtchen"
    (folder / "pages/blog").mkdir(parents=True)
    (folder / "site.toml").write_text(SETTINGS)
    for name, text in PAGES.items():
        (folder / f"pages/{name}.md").write_text(text, "utf-8")
    project = replace(find_project(folder, None, None, None, None), cache=page_cache)
    build_afresh(project, progress=False, tidy=False)
    return project.out


def found(page, query):
    """The titles of the results, best first."""
    page.get_by_role("search").get_by_role("combobox").fill("")
    page.get_by_role("search").get_by_role("combobox").fill(query)
    expect(page.locator(".lookup [role=status]")).to_have_text(re.compile(r"\d|Nothing|Keine"))
    return page.locator("#lookup-list b").all_inner_texts()


def axe_faults(page):
    """From a file, axe cannot fetch the style sheets a second time."""
    return Axe().run(page, options={"preload": False}).response["violations"]


def test_what_a_query_finds(garden, open_page):
    page = open_page((garden / "index.html").as_uri())
    wanted = {
        "herons": ["Pond"],
        "HER WA": ["Pond"],
        "herins": ["Pond"],
        "heorns": ["Pond"],
        "hrons": ["Pond"],
        "hirins": [],
        "rake": ["Shed"],
        "rakes": ["Shed"],
        "5206": ["Pond"],
        "5207": [],
        "period 30": ["Shed"],
        "xp2_7": ["Flasher"],
        "xp2_8": [],
        "winks": ["Flasher"],
        "lamps": ["Lamps"],
        "walrus": ["Aside"],
        "narwhal": ["Post"],
        "grosse": ["Größe"],
        "kanone": ["Größe"],
        "1256": ["Größe"],
        "滑翔机": ["生命"],
        "移动 图案": ["生命"],
        "グライダー": ["ライフ"],
        "ตาราง": ["ชีวิต"],
        "شبكة": ["الحياة"],
        "nachbar": ["Trennung"],
        "nach\xadbarschaftsregel": ["Trennung"],
        "schaftsregel": ["Trennung"],
        "كوچك اين": ["صفحه"],  # with Arabic kaf and yeh
        "تتحرک": ["الحياة"],  # with Persian kaf
        "می\u200cشود": ["صفحه"],
        "می شود": ["صفحه"],
        "میشود": ["صفحه"],
        "(*[\\": [],
    }
    assert {query: found(page, query) for query in wanted} == wanted
    assert found(page, "period 3") == ["Orchard", "Shed"]
    assert found(page, "onerror") == ["Pond"]
    expect(page.get_by_role("option")).to_contain_text("<img src=x onerror=alert(1)>")


def test_nothing_private_is_in_the_index(garden):
    data = "".join(
        (garden / "static/lookup" / name).read_text("utf-8")
        for name in ("index.js", "definitions.js")
    )
    assert "Herons" in data
    assert re.findall(r"secret\w+|987,?654|draft|hidden|shy", data) == []


def test_by_keyboard_and_nothing_loads_before_the_box_is_used(garden, open_page):
    page, loaded = open_page("about:blank"), []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto((garden / "blog/post/index.html").as_uri())
    assert [url for url in loaded if "/lookup/" in url] == []
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.type("period 3")
    chosen = page.get_by_role("option", selected=True)
    expect(chosen.locator("b")).to_have_text("Orchard")
    page.keyboard.press("Escape")
    expect(chosen).to_have_count(0)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.locator(":focus")).to_have_attribute("aria-activedescendant", "lookup-1")
    page.keyboard.press("Enter")
    expect(page).to_have_url((garden / "index.html").as_uri() + "#shed")


def test_on_a_phone_and_in_the_pages_language(garden, open_page):
    page = open_page((garden / "de/index.html").as_uri(), color_scheme="dark", **PHONE)
    page.get_by_placeholder("Suchen").tap()
    assert found(page, "flash") == ["Flasher"]
    expect(page.get_by_role("option")).to_contain_text("Muster")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert axe_faults(page) == []
    page.get_by_role("option").tap()
    expect(page.locator("h1")).to_have_text("Flasher")


def test_a_term_explains_itself_on_hover_and_on_focus(garden, open_page):
    page = open_page((garden / "index.html").as_uri())
    link, note = page.get_by_role("link", name="sapling"), page.get_by_role("note")
    link.hover()
    expect(note).to_have_text("Sapling. A young tree.")
    expect(link).to_have_accessible_description("Sapling. A young tree.")
    assert axe_faults(page) == []
    page.mouse.move(0, 0)
    expect(note).to_have_count(0)

    page.get_by_role("link", name="pond", exact=True).focus()
    page.keyboard.press("Shift+Tab")
    expect(note).to_be_visible()
    page.keyboard.press("Tab")
    tree = (garden / "glossary/index.html").as_uri() + "#tree"
    expect(page.locator(":focus")).to_have_attribute("href", tree)
    page.keyboard.press("Escape")
    expect(note).to_have_count(0)
    expect(link).to_be_focused()


def test_the_first_tap_explains_and_the_second_follows(garden, open_page):
    page = open_page(start := (garden / "index.html").as_uri(), **PHONE)
    page.get_by_role("link", name="pond", exact=True).tap()  # no term, so one tap is enough
    expect(page).to_have_url(f"{start}#pond")
    page.get_by_role("link", name="sapling").tap()
    expect(page.get_by_role("note")).to_be_in_viewport(ratio=1)
    assert page.url == f"{start}#pond"
    page.get_by_role("link", name="sapling").tap()
    expect(page).to_have_url(re.compile("glossary/index.html#sapling$"))


@pytest.mark.parametrize(
    ("path", "html", "terms"),
    [
        ("a/index.html", '<p><span id="x"></span><strong>Ash.</strong> Left.</p>', ["Ash"]),
        ("a/index.html", '<ul><li><strong>Ash</strong><span id="x"></span>: Left.</ul>', ["Ash"]),
        ("a/index.html", '<p>See <span id="x"></span><strong>Ash.</strong></p>', []),
        ("a/index.html", '<h2 id="x">Ash</h2><p>Left.</p>', []),
        ("de/glossar/index.html", '<h2 id="x">Asche</h2><p>Der Rest.</p>', ["Asche"]),
    ],
)
def test_what_counts_as_a_term(path, html, terms):
    assert [entry.title for entry in entries_of(html, path, "page") if entry.definition] == terms


def test_the_manuals_lines_give_an_authors_template_the_box(write, build_page, open_page):
    lines = re.search(r"(?s)```html\n(.*?)```", (ROOT / "docs/search-box.md").read_text("utf-8"))
    main = "<main>{% block main %}{% endblock %}</main>"
    write("templates/base.html", f'<meta charset="utf-8">{lines[1]}{main}')
    assert found(open_page(build_page("# Home\nA heron.").as_uri()), "heron") == ["Home"]


def test_our_site_from_a_host(site, site_url, open_page):
    folder = site / "static/lookup"
    assert sum(path.stat().st_size for path in folder.rglob("*.*")) < 300_000
    page = open_page(site_url + "lab/index.html")
    assert found(page, "rake")[0] == "Rake"
    assert found(page, "puffer")[0] == "Puffer"
    assert found(page, "xs4_33")[0] == "Block"
    for query in ("copperhead", "coperhead", "xq10_o5995ozes88sezw33", "zdr"):
        assert found(page, query)[0] == "Copperhead"
    assert found(page, "xq4_153")[0] == "Glider on the plane"
    assert found(page, "mwss")[0] == "Middleweight spaceship"
    assert {"Diehard", "Rabbits"} <= {*found(page, "methuselahs")}
    page.goto(site_url + "404.html")
    assert found(page, "garden of eden")[0] == "Garden of Eden"


def test_one_tap_on_a_result_opens_a_term(site_url, open_page):
    page = open_page(site_url + "runs/index.html", **PHONE)
    page.get_by_placeholder("Search").tap()
    found(page, "rake")
    page.locator("#lookup-list [href*=glossary]").first.tap()
    expect(page).to_have_url(site_url + "glossary/index.html#rake")


def test_every_link_to_our_glossary_has_a_definition(site):
    script = (site / "static/lookup/definitions.js").read_text("utf-8")
    terms = {row[0]: row[-1] for row in json.loads(script.partition("=")[2].rstrip(";\n"))}
    pages = "".join(path.read_text("utf-8") for path in site.glob("*/index.html"))
    linked = set(re.findall(r'glossary/index.html#([^"]+)', pages))
    assert len(linked) > 10
    assert linked <= terms["glossary/index.html"].keys()
