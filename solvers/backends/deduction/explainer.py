"""Finds the steps that `explain` shows."""

from __future__ import annotations

import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ....models import Puzzle, Solution
from ...outcome import Budget, Step, Stop, Verdict
from ...runner.analysis import Analysis, Result
from ...runner.attempt import require_model
from .board import Board, Move
from .catalogue import Finder
from .engine import Engine, step_of
from .layout import members
from .presolve import Start, load_search, start_on

Extent = typing.Literal["solve", "hint", "all"]
"""The whole solve, its next step, or every step that is open at its start."""


@dataclass
class Trace:
    verdict: Verdict
    """From a search, not from the steps."""
    steps: list[Step]
    solution: Solution | None = None
    contradiction: str = ""


def explainer(finders: Sequence[Finder], extent: Extent, guess: bool) -> Analysis[Puzzle, Trace]:
    return Analysis(partial(_explain, finders, extent, guess), partial(_load, finders))


def _load(finders: Sequence[Finder]) -> None:
    load_search()
    Engine(finders).load()


def _explain(
    finders: Sequence[Finder], extent: Extent, guess: bool, puzzle: Puzzle, budget: Budget
) -> Result[Trace]:
    require_model(puzzle)
    start = start_on(puzzle, budget)
    board, trace = start.board, Trace(start.verdict, [])
    engine = Engine(finders, unique=start.verdict is Verdict.UNIQUE)
    try:
        if extent == "all":
            for finder, move in () if board.contradiction else engine.available(board):
                trace.steps.append(_checked(step_of(board, finder.name, move), start.solutions))
        else:
            for step in islice(_solve(start, engine, guess), 1 if extent == "hint" else None):
                trace.steps.append(step)
    except TimeoutError:
        return Result(Stop.TIMEOUT, trace)
    if not board.contradiction and board.open & board.decisions:
        return Result(Stop.LIMIT if trace.steps and extent != "solve" else Stop.STUCK, trace)
    solution = () if board.contradiction else tuple(board.values()[: board.decisions.bit_length()])
    trace.contradiction = board.contradiction or puzzle.fault(solution) or ""
    trace.solution = None if trace.contradiction else solution
    return Result(Stop.COMPLETE, trace)


def _solve(start: Start, engine: Engine, guess: bool) -> Iterator[Step]:
    board, solutions = start.board, start.solutions
    while True:
        for finder, move in engine.deduce(board):
            yield _checked(step_of(board, finder.name, move), solutions)
        if board.contradiction or not board.open & board.decisions or not guess:
            return
        if not solutions and start.verdict is not Verdict.NONE:
            raise TimeoutError
        solutions = solutions[:1]
        move = _guess(board, solutions)
        board.play(move)
        yield step_of(board, "guess", move)


def _guess(board: Board, solutions: Sequence[Solution]) -> Move:
    """A guess that the search has already settled, so that no dead end is shown."""
    cell, say = board.narrowest(), board.say
    digits = say.digits(board.candidates[cell], "or")
    choice = f"no technique applies, and {say.cell(cell)} may be {digits}"
    pattern = [board.whole(1 << cell)]
    if solutions:
        digit = board.layout.codec.values.index(solutions[0][cell])
        reason = f"{choice}; a search finds a solution with {say.digit(digit)}"
        return Move(reason, pattern=pattern, placement=(cell, digit))
    digit = members(board.candidates[cell])[0]
    reason = f"{choice}; a search with {say.digit(digit)} meets only contradictions"
    return Move(reason, [(digit, 1 << cell)], pattern)


def _checked(step: Step, solutions: Sequence[Solution]) -> Step:
    """The step, if no solution denies it. A user's technique may be unsound."""
    facts = [*step.placements, *(~literal for literal in step.eliminations)]
    for solution in solutions:
        if not all(fact.holds(solution) for fact in facts if fact.variable < len(solution)):
            raise ValueError(
                f"{step.technique} is unsound, for a solution denies this: {step.text}"
            )
    return step
