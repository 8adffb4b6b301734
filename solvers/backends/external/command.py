"""Timing a command's answers apart from its start-up.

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
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby

from ...outcome import Stop
from ...runner.program import Program
from ...runner.resources import Usage
from .output import LINGER_S, Heard, hear_out, is_silent, listen

# Start-up gets the time limit, but at least the first of these and at most the second.
_START_UP_S = 3.0, 20.0
# A puzzle that takes no longer than this is cheap enough to give again, to learn how to time.
_QUICK_S = 3.0
_PATIENCE_S = 0.25
# Less time than this is not worth telling apart from start-up.
_NOTABLE_S = 0.05
# A batch should take this many times as long as start-up varies.
_SIGNAL = 20
_MOST_LINES = 10_000
# What passing lines to and fro may add, as measured on a virtual machine.
_LINE_S, _ROUND_TRIP_S = 15e-6, 80e-6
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
    """How far each time may be off."""


class Command:
    def __init__(self, text: str, folder: str | None) -> None:
        self.text, self.folder = text, folder
        self.start_up_s = 0.0
        self.fixed_s = 0.0
        """What each start costs beyond start-up, if the program sets up at its first puzzle."""
        self.never_ends = False
        """Whether it ran out of time even on no puzzles."""
        self.conversing = False
        self._measured = False
        self._absent: str | None = None
        self._bare_s = self._bare_cpu_s = self.noise_s = self._allowance_s = 0.0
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
                    listen(program, heard, 1000, min(max(time_limit, least), most), 10**5)
                    if heard.stop is Stop.TIMEOUT or not program.wait(LINGER_S):
                        self.never_ends = heard.stop is Stop.TIMEOUT
                        break
                    ending = program.ending()
                    # A pipeline has the status of its last command only.
                    if program.status in _NOT_RUN or re.search("/bin/sh: .*not found$", ending):
                        self._absent = (
                            f"the command cannot be run: {ending.partition(': ')[2] or ending}"
                        )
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
            self.noise_s = spread + self._bare_cpu_s / 4
            self._allowance_s = 1.25 * self._bare_s + 0.05
        return self._absent

    def is_quick(self, reply: Reply) -> bool:
        return reply.seconds[0] < _QUICK_S

    def choose_way(self, puzzle: str, first: Reply) -> Reply:
        """Find out how to time it, by a puzzle that it has answered. Gives the latest reply."""
        first_s = first.seconds[0]
        self._greeting, self._greeting_s = puzzle, first_s
        self.conversing = "{file}" not in self.text
        if self._connect():
            again = self.ask([puzzle], 2 * first_s + _PATIENCE_S)
            if not again.stop and first_s > 2 * again.seconds[0] + _NOTABLE_S:
                self.start_up_s = self._bare_s + first_s - again.seconds[0]
            return again
        if first_s > _NOTABLE_S / 2:
            twice = self.once([puzzle] * 2, 3 * first_s)
            if not twice.stop and sum(twice.seconds) < 1.4 * first_s:
                # It may be a cache that saved the time, so this is spread thin but not taken off.
                self.fixed_s = first_s
                return twice
        return first

    def ask(self, puzzles: Sequence[str], seconds: float) -> Reply:
        if self._live and not is_silent(self._live[0]):
            self.hang_up()
            self.conversing = False
        live = self._connect()
        if live:
            return self._converse(*live, puzzles, seconds)
        reply = self.once(puzzles, seconds)
        return reply if reply.stop or self.fixed_s else self._sharpened(puzzles, reply)

    def _sharpened(self, puzzles: Sequence[str], reply: Reply) -> Reply:
        """Time a batch that is lost in the noise of start-up again, as many copies of itself."""
        spent = sum(reply.seconds)
        copies = min(math.ceil(_SIGNAL * self.noise_s / spent), _MOST_LINES // len(puzzles))
        if spent > _SIGNAL / 2 * self.noise_s or copies < 2:
            return reply
        longer = self.once([*puzzles] * copies, 2 * copies * (spent + self.noise_s))
        # A time far below what the first allows is the work of a cache.
        if longer.stop or longer.seconds[0] < (reply.seconds[0] - 2 * reply.error_s) / 2:
            return reply
        seconds, cpu_s = longer.seconds[: len(puzzles)], longer.cpu_s / copies
        return replace(reply, seconds=seconds, cpu_s=cpu_s, error_s=longer.error_s)

    def once(self, puzzles: Sequence[str], seconds: float) -> Reply:
        """Start it, give it all the puzzles, and wait for its end."""
        count = len(puzzles)
        with self._started(puzzles) as (program, heard):
            listen(program, heard, count, seconds + self._allowance_s, _longest(puzzles))
            answered_s = heard.end - heard.start
            if not heard.stop:
                hear_out(program, heard)
            total_s = time.perf_counter() - heard.start
        # Waiting is no start-up: it may have gone on during the work, or only on no puzzles.
        if heard.stop:
            spent = answered_s - self._bare_s
        elif total_s > answered_s + _NOTABLE_S:
            before_s = max(self._bare_s - (total_s - answered_s), 0)
            self.start_up_s = min(self._bare_cpu_s, before_s)
            spent = answered_s - self.start_up_s
        else:
            if total_s < self._bare_s - 2 * self.noise_s - _NOTABLE_S:
                self._bare_s = min(self._bare_s, self._bare_cpu_s)
            self.start_up_s = self._bare_s = min(self._bare_s, total_s)
            spent = heard.end - heard.start - self._bare_s
        spent = max(spent, self.noise_s / 2, 1e-6)
        if not heard.stop and count > 1 and spent > seconds:
            heard.stop = Stop.TIMEOUT
        cpu_s = max(program.cpu_s - self._bare_cpu_s, 0)
        error_s = (self.noise_s + self.fixed_s) / count
        costs = {"cpu_s": cpu_s, "peak_mb": program.peak_mb, "error_s": error_s}
        texts = [line.text for line in heard.lines]
        return Reply(texts, [spent / count] * count, heard.stop, heard.message, **costs)

    def ends_cleanly(self) -> bool:
        """End the conversation. Whether it had nothing more to say."""
        heard = Heard(time.perf_counter())
        if self._live:
            self._live[0].send(b"", last=True)
            hear_out(self._live[0], heard)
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
            heard = Heard(time.perf_counter())
            program = Program(["/bin/sh", "-c", self.text], folder=self.folder, terminal=True)
            self._live = program, Usage([])
            program.send(_text([self._greeting]))
            patience = self._allowance_s + 2 * self._greeting_s + _PATIENCE_S
            listen(program, heard, 1, patience, _longest([self._greeting]))
            if heard.stop:
                self.conversing = False
                self.hang_up()
            else:
                self.start_up_s = min(self.start_up_s or math.inf, heard.end - heard.start)
                self._live = program, Usage(program.tree.members(program.pid))
        return self._live

    def _converse(
        self, program: Program, usage: Usage, puzzles: Sequence[str], seconds: float
    ) -> Reply:
        data, longest = _text(puzzles), _longest(puzzles)
        usage.start()
        heard = Heard(time.perf_counter())
        program.send(data)
        listen(program, heard, len(puzzles), seconds, longest)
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
        error_s = _LINE_S + _ROUND_TRIP_S / len(puzzles)
        return Reply(texts, times, heard.stop, heard.message, cpu_s, peak_mb, error_s)

    @contextmanager
    def _started(self, puzzles: Sequence[str]) -> Iterator[tuple[Program, Heard]]:
        data, text = _text(puzzles), self.text
        with tempfile.TemporaryDirectory() as folder:
            if "{file}" in text:
                path = os.path.join(folder, "puzzles.txt")
                with open(path, "wb") as file:
                    file.write(data)
                data, text = b"", text.replace("{file}", shlex.quote(path))
            heard = Heard(time.perf_counter())
            with Program(["/bin/sh", "-c", text], folder=self.folder) as program:
                program.send(data, last=True)
                yield program, heard


def _text(puzzles: Sequence[str]) -> bytes:
    return "".join(f"{puzzle}\n" for puzzle in puzzles).encode(errors="replace")


def _longest(puzzles: Sequence[str]) -> int:
    return 10 * max(map(len, puzzles)) + 10**4
