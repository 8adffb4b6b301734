"""`puzzlebench solve`"""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from ..solvers import Find
from ..workshop import Answer
from ._answering import Forms, answer_all, solution_text
from ._answering import add_arguments as add_arguments
from ._output import Output

if TYPE_CHECKING:
    from ..workshop._bulk import Rows

EXAMPLES = """\
  puzzlebench solve 1....2....3....4
  puzzlebench solve book.txt --solver cpsat > solutions.txt

It prints a line for each puzzle: a solution, none, unknown or invalid.
A solution may not be the only one: `puzzlebench verify` tells."""


def run(arguments: Namespace) -> int:
    forms = Forms(lambda answer: {"solution": solution_text(answer)}, _show, _rows_json, _rows_text)
    return answer_all(arguments, Find(1), forms).status


def _rows_json(rows: Rows) -> dict[str, Any]:
    from ._rows import solutions

    return {"solution": solutions(rows)}


def _rows_text(rows: Rows) -> str:
    from ._rows import grids, join

    return join(grids(rows.solutions))


def _show(answer: Answer, output: Output) -> None:
    output.print(solution_text(answer) or answer.verdict)
    output.caution(answer.entry)
    if answer.message:
        output.warn(answer.entry, answer.message)
