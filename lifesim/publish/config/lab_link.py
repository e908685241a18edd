"""Links that open a run in the lab. docs/lab.md gives their format."""

from __future__ import annotations

import string
from collections.abc import Mapping
from urllib.parse import urlencode

import numpy as np

from lifesim.core.cells import Box, Cells, bounding_box, keys_of
from lifesim.core.spec import RunSpec

# The lab refuses links past these limits (engine/limits.js and formats/link.js).
MAX_SIDE = 512
MAX_PATCH = 2048
MAX_GENERATIONS = 100_000
MAX_TILES = 16_384
MAX_REACH = 1_000_000
MAX_LINK = 300_000
_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"


def lab_link(spec: RunSpec) -> str | None:
    """The address fragment that opens this run in the lab, or None if the lab cannot play it."""
    is_too_wide = max(spec.size or (0,)) > (MAX_SIDE if spec.grid else MAX_PATCH)
    is_too_far = any(max(map(abs, cell)) > MAX_REACH for cell in spec.flip)
    if is_too_wide or is_too_far or spec.tree or spec.generations > MAX_GENERATIONS:
        return None
    size = {"size": "{}x{}".format(*spec.size)} if spec.size else {}
    start: Mapping[str, object] | None
    if spec.cells is None:
        start = {"pattern": "soup", "density": spec.density, "seed": spec.seed, **size}
    elif spec.source == "menu":
        start = {"pattern": spec.pattern, **size}
    elif (start := _drawing(spec, spec.cells)) is None:
        return None
    fields = {
        "v": 1,
        **start,
        **({"flip": ";".join(f"{x},{y}" for x, y in spec.flip)} if spec.flip else {}),
        "rule": spec.rule,
        "generations": spec.generations,
        "edges": spec.edges,  # last, so that a link cut short is never a valid one
    }
    link = urlencode(fields, safe="/,;")
    return link if len(link) <= MAX_LINK else None


def _drawing(spec: RunSpec, cells: Cells) -> dict[str, object] | None:
    """The fields that hold a pattern's cells, if the lab can take them."""
    box = Box(0, 0, *spec.grid) if spec.grid else bounding_box(cells)
    if np.abs(cells).max(initial=0) > MAX_REACH:
        return None
    x, y = cells.astype(np.int64).T
    live = (y - box.top) * box.width + x - box.left
    ends = np.union1d(np.setxor1d(live, live + 1, assume_unique=True), [box.width * box.height])
    if len(ends) > MAX_LINK or len(np.unique(keys_of(cells >> 5))) > MAX_TILES:
        return None
    credit = {"name": spec.credit.name, "by": spec.credit.author}
    return {
        "pattern": "drawing",
        **{field: text for field, text in credit.items() if text},
        "cells": "".join(map(_encode_length, np.diff(ends, prepend=0).tolist())),
        "size": f"{box.width}x{box.height}",
        **({} if spec.grid else {"origin": f"{box.left},{box.top}"}),
    }


def _encode_length(length: int) -> str:
    """Five bits a digit, lowest first. A digit of 32 or more says that another follows."""
    rest, digit = divmod(length, 32)
    return _DIGITS[digit + 32] + _encode_length(rest) if rest else _DIGITS[digit]
