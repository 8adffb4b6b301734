"""`puzzlebench verify`"""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from ..models import PencilMarks, Sudoku
from ..models._entry import printable
from ..solvers import Find, Verdict
from ..workshop import Answer
from ._answering import Forms, answer_all, solution_text
from ._answering import add_arguments as add_arguments
from ._grid import draw_difference, sudoku_of
from ._output import Output, highlight, place

if TYPE_CHECKING:
    from ..workshop._bulk import Rows

EXAMPLES = """\
  puzzlebench verify book.txt
  puzzlebench verify book.txt --solver sat,cpsat --json

It shows each faulty puzzle, then a summary, and exits with 1 unless every puzzle
is proved to have exactly one solution."""

_SUMMARY = {
    Verdict.UNIQUE: "unique",
    Verdict.MULTIPLE: "with multiple solutions",
    Verdict.NONE: "with no solution",
    Verdict.UNKNOWN: "unknown",
    Verdict.INVALID: "invalid",
}


def run(arguments: Namespace) -> int:
    verdicts = answer_all(arguments, Find(2), Forms(_as_json, _show, _rows_json, None)).verdicts
    total = verdicts.total()
    if not arguments.json:
        parts = [f"{verdicts[each]} {words}" for each, words in _SUMMARY.items() if verdicts[each]]
        print(f"{total} puzzle{'' if total == 1 else 's'}: {', '.join(parts)}")
    return int(verdicts[Verdict.UNIQUE] < total)


def _as_json(answer: Answer) -> dict[str, Any]:
    solution, other = solution_text(answer), solution_text(answer, 1)
    return {"verdict": answer.verdict, "solution": solution, "other": other}


def _rows_json(rows: Rows) -> dict[str, Any]:
    from ._rows import solutions

    return {"verdict": Verdict.UNIQUE, "solution": solutions(rows), "other": None}


def _show(answer: Answer, output: Output) -> None:
    entry = answer.entry
    if answer.verdict is Verdict.UNIQUE:
        if answer.message:
            output.warn(entry, f"unique, but {answer.message}")
        return
    lines = [f"{place(entry)}: {highlight(answer.verdict)}: {printable(answer.message)}"]
    if isinstance(entry.puzzle, Sudoku | PencilMarks) and len(answer.solutions) >= 2:
        lines += draw_difference(sudoku_of(entry.puzzle), *answer.solutions[:2])
    else:
        written = str(entry.puzzle) if entry.puzzle else entry.text
        lines += [printable(line.expandtabs()[:8000]) for line in written.split("\n") if line]
    output.print("\n  ".join(lines) + "\n")
