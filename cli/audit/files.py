"""`verify --out`: the verdicts as a spreadsheet, written as they come, or as a page."""

from __future__ import annotations

import csv
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from ...models import InputError
from ...models.formats.atomic import Staged, as_input_error, refuse_if_input
from ...models.formats.spreadsheet import Table, Workbook, escape_formula, grid_as_text
from ...models.formats.svg import render_svg
from ...models.formats.wrapping import tidy
from ...solvers import Verdict
from ...solvers.runner.interrupt import deferred_interrupt
from ...workshop import Answer
from ...workshop.auditing import Audit
from ...workshop.printing.svg import puzzle_svg
from ..answering import solution_text
from ..output import rule_names
from .summary import facts, finding, headline, summary

if TYPE_CHECKING:
    from ...workshop.bulk.long_lists import Rows


class Row(NamedTuple):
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
    faults: str = ""
    same_as: str = ""
    clues: str = ""
    symmetry: str = ""
    minimal: str = ""
    rating: str = ""
    level: str = ""
    hardest: str = ""
    effort: str = ""
    notes: str = ""
    same_solution_as: str = ""


_GRIDS = {"puzzle": 80, "solution": 80, "other": 80}
_PLAIN = {"name": 26, "verdict": 12, "key_check": 12, "message": 56}
_PLAIN |= {"rules": 28, "warning": 28, "source": 26, **_GRIDS}
"""The columns, with their widths. The grids come last."""
_FULL = {"name": 26, "verdict": 12, "key_check": 12, "faults": 20, "source": 26, "same_as": 26}
_FULL |= {"clues": 8, "symmetry": 14, "minimal": 11, "rating": 9, "level": 10, "hardest": 24}
_FULL |= {"effort": 9, "message": 56, "notes": 36, "same_solution_as": 26, **_PLAIN}
_VERDICTS = "verdict", "key_check", "faults"
_NUMBERS = {"clues": "0", "rating": "0.0", "effort": "0"}
_MOST_PICTURES = 200
_PAGE_COLUMNS = (
    *("source", "name", "verdict", "key_check", "same_as", "same_solution_as"),
    *("clues", "symmetry", "minimal", "rating", "level", "hardest"),
)
_UNFINISHED = Row(verdict="unfinished", message="verify was stopped; later puzzles are not here")


def _heading(field: str) -> str:
    return field.replace("_", " ")


class Csv:
    def __init__(
        self, path: Path, widths: dict[str, int], delimiter: str, resources: ExitStack
    ) -> None:
        # Without the byte order mark, Excel misreads names outside ASCII.
        self._file = path.open("w", encoding="utf-8-sig", newline="")
        resources.callback(self._discard)
        self._writer = csv.writer(self._file, delimiter=delimiter)
        self._writer.writerow(map(_heading, widths))
        self._texts = attrgetter(*(field for field in widths if field not in _GRIDS))

    def add(self, row: Row, columns: int | None = None) -> None:
        texts = [text and escape_formula(text) for text in self._texts(row)]
        grids = row.puzzle, row.solution, row.other
        self._writer.writerow(texts + [grid_as_text(grid, columns) for grid in grids])

    def save(self) -> None:
        self._file.close()

    def _discard(self) -> None:
        with suppress(OSError):  # rows that did not fit on the disk
            self._file.close()


class _Table(Table):
    def make_numeric(self, column: int, text: str, looks: Sequence[Any] | None) -> None:
        """Makes a cell of the last row a number, so that its column sorts and adds up."""
        if text[:1].isdigit():
            self._sheet.write_number(self._row, column, float(text), (looks or self._looks)[column])


