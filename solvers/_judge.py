"""Judging answers. Solutions are checked; claims that there are no more can only be compared."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from ..models import Puzzle, Solution
from ._attempt import Attempt
from ._outcome import Find, Outcome, Stop


class Judgement(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    UNCONFIRMED = "unconfirmed"
    NO_ANSWER = "no_answer"


@dataclass(frozen=True)
class Ruling:
    judgement: Judgement
    reason: str = ""
    disputed: bool = False
    """Whether another claim contradicts this one, with no checked solution to settle it."""


class _Claim(NamedTuple):
    """That the number of solutions is from `least` to `most`."""

    who: str
    backend: str
    least: int
    most: float

    def __str__(self) -> str:
        return f"{self.who} has {'exactly' if self.least == self.most else 'at least'} {self.least}"

    def implies(self, other: _Claim) -> bool:
        return other.least <= self.least and self.most <= other.most

    def contradicts(self, other: _Claim) -> bool:
        return self.most < other.least or other.most < self.least


def judge(
    puzzle: Puzzle,
    query: Find,
    attempts: Sequence[Attempt],
    *,
    known_solutions: Iterable[Solution] = (),
    known_count: int | None = None,
) -> list[Ruling]:
    """A Ruling for each of the attempts at one puzzle and query.

    `known_count` is the exact number of solutions under the query's assumptions. It confirms or
    disputes a claim; only a checked solution, from anyone, refutes one.
    """

    @cache
    def fault(solution: Solution) -> str | None:
        if reason := puzzle.fault(solution):
            return reason
        for literal in query.assume:
            if literal.variable < len(solution) and not literal.holds(solution):
                return f"it breaks the assumption on {puzzle.variable_name(literal.variable)}"
        return None

    offered = [solution for attempt in attempts for solution in attempt.outcome.solutions]
    checked = [each for each in dict.fromkeys([*offered, *known_solutions]) if not fault(each)]

    def error_in(outcome: Outcome) -> str | None:
        for solution in outcome.solutions:
            if reason := fault(solution):
                return f"{puzzle.format(solution)} is not a solution: {reason}"
        own = set(outcome.solutions)
        if len(own) < len(outcome.solutions):
            return "it gives the same solution twice"
        if outcome.complete and outcome.count < len(checked):
            missed = puzzle.format(next(each for each in checked if each not in own))
            claim = {0: "no solution", 1: "only one solution"}.get(
                outcome.count, f"only {outcome.count} solutions"
            )
            found = "a solution" if len(checked) == 1 else f"{len(checked)} solutions"
            return f"it claims {claim}, but {found} passed the check; it missed {missed}"
        return None

    errors = [error_in(attempt.outcome) for attempt in attempts]
    claims = [_claim(attempt, query) for attempt in attempts]
    # A solver that is wrong here in one repeat is no witness in another.
    wrong = {attempt.solver for attempt, error in zip(attempts, errors, strict=True) if error}
    witnesses = [claim for claim in claims if claim and claim.who not in wrong]
    known = None if known_count is None else _Claim("the input", "", known_count, known_count)
    if known and known.most < len(checked):
        known = None
    return [
        Ruling(Judgement.WRONG, error) if error else _weigh(claim, len(checked), known, witnesses)
        for claim, error in zip(claims, errors, strict=True)
    ]


def _claim(attempt: Attempt, query: Find) -> _Claim | None:
    """What the attempt says in answer to the query, or None if that is no answer."""
    outcome, who = attempt.outcome, (attempt.solver, attempt.backend)
    if outcome.stop not in (Stop.COMPLETE, Stop.LIMIT):
        return None
    if query.limit == 1 and outcome.count and not outcome.solutions:
        return None
    if query.limit is not None and query.is_met(outcome.count):
        return _Claim(*who, query.limit, math.inf)
    return _Claim(*who, outcome.count, outcome.count) if outcome.complete else None


def _weigh(
    claim: _Claim | None, checked: int, known: _Claim | None, witnesses: list[_Claim]
) -> Ruling:
    if claim is None:
        return Ruling(Judgement.NO_ANSWER)
    if _Claim("", "", checked, math.inf).implies(claim) or (known and known.implies(claim)):
        return Ruling(Judgement.CORRECT)

    def is_seconded(one: _Claim) -> bool:
        return any(other.backend != one.backend and other.implies(one) for other in witnesses)

    against = [other for other in [known, *witnesses] if other and other.contradicts(claim)]
    # One solver's bare count stays in dispute, but cannot cost two others their result.
    if is_seconded(claim) and not any(other is known or is_seconded(other) for other in against):
        return Ruling(Judgement.CORRECT)
    if against:
        reason = f"the counts of solutions disagree: {claim}, {against[0]}"
        return Ruling(Judgement.UNCONFIRMED, reason, disputed=True)
    return Ruling(Judgement.UNCONFIRMED, "no second backend or known answer confirms the count")
