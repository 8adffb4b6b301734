"""`puzzlebench solve`"""

from __future__ import annotations

from argparse import Namespace

from ..workshop import Answer, solve
from ._answering import add_arguments as add_arguments
from ._answering import answer_all, solution_text, status
from ._output import Output

EXAMPLES = """\
  puzzlebench solve 1....2....3....4
  puzzlebench solve book.txt --solver cpsat > solutions.txt

It prints a line for each puzzle: a solution, none, unknown or invalid.
A solution may not be the only one: `puzzlebench verify` tells."""


def run(arguments: Namespace) -> int:
    return status(answer_all(arguments, solve, lambda a: {"solution": solution_text(a)}, _show))


def _show(answer: Answer, output: Output) -> None:
    output.print(solution_text(answer) or answer.verdict)
    if answer.message:
        output.warn(answer.entry, answer.message)
