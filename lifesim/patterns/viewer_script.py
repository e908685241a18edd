"""LifeViewer's scripts, which stand in a file's comments. We keep only their labels."""

import re
from collections.abc import Iterable, Iterator

from lifesim.core import limits
from lifesim.patterns.marks import Mark, label, one_line

# A script may take several lines. A wiki's [[link]] has no space in it.
SCRIPT = re.compile(r'\[\[(?:\s++(?!\]\])(?:"[^"\n]*"|(?:(?!\]\])\S)++))++\s*+(?:\]\])? *')
_NUMBER = r"-?\d{1,12}(?:\.\d{0,12})?"
_COMMAND = re.compile(
    r'"[^"\n]*"'  # another command's text, in which no word is a command
    r"|\bLABELT\s+(?:ALL|(?P<first>\d{1,12})\s+(?P<last>\d{1,12}))"
    rf"|\bLABEL\s+(?P<x>{_NUMBER})\s+(?P<y>{_NUMBER})(?:\s+(?:{_NUMBER}|FIXED)){{1,4}}"
    r'\s+"(?P<text>[^"\n]*)"'
)


def read_labels(comments: Iterable[str]) -> Iterator[Mark]:
    """Each `LABEL x y zoom "text"`, for the generations of the last `LABELT` before it."""
    first = last = None
    for found in _COMMAND.finditer(" ".join(SCRIPT.findall("\n".join(comments)))):
        if found[0].startswith("LABELT"):
            first, last = sorted(map(int, found.group(1, 2))) if found["last"] else (None, None)
        elif text := one_line((found["text"] or "").replace("\\n", " ")):
            if len(text) > limits.MAX_MARK_TEXT:
                text = text[: limits.MAX_MARK_TEXT - 1] + "…"
            at = round(float(found["x"])), round(float(found["y"]))
            yield label(text, at, first=first, last=last)


def write_label(mark: Mark) -> str:
    """The script for a label that came from a file."""
    when = "ALL" if mark.last is None else f"{mark.first} {mark.last} 0"
    x, y = mark.place[0]
    return f'[[ LABELT {when} LABEL {x} {y} 8 "{mark.text}" ]]'
