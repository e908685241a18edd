"""Dated pages: their list, their feed, and the picture that a link to one shows."""

import re
from pathlib import Path

import feedparser
import numpy as np
import pytest
from PIL import Image

import lifesim

ADDRESS = "https://example.org/life/"
PAGES = {
    "blog/index.md": '# Blog\n{{ posts("blog") }}\n\nSPLIT {{ posts("blog", tag="Guns").count }}'
    '\n\n{{ posts(tag="guns", limit=1) }}',
    "blog/old one.md": '+++\ndate = 2020-01-31\ntags = ["guns", "<&>"]\n+++\n'
    "# Old <b> & {{ 2 + 2 }}"
    '\nIts *start*.\n\n{{ table([[1]]) }}\n\n{{ still(pattern("block"), window=[0, 0, 4, 2]) }}',
    "blog/new.md": '+++\ndate = 2021-06-01T23:30:00-05:00\nauthor = "Anon"\ntags = ["guns"]\n'
    'description = "A\\u0001 plot"\n+++\n{{ plot([1, 2], [3, 4], style="bars") }}',
    "blog/middle.md": '+++\ndate = "2021-06-02"\n+++\n{{ image("a photo.png") }}',
    "blog/a photo.png": "a picture",
    "blog/secret.md": "+++\ndate = 2022-01-01\ndraft = true\n+++\nSecret",
    "blogroll/other.md": "+++\ndate = 2019-01-01\nnav = true\n+++\nOther",
}


@pytest.fixture(scope="module")
def blog(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blog")
    (folder / "site.toml").write_text(f'title = "Notes"\naddress = "{ADDRESS}"\nexercises = false')
    for name, text in PAGES.items():
        (path := folder / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    lifesim.build(folder)
    return folder / "site"


def test_a_feed_parser_reads_the_feed(blog):
    feed = feedparser.parse((blog / "feed.xml").read_bytes())
    assert (feed.bozo, feed.version, feed.feed.title) == (False, "atom10", "Notes")
    assert [entry.title for entry in feed.entries] == ["New", "Middle", "Old <b> & 4", "Other"]
    new, _, old, _ = feed.entries
    assert feed.feed.updated_parsed[:5] == new.updated_parsed[:5] == (2021, 6, 2, 4, 30)
    assert (new.author, new.summary, old.summary) == ("Anon", "A plot", "Its start.")
    assert old.link == old.id == f"{ADDRESS}blog/old%20one/"
    assert [tag.term for tag in old.tags] == ["guns", "<&>"]
    assert 'application/atom+xml" href="feed.xml"' in (blog / "index.html").read_text("utf-8")


def test_posts_are_listed_newest_first_and_stay_out_of_the_menu(blog):
    menu, _, main = (blog / "blog/index.html").read_text("utf-8").partition("<main")
    everything, tagged = main.split("SPLIT 2")
    links = re.compile(r'href="../(blog.*?)/index.html"')
    assert links.findall(everything) == ["blog/new", "blog/middle", "blog/old%20one"]
    assert links.findall(tagged) == ["blog/new"]
    assert links.findall(menu) == ["blog", "blogroll/other"]
    assert "1 June 2021</time> · Anon" in (blog / "blog/new/index.html").read_text("utf-8")
    assert "blog/new/index.html" in (blog / "index.html").read_text("utf-8")


def test_a_pages_preview_is_its_first_picture(blog):
    def preview(name):
        page = (blog / name / "index.html").read_text("utf-8")
        return re.search(f'og:image" content="{ADDRESS}(.*?)"', page)[1]

    assert (preview("blog"), preview("blog/middle")) == ("preview.png", "blog/a%20photo.png")
    block, bars = (
        np.array(Image.open(blog / preview(name)).convert("L")) < 50
        for name in ("blog/old one", "blog/new")
    )
    assert block.shape == bars.shape == (630, 1200)
    assert block[:, :600].sum() > 150_000
    assert not block[:, 600:].any()
    assert np.unique(bars.sum(0))[-2:] @ [4, -3] == pytest.approx(0, abs=8)  # heights of 3 to 4


def test_a_post_is_on_the_gallerys_front_page_or_else_the_build_warns(write):
    write("site.toml", 'exercises = false\n[[run]]\npattern = "block"\nsize = 4\ngenerations = 1')
    write("pages/news.md", "+++\ndate = 2020-01-01\n+++\n[Itself](news.md)")
    assert not lifesim.build().warnings
    assert 'href="news/index.html"' in Path("site/index.html").read_text("utf-8")
    write("pages/index.md", "Welcome")
    (warning,) = lifesim.build().warnings
    assert re.match("no page links to the post .*news.md", warning)


def test_without_an_address_there_is_no_feed_and_mistakes_are_named(write, lifesim_says):
    write("site.toml", "exercises = false")
    write("pages/blog/a.md", '+++\ndate = 2020-01-01\ntags = ["guns"]\n+++\nText')
    lifesim_says("build")
    assert not Path("site/feed.xml").exists()
    write("pages/b.md", '+++\ndate = "May"\n+++\n{{ posts("blgo") }}\n{{ posts(tag="gnus") }}')
    said = lifesim_says("build", code=2)
    assert "b.md:2: date: write a date such as 2026-03-01" in said
    assert re.search("b.md:4: .*did you mean 'blog'.*\n.*b.md:5: .*did you mean 'guns'", said)
