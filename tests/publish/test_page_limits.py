"""No page ends in a traceback, runs for ever, or is answered in Python's words."""

import re
from pathlib import Path

import pytest

from lifesim.errors import LifesimError
from lifesim.publish.config.mistakes import Mistakes
from lifesim.publish.language.evaluate.sandbox import Sandbox
from lifesim.publish.language.inserts import Inserts


def expanded(text):
    inserts, mistakes = Inserts(), Mistakes(Path("a.md"))
    names = {"population": list(range(1000))}
    return inserts.plain(Sandbox(inserts, mistakes).evaluate(text, names)), mistakes.lines()


def repeated(first, then, times=99):
    loop = f"{{% for i in range({times}) %}}{{% set s.a = {then} %}}{{% endfor %}}"
    return f"{{% set s = namespace(a={first}) %}}{loop}{{{{ s.a }}}}"


def nested(loops, body="a"):
    return "{% for a in [1] %}" * loops + body + "{% endfor %}" * loops


def branches(elifs, last="a"):
    return "{% if 0 %}" + "{% elif 0 %}" * elifs + "{% else %}" + last + "{% endif %}"


def short(text):
    return text[-50:]


PRINTS = {
    "{{ 2**3**2 }} {{ (2**3)**2 }}": "512 64",
    "{{ -2**2 }} {{ (-2)**2 }} {{ -(-2)**2 }} {{ 2**-1 }} {{ -2 | abs }}": "-4 4 -4 0.5 2",
    "{{ (2 * 10) | n(1) }}": "20.0",
    'cell{{ "s" if 1 > 1 }}': "cell",
    "{{ missing | default(3) }} {{ missing is defined }}": "3 false",
    '{{ "%03d" % 7 }} {{ "{:.2f}".format(1) }} {{ "-".join(["a", "b"]) }}': "007 1.00 a-b",
    '{{ population | select("odd") | map("abs") | sum }}': "250,000",
    "{% for g in range(1, 1001) if population[:g] | max > 998 %}{{ g }}{% endfor %}": "1,000",
    "{{ " + "(" * 20 + "1" + ")" * 20 + " }}": "1",
    nested(15, branches(500)): "a",
    nested(16, "{{ " + "1 + " * 59 + "1 }}"): "60",
    "{% macro f(n) %}{% if n %}a{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(49) }}": "a" * 49,
    repeated('""', 's.a ~ "a"', times=2000): "a" * 2000,
    "{% set a = [] %}{% for i in range(10**5) %}{% set _ = a.append([i, population]) %}"
    "{% endfor %}{{ a | length }}": "100,000",
    "{% set a = [missing, 1] %}{{ a[1] }}": "1",
}
TOO_LARGE = [
    '"a" * 10**10',
    "[[1] * 1000] * 10**6",
    '"%999999999d" % 1',
    '"%*d" % (10**9, 1)',
    '"{:{}}".format(1, 10**9)',
    '"{:{}{}}".format(1, 99999, 99999)',
    '"%999999999d".encode() % 1',
    '"%.999999999f" | format(1)',
    '"a" | center(10**9)',
    '["a"] | map("center", 10**9) | list',
    '"a" | indent(10**9)',
    '"a".zfill(10**9)',
    'population | join("a" * 10**6)',
    '("a" * 10**6).join(["b"] * 1000)',
    '("a" * 10**5) | replace("a", "b" * 10**5)',
    '("a" * 10**5).replace("", "b" * 10**5)',
    "[1] | batch(10**9, 0) | list",
    "9 ** 9 ** 9",
    "2.0 ** 9999",
    "1e999",
]
REFUSED = {
    **{f"{{{{ {expression} }}}}": "too large" for expression in TOO_LARGE},
    '{{ film(a, caption="a", caption="b") }}': "caption is given twice",
    "{{ 1 | n(places=1, places=2) }}": "places is given twice",
    '{{ dict(a=1, **{"a": 2}) }}': "a is given twice",
    '{{ {"a": 1, "a": 2} }}': "a is given twice",
    "{% macro f(a, a) %}{% endmacro %}": "a is given twice",
    "{{ dict(__debug__=1) }}": "no option '__debug__'",
    branches(5000): "an if can have 500 elifs",
    branches(300, branches(300, "b")): "an if can have 500 elifs",
    "{% with a, b = 1 %}{% endwith %}": "the names on the left",
    "{% with a = 1 + none %}{% endwith %}": "no value",
    "{% with a = 1 < 'a' %}{% endwith %}": "compares two numbers",
    "{% set population.a = 1 %}": "only a namespace()",
    "{% set population.a %}b{% endset %}": "only a namespace()",
    "{% for a in range(10**5) %}" + "a" * 1000 + "{% endfor %}": "limited to 8,000,000 characters",
    nested(21): "tags can nest 16 deep",
    "{{ " + "[" * 900 + "]" * 900 + " }}": "brackets can nest 20 deep",
    "{{ " + "1 + " * 900 + "1 }}": "can chain 60 operations",
    "{{ " + "-" * 2000 + "1 }}": "can chain 60 operations",
    "{{ " + "9" * 5000 + " }}": "too many digits",
    "{{ 1.5 | n(10**9) }}": "1,000 places",
    '{{ 1.5 | percent("999999999") }}': "a whole number of places",
    "{{ range(10**9) }}": "a range can have 100,000 numbers",
    "{% for a in range(10**5) %}{% for b in range(10**5) %}{% endfor %}{% endfor %}": "steps",
    "{% for a in range(10**5) %}{% set b = range(10**5) | sum %}{% endfor %}": "steps",
    '{% for a in range(9) %}{{ "a" * 10**6 }}{% endfor %}': "limited to 8,000,000 characters",
    "{% macro f() %}{{ f() }}{{ f() }}{% endmacro %}{{ f() }}": "50 deep",
    "{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}": "50 deep",
    "{% set a = [] %}{% set _ = a.append(a) %}{{ a }}": "lists can nest 50 deep",
    repeated('"a" * 1000', "s.a ~ s.a"): "too large",
    repeated('"a"', "s.a + s.a"): "too large",
    repeated('"a" * 1000', "[s.a, s.a]", times=16): "too large",
    repeated('"a" * 10**6', "(s.a, s.a)", times=6): "too large",
    repeated("1", "[s.a, s.a]", times=40).replace("{{ s.a }}", "{{ s.a == 1 }}"): "too large",
    "{% for a in range(10**5) %}{% set b = population.count(1) %}{% endfor %}": "steps",
    "{% for a in range(10**5) %}{% set b = [" + "a, " * 500 + "] %}{% endfor %}": "steps",
    "{{ ([population] * 1000 + [[]] * 10**5) | sum(start=[]) }}": "steps",
    repeated("3", "s.a * s.a"): "too large",
    "{{ 2 * 10 | n }}": "as in (a * b) | n",
    "{{ 1 / 0 }}": "cannot divide by zero",
    "{{ (-8) ** 0.5 }}": "a negative number has no such power",
    '{{ 1 + "a" }}': "+ cannot work with 1 and 'a'",
    '{{ "a" | round }}': "the filter round cannot work with 'a'",
    "{{ lipsum() }}": "unknown name 'lipsum'",
}
PYTHONS_WORDS = re.compile(
    r"object|operand|argument|positional|instance|attribute |iterable|callable|hashable|Error"
    r"|'(int|str|float|list|dict)'|NoneType|Written|Markup|<\w|do_|sync_|safe_|__|0x"
)
VALUES = ("1", '"a"', '[1, "a"]', '{"a": 1}', "none", "range")


