"""Judges each puzzle's attempts as they finish, and saves them as records."""

from __future__ import annotations

import sys
import tempfile
from array import array
from collections.abc import Callable, Iterator, Sequence

from ...models import Entry, InputError, Puzzle
from ...solvers import Attempt, Find, Judgement, Ruling, Solver, ask, judge
from ...solvers.runner.attempt import Attempts
from ...solvers.runner.limits import NO_ROOM
from ...solvers.runner.scheduler import InOrder, Task
from ..storage.rejudging import as_attempt, known_answers, rejudged
from ..storage.run import Record, RecordsByPuzzle, Run
from ..storage.spill import list_like
from ..storage.writer import RunWriter
from .machine import host
from .rows import Rows

_STORED_SOLUTIONS = 10


class Recorder:
    """Judges and saves each puzzle's attempts as they come, in whatever order."""

    def __init__(
        self,
        run: Run,
        writer: RunWriter | None,
        rows: Rows,
        solvers: Sequence[Solver],
        query: Find,
        on_puzzle: Callable[[Entry, Sequence[Record]], object] | None,
    ) -> None:
        self.run, self.writer, self.rows = run, writer, rows
        self.solvers, self.query = solvers, query
        self.host = host()
        self.place = {str(solver): place for place, solver in enumerate(solvers)}
        self.on_puzzle = on_puzzle
        self.reported = InOrder(self._report)
        self.earlier = RecordsByPuzzle(run.records)

    def pending_tasks(self) -> Iterator[Task]:
        """The tasks that are still to run. Finished and invalid rows go straight to `on_puzzle`."""
        each = len(self.solvers) * self.run.info["options"]["runs"]
        for number, (entry, line) in enumerate(self.rows):
            earlier = self.earlier.of(line["id"]) if line else []
            if entry.puzzle is None or len(earlier) == each:
                self.reported.put(number, sorted(earlier, key=self._position))
            else:
                group = sys.intern(f"{entry.suite} {dict(entry.parameters)}")
                yield Task(number, entry.puzzle, tuple(map(self._position, earlier)), group)

    def deliver(self, task: Task, attempts: Attempts, host: str = "") -> None:
        entry, line = self.rows.entries[task.number], self.rows.line(task.number)
        assert line
        for attempt in attempts.values():  # saved, it would count against the solver for good
            if attempt.outcome.message.startswith(NO_ROOM):
                advice = "; the finished records are kept, and --resume goes on from them"
                cause = f"{tempfile.gettempdir()}: {attempt.outcome.message}"
                raise InputError(cause + advice * bool(self.writer))
        before = self.earlier.of(line["id"])
        # Records from before a run was resumed are judged again, together with the new attempts.
        earlier = [as_attempt(task.item, r, self._solver(r)._backend()) for r in before]
        known = known_answers(entry)
        rulings = judge(task.item, self.query, [*earlier, *attempts.values()], **known)
        if before and any(each.disputed or each.judgement is Judgement.WRONG for each in rulings):
            earlier = [
                self._in_full(task.item, *pair) for pair in zip(before, earlier, strict=True)
            ]
            rulings = judge(task.item, self.query, [*earlier, *attempts.values()], **known)
        old = list(map(rejudged, before, rulings))
        fresh = zip(attempts.items(), rulings[len(old) :], strict=True)
        new = [
            _record(task.item, line["id"], repeat, attempt, ruling, host or self.host)
            for ((_, repeat), attempt), ruling in fresh
        ]
        # A record that is judged again is appended again; the later line counts.
        added = [*(record for record in old if record not in before), *new]
        if self.writer:
            self.writer.append(added)
        self.run.records.extend(added)
        self.reported.put(task.number, sorted([*old, *new], key=self._position) if old else new)

    def _solver(self, record: Record) -> Solver:
        return self.solvers[self.place[record.solver]]

    def _in_full(self, puzzle: Puzzle, record: Record, stored: Attempt) -> Attempt:
        """The stored attempt with all its solutions, which the solver finds again off the clock."""
        is_cut = record.count > len(record.solutions) == _STORED_SOLUTIONS
        if not is_cut or record.judgement is Judgement.WRONG:
            return stored
        options = self.run.info["options"]
        limits = {key: options.get(key) for key in ("time_limit", "mem_limit")}
        seed = options.get("seed", 0) + record.repeat
        again = ask(self._solver(record), puzzle, self.query, seed=seed, **limits)
        is_same = (again.outcome.stop, again.outcome.count) == (record.stop, record.count)
        return again if is_same else stored

    def sort_records(self) -> None:
        """Put the records in input order, and drop those that were superseded."""
        number = {puzzle["id"]: number for number, puzzle in enumerate(self.run.puzzles)}
        runs, records = self.run.info["options"]["runs"], self.run.records
        each = len(self.solvers) * runs
        slots = array("i", [-1]) * (len(number) * each)
        for place, record in enumerate(records):
            slot = number[record.puzzle] * each + self.place[record.solver] * runs + record.repeat
            slots[slot] = place
        if moved := slots != array("i", range(len(records))):
            records[:] = list_like(records, (records[place] for place in slots if place >= 0))
        if self.writer and (moved or self.writer.has_duplicates):
            self.writer.rewrite(records)

    def close(self) -> None:
        self.reported.close()

    def _report(self, number: int, records: list[Record]) -> None:
        entry = self.rows.entries.pop(number)
        if self.on_puzzle:
            self.on_puzzle(entry, records)

    def _position(self, record: Record) -> tuple[int, int]:
        return self.place[record.solver], record.repeat


def _record(
    puzzle: Puzzle, puzzle_id: str, repeat: int, attempt: Attempt, ruling: Ruling, host: str
) -> Record:
    outcome = attempt.outcome
    timing = {"shared_by": attempt.batch, "first_s": attempt.first_s, "warmup_s": attempt.warmup_s}
    # A solver's own counter of such a name must not pass for our timing.
    stats = {f"own_{key}" if key in timing else key: n for key, n in outcome.stats.items()}
    stats |= {key: round(value, 9) for key, value in timing.items() if value}
    return Record(
        puzzle=puzzle_id,
        solver=sys.intern(attempt.solver),
        repeat=repeat,
        stop=outcome.stop,
        verdict=outcome.verdict,
        judgement=ruling.judgement,
        disputed=ruling.disputed,
        message=sys.intern(ruling.reason or outcome.message),
        count=outcome.count,
        solutions=list(map(puzzle.format, outcome.solutions[:_STORED_SOLUTIONS])),
        cost=outcome.cost,
        bound=outcome.bound,
        build_s=round(attempt.build_s, 9),
        solve_s=round(attempt.solve_s, 9),
        cpu_s=round(attempt.cpu_s, 9),
        peak_mb=attempt.peak_mb and round(attempt.peak_mb, 1),
        stats={sys.intern(key): value for key, value in stats.items()},
        host=host,
        pace_s=attempt.pace_s and round(attempt.pace_s, 9),
        auto=sys.intern(attempt.auto),
        improvements=attempt.improvements,
    )
