"""The commands that work on a site. Each loads publish/ only when it runs, as that is slow."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lifesim.english import format_count
from lifesim.errors import LifesimError, format_error
from lifesim.files import expand_path
from lifesim.shell import quote_for_shell

if TYPE_CHECKING:
    from lifesim.publish.api import BuiltSite

_CONFIG_HELP = "the site file (the nearest site.toml)"


def add_build_flags(flags: ArgumentParser) -> None:
    """Declare the flags of `build`."""
    add_serve_flags(flags)
    flags.add_argument("--serve", action="store_true", help="preview it, as `lifesim serve` does")
    flags.set_defaults(serve=False)


def add_serve_flags(flags: ArgumentParser) -> None:
    """Declare the flags of `serve`."""
    flags.set_defaults(serve=True)
    add = flags.add_mutually_exclusive_group().add_argument
    add("folder", nargs="?", type=Path, metavar="DIR", help="the folder that has site.toml")
    add("--config", type=Path, metavar="FILE", help=_CONFIG_HELP)
    add = flags.add_argument
    add("--out", type=Path, metavar="DIR", help="the output folder (site, beside the site file)")
    add("--address", metavar="URL", help="where the site will be hosted, in place of the file's")
    add("--cache", type=Path, metavar="DIR", help="where finished runs are kept (.lifesim-cache)")
    add("--run-code", action="store_true", help="let pages call the site's own Python")
    add("--port", type=int, default=8000, help="for the preview (%(default)s; 0 takes a free one)")


def build_or_serve(flags: Namespace) -> None:
    """Build the site once, or preview it until Ctrl-C."""
    from lifesim.publish.api import build, serve

    options = {
        name: getattr(flags, name) for name in ("out", "cache", "address", "home", "run_code")
    }
    options["config"] = flags.folder or flags.config
    if flags.serve:
        with suppress(KeyboardInterrupt):
            serve(**options, port=flags.port, on_build=_report, on_start=_print_address)
    else:
        built = build(**options, progress=True)
        _report(built)
        print(f"Open {built.out / 'index.html'} in a browser.")


def add_new_flags(flags: ArgumentParser) -> None:
    """Declare the flags of `new`."""
    flags.add_argument("folder", type=Path, metavar="DIR", help="nothing in it is overwritten")


def new(flags: Namespace) -> None:
    """Start a site."""
    from lifesim.publish.starter import write_starter

    for path, is_new in write_starter(expand_path(flags.folder)).items():
        print(f"Wrote {path}" if is_new else f"Kept {path}, which was already there")
    print(f"Put pages in {flags.folder / 'pages'} and patterns in {flags.folder / 'patterns'}.")
    print("Then run:")
    if flags.folder != Path():
        print(f"  cd {quote_for_shell(flags.folder)}")
    print("  lifesim serve")


def add_copy_flags(flags: ArgumentParser) -> None:
    """Declare the flags of `copy`."""
    flags.add_argument(
        "name", nargs="?", metavar="NAME", help="the page; with no name, they are listed"
    )
    flags.add_argument("--config", type=Path, metavar="FILE", help=_CONFIG_HELP)


def copy(flags: Namespace) -> None:
    """Copy a page of the course, or list them."""
    from lifesim.publish import api, course_copy

    if flags.name is None:
        for name, title in course_copy.course_titles().items():
            print(f"{name:<14}{title}")
    else:
        for path in api.copy(flags.name, flags.config, flags.home):
            print(f"Wrote {path}")


def add_translate_flags(flags: ArgumentParser) -> None:
    """Declare the flags of `translate`."""
    flags.add_argument("language", metavar="LANGUAGE", help="its code, such as nl or pt-BR")
    flags.add_argument("--config", type=Path, metavar="FILE", help=_CONFIG_HELP)


def translate(flags: Namespace) -> None:
    """Write or update a translation's file."""
    from lifesim.publish import api

    path, messages, missing = api.translate(flags.language, flags.config, flags.home)
    print(f"Wrote {path}: {messages:,} messages, {missing:,} still to translate")


def _report(built: "BuiltSite | LifesimError | OSError") -> None:
    if isinstance(built, Exception):
        print(format_error(built), file=sys.stderr, flush=True)
        return
    for warning in built.warnings:
        print(f"warning: {warning}", file=sys.stderr, flush=True)
    source = f" from {built.site_file}" if built.site_file.parts[0] == ".." else ""
    print(
        f"Built {format_count(built.pages, 'page')} ({built.size / 1e6:.1f} MB){source} "
        f"in {built.seconds:.1f} s: "
        f"{format_count(built.jobs_done, 'job')} done, {built.jobs_reused:,} from the cache.",
        flush=True,
    )


def _print_address(address: str) -> None:
    print(f"Open {address} (Ctrl-C stops)", flush=True)
