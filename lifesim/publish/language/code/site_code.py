"""A site's Python as the build's own process knows it: parsed, but never imported."""

import ast
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from lifesim.errors import LifesimError
from lifesim.files import path_on_disk
from lifesim.jobs.cache import Job
from lifesim.publish.config.front_matter import PageSource
from lifesim.publish.config.mistakes import Place
from lifesim.publish.config.project import Project
from lifesim.publish.config.schema import CodeKeys
from lifesim.publish.config.site_file import Site
from lifesim.publish.language.code.inputs import (
    input_files,
    inputs_digest,
    packages_digest,
    python_files,
)
from lifesim.publish.language.code.worker import call_job


class AuthorFunction(NamedTuple):
    """A public function of one of the author's files."""

    file: str  # below the site file's folder
    name: str
    parameters: frozenset[str]
    inputs: tuple[str, ...] | None  # the `inputs` key beside its `code`, if there is one


class SiteCode:
    """Finds the author's functions, and makes the jobs that call them.

    Unless it has `inputs`, a call's job has the session in its key. So its result is reused only by
    a SiteCode of the same session.
    """

    def __init__(self, project: Project, session: str = "") -> None:
        self.home, self._may_run = project.site_file.parent.resolve(), project.run_code
        self.session = session or uuid4().hex
        self.has_code = False
        self.uses_session = False  # whether a call without `inputs` was made
        self.input_files: set[Path] = set()
        self._digests: dict[tuple[str, ...], tuple[str, str]] = {}

    def check(self, site: Site, pages: Iterable[PageSource]) -> None:
        """Raise, before any work is done, with a line for each file that cannot be used."""
        places = [(str(site.path), site.code)]
        for page in pages:
            key = "code" if page.settings.code else "inputs"
            if page.settings.code or page.settings.inputs is not None:
                places.append((f"{page.path}:{page.mistakes.line_of(Place(), key)}", page.settings))
        mistakes: dict[str, str] = {}
        for place, keys in places:
            try:
                self.functions_in(keys)
            except LifesimError as error:
                mistakes.setdefault(str(error), f"{place}: {error}")
        if mistakes:
            raise LifesimError("\n".join(mistakes.values()))
        if self.has_code:
            _remove_bytecode(python_files(self.home))

    def functions_in(self, keys: CodeKeys) -> list[AuthorFunction]:
        """Return the public functions of a `code` key's file. Raise unless --run-code was given."""
        if not (file := keys.code):
            if keys.inputs is not None:
                raise LifesimError(
                    "inputs belongs beside code, which names the Python that reads them"
                )
            return []
        if not self._may_run:
            raise LifesimError(
                f"{file} is Python, which can do anything that you can; "
                "if you trust it, add --run-code (in Python, run_code=True)"
            )
        self.has_code = True
        path = self._locate(file)
        try:
            tree = ast.parse(path.read_bytes(), file)
        except (SyntaxError, ValueError) as error:
            line, message = getattr(error, "lineno", 0) or 1, getattr(error, "msg", error)
            raise LifesimError(f"{file}:{line}: SyntaxError: {message}") from None
        inputs = None if keys.inputs is None else tuple(keys.inputs)
        self.input_files.update(path.resolve() for path in input_files(self.home, inputs or ()))
        name = path.relative_to(self.home).as_posix()
        return [
            AuthorFunction(name, definition.name, _parameter_names(definition), inputs)
            for definition in _definitions(tree)
            if not definition.name.startswith("_")
        ]

    def job(self, function: AuthorFunction, arguments: object) -> Job[object]:
        """Return the job of one call, given its serialized arguments."""
        inputs = function.inputs
        if inputs is None:
            self.uses_session = True
            version = "", self.session
        else:
            if inputs not in self._digests:
                self._digests[inputs] = inputs_digest(self.home, inputs), packages_digest()
            version = self._digests[inputs]
        return call_job(self.home, function.file, function.name, arguments, inputs, version)

    def _locate(self, file: str) -> Path:
        path = path_on_disk(Path(os.path.normpath(self.home / file)))
        is_inside = "\0" not in file and all(
            spelling.is_relative_to(self.home) for spelling in (path, Path(os.path.realpath(path)))
        )
        if path.suffix != ".py" or not is_inside:
            raise LifesimError(f"code should name a .py file in the site's folder, not {file!r}")
        if not path.is_file():
            raise LifesimError(f"there is no file {file}; the path starts at the site file")
        return path


def _remove_bytecode(files: Iterable[Path]) -> None:
    """Python trusts bytecode by its source's size and date to the second, so it can be stale."""
    for path in files:
        with suppress(OSError):
            Path(cache_from_source(str(path))).unlink()


def _parameter_names(definition: ast.FunctionDef) -> frozenset[str]:
    return frozenset(node.arg for node in (*definition.args.args, *definition.args.kwonlyargs))


def _definitions(node: ast.AST) -> Iterator[ast.FunctionDef]:
    """Yield the module's own functions, with those that stand under an `if` or a `try`."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield child
        elif not isinstance(child, ast.ClassDef | ast.AsyncFunctionDef | ast.expr):
            yield from _definitions(child)
