"""`verify --out`: the verdicts as a spreadsheet, written as they come, or as a page."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ...models import InputError
from ...models.formats.atomic import Staged, as_input_error, refuse_if_input
from ...solvers.runner.interrupt import deferred_interrupt
from ...workshop import Answer
from ...workshop.auditing import Audit
from ..answering import solution_text
from ..output import rule_names
from .html import Page
from .sheets import FULL, PLAIN, Csv, Row, Xlsx
from .summary import facts

if TYPE_CHECKING:
    from ...workshop.bulk.long_lists import Rows

_UNFINISHED = Row(verdict="unfinished", message="verify was stopped; later puzzles are not here")


class VerdictFile:
    def __init__(self, path: Path, sheet: Csv | Xlsx | Page) -> None:
        self._path, self._sheet = path, sheet
        self.count = 0

    def add(self, answer: Answer, found: Audit | None = None) -> None:
        entry, puzzle = answer.entry, answer.entry.puzzle
        is_variant = bool(puzzle and (puzzle.rule_names() or puzzle.unknown_rules))
        picture = puzzle.to_picture() if puzzle and is_variant else None
        row = Row(
            name=entry.name,
            verdict=answer.verdict,
            key_check=answer.answer_key or "",
            message=answer.message,
            rules=", ".join(rule_names(entry)),
            warning=entry.warning,
            source=entry.source,
            # Its givens alone would pass for the puzzle.
            puzzle="(a variant)" if is_variant else str(puzzle or ""),
            solution=solution_text(answer) or "",
            other=solution_text(answer, 1) or "",
            **(facts(found) if found else {}),
        )
        if found and isinstance(self._sheet, Page):
            self._sheet.describe(found)
        with as_input_error(self._path):
            self._sheet.add(row, picture.sides[1] if picture else None)
        self.count += 1

    def add_rows(self, rows: Rows) -> None:
        from ..bulk_rows import grids

        columns = rows.lines.tolist(), grids(rows.puzzles).tolist(), grids(rows.solutions).tolist()
        beside = rows.names.tolist(), rows.keyed.tolist()
        with as_input_error(self._path), deferred_interrupt() as interrupts:
            for line, puzzle, solution, name, keyed in zip(*columns, *beside, strict=True):
                if interrupts:  # between rows, as one cut in two would spoil the workbook
                    break
                grid = {"puzzle": puzzle.decode(), "solution": solution.decode()}
                source = f"{rows.origin}:{line}"
                self._sheet.add(Row(name, "unique", "fits" * keyed, source=source, **grid))
                self.count += 1


@contextmanager
def verdict_file(path: Path, inputs: Sequence[str], full: bool = False) -> Iterator[VerdictFile]:
    """Open the file of `--out`. If the work is cut short, it keeps its rows and says so."""
    ending = path.suffix.lower()
    if ending not in (".xlsx", ".csv", ".tsv") and not (full and ending in (".html", ".htm")):
        raise InputError(
            f"{path}: --out takes a file that ends in .xlsx, .csv or .tsv; with --audit, also .html"
        )
    widths = FULL if full else PLAIN
    refuse_if_input(path, inputs)
    with ExitStack() as resources:
        staged = resources.enter_context(closing(Staged(path)))
        with as_input_error(path):
            if ending == ".xlsx":
                sheet = Xlsx(staged.part, widths, resources)
            elif ending in (".csv", ".tsv"):
                sheet = Csv(staged.part, widths, "," if ending == ".csv" else "\t", resources)
            else:
                sheet = Page(staged.part, inputs)
        file, finished = VerdictFile(path, sheet), False
        try:
            yield file
            finished = True
        finally:
            if finished or file.count:
                with as_input_error(path), _first_interrupt_deferred():
                    if not finished:
                        sheet.add(_UNFINISHED)
                    sheet.save()
                    staged.keep()


@contextmanager
def _first_interrupt_deferred() -> Iterator[None]:
    """Packing a long workbook takes seconds. Only a second Ctrl-C gives it up."""
    ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ours or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(
        signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, signal.default_int_handler)
    )
    try:
        yield
    finally:
        pressed = signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed is signal.default_int_handler:
        raise KeyboardInterrupt
