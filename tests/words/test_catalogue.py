import datetime

import jinja2
import pytest

from lifesim import words
from lifesim.cli import main
from lifesim.drawing.fonts import font_for, text_and_font
from lifesim.errors import LifesimError
from lifesim.publish.config.languages import Languages
from lifesim.words.html import install_i18n
from tests.conftest import program
from tests.helpers import call

POLISH = r"""msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\n"

msgid "{n} cell"
msgid_plural "{n} cells"
msgstr[0] "jedna komórka"
msgstr[1] "{n} komórki"
msgstr[2] "{n} komórek"
"""  # noqa: E501


@pytest.fixture
def speaking(tmp_path):
    def with_files(tag, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.po").write_text(text, "utf-8")
        return words.speaking(Languages(tmp_path)[tag])

    return with_files


def entry(ours, theirs):
    return f'msgid "{ours}"\nmsgstr "{theirs}"\n\n'


def rendered(template):
    install_i18n(templates := jinja2.Environment(autoescape=True))
    return templates.from_string(template)


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("en", "1,234,567 0.3 30.5% a, b and c 3 March 2026"),
        ("de", "1.234.567 0,3 30,5\xa0% a, b und c 3. März 2026"),
        ("es", "1.234.567 0,3 30,5\xa0% a, b y c 3 de marzo de 2026"),
        ("hi", "12,34,567 0.3 30.5% a, b और c 3 मार्च 2026"),
    ],
)
def test_numbers_lists_and_dates(speaking, tag, expected):
    with speaking(tag):
        numbers = words.number(1234567), words.number(0.3, None), words.percent(0.305, 1)
        others = words.joined("abc"), words.date(datetime.date(2026, 3, 3))
    assert " ".join([*numbers, *others]) == expected


def test_a_long_number_keeps_every_digit(speaking):
    with speaking("de"):
        assert words.number(10**40 + 1).replace(".", "") == str(10**40 + 1)


def test_plural_forms_follow_the_file(speaking):
    with speaking("pl", pl=POLISH):
        said = [words.tn("{n} cell", "{n} cells", n) for n in (1, 2, 5, 12, 22)]
    assert said == ["jedna komórka", "2 komórki", "5 komórek", "12 komórek", "22 komórki"]


def test_each_message_comes_from_the_nearest_file(speaking):
    files = {"de_AT": entry("Yes", "Jo"), "de": entry("Yes", "Jawohl") + entry("No", "Nee")}
    with speaking("de-AT", **files):
        assert [words.t(message) for message in ("Yes", "No", "Lab", "Odd")] == [
            "Jo",
            "Nee",
            "Labor",
            "Odd",
        ]
    with speaking("en", en=entry("Lab", "Sandpit")):
        assert words.t("Lab") == "Sandpit"
    assert words.t("Lab") == "Lab"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('\nmsgid "Yes"\nmsgstr "Ja\n', 3),
        ('msgid "Yes"\nmsgstr "a "b" c"\n', 2),
        ('\n\n"stray"\n', 3),
        ("\n" + entry("Soup {seed}", "Soep {zaad}"), 2),
        (entry("{a}Lab{/a}", "{/a}Lab{a}"), 1),
        (POLISH.replace("n==1", "__import__('os')"), 2),
        (POLISH.replace("n==1", "1/n"), 2),
    ],
)
def test_a_broken_file_is_an_error_with_its_line(speaking, text, line):
    with pytest.raises(LifesimError, match=rf"nl\.po:{line}: "):
        speaking("nl", nl=text)


