"""From bytes to answers through the kernel, with no object for a puzzle that needs no message."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models import Entry, Sudoku
from ...models.families.sudoku.readers.streaming import SudokuStream
from ...models.formats.inputs import Part
from ...models.formats.long_list import BLOCK, LongList
from ...models.formats.text import decode_lines
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.backends.fast.driver import Digits, Numbers, Searched, scan
from ..solving.answers import Answer, Question, invalid
from .kernel_pool import KernelWork, kernel_work
from .line_scanner import Shaped, match_lines

_ENTRIES_AT_ONCE = 1000
# Blocks of hard puzzles are smaller, so that no core is left with a long one at the end.
_BLOCK_S, _LEAST_BLOCK = 0.04, 2**15


class Rows(NamedTuple):
    """Successive puzzles of a list. Each has a checked solution, and its message would be empty."""

    origin: str
    lines: Numbers
    puzzles: Digits
    counts: Numbers
    complete: NDArray[np.bool_]
    solutions: Digits
    names: NDArray[np.object_]
    keyed: NDArray[np.bool_]
    """Whether the list gives the solution too."""

    def between(self, start: int, end: int) -> Rows:
        return self._make([self.origin, *(column[start:end] for column in self[1:])])


_Item = Rows | Answer | Entry
"""An Entry has yet to be answered."""


def answer_in_bulk(
    question: Question,
    fast: Fast,
    parts: Sequence[Part],
    on_answer: Callable[[Answer], object],
    on_rows: Callable[[Rows], object] | None,
) -> None:
    def emit(item: Rows | Answer) -> None:
        if isinstance(item, Answer):
            on_answer(item)
        elif on_rows:
            on_rows(item)

    with kernel_work(question, fast, keep=2 if on_rows else question.query.keep) as work:
        for part in parts:
            batches = _list(work, part) if isinstance(part, LongList) else _entries(work, part)
            for items in batches:
                _deliver(work, deque(items), emit)


def _entries(work: KernelWork, entries: list[Entry]) -> Iterator[list[_Item]]:
    def search(some: list[Entry]) -> tuple[list[Entry], Searched]:
        cells = b"".join(each.puzzle._cells for each in some if is_classic(each.puzzle))
        return some, work.search(np.frombuffer(cells, np.uint8).reshape(-1, 81))

    starts = range(0, len(entries), _ENTRIES_AT_ONCE)
    for some, searched in work.map(search, (entries[n : n + _ENTRIES_AT_ONCE] for n in starts)):
        items: list[_Item] = []
        rows = iter(range(len(some)))
        for entry in some:
            if is_classic(entry.puzzle):
                items.append(work.answer(entry, searched, next(rows)) or entry)
            else:
                items.append(entry if entry.puzzle else invalid(entry))
        yield items


def _list(work: KernelWork, part: LongList) -> Iterator[list[_Item]]:
    size = _LEAST_BLOCK

    def search(block: bytes) -> tuple[Shaped, Searched]:
        nonlocal size
        start, shaped = time.perf_counter(), _shaped(work, part, block)
        searched = work.search(shaped.puzzles)
        suitable = int(len(block) * _BLOCK_S / (time.perf_counter() - start))
        size = max(min(suitable, BLOCK), _LEAST_BLOCK)
        return shaped, searched

    first_line = 1
    for shaped, searched in work.map(search, part.blocks(lambda: size)):
        yield list(_block(work, part, first_line, shaped, searched))
        first_line += int(shaped.lines[-1])


def _shaped(work: KernelWork, part: LongList, block: bytes) -> Shaped:
    stream = part.stream
    if isinstance(stream, SudokuStream) and stream.pattern:
        return match_lines(decode_lines(block), stream.pattern)
    if not (isinstance(stream, SudokuStream) and stream.is_plain_text):
        lines = np.array([len(block.splitlines())])
        return Shaped(np.zeros((0, 81), np.uint8), lines, [(0, 0, decode_lines(block))])
    puzzles, lines, stretches = scan(work.kernel, block)
    texts = [(row, block[start:end]) for row, start, end in stretches]
    odd = [(n, int(lines[n]) - len(text.splitlines()), decode_lines(text)) for n, text in texts]
    return Shaped(puzzles, lines, odd)


def _block(
    work: KernelWork, part: LongList, first_line: int, shaped: Shaped, searched: Searched
) -> Iterator[_Item]:
    read, puzzles, lines = part.stream.read, shaped.puzzles, shaped.lines + first_line
    counts, limit, solutions = searched.counts, work.query.limit, searched.solutions[:, 0]
    # Where two solutions were sought and found, the message says how they differ.
    quiet = searched.finished & searched.passed & (counts == 1 if limit == 2 else counts > 0)
    keyed = np.zeros(len(puzzles), np.bool_)
    for keys in shaped.keys:
        given = keys.any(axis=1)
        quiet &= ~given | (keys == solutions).all(axis=1)
        keyed |= given
    notable = set(np.flatnonzero(~quiet).tolist())
    names = np.array(shaped.names or [""], object).repeat(1 if shaped.names else len(puzzles))
    rows = Rows(part.origin, lines, puzzles, counts, counts != limit, solutions, names, keyed)
    odd = {row: list(read(text, first_line + line)) for row, line, text in shaped.odd}
    others = [entry for entries in odd.values() for entry in entries]
    answered = (item for items in _entries(work, others) for item in items)
    start = 0
    for row in sorted({*notable, *odd, len(puzzles)}):
        if start < row:
            yield rows.between(start, row)
        for _ in odd.get(row, ()):
            yield next(answered)
        start = row + (row in notable)
        if row not in notable:
            continue
        puzzle = Sudoku(puzzles[row].tobytes())
        entries = [Entry(source=f"{part.origin}:{lines[row]}", puzzle=puzzle)]
        if shaped.texts:
            entries = read(shaped.texts[int(shaped.lines[row])], int(lines[row]))
        for entry in entries:
            yield (entry.puzzle == puzzle and work.answer(entry, searched, row)) or entry


def _deliver(work: KernelWork, items: deque[_Item], emit: Callable[[Rows | Answer], None]) -> None:
    """Emit the items in order, as workers answer those that are still entries."""

    def emit_ready() -> None:
        while items and not isinstance(item := items[0], Entry):
            items.popleft()
            emit(item)

    def on_answer(answer: Answer) -> None:
        while items.popleft() is not answer.entry:  # Ctrl-C leaves some unanswered
            emit_ready()
        emit(answer)
        emit_ready()

    emit_ready()
    work.hand_over([item for item in items if isinstance(item, Entry)], on_answer)
