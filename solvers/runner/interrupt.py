"""Defers Ctrl-C until the current result is saved."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_DELAY_S = 0.7


class _State(threading.local):
    interrupts: list[int] | None = None


_state = _State()


@contextmanager
def deferred_interrupt() -> Iterator[list[int]]:
    """Record a first Ctrl-C and raise it on exit, so that no record is left half written."""
    if _state.interrupts is not None:  # nested
        yield _state.interrupts
        if _state.interrupts:
            raise KeyboardInterrupt
        return
    interrupts: list[int] = []
    ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ours or threading.current_thread() is not threading.main_thread():
        yield interrupts
        return

    def note(number: int, frame: object) -> None:
        interrupts.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # A slow check or a blocked pipe must not defer it for long.
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, _LONGEST_DELAY_S)

    alarm_handler = signal.getsignal(signal.SIGALRM)
    signal.signal(signal.SIGINT, note)
    _state.interrupts = interrupts
    try:
        yield interrupts
    finally:
        _state.interrupts = None
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if interrupts:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, alarm_handler or signal.SIG_DFL)
    if interrupts:
        raise KeyboardInterrupt
