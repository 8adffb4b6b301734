"""Finds the puzzles whose known answer, as the input gives it, is at fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...models import Solution
from ...models.core.registry import restore
from ...models.core.wording import plural
from ...solvers import Judgement
from ...solvers.judging.claims import ODD_INPUT
from ..storage.run import Record, RecordsByPuzzle, Run
from ..storage.spill import list_like
from .optima import best_cost, is_game


def is_against_input(record: Record) -> bool:
    """Whether independent backends agree with the record, and only the input does not."""
    return record.disputed and record.message.startswith(ODD_INPUT)


def acquitted(run: Run) -> Run:
    """The run as it is ranked: an answer that only the input disputes counts as solved."""
    if not any(map(is_against_input, run.records)):
        return run
    cleared = {"disputed": False, "judgement": Judgement.CORRECT}
    records = (replace(r, **cleared) if is_against_input(r) else r for r in run.records)
    return replace(run, records=list_like(run.records, records))


def refuted(run: Run) -> Iterator[tuple[dict[str, Any], str]]:
    """Each puzzle on which a checked solution refutes the input, and how."""

    def is_known(line: dict[str, Any]) -> bool:
        return line.get("known_cost") is not None or line.get("known_count") is not None

    for puzzle, checked in _with_checked(run, is_known):
        judge = _better_cost if "optimum" in puzzle else _more_solutions
        if how := judge(puzzle, checked):
            yield puzzle, how


def false_keys(run: Run) -> Iterator[tuple[dict[str, Any], str]]:
    """Each puzzle for which the input gives a solution that breaks the rules."""
    for line, checked in _with_checked(run, lambda line: bool(line.get("known_solutions"))):
        keys = line["known_solutions"]
        is_checked = any(all(key in each.solutions for key in keys) for each in checked)
        if not is_checked and (puzzle := restore(line)):
            with suppress(ValueError):  # a family that cannot read its own format
                if not all(puzzle.check(puzzle.parse(key)) for key in keys):
                    yield line, "the solution that the input gives breaks the rules or the givens"


def _with_checked(
    run: Run, is_wanted: Callable[[dict[str, Any]], bool]
) -> Iterator[tuple[dict[str, Any], list[Record]]]:
    """The wanted puzzles, each with the records of its checked solutions."""
    records = None
    for line in filter(is_wanted, run.puzzles):
        records = records or RecordsByPuzzle(run.records)
        own = records.of(line["id"])
        yield line, [r for r in own if r.solutions and r.judgement is not Judgement.WRONG]


def _better_cost(line: dict[str, Any], records: Sequence[Record]) -> str | None:
    known = line.get("known_cost")
    best = best_cost(line, [known, *(record.cost for record in records)])
    if known is None or best == known or is_game(line):
        return None
    return f"the input gives a best cost of {known}, but a checked solution has {best}"


def _more_solutions(line: dict[str, Any], records: Sequence[Record]) -> str | None:
    if (known := line.get("known_count")) is None:
        return None
    texts = {*line.get("known_solutions", ()), *(s for r in records for s in r.solutions)}
    found: set[Solution] = set()
    if len(texts) > known and (puzzle := restore(line)):
        with suppress(ValueError):  # a family that cannot read its own format
            found = set(map(puzzle.canonical, filter(puzzle.check, map(puzzle.parse, texts))))
    # Only the first few solutions are stored, but all that were shown have been checked.
    count = max([len(found), *(r.count for r in records if r.judgement is Judgement.CORRECT)])
    if count <= known:
        return None
    given = plural(known, "solution") if known else "no solution"
    return f"the input gives {given}, but {count} {'was' if count == 1 else 'were'} found"
