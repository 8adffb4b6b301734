"""Deduction as a backend. It gives verdicts, so no technique may assume one solution."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ....models import Puzzle
from ....models.families.sliding import Sliding
from ...interface import Built, Solver
from ...outcome import Budget, Find, Outcome, Stuck
from ..sliding.row_by_row import RowByRow
from .board import Board, Move
from .catalogue import UNIQUENESS
from .engine import Engine, step_of
from .layout import members
from .selection import choose


@dataclass(frozen=True)
class Deduction(Solver):
    """Human techniques, singles to forcing chains. It stops as stuck unless it may guess."""

    guess: bool = False
    techniques: str = "auto"
    """As `--techniques`. "auto" is all of them, or with `guess` the basic ones."""

    views = ("model", "path")

    def __post_init__(self) -> None:
        if not self._engine.finders:
            raise ValueError(f"the {UNIQUENESS} techniques assume one solution, so cannot prove it")

    @cached_property
    def _engine(self) -> Engine:
        default = "basic" if self.guess else "all"
        return Engine(choose(default if self.techniques == "auto" else self.techniques))

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if not isinstance(puzzle, Sliding):
            return None if "model" in puzzle.views else "it knows no method for this kind of puzzle"
        if query.limit != 1 and not puzzle.obstacle():
            return "it solves row by row, so it cannot count the shortest solutions"
        return None

    def load(self) -> None:
        self._engine.load()

    def _precompile(self) -> None:
        self._engine.load()

    def build(self, puzzle: Puzzle) -> Built:
        if isinstance(puzzle, Sliding):
            return RowByRow(puzzle)
        return _Deducer(Board(puzzle), self._engine, self.guess)


@dataclass
class _Deducer(Built):
    start: Board
    engine: Engine
    guess: bool

    def run(self, query: Find, budget: Budget) -> Outcome:
        """The Outcome's steps lead to the first solution, or else to where the search ended."""
        board = Board(self.start.puzzle, query.assume) if query.assume else self.start.copy()
        board.budget = budget
        search = _Search(self.engine, self.guess)
        first: list[list[tuple[str, Move]]] = []

        def solutions() -> Iterator[Sequence[int]]:
            for solved in search.solutions(board):
                if not first:
                    first.append(search.path.copy())
                yield solved.values()[: solved.decisions.bit_length()]

        outcome = Outcome.collect(solutions(), query, budget, search.stats)
        return replace(outcome, steps=[step_of(board, *m) for m in (first or [search.path])[0]])


class _Search:
    def __init__(self, engine: Engine, guess: bool) -> None:
        self.engine, self.guess = engine, guess
        self.stats = Counter(guesses=0)
        self.path: list[tuple[str, Move]] = []

    def solutions(self, board: Board) -> Iterator[Board]:
        # The other choices of each guess: the board before it, the steps to there, and the move.
        alternatives: list[tuple[Board, int, Move]] = []
        while True:
            board.budget.check()
            for finder, move in self.engine.deduce(board):
                self.stats[finder.name] += 1
                self.path.append((finder.name, move))
            if board.contradiction:
                pass
            elif not board.open & board.decisions:
                if _can_be_completed(board):
                    yield board
            elif not self.guess:
                raise Stuck
            else:
                cell = board.narrowest()
                for digit in reversed(members(board.candidates[cell])):
                    alternatives.append((board, len(self.path), Move("", placement=(cell, digit))))
            if not alternatives:
                return
            board, length, guess = alternatives.pop()
            board = board.copy()
            board.play(guess)
            self.stats["guesses"] += 1
            self.path[length:] = [("guess", guess)]


def _can_be_completed(board: Board) -> bool:
    """Whether some values of the auxiliary variables go with the filled cells."""
    if not board.open:
        return True
    rest = board.copy()
    rest.decisions = rest.open
    return any(_Search(Engine(choose("basic")), guess=True).solutions(rest))
