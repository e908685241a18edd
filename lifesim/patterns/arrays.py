"""Check and convert a caller's cells: an array of 0 and 1 indexed [y, x], or (x, y) pairs."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifesim.core import limits
from lifesim.core.cells import Frame, Keys, keys_of
from lifesim.errors import LifesimError


def as_number_array(array: object) -> NDArray[Any]:
    """Return the argument as an array. Raise unless it has two dimensions and holds numbers."""
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        raise LifesimError("the array has masked cells, which are neither alive nor dead")
    try:
        values = np.asarray(array)
        if values.dtype == object and values.ndim:
            values = np.array(values.tolist())
    except ValueError:
        raise LifesimError("the array's rows are not all of one length") from None
    if not values.ndim:
        raise LifesimError(f"expected an array of 0 and 1, not {type(array).__name__}")
    if values.ndim != 2:
        hint = "for one row, write [row]" if values.ndim == 1 else "choose one layer or channel"
        raise LifesimError(
            f"the array must have two dimensions, [y, x], but its shape is {values.shape}; {hint}"
        )
    if values.dtype.kind not in "biuf":
        kind = {"U": "text", "S": "text", "O": "other objects"}.get(values.dtype.kind, values.dtype)
        raise LifesimError(f"the array must hold the numbers 0 and 1, not {kind}")
    if max(values.shape) > limits.MAX_SIDE:
        raise LifesimError(
            f"the array's shape is {values.shape}, past the limit of {limits.MAX_SIDE:,} a side"
        )
    return values


def frame_of_array(values: NDArray[Any]) -> Frame:
    """Return the numbers as a frame of bytes. Raise unless each is 0 or 1."""
    if values.dtype == bool or (values.dtype == np.uint8 and values.max(initial=0) <= 1):
        return values.view(np.uint8)
    alive = values == 1
    is_valid = alive | (values == 0)
    if not is_valid.all():
        y, x = np.unravel_index(is_valid.argmin(), values.shape)
        value = "NaN" if np.isnan(values[y, x]) else values[y, x]
        raise LifesimError(
            f"the array must hold only 0 and 1, but has {value} at [{y}, {x}]; "
            "say which cells are alive, as with `array > 0`"
        )
    frame: Frame = alive.view(np.uint8)
    return frame


def as_cell_array(cells: Iterable[object]) -> NDArray[Any]:
    """Return an array with a row for each (x, y). Raise if an item is no such pair."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" and cells.shape[1:] == (2,):
        return cells
    pairs: list[Any] = list(cells) if isinstance(cells, Iterable) else [cells]
    for cell in pairs:
        is_pair = isinstance(cell, tuple | list | np.ndarray) and len(cell) == 2
        if not (is_pair and all(isinstance(coordinate, Integral) for coordinate in cell)):
            raise LifesimError(
                f"a Pattern's cells are (x, y) pairs of whole numbers, not {cell!r:.40}; "
                "lifesim.pattern reads names, text, files and arrays"
            )
    return np.array(pairs).reshape(-1, 2)


def sorted_keys(cells: NDArray[Any]) -> Keys:
    """Return the cells' keys in order, each once. Raise if a cell is too far from the origin."""
    limit = limits.MAX_COORDINATE
    if len(cells) and not -limit <= int(cells.min()) <= int(cells.max()) <= limit:
        raise LifesimError(f"a cell is past the limit of {limit:,} cells from the origin")
    keys = np.sort(keys_of(cells.astype(np.int32)))
    return keys[np.diff(keys, prepend=keys[:1] - 1) > 0]
