"""The pages of the library's patterns, and the cards and names that lead to them."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from lifesim.figures.card import SIDE
from lifesim.patterns.named import FAMILIES, LIBRARY, library_entry
from lifesim.patterns.placement import make_spec
from lifesim.publish.config.library_pages import assign_library_pages
from lifesim.publish.config.listed_runs import ListedRun
from lifesim.publish.config.run_catalogue import RunCatalogue

BEACON = '[[run]]\npattern = "beacon"\ngenerations = 8\n'


def links(path, part):
    """The folders that a part of a page links to."""
    found = re.findall(f"(?s){part}", Path(path).read_text())
    return re.findall(r'href="[./]*([^"#]*?)/index\.html', "".join(found))


def slugs(*runs, to_all=True, addresses=()):
    catalogue = RunCatalogue(ListedRun(slug, slug, "", "", spec) for slug, spec in runs)
    assign_library_pages(catalogue, to_all, addresses)
    return {name: run.slug for name, run in catalogue.library_pages.items()}


def test_each_pattern_gets_a_page_under_its_name():
    assert slugs() == {name: name for name in LIBRARY}
    assert slugs(to_all=False) == {}


@pytest.mark.parametrize(
    ("name", "options", "is_its_page"),
    [
        ("glider", {"edges": "plane"}, True),
        ("pulsar", {"size": 21}, True),
        ("pulsar", {"size": 15}, False),
        ("glider", {"edges": "dead"}, False),
        ("acorn", {"edges": "plane", "generations": 100}, False),
        ("beacon", {"rule": "B36/S23"}, False),
    ],
)
def test_a_sites_own_run_is_the_page_if_it_shows_the_pattern_fairly(name, options, is_its_page):
    assert slugs(("mine", make_spec(name, **options)))[name] == ("mine" if is_its_page else name)


def test_a_flipped_pattern_is_another_pattern():
    assert slugs(("mine", make_spec("beacon").flipped([(0, 0)])))["beacon"] == "beacon"


def test_a_new_page_takes_no_address_that_is_in_use():
    found = slugs(("loaf", make_spec()), addresses=["runs/Tub/index.html", "pond/index.html"])
    assert [found[name] for name in ("loaf", "tub", "pond")] == [
        "library-loaf",
        "library-tub",
        "pond",
    ]


def test_a_small_site_builds_and_links_only_the_patterns_that_it_lists(build_page):
    page = build_page(
        "{{ cards(run('beacon'), run('clock')) }}\n\n"
        "{{ object('xp2_318c') }} and {{ object('xs4_33') }}",
        settings=BEACON,
    )
    assert [path.parent.name for path in page.parent.glob("runs/*/index.html")] == ["beacon"]
    assert len([*page.parent.glob("figures/*/card.png")]) == 2
    assert links(page, 'class="specimens".*?</ul>') == ["runs/beacon", "lab"]
    assert links(page, 'class="named-object".*?</span>') == ["runs/beacon"]


def test_under_another_rule_a_card_is_not_the_librarys_pattern(build_page):
    cards = "{{ cards(run('beacon'), run('beacon', rule='B3/S012345678')) }}"
    page = build_page(cards, settings=BEACON)
    assert links(page, 'class="specimens".*?</ul>') == ["runs/beacon", "lab"]
    assert page.read_text().count(library_entry("beacon").description) == 1


def test_a_page_leads_back_to_the_listed_pages_that_use_it(build_page, write):
    write("pages/runs-it.md", "{{ still(run('beacon', generations=3)) }}")
    write("pages/names-it.md", "{{ object('xp2_318c') }}")
    write("pages/claims-it.md", "{{ claim(run('beacon').period == 2) }}")
    write("pages/hidden.md", "+++\nnav = false\n+++\n{{ object('xp2_318c') }}")
    write("pages/draft.md", "+++\ndraft = true\n+++\n{{ object('xp2_318c') }}")
    page = build_page("No pattern.", settings=BEACON).parent / "runs/beacon/index.html"
    assert set(links(page, 'id="used-by".*?</section>')) == {"runs-it", "names-it"}


@pytest.fixture(scope="module")
def pages(site):
    """Each pattern's page in the default site."""
    folders = (path.parent for path in site.glob("runs/*/run.json"))
    own = [folder for folder in folders if "Life Lexicon" in (folder / "index.html").read_text()]
    named = [(json.loads((folder / "run.json").read_text())["pattern"], folder) for folder in own]
    assert sorted(name for name, _ in named) == sorted(LIBRARY)
    return {name: folder / "index.html" for name, folder in named}


