"""The errors that bad input raises."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from numbers import Integral


class LifesimError(ValueError):
    """Bad input. The message names the cause and is fit to show to the user."""


class TooLargeToStep(LifesimError):
    """A pattern is, or becomes, too large to run a generation at a time."""


def too_large_error(cause: str, advice: str = "") -> TooLargeToStep:
    """Return an error that gives the cause and any advice, and suggests a timelapse."""
    if advice:
        return TooLargeToStep(f"{cause}; {advice}, or use `lifesim timelapse`")
    return TooLargeToStep(f"{cause}; use `lifesim timelapse`")


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.5) -> str:
    """Return "; did you mean 'x'?" for the closest known word, or "" if none is close."""
    word = word.lower()
    close = sorted(get_close_matches(word, list(known), n=20, cutoff=cutoff))
    if not close:
        return ""
    # Of equals, difflib would take the last: eater-3 for eater.
    best = max(close, key=lambda candidate: SequenceMatcher(None, candidate, word).ratio())
    return f"; did you mean {best!r}?"


def format_error(error: LifesimError | OSError) -> str:
    """Return the lines to show for bad input, or for a file that cannot be read or written."""
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "\n".join(f"error: {line}" for line in message.splitlines())


def require_whole(name: str, value: object, low: int, high: int) -> int:
    """Return the value as an int. Raise unless it is a whole number from `low` to `high`."""
    if isinstance(value, Integral) and low <= int(value) <= high:
        return int(value)
    raise LifesimError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
