"""`verify --out`: the verdicts as a spreadsheet, written as they come."""

from __future__ import annotations

import csv
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..models import InputError, Variant
from ..models._outline import rule_names
from ..models._writers._spreadsheet import Table, Workbook, inert, no_number
from ..models._writers._staging import Staged, naming, spare_inputs
from ..solvers import Verdict
from ..solvers._interrupt import deferred_interrupt
from ..workshop import Answer
from ._answering import solution_text

if TYPE_CHECKING:
    from ..workshop._bulk import Rows


class _Row(NamedTuple):
    name: str = ""
    verdict: str = ""
    key_check: str = ""
    message: str = ""
    rules: str = ""
    warning: str = ""
    source: str = ""
    puzzle: str = ""
    solution: str = ""
    other: str = ""


_HEADINGS = [field.replace("_", " ") for field in _Row._fields]
_WIDTHS = 26, 12, 12, 56, 28, 28, 26, 80, 80, 80
_GRIDS = _Row._fields.index("puzzle")
_UNFINISHED = _Row(verdict="unfinished", message="verify was stopped; later puzzles are not here")


class _Csv:
    def __init__(self, path: Path, delimiter: str, resources: ExitStack) -> None:
        # Without the byte order mark, Excel misreads names outside ASCII.
        self._file = resources.enter_context(path.open("w", encoding="utf-8-sig", newline=""))
        self._writer = csv.writer(self._file, delimiter=delimiter)
        self._writer.writerow(_HEADINGS)

    def add(self, row: _Row, columns: int | None = None) -> None:
        texts = [text and inert(text) for text in row[:_GRIDS]]
        self._writer.writerow(texts + [no_number(grid, columns) for grid in row[_GRIDS:]])

    def save(self) -> None:
        self._file.close()


class _Xlsx:
    def __init__(self, path: Path, resources: ExitStack) -> None:
        self._book = book = resources.enter_context(closing(Workbook(path)))

        def looks(ink: str | None = None, **paper: object) -> list[object]:
            common = {"num_format": "@", "valign": "top", **paper}
            text = book.look(text_wrap=bool(ink), **common)
            grid = book.look(font_name="Courier New", font_size=8, **common)
            found = book.look(bold=True, font_color=ink, **common) if ink else text
            return [text, found, found, *[text] * (_GRIDS - 3), grid, grid, grid]

        self._finding = looks("#9C0006", bg_color="#FDE2DF")
        self._caution = looks("#7A5C00", bg_color="#FFF4CC")
        self._wrapped = looks("#000000")
        self._wrapped[1:3] = self._wrapped[:1] * 2
        columns = dict(zip(_HEADINGS, zip(_WIDTHS, looks(), strict=True), strict=True))
        self._table = Table(book, "Audit", columns)

    def add(self, row: _Row, columns: int | None = None) -> None:
        if row.verdict != Verdict.UNIQUE or row.key_check == "wrong":
            self._table.add(row, self._finding)
        elif row.warning or row.message:
            self._table.add(row, self._caution)
        else:
            self._table.add(row, self._wrapped if row.rules else None)

    def save(self) -> None:
        self._table.finish()
        self._book.save()


class Audit:
    def __init__(self, path: Path, sheet: _Csv | _Xlsx) -> None:
        self._path, self._sheet = path, sheet
        self.count = 0

    def add(self, answer: Answer) -> None:
        entry, puzzle = answer.entry, answer.entry.puzzle
        is_variant = isinstance(puzzle, Variant)
        row = _Row(
            name=entry.name,
            verdict=answer.verdict,
            key_check=answer.answer_key or "",
            message=answer.message,
            rules=", ".join(rule_names(puzzle)),
            warning=entry.warning,
            source=entry.source,
            # Its givens alone would pass for the puzzle.
            puzzle="(a variant)" if is_variant else str(puzzle or ""),
            solution=solution_text(answer) or "",
            other=solution_text(answer, 1) or "",
        )
        with naming(self._path):
            self._sheet.add(row, puzzle.shape.columns if is_variant else None)
        self.count += 1

    def add_rows(self, rows: Rows) -> None:
        from ._rows import grids

        columns = rows.lines.tolist(), grids(rows.puzzles).tolist(), grids(rows.solutions).tolist()
        beside = rows.names.tolist(), rows.keyed.tolist()
        with naming(self._path), deferred_interrupt() as interrupts:
            for line, puzzle, solution, name, keyed in zip(*columns, *beside, strict=True):
                if interrupts:  # between rows, as one cut in two would spoil the workbook
                    break
                grid = {"puzzle": puzzle.decode(), "solution": solution.decode()}
                source = f"{rows.origin}:{line}"
                self._sheet.add(_Row(name, "unique", "fits" * keyed, source=source, **grid))
                self.count += 1


@contextmanager
def audit_in(path: Path, inputs: Sequence[str]) -> Iterator[Audit]:
    """If the work is cut short, the finished rows are kept, and a last row says so."""
    ending = path.suffix.lower()
    if ending not in (".xlsx", ".csv", ".tsv"):
        raise InputError(f"{path}: --out takes a file that ends in .xlsx, .csv or .tsv")
    spare_inputs(path, inputs)
    with ExitStack() as resources:
        staged = resources.enter_context(closing(Staged(path)))
        with naming(path):
            if ending == ".xlsx":
                sheet = _Xlsx(staged.part, resources)
            else:
                sheet = _Csv(staged.part, "," if ending == ".csv" else "\t", resources)
        audit, finished = Audit(path, sheet), False
        try:
            yield audit
            finished = True
        finally:
            if finished or audit.count:
                with naming(path), _undisturbed():
                    if not finished:
                        sheet.add(_UNFINISHED)
                    sheet.save()
                    staged.keep()


@contextmanager
def _undisturbed() -> Iterator[None]:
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
