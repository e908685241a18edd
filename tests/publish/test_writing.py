"""Markdown pages: what an author can write, and what a reader gets."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest

import lifesim
from lifesim.cli import main
from tests.helpers import ROOT, commands_on, text_of

NASTY = "*a* [b](c) <img src=x> {{ 7*7 }} $x^2$ | `d` http://e.org &amp;"
TEXT = r"""+++
title = "Text"
language = "en-GB"
order = 1
[run.odd]
pattern = "patterns/odd.rle"
generations = 4
[run.soup]
seed = 1234
size = 70
generations = 0
+++
Seed {{ soup.seed }} has {{ soup.population[0] }} cells,
{{ claim(soup.initial_population > 1000) }}
or **{{ soup.population[0] / 4900 }}**.[^why] {% if odd.period %}It repeats{% endif %}
and so on. See www.md, https://example.org/a and [more](unit/b.md#two-words).

## Name {{ odd.name }} {#named}

| name | twice |
|---|---|
| {{ odd.name }} | {{ "**" ~ odd.name ~ "**" }} |

{{ still(odd, caption="*By* " ~ odd.author) }}

## Code

`{{ kept }}` and ``{% raw ` %}``, at $5 or $10. <b>Plain</b>.

```python
if x: {{ kept }}
```

    {# kept #}

## Maths

$2^{ {{ soup.population[0] }} }$ and $\text{<script>}$ and ${{ odd.name }}$

<!-- a private
{{ note }} -->
Half is
$$50% + x$$

![A photo](photo%20one.png) [Lab](/lab/) [by address](../lab/index.html)

[^why]: A footnote.
"""


def doc_example():
    blocks = re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/write-a-page.md").read_text())
    first, *rest = (text for kind, text in blocks if kind == "markdown")
    _, front_matter, body = first.split("+++\n")
    tables = "".join(text for kind, text in blocks if kind == "toml")
    return "\n".join([f"+++\n{front_matter}{tables}+++", body, *rest])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writing")
    assert main(["new", str(folder)]) == 0
    settings = (folder / "site.toml").read_text()
    assert "exercises = false" in settings
    files = {
        "site.toml": settings.replace("exercises = false", "exercises = true"),
        "patterns/odd.rle": f"#N {NASTY}\n#O {NASTY}\n3o!",
        "pages/one-cell.md": doc_example(),
        "pages/text.md": "\ufeff" + TEXT.replace("\n", "\r\n"),
        "pages/photo one.png": "a picture",
        "pages/.text.md.swp": "{{",
        "pages/unit/b.md": "# Second\n\n## Two words\n\n[Back](../text.md#named) [top](./)",
        "pages/unit/index.md": "+++\norder = 2\n+++\nThe unit.",
        "pages/hidden.md": "+++\nnav = false\n+++\nNot in the menu.",
        "pages/unfinished.md": "+++\ndraft = true\n+++\n{{ nonsense }}",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    assert main(["build", "--config", str(folder)]) == 0
    return folder


@pytest.fixture
def copied(project, write, tmp_path):
    shutil.copytree(project, tmp_path, dirs_exist_ok=True)
    return tmp_path


def test_the_manuals_page_gives_the_librarys_numbers(project):
    thin, text = lifesim.run(seed=7, density=0.1), text_of(project / "site/one-cell/index.html")
    assert f"starts with {thin.population[0]} cells and repeats from generation " in text
    assert f"generation {thin.cycle_start}. It ends with something still blinking. " in text
    assert "The gun has period 30, and 41 cells at generation 30. The T leaves 4 blinkers." in text


def test_cards_say_what_each_pattern_is_and_who_found_it(project):
    text = text_of(project / "site/one-cell/index.html")
    assert re.search(r"Backrake 1 Period 8 ?c/2 orthogonal .*?Jason Summers, 2001", text)
    assert "tee Lifespan 9" in text
    assert "lifesim identify space-rake backrake-1 tee.rle" in text


def test_each_figure_has_alt_text_and_a_command_that_draws_it(project, write, lifesim_says):
    page = project / "site/one-cell/index.html"
    main_part = page.read_text().partition("<main")[2]
    pictures = re.findall(r'<img[^>]* src="\.\./(figures/[^"]*)" alt="([^"]*)"', main_part)
    assert all(alt or name.endswith("print.png") for name, alt in pictures)
    for name in re.findall(r'href="\.\./(figures/[^"]*\.(?:rle|csv))"', main_part):
        shutil.copy(project / "site" / name, ".")
    drawn = set()
    for command in filter(lambda words: "--out" in words, commands_on(page)):
        one_worker = ["--workers", 1] if command[1] == "survey" else []
        lifesim_says(*command[1:], *one_worker)
        drawn |= {path.read_bytes() for path in Path(command[-1]).iterdir()}
    shown = [name for name, _ in pictures if not re.search(r"(still|print|last|card)\.png", name)]
    assert len(shown) > 12
    assert [name for name in shown if (project / "site" / name).read_bytes() not in drawn] == []


def test_counts_print_in_words_and_a_file_links_to_its_page(write, lifesim_says):
    write("site.toml", 'article = false\n[[run]]\npattern = "t.rle"\ngenerations = 9\n')
    write("t.rle", "3o$bo!")
    write(
        "pages/index.md",
        """{% set gun = run("gosper-gun", edges="plane", generations=0) %}
{{ gun.emits }}; {{ gun.identity.emits }}; {{ run("t.rle").census }};
{{ run(cells="O").census }}; {{ run(cells="O", rule="B/S0").census }}.
{{ link(run("t.rle"), "Page") }} {{ link(run("t.rle", generations=5), "Lab") }}""",
    )
    lifesim_says("build")
    page = Path("site/index.html")
    assert "1 glider; 1 glider; 4 blinkers; nothing; 1 of xs1_1." in text_of(page)
    assert re.search(r'href="runs/t/[^>]*>Page<.*href="lab/[^>]*>Lab<', page.read_text(), re.S)


def test_values_stay_in_their_sentences(project):
    cells = int(lifesim.run(seed=1234, size=70, generations=0).population[0])
    sentence = f"Seed 1234 has {cells:,} cells,\nor <strong>{round(cells / 4900, 4)}</strong>."
    page = (project / "site/text/index.html").read_text()
    assert f"<p>{sentence}" in page
    assert 'It repeats\nand so on. See www.md, <a href="https://example.org/a">' in page
    assert '<html lang="en-GB">' in page
    assert "private" not in page
    assert "Half is 50%+x " in text_of(project / "site/text/index.html")
    assert f"<mn>{cells:,}</mn>" in page


def test_text_from_a_pattern_file_and_code_stay_as_typed(project, open_page):
    page = open_page((project / "site/text/index.html").as_uri())
    assert page.inner_text("#named").strip() == f"Name {NASTY}"
    assert page.locator("td").all_inner_texts() == [NASTY, NASTY]
    assert page.inner_text("td strong") == page.locator("mtext").last.text_content() == NASTY
    assert page.inner_text("figcaption").startswith(f"By {NASTY}")
    assert page.inner_text("figcaption em") == "By"
    assert page.locator("main :is(script, b, img[src=x], [href=c], [href$='//e.org'])").count() == 0
    code = [
        shown.strip() for shown in page.locator("main :is(p, .listing) > code").all_inner_texts()
    ]
    assert code == ["{{ kept }}", "{% raw ` %}", "if x: {{ kept }}", "{# kept #}"]
    assert page.inner_text(".listing .k") == "if"
    assert "at $5 or $10. <b>Plain</b>." in page.inner_text("main")
    assert page.inner_text(".footnotes").startswith("A footnote.")
    assert page.locator(".contents a").all_inner_texts()[1:] == ["Code", "Maths"]


def test_files_and_links_keep_their_places(project):
    site = project / "site"
    assert (site / "photo one.png").read_text() == "a picture"
    links = re.findall('(?:href|src)="(.*?)"', (site / "text/index.html").read_text())
    assert {"../photo%20one.png", "../unit/b/index.html#two-words"} <= set(links)
    assert links.count("../lab/en-gb.html") == 3  # the lab in its language
    second = (site / "unit/b/index.html").read_text()
    assert 'href="../../text/index.html#named"' in second
    assert second.count("<h1>Second</h1>") == 1
    assert not (site / "unfinished").exists()
    assert (site / "hidden/index.html").exists()


def test_the_menu_follows_order_and_folders(project):
    menu = re.search("(?s)<nav.*?</nav>", (project / "site/index.html").read_text())[0]
    labels = [html.unescape(label) for label in re.findall(">([^<>]+)</(?:a|summary)>", menu)]
    pages = ["Pages", "Text", "A first lesson", "One cell decides", "Exercises"]
    assert labels == [*pages, "Unit", "Unit", "Second", "Runs", "Lab"]


def test_a_group_is_listed_counted_and_linked_in_order(write, lifesim_says):
    write("site.toml", "exercises = false")
    write("pages/index.md", '{{ pages("Unit").count }} lessons\n\n{{ pages("Unit") }}')
    write("pages/unit/é 2.md", "+++\ndescription = '<Sums>'\n+++\n# Two")
    write("pages/unit/é 10.md", "# Ten")
    write("pages/unit/hidden.md", "+++\nnav = false\n+++")
    write("pages/last.md", "+++\ngroup = 'Unit'\norder = 1\n+++\n# One")
    lifesim_says("build")
    assert "3 lessons One Two <Sums> Ten" in text_of(Path("site/index.html"))
    assert [
        re.findall('rel="next" href="([^"]*)"', Path("site", name, "index.html").read_text())
        for name in ("last", "unit/é 2", "unit/é 10")
    ] == [["../unit/%C3%A9%202/index.html"], ["../../unit/%C3%A9%2010/index.html"], []]
    write("pages/index.md", '{{ pages("Units") }}')
    assert "did you mean 'Unit'?" in lifesim_says("build", code=2)


def test_only_a_changed_figure_is_drawn_again(copied, write, lifesim_says):
    page = doc_example()
    write("pages/one-cell.md", page.replace("It ends", "It finishes").replace("Watch", "See"))
    assert ": 0 jobs done" in lifesim_says("build")
    write("pages/twin.md", page)
    assert ": 0 jobs done" in lifesim_says("build")
    write("pages/twin.md", page.replace("[0, 1, 2, 3]", "[0, 1, 2]"))
    assert ": 1 job done" in lifesim_says("build")


def test_questions_are_marked_and_keep_their_explanations_until_tried(project, open_page):
    page = open_page((project / "site/one-cell/index.html").as_uri())
    diehard, tee = page.locator(".question").nth(1), page.locator(".question").nth(2)
    assert "last cells" not in page.inner_text("main")
    for reply, mark in (("", "Type a number"), ("100", "Try higher"), (" 125 ", "Correct")):
        diehard.locator("input").fill(reply)
        diehard.locator("input").press("Enter")
        assert mark in diehard.inner_text()
    assert "die at generation 130" in diehard.inner_text()
    for choice, mark in (("died", "Not quite"), ("oscillator", "Correct")):
        tee.get_by_label(choice).check()
        tee.get_by_role("button").click()
        assert mark in tee.inner_text()
    assert json.loads(page.get_attribute(".challenge", "data-goal")) == {
        "max_cells": 4,
        "still_life": True,
    }
    page.emulate_media(media="print")
    assert "130" not in diehard.inner_text()
    assert "130. Its last cells" in page.inner_text("#answers")
    assert page.evaluate("getComputedStyle(answers).breakBefore") == "page"


def test_a_printed_challenge_has_squares_with_its_start(write, lifesim_says, open_page):
    write("site.toml", "exercises = false\nsource = false")
    start = 'run(cells="OOO", size="7x5", generations=1)'
    write("pages/index.md", f'{{{{ challenge("Mend it.", start={start}, still_life=true) }}}}')
    lifesim_says("build")
    page = open_page(Path("site/index.html").resolve().as_uri())
    squares = page.locator(".squared")
    assert not squares.is_visible()
    page.emulate_media(media="print")
    whole, live = squares.bounding_box(), squares.locator(".live").bounding_box()
    cell = whole["width"] / 7
    place = [live["x"] - whole["x"], live["y"] - whole["y"], live["width"], live["height"]]
    assert [round(length / cell) for length in place] == [2, 2, 3, 1]


def test_without_javascript_an_answer_is_behind_a_fold(project, open_page):
    page = open_page((project / "site/one-cell/index.html").as_uri(), java_script_enabled=False)
    page.get_by_text("Show the answer").nth(1).click()
    assert "130. Its last cells" in page.locator(".question").nth(1).inner_text()


def test_a_site_of_pages_alone_keeps_its_menu_short(write, tmp_path, lifesim_says):
    write("site.toml", "exercises = false")
    for number in range(1, 16):
        write(f"pages/lesson-{number}.md", "Hello.")
    lifesim_says("build")
    assert "Lesson 9 Lesson 10" in text_of(tmp_path / "site/index.html")
    assert "Lesson 15" in text_of(tmp_path / "site/pages/index.html")
    assert "Lesson 15" not in text_of(tmp_path / "site/lesson-1/index.html")
    assert not (tmp_path / "site/exercises").exists()


def test_an_authors_pages_and_runs_keep_their_addresses_beside_ours(
    write, with_our_cache, tmp_path, lifesim_says
):
    run = '[[run]]\nslug = "soup-42"\ndensity = 0\ngenerations = 5'
    write("site.toml", f"article = true\nexercises = false\n{run}")
    write("pages/index.md", "# Mine\n\nRead [the article](article/).")
    with_our_cache()
    lifesim_says("build")
    site = tmp_path / "site"
    assert "Mine Read the article." in text_of(site / "index.html")
    assert "From generation 661 the grid only repeats" in text_of(site / "article/index.html")
    assert "runs/article-soup-42/index.html" in (site / "article/index.html").read_text()
    assert "../article/index.html#cycles" in (site / "glossary/index.html").read_text()
    assert json.loads((site / "runs/soup-42/run.json").read_text())["cycle_start"] == 0
