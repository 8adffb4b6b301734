"""Times a command's answers apart from its start-up.

A program that answers each line before it sees the next stays running, and the clock starts when
a puzzle is sent. Any other is started for each batch, and charged that time less the time that it
takes on no puzzles. Either way, every moment after start-up is charged to some puzzle.
"""

from __future__ import annotations

import math
import os
import re
import shlex
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import groupby

from ...outcome import Stop
from ...runner.batches import MOST_COPIED, is_cached
from ...runner.program import Flood, Line, Program
from ...runner.resources import Usage

# Start-up gets the time limit, but at least the first of these and at most the second.
_START_UP_S = 3.0, 20.0
# A puzzle that takes no longer than this is cheap enough to give again, to learn how to time.
_QUICK_S = 3.0
_GRACE_S = 0.25
# Less time than this is not worth telling apart from start-up.
_NOTABLE_S = 0.05
# A batch should take this many times as long as start-up varies.
_SIGNAL = 20
# What passing lines to and fro may add, as measured on a virtual machine.
_LINE_S, _ROUND_TRIP_S = 15e-6, 200e-6
# The same for a line of a whole batch, which comes through a pipe.
_PIPED_LINE_S = 3e-7
# A program that starts within this time can be started again, to be timed without a terminal.
_QUICK_START_S = 0.1
_NOT_RUN = 126, 127  # the shell's statuses
_LINGER_S = 0.5
"""How long a program may take to end once it has answered everything."""


@dataclass(frozen=True)
class Reply:
    lines: Sequence[str]
    seconds: Sequence[float]
    """The time of each puzzle that was given."""
    stop: Stop | None = None
    """None if there is a line for each puzzle, and no more."""
    message: str = ""
    cpu_s: float = 0.0
    peak_mb: float = 0.0
    error_s: float = 0.0
    """How far each time may be off."""
    first_s: float | None = None
    """If the times are those of many copies, what each was without them."""


