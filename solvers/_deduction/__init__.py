"""Human-style deduction over the houses (AllDifferent constraints) of a Model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...models import Literal, Model, Puzzle
from .._interface import Built, Solver
from .._outcome import Budget, Find, Outcome, Step, Stuck
from .._palette import Palette, bits
from .._propagation import Contradiction
from .._simplify import beyond_all_different, domains_and_houses, restrict
from ._board import Board, Move, Technique, layout_of
from ._intersections import claiming, pointing
from ._singles import hidden_single, naked_single
from ._subsets import hidden_subset, naked_subset

# Simplest first. None of these assumes that the solution is unique.
_TECHNIQUES: dict[str, Technique] = {
    "naked single": naked_single,
    "hidden single": hidden_single,
    "pointing": pointing,
    "claiming": claiming,
    "naked pair": partial(naked_subset, size=2),
    "hidden pair": partial(hidden_subset, size=2),
    "naked triple": partial(naked_subset, size=3),
    "hidden triple": partial(hidden_subset, size=3),
}

_Path = list[tuple[str, Move]]


@dataclass(frozen=True)
class Deduction(Solver):
    """Human techniques, singles to triples. It stops as stuck unless it may guess."""

    guess: bool = False

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        return beyond_all_different(puzzle.model())

    def build(self, puzzle: Puzzle) -> Built:
        return _Deducer(puzzle.model(), self.guess)


class _Deducer(Built):
    def __init__(self, model: Model, guess: bool) -> None:
        self.guess = guess
        self.domains, houses = domains_and_houses(model)
        self.palette = Palette(model.domains)
        self.layout = layout_of(tuple(houses), tuple(self.palette.masks(model.domains)))

    def run(self, query: Find, budget: Budget) -> Outcome:
        """The Outcome's steps lead to the first solution, or else to where the search ended."""
        candidates = self.palette.masks(restrict(self.domains, query.assume))
        stats = Counter(guesses=0)
        path: _Path = []
        solved: list[_Path] = []

        def solutions() -> Iterator[Sequence[int]]:
            for board in self._search(candidates, path, budget, stats):
                if not solved:
                    solved.append(path.copy())
                yield list(map(self.palette.value, board.candidates))

        outcome = Outcome.collect(solutions(), query, budget, stats)
        return replace(outcome, steps=[self._step(*move) for move in (solved or [path])[0]])

    def _search(
        self, candidates: list[int], path: _Path, budget: Budget, stats: Counter[str]
    ) -> Iterator[Board]:
        try:
            board = Board.start(self.layout, candidates)
        except Contradiction:
            return
        # The other choices of each guess: the board before it, the steps to there, and the move.
        alternatives: list[tuple[Board, int, Move]] = []
        guess = None
        while True:
            try:
                if guess:
                    stats["guesses"] += 1
                    path.append(("guess", guess))
                    board.play(guess)
                _deduce(board, path, budget, stats)
            except Contradiction:
                pass
            else:
                if not board.unsolved:
                    yield board
                elif not self.guess:
                    raise Stuck
                else:
                    cell = min(board.unsolved, key=lambda c: board.candidates[c].bit_count())
                    moves = [Move(placement=(cell, bit)) for bit in bits(board.candidates[cell])]
                    alternatives += [(board, len(path), move) for move in reversed(moves)]
            if not alternatives:
                return
            board, length, guess = alternatives.pop()
            board = board.copy()
            del path[length:]

    def _step(self, technique: str, move: Move) -> Step:
        value = self.palette.value
        placements = [move.placement] if move.placement else []
        return Step(
            technique,
            tuple(Literal(cell, value(bit)) for cell, bit in placements),
            tuple(Literal(cell, value(b)) for cell, mask in move.eliminations for b in bits(mask)),
            move.where,
        )


def _deduce(board: Board, path: _Path, budget: Budget, stats: Counter[str]) -> None:
    """Take the simplest step that there is, again and again, until there is none."""
    while board.unsolved:
        budget.check()
        for name, technique in _TECHNIQUES.items():
            if move := technique(board):
                stats[name] += 1
                path.append((name, move))
                board.play(move)
                break
        else:
            return
