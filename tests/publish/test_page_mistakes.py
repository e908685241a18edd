"""Every mistake in a page is reported at once, with its file and line."""

import re
from pathlib import Path

FRONT_MATTER = """+++
[run.thin]
size = 12
generations = 3
[run.line]
pattern = "blinker"
size = 5
generations = 4
[run.bad]
generatons = 5
+++
"""
IN_THE_TEXT = {
    "{{ thn.period }}": "unknown name 'thn'; did you mean 'thin'?",
    "{{ thin.perod }}": "the run thin has no 'perod'; did you mean 'period'?",
    "It is {{ thin.period }}.": "period has no value: the run thin has no repeat within 3 gen",
    "{{ thin.cycle_start + 1 }}": "cycle_start has no value",
    "{{ thin.period | n }}": "period has no value",
    '{{ still(line, caption="After " ~ thin.period) }}': "no repeat within 3",
    "{{ claim(line.period == 3) }}": "claim(line.period == 3) is false: line.period is 2",
    "{{ claim(line.population[1] > line.size) }}": "line.population[1] is 3, line.size is 5",
    "{{ claim(thin.period == 2) }}": "period has no value",
    '{{ claim("line.period == 3") }}': "a claim in quotes is only text",
    "{{ claim(line.period = 2) }}": "to compare two things, write ==",
    "{{ line.population(3) }}": "as in population[3]",
    '{{ run(cells="O O O") }}': "and no spaces",
    "![a](Class Board.png)": "(<Class Board.png>)",
    "{{ claim(nothing) }}": "unknown name 'nothing'",
    "{{ line.population[9] }}": "there is no generation 9; the run ends at 4",
    "{{ line.census.blinkr }}": "did you mean 'blinker'?",
    '{{ film(line, captoin="x") }}': "film has no option 'captoin'; did you mean 'caption'?",
    '{{ film("line") }}': "film: run should be a run, not 'line'",
    "{{ film(line, speed=true) }}": "film: speed should be a number, not true",
    "{{ chart(line, 5) }}": "chart: each part of runs should be a run, not 5",
    "{{ beside(line) }}": "should be a figure or a question or a list in [brackets], not the run",
    '{{ listing("stop") }}': "function should be one of 'step', 'observe', 'soup' or 'draw', not",
    '{{ circuit("a", {"a": "x"}) }}': "each part of inputs should be a whole number, not 'x'",
    '{{ timelapse("glider", frams=3) }}': "no option 'frams'; did you mean 'frames'?",
    '{{ run("eater") }}': "did you mean 'eater-1'?",
    "{{ len(line.population) }}": "for len(x), write x | length",
    "{{ round(1.25, 1) }}": "for round(x), write x | round(1)",
    "{{ [it.period for it in [line]] }}": 'write rows | map(attribute="name")',
    "{{ [line].period }}": 'or all with | map(attribute="period")',
    "{{ thin.objects }}": "within 3 generations; give it more generations",
    '{{ run(pattern("2o!"), generations=1) }}': "the run of a pattern of 2 cells in [0, 0, 2, 1]",
    "{{ film() }}": "film needs its run",
    "{{ cards(thin) }}": "the run thin is a soup",
    '{{ library("rake") }}': "no family 'rake'; did you mean 'rakes'?",
    "{{ film }}": "film is a function",
    "{{ flim(line) }}": "did you mean 'film'?",
    "{{ line }}": "the run line cannot be printed",
    "{{ still(line, 5) }}": "the run stops at generation 4",
    '{{ strip(line, ["a"]) }}': "should be a whole number",
    '{{ question("?", answer=thin.period) }}': "no repeat within 3",
    '{{ question("?", answer=line.period, choices=[1, 3]) }}': "the answer, 2, must be just one",
    '{{ challenge("?") }}': "a challenge needs a goal",
    '{{ challenge("?", still_life=true, dies_by=3) }}': "still_life rules out dies_by",
    "{{ line.period + }}": "cannot read this",
    "{{ film(line, caption=“x”) }}": "straight quotes",
    "{{ 3 | countd }}": "there is no filter 'countd'; did you mean 'counted'?",
    "{% if line.perod %}a{% endif %}": "has no 'perod'",
    "{% set lost = line.perod %}{{ lost }} {{ bad.period }} {{ film(bad) }}": "has no 'perod'",
    '{{ run("glidr") }}': "did you mean 'glider'?",
    "{{ film.__globals__ }}": "unsafe",
    "{{ line.spec }}": "has no 'spec'",
    '{{ line.population.tofile("x") }}': "tofile",
    "{{ 9 ** (9 ** 9) }}": "too large",
    r"$\frac{1$": "cannot read the TeX",
    r"$\alpa$": r"unknown TeX command \alpa",
    "[a](othr.md)": "broken link: othr.md; did you mean 'other.md'?",
    "[a](other.md#hedding)": "did you mean '#heading'?",
    "[a](www.example.org)": "starts with https://",
    "[a](later.md)": "that page is a draft",
    "![a](../photo.png)": "only the files in pages/ and patterns/ are published",
}
OTHER_PAGES = {
    "yaml": ("---\ntitle: Hi\n---\n", ':1: front matter is TOML, not YAML: .* title = "Hi"'),
    "open": ('\n+++\ntitle = "a"\n', ":2: the front matter never ends"),
    "toml": ("+++\n\ntitle = Hi\n+++\n", ":3: this is not valid TOML.*straight quotes"),
    "late": ("+++\n[run.a]\norder = 2\n+++\n", r":3: \[run.a\]: order belongs at the top"),
    "name": ("+++\n[run.my-run]\n+++\n", ":2: .* call it my_run"),
    "list": ("+++\n[[run]]\nseed = 1\n+++\n", r":2: start each run with \[run.NAME\]"),
    "slug": ('+++\n[run]\na = "nope"\n+++\n', ":3: .* no run with the slug 'nope'"),
    "flip": ("+++\n[run.a]\nflip = [99, 0]\n+++\n", ":3: .* cannot flip the cell 99,0"),
    "shot": ("+++\n[run.a]\n\nspeed = 0\n+++\n", ":4: .* speed must be"),
    "block": ("a\n\n{% for x in [1] %}\nb", r":\d: cannot read this: Unexpected end"),
    "unclosed": ("a\n\n{{ 1 +\n\nb c", ":3: the {{ here never ends"),
    "include": ('\n{% include "/etc/hostname" %}', ":2: a page cannot include"),
    "lab": ("Hello", ": the site has another page at lab/index.html"),
}


