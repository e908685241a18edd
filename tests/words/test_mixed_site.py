import re

import pytest

from lifesim.cli import main
from tests.helpers import text_of

PAGE = """+++
language = "{}"
[run.a]
seed = 3
size = 12
generations = 120
+++
# Title

{{{{ 1256 }}}} {{{{ 0.3 }}}} {{{{ a.verdict }}}}

{{{{ chart(a) }}}}

{{{{ still(a) }}}}
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    (home := tmp_path_factory.mktemp("mixed")).joinpath("pages").mkdir()
    (home / "site.toml").write_text('language = "de"\nsource = false\n')
    for tag in ("de", "en", "ar"):
        (home / f"pages/{tag}.md").write_text(PAGE.format(tag))
    assert main(["build", "--config", str(home)]) == 0
    return home


def page(home, tag):
    return (home / f"site/{tag}/index.html").read_text("utf-8")


def test_each_page_has_its_own_words_and_numbers(home):
    assert "1.256 0,3 Stillleben ab Generation" in text_of(home / "site/de/index.html")
    assert "1,256 0.3 Still life from generation" in text_of(home / "site/en/index.html")
    assert (">Labor<" in page(home, "de"), ">Lab<" in page(home, "en")) == (True, True)
    assert '<html lang="ar" dir="rtl">' in page(home, "ar")
    assert '<html lang="en">' in page(home, "exercises")


def test_a_page_loads_only_its_own_messages(home):
    loaded = {tag: re.findall(r"static/words/(\w+)", page(home, tag)) for tag in ("de", "en")}
    assert loaded == {"de": ["de"], "en": []}


def test_only_a_picture_with_words_is_drawn_for_each_language(home):
    charts = [path.read_text("utf-8") for path in home.glob("site/figures/*/population.svg")]
    assert sorted("Geburten" in chart for chart in charts) == [False, False, True]
    assert len([*home.glob("site/figures/*/still-0.png")]) == 1
    commands = [re.findall('<pre class="commands">.*', page(home, tag)) for tag in ("de", "en")]
    assert commands[0] == commands[1] != []


def test_an_edited_translation_is_built(home):
    (home / "locale").mkdir()
    (home / "locale/de.po").write_text('msgid "births"\nmsgstr "Neue"\n')
    assert main(["build", "--config", str(home)]) == 0
    (address,) = set(re.findall(r"figures/[\w-]+/population.svg", page(home, "de")))
    assert ">Neue<" in (home / "site" / address).read_text("utf-8")
