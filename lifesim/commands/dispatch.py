"""Find the commands, and carry out the one that the flags ask for."""

import os
import sys
from contextlib import nullcontext
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules
from types import ModuleType

from lifesim import __version__, commands
from lifesim.commands.parser import Parser
from lifesim.errors import LifesimError, describe
from lifesim.files import protecting_inputs

BAD_INPUT, FAILED = 2, 1


def _commands_for(arguments: list[str]) -> list[ModuleType]:
    """The command that is named, or else all of them. Loading the others would be slow."""
    names = [found.name for found in iter_modules(commands.__path__)]
    return _commands_among([it for it in arguments[:1] if it in names]) or _commands_among(names)


def _commands_among(names: list[str]) -> list[ModuleType]:
    """The modules here that have `add_flags` and `execute`. A docstring is a command's help."""
    modules = (import_module(f"{commands.__name__}.{name}") for name in names)
    return [module for module in modules if hasattr(module, "execute")]


def carry_out(arguments: list[str] | None, home: str | os.PathLike[str] | None) -> int:
    """Read the flags, run their command, and give the exit code."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = _parser(_commands_for(arguments))
    parser.set_defaults(home=home)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pattern's name may be in any script
    try:
        chosen = parser.parse_args(arguments)
        # A build has its own rule: its output may not overlap its sources.
        with nullcontext() if "run_code" in chosen else protecting_inputs():
            chosen.execute(chosen)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `lifesim run | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (LifesimError, OSError) as error:
        print(describe(error), file=sys.stderr)
        return BAD_INPUT if isinstance(error, LifesimError) else FAILED
    return 0


def _parser(offered: list[ModuleType]) -> Parser:
    parser = Parser(
        prog="lifesim", description="Run Conway's Game of Life, and publish what it does."
    )
    parser.add_argument("--version", action="version", version=f"lifesim {__version__}")
    parser.set_defaults(execute=lambda _: parser.print_help())
    each = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in offered:
        summary = command.__doc__ or ""
        name = command.__name__.rpartition(".")[2]
        flags = each.add_parser(name, help=summary, description=summary)
        command.add_flags(flags)
        flags.set_defaults(execute=command.execute)
    return parser
