"""Writes a certificate for each puzzle that has exactly one solution.

Nothing here has to be trusted, since `check` trusts nothing. So the prover may be tuned freely.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...models import BaseSudoku, Entry, InputError, Inputs, Puzzle, Solution
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Budget, Find, Stop, Verdict, get_solver
from ...solvers.interface import load_or_raise
from ...solvers.runner.analysis import Analysis, Result
from ...solvers.runner.attempt import require_model
from ...solvers.runner.limits import Limits, NoAnswer
from ..jobs import for_each, why_not_unique
from ..solving.answers import DEFAULT_TIME_LIMIT, EntryReport
from ..sudoku_inputs import read_sudoku
from . import dimacs, drat, encoding_1
from . import folder as _folder
from .check import unencoded_rules_in

_CONFLICTS_AT_A_TIME = 2000
ENGINE = "glucose4"


@dataclass(frozen=True, kw_only=True)
class Certification(EntryReport):
    """Only a puzzle proved unique gets a certificate; for the others, `message` says why not."""

    verdict: Verdict
    stop: Stop
    folder: Path | None = None
    """Where its certificate was written, or None."""
    solution: Solution | None = None
    """The one that is certified."""
    message: str = ""


@dataclass(frozen=True)
class _Proof:
    """Only a unique puzzle has more than the verdict."""

    verdict: Verdict
    solution: Solution = ()
    formula: str = ""
    drat: str = ""
    unwritten: str = ""
    """Why the engine could not write its proof to a temporary file."""


def certify(
    inputs: Inputs,
    out: str | os.PathLike[str],
    *,
    replace: bool = False,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    on_certification: Callable[[Certification], object] | None = None,
) -> list[Certification]:
    """Write one puzzle's certificate to `out`, or those of several to `out/0001` and so on.

    Certificates there from another input raise InputError, unless `replace` lets them be removed.
    Other files are never touched. `on_certification` is called with each result, in order. The
    other options are as for `verify`.
    """
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs)
    entries, top = read_sudoku(inputs, box, symbols, encoding), Path(out)
    folders = [top / f"{n:04}" for n in range(1, len(entries) + 1)] if entries[1:] else [top]
    plan = {folder: entry.puzzle for folder, entry in zip(folders, entries, strict=False)}
    stale = dict.fromkeys(_folder.check_folders(top, plan, replace))
    # After Ctrl-C results may be skipped, so their order does not tell their folders.
    places: dict[int, list[Path]] = {}
    for folder, entry in zip(folders, entries, strict=False):
        places.setdefault(id(entry), []).append(folder)

    def report(entry: Entry, result: Result[_Proof]) -> Certification:
        folder = places[id(entry)].pop(0)
        try:
            certification = _certification(entry, result, folder)
        except InputError as error:
            kept = f"; {min(stale)} still holds a certificate from another input" if stale else ""
            raise InputError(f"{error}{kept}") from None
        if certification.folder:
            written.add(folder)
            stale.pop(folder, None)
        return certification

    # Old certificates go last, so that a full disk costs none.
    prover, written = Analysis(_prove, lambda: load_or_raise(get_solver("sat"))), set[Path]()
    try:
        results = for_each(entries, prover, limits, report, on_certification)
    except (KeyboardInterrupt, BrokenPipeError):
        _folder.remove(top, stale if written else ())
        raise
    _folder.remove(top, stale)
    return results


def _certification(entry: Entry, result: Result[_Proof], folder: Path) -> Certification:
    proof, stop = result.value or _Proof(Verdict.UNKNOWN), result.stop
    if not entry.puzzle:
        return Certification(entry=entry, verdict=Verdict.INVALID, stop=stop, message=entry.error)
    if proof.unwritten:
        raise InputError(f"{folder / _folder.PROOF}: {proof.unwritten} (in the temporary folder)")
    # Two solutions stand even if they came late, but a late proof does not count.
    stands = stop is Stop.COMPLETE or proof.verdict is Verdict.MULTIPLE
    verdict, solution = proof.verdict if stands else Verdict.UNKNOWN, proof.solution
    if verdict is not Verdict.UNIQUE:
        message = why_not_unique(verdict, result)
        return Certification(entry=entry, verdict=verdict, stop=stop, message=message)
    _folder.write(folder, entry, entry.puzzle.format(solution), proof.formula, proof.drat)
    return Certification(entry=entry, verdict=verdict, stop=stop, folder=folder, solution=solution)


def _prove(puzzle: Puzzle, budget: Budget) -> Result[_Proof]:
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
        return Result(outcome.stop, _Proof(outcome.verdict), outcome.message)
    variables, clauses = encoding_1.encode(grid, outcome.solutions[0])
    try:
        rows = _refute(clauses, budget)
    except TimeoutError:
        raise
    except OSError as error:
        return Result(Stop.ERROR, _Proof(Verdict.UNKNOWN, unwritten=error.strerror or str(error)))
    if rows is None:
        raise NoAnswer(Stop.ERROR, "two encodings disagree on whether it is unique")
    try:
        needed = drat.check(clauses, dimacs.parse([*rows, "0"]), budget.check)
    except drat.Flaw as flaw:
        raise NoAnswer(Stop.ERROR, f"the engine's proof is faulty: {flaw}") from None
    texts = dimacs.cnf_text(variables, clauses), dimacs.drat_text(needed)
    return Result(Stop.COMPLETE, _Proof(Verdict.UNIQUE, outcome.solutions[0], *texts))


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
        if found:
            return None
        rows = engine.get_proof() or []
        # The engine says nothing when a full disk cuts its proof short, but a further write does.
        with open(engine.solver.prfile.fileno(), "ab", closefd=False) as file:
            file.write(b"\n")
        return rows
