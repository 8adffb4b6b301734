"""Answers a long list block by block, with no object for a puzzle that needs no message."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models import Entry, Sudoku
from ...models.families.sudoku.readers.fields import Role
from ...models.families.sudoku.readers.remarks import with_genre_hint
from ...models.families.sudoku.readers.streaming import LinePattern, SudokuStream
from ...models.formats.inputs import Part
from ...models.formats.long_list import BLOCK, LongList
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.backends.fast.driver import Digits, Numbers, Searched, scan
from ..solving.answers import Answer, Question, invalid
from .kernel_pool import KernelWork, kernel_work

_ENTRIES_AT_ONCE = 1000
# Blocks of hard puzzles are smaller, so that no core is left with a long one at the end.
_BLOCK_S, _LEAST_BLOCK = 0.04, 2**15
_DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))
_BETWEEN_CELLS = b"[], ;|\t"
_ALIKE = str.maketrans("0123456789", "1" * 10)
_NO_KEY = "0" * 81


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

    def search(block: bytes) -> tuple[ScannedBlock, Searched]:
        nonlocal size
        start, scanned = time.perf_counter(), _scan(work, part, block)
        searched = work.search(scanned.puzzles)
        suitable = int(len(block) * _BLOCK_S / (time.perf_counter() - start))
        size = max(min(suitable, BLOCK), _LEAST_BLOCK)
        return scanned, searched

    first_line = 1
    for scanned, searched in work.map(search, part.blocks(lambda: size)):
        yield list(_block(work, part, first_line, scanned, searched))
        first_line += int(scanned.lines[-1])


def _scan(work: KernelWork, part: LongList, block: bytes) -> ScannedBlock:
    stream = part.stream
    if isinstance(stream, SudokuStream) and stream.pattern:
        return match_lines(part.text_of(block), stream.pattern)
    if not (isinstance(stream, SudokuStream) and stream.can_scan(block)):
        lines = np.array([len(block.splitlines())])
        return ScannedBlock(np.zeros((0, 81), np.uint8), lines, [(0, 0, part.text_of(block))])
    puzzles, lines, stretches = scan(work.kernel, block)
    texts = [(row, block[start:end]) for row, start, end in stretches]
    odd = [(n, int(lines[n]) - len(text.splitlines()), part.text_of(text)) for n, text in texts]
    return ScannedBlock(puzzles, lines, odd)


def _block(
    work: KernelWork, part: LongList, first_line: int, scanned: ScannedBlock, searched: Searched
) -> Iterator[_Item]:
    read, puzzles, lines = part.stream.read, scanned.puzzles, scanned.lines + first_line
    counts, limit, solutions = searched.counts, work.query.limit, searched.solutions[:, 0]
    # Where two solutions were sought and found, the message says how they differ.
    quiet = searched.finished & searched.passed & (counts == 1 if limit == 2 else counts > 0)
    keyed = np.zeros(len(puzzles), np.bool_)
    for keys in scanned.keys:
        given = keys.any(axis=1)
        quiet &= ~given | (keys == solutions).all(axis=1)
        keyed |= given
    notable = set(np.flatnonzero(~quiet).tolist())
    names = np.array(scanned.names or [""], object).repeat(1 if scanned.names else len(puzzles))
    rows = Rows(part.origin, lines, puzzles, counts, counts != limit, solutions, names, keyed)
    odd = {row: list(read(text, first_line + line)) for row, line, text in scanned.odd}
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
        entries = entries if counts[row] else map(with_genre_hint, entries)
        if scanned.texts:
            entries = read(scanned.texts[int(scanned.lines[row])], int(lines[row]))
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


class ScannedBlock(NamedTuple):
    puzzles: Digits
    lines: Numbers
    """Each one's line, from 0; and last, how many lines the text has."""
    odd: list[tuple[int, int, str]]
    """Each stretch of other lines: the puzzles before it, its first line, and its text."""
    keys: Sequence[Digits] = ()
    """For each column of solutions; zeros where a line gives none."""
    names: Sequence[str] = ()
    texts: Sequence[str] | None = None
    """Every line, so that a puzzle that calls for a message can be read in full."""


def match_lines(text: str, pattern: LinePattern) -> ScannedBlock:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text += "" if text.endswith("\n") else "\n"
    texts = text.split("\n")[:-1]
    columns = list(
        zip(pattern.captures, zip(*pattern.regex.findall(text), strict=True), strict=False)
    )
    written = next(column for part, column in columns if part.role is Role.PUZZLE)
    fits = np.fromiter(map(bool, written), np.bool_, len(texts))
    for part, column in columns:
        if part.is_harmless:
            # So that numbered names are a few values to be looked at, not thousands.
            values = (
                "\n".join(column).translate(_ALIKE).split("\n") if part.ignores_digits else column
            )
            if suspects := {each for each in set(values) if each and not part.is_harmless(each)}:
                fits &= [value not in suspects for value in values]
    puzzles = _digit_array(list(compress(written, fits.tolist())))
    # A nearly full grid may be a solution, and a nearly empty one may be a rounded number.
    is_usual = ((puzzles == 0).sum(axis=1) >= 4) & puzzles[:, 17:].any(axis=1)
    fits[fits] = is_usual
    chosen, lines = fits.tolist(), np.flatnonzero(fits)
    keys = [
        _digit_array([key or _NO_KEY for key in compress(column, chosen)])
        for part, column in columns
        if part.role is Role.SOLUTION and any(column)
    ]
    shares = [
        map(part.name, compress(column, chosen))
        for part, column in columns
        if part.name and any(column)
    ]
    joined = (" ".join(filter(None, some)) for some in zip(*shares, strict=True))
    names = list(shares[0] if len(shares) == 1 else joined)
    odd: list[tuple[int, int, str]] = []
    if len(lines) < len(texts):
        for row, (before, after) in enumerate(pairwise([-1, *lines.tolist(), len(texts)])):
            if any(between := texts[before + 1 : after]):
                odd.append((row, before + 1, "\n".join(between)))
    return ScannedBlock(puzzles[is_usual], np.append(lines, len(texts)), odd, keys, names, texts)


def _digit_array(grids: list[str]) -> Digits:
    cells = "".join(grids).encode().translate(_DIGITS, _BETWEEN_CELLS)
    return np.frombuffer(cells, np.uint8).reshape(len(grids), 81)
