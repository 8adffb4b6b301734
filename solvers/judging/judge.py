"""Judges answers. Solutions are checked; claims that there are no more can only be compared."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache

from ...models import Game, Puzzle, Solution
from ..choices import AUTO, solvers_in
from ..outcome import Find, Optimise, Outcome, Stop, query_on
from ..registry import BUILT_IN, get_solver
from ..runner.attempt import Attempt
from .claims import Claim, Judgement, Ruling, cross_check, dispute

_NOBODY = frozenset[str]()


def judge(
    puzzle: Puzzle,
    query: Find,
    attempts: Sequence[Attempt],
    *,
    known_solutions: Iterable[Solution] = (),
    known_count: int | None = None,
    known_cost: int | None = None,
) -> list[Ruling]:
    """A Ruling for each of the attempts at one puzzle and query.

    `known_count` is the exact number of solutions under the query's assumptions. It confirms or
    disputes a claim; only a checked solution, from anyone, refutes one. `known_cost` is the same
    for the best cost.
    """
    query = query_on(puzzle, query)
    if isinstance(query, Optimise):
        return _judge_optimum(puzzle, attempts, known_solutions, known_cost)

    @cache
    def fault(solution: Solution) -> str | None:
        if reason := puzzle.fault(solution):
            return reason
        for literal in query.assume:
            if literal.variable < len(solution) and not literal.holds(solution):
                return f"it breaks the assumption on {puzzle.variable_name(literal.variable)}"
        return None

    offered = [solution for attempt in attempts for solution in attempt.outcome.solutions]
    checked = distinct(puzzle, query, (s for s in [*offered, *known_solutions] if not fault(s)))
    counts_cheapest = puzzle.has_cost and query.limit != 1
    least = puzzle.cost(checked[0]) if counts_cheapest and checked else None

    def error_in(outcome: Outcome) -> str | None:
        # A lone solution from a search that gave up, such as a heuristic's, is not claimed best.
        claims_best = counts_cheapest and (outcome.complete or outcome.count > 1)
        for solution in outcome.solutions:
            if reason := fault(solution):
                return f"{_describe(puzzle, solution)} is not a solution: {reason}"
            if claims_best and puzzle.cost(solution) != least:
                return f"{puzzle.format(solution)} is not among the best: one costs {least}"
        own = set(map(puzzle.canonical, outcome.solutions))
        if len(own) < len(outcome.solutions):
            return "it gives the same solution twice"
        if outcome.complete and outcome.count < len(checked):
            missed = _describe(puzzle, next(each for each in checked if each not in own))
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
    known = None if known_count is None else Claim("the input", _NOBODY, known_count, known_count)
    if known and known.most < len(checked):
        known = None
    # That solutions are the cheapest is a claim too, however many pass the check.
    seen = Claim(
        "", _NOBODY, 0 if counts_cheapest and least != known_cost else len(checked), math.inf
    )
    if not checked and puzzle.obstacle():
        seen = Claim("", _NOBODY, 0, 0)
    about = "count", "counts of solutions"
    sign = -1 if puzzle.maximises else 1
    best = sign * math.inf if least is None else least

    def ruling(claim: Claim | None, error: str | None) -> Ruling:
        if error:
            return Ruling(Judgement.WRONG, error)
        is_open = claim and (counts_cheapest or not checked) and not seen.implies(claim)
        # It counts solutions that the input says are not the cheapest, or finds none at all.
        if claim and is_open and known_cost is not None and sign * known_cost < sign * best:
            given = Claim("the input", _NOBODY, known_cost, known_cost)
            return dispute("optima", Claim(claim.who, _NOBODY, best, best), given)
        return cross_check(claim, seen, known, witnesses, about)

    return list(map(ruling, claims, errors))


def _judge_optimum(
    puzzle: Puzzle,
    attempts: Sequence[Attempt],
    known_solutions: Iterable[Solution],
    known_cost: int | None,
) -> list[Ruling]:
    """Judge answers to Optimise. A better checked solution refutes one, except in a game."""
    sign = -1 if puzzle.maximises else 1
    worst = sign * math.inf  # the best cost when there is no solution
    fault, is_game = cache(puzzle.fault), isinstance(puzzle, Game)
    offered = [solution for attempt in attempts for solution in attempt.outcome.solutions]
    costs = {each: puzzle.cost(each) for each in [*offered, *known_solutions] if not fault(each)}
    cheapest = min(costs, key=lambda each: sign * (costs[each] or 0), default=None)
    ceiling = worst if is_game or cheapest is None else costs[cheapest] or 0

    def error_in(outcome: Outcome) -> str | None:
        for solution in outcome.solutions:
            if reason := fault(solution):
                return f"{_describe(puzzle, solution)} is not a solution: {reason}"
        if outcome.solutions and outcome.cost not in (None, actual := costs[outcome.solutions[0]]):
            # Before the optimum, auxiliary variables in an objective may have slack.
            is_modest = sign * (outcome.cost or 0) > sign * (actual or 0)
            if outcome.complete or not (is_modest and "objective" in puzzle.views):
                return f"it claims a cost of {outcome.cost}, but its solution has {actual}"
        if outcome.complete and not outcome.count and (is_game or cheapest is not None):
            missed = "" if cheapest is None else f"; it missed {_describe(puzzle, cheapest)}"
            return f"it claims no solution, but there is one{missed}"
        floor = costs[outcome.solutions[0]] if _is_optimum(outcome) else outcome.bound
        if cheapest is None or floor is None or is_game or sign * ceiling >= sign * floor:
            return None
        found = f"{_describe(puzzle, cheapest)} passed the check, and costs {costs[cheapest]}"
        return (
            f"it claims that none costs {'less' if sign > 0 else 'more'} than {floor}, but {found}"
        )

    def claim_of(attempt: Attempt) -> Claim | None:
        outcome = attempt.outcome
        cost = costs.get(outcome.solutions[0]) if _is_optimum(outcome) else None
        value = worst if outcome.complete and not outcome.count else cost
        return None if value is None else Claim(attempt.solver, _backends(attempt), value, value)

    errors = [error_in(attempt.outcome) for attempt in attempts]
    claims = list(map(claim_of, attempts))
    wrong = {attempt.solver for attempt, error in zip(attempts, errors, strict=True) if error}
    witnesses = [claim for claim in claims if claim and claim.who not in wrong]
    is_unsolvable = cheapest is None and puzzle.obstacle()
    checked = Claim(
        "", _NOBODY, min(ends := (worst if is_unsolvable else -worst, ceiling)), max(ends)
    )
    known = None
    if known_cost is not None and sign * known_cost <= sign * ceiling:
        known = Claim("the input", _NOBODY, known_cost, known_cost)
    about = ("score", "scores") if is_game else ("optimum", "optima")

    def ruling(attempt: Attempt, claim: Claim | None, error: str | None) -> Ruling:
        if error:
            return Ruling(Judgement.WRONG, error)
        bound = attempt.outcome.bound
        if (
            not (claim or is_game)
            and known
            and bound is not None
            and sign * bound > sign * known.most
        ):
            return dispute(
                about[1],
                Claim(attempt.solver, _NOBODY, min(bound, worst), max(bound, worst)),
                known,
            )
        return cross_check(claim, checked, known, witnesses, about)

    return list(map(ruling, attempts, claims, errors))


def _describe(puzzle: Puzzle, solution: Solution) -> str:
    return puzzle.format(solution) or "the empty sequence"


def _is_optimum(outcome: Outcome) -> bool:
    return outcome.complete and bool(outcome.solutions)


def distinct(puzzle: Puzzle, query: Find, checked: Iterable[Solution]) -> list[Solution]:
    """The checked solutions that count, each once: with costs, only the best."""
    found = list(dict.fromkeys(map(puzzle.canonical, checked)))
    if not puzzle.has_cost or (type(query) is Find and query.limit == 1):
        return found
    costs = [puzzle.cost(each) or 0 for each in found]
    best = (max if puzzle.maximises else min)(costs, default=0)
    return [each for each, cost in zip(found, costs, strict=True) if cost == best]


def _backends(attempt: Attempt) -> frozenset[str]:
    used = solvers_in(attempt.auto) if attempt.backend == AUTO else []
    ours = [get_solver(name)._backend() for name in used if name in BUILT_IN]
    return frozenset([attempt.backend, *ours])


def _claim(attempt: Attempt, query: Find) -> Claim | None:
    """What the attempt says in answer to the query, or None if that is no answer."""
    outcome, who = attempt.outcome, (attempt.solver, _backends(attempt))
    if outcome.stop not in (Stop.COMPLETE, Stop.LIMIT):
        return None
    if query.limit == 1 and outcome.count and not outcome.solutions:
        return None
    if query.limit is not None and query.is_met(outcome.count):
        return Claim(*who, query.limit, math.inf)
    return Claim(*who, outcome.count, outcome.count) if outcome.complete else None
