"""Ranks the solvers within each family. Times on different families are never pooled.

The order is by puzzles solved, then by PAR-2: the mean time of all attempts, with each unsolved
one charged twice the limit. A solver that was wrong once, or solved nothing, has no rank, no
ratios and no part in the virtual best, which has each puzzle's best time. One that refuses all of
a family's puzzles is left out there; one that refuses some has not solved those.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...models.core.registry import ranking_group, title_of
from ...solvers import Stop
from ..storage.run import Record, Run, planned_records, result_of
from ..storage.spill import list_like
from .borda import borda
from .known_answers import acquitted
from .optima import optima
from .ratings import RatedPuzzles
from .ratios import Bootstrap, Estimate, Ratio, core_drifts, drifts
from .sessions import Group, allowance, groups_of
from .study import Question, Study
from .times import CALL_S, Array, Sample, Times

NOT_RUN = (Stop.UNSUPPORTED, Stop.UNAVAILABLE)
# With more than this, a suite is mostly a file of one puzzle.
MOST_SUITES = 20


@dataclass(frozen=True, kw_only=True)
class Standing:
    solver: str
    rank: int | None = None
    """None for the virtual best, and for a solver that was wrong or solved nothing."""
    solved: int
    results: Counter[str]
    """How many of its attempts had each result."""
    median_s: float
    p95_s: float
    """Unsolved puzzles count as slower than all others. Infinite if it falls on one of those."""
    mostly: str = ""
    """The most common reason for an unsolved puzzle."""
    par2_s: float
    borda: float | None = None
    fastest_on: int | None = None


class Pair(NamedTuple):
    first: str
    second: str
    estimate: Estimate
    unsolved: int
    """The puzzles on which either was charged twice the limit."""
    withheld: str = ""
    """Why a gap in their times shows nothing: "memory", "unlike", "short", "apart" or "busy"."""

    @property
    def speed(self) -> Ratio:
        """How many times as fast the first is."""
        return self.estimate.ratio


class Totals:
    """The counts of results, which can be added up across families."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.times = times = Times(run)
        self.results: dict[str, Counter[str]] = {name: Counter() for name in times.solvers}
        for record in run.records:
            self.results[record.solver][result_of(record)] += 1
        self.total: Counter[str] = sum(self.results.values(), Counter())
        self.planned = planned_records(run)


class Summary(Totals):
    """The ranking of one family. The `barred` solvers were wrong elsewhere, and get no rank."""

    def __init__(self, run: Run, barred: Collection[str] = ()) -> None:
        super().__init__(run)
        times = self.times
        self.family = ranking_group(run.puzzles[0]) if run.puzzles else ""
        self.title = title_of(self.family)
        self.heading = self.title[:1].upper() + self.title[1:]
        self.kinds = list(self.total)
        """The results that its tables have columns for."""
        self.rated = RatedPuzzles(run, times)
        self.optima = optima(run)
        self.study: Study | None = None

        wrong = {*barred, *(name for name, results in self.results.items() if results["wrong"])}
        solved = np.isfinite(times.seconds).sum(axis=0)
        # The mean of the attempts, not of each puzzle's median, so that no time-out drops out.
        par2 = times.penalised
        par2 = par2[:, :, 0] if par2.shape[2] == 1 else par2.mean(axis=2)
        order = sorted(range(len(solved)), key=lambda s: (-solved[s], par2[:, s].sum()))
        self.ranked = [s for s in order if solved[s] and times.solvers[s] not in wrong]
        """Columns, best first."""
        self.best_s: Array = times.seconds[:, self.ranked].min(axis=1, initial=np.inf)
        # Where there are costs, a solver that proves nothing may still have the better answer.
        scored = [s for s in order if times.solvers[s] not in wrong] if self.optima else self.ranked
        scores = borda(times, scored)

        def standing(column: int) -> Standing:
            name, seconds = times.solvers[column], times.seconds[:, column]
            place = self.ranked.index(column) if column in self.ranked else None
            unsolved = Counter(
                times.why_unsolved(int(p), column) for p in np.flatnonzero(np.isinf(seconds))
            )
            fastest = int(((seconds == self.best_s) & np.isfinite(seconds)).sum())
            return Standing(
                solver=name,
                rank=None if place is None else place + 1,
                results=self.results[name],
                mostly=max(unsolved, key=unsolved.__getitem__, default=""),
                borda=scores.get(column),
                fastest_on=None if place is None else fastest,
                **_time_figures(seconds, par2[:, column]),
            )

        self.standings = [standing(s) for s in dict.fromkeys([*self.ranked, *order])]
        self.virtual_best: Standing | None = None
        self.pairs: list[Pair] = []
        self.of_repeats = False
        """Whether its intervals are about these puzzles alone."""
        if len(self.ranked) > 1:
            spread = _time_figures(self.best_s, par2[:, self.ranked].min(axis=1))
            self.virtual_best = Standing(
                solver="virtual best", results=Counter(), mostly="unsolved", **spread
            )
            # Where a repeat was unsolved, a median would drop it.
            whole = times.solved.all(axis=2, keepdims=True)
            *bounds, batch = times.sample
            charged = (
                bounds if whole.all() else (np.where(whole, b, par2[..., None]) for b in bounds)
            )
            drift = drifts(times, core_drifts(times))
            bootstrap = Bootstrap(Sample(*charged, batch=batch), drift, times.groups)
            self.of_repeats = bootstrap.of_repeats
            groups = groups_of(run)
            for a, b in combinations(self.ranked, 2):
                either = int((~times.solved[:, [a, b]]).any(axis=(1, 2)).sum())
                estimate = bootstrap.estimate(b, a)
                withheld = _withheld(times, a, b, estimate, bootstrap, groups)
                self.pairs.append(
                    Pair(times.solvers[a], times.solvers[b], estimate, either, withheld)
                )


