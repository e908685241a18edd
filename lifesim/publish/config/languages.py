"""The languages that a site's pages are in."""

from collections.abc import Iterator
from pathlib import Path

from lifesim import words
from lifesim.words.catalogue import BUILT_IN_LOCALES


class Languages(dict[str, words.Language]):
    """Maps a tag to its language, which is loaded from our files and the author's on first use."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __missing__(self, tag: str) -> words.Language:
        language = words.load(tag, self._folder)
        bool(language.entries)  # so that a broken file is an error now, and not inside a template
        return self.setdefault(tag, language)

    def warnings(self) -> Iterator[str]:
        """Yield a warning for each incomplete translation, and each .po file that no page uses."""
        for tag, language in sorted(self.items()):
            is_shipped = any(Path(path).parent == BUILT_IN_LOCALES for path, _ in language.files)
            if language.is_english or is_shipped:
                continue
            from lifesim.words.message_sources import our_messages, untranslated

            if count := len(untranslated(language)):
                yield (
                    f"{count:,} of {len(our_messages()):,} messages have no translation into {tag} "
                    f"and stay English; run `lifesim translate {tag}`, and fill in its file"
                )
        used = {path for language in self.values() for path, _ in language.files}
        for path in sorted(self._folder.glob("*.po")):
            if str(path) not in used and not path.name.startswith("."):
                yield f'{path} is not used; set language = "{path.stem}" for the site or a page'
