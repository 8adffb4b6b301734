"""Finds a proof of uniqueness. Nothing here has to be trusted, so it may be tuned freely."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...models import BaseSudoku, Puzzle, Solution
from ...solvers import Budget, Find, Stop, Verdict, get_solver
from ...solvers.interface import load_or_raise
from ...solvers.runner.analysis import Analysis, Result
from ...solvers.runner.attempt import require_model
from ...solvers.runner.limits import NoAnswer
from . import dimacs, drat, encoding_1
from .check import unencoded_rules_in

_CONFLICTS_AT_A_TIME = 2000
ENGINE = "glucose4"


@dataclass(frozen=True)
class Proof:
    """Only a unique puzzle has more than the verdict."""

    verdict: Verdict
    solution: Solution = ()
    formula: str = ""
    drat: str = ""


def prover() -> Analysis[Puzzle, Proof]:
    return Analysis(_prove, lambda: load_or_raise(get_solver("sat")))


def _prove(puzzle: Puzzle, budget: Budget) -> Result[Proof]:
    require_model(puzzle)
    if not isinstance(puzzle, BaseSudoku):
        raise NoAnswer(Stop.UNSUPPORTED, f"certificates do not cover the family {puzzle.family}")
    if reason := unencoded_rules_in(grid := puzzle.as_variant()):
        raise NoAnswer(Stop.UNSUPPORTED, reason)
    # The tuned backend goes first, so a fault in either encoding shows as a disagreement.
    with get_solver("sat").build(puzzle) as built:
        outcome = built.run(Find(2), budget)
    for solution in outcome.solutions:
        if fault := puzzle.fault(solution):
            raise NoAnswer(Stop.ERROR, f"a solution is wrong: {fault}")
    if outcome.verdict is not Verdict.UNIQUE:
        return Result(outcome.stop, Proof(outcome.verdict), outcome.message)
    variables, clauses = encoding_1.encode(grid, outcome.solutions[0])
    if (rows := _refute(clauses, budget)) is None:
        raise NoAnswer(Stop.ERROR, "two encodings disagree on whether it is unique")
    try:
        needed = drat.check(clauses, dimacs.parse([*rows, "0"]), budget.check)
    except drat.Flaw as flaw:
        raise NoAnswer(Stop.ERROR, f"the engine's proof is faulty: {flaw}") from None
    texts = dimacs.cnf_text(variables, clauses), dimacs.drat_text(needed)
    return Result(Stop.COMPLETE, Proof(Verdict.UNIQUE, outcome.solutions[0], *texts))


def _refute(clauses: Sequence[Sequence[int]], budget: Budget) -> list[str] | None:
    """The rows of a DRAT proof, or None if the clauses can be satisfied."""
    from pysat import solvers

    engine: Any = solvers.Solver(name=ENGINE, with_proof=True)
    with engine:
        engine.append_formula(clauses)
        found = None
        while found is None:
            budget.check()
            engine.conf_budget(_CONFLICTS_AT_A_TIME)
            found = engine.solve_limited(expect_interrupt=True)
        return None if found else engine.get_proof() or []