def _withheld(
    times: Times, a: int, b: int, estimate: Estimate, bootstrap: Bootstrap, groups: list[Group]
) -> str:
    """Why the times of two columns cannot be compared, if that is so."""
    if (ratio := estimate.ratio).is_clear:
        lead, pair = (ratio.low, [a, b]) if ratio.low > 1 else (1 / ratio.high, [b, a])
        if lead < allowance(groups, *(times.solvers[column] for column in pair)):
            return "apart"
        return "busy" if lead < _owed_to_waiting(times, pair, bootstrap, estimate.of_totals) else ""
    if {a, b} & {*times.remembering} and estimate.ratio.high < math.inf:
        return "memory"
    if not estimate.if_exact.is_clear:
        return ""
    is_call_visible = np.median(times.spent[:, [a, b]], axis=(0, 2)).max() < 5 * CALL_S
    return "unlike" if estimate.call_s == CALL_S and is_call_visible else "short"


def _owed_to_waiting(times: Times, pair: list[int], bootstrap: Bootstrap, of_totals: bool) -> float:
    """The part of the first column's lead that may be due to the second's waiting for a core."""
    waited = [times.waiting.get(column, 1) for column in pair]
    # A solver that mostly sleeps is slow on a quiet machine too.
    if times.clock != "wall" or not 1 < max(waited) < 4 * min(waited):
        return 1
    pair = pair[::-1]
    solved, charged = times.solved[:, pair], times.penalised[:, pair]
    working = np.where(solved, times.working(pair), charged)
    return bootstrap.value(charged, of_totals) / bootstrap.value(working, of_totals)


def _time_figures(seconds: Array, par2: Array) -> dict[str, Any]:
    ordered, count = np.sort(seconds), len(seconds)
    return {
        "solved": int(np.isfinite(seconds).sum()),
        "median_s": float(np.median(ordered)) if count else math.inf,
        "p95_s": float(ordered[math.ceil(0.95 * count) - 1]) if count else math.inf,
        "par2_s": float(par2.mean()) if count else math.inf,
    }


class FamilySummaries:
    """A Summary of each family in a run (`parts`), and the Totals of all (`whole`)."""

    def __init__(self, run: Run, question: Question | None = None) -> None:
        self.run, run = run, acquitted(run)
        self.several = len(set(map(ranking_group, run.puzzles))) > 1
        runs = _split(run, ranking_group) if self.several else {"": run}
        self.parts = [Summary(_without_refusers(r) if key else r) for key, r in runs.items()]
        """With several families, each leaves out the solvers that take none of its puzzles."""
        self.whole: Totals = Totals(run) if self.several else self.parts[0]
        for part in self.parts:
            part.study = question and Study(part.times, part.ranked, question)

    @cached_property
    def suites(self) -> dict[str, dict[str, Summary]]:
        """A Summary of each suite, for the families that have several."""
        found: dict[str, dict[str, Summary]] = {}
        for part in self.parts:
            is_split = 1 < len({puzzle["suite"] for puzzle in part.run.puzzles}) <= MOST_SUITES
            shown = _split(part.run, lambda puzzle: puzzle["suite"]).items() if is_split else ()
            wrong = {name for name, results in part.results.items() if results["wrong"]}
            found[part.family] = {suite: Summary(each, barred=wrong) for suite, each in shown}
        return found


def _split(run: Run, key: Callable[[dict[str, Any]], str]) -> dict[str, Run]:
    puzzles: dict[str, list[dict[str, Any]]] = defaultdict(lambda: list_like(run.puzzles))
    for puzzle in run.puzzles:
        puzzles[key(puzzle)].append(puzzle)
    runs = {
        name: replace(run, puzzles=own, records=list_like(run.records), ratings={})
        for name, own in puzzles.items()
    }
    home = {puzzle["id"]: each for each in runs.values() for puzzle in each.puzzles}
    for record in run.records:
        home[record.puzzle].records.append(record)
    for puzzle, rating in run.ratings.items():
        home[puzzle].ratings[puzzle] = rating
    return runs


def _without_refusers(run: Run) -> Run:
    """The run without the solvers that refuse all its puzzles, unless every solver does."""
    refusing, options = {*refusers(run.records)}, run.info["options"]
    if "joined" in run.info:  # a solver's own run may not have had this family
        refusing |= {*options["solvers"]} - {record.solver for record in run.records}
    if not (solvers := [name for name in options["solvers"] if name not in refusing]):
        return run
    records = list_like(run.records, (r for r in run.records if r.solver not in refusing))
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
