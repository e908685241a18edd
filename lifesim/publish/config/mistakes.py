"""Gather every mistake in a site file or a page, each with its place."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from lifesim.errors import LifesimError, did_you_mean
from lifesim.publish.config.schema import Table
from lifesim.publish.config.toml_files import TOP_ONLY, Keys, key_lines

Model = TypeVar("Model", bound=Table)


class Place(NamedTuple):
    """A table: the top, the nth [[run]] or [[survey]], or a page's [run.NAME]."""

    kind: str = ""
    name: int | str = 0

    def __str__(self) -> str:
        if isinstance(self.name, str):
            return f"[{self.kind}.{self.name}]"
        return f"[[{self.kind}]] {self.name}" if self.kind else "the top of the file"


class Mistakes:
    """The mistakes found so far in one file."""

    def __init__(self, path: Path, toml: str = "", top_keys: Collection[str] = ()) -> None:
        self._path, self._top_keys = path, top_keys
        self._found: dict[str, int] = {}
        self._toml = toml

    @cached_property
    def _lines(self) -> dict[Keys, int]:
        return key_lines(self._toml)

    def __len__(self) -> int:
        return len(self._found)

    def at(self, line: int, message: str) -> None:
        """Note a mistake on a line, or with 0 in the file as a whole."""
        self._found[f"{self._path}{f':{line}' if line else ''}: {message}"] = line

    def line_of(self, place: Place, key: str = "") -> int:
        """Where a key stands, or else its table."""
        table: Keys = place if place.kind else ()
        return self._lines.get((*table, key)) or self._lines.get(table, 0)

    def add(self, place: Place, key: str, message: str) -> None:
        """Note a mistake in a key, or with "" in the table as a whole."""
        self.at(self.line_of(place, key), f"{place}: {message}" if place.kind else message)

    @contextmanager
    def catching(self, place: Place, key: str = "") -> Iterator[None]:
        """Note any bad input in the block, and go on after it."""
        try:
            yield
        except LifesimError as error:
            self.add(place, key, str(error))

    def validated(self, model: type[Model], table: dict[str, Any], place: Place) -> Model:
        """The table without its bad keys, which are noted. The rest can still be checked."""
        try:
            return model.model_validate(table)
        except ValidationError as failure:
            errors = failure.errors()
        for error in errors:
            key = str(error["loc"][0])
            if error["type"] == "extra_forbidden" and place.kind and key in self._top_keys:
                message = f"{key} {TOP_ONLY}"
            elif error["type"] == "extra_forbidden":
                message = f"unknown key {key!r}{did_you_mean(key, model.model_fields)}"
            elif key in ("run", "survey"):
                message = f"start each {key} with {model.HEADER.format(key)}"
            elif error["type"] == "value_error":
                message = f"{key}: {error['ctx']['error']}"
            else:
                wanted = re.sub(r"^(Input|List|String) ", "", error["msg"]).replace("a valid", "a")
                wanted = wanted.replace("a integer", "a whole number")
                message = f"{key} {wanted}, not {error['input']!r:.40}"
            self.add(place, key, message)
        bad = {error["loc"][0] for error in errors}
        return model.model_validate({key: table[key] for key in table if key not in bad})

    def lines(self) -> list[str]:
        """One line for each mistake, in the file's order."""
        return sorted(self._found, key=self._found.__getitem__)
