"""A false claim never passes, and a missing value is never taken for a number."""

import pytest

import lifesim
from lifesim import words
from lifesim.errors import LifesimError
from tests.helpers import text_of

SETUP = """{% set none_found = find(period=3, box=4) %}
{% set undecided = find(period=3, box=13, budget=1) %}
{% set a = run("blinker", size=5, generations=1) %}{% set b = run("pulsar", generations=1) %}
"""
REFUSED = {
    "{{ claim([false, false]) }}": "takes true or false, not [false, false]",
    "{{ claim(3) }}": "takes true or false, not 3",
    "{{ claim(a) }}": "takes true or false, not the run",
    '{{ claim("nan" | float) }}': "no value",
    "{{ claim(true, false) }}": "one condition",
    "{{ claim(none_found) }}": "not the search",
    "{{ claim(not none_found) }}": "neither true nor false",
    "{% if none_found %}{% endif %}": "neither true nor false",
    "{{ claim(undecided.pattern is none) }}": "not decided its pattern",
    '{{ claim(not rewind("garden-of-eden", budget=1).orphan) }}': "not decided its orphan",
    "{{ claim(a.period == b.period) }}": "period has no value",
    "{{ claim(a.period != 3) }}": "period has no value",
    "{{ claim([a.period] == [b.period]) }}": "period has no value",
    "{{ claim(a.period not in [1, 2]) }}": "period has no value",
    "{{ claim(a.period is eq b.period) }}": "period has no value",
    "{% if a.period == b.period %}{% endif %}": "period has no value",
    '{{ claim("nan" | float != 1) }}': "cannot be compared",
    '{{ "nan" | float | n }}': "no value",
    '{{ question("How many?", answer="nan" | float) }}': "must be finite",
}


def test_each_doubtful_claim_fails_at_its_own_line(build_page):
    with pytest.raises(LifesimError) as caught:
        build_page(SETUP + "\n".join(REFUSED))
    said = str(caught.value).splitlines()
    assert len(said) == len(REFUSED)
    for number, (line, reason) in enumerate(zip(said, REFUSED.values(), strict=True), 4):
        assert f"index.md:{number}: " in line
        assert reason in line


def test_a_page_can_still_ask_whether_a_value_is_missing(build_page):
    page = SETUP + "{{ claim(a.period is none and a.period == none) }}"
    page += '{{ claim(none_found.pattern is none and undecided.outcome == "undecided") }}Sound.'
    assert "Sound." in text_of(build_page(page))


def test_a_search_has_no_truth_value_in_python():
    with pytest.raises(LifesimError, match="neither true nor false"):
        bool(lifesim.find(period=3, box=4))


def test_halves_round_as_in_school(build_page):
    values = ["2.5 | n", "0.625 | percent", "2.675 | n(2)", "-2.5 | n", "-0.2 | n", "0.5 | round"]
    values += ["1.00005", "0.001125", "25 | round(-1)"]
    page = build_page(" ; ".join(f"{{{{ {value} }}}}" for value in values))
    assert "3 ; 63% ; 2.68 ; -3 ; 0 ; 1 ; 1.0001 ; 0.00113 ; 30" in text_of(page)
    with words.speaking(words.load("de")):
        assert (words.number(1234.5), words.percent(0.625)[:2]) == ("1.235", "63")


def test_a_minus_sign_is_drawn_left_of_its_digits_in_hebrew(build_page, open_page):
    text = 'השינוי הוא {{ 3 - 10 }} תאים.\n\n{{ table({"שינוי": [-7]}) }}'
    page = open_page(build_page(text, settings='language = "he"').as_uri())
    sign_is_left = """(element) => {
      const text = element.firstChild, at = text.data.indexOf("-7"), range = new Range();
      const left = (index) => {
        range.setStart(text, index);
        range.setEnd(text, index + 1);
        return range.getBoundingClientRect().left;
      };
      return left(at) < left(at + 1);
    }"""
    for selector in ("main p:has-text('-7')", "td.number"):
        assert page.locator(selector).evaluate(sign_is_left)
