"""Timing a command's answers apart from its start-up.

A program that answers each line before it sees the next stays running, and the clock starts when
a puzzle is sent. Any other is started for each batch, and charged that time less the time that it
takes on no puzzles. Either way, every moment after start-up is charged to some puzzle.
"""

from __future__ import annotations

import math
import os
import shlex
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import groupby

from ._outcome import Stop
from ._program import Flood, Line, Program
from ._usage import Usage

# Start-up gets the time limit, but at least the first of these and at most the second.
_START_UP_S = 3.0, 20.0
_QUICK_S = 0.25
# How long a program may take to end once it has answered everything.
_LINGER_S = 0.5
_NOT_RUN = 126, 127  # the shell's statuses


@dataclass(frozen=True)
class Reply:
    lines: Sequence[str]
    seconds: Sequence[float]
    """For each puzzle that was given."""
    stop: Stop | None = None
    """None if there is a line for each puzzle, and no more."""
    message: str = ""
    cpu_s: float = 0.0
    peak_mb: float = 0.0
    error_s: float = 0.0
    """How far each time may be off, as start-up varies."""


@dataclass
class _Heard:
    start: float
    end: float = 0.0
    lines: list[Line] = field(default_factory=list)
    stop: Stop | None = None
    message: str = ""


class Command:
    def __init__(self, text: str, folder: str | None) -> None:
        self.text, self.folder = text, folder
        self.start_up_s = 0.0
        self.conversing = False
        self._measured = False
        self._absent: str | None = None
        self._bare_s = self._bare_cpu_s = self._noise_s = self._allowance_s = 0.0
        self._greeting, self._greeting_s = "", 0.0
        self._live: tuple[Program, Usage] | None = None

    def measure_start_up(self, time_limit: float) -> str | None:
        """Time it on no puzzles, once. The reason if it cannot be run at all."""
        if self._measured:
            return self._absent
        self._measured = True
        times: list[tuple[float, float]] = []
        while len(times) < 2 or (len(times) < 5 and times[-1][0] * len(times) < 0.3):
            try:
                with self._started([]) as (program, heard):
                    least, most = _START_UP_S
                    _listen(program, heard, 1000, min(max(time_limit, least), most), 10**5)
                    if heard.stop is Stop.TIMEOUT or not program.wait(_LINGER_S):
                        break
                    if program.status in _NOT_RUN:
                        self._absent = f"the command cannot be run: {program.ending()}"
                        break
                    times.append((heard.end - heard.start, program.cpu_s))
            except OSError as error:
                self._absent = f"the command cannot be run: {error.filename}: {error.strerror}"
                break
        if times:
            # The least, so that a doubt counts against the program. The first run may be cold.
            self._bare_s, self._bare_cpu_s = min(times)
            self.start_up_s = self._bare_s
            spread = max(times[1:] or times)[0] - self._bare_s
            self._noise_s = spread + self._bare_cpu_s / 4
            self._allowance_s = 1.25 * self._bare_s + 0.05
        return self._absent

    def is_quick(self, reply: Reply) -> bool:
        return reply.seconds[0] < _QUICK_S + self._bare_s

    def try_conversation(self, puzzle: str, reply: Reply) -> Reply:
        """Find out whether it answers a line at once, by a puzzle that it has answered quickly."""
        self._greeting, self._greeting_s = puzzle, reply.seconds[0]
        self.conversing = "{file}" not in self.text
        return self.ask([puzzle], 2 * _QUICK_S + self._bare_s) if self._connect() else reply

    def ask(self, puzzles: Sequence[str], seconds: float) -> Reply:
        if self._live and not _is_silent(self._live[0]):
            self.hang_up()
            self.conversing = False
        live = self._connect()
        return self._converse(*live, puzzles, seconds) if live else self.once(puzzles, seconds)

    def once(self, puzzles: Sequence[str], seconds: float) -> Reply:
        """Start it, give it all the puzzles, and wait for its end."""
        count = len(puzzles)
        with self._started(puzzles) as (program, heard):
            _listen(program, heard, count, seconds + self._allowance_s, _longest(puzzles))
            if not heard.stop:
                _hear_out(program, heard)
        if not heard.stop:
            self._bare_s = min(self._bare_s, heard.end - heard.start)
        spent = max(heard.end - heard.start - self._bare_s, self._noise_s / 2, 1e-6)
        if not heard.stop and count > 1 and spent > seconds:
            heard.stop = Stop.TIMEOUT
        cpu_s = max(program.cpu_s - self._bare_cpu_s, 0)
        costs = {"cpu_s": cpu_s, "peak_mb": program.peak_mb, "error_s": self._noise_s / count}
        texts = [line.text for line in heard.lines]
        return Reply(texts, [spent / count] * count, heard.stop, heard.message, **costs)

    def ends_cleanly(self) -> bool:
        """End the conversation. Whether it had nothing more to say."""
        heard = _Heard(time.perf_counter())
        if self._live:
            self._live[0].send(b"", last=True)
            _hear_out(self._live[0], heard)
        self.hang_up()
        return not heard.lines

    def hang_up(self) -> None:
        if self._live:
            for each in self._live:
                each.close()
        self._live = None

    def _connect(self) -> tuple[Program, Usage] | None:
        """The running program. Its start-up ends when it has answered a first, untimed puzzle."""
        if self.conversing and not self._live:
            heard = _Heard(time.perf_counter())
            program = Program(["/bin/sh", "-c", self.text], folder=self.folder, terminal=True)
            self._live = program, Usage([])
            program.send(_text([self._greeting]))
            patience = 1.5 * self._bare_s + 2 * self._greeting_s + _QUICK_S
            _listen(program, heard, 1, patience, _longest([self._greeting]))
            if heard.stop:
                self.conversing = False
                self.hang_up()
            else:
                self.start_up_s = self._bare_s or heard.end - heard.start
                self._live = program, Usage(program.family.members(program.pid))
        return self._live

    def _converse(
        self, program: Program, usage: Usage, puzzles: Sequence[str], seconds: float
    ) -> Reply:
        data, longest = _text(puzzles), _longest(puzzles)
        usage.start()
        heard = _Heard(time.perf_counter())
        program.send(data)
        _listen(program, heard, len(puzzles), seconds, longest)
        cpu_s, peak_mb = usage.since_start()
        times: list[float] = []
        if heard.stop:
            self.hang_up()
            times = [(heard.end - heard.start) / len(puzzles)] * len(puzzles)
        else:
            before = heard.start
            for arrived, together in groupby(line.arrived for line in heard.lines):
                count = len(list(together))
                times += [(arrived - before) / count] * count
                before = arrived
        texts = [line.text for line in heard.lines]
        return Reply(texts, times, heard.stop, heard.message, cpu_s, peak_mb)

    @contextmanager
    def _started(self, puzzles: Sequence[str]) -> Iterator[tuple[Program, _Heard]]:
        data, text = _text(puzzles), self.text
        with tempfile.TemporaryDirectory() as folder:
            if "{file}" in text:
                path = os.path.join(folder, "puzzles.txt")
                with open(path, "wb") as file:
                    file.write(data)
                data, text = b"", text.replace("{file}", shlex.quote(path))
            heard = _Heard(time.perf_counter())
            with Program(["/bin/sh", "-c", text], folder=self.folder) as program:
                program.send(data, last=True)
                yield program, heard


