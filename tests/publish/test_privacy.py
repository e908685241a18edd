"""Nothing of an author's is published unless they meant it to be."""

import json
from pathlib import Path

import pytest

from lifesim import LifesimError
from lifesim.publish import build as building
from lifesim.publish.config.front_matter import read_page
from lifesim.publish.config.site_file import read_site
from lifesim.publish.config.toml_files import parse_toml
from tests.helpers import tree

SITE = 'exercises = false\naddress = "https://example.org/life/"\n'


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def build(write, lifesim_says, cache, tmp_path):
    """Builds the site in mine/. Gives what was said, and the files that were published."""

    def built(settings="", code=0):
        write("mine/site.toml", SITE + settings)
        said = lifesim_says("build", "mine", "--cache", cache, code=code)
        return said.replace("\\", "/"), tree(tmp_path / "mine/site")

    write("mine/pages/index.md", "Hello")
    return built


def test_a_file_is_published_only_if_a_published_page_leads_to_it(build, write):
    used = {
        "é 1.png": "",
        "demo/index.html": '<link href="a.css?v=2"><img srcset="1x.png, 2x.png 2x">'
        '<style>p { background: url(/life/back.png) }</style><!-- <a href="../notes.txt"> -->',
        "demo/a.css": '@import "b.css"; /* url(../prod.env) */',
        "demo/b.css": "@font-face { src: url( '../font.woff' ) }",
        "404.html": '<img src="https://example.org/life/lost.svg">',
        "lost.svg": '<svg><image xlink:href="inner.png"/></svg>',
        "favicon.svg": "<svg/>",
    }
    used |= dict.fromkeys(["demo/1x.png", "demo/2x.png", "back.png", "font.woff", "inner.png"], "")
    used["from-static.png"] = ""
    private = ["answers.png", "index.md.old", "loop.html", "notes.txt", "prod.env"]
    for name, text in (used | dict.fromkeys(private, '<a href="loop.html">SECRET')).items():
        write(f"mine/pages/{name}", text)
    write("mine/templates/static/extra.css", "p { background: url(../from-static.png) }")
    write("mine/pages/index.md", "![a](<é 1.png>) [b](demo/) `[c](notes.txt)`")
    write("mine/pages/test.md", "+++\ndraft = true\n+++\n![SECRET](answers.png)")
    said, files = build()
    assert {name: files[name].decode() for name in used} == used
    assert not [name for name in files if b"SECRET" in files[name]]
    assert (
        f"left out {', '.join(f'mine/pages/{name}' for name in private)}, as no published" in said
    )


def test_publish_names_other_files_and_unnaming_takes_them_back(build, write):
    named = {"CNAME", ".nojekyll", ".well-known/a.txt", "get/a.pdf", "get/deep/b.pdf", "all/c"}
    others = {"get/notes.txt", "all/.env", "all/draft.md"}
    for name in named | others:
        write(f"mine/pages/{name}", "+++\ndraft = true\n+++")
    _, files = build('publish = ["CNAME", ".nojekyll", ".well-known/*", "get/*.pdf", "all/"]')
    assert files.keys() & (named | others) == named
    assert not build()[1].keys() & named
    said, _ = build('publish = ["pages/CNAME", "../site.toml"]', code=2)
    assert said.count("publish: no file matches") == 2


