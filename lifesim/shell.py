"""Quote the arguments of a command that the user is to type on this computer."""

import os
import shlex
from subprocess import list2cmdline


def quote_for_shell(word: object) -> str:
    """Return the word, quoted as this system's shell needs it."""
    return list2cmdline([str(word)]) if os.name == "nt" else shlex.quote(str(word))
