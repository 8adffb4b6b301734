"""The NumPy implementation of `verify_many` and `count_many`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...models import Entry, InputError, Puzzle, Sudoku
from ...models.families.sudoku.readers.plain_text.reader import read_text
from ...models.families.sudoku.readers.symbols import Options
from ...models.formats.text import decode
from ...solvers import Stop, Verdict, get_solver
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.backends.fast.driver import Digits, scan
from ..solving.answers import Answer, Question
from .kernel_pool import KernelWork, kernel_work

_BLOCK = 4096
_NOT_CLASSIC = "it is not a classic 9×9 Sudoku; verify() and count() take other puzzles"


def answer_rows(question: Question, given: Iterable[Any]) -> dict[str, Any]:
    """The fields of an `Answers`."""
    fast = get_solver("fast")
    assert isinstance(fast, Fast)
    with kernel_work(question, fast, keep=2) as work:
        puzzles, messages = _digits(work, given)
        total = len(puzzles)
        counts, complete = np.zeros(total, np.int64), np.zeros(total, np.bool_)
        solutions = np.zeros((total, 2, 81), np.uint8)
        invalid = list(messages)
        puzzles[invalid] = 1  # clashing givens have no solution, at once

        def note(answer: Answer) -> None:
            row, found = int(answer.source), answer.solutions[:2]
            counts[row], complete[row] = answer.count, answer.complete
            solutions[row] = [*found, *[[0] * 81] * (2 - len(found))]
            if answer.stop not in (Stop.COMPLETE, Stop.LIMIT):
                messages[row] = answer.message

        blocks = [slice(start, start + _BLOCK) for start in range(0, total, _BLOCK)]
        results = work.map(lambda block: work.search(puzzles[block]), blocks)
        for block, searched in zip(blocks, results, strict=True):
            counts[block], solutions[block] = searched.counts, searched.solutions
            complete[block] = searched.counts != question.query.limit
            left: list[Entry] = []
            for row in np.flatnonzero(~(searched.finished & searched.passed)).tolist():
                if block.start + row not in messages:
                    entry = Entry(source=str(block.start + row), puzzle=Sudoku(puzzles[block][row]))
                    answer = work.answer(entry, searched, row)
                    note(answer) if answer else left.append(entry)
            work.hand_over(left, note)

    complete[invalid] = False
    names = np.array([Verdict.NONE, Verdict.UNIQUE, Verdict.MULTIPLE, Verdict.UNKNOWN], np.str_)
    verdicts = names[np.where(counts > 1, 2, np.where(complete, counts, 3))]
    verdicts[invalid] = Verdict.INVALID
    return {
        "verdicts": verdicts,
        "counts": counts,
        "complete": complete,
        "solutions": solutions[:, 0],
        "others": solutions[:, 1],
        "messages": dict(sorted(messages.items())),
    }


def _digits(work: KernelWork, given: Iterable[Any]) -> tuple[Digits, dict[int, str]]:
    """A new array of the puzzles, and the fault of each row that is not one."""
    if isinstance(given, str | bytes | os.PathLike) or not isinstance(given, Iterable):
        raise InputError("give a list or an array of puzzles; verify() and count() read files")
    if isinstance(given, np.ndarray) and given.dtype.kind in "iu":
        if given.shape[1:] not in [(81,), (9, 9)]:
            raise InputError(f"the array's shape must be (n, 81) or (n, 9, 9), not {given.shape}")
        items = given.reshape(-1, 81)
        puzzles = items.astype(np.uint8)
        faulty = items.size and (items.min() < 0 or items.max() > 9)
        odd = np.flatnonzero(((items < 0) | (items > 9)).any(axis=1)) if faulty else np.arange(0)
    else:
        items = given.tolist() if isinstance(given, np.ndarray) else list(given)
        scanned = scan(work.kernel, "\n".join(map(_line, items)).encode(errors="replace"))
        puzzles, is_odd = np.zeros((len(items), 81), np.uint8), np.ones(len(items), np.bool_)
        puzzles[scanned.lines[:-1]], is_odd[scanned.lines[:-1]] = scanned.puzzles, False
        odd = np.flatnonzero(is_odd)
    messages: dict[int, str] = {}
    for row in odd.tolist():
        try:
            puzzles[row] = _read(items[row]).givens
        except (ValueError, TypeError) as error:
            messages[row] = str(error)
    return puzzles, messages


def _line(item: object) -> str:
    """The item, if it is a text of one line."""
    text = item.decode("latin-1") if isinstance(item, bytes) else item
    text = text.strip() if isinstance(text, str) else ""
    return "" if "\n" in text or "\r" in text else text


def _read(item: Any) -> Sudoku:
    if isinstance(item, str | bytes):
        text = decode(item)
        entries = list(read_text(text, "", Options()))
        if len(entries) != 1:
            raise ValueError(f"the text holds {len(entries)} puzzles, not one")
        if entries[0].error:
            raise ValueError(entries[0].error)
        puzzle = entries[0].puzzle
    else:
        puzzle = item if isinstance(item, Puzzle) else Sudoku(np.ravel(item).tolist())
    if not is_classic(puzzle):
        raise ValueError(_NOT_CLASSIC)
    return puzzle
