"""One checked answer for each puzzle, from one solver or several."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal

from ...models import Entry, Game, Puzzle, Solution
from ...models.core.wording import abridged
from ...models.formats.long_list import MANY
from ...solvers import Attempt, Find, Judgement, Optimise, Outcome, Solver, Stop, Verdict, judge
from ...solvers.judging.judge import distinct
from ...solvers.outcome import query_on
from ...solvers.runner.attempt import OTHER_FAMILY, unknown_rules_in
from ...solvers.runner.limits import Limits
from ...solvers.runner.measurement import measurements
from ...solvers.runner.scheduler import apply

if TYPE_CHECKING:
    from ...solvers.runner.pool import Pool

DEFAULT_TIME_LIMIT = 60.0
KeyCheck = Literal["fits", "wrong", "unchecked"]
_INPUT_GIVES = "the input gives"
_FAULTY = Verdict.MULTIPLE, Verdict.NONE


@dataclass(frozen=True)
class Question:
    query: Find
    limits: Limits
    solvers: Sequence[Solver] | None = None
    """None leaves the choice to the input."""

    @property
    def is_long_count(self) -> bool:
        """Whether a single puzzle may have many solutions to go through."""
        return self.query.limit is None or self.query.limit >= MANY


@dataclass(frozen=True, kw_only=True)
class EntryReport:
    """The base of what each tool reports about one entry."""

    entry: Entry

    @property
    def source(self) -> str:
        return self.entry.source


@dataclass(frozen=True, kw_only=True)
class Answer(EntryReport):
    """What is known about one entry."""

    verdict: Verdict
    stop: Stop
    solutions: Sequence[Solution] = ()
    """Each has passed the puzzle's own check. A long count keeps the first 1,000."""
    count: int = 0
    cost: int | None = None
    """That of `solution`, if the family has costs. It is the best if the verdict is `optimal`."""
    bound: int | None = None
    """A cost that no solution is under (over, if it is maximised), if one was proved."""
    message: str = ""
    disputed: bool = False
    """Whether a solver was wrong, or solvers disagreed."""
    answer_key: KeyCheck | None = None
    """The check of the input's own solutions, if any. An unknown rule prevents it."""

    @property
    def complete(self) -> bool:
        """Whether `count` is all the solutions; after an optimisation, whether it was proved."""
        return self.stop is Stop.COMPLETE

    @property
    def _refutes_input(self) -> bool:
        """Whether the message says that the input's answer key, count or cost is wrong."""
        return self.answer_key == "wrong" or _INPUT_GIVES in self.message

    @property
    def _lacks_drawings(self) -> bool:
        """Whether it is faulty as it was read, but has drawings that may stand for more rules."""
        return bool(self.entry.unread_drawings) and self.verdict in _FAULTY

    @property
    def solution(self) -> Solution | None:
        return self.solutions[0] if self.solutions else None


def answer_each(
    entries: Sequence[Entry],
    solvers: Sequence[Solver],
    query: Find,
    limits: Limits,
    on_answer: Callable[[Answer], object],
    *,
    in_process: bool = False,
    pool: Pool | None = None,
) -> None:
    """Call `on_answer` for each entry, in order. `in_process` is for solvers that heed a Budget."""

    def deliver(index: int, attempts: list[Attempt]) -> None:
        entry = entries[index]
        if entry.puzzle is None:
            on_answer(invalid(entry))
        elif len(attempts) == len(solvers):  # Ctrl-C may leave fewer
            on_answer(combine(entry, entry.puzzle, query, attempts))

    puzzles = [entry.puzzle for entry in entries]
    apply(measurements(solvers, query), puzzles, limits, deliver, in_process=in_process, pool=pool)


def invalid(entry: Entry) -> Answer:
    if entry._read_stop:
        stop = Stop(entry._read_stop)
        return Answer(entry=entry, verdict=Verdict.UNKNOWN, stop=stop, message=entry.error)
    return Answer(entry=entry, verdict=Verdict.INVALID, stop=Stop.ERROR, message=entry.error)


