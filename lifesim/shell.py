"""Words of a command for the user to type on this computer."""

import os
import shlex
from subprocess import list2cmdline


def quote_for_shell(word: object) -> str:
    """The word, quoted as this system's shell needs it."""
    return list2cmdline([str(word)]) if os.name == "nt" else shlex.quote(str(word))
