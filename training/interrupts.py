"""Putting off Ctrl-C and other requests to stop until the work in hand is safe."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_LEFT_ALONE = (signal.SIG_IGN, None)
"""Ignored on purpose, as under nohup, or handled outside Python."""
_ECHO_SECONDS = 2
"""Signals this close together count as one: programs that launch ours pass on what it has had already."""


@contextmanager
def deferred_signals(wind_up: Callable[[], None], notice: str) -> Iterator[list[int]]:
    """A signal calls `wind_up`, and takes its usual effect only when the block ends, or if it is repeated.

    The list holds the signal once one has come. Only the main thread gets signals, so in any other this does nothing.
    """
    received: list[int] = []
    first = 0.0

    def defer(number: int, _frame: FrameType | None) -> None:
        nonlocal first
        if not received:
            first = time.monotonic()
            received.append(number)
            wind_up()
            with suppress(OSError):  # The terminal may be gone. `print` is not safe in a handler.
                os.write(2, f"\n{notice}\n".encode() if notice else b"")
        elif time.monotonic() - first > _ECHO_SECONDS:
            restore()
            signal.raise_signal(number)

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    ours = _SIGNALS if threading.current_thread() is threading.main_thread() else []
    usual = {number: signal.signal(number, defer) for number in ours if signal.getsignal(number) not in _LEFT_ALONE}
    try:
        yield received
    finally:
        restore()
    if received:
        signal.raise_signal(received[0])
