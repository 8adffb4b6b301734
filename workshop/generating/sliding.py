"""Generates sliding puzzles, and measures how well a shuffle mixes them."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from ...models import InputError
from ...models.families.sliding import Goal, Sliding
from ...solvers import Optimise, Stop, get_solver
from ...solvers.runner.limits import Limits, check_count
from ...solvers.runner.measurement import Measurement
from ...solvers.runner.scheduler import run_here
from ..solving.answers import DEFAULT_TIME_LIMIT

Method = typing.Literal["shuffle", "uniform"]
Size = int | tuple[int, int]

MOVES_A_CELL = 20
STUDIED_MOVES = 5, 10, 20, 40, 80, 160, 320
_MOST_CELLS = 10_000
_MOST_MOVES = 1_000_000
_MOST_STUDIED = 100_000


def generate_sliding(
    count: int = 1,
    *,
    size: Size = 4,
    method: Method = "shuffle",
    moves: int | None = None,
    goal: Goal = "blank-last",
    seed: int = 0,
) -> Iterator[Sliding]:
    """Solvable boards. `size` is a side, or (rows, columns).

    "shuffle" makes `moves` random moves from the goal (by default 20 for each cell), and never
    undoes the last. "uniform" draws evenly from all solvable boards.
    """
    rows, columns = (size, size) if isinstance(size, int) else size
    if min(rows, columns) < 1 or not 2 <= rows * columns <= _MOST_CELLS:
        raise InputError(f"a board must have 2 to {_MOST_CELLS:,} cells, not {rows}×{columns}")
    if method not in typing.get_args(Method):
        offered = " or ".join(typing.get_args(Method))
        raise InputError(f"the method of a sliding puzzle is {offered}, not {method!r}")
    if method == "uniform" and moves is not None:
        raise InputError("a number of moves is for the method shuffle, not for uniform")
    check_count("the count", count, 0)
    check_count("the moves", moves or 0, 0, _MOST_MOVES)
    try:
        solved, random = Sliding.solved(rows, columns, goal=goal), Random(f"sliding {seed}")
    except ValueError as error:
        raise InputError(str(error)) from None
    if method == "uniform":
        return (_uniform(solved, random) for _ in range(count))
    length = MOVES_A_CELL * rows * columns if moves is None else moves
    return (solved.shuffled(length, random) for _ in range(count))


def _uniform(solved: Sliding, random: Random) -> Sliding:
    while True:
        if 1 in (solved.rows, solved.columns):
            tiles = list(filter(None, solved.tiles))
            tiles.insert(random.randrange(len(solved.tiles)), 0)
        else:
            tiles = random.sample(solved.tiles, len(solved.tiles))
        if not (board := Sliding(tiles, columns=solved.columns, goal=solved.goal)).obstacle():
            return board


@dataclass(frozen=True, kw_only=True)
class ShuffleSummary:
    """How far one length of shuffle leaves boards from the goal."""

    moves: int | None
    """The length of the shuffle; None for boards drawn evenly."""
    distances: tuple[int, ...]
    """The length of each board's shortest solution."""
    bounds: tuple[int, ...]
    """For each board that was not solved in time, a length that it is sure to need."""


def study_shuffles(
    count: int = 100,
    *,
    size: Size = 4,
    moves: Iterable[int | None] = (*STUDIED_MOVES, None),
    goal: Goal = "blank-last",
    seed: int = 0,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Iterator[ShuffleSummary]:
    """How far `count` boards truly are from the goal, for each length of shuffle.

    A length of None stands for boards drawn evenly. `time_limit` is in seconds for each board.
    """
    check_count("the count of a study", count, 0, _MOST_STUDIED)
    search, limits = Measurement(get_solver("idastar"), Optimise()), Limits(time_limit=time_limit)
    if failure := search.try_load():
        raise InputError(f"idastar cannot run: {failure.message}")
    for length in moves:
        method = "uniform" if length is None else "shuffle"
        boards = list(
            generate_sliding(count, size=size, method=method, moves=length, goal=goal, seed=seed)
        )
        distances, bounds = list[int](), list[int]()
        for attempt in run_here(search, boards, limits):
            outcome = attempt.outcome
            if outcome.stop not in (Stop.COMPLETE, Stop.TIMEOUT):
                raise RuntimeError(f"idastar stopped with {outcome.stop}: {outcome.message}")
            (bounds if outcome.cost is None else distances).append(outcome.bound or 0)
        yield ShuffleSummary(moves=length, distances=tuple(distances), bounds=tuple(bounds))