@pytest.mark.parametrize("text", PRINTS, ids=short)
def test_a_page_within_the_limits_prints_the_right_value(text):
    assert expanded(text) == (PRINTS[text], [])


@pytest.mark.parametrize("text", REFUSED, ids=short)
def test_a_page_is_refused_once_and_with_its_line(text):
    [mistake] = expanded(f"Text\n\n{text}")[1]
    assert mistake.startswith("a.md:3: ")
    assert REFUSED[text] in mistake


def test_random_picks_the_same_on_every_build():
    text = "{{ population | random }} {{ population | random }}"
    assert expanded(text) == expanded(text)
    assert len({*expanded(text)[0].split()}) == 2


def test_no_message_is_in_pythons_words():
    filters = Sandbox(Inserts(), Mistakes(Path())).filters
    signs = ("+", "-", "*", "/", "%", "**", "<", "in")
    uses = [f"{a} | {name}" for name in filters for a in ("1", '"a"', '[1, "a"]')]
    uses += [f'"a" | {name}(range, 0)' for name in filters]
    uses += [f"{a} {sign} {b}" for a in VALUES[:3] for sign in signs for b in VALUES]
    forms = ("-X", "X()", "X[1:]", "X[[]]", "X.a", "{X: 1}", "range(*X)", '"a".split(X)')
    uses += [form.replace("X", value) for form in forms for value in VALUES]
    said = expanded("\n".join(f"{{{{ {use} }}}}" for use in uses))[1]
    assert len(said) > len(uses) / 2
    assert [line for line in said if PYTHONS_WORDS.search(line)] == []


def test_a_page_calls_for_only_so_many_figures(write, lifesim_says):
    write("site.toml", "exercises = false\narticle = false")
    write("pages/a.md", '{% for a in range(1001) %}\n{{ reproduce("ls") }}\n{% endfor %}')
    assert "a.md:2: a page is limited to 1,000 figures" in lifesim_says("build", code=2)


@pytest.mark.parametrize(
    "expression",
    [
        'on_screen("a").data.text.page.source.path.read_text()',
        'on_screen("a")["data"]',
        'on_screen("a") | attr("data")',
        '"{0.data}".format(page_break())',
        "range.func",
    ],
)
def test_a_page_reaches_no_attribute_of_our_own_objects(build_page, expression):
    with pytest.raises(LifesimError, match="is unsafe"):
        build_page(f"{{{{ {expression} }}}}")


@pytest.mark.parametrize(
    "expression",
    [
        "step([[1] * 999] * 999, 10**5)",
        'step([[1, 1, 1]] * 3, 10**5, edges="plane")',
        "run(size=512, density=0, generations=10**5).cells(1)",
        "run(size=512, density=0, generations=10**5).activity",
    ],
)
def test_stepping_cells_is_charged_for(build_page, expression):
    with pytest.raises(LifesimError, match="limited to 1,000,000 steps"):
        build_page(f"{{% set cells = {expression} %}}")


def test_a_loop_pays_for_a_long_series_only_once(build_page):
    loop = "{% for at in range(10**4) %}{{ claim(long.population[at] == 0) }}{% endfor %}"
    build_page(f"{{% set long = run(size=8, density=0, generations=10**5) %}}{loop}")
