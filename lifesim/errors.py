"""The errors that bad input raises."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from numbers import Integral


class LifesimError(ValueError):
    """Bad input. The message names the cause and is fit to show to the user."""


class TooLargeToStep(LifesimError):
    """A pattern is, or becomes, too large to run a generation at a time."""


def too_large_error(cause: str, advice: str = "") -> TooLargeToStep:
    """The error, with the way out."""
    return TooLargeToStep(f"{cause}; {advice}{advice and ', or '}use `lifesim timelapse`")


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.5) -> str:
    """The end of a message that suggests the closest known word, if one is close."""
    close = sorted(get_close_matches(word.lower(), list(known), n=20, cutoff=cutoff))
    # Of equals, difflib takes the last: eater-3 for eater.
    best = max(close, key=lambda it: SequenceMatcher(None, it, word.lower()).ratio(), default="")
    return f"; did you mean {best!r}?" if close else ""


def format_error(error: LifesimError | OSError) -> str:
    """The lines to show for bad input, or for a file that cannot be read or written."""
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "\n".join(f"error: {line}" for line in message.splitlines())


def require_whole(name: str, value: object, low: int, high: int) -> int:
    """The value, if it is a whole number in the range."""
    if isinstance(value, Integral) and low <= int(value) <= high:
        return int(value)
    raise LifesimError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