def test_a_link_out_of_the_site_is_followed_only_if_it_is_named(build, write, tmp_path):
    for name in ("pages/diary.md", "pages/key.txt", "templates/static/key.txt", "patterns/a.rle"):
        (link := tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(write(f"home/{link.name}", "SECRET"))
    (tmp_path / "mine/pages/home").symlink_to(tmp_path / "home")
    said, files = build()
    assert not [name for name in files if b"SECRET" in files[name]]
    assert "mine/templates/static/key.txt, as a symbolic link leads out" in said
    write("mine/pages/index.md", "[key](key.txt)")
    assert "index.md:1: broken link: key.txt; a symbolic link leads out" in build(code=2)[0]
    _, files = build('publish = ["diary.md", "key.txt", "static/key.txt"]')
    shown = {name for name in files if b"SECRET" in files[name]}
    assert shown == {"diary/index.html", "static/lookup/index.js", "key.txt", "static/key.txt"}


def test_a_page_can_link_to_a_pattern_file(build, write):
    for name in "abc":
        write(f"mine/patterns/{name}.rle", "3o!")
    write("mine/pages/week/one.md", "[a](../../patterns/a.rle) [b](/patterns/b.rle)")
    said, files = build()
    assert [f"patterns/{name}.rle" in files for name in "abc"] == [True, True, False]
    assert b'href="../../patterns/a.rle"' in files["week/one/index.html"]
    assert said.count("warning") == said.count("patterns/c.rle is in no run") == 1


def test_a_file_dropped_in_during_a_build_gets_no_warning(build, write, monkeypatch):
    install_site = building.install_site

    def drop_in(*arguments):
        for name in ("patterns/new.rle", "templates/run.html", "pages/new.png"):
            write(f"mine/{name}", "3o!")
        return install_site(*arguments)

    monkeypatch.setattr(building, "install_site", drop_in)
    assert "warning" not in build()[0]


@pytest.mark.parametrize(
    "flags",
    ["--out pages", "--out pages/a", "--cache pages", "--cache patterns/a", "--cache site/cache"],
)
def test_nothing_is_written_among_the_sources(write, lifesim_says, tmp_path, flags):
    write("site.toml", SITE)
    write("pages/index.md", "Hello")
    before = tree(tmp_path)
    assert f"choose another {flags.split()[0]}" in lifesim_says("build", *flags.split(), code=2)
    assert tree(tmp_path) == before


def test_a_note_in_any_setting_is_nowhere_in_the_site(build, write):
    note = "<!-- SECRET -->"
    settings = "".join(f'{key} = "A {note}"\n' for key in ("title", "description", "group", "nav"))
    data = f'[data]\nwords = [{{ first = "B{note}" }}]'
    write("mine/pages/a.md", f"+++\n{settings}{data}\n+++\n{{{{ data.words[0].first }}}}")
    _, files = build("".join(f'{key} = "C {note}"\n' for key in ("title", "author", "description")))
    assert b"<p>B</p>" in files["a/index.html"]
    assert not [name for name in files if b"SECRET" in files[name]]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("a<!-- b\n\nc -->d<!---->", "ad"),
        ("`<!-- a -->` ``b` <!--`` <!-- `c` -->", "`<!-- a -->` ``b` <!--`` "),
        ("```\n\n<!-- a -->\n```\n<!-- b -->", "```\n\n<!-- a -->\n```\n"),
        ("it`s\n\n<!-- a -->`", "it`s\n\n`"),
        ("\\`<!-- a -->\\` ``<!-- b -->`", "\\`\\` ```"),
    ],
)
def test_only_code_keeps_a_note(typed, kept):
    assert parse_toml(f"a = {json.dumps(typed)}", Path()) == {"a": kept}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("+++\n[data]\nmarks = 10\ndraft = true\n+++", ":4: draft belongs at the top"),
        ("+++\n[[data.rows]]\ndraft = true\n+++", ":3: draft belongs at the top"),
        ("+++\n[run.a]\ndraft = true\n+++", ":3: [run.a]: draft belongs at the top"),
        ("+++\n[survey.a]\ndraft = true\n+++", ":3: [survey.a]: draft belongs at the top"),
        ("# Test\n+++\ndraft = true\n+++", ":2: front matter belongs at the very top"),
        ("+++\n+++\n\n+++\ndraft = true\n+++", ":4: front matter belongs at the very top"),
        ('+++\n\ntitle = "A <!-- b"\n+++', ":3: this <!-- note never ends"),
        (f"+++\ndata.a = {'[' * 40}{']' * 40}\n+++", "limited to 32 levels"),
        (f"+++\na = {'[{b=' * 5000}\n+++", "limited to 32 levels"),
        (f"+++\n{'a.' * 10**5}a = 1\n+++", "limited to 32 levels"),
        (f"+++\na = {'1' * 5000}\n+++", "thousands of digits"),
        ("```\n+++\ndraft = true\n+++\n```", ""),
    ],
    ids=lambda text: text[:30],
)
def test_misplaced_or_endless_settings_are_one_line(write, text, message):
    try:
        said = read_page(write("a.md", text), read_site(write("site.toml", ""))).mistakes.lines()
    except LifesimError as error:
        said = str(error).splitlines()
    assert [message in line for line in said] == ([True] if message else [])


@pytest.mark.parametrize(
    "expression",
    [
        "lipsum.__globals__.os.mkdir('made')",
        "site.path.with_name('made').write_text('')",
        "site.files.find('made')",
        "(site.path | attr('touch'))()",
    ],
)
def test_a_template_cannot_touch_the_computer(build, write, tmp_path, expression):
    write("mine/templates/page.html", f"\n{{{{ {expression} }}}}")
    said, _ = build(code=2)
    assert "page.html:2: access to attribute" in said
    assert not list(tmp_path.rglob("made"))


@pytest.mark.parametrize("method", ["save", "save_and_report"])
def test_a_template_cannot_save_a_run(write, lifesim_says, tmp_path, method):
    write("site.toml", 'exercises = false\n[[run]]\npattern = "block"\ngenerations = 1')
    write("templates/run.html", f"{{{{ run.result.{method}('made.rle') }}}}")
    assert "run.html:1: access to attribute" in lifesim_says("build", code=2)
    assert not list(tmp_path.rglob("made.rle"))