class Command:
    """A shell command, with what has been measured of its start-up."""

    def __init__(self, text: str, folder: str | None, clock: str = "wall") -> None:
        self.text, self.folder, self.clock = text, folder, clock
        self.start_up_s = 0.0
        self.fixed_s = 0.0
        """What each start costs beyond start-up, if the program sets up at its first puzzle."""
        self.never_ends = False
        """Whether it ran out of time even on no puzzles."""
        self.interactive = False
        self._measured = False
        self._unrunnable: str | None = None
        self._empty_s = self._empty_cpu_s = self.noise_s = self._allowance_s = 0.0
        self._error_s = 0.0
        """How much start-up varies on the clock that is ranked."""
        self._warm_up, self._warm_up_s = "", 0.0
        self._live: tuple[Program, Usage] | None = None

    def measure_start_up(self, time_limit: float) -> str | None:
        """Time the command on no puzzles, unless that is done. Returns why it cannot be run."""
        if self._measured:
            return self._unrunnable
        self._measured = True
        times: list[tuple[float, float]] = []
        while len(times) < 2 or (len(times) < 5 and times[-1][0] * len(times) < 0.3):
            try:
                with self._started([]) as (program, output):
                    least, most = _START_UP_S
                    _read_lines(program, output, 1000, min(max(time_limit, least), most), 10**5)
                    if output.stop is Stop.TIMEOUT or not program.wait(_LINGER_S):
                        self.never_ends = output.stop is Stop.TIMEOUT
                        break
                    ending = program.ending()
                    # A pipeline has the status of its last command only.
                    if program.status in _NOT_RUN or re.search("/bin/sh: .*not found$", ending):
                        self._unrunnable = (
                            f"the command cannot be run: {ending.partition(': ')[2] or ending}"
                        )
                        break
                    times.append((output.end - output.start, program.cpu_s))
            except OSError as error:
                self._unrunnable = f"the command cannot be run: {error.filename}: {error.strerror}"
                break
        if times:
            # The least, so that a doubt counts against the program. The first run may be cold.
            self._empty_s, self._empty_cpu_s = min(times)
            self.start_up_s = self._empty_s
            spread = max(times[1:] or times)[0] - self._empty_s
            self.noise_s = spread + self._empty_cpu_s / 4
            if self.clock == "cpu":
                cpu = [cpu_s for _, cpu_s in times]
                spread = max(cpu[1:] or cpu) - min(cpu)
            self._error_s = spread + self._empty_cpu_s / 4
            self._allowance_s = 1.25 * self._empty_s + 0.05
        return self._unrunnable

    def is_quick(self, reply: Reply) -> bool:
        return reply.seconds[0] < _QUICK_S

    def choose_mode(self, puzzle: str, first: Reply) -> Reply:
        """Choose between interactive and batch mode, by a solved puzzle. Returns the last reply."""
        first_s = first.seconds[0]
        self._warm_up, self._warm_up_s = puzzle, first_s
        self.interactive = "{file}" not in self.text
        if self._connect():
            again = self.ask([puzzle], 2 * first_s + _GRACE_S)
            if not again.stop and first_s > 2 * again.seconds[0] + _NOTABLE_S:
                self.start_up_s = self._empty_s + first_s - again.seconds[0]
            return again
        if first_s > _NOTABLE_S / 2:
            twice = self.run_once([puzzle] * 2, 3 * first_s)
            if not twice.stop and sum(twice.seconds) < 1.4 * first_s:
                # It may be a cache that saved the time, so this is spread thin but not taken off.
                self.fixed_s = first_s
                return twice
        return first

    def ask(self, puzzles: Sequence[str], seconds: float, idle_s: float = 0) -> Reply:
        """Wait `seconds` for the answers, or up to `idle_s` if a running program sits idle."""
        if self._live and not _is_silent(self._live[0]):
            self.disconnect()
            self.interactive = False
        if not (live := self._connect()):
            return self._whole(puzzles, seconds)
        reply = self._exchange(*live, puzzles, seconds, idle_s)
        if reply.stop or not self.is_lost_in_lines(reply):
            return reply
        # A new process remembers nothing. One that must warm up does worse, and keeps its time.
        whole = self._whole(puzzles, min(seconds, _GRACE_S))
        if whole.stop or self.spent(whole) > self.spent(reply) + len(puzzles) * reply.error_s:
            return reply
        return replace(whole, lines=reply.lines, peak_mb=reply.peak_mb)

    def spent(self, reply: Reply) -> float:
        """The time of a whole reply, on the clock that is ranked."""
        return reply.cpu_s if self.clock == "cpu" else sum(reply.seconds)

    def is_lost_in_lines(self, reply: Reply) -> bool:
        """Whether passing lines one by one would be much of the time, and can be avoided."""
        count = len(reply.seconds)
        is_quick = self.spent(reply) < 4 * (count * _LINE_S + _ROUND_TRIP_S)
        return is_quick and self._empty_s < _QUICK_START_S

    def _whole(self, puzzles: Sequence[str], seconds: float) -> Reply:
        reply = self.run_once(puzzles, seconds)
        return reply if reply.stop or self.fixed_s else self._retimed(puzzles, reply)

    def _retimed(self, puzzles: Sequence[str], reply: Reply) -> Reply:
        """Time a batch that is lost in the noise of start-up again, as many copies of itself."""
        timed, copies, most = reply, 1, MOST_COPIED // len(puzzles)
        signal_s, first_s = _SIGNAL * self.noise_s, self.spent(reply) / len(puzzles)
        # The first time is mostly noise, so it may ask for too few copies.
        while copies * (spent := sum(timed.seconds)) < signal_s / 2 and copies < most:
            copies = min(math.ceil(signal_s / spent), most)
            longer = self.run_once([*puzzles] * copies, 2 * copies * (spent + self.noise_s))
            if longer.stop or is_cached(
                first_s, reply.error_s, self.spent(longer) / len(longer.seconds)
            ):
                return reply
            seconds, cpu_s = longer.seconds[: len(puzzles)], longer.cpu_s / copies
            costs = {"cpu_s": cpu_s, "error_s": longer.error_s, "first_s": first_s}
            timed = replace(reply, seconds=seconds, **costs)
        return timed

    def run_once(self, puzzles: Sequence[str], seconds: float) -> Reply:
        """Start the program, give it all the puzzles, and wait for its end."""
        count = len(puzzles)
        with self._started(puzzles) as (program, output):
            _read_lines(program, output, count, seconds + self._allowance_s, _longest(puzzles))
            answered_s = output.end - output.start
            if not output.stop:
                _read_to_end(program, output)
            total_s = time.perf_counter() - output.start
        # Waiting is no start-up: it may have gone on during the work, or only on no puzzles.
        if output.stop:
            spent = answered_s - self._empty_s
        elif total_s > answered_s + _NOTABLE_S:
            before_s = max(self._empty_s - (total_s - answered_s), 0)
            self.start_up_s = min(self._empty_cpu_s, before_s)
            spent = answered_s - self.start_up_s
        else:
            if total_s < self._empty_s - 2 * self.noise_s - _NOTABLE_S:
                self._empty_s = min(self._empty_s, self._empty_cpu_s)
            self.start_up_s = self._empty_s = min(self._empty_s, total_s)
            spent = output.end - output.start - self._empty_s
        spent = max(spent, self.noise_s / 2, 1e-6)
        if not output.stop and count > 1 and spent > seconds:
            output.stop = Stop.TIMEOUT
        cpu_s = max(program.cpu_s - self._empty_cpu_s, 0)
        error_s = (self._error_s + self.fixed_s) / count + _PIPED_LINE_S
        costs = {"cpu_s": cpu_s, "peak_mb": program.peak_mb, "error_s": error_s}
        texts = [line.text for line in output.lines]
        return Reply(texts, [spent / count] * count, output.stop, output.message, **costs)

    def ends_cleanly(self) -> bool:
        """Close the interactive program's input. Returns whether it printed nothing more."""
        output = _Output(time.perf_counter())
        if self._live:
            self._live[0].send(b"", last=True)
            _read_to_end(self._live[0], output)
        self.disconnect()
        return not output.lines

    def disconnect(self) -> None:
        if self._live:
            for each in self._live:
                each.close()
        self._live = None

    def _connect(self) -> tuple[Program, Usage] | None:
        """The running program. Its start-up ends when it has answered a first, untimed puzzle."""
        if self.interactive and not self._live:
            output = _Output(time.perf_counter())
            program = Program(["/bin/sh", "-c", self.text], folder=self.folder, terminal=True)
            self._live = program, Usage([])
            program.send(_text([self._warm_up]))
            wait_s = self._allowance_s + 2 * self._warm_up_s + _GRACE_S
            _read_lines(program, output, 1, wait_s, _longest([self._warm_up]))
            if output.stop:
                self.interactive = False
                self.disconnect()
            else:
                self.start_up_s = min(self.start_up_s or math.inf, output.end - output.start)
                self._live = program, Usage(program.tree.members(program.pid))
        return self._live

    def _exchange(
        self, program: Program, usage: Usage, puzzles: Sequence[str], seconds: float, idle_s: float
    ) -> Reply:
        data, longest = _text(puzzles), _longest(puzzles)
        usage.start()
        output = _Output(time.perf_counter())
        program.send(data)
        _read_lines(program, output, len(puzzles), seconds, longest)
        if output.stop is Stop.TIMEOUT and idle_s > seconds > 10 * usage.since_start()[0]:
            output.stop = None
            _read_lines(program, output, len(puzzles), idle_s, longest)
        cpu_s, peak_mb = usage.since_start()
        times: list[float] = []
        if output.stop:
            self.disconnect()
        before = output.start
        timed = output.lines if output.stop in (None, Stop.TIMEOUT) else []
        for arrived, together in groupby(line.arrived for line in timed):
            count = len(list(together))
            times += [(arrived - before) / count] * count
            before = arrived
        if left := len(puzzles) - len(times):
            times += [(output.end - before) / left] * left
        texts = [line.text for line in output.lines]
        error_s = _LINE_S + _ROUND_TRIP_S / len(puzzles)
        return Reply(texts, times, output.stop, output.message, cpu_s, peak_mb, error_s)

    @contextmanager
    def _started(self, puzzles: Sequence[str]) -> Iterator[tuple[Program, _Output]]:
        data, text = _text(puzzles), self.text
        with tempfile.TemporaryDirectory() as folder:
            if "{file}" in text:
                path = os.path.join(folder, "puzzles.txt")
                with open(path, "wb") as file:
                    file.write(data)
                data, text = b"", text.replace("{file}", shlex.quote(path))
            output = _Output(time.perf_counter())
            with Program(["/bin/sh", "-c", text], folder=self.folder) as program:
                program.send(data, last=True)
                yield program, output


