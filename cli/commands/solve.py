"""`puzzlebench solve`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from functools import partial
from typing import TYPE_CHECKING, Any

from ...solvers import Optimise
from ...workshop import Answer
from .. import answering
from ..answering import Formatters, answer_all, solution_json, solution_text
from ..output import Output, drawn, place

if TYPE_CHECKING:
    from ...workshop.bulk.long_lists import Rows

EXAMPLES = """\
  puzzlebench solve 1....2....3....4
  puzzlebench solve book.txt --solver cpsat > solutions.txt
  puzzlebench solve "8 6 7 2 5 4 3 0 1"       a sliding puzzle, in the fewest moves
  puzzlebench solve endgames.obf queen.col    Othello scores; a chromatic number

It prints a line for each puzzle: a solution, none, unknown or invalid.
On a terminal, a pencil puzzle is drawn, and a problem's arrays stand in rows.
A solution may not be the only one: `puzzlebench verify` tells."""


def add_arguments(parser: ArgumentParser) -> None:
    answering.add_arguments(parser)
    text = "draw pencil puzzles, and lay out arrays (default: only on a terminal)"
    parser.add_argument("--draw", action=BooleanOptionalAction, help=text)


def run(arguments: Namespace) -> int:
    draws = sys.stdout.isatty() if arguments.draw is None else arguments.draw
    forms = Formatters(_as_json, partial(_show, draws), _rows_json, _rows_text)
    return answer_all(arguments, Optimise(), forms).status


def _as_json(answer: Answer) -> dict[str, Any]:
    puzzle, costs = answer.entry.puzzle, {"cost": answer.cost, "bound": answer.bound}
    return solution_json(answer) | (costs if puzzle and puzzle.has_cost else {})


def _rows_json(rows: Rows) -> dict[str, Any]:
    from ..bulk_rows import solutions

    return {"solution": solutions(rows)}


def _rows_text(rows: Rows) -> str:
    from ..bulk_rows import grids, join

    return join(grids(rows.solutions))


def _laid_out(answer: Answer) -> list[str]:
    puzzle, solution = answer.entry.puzzle, answer.solution
    if puzzle is None or solution is None:
        return []
    picture = puzzle.is_drawn and puzzle.to_picture(solution)
    return drawn(picture) if picture else puzzle.format_lines(solution)


def _show(draws: bool, answer: Answer, output: Output) -> None:
    text = solution_text(answer)
    cost = "" if answer.cost is None else f"cost {answer.cost}: "
    if draws and (lines := _laid_out(answer)):
        output.print("\n".join([f"{place(answer.entry)}: {cost}".rstrip(), *lines]))
    else:
        output.print(answer.verdict if text is None else f"{cost}{text}".rstrip())
    output.caution(answer.entry)
    if answer.message:
        output.warn(answer.entry, answer.message)
