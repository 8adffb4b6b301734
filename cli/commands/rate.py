"""`puzzlebench rate`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from functools import partial

from ...models import read
from ...models.formats.wrapping import pad, width_of
from ...solvers import Stop
from ...workshop import Rating, rate
from ..options import add_analysis, limit_options, read_options
from ..output import Output, readable, short_place

EXAMPLES = """\
  puzzlebench rate book.txt
  puzzlebench rate hard --jobs 2 --json

The rating is that of the hardest step needed, on Sudoku Explainer's scale. The
effort rises with a person's solving time. Only a puzzle with one solution is rated."""

_KEYS = "rating", "hardest", "level", "effort", "verdict", "stop", "message"


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis(parser)


def run(arguments: Namespace) -> int:
    label = partial(short_place, longest_name=30)
    entries = read(arguments.inputs, **read_options(arguments))
    width = max(map(width_of, ["puzzle", *map(label, entries)]))

    def row(name: str, rating: str, level: str, effort: str, hardest: str) -> str:
        return f"{pad(name, width)}  {rating:>6}  {level:<7}  {effort:>6}  {readable(hardest)}"

    def show(each: Rating) -> None:
        output.advance()
        if arguments.json:
            return output.print_json(each.entry, {key: getattr(each, key) for key in _KEYS})
        output.caution(each.entry)
        note = each.message if each.entry.puzzle else f"invalid: {each.message}"
        numbers = _number(each.rating), each.level or "-", _number(each.effort)
        output.print(row(label(each.entry), *numbers, each.hardest or f"({note})" * bool(note)))

    with Output(len(entries)) as output:
        if not arguments.json:
            output.print(row("puzzle", "rating", "level", "effort", "hardest"))
        ratings = rate(entries, on_rating=show, **limit_options(arguments))
    if len(ratings) > 1 and not arguments.json:
        print(f"\n{_summary(ratings)}")
    failures = Stop.ERROR, Stop.UNAVAILABLE, Stop.UNSUPPORTED
    return int(any(each.stop in failures for each in ratings))


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}"


def _summary(ratings: Sequence[Rating]) -> str:
    counts = Counter(
        each.level or ("not rated" if each.entry.puzzle else "invalid") for each in ratings
    )
    order = "easy", "medium", "hard", "expert", "extreme", "not rated", "invalid"
    summary = ", ".join(f"{counts[level]} {level}" for level in order if counts[level])
    if numbers := [each.rating for each in ratings if each.rating is not None]:
        low, high = min(numbers), max(numbers)
        summary += f"; rated {low:.1f}" + (f" to {high:.1f}" if high > low else "")
    return f"{len(ratings)} puzzles: {summary}"
