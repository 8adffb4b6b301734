"""`puzzlebench count`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from ...solvers import Find, Stop, Verdict
from ...workshop import Answer
from .. import answering
from ..options import at_least
from ..output import Output

if TYPE_CHECKING:
    from ...workshop.bulk.long_lists import Rows

EXAMPLES = """\
  puzzlebench count multiple
  puzzlebench count draft.txt --limit 1000

It prints a line for each puzzle: the count, "at least N", unknown or invalid."""


def add_arguments(parser: ArgumentParser) -> None:
    answering.add_arguments(parser)
    parser.add_argument(
        "--limit", type=at_least(1), metavar="N", help="stop at N solutions (default: find all)"
    )


def run(arguments: Namespace) -> int:
    forms = answering.Formatters(_as_json, _show, _rows_json, _rows_text)
    return answering.answer_all(arguments, Find(arguments.limit), forms).status


def _as_json(answer: Answer) -> dict[str, Any]:
    found = None if answer.verdict is Verdict.INVALID else answer.count
    return {"count": found, "complete": answer.complete}


def _rows_json(rows: Rows) -> dict[str, Any]:
    from ..bulk_rows import either, numbers

    return {"count": [numbers(rows.counts)], "complete": [either(rows.complete, "true", "false")]}


def _rows_text(rows: Rows) -> str:
    from ..bulk_rows import either, join, numbers

    return join(either(rows.complete, "", "at least "), numbers(rows.counts))


def _show(answer: Answer, output: Output) -> None:
    if answer.complete:
        output.print(str(answer.count))
    else:
        output.print(f"at least {answer.count}" if answer.count else answer.verdict)
    output.caution(answer.entry)
    is_special = answer.count and answer.entry.puzzle and answer.entry.puzzle.counted
    if is_special or answer._refutes_input or answer.stop not in (Stop.COMPLETE, Stop.LIMIT):
        output.warn(answer.entry, answer.message)