def _listen(program: Program, heard: _Heard, count: int, seconds: float, longest: int) -> None:
    """Read `count` lines, or say why not."""
    try:
        while len(heard.lines) < count and (lines := program.read(heard.start + seconds, longest)):
            heard.lines += lines
    except TimeoutError:
        heard.stop = Stop.TIMEOUT
    except Flood:
        heard.stop, heard.message = Stop.ERROR, "it printed a line far longer than a solution"
    heard.end = time.perf_counter()
    if heard.stop:
        return
    if len(heard.lines) > count:
        _too_many(heard)
    elif len(heard.lines) < count or program.torn:
        program.wait(_LINGER_S)
        # A last line with no line end counts, unless a crash cut it short.
        if len(heard.lines) < count or program.status:
            heard.stop, heard.message = Stop.ERROR, f"it printed no answer; {program.ending()}"


def _hear_out(program: Program, heard: _Heard) -> None:
    """Wait for the end of its output, where no more lines should come."""
    try:
        if lines := program.read(time.perf_counter() + _LINGER_S, 1000):
            heard.lines += lines
            return _too_many(heard)
        heard.end = time.perf_counter()
        program.wait(_LINGER_S)
    except Flood:
        heard.lines.append(Line("…", math.inf))
        _too_many(heard)
    except TimeoutError:
        pass


def _too_many(heard: _Heard) -> None:
    first = ", ".join(repr(line.text[:60]) for line in heard.lines[:2])
    heard.stop = Stop.ERROR
    heard.message = f"it printed more than a line for a puzzle ({first}); send notes to stderr"


def _is_silent(program: Program) -> bool:
    with suppress(TimeoutError):
        with suppress(Flood):
            program.read(0)
        return False
    return True


def _text(puzzles: Sequence[str]) -> bytes:
    return "".join(f"{puzzle}\n" for puzzle in puzzles).encode(errors="replace")


def _longest(puzzles: Sequence[str]) -> int:
    return 10 * max(map(len, puzzles)) + 10**4
