"""Single key presses from a terminal, or the same keys from a pipe."""

from __future__ import annotations

import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

ESCAPE = "\x1b"
_WHOLE_SEQUENCE = re.compile(r"\x1b(\[[0-9;]*[^0-9;]|O.|[^\[O])", re.DOTALL)
_SEQUENCE_GAP_S = 0.05


class Keys:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.live = os.isatty(descriptor)
        """Whether the keys come from a terminal."""
        self._last = "\n"

    def next(self) -> str | None:
        """A character or an escape sequence. None at the end of the input."""
        key, last = self._byte(), self._last
        while key == ESCAPE or (key.startswith(ESCAPE) and not _WHOLE_SEQUENCE.fullmatch(key)):
            ready = select.select([self._descriptor], [], [], _SEQUENCE_GAP_S)[0]
            if not ready or not (more := self._byte()):
                break
            key += more
        self._last = key
        if key == "\n" and last != "\n" and not self.live:  # it only ends the line of a key
            return self.next()
        return key or None

    def _byte(self) -> str:
        try:
            return os.read(self._descriptor, 1).decode("latin-1")
        except OSError:  # a terminal that has hung up
            return ""


@contextmanager
def keyboard(stdin_is_used: bool) -> Iterator[Keys]:
    """Standard input; or the controlling terminal, if there is one and puzzles came that way."""
    with ExitStack() as stack:
        descriptor = sys.stdin.fileno()
        if stdin_is_used and not os.isatty(descriptor):
            with suppress(OSError):
                descriptor = stack.enter_context(open("/dev/tty", "rb", buffering=0)).fileno()
        if os.isatty(descriptor):
            stack.enter_context(_cbreak_mode(descriptor))
        yield Keys(descriptor)


@contextmanager
def _cbreak_mode(descriptor: int) -> Iterator[None]:
    saved = termios.tcgetattr(descriptor)

    def restore() -> None:
        with suppress(termios.error):
            termios.tcsetattr(descriptor, termios.TCSANOW, saved)

    def pass_on(number: int, frame: object) -> None:
        restore()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        # Only Ctrl-Z comes back.
        signal.signal(number, pass_on)
        tty.setcbreak(descriptor, termios.TCSANOW)

    signals = signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP
    caught = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in caught:
            signal.signal(number, pass_on)
        tty.setcbreak(descriptor, termios.TCSANOW)
        yield
    finally:
        restore()
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
