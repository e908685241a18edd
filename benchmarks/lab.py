"""The lab in Chromium: its speed beside Golly's, frames a second, controls' delay, and memory."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import (
    against,
    cases,
    chromium,
    commands_time,
    less_loading,
    lifesim_command,
    sized,
)
from lifesim.core.recording import simulate
from lifesim.core.rule import parse_rule
from lifesim.core.spec import RunSpec
from lifesim.patterns.export import export
from lifesim.patterns.placement import make_spec
from lifesim.publish.config.assets import MODEL, TEMPLATES
from lifesim.publish.config.lab_link import MAX_GENERATIONS, MAX_SIDE, lab_link

SECONDS = sized(5, 0.1)
ROUNDS, FRAME_ROUNDS = sized(10, 1), sized(3, 1)
RACES = {"acorn": sized(5206, 100), "gosper-gun": 10_000}
# It has over 100,000 live cells for as long as it is watched.
CROWD = RunSpec(size=(1280, 1280), edges="plane", generations=MAX_GENERATIONS)
CONTROLS = {
    "zoom in": "#lab-zoom-in",
    "zoom out": "#lab-zoom-out",
    "cancel": ".lab-progress button",
    "jump": "[data-action=end]",
    "new soup": "#lab-new-soup",
}
# Under this rule a soup never settles, so the search for a cycle never ends early.
RESTLESS = parse_rule("B34/S34")

# A whole run as the lab keeps it: counts and a search for a repeat in every generation.
_RUN = """async (fragment) => {
  const [{ Run }, { readLink }] = await Promise.all(
    [import("./engine/run.js"), import("./formats/link.js")]);
  const { setup } = readLink(fragment);
  window.race = () => {
    const run = new Run(setup);
    while (run.known < setup.generations) run.extend();
    return run.countsAt(setup.generations).population;
  };
}"""

_WATCH_FRAMES = """async (seconds) => {
  const generation = () => Number(document.querySelector("#lab-timeline").ariaValueNow);
  const times = [await new Promise(requestAnimationFrame)];
  const first = generation();
  while (times.at(-1) - times[0] < 1000 * seconds) {
    times.push(await new Promise(requestAnimationFrame));
  }
  const elapsed = (times.at(-1) - times[0]) / 1000;
  const longest = Math.max(...times.slice(1).map((time, i) => time - times[i]));
  const cells = Number(document.querySelector("#lab-population").textContent.replaceAll(",", ""));
  return [(times.length - 1) / elapsed, (generation() - first) / elapsed, longest, cells];
}"""

# From the moment the browser got the input to the end of the next frame, so waiting counts too.
_TIME_CLICKS = """() => {
  window.delays = [];
  addEventListener("click", ({ timeStamp }) => requestAnimationFrame(() =>
    setTimeout(() => delays.push(performance.now() - timeStamp))), true);
}"""


def open_lab(browser: Browser, site: Path, spec: RunSpec, extra: str = "") -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(0)
    page.goto(f"{(site / 'lab/index.html').as_uri()}#{lab_link(spec)}{extra}")
    page.wait_for_selector("[data-state=paused]")
    return page


def processor_clock(page: Page) -> Callable[[], float]:
    """Reads the seconds of processor time that the page's thread has had."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def read() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))

    return read


def golly_seconds(path: Path, generations: int) -> float:
    """QuickLife at its best: in one stride, and with nothing counted on the way."""
    before = commands_time()
    stride = ["-m", str(generations), "-i", str(max(1, generations))]
    subprocess.run(["bgolly", "-q", "-q", *stride, str(path)], check=True, capture_output=True)
    return commands_time() - before


def open_modules(browser: Browser) -> Page:
    """A blank page that can import the lab's modules. No request leaves the browser."""
    page, home, modules = browser.new_page(), "http://localhost/", TEMPLATES / "static/lab"
    page.route(home, lambda route: route.fulfill(body="", content_type="text/html"))
    page.route(f"{home}simulation.js", lambda route: route.fulfill(path=MODEL / "simulation.js"))
    page.route(
        f"{home}*/*.js",
        lambda route: route.fulfill(path=modules / route.request.url.removeprefix(home)),
    )
    page.goto(home)
    page.add_script_tag(path=TEMPLATES / "static/words.js")
    return page


def speed(browser: Browser, scratch: Path) -> None:
    for name, generations in cases(RACES.items()):
        spec, path = make_spec(name, edges="plane", generations=generations), scratch / "race.rle"
        path.write_text(export(simulate(replace(spec, generations=0)), 0))
        page = open_modules(browser)
        page.evaluate(_RUN, lab_link(spec))
        clock, ours, golly, loading = processor_clock(page), [], [], []
        for _ in range(ROUNDS):
            started = clock()
            population = page.evaluate("race()")
            ours.append(clock() - started)
            golly.append(golly_seconds(path, generations))
            loading.append(golly_seconds(path, 0))
        theirs = less_loading(min(golly), min(loading))
        print(
            f"{name} to {generations:,} ({population:,} cells): {1000 * min(ours):.0f} ms, bgolly "
            f"{1000 * theirs:.0f} ms: {theirs / min(ours):.2f} of its speed "
            f"({against(theirs / min(ours), 0.25)}); first run in a page {theirs / ours[0]:.2f}"
        )
        page.close()