class Xlsx:
    def __init__(self, path: Path, widths: dict[str, int], resources: ExitStack) -> None:
        self._book = book = resources.enter_context(closing(Workbook(path)))

        def looks(
            colour: str | None = None, wrap: bool = True, **background: object
        ) -> list[object]:
            def look(field: str) -> object:
                own: dict[str, object] = {"num_format": "@", "text_wrap": wrap}
                if field in _GRIDS:
                    own |= {"font_name": "Courier New", "font_size": 8, "text_wrap": False}
                elif field in _NUMBERS:
                    own |= {"num_format": _NUMBERS[field], "align": "left"}
                elif field in _VERDICTS and colour:
                    own |= {"bold": True, "font_color": colour, "text_wrap": False}
                return book.look(valign="top", **own, **background)

            return list(map(look, widths))

        self._finding = looks("#9C0006", bg_color="#FDE2DF")
        self._caution = looks("#7A5C00", bg_color="#FFF4CC")
        self._wrapped = looks()
        styles = zip(widths.values(), looks(wrap=False), strict=True)
        self._table = _Table(book, "Audit", dict(zip(map(_heading, widths), styles, strict=True)))
        self._texts = attrgetter(*widths)
        self._numbers = [number for number, field in enumerate(widths) if field in _NUMBERS]

    def add(self, row: Row, columns: int | None = None) -> None:
        if row.verdict != Verdict.UNIQUE or row.key_check == "wrong" or row.faults:
            looks = self._finding
        elif row.warning or row.message or "unknown" in (row.minimal, row.rating, row.same_as):
            looks = self._caution
        else:
            looks = self._wrapped if row.rules or row.notes else None
        texts = self._texts(row)
        self._table.add(texts, looks)
        for column in self._numbers:
            self._table.make_numeric(column, texts[column], looks)

    def save(self) -> None:
        self._table.finish()
        self._book.save()


class Page:
    """Collects the rows and writes them at the end, as the summary and the faults come first."""

    def __init__(self, path: Path, inputs: Sequence[str]) -> None:
        self._path = path
        names = ", ".join(name.strip()[:60] for name in inputs[:3]) + ", …" * (len(inputs) > 3)
        self._title = f"Audit of {names}"
        self._audits: list[Audit] = []
        self._rows: list[Row] = []

    def describe(self, found: Audit) -> None:
        self._audits.append(found)

    def add(self, row: Row, columns: int | None = None) -> None:
        self._rows.append(row)

    def save(self) -> None:
        from ...models.formats.html import render_page  # Jinja is slow to import

        audits = self._audits
        faulty = [(number, each) for number, each in enumerate(audits, 1) if each.faults]
        page = render_page(
            Path(__file__).with_name("templates"),
            tidy,
            title=self._title,
            unfinished=self._rows[len(audits) :],
            mood="fault" if faulty else "caution" if any(a.unsettled for a in audits) else "",
            headline=headline(audits),
            summary=summary(audits),
            cards=[(n, a.entry, finding(a), *_drawing(a)) for n, a in faulty[:_MOST_PICTURES]],
            undrawn=len(faulty[_MOST_PICTURES:]),
            columns=_PAGE_COLUMNS,
            rows=zip(audits, self._rows, strict=False),
        )
        self._path.write_text(page, encoding="utf-8")


def _drawing(found: Audit) -> tuple[str, str]:
    """The SVG of a faulty puzzle, if it has a Picture, and its caption."""
    puzzle, answer = found.entry.puzzle, found.answer
    solution, rivals, caption = None, (), ""
    if found.verdict is Verdict.MULTIPLE:
        solution, rivals = answer.solution, answer.solutions[1:2]
        caption = "One solution, shaded where another differs."
    elif found.verdict is Verdict.UNIQUE and answer.answer_key == "wrong":
        solution, rivals = answer.solution, found.entry.known_solutions
        caption = "The solution, shaded where the key differs."
    if not (puzzle and (picture := puzzle.to_picture(solution))):
        return "", ""
    if puzzle.is_drawn:  # shading may be part of its solution
        for rival in filter(None, map(puzzle.to_picture, [r for r in rivals if r != solution][:1])):
            picture = picture._marked_against(rival)
        return Markup(render_svg(picture)), caption.replace("shaded", "marked")
    shaded = {
        cell
        for rival in filter(None, map(puzzle.to_picture, rivals))
        for cell, (one, other) in enumerate(zip(picture.cells, rival.cells, strict=False))
        if (one.text, one.shaded) != (other.text, other.shaded)
    }
    return Markup(puzzle_svg(puzzle, solution=solution, shaded=shaded)), caption


class VerdictFile:
    def __init__(self, path: Path, sheet: Csv | Xlsx | Page) -> None:
        self._path, self._sheet = path, sheet
        self.count = 0
        self.is_broken = False

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with as_input_error(self._path):
            try:
                yield
            except OSError:
                self.is_broken = True
                raise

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
        with self._writing():
            self._sheet.add(row, picture.sides[1] if picture else None)
        self.count += 1

    def add_rows(self, rows: Rows) -> None:
        from ..bulk_rows import grids

        columns = rows.lines.tolist(), grids(rows.puzzles).tolist(), grids(rows.solutions).tolist()
        beside = rows.names.tolist(), rows.keyed.tolist()
        with self._writing(), deferred_interrupt() as interrupts:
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
    widths = _FULL if full else _PLAIN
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
            if finished or (file.count and not file.is_broken):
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
