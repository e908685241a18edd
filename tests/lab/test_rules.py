"""The lab under rules in Hensel's notation, against Golly and against Python."""

from itertools import product

from lifesim.core.neighbourhoods import BLOCKS
from lifesim.core.recording import simulate
from lifesim.core.rule import NAMED_ISOTROPIC_RULES, parse_rule
from lifesim.patterns.placement import make_spec
from tests.core.test_rule import SPELLINGS
from tests.helpers import as_set, cropped, golly_after, picture, random_isotropic_rule
from tests.lab.test_plane_engine import play


def test_every_spelling_and_name_gives_python_s_code_and_table(js):
    texts = [*NAMED_ISOTROPIC_RULES, *map(random_isotropic_rule, range(30))]
    texts += [text for spellings in SPELLINGS.values() for text in spellings]
    read = "(text) => [module.ruleCode(text), [...module.parseRule(text).table]]"
    expected = [[str(rule), [*map(rule.lives, BLOCKS)]] for rule in map(parse_rule, texts)]
    assert js("engine/rules.js", read, texts) == expected


def test_a_link_under_a_random_rule_runs_as_in_golly(js, bgolly):
    suffixes = {"plane": "", "wrap": ":T45,35", "dead": ":P45,35"}
    specs = [
        make_spec("soup", "45x35", 0.4, seed, 40, edges, random_isotropic_rule(seed))
        for seed, edges in product(range(5), suffixes)
    ]
    for spec, result in zip(specs, play(js, specs), strict=True):
        run = simulate(spec)
        start = cropped(as_set(run.cells(0)))
        _, expected = golly_after(bgolly, start, f"{spec.rule}{suffixes[spec.edges]}", 40)
        assert cropped({*map(tuple, result["cells"])}) == expected, spec
        for key in ("births", "deaths"):
            assert [counts[key] for counts in result["counts"]] == getattr(run, key).tolist(), spec


def test_why_names_the_neighbourhood(js):
    reasons = {
        "OO. ... ...": "It stays dead: its neighbourhood is 2a, which B2-a leaves out.",
        ".O. ... .O.": "It is born: its neighbourhood is 2i, which B2-a includes.",
        "... .O. ..O": "It survives: its neighbourhood is 1c, which S12 includes.",
        "O.O OOO OOO": "It dies: its neighbourhood is 7e, which S12 leaves out.",
    }
    blocks = [
        [int((x, y) in picture(*rows.split())) for y in range(3) for x in range(3)]
        for rows in reasons
    ]
    why = '(cells) => module.explainCell(cells, parseRule("Just Friends"), "A cell").why'
    said = js("engine/explanation.js", why, blocks)
    assert [text.partition(". ")[2] for text in said] == [*reasons.values()]
