"""An Othello player, and the exact score of each move near the end."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from random import Random

from ....models.families.othello import OthelloEndgame, OthelloPosition
from ...outcome import Budget
from .backend import AlphaBeta, Search

DEPTHS = {"easy": 0, "medium": 2, "hard": 8}
"""For each level, the most plies that it looks ahead."""
LEVELS = tuple(DEPTHS)
EXACT_FROM = 18
"""With no more empty squares than this, exact scores mostly take under a second."""

_State = tuple[int, int]
_RULES = OthelloEndgame(OthelloPosition.start())
# Each corner, the square diagonally next to it, and the two beside it.
_CORNERS = [
    (1 << corner, 1 << corner + down + right, 1 << corner + down | 1 << corner + right)
    for corner, down, right in [(0, 8, 1), (7, 8, -1), (56, -8, 1), (63, -8, -1)]
]
_EDGES = 0x7E8181818181817E
_NOT_A, _NOT_H = 0xFEFEFEFEFEFEFEFE, 0x7F7F7F7F7F7F7F7F
_CORNER, _DIAGONAL, _BESIDE, _EDGE, _OPENING, _FINAL = 80, 35, 12, 3, 5, 1000


def prepare() -> str | None:
    """Compile `alphabeta`, or load it. Gives the reason if there can be no exact scores."""
    solver = AlphaBeta()
    try:
        return solver.unavailable() or solver.load()
    except ImportError as error:
        return str(error)


def move_scores(position: OthelloPosition, seconds: float) -> dict[int, int]:
    """The mover's final lead after each move, under perfect play.

    A move that is not solved in time is left out.
    """
    scores: dict[int, int] = {}
    budget = Budget(seconds)
    with suppress(TimeoutError):
        for move in position.legal_moves():
            scores[move] = -_solve(position.play(move), budget)[0]
    return scores


def choose_move(
    position: OthelloPosition, level: str, seconds: float, seed: int, exact_seconds: float = 0
) -> int:
    """A legal move. It is a best one if the game can be solved within `exact_seconds`."""
    moves = list(position.legal_moves())
    if len(moves) == 1:
        return moves[0]
    if exact_seconds:
        with suppress(TimeoutError):
            return _solve(position, Budget(exact_seconds))[1][0]
    random, budget = Random(seed), Budget(seconds)
    # As a beginner does, it likes to flip many discs. The shuffle also varies the other levels.
    moves.sort(key=lambda move: -len(position.flips(move)) * random.random())
    after = dict(_RULES.successors(OthelloEndgame(position).start()))
    with suppress(TimeoutError):
        for depth in range(min(DEPTHS[level], position.empties)):
            best = -math.inf
            for move in moves.copy():
                value = -_search(after[move], depth, -math.inf, -best, budget.check)
                if value > best:
                    # The last choice is searched first, so half a depth can only improve on it.
                    best = value
                    moves.remove(move)
                    moves.insert(0, move)
    return moves[0]


def _solve(position: OthelloPosition, budget: Budget) -> tuple[int, tuple[int, ...]]:
    with closing(Search(OthelloEndgame(position), budget)) as search:
        return search.solve()


def _search(state: _State, depth: int, low: float, high: float, check: Callable[[], None]) -> float:
    if not depth and all(state) and sum(state).bit_count() < 64:
        return _evaluate(state)
    check()
    if not (states := [after for _, after in _RULES.successors(state)]):
        return _FINAL * _RULES.score(state)
    for after in sorted(states, key=_evaluate) if depth > 1 else states:
        low = max(low, -_search(after, depth - 1, -high, -low, check))
        if low >= high:
            break
    return low


def _evaluate(state: _State) -> int:
    """A heuristic value for the side to move."""
    own, other = state
    empty = 2**64 - 1 ^ own ^ other
    # Empty squares beside the other side's discs stand in for moves, which cost far more to count.
    value = _OPENING * ((_around(other) & empty).bit_count() - (_around(own) & empty).bit_count())
    for squares, weight in _weights(empty):
        value += weight * ((own & squares).bit_count() - (other & squares).bit_count())
    return value


def _weights(empty: int) -> Iterator[tuple[int, int]]:
    yield _EDGES, _EDGE
    for corner, diagonal, beside in _CORNERS:
        if corner & empty:
            yield diagonal, -_DIAGONAL
            yield beside, -_BESIDE
        else:
            yield corner, _CORNER
            yield beside, _BESIDE


def _around(discs: int) -> int:
    wide = discs | (discs & _NOT_H) << 1 | (discs & _NOT_A) >> 1
    return wide | wide << 8 | wide >> 8
