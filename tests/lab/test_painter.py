"""The lab's picture when a pixel stands for many cells."""

import random
from collections import Counter

# With paper at 255 and ink at 0, a pixel's first byte tells its shade.
PAINT = """({ cells, view, shrink }) => {
  const colour = (name) => (name === "--paper" ? "#ffffff" : "#000000");
  globalThis.document = {};
  globalThis.getComputedStyle = () => ({ getPropertyValue: colour });
  globalThis.ImageData = function (width, height) {
    Object.assign(this, { width, height, data: new Uint8ClampedArray(4 * width * height) });
  };
  let image;
  const canvas = { getContext: () => ({ putImageData: (data) => (image = data) }) };
  const box = new module.Painter(canvas).paint(drawingOf(cells), view, shrink);
  return { box, inks: [...image.data.filter((_, i) => i % 4 === 0)].map((red) => 255 - red) };
}"""


def test_a_pixel_is_as_dark_as_its_block_is_full(js):
    chance = random.Random(3)
    cells = {(int(chance.gauss(0, 30)), int(chance.gauss(9, 20))) for _ in range(4000)}
    view = {"x": -45.5, "y": -37, "width": 119, "height": 70.2}
    jobs = [{"cells": sorted(cells), "view": view, "shrink": shrink} for shrink in range(1, 8)]
    for job, painted in zip(jobs, js("view/painter.js", PAINT, jobs), strict=True):
        side, (left, top, width, height) = 2 ** job["shrink"], painted["box"].values()
        assert (left, top) == (-46 // side * side, -37 // side * side)
        assert left + width >= 74 and top + height >= 34
        counts = Counter((x // side * side, y // side * side) for x, y in cells)
        full = min(side * side // 2, 512)
        rows, columns = range(top, top + height, side), range(left, left + width, side)
        expected = [counts[x, y] for y in rows for x in columns]
        assert painted["inks"] == [n and int(255 * min(1, 0.5 + n / full / 2)) for n in expected]