def combine(entry: Entry, puzzle: Puzzle, query: Find, attempts: list[Attempt]) -> Answer:
    """Judge the attempts, and merge those that stand into one Answer."""
    keys, query = entry.known_solutions, query_on(puzzle, query)
    if reason := unknown_rules_in(puzzle):
        # Such a rule may replace one that we know, so not even a key that breaks ours is wrong.
        return Answer(
            entry=entry,
            verdict=Verdict.UNKNOWN,
            stop=Stop.UNSUPPORTED,
            message=reason,
            answer_key="unchecked" if keys else None,
        )
    # Solvers that were named for the other puzzles of a mixed input need no mention.
    attempts = [a for a in attempts if not a.outcome.message.startswith(OTHER_FAMILY)] or attempts
    rulings = judge(puzzle, query, attempts, known_solutions=keys)
    notes: list[str] = []
    answered: list[Outcome] = []
    disputed = False
    for attempt, ruling in zip(attempts, rulings, strict=True):
        outcome = attempt.outcome
        if ruling.judgement is Judgement.WRONG:
            notes.append(f"{attempt.solver} is wrong: {ruling.reason}")
            disputed = True
        elif ruling.disputed:
            notes.append(ruling.reason)
            disputed = True
        elif ruling.judgement is Judgement.NO_ANSWER:
            if outcome.cost is None or outcome.stop not in (Stop.LIMIT, Stop.STUCK):
                notes.append(f"{attempt.solver} {_why_no_answer(outcome)}")
            elif isinstance(puzzle, Game):
                notes.append(f"{attempt.solver} gives a line that is not proved the best")
        elif _is_bare_count(outcome):
            notes.append(f"{attempt.solver} counts solutions that it does not show")
        else:
            answered.append(outcome)

    if answered and not disputed:
        best = max(answered, key=lambda outcome: outcome.complete)
    elif disputed:
        # No solver's claim is trusted now, only solutions that pass the check.
        offered = [each for attempt in attempts for each in attempt.outcome.solutions]
        solutions = distinct(puzzle, query, filter(puzzle.check, [*offered, *keys]))
        # A legal line says nothing of a game's value, nor two solutions of which are the best.
        most = 0 if isinstance(puzzle, Game) else 1 if puzzle.has_cost else query.limit
        best = Outcome(Stop.ERROR, solutions[:most])
    elif isinstance(query, Optimise):
        best = _cheapest(puzzle, [attempt.outcome for attempt in attempts])
    else:
        best = max((attempt.outcome for attempt in attempts), key=lambda outcome: outcome.count)
        if best.stop in (Stop.COMPLETE, Stop.LIMIT) or _is_bare_count(best):
            best = replace(best, stop=Stop.ERROR, count=len(best.solutions))

    key_faults, answer_key = _check_keys(puzzle, keys, best)
    notes += [f"the solution given with it is wrong: {fault}" for fault in key_faults]
    if best.verdict is Verdict.UNIQUE and answer_key == "fits" and entry._text_warning:
        warning = entry.warning.replace(entry._text_warning, "").removeprefix("; ")
        entry = replace(entry, warning=warning, _text_warning="")
    finding = _finding(puzzle, query, best)
    if entry.unread_drawings and best.verdict in _FAULTY:
        unread = f"its drawings were not read ({entry.unread_drawings})"
        finding = f"{unread}; without them, {best.verdict}{f': {finding}' * bool(finding)}"
    if best.verdict is Verdict.OPTIMAL and entry.known_cost not in (None, best.cost):
        notes.append(f"{_INPUT_GIVES} a cost of {entry.known_cost}, not {best.cost}")
    known = entry.known_count if answered and not (disputed or puzzle.has_cost) else None
    if known is not None and (best.count != known if best.complete else best.count > known):
        found = f"not {best.count}" if best.complete else "but there are more"
        notes.append(f"{_INPUT_GIVES} a count of {known}, {found}")
    return Answer(
        entry=entry,
        verdict=best.verdict,
        stop=best.stop,
        solutions=best.solutions,
        count=best.count,
        cost=puzzle.cost(best.solutions[0]) if best.solutions else None,
        bound=best.bound,
        message="; ".join(filter(None, [finding, *notes])),
        disputed=disputed,
        answer_key=answer_key,
    )


