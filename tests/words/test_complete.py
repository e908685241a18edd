"""The languages that ship. docs/languages.md says how to bring their files up to date."""

import pytest

from lifesim import words
from lifesim.words.catalogue import BUILT_IN_LOCALES
from lifesim.words.message_sources import our_messages, untranslated
from lifesim.words.po_files import forms_of, placeholder_names

pytestmark = pytest.mark.parametrize(
    "tag", sorted(path.stem for path in BUILT_IN_LOCALES.glob("*.po"))
)


def test_every_message_is_translated(tag):
    lacking = untranslated(words.load(tag))
    assert not lacking, "\n".join([f"{tag}.po lacks:", *lacking])


def test_a_translation_has_its_messages_places(tag):
    entries = words.load(tag).entries
    ours = [forms_of(message.id) for message in our_messages() if message.id]
    both = [(forms, entries[forms[0]].forms) for forms in ours if forms[0] in entries]
    assert len(both) > 500
    assert [
        pair for pair in both if placeholder_names(pair[0][-1:]) != placeholder_names(pair[1][-1:])
    ] == []
    assert [
        pair
        for pair in both
        if placeholder_names(pair[0]) - {"n"} != placeholder_names(pair[1][:1]) - {"n"}
    ] == []
    assert [pair for pair in both if len(pair[0]) != len(pair[1])] == []
