"""Judging answers to Optimise. A cheaper checked solution refutes one, except in a game."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache

from ...models import Game, Puzzle, Solution
from ..outcome import Outcome
from ..runner.attempt import Attempt
from .claims import Claim, Judgement, Ruling, dispute, weigh


def judge_optimum(
    puzzle: Puzzle,
    attempts: Sequence[Attempt],
    known_solutions: Iterable[Solution],
    known_cost: int | None,
) -> list[Ruling]:
    fault, is_game = cache(puzzle.fault), isinstance(puzzle, Game)
    offered = [solution for attempt in attempts for solution in attempt.outcome.solutions]
    costs = {each: puzzle.cost(each) for each in [*offered, *known_solutions] if not fault(each)}
    cheapest = min(costs, key=lambda each: costs[each] or 0, default=None)

    def error_in(outcome: Outcome) -> str | None:
        for solution in outcome.solutions:
            if reason := fault(solution):
                return f"{shown(puzzle, solution)} is not a solution: {reason}"
        if outcome.solutions and outcome.cost not in (None, actual := costs[outcome.solutions[0]]):
            return f"it claims a cost of {outcome.cost}, but its solution has {actual}"
        if outcome.complete and not outcome.count and (is_game or cheapest is not None):
            missed = "" if cheapest is None else f"; it missed {shown(puzzle, cheapest)}"
            return f"it claims no solution, but there is one{missed}"
        floor = costs[outcome.solutions[0]] if _is_optimum(outcome) else outcome.bound
        if cheapest is None or floor is None or is_game or (costs[cheapest] or 0) >= floor:
            return None
        found = f"{shown(puzzle, cheapest)} passed the check, and costs {costs[cheapest]}"
        return f"it claims that none costs less than {floor}, but {found}"

    def claim_of(attempt: Attempt) -> Claim | None:
        outcome = attempt.outcome
        cost = costs.get(outcome.solutions[0]) if _is_optimum(outcome) else None
        value = math.inf if outcome.complete and not outcome.count else cost
        return None if value is None else Claim(attempt.solver, attempt.backend, value, value)

    errors = [error_in(attempt.outcome) for attempt in attempts]
    claims = list(map(claim_of, attempts))
    wrong = {attempt.solver for attempt, error in zip(attempts, errors, strict=True) if error}
    witnesses = [claim for claim in claims if claim and claim.who not in wrong]
    ceiling = math.inf if is_game or cheapest is None else costs[cheapest] or 0
    is_hopeless = cheapest is None and puzzle.obstacle()
    checked = Claim("", "", math.inf if is_hopeless else -math.inf, ceiling)
    known = None
    if known_cost is not None and known_cost <= ceiling:
        known = Claim("the input", "", known_cost, known_cost)
    about = ("score", "scores") if is_game else ("optimum", "optima")

    def ruling(attempt: Attempt, claim: Claim | None, error: str | None) -> Ruling:
        if error:
            return Ruling(Judgement.WRONG, error)
        bound = attempt.outcome.bound
        if not (claim or is_game) and known and bound is not None and bound > known.most:
            return dispute(about[1], Claim(attempt.solver, "", bound, math.inf), known)
        return weigh(claim, checked, known, witnesses, about)

    return list(map(ruling, attempts, claims, errors))


def shown(puzzle: Puzzle, solution: Solution) -> str:
    return puzzle.format(solution) or "the empty sequence"


def _is_optimum(outcome: Outcome) -> bool:
    return outcome.complete and bool(outcome.solutions)