def _check_keys(
    puzzle: Puzzle, keys: Sequence[Solution], found: Outcome
) -> tuple[list[str], KeyCheck | None]:
    """A key that has only the main part of a solution is checked against those that were found."""
    faults, is_open = list[str](), False
    starts = set(map(puzzle.main_part, found.solutions)) if keys else set()
    for key in keys:
        if key in starts or not (fault := puzzle.fault(key)):
            continue
        if puzzle.main_part((*key, 0)) != key:  # it is not just a main part
            faults.append(fault)
        elif found.complete and found.count == len(found.solutions):
            faults.append("no solution starts with it")
        else:
            is_open = True
    return faults, "wrong" if faults else "unchecked" if is_open else "fits" if keys else None


def _cheapest(puzzle: Puzzle, outcomes: list[Outcome]) -> Outcome:
    """The best of outcomes that prove no optimum. Their solutions have been checked."""
    sign = -1 if puzzle.maximises else 1
    best = min(outcomes, key=lambda each: math.inf if each.cost is None else sign * each.cost)
    if isinstance(puzzle, Game):
        return Outcome(best.stop)
    bounds = [outcome.bound for outcome in outcomes if outcome.bound is not None]
    bound = max(bounds, key=lambda each: sign * each, default=None)
    # One solver's solution may meet another's bound.
    is_proved = bound is not None and bound == best.cost
    return replace(best, bound=bound, stop=Stop.COMPLETE if is_proved else best.stop)


def _is_bare_count(outcome: Outcome) -> bool:
    """Whether it shows fewer solutions than its verdict rests on."""
    return len(outcome.solutions) < min(outcome.count, 2)


def _why_no_answer(outcome: Outcome) -> str:
    what = {
        Stop.STUCK: "is stuck; try another --solver",
        Stop.TIMEOUT: "ran out of time; try a longer --time-limit",
        Stop.MEMOUT: "ran out of memory; try a larger --mem-limit",
        Stop.UNSUPPORTED: "refuses it",
        Stop.UNAVAILABLE: "is unavailable",
        Stop.ERROR: "failed",
    }.get(outcome.stop, "stopped with no answer")
    return f"{what}: {outcome.message}" if outcome.message else what


def _finding(puzzle: Puzzle, query: Find, outcome: Outcome) -> str:
    if isinstance(query, Optimise) and outcome.cost is not None and not outcome.complete:
        word = "more" if puzzle.maximises else "less"
        floor = "" if outcome.bound is None else f"; none costs {word} than {outcome.bound}"
        return f"the cost of {outcome.cost} is not proved the best{floor}"
    if query.limit != 1 and outcome.count and puzzle.counted:
        best = outcome.solutions[:1] if "objective" in puzzle.views else []
        is_proved = best and outcome.stop in (Stop.COMPLETE, Stop.LIMIT)
        cost = f" (cost {puzzle.cost(best[0])})" if is_proved else ""
        return f"this counts {puzzle.counted}{cost}"
    if query.limit == 2 and len(outcome.solutions) >= 2:
        pairs = enumerate(zip_longest(*outcome.solutions[:2]))
        cells = [puzzle.variable_name(cell) for cell, (one, other) in pairs if one != other]
        return f"two solutions differ at {abridged(cells, 100)}"
    return puzzle.describe_no_solution() if outcome.verdict is Verdict.NONE else ""
