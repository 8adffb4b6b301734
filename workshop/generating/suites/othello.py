"""The bundled Othello suites, from seeded random games."""

from __future__ import annotations

from random import Random

from ....models.families.othello import OthelloEndgame, OthelloPosition
from ....solvers import Budget, Optimise, get_solver

_MADE_BY = "# Made by `puzzlebench suites --generate DIR`."
_EMPTIES = 6, 7, 8, 9, 10, 12, 14, 16, 17, 18
_MOVES = 4, 6, 7, 8, 10, 12, 14, 16, 18, 20
_MINIMAX_REACH = 10


def _game(length: int, random: Random) -> list[int]:
    """The squares of a random game, after which the side to move has a choice."""
    while True:
        position, moves = OthelloPosition.start(), list[int]()
        while len(moves) < length and (legal := position.legal_moves()):
            position = position.play(move := random.choice(legal))
            moves += [move] * (move != position.PASS)
        if len(position.legal_moves()) > 1:
            return moves


def _score(position: OthelloPosition, solver: str) -> int:
    with get_solver(solver).build(OthelloEndgame(position)) as built:
        score = built.run(Optimise(), Budget()).cost
    assert score is not None
    return score


def _endgame(position: OthelloPosition) -> str:
    # Every move is scored, so that the text does not depend on which best line a search meets.
    scores = {move: -_score(position.play(move), "alphabeta") for move in position.legal_moves()}
    if position.empties <= _MINIMAX_REACH and _score(position, "minimax") != max(scores.values()):
        raise RuntimeError(f"minimax and alphabeta disagree on {position}")
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    listed = [f"{position.move_name(move).upper()}:{scores[move]:+d};" for move in ranked]
    return " ".join([f"{position};", *listed])


def _endgames() -> str:
    random, start = Random("endgames"), OthelloPosition.start()
    lines = [_endgame(start.replay(_game(60 - empties, random))) for empties in _EMPTIES]
    return "\n".join(["# Othello endgames with 6 to 18 empty squares", _MADE_BY, *lines, ""])


def _openings() -> str:
    random = Random("openings")
    games = ["".join(map(OthelloPosition.move_name, _game(length, random))) for length in _MOVES]
    title = "# Othello positions to reconstruct, 4 to 20 moves from the start"
    return "\n".join([title, _MADE_BY, "# ask: reconstruct", *games, ""])


SUITES = {"endgames": _endgames, "openings": _openings}
