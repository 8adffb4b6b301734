"""Shuffling, checking and solving a board for the page."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

from ...models.families.sliding import Sliding
from ...models.families.sliding.geometry import neighbours
from ...solvers import Find, Optimise, Outcome, get_solver
from ...solvers.runner.limits import Limits
from ...solvers.runner.measurement import Measurement
from ...solvers.runner.scheduler import run_here
from ...workshop.generating import sliding

MOVES_A_CELL = {"easy": 1, "medium": 4, "hard": sliding.MOVES_A_CELL}


def layout(goal: Sliding) -> dict[str, Any]:
    near = neighbours(goal.rows, goal.columns)
    return {"rows": goal.rows, "columns": goal.columns, "goal": goal.tiles, "neighbours": near}


def shuffle(goal: Sliding, difficulty: str) -> dict[str, Any]:
    """Random moves from the goal, none undoing the last. They never end on the goal."""
    state, moves = goal.start(), list[int]()
    while len(moves) < MOVES_A_CELL[difficulty] * len(goal.tiles) or goal.is_goal(state):
        onward = [each for each in goal.successors(state) if each[0] not in moves[-1:]]
        tile, state = random.choice(onward)
        moves.append(tile)
    return {"moves": moves, "tiles": list(state)}


def check(board: Sliding, moves: Sequence[int]) -> dict[str, Any]:
    fault = board.fault(moves)
    return {"solved": fault is None, "fault": fault}


def solve(board: Sliding, seconds: float) -> dict[str, Any]:
    """A shortest solution if a search finds one in that time, and else any."""
    if reason := board.obstacle():
        return {"error": f"this board cannot be solved: {reason}"}
    solver = "idastar"
    outcome = _ask(f"idastar:heuristic={_heuristic(board)}", board, Optimise(), seconds)
    if not outcome.solutions:
        solver, outcome = "deduction", _ask("deduction", board, Find(1), None)
    if not outcome.solutions or not board.check(outcome.solutions[0]):
        return {"error": f"{solver} gave no solution that passes the check"}
    is_shortest = solver == "idastar" and outcome.complete
    return {"moves": outcome.solutions[0], "shortest": is_shortest, "solver": solver}


def _heuristic(board: Sliding) -> str:
    """The heuristic to use: pattern databases only if they are built, as that takes long."""
    from ...solvers.backends.sliding.patterns import MOST_CELLS, is_loaded, load_stored

    is_stored = len(board.tiles) <= MOST_CELLS and (is_loaded(board) or load_stored(board))
    return "patterns" if is_stored else "linear-conflict"


def _ask(name: str, board: Sliding, query: Find, seconds: float | None) -> Outcome:
    measurement = Measurement(get_solver(name), query)
    return next(run_here(measurement, [board], Limits(time_limit=seconds))).outcome
