"""The two scripts of data that static/lookup/ loads on first use."""

import json
from collections.abc import Iterable
from pathlib import PurePosixPath

from lifesim import words
from lifesim.publish.lookup.entries import entries_of, is_glossary


class Index:
    """Each page's share is kept as finished JSON, so an edit costs one page and a join."""

    def __init__(self) -> None:
        self._shares: dict[str, tuple[bytes, bytes]] = {}

    def read(self, path: str, template: str, html: str, is_listed: bool) -> None:
        """Take in a page in the current language. Of unlisted ones, a glossary still defines."""
        language = words.current()
        entries = entries_of(html, path, PurePosixPath(template).stem)
        rows = [
            (entry.kind, entry.anchor, entry.title, entry.text, entry.keywords) for entry in entries
        ]
        defined = [
            entry for entry in entries if entry.definition and (is_listed or is_glossary(path))
        ]
        terms = {
            anchor: term.definition for term in defined for anchor in (term.anchor, *term.aliases)
        }
        self._shares[path] = (
            _json(path, language.tag, rows) if is_listed else b"",
            _json(path, language.tag, language.direction, terms) if terms else b"",
        )

    def files(self) -> dict[str, bytes]:
        """By address. They are scripts, because a page opened from a file can fetch nothing."""
        shares = [self._shares[path] for path in sorted(self._shares)]
        return {
            "static/lookup/index.js": _script(b"lifesimIndex", (share[0] for share in shares)),
            "static/lookup/definitions.js": _script(
                b"lifesimTerms", (share[1] for share in shares)
            ),
        }


def _json(*row: object) -> bytes:
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()


def _script(name: bytes, rows: Iterable[bytes]) -> bytes:
    """The byte order mark overrules a host that serves scripts in another encoding."""
    return b"\xef\xbb\xbfglobalThis.%b = [\n%b\n];\n" % (name, b",\n".join(filter(None, rows)))
