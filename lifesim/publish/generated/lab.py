"""The lab's pages and scripts, and links that open a run in it. docs/lab.md gives the formats."""

from __future__ import annotations

import hashlib
import json
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np

from lifesim.core.cells import Box, Cells, bounding_box
from lifesim.core.keys import keys_of
from lifesim.core.spec import Credit, RunSpec
from lifesim.patterns.named import FAMILIES, MENU, library_pattern
from lifesim.patterns.placing import make_spec
from lifesim.publish.assets import MODEL, TEMPLATES
from lifesim.publish.config.listing import ListedRun
from lifesim.publish.generated.scripts import with_words
from lifesim.publish.output.shrinking import slimmed
from lifesim.publish.output.staging import Staging

# The lab refuses links past these limits (engine/limits.js and formats/link.js).
MAX_SIDE = 512
MAX_PATCH = 2048
MAX_GENERATIONS = 100_000
MAX_TILES = 16_384
MAX_REACH = 1_000_000
MAX_LINK = 300_000

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_PATTERNS = "static/lab-patterns/"


class _MenuEntry(NamedTuple):
    """A pattern on the lab's menu."""

    key: str
    title: str
    group: str
    credit: Credit
    link: str | None  # none for those that simulation.js knows


def add_lab_pages(staging: Staging) -> None:
    """Add the lab's page, and the page that other sites embed, in the current language."""
    name = staging.lab_name()
    staging.add_page(f"lab/{name}", "lab.html", name=name)
    staging.add("embed/", {name: staging.render("embed.html", root="../", name=name).encode()})


def add_lab(staging: Staging, static: Mapping[str, Path], runs: Sequence[ListedRun]) -> None:
    """Add the lab's script, and the menu's patterns."""
    ours = {name: path for name, path in static.items() if name.startswith("lab/")}
    for name in [name for name in ours if not (TEMPLATES / "static" / name).exists()]:
        path = ours.pop(name)
        moved = [module for module in TEMPLATES.glob("static/lab/*/*") if module.name == path.name]
        hint = f"; ours is now {moved[0].relative_to(TEMPLATES).as_posix()}" if moved else ""
        staging.warn(f"{path} is not used, as it replaces no part of the lab{hint}")
    staging.add("static/", {"lab.js": with_words(_bundle(ours), static)})

    entries: dict[str, dict[str, object]] = {}
    for key, title, group, credit, link in _menu_entries(runs):
        words = " ".join([key.partition("/")[0], group, credit.name, credit.author])
        entries[key] = {"key": key, "title": title, "group": group, "words": words}
        if link:
            data = {"link": link, "credit": credit._asdict()}
            staging.add(_PATTERNS, {f"{key}.js": _data_script(data)})
        else:
            entries[key]["credit"] = credit._asdict()
    staging.add(_PATTERNS, {"index.js": _data_script([*entries.values()])})


def _bundle(files: Mapping[str, Path]) -> bytes:
    """One classic script that holds the lab's modules as text, and the loader that starts them."""
    texts = {name.removeprefix("lab/"): slimmed(files[name]).decode() for name in sorted(files)}
    loader = texts.pop("loader.js")
    styles = "".join(texts.pop(name) for name in [*texts] if name.endswith(".css"))
    texts["simulation.js"] = (MODEL / "simulation.js").read_bytes().decode()
    return f"{loader}\nloadLab({json.dumps(texts, indent=0)}, {json.dumps(styles)});\n".encode()


def _data_script(data: object) -> bytes:
    return f"document.currentScript.data = {json.dumps(data)};\n".encode()


def _menu_entries(runs: Sequence[ListedRun]) -> list[_MenuEntry]:
    """The site's own patterns and then the library's. No two have the same title."""
    library = list(_library_entries())
    taken = {entry.title.casefold() for entry in library}
    own: dict[str, _MenuEntry] = {}
    for run in (run for run in runs if run.spec.source == "file"):
        spec = replace(run.spec, generations=min(run.spec.generations, MAX_GENERATIONS))
        link = lab_link(spec)
        if link and link not in own:
            key = f"site/{hashlib.sha256(link.encode()).hexdigest()[:16]}"
            title = _unused_title(run.title, taken)
            taken.add(title.casefold())
            own[link] = _MenuEntry(key, title, "site", spec.credit, link)
    return [*own.values(), *library]


def _library_entries() -> Iterator[_MenuEntry]:
    for family, names in FAMILIES.items():
        for name in names:
            credit = library_pattern(name).credit
            link = None if name in MENU else lab_link(make_spec(name))
            yield _MenuEntry(name, credit.name, family, credit, link)


def _unused_title(title: str, taken: set[str]) -> str:
    """Return the title, with a number after it if its case-folded form is taken."""
    candidates = chain([title], (f"{title} ({number})" for number in count(2)))
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)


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
