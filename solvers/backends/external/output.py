"""Reading a line for each puzzle from a program, and no more."""

from __future__ import annotations

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field

from ...outcome import Stop
from ...runner.program import Flood, Line, Program

LINGER_S = 0.5
"""How long a program may take to end once it has answered everything."""


@dataclass
class Heard:
    start: float
    end: float = 0.0
    lines: list[Line] = field(default_factory=list)
    stop: Stop | None = None
    message: str = ""


def listen(program: Program, heard: Heard, count: int, seconds: float, longest: int) -> None:
    """Read `count` lines, or say why not."""
    try:
        while len(heard.lines) < count and (lines := program.read(heard.start + seconds, longest)):
            heard.lines += lines
    except TimeoutError:
        heard.stop = Stop.TIMEOUT
    except Flood:
        heard.stop, heard.message = Stop.ERROR, "it printed far more than a solution"
    heard.end = time.perf_counter()
    if heard.stop:
        return
    if len(heard.lines) > count:
        _too_many(heard)
    elif len(heard.lines) < count or program.torn:
        program.wait(LINGER_S)
        # A last line with no line end counts, unless a crash cut it short.
        if len(heard.lines) < count or program.status:
            heard.stop, heard.message = Stop.ERROR, f"it printed no answer; {program.ending()}"


def hear_out(program: Program, heard: Heard) -> None:
    """Wait for the end of its output, where no more lines should come."""
    try:
        if lines := program.read(time.perf_counter() + LINGER_S, 1000):
            heard.lines += lines
            return _too_many(heard)
        heard.end = time.perf_counter()
        program.wait(LINGER_S)
    except Flood:
        heard.lines.append(Line("…", math.inf))
        _too_many(heard)
    except TimeoutError:
        pass


def _too_many(heard: Heard) -> None:
    first = ", ".join(repr(line.text[:60]) for line in heard.lines[:2])
    heard.stop = Stop.ERROR
    heard.message = f"it printed more than a line for a puzzle ({first}); send notes to stderr"


def is_silent(program: Program) -> bool:
    with suppress(TimeoutError):
        with suppress(Flood):
            program.read(0)
        return False
    return True
