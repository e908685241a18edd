"""Remove an author's `<!-- private notes -->` from the values in a site file or front matter."""

import re
from pathlib import Path
from typing import Any

from lifesim.errors import LifesimError

# Code is matched too, so that a note inside it is skipped, and stays as an example.
_CODE_OR_NOTE = re.compile(
    r"^[ \t]*(?P<fence>```+|~~~+)[^`\n]*\n.*?^[ \t]*(?P=fence)"
    r"|\\[\\`]|(?P<ticks>`++)(?:(?:(?!\n[ \t]*\n).)+?(?<!`)(?P=ticks)(?!`))?"
    r"|(?P<note><!--.*?(?P<end>-->|\Z))",
    re.S | re.M,
)


def remove_notes(value: Any, toml: str, path: Path) -> Any:
    """Return a parsed value with no notes in its text. `toml` and `path` locate a mistake."""

    def replacement(found: re.Match[str]) -> str:
        if not found["note"]:
            return found[0]
        if found["end"]:
            return ""
        position = toml.rfind(found["note"].partition("\n")[0])
        if position < 0:  # the note was typed with escapes
            position = toml.rfind("<!--")
        line = toml.count("\n", 0, position) + 1
        raise LifesimError(f"{path}:{line}: this <!-- note never ends; close it with -->")

    if isinstance(value, dict):
        return {
            remove_notes(key, toml, path): remove_notes(item, toml, path)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [remove_notes(item, toml, path) for item in value]
    if isinstance(value, str) and "<!--" in value:
        return _CODE_OR_NOTE.sub(replacement, value)
    return value
