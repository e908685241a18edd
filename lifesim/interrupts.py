"""Notice a Ctrl-C, which does not always arrive as a KeyboardInterrupt."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def record_ctrl_c(interrupts: list[object]) -> Iterator[None]:
    """Add to the list at each Ctrl-C, since NumPy and Numba turn one into errors of their own.

    One that lands in a finaliser or a callback from C, where Python would print and drop it, is
    raised again a moment later.
    """

    def record(number: int, _: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    def raise_again(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            timer = threading.Timer(0.01, signal.raise_signal, [signal.SIGINT])
            timer.daemon = True
            timer.start()
        else:
            previous_hook(dropped)

    has_default_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not (has_default_handler and threading.current_thread() is threading.main_thread()):
        yield
        return
    previous_hook = sys.unraisablehook
    sys.unraisablehook = raise_again
    signal.signal(signal.SIGINT, record)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = previous_hook
