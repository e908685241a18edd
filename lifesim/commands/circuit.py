"""`lifesim circuit`, which can also run every setting of the inputs."""

import json
from argparse import ArgumentParser, Namespace

from lifesim.analysis.circuits import truth_table
from lifesim.api.circuit import CircuitRequest
from lifesim.commands import operation
from lifesim.errors import LifesimError


def add_flags(flags: ArgumentParser) -> None:
    """Declare this command's flags."""
    operation.add_flags(flags, CircuitRequest)
    flags.add_argument(
        "--table", action="store_true", help="run every setting, and print the truth table"
    )


def execute(flags: Namespace) -> None:
    """Print a circuit's report, or with --table its truth table."""
    if not flags.table:
        operation.execute(flags, CircuitRequest)
        return
    if flags.inputs or flags.save:
        raise LifesimError("--table runs every setting, so it takes neither --set nor --save")
    rows = truth_table(flags.formula)
    if flags.json:
        table = [row.summary() for row in rows]
        print(json.dumps({"formula": rows[0].formula, "table": table}, indent=2))
        return
    headings = [*rows[0].setting, "output"]
    for line in [headings, *([*map(str, row.setting.values()), str(row.output)] for row in rows)]:
        print("  ".join(map(str.rjust, line, map(len, headings))))
