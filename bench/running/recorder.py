"""Keeping a run's records as it goes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...models import Entry
from ...solvers import Find, Solver
from ...solvers.runner.scheduler import InOrder
from ...solvers.runner.task_queue import Attempts, Task
from ..storage.run import Record, Run
from ..storage.writer import Folder
from .machine import host
from .records import judged


class Ledger:
    """Judges and saves each puzzle's attempts as they come, in whatever order."""

    def __init__(
        self,
        run: Run,
        folder: Folder | None,
        rows: dict[int, tuple[Entry, dict[str, Any] | None]],
        solvers: Sequence[Solver],
        query: Find,
        on_puzzle: Callable[[Entry, Sequence[Record]], object] | None,
    ) -> None:
        self.run, self.folder, self.rows = run, folder, rows
        self.solvers, self.query = solvers, query
        self.host = host()
        self.place = {str(solver): place for place, solver in enumerate(solvers)}
        self.on_puzzle = on_puzzle
        self.shown = InOrder(self._show)
        self.earlier: dict[str, list[Record]] = defaultdict(list)
        for record in run.records:
            self.earlier[record.puzzle].append(record)

    def open_tasks(self) -> Iterator[Task]:
        """What is still to do. The rest is shown."""
        each = len(self.solvers) * self.run.info["options"]["runs"]
        for number in range(len(self.rows)):
            entry, line = self.rows[number]
            earlier = self.earlier.get(line["id"], []) if line else []
            if entry.puzzle is None or len(earlier) == each:
                self.shown.put(number, sorted(earlier, key=self._turn))
            else:
                yield Task(number, entry.puzzle, tuple(map(self._turn, earlier)))

    def deliver(self, task: Task, attempts: Attempts, host: str = "") -> None:
        entry, line = self.rows[task.number]
        assert line
        before = self.earlier.pop(line["id"], [])
        earlier = [(self.solvers[self.place[record.solver]], record) for record in before]
        where = host or self.host
        old, new = judged(entry, task.puzzle, line["id"], self.query, attempts, where, earlier)
        # A record that is judged anew goes in again; the later one stands.
        added = [*(record for record in old if record not in before), *new]
        if self.folder:
            self.folder.append(added)
        self.run.records.extend(added)
        self.shown.put(task.number, sorted([*old, *new], key=self._turn) if old else new)

    def put_in_order(self) -> None:
        """Input order, with each record once."""
        number = {puzzle["id"]: number for number, puzzle in enumerate(self.run.puzzles)}
        runs, records = self.run.info["options"]["runs"], self.run.records
        each = len(self.solvers) * runs
        slots: list[Any] = [None] * (len(number) * each)
        for record in records:
            slot = number[record.puzzle] * each + self.place[record.solver] * runs + record.repeat
            slots[slot] = record
        moved, records[:] = slots != records, slots
        if self.folder and (moved or self.folder.has_repeats):
            self.folder.rewrite(records)

    def close(self) -> None:
        self.shown.close()

    def _show(self, number: int, records: list[Record]) -> None:
        entry, line = self.rows.pop(number)
        if line:
            self.earlier.pop(line["id"], None)
        if self.on_puzzle:
            self.on_puzzle(entry, records)

    def _turn(self, record: Record) -> tuple[int, int]:
        return self.place[record.solver], record.repeat
