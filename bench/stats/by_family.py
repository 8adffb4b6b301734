"""A run, family by family. Times on different families of puzzle are never pooled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...models.core.registry import ranking_group
from ...solvers import Stop
from ..storage.run import Record, Run
from .summary import Summary, Tally

# With more than this, a suite is mostly a file of one puzzle.
MOST_SUITES = 20


class Families:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.several = len(set(map(ranking_group, run.puzzles))) > 1
        runs = _split(run, ranking_group) if self.several else {"": run}
        self.parts = [Summary(_where_it_applies(r) if key else r) for key, r in runs.items()]
        """With several families, each leaves out the solvers that take none of its puzzles."""
        self.whole: Tally = Tally(run) if self.several else self.parts[0]

    @cached_property
    def suites(self) -> dict[str, dict[str, Summary]]:
        """By family, where it has more than one."""
        found: dict[str, dict[str, Summary]] = {}
        for part in self.parts:
            runs = _split(part.run, lambda puzzle: puzzle["suite"])
            wrong = {name for name, results in part.results.items() if results["wrong"]}
            shown = runs.items() if 1 < len(runs) <= MOST_SUITES else ()
            found[part.family] = {suite: Summary(each, barred=wrong) for suite, each in shown}
        return found


def _split(run: Run, key: Callable[[dict[str, Any]], str]) -> dict[str, Run]:
    puzzles: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for puzzle in run.puzzles:
        puzzles[key(puzzle)].append(puzzle)
    runs = {
        name: replace(run, puzzles=own, records=[], ratings={}) for name, own in puzzles.items()
    }
    home = {puzzle["id"]: each for each in runs.values() for puzzle in each.puzzles}
    for record in run.records:
        home[record.puzzle].records.append(record)
    for puzzle, rating in run.ratings.items():
        home[puzzle].ratings[puzzle] = rating
    return runs


def _where_it_applies(run: Run) -> Run:
    """If no solver does, all stay, to show that."""
    refusing, options = refusers(run.records), run.info["options"]
    if not (solvers := [name for name in options["solvers"] if name not in refusing]):
        return run
    records = [record for record in run.records if record.solver not in refusing]
    return replace(
        run, info=run.info | {"options": options | {"solvers": solvers}}, records=records
    )


def refusers(records: Iterable[Record]) -> dict[str, str]:
    """The solvers that refused every puzzle, each with its first reason."""
    reasons: dict[str, str] = {}
    takers: set[str] = set()
    for record in records:
        if record.stop is Stop.UNSUPPORTED:
            reasons.setdefault(record.solver, record.message)
        else:
            takers.add(record.solver)
    return {name: reason for name, reason in reasons.items() if name not in takers}
