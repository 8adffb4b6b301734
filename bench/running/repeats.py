"""Decides when a comparison of a few puzzles is repeated, because its order is not yet clear."""

from __future__ import annotations

import time
from collections.abc import Iterator

from ..storage.run import Run
from ..storage.writer import RunWriter

_BUDGET_S = 5.0
_ROUNDS = 5, 10, 20, 40


def is_few(run: Run) -> bool:
    from ..stats.ratios import FEW_PUZZLES  # numpy is slow to import

    return len(run.puzzles) <= FEW_PUZZLES


def more_runs(run: Run, writer: RunWriter | None) -> Iterator[int]:
    """Raise the run's `runs`, and yield that to be made, until it has an answer or time is up."""
    from ..reports.findings import lead
    from ..stats.summary import FamilySummaries

    end = 0.0
    for wanted in [each for each in _ROUNDS if each > run.info["options"]["runs"]]:
        leads = [found for part in FamilySummaries(run).parts if (found := lead(part))]
        if not any(each.kind in ("tied", "withheld") for each in leads):
            return
        end, runs = end or time.perf_counter() + _BUDGET_S, run.info["options"]["runs"]
        each_s = sum(record.build_s + record.solve_s for record in run.records) / runs
        affordable = runs + int((end - time.perf_counter()) / (each_s + 1e-9))
        if affordable <= runs:
            return
        run.info["options"] |= {"runs": min(wanted, affordable), "repeated": True}
        if writer:
            writer.save_info(run.info)
        yield run.info["options"]["runs"]
