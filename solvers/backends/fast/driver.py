"""Calls the kernel from Python. Every array that it sees is made here, at the size it needs."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....models import Literal
from ...native.loader import Kernel
from ...outcome import Budget, Find, Outcome, Stop
from .memory import ALL_DIGITS, BOARD_SIZE, CELLS, LANES, STACK_SIZE, STATE_SIZE

Digits = NDArray[np.uint8]
Numbers = NDArray[np.int64]

_UNLIMITED = 2**62
_CACHE_LINE = 64


class Scanned(NamedTuple):
    """The plain lines of a text: those with 81 cells and nothing else."""

    puzzles: Digits
    lines: Numbers
    """Each puzzle's line number, from 0; and last, how many lines the text has."""
    odd: list[tuple[int, int, int]]
    """Each stretch of other lines: the plain lines before it, and its start and end in the text."""


class Searched(NamedTuple):
    counts: Numbers
    solutions: Digits
    """The first two of each puzzle; zeros where it has fewer."""
    finished: NDArray[np.bool_]
    """Whether the search ended within `max_guesses`."""
    passed: NDArray[np.bool_]
    """Whether the solutions passed the check."""
    guesses: Numbers


def scan(kernel: Kernel, data: bytes) -> Scanned:
    text, room = np.frombuffer(data, np.uint8), len(data) // CELLS + 1
    puzzles = np.empty((room, CELLS), np.uint8)
    lines, starts, ends = np.zeros((3, room + 1), np.int64)
    found = kernel.scan(*map(kernel.pointer, (text, puzzles, lines, starts, ends[1:])), len(text))
    rows = np.flatnonzero(starts[: found + 1] != ends[: found + 1])
    odd = zip(rows.tolist(), ends[rows].tolist(), starts[rows].tolist(), strict=True)
    return Scanned(puzzles[:found], lines[: found + 1], list(odd))


def search_all(
    kernel: Kernel,
    puzzles: Digits,
    limit: int | None,
    max_guesses: int,
    pause: Callable[[], object],
) -> Searched:
    """Search each puzzle in one lane, so that its result depends on no other. `pause` may raise."""
    puzzles, total = np.ascontiguousarray(puzzles, np.uint8).reshape(-1, CELLS), len(puzzles)
    if len(puzzles) != total or puzzles.max(initial=0) > 9:
        raise ValueError("the kernel takes rows of 81 digits from 0 to 9")
    counts, guesses = np.zeros((2, total), np.int64)
    solutions, passed = np.zeros((total, 2, CELLS), np.uint8), np.zeros(total, np.uint8)
    space = _Workspace(kernel)
    givens, found, grids = map(kernel.pointer, (puzzles, counts, solutions))
    arrays = *space.own, givens, space.to_allowed, found, kernel.pointer(guesses), grids
    while kernel.search(*arrays, total, _bounded(limit), 2, max_guesses, False, space.rounds):
        pause()
    kernel.check(givens, found, grids, kernel.pointer(passed), total)
    return Searched(counts, solutions, guesses <= max_guesses, passed.view(np.bool_), guesses)


def search_batch(kernel: Kernel, cells: bytes, query: Find, budget: Budget) -> Searched:
    """Search puzzles of 81 bytes each to the end. Raises TimeoutError."""
    puzzles = np.frombuffer(cells, np.uint8).reshape(-1, CELLS)
    return search_all(kernel, puzzles, query.limit, _UNLIMITED, budget.check)


def search_one(kernel: Kernel, givens: bytes, query: Find, budget: Budget) -> Outcome:
    """Search one puzzle with all lanes. Its digits must be from 0 to 9."""
    if (space := _spaces.space) is None or space.kernel is not kernel:
        space = _spaces.space = _SingleWorkspace(kernel)
    space.reset(givens, query.assume)
    limit, count, stop = _bounded(query.limit), 0, Stop.TIMEOUT
    while budget.remaining():
        keep = space.make_room(min(query.keep, limit, count + space.rounds * LANES))
        going = kernel.search(*space.alone, 1, limit, keep, _UNLIMITED, True, space.rounds)
        count = space.tally[0]
        if not going:
            stop = Stop.LIMIT if count == limit else Stop.COMPLETE
            break
    kept = space.solutions[: min(count, query.keep)].tolist()
    return Outcome(stop, kept, count=count, stats={"guesses": space.tally[1]})


def _bounded(limit: int | None) -> int:
    return min(limit or _UNLIMITED, _UNLIMITED)


class _Workspace:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.rounds = 10_000 if kernel.compiled else 2
        """As many rounds of search as take a few milliseconds."""
        # A load that straddles two cache lines costs double.
        padded = np.zeros(BOARD_SIZE + _CACHE_LINE, np.uint16)
        self.board = padded[-padded.ctypes.data % _CACHE_LINE // 2 :][:BOARD_SIZE]
        self.stack = np.empty(STACK_SIZE, np.uint16)
        self.state = np.zeros(STATE_SIZE, np.int64)
        self.allowed = np.full(CELLS, ALL_DIGITS, np.uint16)
        *self.own, self.to_allowed = map(
            kernel.pointer, (self.board, self.stack, self.state, self.allowed)
        )


class _SingleWorkspace(_Workspace):
    """A workspace that is reused, since making one takes longer than most searches."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel)
        givens, tally = np.zeros(CELLS, np.uint8), np.zeros(2, np.int64)
        self.givens, self.tally = givens.data, tally.data
        self.solutions = np.zeros((0, CELLS), np.uint8)
        self.alone: list[Any] = [*self.own, kernel.pointer(givens), self.to_allowed]
        self.alone += [kernel.pointer(tally), kernel.pointer(tally[1:]), None]
        self._assumed = False

    def reset(self, givens: bytes, assume: Sequence[Literal]) -> None:
        self.givens[:] = givens
        self.tally[0] = self.tally[1] = 0
        self.state.fill(0)
        if self._assumed:
            self.allowed.fill(ALL_DIGITS)
        self._assumed = bool(assume)
        for cell, digit, equal in assume:
            bit = 1 << (digit - 1) if 1 <= digit <= 9 else 0
            self.allowed[cell] &= bit if equal else ALL_DIGITS ^ bit

    def make_room(self, keep: int) -> int:
        if keep > len(self.solutions):
            more = np.zeros((max(keep, len(self.solutions)), CELLS), np.uint8)
            self.solutions = np.concatenate([self.solutions, more])
            self.alone[-1] = self.kernel.pointer(self.solutions)
        return keep


class _Spaces(threading.local):
    space: _SingleWorkspace | None = None


_spaces = _Spaces()
