"""The solve that `explain` tells. It is a Solver so that it runs under the same limits."""

from __future__ import annotations

import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ....models import Puzzle, Solution
from ...interface import Built, Solver
from ...outcome import Budget, Find, Outcome, Step, Stop, Verdict
from .board import Board, Move
from .catalogue import Finder
from .engine import Engine, step_of
from .layout import members
from .presolve import Start, load_search, start_on

Extent = typing.Literal["solve", "hint", "all"]
"""The whole solve, its next step, or every step that is open at its start."""


@dataclass(frozen=True)
class Explainer(Solver):
    """Its Outcome has the steps, a `verdict` among its stats, and any contradiction as message."""

    finders: Sequence[Finder]
    extent: Extent
    guess: bool
    name = "explain"

    def load(self) -> None:
        load_search()
        self._precompile()

    def _precompile(self) -> None:
        Engine(self.finders).load()

    def build(self, puzzle: Puzzle) -> Built:
        return _Lesson(self, puzzle)


@dataclass
class _Lesson(Built):
    explainer: Explainer
    puzzle: Puzzle

    def run(self, query: Find, budget: Budget) -> Outcome:
        start = start_on(self.puzzle, budget)
        board, extent = start.board, self.explainer.extent
        engine = Engine(self.explainer.finders, unique=start.verdict is Verdict.UNIQUE)
        steps: list[Step] = []
        stats = {"verdict": start.verdict}
        try:
            if extent == "all":
                for finder, move in () if board.contradiction else engine.available(board):
                    steps.append(_checked(step_of(board, finder.name, move), start.solutions))
            else:
                for step in islice(self._solve(start, engine), 1 if extent == "hint" else None):
                    steps.append(step)
        except TimeoutError:
            return Outcome(Stop.TIMEOUT, steps=steps, stats=stats)
        if board.contradiction:
            return Outcome(Stop.COMPLETE, steps=steps, stats=stats, message=board.contradiction)
        if board.open & board.decisions:
            stop = Stop.LIMIT if steps and extent != "solve" else Stop.STUCK
            return Outcome(stop, steps=steps, stats=stats)
        solution = tuple(board.values()[: board.decisions.bit_length()])
        fault = self.puzzle.fault(solution) or ""
        return Outcome(
            Stop.COMPLETE, [solution] * (not fault), steps=steps, stats=stats, message=fault
        )

    def _solve(self, start: Start, engine: Engine) -> Iterator[Step]:
        board, solutions = start.board, start.solutions
        while True:
            for finder, move in engine.deduce(board):
                yield _checked(step_of(board, finder.name, move), solutions)
            if board.contradiction or not board.open & board.decisions or not self.explainer.guess:
                return
            if not solutions and start.verdict is not Verdict.NONE:
                raise TimeoutError
            solutions = solutions[:1]
            move = _guess(board, solutions)
            board.play(move)
            yield step_of(board, "guess", move)


def _guess(board: Board, solutions: Sequence[Solution]) -> Move:
    """The search has been made already, so its dead ends are left out of the story."""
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
    """A user's technique may be unsound, and ours must never be."""
    facts = [*step.placements, *(~literal for literal in step.eliminations)]
    for solution in solutions:
        if not all(fact.holds(solution) for fact in facts if fact.variable < len(solution)):
            raise ValueError(
                f"{step.technique} is unsound, for a solution denies this: {step.text}"
            )
    return step
