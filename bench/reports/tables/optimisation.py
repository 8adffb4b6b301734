"""The tables of a run that optimises."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from ....solvers import Judgement
from ...stats.optima import cost_order, is_game
from ...stats.summary import Summary
from ...storage.run import Record
from ..formatting import Table, Values, label


def quality(summary: Summary) -> Table:
    """How close each solver's unproved answers and bounds come to the best known cost.

    A row covers only the puzzles that its solver left unproved. Games are left out.
    """
    best = {k: each.best for k, each in summary.optima.items() if not is_game(each.puzzle)}
    unproved: dict[str, list[Record]] = defaultdict(list)
    for record in summary.run.records:
        if record.judgement is Judgement.NO_ANSWER and record.puzzle in best:
            unproved[record.solver].append(record)

    def worse_by(record: Record, cost: int, other: int) -> int:
        puzzle = summary.optima[record.puzzle].puzzle
        return cost_order(puzzle, cost) - cost_order(puzzle, other)

    def figures(records: Sequence[Record]) -> Values:
        pairs = [(r, least) for r in records if (least := best[r.puzzle]) is not None]
        gaps = [(worse_by(r, r.cost, least), least) for r, least in pairs if r.cost is not None]
        shortfalls = [worse_by(r, least, r.bound) for r, least in pairs if r.bound is not None]
        return {
            "answers": len(gaps),
            "at_best": sum(not gap for gap, _ in gaps),
            "mean_gap": _mean([gap for gap, _ in gaps]),
            "worst_gap": max((gap for gap, _ in gaps), default=None),
            "mean_excess": _mean([gap / abs(least) for gap, least in gaps if least]),
            "bounds": len(shortfalls),
            "mean_shortfall": _mean(shortfalls),
        }

    def row(each: Values) -> list[str]:
        forms = {"mean_gap": ".1f", "mean_excess": ".0%", "mean_shortfall": ".1f"}
        return ["-" if v is None else format(v, forms.get(key, "")) for key, v in each.items()]

    every = ({"solver": s.solver} | figures(unproved[s.solver]) for s in summary.standings)
    values = [each for each in every if each["answers"] or each["bounds"]]
    columns = "answers", "at best", "mean gap", "worst", "excess", "bounds", "short by"
    proved = sum(each.status in ("proved", "none") for each in summary.optima.values())
    return Table(
        title="Answers not proved best",
        header=["solver", *columns],
        align="l" + "r" * 7,
        rows=list(map(row, values)),
        values=values,
        note="Checked solutions with no proof, which count as unsolved. A gap is to the best known "
        "cost, and excess is its mean share of that cost. Bounds fall short of that "
        f"cost by the mean shown. The best is proved for {proved} of {len(best)} puzzles.",
    )


def optima(summary: Summary) -> Table:
    values: list[Values] = [
        {"puzzle": key, "suite": each.puzzle["suite"], "source": label(each.puzzle)}
        | {"best": each.best, "bound": each.bound, "known": each.puzzle.get("known_cost")}
        | {"status": each.status}
        for key, each in summary.optima.items()
    ]
    keys = "source", "best", "bound", "known", "status"
    texts = {None: "-", "none": "no solution"}
    return Table(
        title="Best costs",
        header=["puzzle", *keys[1:]],
        align="lrrrl",
        rows=[[texts.get(each[key], str(each[key])) for key in keys] for each in values],
        values=values,
        note="Known is the cost that the input gives. No solution is better than the bound.",
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
