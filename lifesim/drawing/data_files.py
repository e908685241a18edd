"""Numbers as the CSV and JSON files that stand beside the figures."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from io import StringIO
from itertools import chain
from typing import Any


def csv_file(
    header: Sequence[str], rows: Iterable[Sequence[object]], quoted: bool = False
) -> bytes:
    """A CSV file. If it is `quoted`, all its text is in quotes."""
    quoting: Any = csv.QUOTE_NONNUMERIC if quoted else csv.QUOTE_MINIMAL
    writer = csv.writer(file := StringIO(), lineterminator="\n", quoting=quoting)
    writer.writerows(chain([header], rows))
    return file.getvalue().encode()


def escape_csv_text(cell: str) -> str:
    """A user's text, with an apostrophe before it if it would be read as a formula or a number."""
    is_taken = re.fullmatch(
        r"[-=+@'\u2212].*|[\d\s.,/:_eE+-]*|\d{4}-.*|nan|inf(inity)?", cell, re.I | re.S
    )
    return f"'{cell}" if is_taken else cell


def json_file(value: object) -> bytes:
    """A JSON file, laid out as `--json` prints it."""
    return (json.dumps(value, indent=2) + "\n").encode()
