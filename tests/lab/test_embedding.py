"""The small player in a frame on another site."""

import threading
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.conftest import QuietHandler
from tests.lab.driver import link, wait_frames

OVERFLOWS = """() => [...document.querySelectorAll("canvas, button, a")].some((element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return Math.min(left, top) < 0 || right > innerWidth || bottom > innerHeight;
})"""


@pytest.fixture
def blog(open_page, tmp_path):
    """Opens some HTML as a post on a server of its own, which is a second origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()

        def post(html, **options):
            (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{html}')
            return open_page(f"http://127.0.0.1:{server.server_port}/", **options)

        yield post
        server.shutdown()


def test_the_labs_snippet_plays_fits_its_frame_and_leads_back_to_the_lab(open_lab, blog):
    lab = open_lab(link("acorn", edges="plane"), permissions=["clipboard-read", "clipboard-write"])
    lab.press("Copy embed code")
    expect(lab["notice"]).to_contain_text("is copied")
    page = blog(lab.page.evaluate("navigator.clipboard.readText()"))
    player = page.frame_locator("iframe")
    expect(player.locator(".live-numbers")).not_to_contain_text("Generation 0,")
    for width, height in [(240, 200), (900, 300), (320, 600)]:
        page.locator("iframe").evaluate(
            "(it, size) => Object.assign(it, size)", {"width": width, "height": height}
        )
        page.frames[1].wait_for_function(f"innerWidth === {width}")
        assert not page.frames[1].evaluate(OVERFLOWS)
        assert player.locator("canvas").bounding_box()["height"] > 0.45 * height
    with page.expect_popup() as opened:
        player.get_by_role("link").click()
    expect(opened.value.locator("#lab-pattern")).to_have_value("acorn")


def test_the_labs_snippet_opens_paused_at_the_generation_on_show(open_lab, blog):
    lab = open_lab(link("glider", at=40), permissions=["clipboard-read", "clipboard-write"])
    lab.press("Copy embed code")
    expect(lab["notice"]).to_contain_text("is copied")
    page = blog(lab.page.evaluate("navigator.clipboard.readText()"))
    player = page.frame_locator("iframe")
    expect(player.locator(".live-numbers")).to_have_text("Generation 40, 5 cells")
    wait_frames(page, 10)
    assert player.locator(".lab-transport").get_attribute("data-state") == "paused"


def test_a_run_pages_snippet_plays_there_too(open_page, blog, site_url):
    snippet = open_page(f"{site_url}runs/soup-42/index.html").locator(".embed").first
    expect(snippet).to_contain_text(f"{site_url}embed/")
    player = blog(snippet.text_content()).frame_locator("iframe")
    expect(player.locator(".live-numbers")).not_to_contain_text("Generation 0,")
    home = f"{site_url}runs/soup-42/index.html"
    expect(player.get_by_role("link")).to_have_attribute("href", home)


def test_it_waits_for_a_reader_who_asks_for_less_motion_and_links_to_its_page(blog, site_url):
    addresses = [f"{link()}&page=runs/soup-42/index.html", f"{link()}&page=../x", link()[:-9]]
    frames = "".join(
        f'<iframe src="{site_url}embed/index.html#{fragment}"></iframe>' for fragment in addresses
    )
    page = blog(frames, reduced_motion="reduce")
    whole, astray, damaged = (page.locator("iframe").nth(i).content_frame for i in range(3))
    whole.locator("canvas").wait_for()
    wait_frames(page, 15)
    expect(whole.locator(".live-numbers")).to_have_text("Generation 0, 1,256 cells")
    expect(whole.get_by_role("link")).to_have_attribute(
        "href", f"{site_url}runs/soup-42/index.html"
    )
    astray.locator("canvas").wait_for()
    expect(astray.get_by_role("link")).to_have_attribute("href", "../lab/index.html")
    expect(damaged.get_by_role("alert")).to_contain_text("damaged")
