"""A mistake is reported on its own line, however the TOML is spelt."""

import re

import pytest

from lifesim.errors import LifesimError
from lifesim.publish.config.site_file import read_site
from lifesim.publish.config.toml_files import key_lines


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("[[run]]\nseed = 1\n[[run]]\n\nseed = -1", 5),
        ('[[run]]\nnotes = """é\n[[run]]\nseed = 1\n"""\nseed = -1', 6),
        ('[["run"]]\n\n"s\\u0065ed" = -1', 3),
        ("run = [\n  { seed = 1 },  # { seed = 2 },\n  { seed = -1 },\n]", 3),
        ("[[run]]\n[[run]]\nsize = 9\n[run.seed]\nfrom = 1", 4),
        ("[[run]]\nsize = 9\nseed.from = 1", 3),
    ],
)
def test_the_line_of_a_bad_seed(text, line, write):
    with pytest.raises(LifesimError, match=re.escape(f"site.toml:{line}: [[run]]") + r" \d: seed"):
        read_site(write("site.toml", text))


def test_every_key_of_a_long_file_has_its_line():
    lines = key_lines("[[run]]\nseed = 1\n" * 2000)
    assert [lines["run", n + 1, "seed"] for n in range(2000)] == list(range(2, 4001, 2))
