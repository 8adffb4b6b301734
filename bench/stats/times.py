"""A run's times (build plus solve) as arrays, over the puzzles that every solver finished."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

from ..storage.run import Run, is_solved, result_of

Array = np.ndarray[Any, Any]


class Times:
    """Arrays are indexed by puzzle, solver and, where they have a third axis, repeat."""

    def __init__(self, run: Run) -> None:
        options = run.info["options"]
        self.solvers: list[str] = options["solvers"]
        runs = options["runs"]
        made = Counter(record.puzzle for record in run.records)
        self.puzzles = [p for p in run.puzzles if made[p["id"]] == len(self.solvers) * runs]
        row = {puzzle["id"]: index for index, puzzle in enumerate(self.puzzles)}
        column = {name: index for index, name in enumerate(self.solvers)}
        self.records: Array = np.empty((len(row), len(column), runs), dtype=object)
        for record in run.records:
            if record.puzzle in row:
                self.records[row[record.puzzle], column[record.solver], record.repeat] = record

        # A clock's step may make a time 0, which no ratio can take.
        self.spent = np.maximum(self.of(lambda r: r.build_s + r.solve_s), 1e-9)
        self.solved = self.of(is_solved).astype(bool)
        self.limit_s: float = options["time_limit"] or self.spent.max(initial=0)
        """With no time limit, the longest attempt stands in for it."""
        self.penalised = np.where(self.solved, self.spent, 2 * self.limit_s)
        self.seconds: Array = np.median(np.where(self.solved, self.spent, np.inf), axis=2)
        """The median over the repeats; infinite unless most of them solved it."""
        # Copies and repeats of one puzzle are not independent of each other.
        origins = [
            (str(p.get("original", p["id"])).partition("-")[0], p.get("state_sha256"))
            for p in self.puzzles
        ]
        number = {origin: index for index, origin in enumerate(dict.fromkeys(origins))}
        self.groups: Array = np.array([number[origin] for origin in origins], dtype=int)

    def of(self, measure: Any) -> Array:
        values = np.fromiter(map(measure, self.records.flat), float, self.records.size)
        return values.reshape(self.records.shape)

    def why_unsolved(self, puzzle: int, solver: int) -> str:
        results = [result_of(r) for r in self.records[puzzle, solver] if not is_solved(r)]
        return max(results, key=results.count)
