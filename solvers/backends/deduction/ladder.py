"""Trying techniques in order, and telling what they found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....models import Literal
from ...outcome import Step
from .board import Board, Fact, Marks, Move
from .catalogue import FORCING, SINGLES, UNIQUENESS, Rung
from .layout import members
from .techniques.network import load_kernel

Played = tuple[Rung, Move]


def rating_of(rung: Rung, move: Move) -> float:
    return round(rung.rating + move.surcharge, 1)


class Ladder:
    """Rungs that assume one solution are left out unless `unique` says that this is proved."""

    def __init__(self, rungs: Sequence[Rung], unique: bool = False) -> None:
        self.rungs = [rung for rung in rungs if unique or rung.family != UNIQUENESS]
        self.tiers: list[list[Rung]] = []
        for rung in self.rungs:
            if rung.vies and self.tiers and self.tiers[-1][0].family == rung.family:
                self.tiers[-1].append(rung)
            else:
                self.tiers.append([rung])

    def load(self) -> None:
        """Compile what it needs, so that no puzzle's clock has to wait for that."""
        if any(rung.family == FORCING for rung in self.rungs):
            load_kernel()

    def simplest(self, board: Board) -> Played | None:
        for tier in self.tiers:
            board.budget.check()
            found = [(rung, move) for rung in tier if (move := next(rung.find(board), None))]
            if found:
                return min(found, key=_simplicity) if len(found) > 1 else found[0]
        return None

    def climb(self, board: Board) -> Iterator[Played]:
        """Play the simplest move, and yield it, until there is none.

        Singles of one kind are taken in a sweep: all that are open, before any that they open.
        """
        while board.open & board.decisions and not board.contradiction:
            if not (played := self.simplest(board)):
                return
            rung, first = played
            for move in list(rung.find(board)) if rung.family == SINGLES else [first]:
                done = move.placement and not board.open >> move.placement[0] & 1
                if not done and not board.contradiction:
                    board.play(move)
                    yield rung, move

    def available(self, board: Board) -> Iterator[Played]:
        """Each technique's moves, one for each result. Forcing chains are a last resort."""
        ordinary = False
        for rung in self.rungs:
            if ordinary and rung.family == FORCING:
                continue
            results: set[object] = set()
            for move in rung.find(board):
                board.budget.check()
                ordinary |= rung.family != FORCING
                if (result := (move.placement, *_pairs(move.eliminations))) not in results:
                    results.add(result)
                    yield rung, move


def _simplicity(played: Played) -> tuple[float, int]:
    rung, move = played
    return rung.rating and rating_of(rung, move), move.length


def _pairs(marks: Marks) -> list[tuple[int, int]]:
    return sorted({(cell, digit) for digit, cells in marks for cell in members(cells)})


def step_of(board: Board, name: str, move: Move) -> Step:
    say, values = board.say, board.layout.palette.values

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
