"""The command's entry point. It imports almost nothing until it can handle a Ctrl-C."""

import atexit
import gc
import os
import sys

INTERRUPTED = 130  # the exit code that shells use for Ctrl-C


def main(arguments: list[str] | None = None, home: "str | os.PathLike[str] | None" = None) -> int:
    """Carry out a command, and return its exit code.

    A build looks for site.toml in `home`, or else in the current folder and those above it.
    """
    atexit.register(gc.freeze)  # or Python looks through all of Numba for garbage at exit
    interrupts: list[object] = []
    try:
        from lifesim.interrupts import record_ctrl_c

        with record_ctrl_c(interrupts):
            from lifesim.commands.dispatch import run_command

            return run_command(arguments, home)
    except BaseException as error:
        if not (interrupts or isinstance(error, KeyboardInterrupt)):
            raise
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
