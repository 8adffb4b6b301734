"""`puzzlebench count`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from ..solvers import Stop, Verdict
from ..workshop import Answer, count
from . import _answering
from ._options import at_least
from ._output import Output

EXAMPLES = """\
  puzzlebench count multiple
  puzzlebench count draft.txt --limit 1000

It prints a line for each puzzle: the count, "at least N", unknown or invalid."""


def add_arguments(parser: ArgumentParser) -> None:
    _answering.add_arguments(parser)
    parser.add_argument(
        "--limit", type=at_least(1), metavar="N", help="stop at N solutions (default: find all)"
    )


def run(arguments: Namespace) -> int:
    job = partial(count, limit=arguments.limit)
    return _answering.status(_answering.answer_all(arguments, job, _as_json, _show))


def _as_json(answer: Answer) -> dict[str, Any]:
    found = None if answer.verdict is Verdict.INVALID else answer.count
    return {"count": found, "complete": answer.complete}


def _show(answer: Answer, output: Output) -> None:
    if answer.complete:
        output.print(str(answer.count))
    else:
        output.print(f"at least {answer.count}" if answer.count else answer.verdict)
    if answer.stop not in (Stop.COMPLETE, Stop.LIMIT):
        output.warn(answer.entry, answer.message)
