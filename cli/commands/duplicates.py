"""`puzzlebench duplicates`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence

from ...models import read
from ...models.core.wording import plural
from ...solvers import Stop
from ...workshop import Likeness, duplicates
from ...workshop.solving.answers import DEFAULT_TIME_LIMIT
from ..options import add_inputs, add_json, add_time_limit, at_least, read_options
from ..output import Output, place, readable

EXAMPLES = """\
  puzzlebench duplicates book.txt
  puzzlebench duplicates last-year.txt new.xlsx --json

Two puzzles are the same if relabelling the digits, transposing, and reordering bands,
stacks, and the rows or columns within them turns one into the other. A variant is only
turned, mirrored and relabelled, as far as its rules allow. Exit status 1 means a
duplicate, or a row that could not be compared."""

_KEYS = "canonical", "same_as", "stop", "message"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_inputs(parser)
    add_time_limit(parser, "puzzle", f"{DEFAULT_TIME_LIMIT:g}")
    parser.set_defaults(time_limit=DEFAULT_TIME_LIMIT)
    add("--jobs", type=at_least(1), metavar="N", help="accepted, but one core is used")
    add("--seed", type=int, metavar="N", help="accepted, but nothing is random")
    add_json(parser, "puzzle")


def run(arguments: Namespace) -> int:
    entries = read(arguments.inputs, **read_options(arguments))

    def show(each: Likeness) -> None:
        output.advance()
        if arguments.json:
            return output.print_json(each.entry, {key: getattr(each, key) for key in _KEYS})
        output.caution(each.entry)
        if each.same_as is not None:
            output.print(readable(f"{place(each.entry)}: the same as {each.same_as}"))
        elif each.stop != Stop.COMPLETE:
            invalid = "" if each.entry.puzzle else "invalid: "
            output.print(readable(f"{place(each.entry)}: {invalid}{each.message}"))

    with Output(len(entries)) as output:
        results = duplicates(entries, time_limit=arguments.time_limit, on_likeness=show)
    if not arguments.json:
        print(_summary(results))
    return int(any(each.same_as is not None or each.stop != Stop.COMPLETE for each in results))


def _summary(results: Sequence[Likeness]) -> str:
    repeats = sum(each.same_as is not None for each in results)
    summary = f"{plural(len(results), 'puzzle')}: {plural(repeats, 'duplicate')}"
    if unsettled := sum(each.same_as is None and each.stop != Stop.COMPLETE for each in results):
        summary += f", {unsettled} not settled"
    notes = Counter(each.message for each in results if each.message and each.stop == Stop.COMPLETE)
    return "\n".join([summary, *(f"For {plural(n, 'puzzle')}, {m}." for m, n in notes.items())])
