"""`puzzlebench why`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import replace

from ...models import BaseSudoku, Cell, Entry, Puzzle, read
from ...models.formats.terminal import cell_texts, render_text
from ...models.pencil.puzzle import PencilPuzzle
from ...solvers import Stop, Verdict
from ...workshop.diagnosis.why import Diagnosis, why
from ..options import add_analysis, limit_options, read_options
from ..output import Output, drawn, highlighted_cells, place, readable, small_print, wrap

EXAMPLES = """\
  puzzlebench why broken.txt
  puzzlebench why killer.json --json
  puzzlebench why islands.txt --family nurikabe

With no solution: givens and rules that cannot all hold, none of them to spare.
With several: the cells that vary, and the digits that each can really take.
With one: the givens and variant clues of which any one could go."""

FAILURES = Stop.ERROR, Stop.UNAVAILABLE, Stop.UNSUPPORTED
_FEW_HOUSES = 4


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis(parser, families=True)


def run(arguments: Namespace) -> int:
    entries = read(arguments.inputs, **read_options(arguments))

    def show(each: Diagnosis) -> None:
        output.advance()
        if arguments.json:
            return output.print_json(each.entry, each.to_dict())
        puzzle, lines = each.entry.puzzle, heading(each.entry, each.message)
        if isinstance(puzzle, PencilPuzzle):
            lines += _marked_picture(puzzle, each)
        else:
            lines += marked_grid(puzzle, *_marks(each))
        output.print("\n".join(lines) + "\n" * (each.entry is not entries[-1]))

    with Output(len(entries)) as output:
        results = why(entries, on_diagnosis=show, **limit_options(arguments))
    return int(any(each.stop in FAILURES for each in results))


def heading(entry: Entry, message: str) -> list[str]:
    invalid = "" if entry.puzzle else "invalid: "
    return [*wrap(f"{place(entry)}: {invalid}{message}", rest="  "), *small_print(entry)]


def marked_grid(puzzle: Puzzle | None, marks: Mapping[Cell, str], legend: str) -> list[str]:
    """The givens, with a text in each marked cell; nothing if no cell is marked."""
    marks = {cell: text for cell, text in marks.items() if not cell.is_extra}
    if not (marks and puzzle and (picture := puzzle.to_picture())):
        return []
    rows, columns = picture.sides
    marked = {(row - 1) * columns + column - 1: text for (row, column), text in marks.items()}
    cells = highlighted_cells(cell_texts(picture), marked)
    return [*render_text(picture, cells, window=(range(rows), range(columns))), readable(legend)]


def _marked_picture(puzzle: PencilPuzzle, each: Diagnosis) -> list[str]:
    labels = set(map(str, each.conflict + each.redundant))
    places = [puzzle.position_of(clue) for clue in puzzle.clues() if clue.label in labels]
    if not (places or each.cells):
        return []
    picture = puzzle.to_picture()
    rows, (top, left) = list(map(list, picture.rows)), picture.origin
    for row, column in places:
        rows[top + row][left + column] = replace(rows[top + row][left + column], faulty=True)
    for (row, column), digits in each.cells.items():
        cell, text = picture.at(top + row - 1, left + column - 1), ",".join(map(str, digits))
        rows[top + row - 1][left + column - 1] = replace(cell, text=text or cell.text, faulty=True)
    what = "in the conflict" if each.conflict else "that could go"
    legend = "[ ] a cell that varies" if each.cells else f"[ ] a clue {what}"
    return [*drawn(replace(picture, rows=rows), label=True), legend]


def _marks(each: Diagnosis) -> tuple[dict[Cell, str], str]:
    if not isinstance(each.entry.puzzle, BaseSudoku):
        return {}, ""
    grid = each.entry.puzzle._without_marks()
    if each.verdict is Verdict.MULTIPLE:
        gap = "," if grid.shape.digits[-1] > 9 else ""
        marks = {cell: f"({gap.join(map(str, digits))})" for cell, digits in each.cells.items()}
        return marks, "(12) the digits that the cell has in some solution"
    clues = each.conflict + each.redundant
    rules = [clue for clue in clues if clue.kind == "rule"]
    others = [rule for rule in rules if not rule.label.startswith(("row ", "column ", "box "))]
    # More than a few houses would cover the grid, and hide the rest.
    shown = rules if len(rules) <= _FEW_HOUSES and not others else others
    ruled = {cell for rule in shown for cell in rule.cells}
    marks = {cell: "*" for cell in ruled if grid.givens[grid.shape.index(cell)] is None}
    left_out: dict[Cell, list[str]] = {}
    for clue in clues:
        if clue.kind == "given":
            marks[clue.cells[0]] = f"[{clue.digit}]"
        elif clue.kind == "elimination":
            left_out.setdefault(clue.cells[0], []).append(str(clue.digit))
    marks |= {cell: f"[≠{','.join(digits)}]" for cell, digits in left_out.items()}
    what = "in the conflict" if each.conflict else "that could go"
    legend = [f"[ ] a clue {what}"] * any(clue.kind != "rule" for clue in clues)
    return marks, "; ".join(legend + [f"* a blank cell of a rule {what}"] * ("*" in marks.values()))
