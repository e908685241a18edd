"""The examples in CONTRIBUTING.md work, in a copy of lifesim, with no other change."""

import re
import shutil
from pathlib import Path

from tests.helpers import ROOT, commands_on, python, text_of

PAGE = """{{ tally(run("blinker", generations=6), every=3) }}

{% set weight = weigh("r-pentomino", after=2) %}
It weighs {{ weight.cells }}, or doubled {{ doubled(weight.cells) }}.

{{ reproduce(weight) }}
"""
SCRIPT = """
import sys
sys.path.insert(0, "copy")
import lifesim
from lifesim.cli import main

print(lifesim.tally(lifesim.run("block", generations=6), every=2).facts)
print(lifesim.weigh("r-pentomino", after=1).cells)
lifesim.build()
assert main(["weigh", "r-pentomino", "--after", "2"]) == 0
assert main(["draw", "tally", "--pattern blinker --generations 6", "--every=3", "--out=t.csv"]) == 0
"""


def test_an_operation_a_figure_and_a_page_function_can_be_added(write):
    manual = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    operation, figure, template, function = re.findall("(?s)```(?:python|html)\n(.*?)```", manual)
    for folder in ("lifesim", "templates"):
        shutil.copytree(ROOT / folder, Path("copy", folder))
    for name in ("LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, "copy")
    write("copy/lifesim/api/weigh.py", operation)
    listing = Path("copy/lifesim/api/__init__.py")
    listing.write_text(
        listing.read_text().replace("OPERATIONS = {", 'OPERATIONS = {"weigh": "weigh",')
    )
    write("copy/lifesim/figures/tally.py", figure)
    write("copy/templates/figures/tally.html", template)
    with Path("copy/lifesim/publish/language/functions/text.py").open("a") as module:
        module.write(function)
    write("site.toml", "exercises = false\nsource = false")
    write("pages/index.md", PAGE)

    assert python("-c", SCRIPT).stdout == "16\n6\ncells: 7\nWrote t.csv\n"
    assert Path("t.csv").read_text() == "cells\n3\n3\n3\n"
    page = Path("site/index.html")
    assert "9 in all" in text_of(page)
    assert "It weighs 7, or doubled 14." in text_of(page)
    draw, weigh = commands_on(page)
    assert (draw[:3], draw[4:6]) == (["lifesim", "draw", "tally"], ["--every", "3"])
    assert weigh == ["lifesim", "weigh", "r-pentomino", "--after", "2"]
