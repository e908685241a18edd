"""`collisions`: every way in which two gliders can collide."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from lifesim.analysis.collisions import Collision
from lifesim.api.operation import Request, Result, library_function, local, path_option
from lifesim.figures.collisions import CollisionFacts, CollisionsFigure
from lifesim.figures.figure import save_all
from lifesim.files import AnyPath, expand_path


@dataclass(frozen=True)
class CollisionsRequest(Request[CollisionFacts, "Collisions"]):
    """Find every way in which two gliders can collide, and what each leaves."""

    name = "collisions"

    out: Annotated[AnyPath | None, path_option("also write each as an RLE file", "DIR")] = local()

    def compute(self) -> CollisionFacts:
        figure = self.figure()
        if self.out:
            save_all(expand_path(self.out), [figure])
        return figure.facts

    def result(self, *data: CollisionFacts) -> "Collisions":
        return Collisions(self, *data)

    def figure(self) -> CollisionsFigure:
        return CollisionsFigure(command_lines=(f"{self.command()} --out collisions",))


class Collisions(Result[CollisionsRequest, CollisionFacts]):
    """The two-glider collisions, from `lifesim.collisions`. It works as a figure does."""

    @property
    def facts(self) -> CollisionFacts:
        """What was found, under the names that a page quotes."""
        return self.data

    @cached_property
    def files(self) -> dict[str, bytes]:
        """A pattern file for each collision, by name."""
        return self._figure.files

    def save(self, path: AnyPath) -> None:
        """Write the pattern files into a folder."""
        self._figure.save(path)

    def commands(self) -> list[str]:
        return self._figure.commands()

    def summary(self) -> dict[str, Any]:
        listed = [
            {
                "number": collision.number,
                "angle": collision.angle,
                "offset": collision.offset,
                "delay": collision.delay,
                "outcome": collision.outcome,
                "census": dict(collision.leaves),
                "final_population": collision.population,
                "settled_at": collision.settled_at,
                "cells": collision.cells.tolist(),
            }
            for collision in self.data.collisions
        ]
        return {"count": len(listed), "published": self.data.published, "collisions": listed}

    def report(self) -> list[str]:
        found = self.data
        total = (
            f"{len(found.collisions)} collisions in all. The published count is {found.published}."
        )
        lines = [
            "right angle  head-on  what is left",
            *(_row(outcome.collisions, outcome.name) for outcome in found.outcomes),
            _row(found.collisions, total),
        ]
        if self.request.out:
            lines.append(f"Wrote the patterns in {self.request.out}")
        return lines

    @cached_property
    def _figure(self) -> CollisionsFigure:
        return self.request.figure()

    def __repr__(self) -> str:
        return f"<Collisions: {len(self.data.collisions)} of two gliders>"

    def _repr_html_(self) -> str:
        return self._figure._repr_html_()


collisions = library_function(CollisionsRequest)


def _row(group: Sequence[Collision], label: str) -> str:
    angles = Counter(collision.angle for collision in group)
    return f"{angles['right angle']:>11}  {angles['head-on']:>7}  {label}"
