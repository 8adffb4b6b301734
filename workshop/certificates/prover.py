"""Finding the proof. Nothing here has to be trusted, so it may be tuned freely."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...models import PencilMarks, Puzzle, Sudoku, Variant
from ...solvers import Budget, Built, Find, Outcome, Solver, Stop, Verdict, get_solver
from . import dimacs, drat, encoding_1
from .check import unencoded_rules_in

_CONFLICTS_AT_A_TIME = 2000
ENGINE = "glucose4"


class Prover(Solver):
    """Answers Find(2). For a unique puzzle, `stats` has the texts `formula` and `proof`.

    As a Solver, it runs in workers and under limits like any other.
    """

    def unavailable(self) -> str | None:
        return get_solver("sat").unavailable()

    def load(self) -> None:
        get_solver("sat").load()

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if isinstance(puzzle, Variant):
            return unencoded_rules_in(puzzle)
        known = isinstance(puzzle, Sudoku | PencilMarks)
        return None if known else f"certificates do not cover the family {puzzle.family}"

    def build(self, puzzle: Puzzle) -> Built:
        return _Proving(puzzle)


@dataclass
class _Proving(Built):
    puzzle: Puzzle

    def run(self, query: Find, budget: Budget) -> Outcome:
        # The tuned backend goes first, so a fault in either encoding shows as a disagreement.
        with get_solver("sat").build(self.puzzle) as built:
            outcome = built.run(query, budget)
        for solution in outcome.solutions:
            if fault := self.puzzle.fault(solution):
                return Outcome(Stop.ERROR, message=f"a solution is wrong: {fault}")
        if outcome.verdict is not Verdict.UNIQUE:
            return outcome
        variables, clauses = encoding_1.encode(self.puzzle.as_variant(), outcome.solutions[0])
        rows = _refute(clauses, budget)
        if rows is None:
            return Outcome(Stop.ERROR, message="two encodings disagree on whether it is unique")
        try:
            needed = drat.check(clauses, dimacs.parse([*rows, "0"]), budget.check)
        except drat.Flaw as flaw:
            return Outcome(Stop.ERROR, message=f"the engine's proof is faulty: {flaw}")
        formula, proof = dimacs.cnf_text(variables, clauses), dimacs.drat_text(needed)
        return replace(outcome, stats={"formula": formula, "proof": proof})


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
