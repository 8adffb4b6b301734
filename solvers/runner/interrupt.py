"""Ctrl-C, put off until the work in hand is saved."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_WIND_UP_S = 0.7


class _Here(threading.local):
    interrupts: list[int] | None = None


_here = _Here()


@contextmanager
def deferred_interrupt() -> Iterator[list[int]]:
    """Note a first Ctrl-C and raise it on leaving, so that it cannot tear a record in two."""
    if _here.interrupts is not None:  # within another
        yield _here.interrupts
        if _here.interrupts:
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
        # A slow check or a blocked pipe must not put it off for long.
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, _WIND_UP_S)

    alarm_handler = signal.getsignal(signal.SIGALRM)
    signal.signal(signal.SIGINT, note)
    _here.interrupts = interrupts
    try:
        yield interrupts
    finally:
        _here.interrupts = None
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if interrupts:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, alarm_handler or signal.SIG_DFL)
    if interrupts:
        raise KeyboardInterrupt
