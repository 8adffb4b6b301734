"""The bundled suites of sliding puzzles. Only seeds and shortest lengths decide what is in them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from random import Random

from ....models.families.sliding import Sliding
from ....solvers import Optimise, ask


def _suite(name: str, side: int, lengths: Sequence[int | None]) -> str:
    """A length of None asks for an unsolvable board."""
    random, known = Random(name), [length for length in lengths if length is not None]
    lines = [
        f"# {side}×{side} sliding puzzles of {min(known)} to {max(known)} moves, "
        f"and {lengths.count(None)} unsolvable",
        "# Made by `puzzlebench suites --generate DIR`.",
    ]
    solved = Sliding.solved(side, side)
    for length in lengths:
        board = _unsolvable(solved, random) if length is None else _at(length, solved, random)
        lines.append(f"{board} : {'none' if length is None else length}")
    return "\n".join(lines) + "\n"


def _unsolvable(solved: Sliding, random: Random) -> Sliding:
    swap = {1: 2, 2: 1}
    return Sliding(swap.get(tile, tile) for tile in solved.shuffled(100, random).tiles)


def _at(length: int, solved: Sliding, random: Random) -> Sliding:
    """The first board of a random walk that is so far from the goal."""
    board, distance = solved, 0
    while distance != length:
        # No fewer moves can get there, and no more can overshoot.
        board = board.shuffled(length - distance, random)
        # This needs no pattern databases.
        outcome = ask("idastar:heuristic=linear-conflict", board, Optimise()).outcome
        if outcome.cost is None:
            raise RuntimeError(f"idastar stopped with {outcome.stop}: {outcome.message}")
        distance = outcome.cost
    return board


SUITES = {
    "8-puzzle": partial(_suite, "8-puzzle", 3, (2, 8, 14, 18, 22, 25, 28, 30, None, None)),
    "15-puzzle": partial(_suite, "15-puzzle", 4, (5, 12, 20, 26, 32, 38, 44, 50, None, None)),
}
