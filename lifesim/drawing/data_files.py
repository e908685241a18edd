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
    """Return a CSV file's bytes. If it is `quoted`, all its text is in quotes."""
    quoting: Any = csv.QUOTE_NONNUMERIC if quoted else csv.QUOTE_MINIMAL
    file = StringIO()
    writer = csv.writer(file, lineterminator="\n", quoting=quoting)
    writer.writerows(chain([header], rows))
    return file.getvalue().encode()


def escape_csv_text(cell: str) -> str:
    """Put an apostrophe before a user's text if it would be read as a formula or a number."""
    is_ambiguous = re.fullmatch(
        r"[-=+@'\u2212].*|[\d\s.,/:_eE+-]*|\d{4}-.*|nan|inf(inity)?", cell, re.I | re.S
    )
    return f"'{cell}" if is_ambiguous else cell


def json_file(value: object) -> bytes:
    """Return a JSON file's bytes, laid out as `--json` prints it."""
    return (json.dumps(value, indent=2) + "\n").encode()
