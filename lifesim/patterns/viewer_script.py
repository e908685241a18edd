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
    """Yield each `LABEL x y zoom "text"`, for the generations of the last `LABELT` before it."""
    first = last = None
    script = " ".join(SCRIPT.findall("\n".join(comments)))
    for command in _COMMAND.finditer(script):
        if command[0].startswith("LABELT"):
            first = last = None
            if command["last"]:
                first, last = sorted([int(command["first"]), int(command["last"])])
        elif text := one_line((command["text"] or "").replace("\\n", " ")):
            if len(text) > limits.MAX_MARK_TEXT:
                text = text[: limits.MAX_MARK_TEXT - 1] + "…"
            at = round(float(command["x"])), round(float(command["y"]))
            yield label(text, at, first=first, last=last)


def write_label(mark: Mark) -> str:
    """Return the script for a label that came from a file."""
    when = "ALL" if mark.last is None else f"{mark.first} {mark.last} 0"
    x, y = mark.place[0]
    return f'[[ LABELT {when} LABEL {x} {y} 8 "{mark.text}" ]]'