def frame_rate(browser: Browser, site: Path) -> None:
    """A paused lab takes its turn too: it shows what this browser gives with nothing to do."""
    grid = RunSpec(size=(256, 256), generations=MAX_GENERATIONS)
    views = {
        "paused": (grid, ""),
        "256 x 256": (grid, ""),
        "256 x 256, activity map": (grid, "&view=activity"),
        "a crowd on the plane": (CROWD, "&at=100"),
    }
    watched: dict[str, list[list[float]]] = {view: [] for view in cases(views)}
    for view in [*watched] * FRAME_ROUNDS:
        spec, extra = views[view]
        page = open_lab(browser, site, spec, f"&speed=60{extra}")
        if view != "paused":
            page.click("[data-action=run]")
        clock = processor_clock(page)
        started = clock()
        seen = page.evaluate(_WATCH_FRAMES, SECONDS)
        watched[view].append([*seen, 1000 * (clock() - started) / (SECONDS * seen[0])])
        page.close()
    for view, rounds in watched.items():
        frames, generations, longest, cells, work = zip(*rounds, strict=True)
        print(
            f"{view}: median {statistics.median(frames):.1f} frames/s (target: 60), "
            f"lowest {min(frames):.1f}, {statistics.median(generations):.1f} generations/s, "
            f"longest frame {max(longest):.0f} ms, {statistics.median(work):.1f} ms of processor "
            f"time a frame, {min(cells):,} cells at the end"
        )


def response(browser: Browser, site: Path, title: str, spec: RunSpec) -> None:
    page = open_lab(browser, site, spec)
    page.click("[data-action=end]")
    page.wait_for_selector("progress")
    page.evaluate(_TIME_CLICKS)
    delays: dict[str, list[float]] = {name: [] for name in CONTROLS}
    for name in ["zoom in", "zoom out", "cancel", "jump", "new soup", "jump"] * ROUNDS:
        page.click(CONTROLS[name])
        page.wait_for_function("delays.length > 0")
        delays[name].append(page.evaluate("delays.pop()"))
        page.wait_for_timeout(sized(300, 0))  # long enough for the jump to be at full work again
    for name, times in delays.items():
        print(
            f"{title}, in a jump, {name}: median {statistics.median(times):.0f} ms, "
            f"slowest {max(times):.0f} ms (target: 100 ms)"
        )
    page.close()


def memory(browser: Browser, site: Path, side: int, generations: int) -> None:
    page = open_lab(browser, site, RunSpec(size=(side, side), rule=RESTLESS, generations=0))
    devtools = page.context.new_cdp_session(page)
    sizes, seconds = [], 0.0
    for stop in (generations * quarter // 4 for quarter in range(1, 5)):
        page.fill("#lab-generations", str(stop))
        page.keyboard.press("Enter")
        started = time.perf_counter()
        page.click("[data-action=end]")
        page.wait_for_selector("[data-state=paused]")
        seconds += time.perf_counter() - started
        devtools.send("HeapProfiler.collectGarbage")
        heap = devtools.send("Runtime.getHeapUsage")
        sizes.append(f"{(heap['usedSize'] + heap['backingStorageSize']) / 1e6:.0f} MB at {stop:,}")
    print(
        f"{side} x {side}, {RESTLESS}, {page.text_content('#lab-verdict')}: "
        f"{generations / seconds:,.0f} generations/s; memory {', '.join(sizes)}"
    )
    page.close()


def build_site(folder: Path, site: Path) -> None:
    """Build the smallest site there is. Its lab is the same as any other's."""
    (folder / "site.toml").write_text("exercises = false\nsource = false\n")
    (folder / "pages").mkdir()
    (folder / "pages/index.md").write_text("# Benchmark\n")
    lifesim_command("build", "--out", site, folder=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="a built site; without it, one is built")
    parser.add_argument("--generations", type=int, default=12_000, help="of the 512 x 512 run")
    parser.add_argument("--quick", action="store_true", help="run at a tiny size, as a check")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = (options.site or Path(scratch) / "site").resolve()
        if not options.site:
            build_site(Path(scratch), site)
        browser = playwright.chromium.launch(executable_path=chromium())
        print(f"Chromium {browser.version}, headless")
        speed(browser, Path(scratch))
        frame_rate(browser, site)
        largest_grid = replace(CROWD, size=(MAX_SIDE, MAX_SIDE), edges="wrap")
        for title, spec in cases([("512 x 512", largest_grid), ("a crowd on the plane", CROWD)]):
            response(browser, site, title, spec)
        long_runs = [(64, sized(MAX_GENERATIONS, 8)), (MAX_SIDE, options.generations)]
        for side, generations in cases(long_runs):
            memory(browser, site, side, generations)


if __name__ == "__main__":
    main()
