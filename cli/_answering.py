"""What `solve`, `count` and `verify` have in common."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any

from ..models import read
from ..solvers import Verdict
from ..workshop import Answer
from ..workshop._answers import DEFAULT_SOLVER, DEFAULT_TIME_LIMIT
from ._options import add_common, run_options
from ._output import Output


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, solvers=DEFAULT_SOLVER, time_limit=f"{DEFAULT_TIME_LIMIT:g}")


def answer_all(
    arguments: Namespace,
    job: Callable[..., list[Answer]],
    as_json: Callable[[Answer], dict[str, Any]],
    as_text: Callable[[Answer, Output], None],
) -> list[Answer]:
    entries = read(arguments.inputs, box=arguments.box)
    with Output(len(entries)) as output:

        def show(answer: Answer) -> None:
            output.advance()
            if not arguments.json:
                return as_text(answer, output)
            tail = {"stop": answer.stop, "message": answer.message}
            output.print_json(answer.entry, as_json(answer) | tail)

        return job(entries, on_answer=show, **run_options(arguments))


def solution_text(answer: Answer, index: int = 0) -> str | None:
    puzzle, solutions = answer.entry.puzzle, answer.solutions
    return puzzle.format(solutions[index]) if puzzle and index < len(solutions) else None


def status(answers: Sequence[Answer]) -> int:
    return int(any(answer.verdict is Verdict.INVALID or answer.disputed for answer in answers))
