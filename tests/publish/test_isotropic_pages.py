"""A hobbyist's folder: rules in Hensel's notation, and files that we do not run."""

import re

import pytest

import lifesim
from lifesim import LifesimError
from lifesim.publish.config.site_file import read_site
from tests.helpers import commands_on, text_of

GLOB = '[[run]]\npattern = "patterns/*"\ngenerations = 4\n'
NOT_RUN = {
    "b0.rle": ("x = 1, y = 1, rule = B03/S23\no!", "B0"),
    "brain.rle": ("x = 2, y = 1, rule = /2/3\nAB!", "multi-state"),
    "klein.rle": ("x = 1, y = 1, rule = B3/S23:K8*,8\no!", "Klein"),
}


def test_a_site_under_such_a_rule_leaves_out_only_what_we_do_not_run(write, tmp_path, lifesim_says):
    for name, (text, _) in NOT_RUN.items():
        write(f"patterns/{name}", text)
    write("patterns/domino.rle", "x = 2, y = 1, rule = b2cekin_s12\n2o!")
    write("pages/rule.md", '# A rule\n\n{{ rule_table("Just Friends") }}')
    write("site.toml", GLOB + '[[run]]\nrule = "tlife"\nsize = 12\ngenerations = 9\nslug = "t"')

    warnings = dict(
        re.findall(r"(?m)^warning: patterns.(.*) was left out: (.*)", lifesim_says("build"))
    )
    assert warnings.keys() == NOT_RUN.keys()
    assert all(cause in warnings[name] for name, (_, cause) in NOT_RUN.items())
    runs = tmp_path / "site/runs"
    assert {path.name for path in runs.iterdir() if path.is_dir()} == {"domino", "t"}
    assert "B2-a/S12" in text_of(runs / "domino/index.html")
    commands = commands_on(runs / "t/index.html")
    assert {program for program, *_ in commands} == {"lifesim"}
    assert "B3/S2-i34q" in lifesim_says(*commands[0][1:])

    [page] = (tmp_path / "site").glob("**/rule/index.html")
    assert "1e S 2a S 2c B S" in text_of(page)
    [(_, *command)] = commands_on(page)
    lifesim_says(*command)
    assert "\n2a,0,1\n2c,1,1\n" in (tmp_path / command[-1] / "rule-table.csv").read_text()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('[[run]]\npattern = "patterns/b0.rle"', "B0"),
        (GLOB + 'size = 4\nedges = "dead"', "row.rle"),
    ],
)
def test_a_file_named_outright_or_a_bad_table_is_still_an_error(write, table, cause):
    write("patterns/b0.rle", NOT_RUN["b0.rle"][0])
    write("patterns/row.rle", "9o!")
    with pytest.raises(LifesimError, match=cause):
        read_site(write("site.toml", table))


def test_the_table_of_life_is_by_counts_alone():
    entries = [entry for row in lifesim.rule_table().facts for entry in row]
    assert len(entries) == 51
    assert all(
        (entry.birth, entry.survival) == (entry.name[0] == "3", entry.name[0] in "23")
        for entry in entries
    )
