"""Gives a program its puzzles in batches, and splits a failed batch to find the cause."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Protocol

from ....models import Puzzle
from ...interface import Solver
from ...outcome import Find, Outcome, Stop, query_on
from ...runner.attempt import Attempt, attempt_by, overdue, refusal_of
from ...runner.batches import FIRST_BATCH, LARGEST_BATCH, Session
from ...runner.limits import Limits
from ...runner.resources import Memory
from .command import Command, Reply

# A session hands back what it has after this long, so that records keep coming.
_SLICE_S = 1.0
# A running program gets this much work at a time. Waking it and being woken is then a small part.
_TURN_S = 5e-3
_VERY_FEW = 5
_NEVER_ENDS = "it runs out of time even on no puzzles; for a slow start-up, raise --time-limit"


class Lines(Protocol):
    """What a protocol's module has."""

    def line_for(self, puzzle: Puzzle, query: Find) -> str: ...
    def read_answer(self, puzzle: Puzzle, query: Find, line: str) -> Outcome: ...


class ExternalSession(Session):
    def __init__(
        self,
        solver: Solver,
        command: str,
        folder: str | None,
        query: Find,
        limits: Limits,
        protocol: Lines,
    ) -> None:
        self.solver, self.query, self.protocol = solver, query, protocol
        self.limits, self.time_limit = limits, limits.wall_limit
        self.mem_limit = limits.mem_limit or math.inf
        self.command = Command(command, folder, limits.clock)
        self._memory = Memory(os.getpid())
        self._calibrated = False
        """Whether a quick puzzle has shown how the program can be timed."""
        self._first_s: dict[str, float] = {}
        """The first time of the puzzle that warms a running program up, and so may be cached."""
        self._unexplained = ""
        """How the program failed, until some puzzle has failed alone."""

    def close(self) -> None:
        self.command.disconnect()
        self._memory.close()

    def answer(self, puzzles: Sequence[Puzzle]) -> list[Attempt]:
        # A batch ends where the puzzles that it takes give way to those that it refuses.
        refusal = self._refusal(puzzles[0])
        puzzles = list(takewhile(lambda puzzle: self._refusal(puzzle) == refusal, puzzles))
        if refusal:
            return [attempt_by(self.solver, refusal)] * len(puzzles)
        first: list[Attempt] = []
        if not self._calibrated:
            self.size = 1
            reply = self.command.run_once([self._line(puzzles[0])], self.time_limit)
            first = self._attempts(puzzles[:1], reply)
            if reply.stop or not self.command.is_quick(reply):
                return first
            self._calibrated = True
            # Setting up looks the same as a cache. On a long list, one puzzle does not matter.
            if len(puzzles) < FIRST_BATCH:
                # Of very few puzzles it is much of the result, so a doubt counts against it.
                doubt_s = reply.error_s * (1 if len(puzzles) <= _VERY_FEW else -2)
                self._first_s[self._line(puzzles[0])] = reply.seconds[0] + doubt_s
            self._resize(self.command.choose_mode(self._line(puzzles[0]), reply))
        pieces: list[Sequence[Puzzle]] = []
        attempts = self._try(puzzles[: self.size], pieces)
        end = time.perf_counter() + _SLICE_S
        while pieces and (not attempts or time.perf_counter() < end):
            attempts += self._try(pieces.pop(), pieces)
        # The first time was mostly noise from start-up. But a fault that it showed must not vanish.
        if first and self._safety(puzzles[0], first[0]) < self._safety(puzzles[0], attempts[0]):
            attempts[0] = first[0]
        if self._unexplained and not pieces:
            outcome = attempts[-1].outcome
            noted = replace(outcome, stats={**outcome.stats, "unblamed": self._unexplained})
            attempts[-1] = replace(attempts[-1], outcome=noted)
        self._unexplained = ""
        return attempts

    def _line(self, puzzle: Puzzle) -> str:
        return self.protocol.line_for(puzzle, self.query)

    def _refusal(self, puzzle: Puzzle) -> Outcome | None:
        if reason := refusal_of(self.solver, puzzle, query_on(puzzle, self.query)):
            return Outcome(Stop.UNSUPPORTED, message=reason)
        reason = self.command.measure_start_up(self.time_limit)
        return Outcome(Stop.UNAVAILABLE, message=reason) if reason else None

    def _try(self, piece: Sequence[Puzzle], pieces: list[Sequence[Puzzle]]) -> list[Attempt]:
        """Attempt a batch. If it fails, return nothing and push its parts back on `pieces`."""
        alone = len(piece) == 1
        lines, interactive = list(map(self._line, piece)), self.command.interactive
        # To end a running program would lose its warm-up, so a slow puzzle is given longer.
        most_s = _SLICE_S if interactive else 4 * self._batch_s()
        # A batch that ends within the limit holds no puzzle that took longer.
        seconds = self.time_limit if alone else min(most_s, self.time_limit)
        reply = self.command.ask(lines, seconds, self.time_limit)
        if not reply.stop and self._is_too_big(reply):
            self.command.disconnect()
            reply = replace(reply, stop=Stop.MEMOUT, message="it passed the memory limit")
        if not (reply.stop or alone) and self.limits.is_late(0, reply.cpu_s):
            reply = replace(reply, stop=Stop.TIMEOUT)
        if interactive and not reply.stop and not all(map(self._is_sound, piece, reply.lines)):
            # A stray line would shift the answers, and make a right solver look wrong.
            if not self.command.ends_cleanly():
                self.command.interactive = False
                pieces.append(piece)
                return []
        elif interactive and alone and (reply.stop is Stop.ERROR or _stalled(reply)):
            # Earlier puzzles may have left it broken, so this one gets a process of its own.
            self._unexplained = reply.message or "it stalled"
            reply = self.command.run_once(lines, seconds)
        if not reply.stop or alone:
            self._unexplained = "" if reply.stop else self._unexplained
            self._resize(reply)
            return self._attempts(piece, reply)
        is_stuck = interactive and _stalled(reply)
        self._unexplained = reply.message or "it stalled" * is_stuck or self._unexplained
        # Its output stopped at the likely culprit, unless it was buffered.
        answered = len(reply.lines)
        known = answered < len(piece) and (answered or interactive)
        cuts = [0, *([answered, answered + 1] if known else [len(piece) // 2]), len(piece)]
        pieces += [piece[a:b] for a, b in zip(cuts[-2::-1], cuts[:0:-1], strict=True) if a < b]
        is_cut_short = interactive and reply.stop is Stop.TIMEOUT and 0 < answered < len(piece)
        if not (is_cut_short and all(map(self._is_sound, piece, reply.lines))):
            return []
        # What it did answer keeps its time: given again, it might come from a cache on disk.
        times = reply.seconds[:answered]
        cpu_s = reply.cpu_s * sum(times) / sum(reply.seconds)
        done = replace(reply, stop=None, seconds=times, cpu_s=cpu_s)
        return [] if self._is_too_big(done) else self._attempts(pieces.pop(), done)

    def _batch_s(self) -> float:
        """How long a batch should take: long enough to drown the noise of start-up."""
        command = self.command
        wanted = 0.05 if command.interactive else max(0.05, 3 * command.start_up_s)
        return min(wanted, self.time_limit / 4) + min(2 * command.fixed_s, self.time_limit / 2)

    def _resize(self, reply: Reply) -> None:
        least_s = 1e-6 if self.command.interactive else self.command.noise_s + 1e-6
        spent = max(sum(reply.seconds) - self.command.fixed_s, least_s)
        each = spent / len(reply.seconds)
        is_live = self.command.interactive and not self.command.is_lost_in_lines(reply)
        batch_s = min(_TURN_S, self._batch_s()) if is_live else self._batch_s()
        self.size = 1 if reply.stop else min(max(int(batch_s / each), 1), LARGEST_BATCH)

    def _is_too_big(self, reply: Reply) -> bool:
        # Linux hands our own size down to a program, as the least that its peak can be.
        return reply.peak_mb > self.mem_limit and (
            self.command.interactive or reply.peak_mb > self._memory.read()[1] + 1
        )

    def _safety(self, puzzle: Puzzle, attempt: Attempt) -> tuple[bool, float, float]:
        """A key that is lower for the answer that is likelier to be refuted."""
        outcome = attempt.outcome
        count = outcome.count if outcome.complete else math.inf
        return all(map(puzzle.check, outcome.solutions)), count, -(outcome.cost or 0)

    def _is_sound(self, puzzle: Puzzle, line: str) -> bool:
        outcome = self.protocol.read_answer(puzzle, self.query, line)
        return outcome.stop is not Stop.ERROR and all(map(puzzle.check, outcome.solutions))

    def _attempts(self, puzzles: Sequence[Puzzle], reply: Reply) -> list[Attempt]:
        stats = {"startup_s": round(self.command.start_up_s, 6), "batch": len(puzzles)}
        stats |= {"error_s": round(reply.error_s, 9)} if reply.error_s else {}
        attempts: list[Attempt] = []
        total_s = sum(reply.seconds)
        for index, (puzzle, seconds) in enumerate(zip(puzzles, reply.seconds, strict=True)):
            if reply.stop:
                never = _NEVER_ENDS * (self.command.never_ends and not self._calibrated)
                outcome = Outcome(reply.stop, message=reply.message or never)
            else:
                outcome = self.protocol.read_answer(puzzle, self.query, reply.lines[index])
            cpu_s = reply.cpu_s * seconds / total_s
            outcome = overdue(outcome) if self.limits.is_late(seconds, cpu_s) else outcome
            outcome = replace(outcome, stats={**outcome.stats, **stats})
            costs = {"solve_s": seconds, "cpu_s": cpu_s, "first_s": reply.first_s}
            if (
                self.command.interactive
                and self._first_s
                and (first_s := self._first_s.get(self._line(puzzle), 0)) > 2 * seconds
            ):
                costs["first_s"] = first_s
            costs |= {"peak_mb": reply.peak_mb} if reply.peak_mb else {}
            attempts.append(attempt_by(self.solver, outcome, **costs))
        return attempts


def _stalled(reply: Reply) -> bool:
    """Whether it sat idle until the limit. One that was searching would only do so again."""
    return reply.stop is Stop.TIMEOUT and reply.cpu_s < sum(reply.seconds) / 10
