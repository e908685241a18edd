"""What one page may spend, and how large a result will be before it is made."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Sized
from itertools import permutations
from typing import Any

from lifesim.errors import LifesimError
from lifesim.publish.language.evaluate.values import PatternValue

MAX_SIZE = 8_000_000  # characters, in one value or in the page
MAX_DEPTH = 50
_MAX_BITS = 2**20
_MAX_PLACES = 1_000
_ITEM = 4  # an item of a list counts as this many characters
_STEPS_FOR_A_PATTERN = 20
_ALLOWED = {
    "steps": 1_000_000,
    "characters": MAX_SIZE,
    "figures": 1_000,
    "runs": 10_000,
    "calls": 1_000,
}
_PADDING = ("center", "ljust", "rjust", "zfill", "to_bytes")
_SPREADING = ("expandtabs", "tojson", "translate", "urlize", "wordwrap")
_FIELD = re.compile(r"%(?:\([^)]*\))?[-+ #*.\d]*|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*")


class Overrun(LifesimError):
    """The page has spent all that it may, and nothing more of it is worked out."""

    line = 0


class Budget:
    """The count for one pass over a page. It is no clock, so every machine agrees."""

    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def spend(self, amount: int = 1, of: str = "steps") -> None:
        """Count work, before it is done."""
        self._spent[of] += amount
        if self._spent[of] > _ALLOWED[of]:
            raise overrun(of)

    def weigh(self, value: object) -> int:
        """About how many characters the value has. Going through a large one costs steps."""
        if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**64):
            return _ITEM
        size, level = 0, [value]
        for _ in range(MAX_DEPTH):
            inner: list[object] = []
            for it in level:
                if isinstance(it, str | bytes):
                    size += len(it)
                elif isinstance(it, int):
                    size += it.bit_length() // 3
                    self.spend((it.bit_length() // 2_000) ** 2)  # as long division grows
                elif isinstance(it, PatternValue):
                    size += _ITEM * len(it)
                    self.spend(_STEPS_FOR_A_PATTERN + len(it) // 20)
                elif isinstance(it, Collection):
                    _require_size(size := size + _ITEM * len(it))
                    self.spend(len(it) // 20)
                    items = [*it, *it.values()] if isinstance(it, Mapping) else it
                    kinds = {*map(type, items)}  # far quicker than weighing each
                    if kinds == {str}:
                        size += sum(map(len, items))
                    elif not kinds <= {int, float} or max(map(abs, items), default=0) > 2**64:
                        inner += items
            _require_size(size)
            self.spend(len(inner) // 4)
            if not (level := inner):
                self.spend(size // 200)
                return size
        raise LifesimError(f"lists can nest {MAX_DEPTH} deep")

    def check_operator(self, sign: str, left: Any, right: Any) -> None:
        """Refuse arithmetic whose result would be too large."""
        sizes = self.weigh(left), self.weigh(right)
        if isinstance(left, int) and isinstance(right, int):
            bits = (abs(left).bit_length() - 1) * max(right, 0) if sign == "**" else 0
            bits = left.bit_length() + right.bit_length() if sign == "*" else bits
            if bits > _MAX_BITS:
                raise LifesimError("this number is too large to work out")
            self.spend((max(bits, 0) // 4_000) ** 2)
        elif sign == "*":
            for sequence, size, times in ((left, sizes[0], right), (right, sizes[1], left)):
                if isinstance(sequence, Sequence) and isinstance(times, int):
                    _require_size(size * times)
                    self.spend(max(len(sequence) * times, 0) // 20)
        elif sign == "%" and isinstance(left, str):
            self.check_call("format", left, right if isinstance(right, tuple) else [right])
        else:
            _require_size(sum(sizes))

    def check_call(self, name: str, value: Any, options: Sequence[Any]) -> None:
        """The same for a filter or a method of the value."""
        size = self.weigh(value)
        text = max((self.weigh(it) for it in options), default=0)
        number = max((abs(it) for it in options if isinstance(it, int)), default=0)
        if name in ("n", "percent", "round"):
            if number > _MAX_PLACES:
                raise LifesimError(f"a number can have {_MAX_PLACES:,} places")
            if not all(isinstance(it, int) for it in options[:1]) and name != "round":
                raise LifesimError(f"{name} takes a whole number of places, as in {name}(2)")
        elif name in _PADDING:
            size += number
        elif name in ("batch", "slice"):
            size += number * (_ITEM + text)
        elif name in _SPREADING:
            size *= max(1, number, text)
        elif name == "indent":
            size += len(str(value).splitlines()) * max(number, text)
        elif name == "replace":
            pairs = permutations(map(str, options[:3]), 2)  # named options come in any order
            size += max((str(value).count(old) * len(new) for old, new in pairs), default=0)
        elif name == "join" and options and isinstance(value, Sized):
            # The filter has its items first, and the method second. Either way this is the size.
            size += len(value) * (len(options[0]) if isinstance(options[0], Sized) else text)
        elif name == "sum" and any(isinstance(it, list | tuple) for it in options):
            self.spend(len(value) * size // 5_000)  # the list so far is copied at each addition
        elif name == "sum" and isinstance(value, list | tuple):
            joined = (it for it in [*options, *value] if isinstance(it, PatternValue))
            self.spend(len(value) * sum(map(len, joined)) // 40)  # and so is a pattern
        elif name in ("format", "format_map"):
            size += sum(text + _width(it, options) for it in _FIELD.findall(str(value)))
        _require_size(size)
        self.spend(size // (2 if name in _SPREADING else 50))


def overrun(of: str) -> Overrun:
    """The error for a page with too many steps, characters, figures, runs or calls."""
    remedy = "shorten its loops" if of == "steps" else "split it"
    return Overrun(f"a page is limited to {_ALLOWED[of]:,} {of}; {remedy}")


def _require_size(size: int) -> None:
    if size > MAX_SIZE:
        raise LifesimError(
            f"this is too large: a value can have {MAX_SIZE:,} characters, "
            f"or {MAX_SIZE // _ITEM:,} items"
        )


def _width(field: str, options: Sequence[Any]) -> int:
    """The most that a field of a format can be padded to."""
    widths = [int(it[:20]) for it in re.findall(r"[1-9]\d*", field)]
    if "*" in field or "{" in field[1:]:  # it is among the values
        widths += [int(it[:20]) for it in re.findall(r"[1-9]\d*", repr(options))]
    return max(widths, default=0)