def _text(puzzles: Sequence[str]) -> bytes:
    return "".join(f"{puzzle}\n" for puzzle in puzzles).encode(errors="replace")


def _longest(puzzles: Sequence[str]) -> int:
    return 10 * max(map(len, puzzles)) + 10**6  # a line of JSON may hold many solutions


@dataclass
class _Output:
    """The lines that a program has printed since `start`, and how the reading ended."""

    start: float
    end: float = 0.0
    lines: list[Line] = field(default_factory=list)
    stop: Stop | None = None
    message: str = ""


def _read_lines(
    program: Program, output: _Output, count: int, seconds: float, longest: int
) -> None:
    """Read `count` lines into `output`, or record there why that failed."""
    try:
        while len(output.lines) < count and (
            lines := program.read(output.start + seconds, longest)
        ):
            output.lines += lines
    except TimeoutError:
        output.stop = Stop.TIMEOUT
    except Flood:
        output.stop, output.message = Stop.ERROR, "it printed far more than a solution"
    output.end = time.perf_counter()
    if output.stop:
        return
    if len(output.lines) > count:
        _too_many(output)
    elif len(output.lines) < count or program.torn:
        program.wait(_LINGER_S)
        # A last line with no line end counts, unless a crash cut it short.
        if len(output.lines) < count or program.status:
            output.stop, output.message = Stop.ERROR, f"it printed no answer; {program.ending()}"


def _read_to_end(program: Program, output: _Output) -> None:
    """Wait for the end of its output, where no more lines should come."""
    try:
        if lines := program.read(time.perf_counter() + _LINGER_S, 1000):
            output.lines += lines
            return _too_many(output)
        output.end = time.perf_counter()
        program.wait(_LINGER_S)
    except Flood:
        output.lines.append(Line("…", math.inf))
        _too_many(output)
    except TimeoutError:
        pass


def _too_many(output: _Output) -> None:
    first = ", ".join(repr(line.text[:60]) for line in output.lines[:2])
    output.stop = Stop.ERROR
    output.message = f"it printed more than a line for a puzzle ({first}); send notes to stderr"


def _is_silent(program: Program) -> bool:
    with suppress(TimeoutError):
        with suppress(Flood):
            program.read(0)
        return False
    return True
