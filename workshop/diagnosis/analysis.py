"""Running `why` and `repair` as Solvers, so that they come under the limits of every command."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_args

from ...models import Entry, Model, Puzzle, Solution
from ...solvers import Budget, Built, Find, Outcome, Solver, Stop, Verdict, get_solver
from ...solvers.backends.fast import is_classic
from ...solvers.runner.attempt import Limits
from ..solving.jobs import for_each, why_it_stopped
from .clues import Mendable
from .oracle import NoAnswer, Oracle, _fast

_T = TypeVar("_T")
Findings = dict[str, Any]
"""The fields of a result. An analysis fills them as it goes, so that a time-out loses nothing."""
Analysis = Callable[[Mendable, Sequence[Solution], Oracle, Findings], None]
"""Of a puzzle and its answer keys."""

# A worker that overruns its limit is killed, and its findings with it.
_SHARE_OF_TIME = 0.85


def analyse_each(
    entries: Sequence[Entry],
    analysis: Analysis,
    limits: Limits,
    result: Callable[[Entry, Findings], _T],
    on_result: Callable[[_T], object] | None,
) -> list[_T]:
    """The findings always have a `verdict` and a `stop`; unless complete, a `message` on why."""

    def tell(entry: Entry, outcome: Outcome) -> _T:
        found = {"verdict": Verdict.UNKNOWN, "stop": outcome.stop}
        if not entry.puzzle:
            return result(entry, found | {"verdict": Verdict.INVALID, "message": entry.error})
        message = "" if outcome.complete else why_it_stopped(outcome)
        more = outcome.findings if isinstance(outcome, _Report) else {}
        return result(entry, found | more | {"message": message})

    def subject(entry: Entry) -> Puzzle | None:
        return entry.puzzle and _Case(entry.puzzle, entry.known_solutions)

    analyst = _Analyst(analysis, any(is_classic(entry.puzzle) for entry in entries))
    return for_each(entries, subject, analyst, limits, tell, on_result)


def verdict_of(solutions: Sequence[Solution]) -> Verdict:
    """After a finished search for two or more."""
    return (Verdict.NONE, Verdict.UNIQUE, Verdict.MULTIPLE)[min(len(solutions), 2)]


@dataclass(frozen=True)
class _Case(Puzzle):
    """Only a Puzzle goes to a worker, so the keys go inside one."""

    puzzle: Puzzle
    keys: Sequence[Solution]

    @property
    def is_mendable(self) -> bool:
        # A subclass may have rules of its own, which a copy with other givens would lose.
        return type(self.puzzle) in get_args(Mendable)

    def model(self) -> Model:
        """Only to tell its size. A puzzle of another family, which is refused, may have none."""
        return self.puzzle.model() if self.is_mendable else Model([])

    def fault(self, solution: Sequence[int]) -> str | None:
        return self.puzzle.fault(solution)

    @property
    def unknown_rules(self) -> tuple[str, ...]:
        return self.puzzle.unknown_rules


@dataclass(frozen=True)
class _Report(Outcome):
    findings: Findings = field(default_factory=Findings, kw_only=True)


@dataclass(frozen=True)
class _Analyst(Solver):
    analysis: Analysis
    needs_kernel: bool
    name = "analysis"

    def unavailable(self) -> str | None:
        return get_solver("sat").unavailable()

    def load(self) -> None:
        get_solver("sat").load()
        if self.needs_kernel and (fast := _fast()):
            fast.load()

    def _precompile(self) -> None:
        if self.needs_kernel:
            _fast()

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if isinstance(puzzle, _Case) and puzzle.is_mendable:
            return None
        return "it is not a Sudoku, a Latin square, a variant or a grid of pencil marks"

    def build(self, puzzle: Puzzle) -> Built:
        return _Work(self.analysis, puzzle)


@dataclass
class _Work(Built):
    analysis: Analysis
    case: Any

    def run(self, query: Find, budget: Budget) -> Outcome:
        findings = Findings()
        oracle = Oracle(budget).share(_SHARE_OF_TIME)
        try:
            self.analysis(self.case.puzzle, self.case.keys, oracle, findings)
        except TimeoutError:
            return _Report(Stop.TIMEOUT, findings=findings)
        except NoAnswer as error:  # nothing that a faulty engine found is to be trusted
            return Outcome(error.stop, message=str(error))
        return _Report(Stop.COMPLETE, findings=findings)
