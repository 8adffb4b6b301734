"""The deduction loop: tries techniques in order, and turns their moves into Steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....models import Literal
from ...outcome import Step
from .board import Board, Fact, Marks, Move
from .catalogue import FORCING, SINGLES, UNIQUENESS, Finder
from .layout import members
from .techniques.network import load_chain_kernel

Played = tuple[Finder, Move]


def rating_of(finder: Finder, move: Move) -> float:
    return round(finder.rating + move.surcharge, 1)


class Engine:
    """Applies techniques in order. Those that assume one solution run only if `unique`."""

    def __init__(self, finders: Sequence[Finder], unique: bool = False) -> None:
        self.finders = [finder for finder in finders if unique or finder.family != UNIQUENESS]
        self.tiers: list[list[Finder]] = []
        for finder in self.finders:
            # A choice may leave out the technique before it, but a rated list is always whole.
            follows = self.tiers and (finder.rating or self.tiers[-1][0].family == finder.family)
            if finder.competes and follows:
                self.tiers[-1].append(finder)
            else:
                self.tiers.append([finder])

    def load(self) -> None:
        """Compile what it needs, so that no puzzle's clock has to wait for that."""
        if any(finder.family == FORCING for finder in self.finders):
            load_chain_kernel()

    def simplest(self, board: Board) -> Played | None:
        for tier in self.tiers:
            board.budget.check()
            found = [(finder, move) for finder in tier if (move := next(finder.find(board), None))]
            if found:
                return min(found, key=_simplicity) if len(found) > 1 else found[0]
        return None

    def deduce(self, board: Board) -> Iterator[Played]:
        """Play the simplest move, and yield it, until there is none.

        Singles of one kind are taken in a sweep: all that are open, before any that they open.
        """
        while board.open & board.decisions and not board.contradiction:
            if not (played := self.simplest(board)):
                return
            finder, first = played
            for move in list(finder.find(board)) if finder.family == SINGLES else [first]:
                done = move.placement and not board.open >> move.placement[0] & 1
                if not done and not board.contradiction:
                    board.play(move)
                    yield finder, move

    def available(self, board: Board) -> Iterator[Played]:
        """Each technique's moves, one for each result. Forcing chains are a last resort."""
        ordinary = False
        for finder in self.finders:
            if ordinary and finder.family == FORCING:
                continue
            results: set[object] = set()
            for move in finder.find(board):
                board.budget.check()
                ordinary |= finder.family != FORCING
                if (result := (move.placement, *_pairs(move.eliminations))) not in results:
                    results.add(result)
                    yield finder, move


def _simplicity(played: Played) -> tuple[float, int]:
    finder, move = played
    return finder.rating and rating_of(finder, move), move.length


def _pairs(marks: Marks) -> list[tuple[int, int]]:
    return sorted({(cell, digit) for digit, cells in marks for cell in members(cells)})


def step_of(board: Board, name: str, move: Move) -> Step:
    say, values = board.say, board.layout.codec.values

    def literals(marks: Marks) -> tuple[Literal, ...]:
        return tuple([Literal(cell, values[digit]) for cell, digit in _pairs(marks)])

    def literal(fact: Fact) -> Literal:
        return Literal(fact[0], values[fact[1]], fact[2])

    placements, results = [], []
    if move.placement:
        cell, digit = move.placement
        placements.append(Literal(cell, values[digit]))
        results.append(f"{say.cell(cell)} is {say.digit(digit)}")
    if move.eliminations:
        results.append(say.removal(move.eliminations))
    joint = "; so" if ";" in move.reason or "→" in move.reason else ", so"
    reason = f"{move.reason}{joint} " if move.reason else ""
    return Step(
        name,
        tuple(placements),
        literals(move.eliminations),
        move.where,
        text=f"{name[:1].upper()}{name[1:]}: {reason}{', and '.join(results)}.",
        pattern=tuple(map(literals, move.pattern)),
        links=tuple([(literal(one), literal(other)) for one, other in move.links]),
    )