def test_every_page_has_its_film_credit_downloads_and_family(pages):
    for name, page in pages.items():
        entry, text = library_entry(name), page.read_text()
        assert 'class="infobox"' in text
        assert entry.year in text
        for file in ("slides.gif", "first.rle"):
            assert f'href="{file}"' in text
        relatives = [
            f"runs/{pages[other].parent.name}" for other in FAMILIES[entry.family] if other != name
        ]
        assert links(page, 'id="family".*?</section>') == relatives


def test_every_page_leads_with_its_description(pages):
    for name, page in pages.items():
        lede = LexborHTMLParser(page.read_text()).css_first("h1 + p")
        assert lede.text() == library_entry(name).description
    assert library_entry("garden-of-eden").description.startswith("It has no parent")


def test_a_page_gives_each_fact_one_value(pages):
    """In its text, the descriptions of its pictures, and its chart."""
    speeds, settlings = {}, {}
    for name, page in pages.items():
        text = page.read_text() + page.with_name("population.svg").read_text()
        speeds[name] = set(re.findall(r"(?<![\w/])(?:\(\d,\d\)|\d)?c/\d+", text))
        settlings[name] = set(re.findall(r"[sS]ettles at generation (\d[\d,]*\d)", text))
        assert len(speeds[name]) <= 1 and len(settlings[name]) <= 1, name
        if "It keeps growing" in text:
            assert "peaks at" not in text, name
    assert speeds["sir-robin"] == {"(2,1)c/6"}
    assert (settlings["switch-engine"], settlings["buckaroo"]) == ({"3,911"}, {"12"})


def test_a_reflector_or_an_eater_is_measured_without_its_glider(pages):
    def size(name):
        infobox = LexborHTMLParser(pages[name].read_text()).css(".infobox > div")
        facts = {entry.css_first("dt").text(): entry.css_first("dd").text() for entry in infobox}
        return facts["Cells"], facts["Bounding box"]

    assert size("snark") == ("49", "19 × 23")
    assert size("buckaroo") == ("23", "23 × 9")
    assert size("eater-eats-glider") == size("eater-1") == ("7", "4 × 4")


def test_the_field_guide_and_the_patterns_lead_to_each_other(site, pages):
    cards = links(site / "field-guide/index.html", 'class="specimens".*?</ul>')
    for name in (*FAMILIES["oscillators"], *FAMILIES["spaceships"], *FAMILIES["guns"]):
        assert f"runs/{pages[name].parent.name}" in cards
        assert "field-guide" in links(pages[name], 'id="used-by".*?</section>')


def test_census_rows_and_infoboxes_link_to_their_objects(site, pages):
    assert "runs/block" in links(site / "runs/soup-42/index.html", "<table.*?</table>")
    assert "runs/beehive" in links(site / "soups/index.html", "<table.*?</table>")
    assert links(pages["gosper-gun"], 'class="infobox".*?</dl>') == ["runs/glider-plane"]


@pytest.mark.parametrize(("motion", "file"), [("no-preference", "gif"), ("reduce", "png")])
def test_a_card_moves_only_while_it_is_on_screen(build_page, open_page, motion, file):
    path = build_page("Words.\n\n" * 60 + "{{ cards(run('beacon'), run('loaf')) }}")
    page, fetched = open_page("about:blank", reduced_motion=motion), set()
    page.on("request", lambda request: fetched.add(request.url[-8:]))
    page.goto(path.as_uri())
    beacon, loaf = page.locator("img.card").all()

    def shows(card, file):
        expect(card).to_have_attribute("src", re.compile(f"card.{file}$"))
        expect(card).to_have_js_property("naturalWidth", SIDE)

    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    assert "card.gif" not in fetched
    beacon.scroll_into_view_if_needed()
    shows(beacon, file)
    shows(loaf, "png")
    page.evaluate("scrollTo(0, 0)")
    shows(beacon, "png")
    assert ("card.gif" in fetched) == (file == "gif")
