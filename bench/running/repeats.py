"""Decides when a comparison of a few puzzles is repeated, because its order is not yet clear."""

from __future__ import annotations

import time
from collections.abc import Iterator

from ..storage.run import Run

_BUDGET_S = 5.0
_ROUNDS = 5, 10, 20, 40


def more_runs(run: Run) -> Iterator[int]:
    """Each larger number of runs to bring the run up to, until it has an answer or time is up."""
    from ..reports.findings import lead  # numpy is slow to import
    from ..stats.ratios import FEW_PUZZLES
    from ..stats.summary import FamilySummaries

    if len(run.puzzles) > FEW_PUZZLES:
        return
    end = 0.0
    for wanted in _ROUNDS:
        leads = [found for part in FamilySummaries(run).parts if (found := lead(part))]
        if not any(each.kind in ("tied", "withheld") for each in leads):
            return
        end, runs = end or time.perf_counter() + _BUDGET_S, run.info["options"]["runs"]
        each_s = sum(record.build_s + record.solve_s for record in run.records) / runs
        affordable = runs + int((end - time.perf_counter()) / (each_s + 1e-9))
        if affordable <= runs:
            return
        yield min(wanted, affordable)