HEADER = r"""msgid ""
msgstr ""
"PO-Revision-Date: 2024-01-02 10:00+0100\n"
"Language: fr\n"
"Content-Type: text/plain; charset=UTF-8\n"

"""
PLAIN = entry("Lab", "Atelié")
IN_CONTEXT = 'msgctxt "dog"\n' + entry("Lab", "Labrador {x}")
ACCEPTED_BY_GETTEXT = {
    "former English": HEADER + PLAIN + '#, fuzzy\n#~| msgid "a"\n#~ msgid "b"\n#~ msgstr "c"\n',
    "seconds": HEADER.replace("10:00", "10:00:33") + PLAIN,
    "any date": HEADER.replace("2024-01-02 10:00+0100", "2024-01-02T10:00:00Z") + PLAIN,
    "language by name": HEADER.replace("fr", "French (France)") + PLAIN,
    "context after": HEADER + PLAIN + IN_CONTEXT,
    "context before": HEADER + IN_CONTEXT + PLAIN,
    "free layout": HEADER + 'msgid"L" "ab" msgstr\n\t"Atelié" # why\n',
    "Latin-1": HEADER.replace("UTF-8", "ISO-8859-1") + PLAIN,
}


@pytest.mark.parametrize("case", ACCEPTED_BY_GETTEXT)
def test_what_gettext_accepts_loads_and_survives_translate(tmp_path, case):
    (tmp_path / "site.toml").write_text("")
    (path := tmp_path / "locale/fr.po").parent.mkdir()
    path.write_text(ACCEPTED_BY_GETTEXT[case], "latin-1" if case == "Latin-1" else "utf-8")
    check = program("msgfmt"), "-c", "-o", tmp_path / "fr.mo", path
    call(*check)
    assert words.load("fr", path.parent).form("Lab") == "Atelié"
    for _ in range(2):
        assert main(["translate", "fr", "--config", str(tmp_path)]) == 0
    call(*check)
    assert words.load("fr", path.parent).form("Lab") == "Atelié"
    assert ("Labrador" in path.read_text("utf-8")) == case.startswith("context")


def test_a_translation_is_text(speaking):
    theirs = entry("{a}Hi{/a} {who}", r"<i>\"{a}{who}{/a} {{7*7} %s")
    template = rendered('{{ t("{a}Hi{/a} {who}", a=tag("a", href="?a&b"), who="<u>") }}')
    with speaking("nl", nl=theirs + entry("{x} left", "<i>{x} % over")):
        assert template.render() == '&lt;i&gt;&#34;<a href="?a&amp;b">&lt;u&gt;</a> {{7*7} %s'
        block = rendered("{% trans x=3 %}{{ x }} left{% endtrans %}")
        assert block.render() == "&lt;i&gt;3 % over"


def test_one_template_serves_every_language(speaking):
    template = rendered("{{ 1256 | n }}")
    with speaking("de"):
        assert template.render() == "1.256"
    assert template.render() == "1,256"


def test_translating_again_loses_no_work(tmp_path, capsys):
    (tmp_path / "site.toml").write_text("")
    (own := tmp_path / "templates/own.html").parent.mkdir()
    path, command = tmp_path / "locale/nl.po", ["translate", "nl", "--config", str(tmp_path)]
    own.write_text(source := "{% trans %}Mine{% endtrans %}")
    assert main(command) == 0
    text = path.read_text("utf-8").replace(entry("Yes", ""), "# why\n" + entry("Yes", "Ja"))
    path.write_text(text.replace('"Mine"\nmsgstr ""', '"Mine"\nmsgstr "Mijn"'), "utf-8")
    for template in ("", "", source):
        own.write_text(template)
        assert main(command) == 0
    languages = Languages(path.parent)
    assert {key: translation.forms for key, translation in languages["nl"].entries.items()} == {
        "Yes": ("Ja",),
        "Mine": ("Mijn",),
    }
    assert "# why" in path.read_text("utf-8")
    (warning,) = languages.warnings()
    lacking, _, ours = warning.replace(",", "").split()[:3]
    assert int(ours) - int(lacking) == 1


@pytest.mark.parametrize("text", ["Generación", "Поколение", "世代", "पीढ़ी", "الجيل"])
def test_no_letter_is_an_empty_box(speaking, text):
    with speaking("qaa", qaa=entry("Generation", text)):
        shown, font = text_and_font(words.later("Generation"), 24)
    assert shown == (text if font_for(text, 24) else "Generation")
    box = bytes(font.getmask("\U0010fffd"))
    assert box not in [bytes(font.getmask(letter)) for letter in shown]