def test_all_the_mistakes_of_all_pages_come_at_once(write, tmp_path, lifesim_says):
    write("site.toml", "exercises = false")
    write("pages/a.md", FRONT_MATTER + "\n\n".join(IN_THE_TEXT))
    write("pages/other.md", "## Heading\n\n[Not at fault](yaml.md)")
    write("pages/later.md", "+++\ndraft = true\n+++")
    for name, (text, _) in OTHER_PAGES.items():
        write(f"pages/{name}.md", text)
    said = re.findall("(?m)^error: (.*)", lifesim_says("build", code=2))
    assert not (tmp_path / "site").exists()

    first = FRONT_MATTER.count("\n") + 1
    expected = {first + 2 * n: cause for n, cause in enumerate(IN_THE_TEXT.values())}
    expected[10] = "[run.bad]: unknown key 'generatons'; did you mean 'generations'?"
    of_a = [re.fullmatch(r"pages.a\.md:(\d+): (.*)", line) for line in said]
    found = {int(match[1]): match[2] for match in of_a if match}
    assert {at: found.get(at) for at in expected if expected[at] not in found.get(at, "")} == {}
    for name, (_, pattern) in OTHER_PAGES.items():
        [line] = [message for message in said if message.startswith(str(Path(f"pages/{name}.md")))]
        assert re.search(pattern, line)
    assert len(said) == len(expected) + len(OTHER_PAGES)
