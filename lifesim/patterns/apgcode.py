"""Decode apgcodes: the names that Catagolue and LifeWiki give, such as xs4_33 for the block."""

import re

import numpy as np

from lifesim.core.cells import Cells, in_reading_order
from lifesim.errors import LifesimError

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
STRIP = 5  # rows: each character of a code is one column of a strip
SHORT_GAPS = ("", "0", "w", "x")  # what stands for 0 to 3 empty columns


def is_apgcode(text: str) -> bool:
    """Return whether the text is a code, and not a census's key for cells that have none."""
    return bool(re.fullmatch(r"x[spq]\d+_(y[0-9a-z]|[0-9a-xz])+", text))


def cells_of_code(code: str) -> Cells:
    """Return the cells that a code stands for, with the top left of their box at (0, 0)."""
    if not is_apgcode(code):
        raise LifesimError(f"{code!r} is not an apgcode such as xs4_33")
    cells, x, top = [], 0, 0
    for token in re.findall("y?.", code.partition("_")[2]):
        if token == "z":
            x, top = 0, top + STRIP
        elif token[0] == "y":
            x += len(SHORT_GAPS) + DIGITS.index(token[1])
        elif token in SHORT_GAPS:
            x += SHORT_GAPS.index(token)
        else:
            cells += [(x, top + y) for y in range(STRIP) if DIGITS.index(token) >> y & 1]
            x += 1
    return in_reading_order(np.array(cells, np.int32).reshape(-1, 2))
