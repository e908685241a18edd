"""Collect every mistake in a site file or a page, each with its line."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from lifesim.errors import LifesimError, did_you_mean
from lifesim.publish.config.schema import TomlTable
from lifesim.publish.config.toml_files import BELONGS_AT_TOP, Keys, key_lines

Model = TypeVar("Model", bound=TomlTable)


class Place(NamedTuple):
    """Identifies a TOML table: the top level, the nth [[run]] or [[survey]], or [run.NAME]."""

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
        self._line_of_message: dict[str, int] = {}
        self._toml = toml

    @cached_property
    def _key_lines(self) -> dict[Keys, int]:
        return key_lines(self._toml)

    def __len__(self) -> int:
        return len(self._line_of_message)

    def add_at_line(self, line: int, message: str) -> None:
        """Record a mistake on a line. Line 0 stands for the file as a whole."""
        where = f"{self._path}:{line}" if line else self._path
        self._line_of_message[f"{where}: {message}"] = line

    def line_of(self, place: Place, key: str = "") -> int:
        """Return the line of a key, or else of its table, or else 0."""
        table: Keys = place if place.kind else ()
        return self._key_lines.get((*table, key)) or self._key_lines.get(table, 0)

    def add(self, place: Place, key: str, message: str) -> None:
        """Record a mistake in a key. The key "" stands for the table as a whole."""
        self.add_at_line(self.line_of(place, key), f"{place}: {message}" if place.kind else message)

    @contextmanager
    def catch(self, place: Place, key: str = "") -> Iterator[None]:
        """Record a LifesimError from the block as a mistake, and go on after the block."""
        try:
            yield
        except LifesimError as error:
            self.add(place, key, str(error))

    def validate(self, model: type[Model], table: dict[str, Any], place: Place) -> Model:
        """Record a table's bad keys, and return it without them, so the rest can be checked."""
        try:
            return model.model_validate(table)
        except ValidationError as failure:
            errors = failure.errors()
        for error in errors:
            key = str(error["loc"][0])
            if error["type"] == "extra_forbidden" and place.kind and key in self._top_keys:
                message = f"{key} {BELONGS_AT_TOP}"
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
        """Return one line for each mistake, in the order of the file."""
        return sorted(self._line_of_message, key=self._line_of_message.__getitem__)
