"""Each puzzle's best known cost and lower bound, from the input and the answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...solvers import Judgement
from ..storage.run import Record, Run, is_solved


class Optimum(NamedTuple):
    puzzle: dict[str, Any]
    best: int | None
    """The least cost from the input or from an answer that is not wrong; in a game, the score."""
    bound: int | None
    status: str
    """proved, unconfirmed, disputed, none (it has no solution), given (by the input) or open."""


def optima(run: Run) -> dict[str, Optimum]:
    """By the id of each puzzle that was to be optimised."""
    if run.info["options"]["task"] != "optimise":
        return {}
    puzzles = {puzzle["id"]: puzzle for puzzle in run.puzzles if "optimum" in puzzle}
    records: dict[str, list[Record]] = defaultdict(list)
    for record in run.records:
        if record.puzzle in puzzles and record.judgement is not Judgement.WRONG:
            records[record.puzzle].append(record)
    return {key: _optimum(puzzle, records[key]) for key, puzzle in puzzles.items()}


def is_game(puzzle: dict[str, Any]) -> bool:
    return puzzle.get("optimum") == "game"


def cost_order(puzzle: dict[str, Any], cost: int) -> int:
    """A key that is lower for the better cost. Reports compare costs only through it."""
    return -cost if puzzle.get("optimum") == "most" else cost


def best_cost(puzzle: dict[str, Any], costs: Iterable[int | None]) -> int | None:
    found = (cost for cost in costs if cost is not None)
    return min(found, key=lambda cost: cost_order(puzzle, cost), default=None)


def tightest_bound(puzzle: dict[str, Any], bounds: Iterable[int | None]) -> int | None:
    found = (bound for bound in bounds if bound is not None)
    return max(found, key=lambda bound: cost_order(puzzle, bound), default=None)


def _optimum(puzzle: dict[str, Any], records: Sequence[Record]) -> Optimum:
    known = puzzle.get("known_cost")
    if solved := list(filter(is_solved, records)):
        confirmed = any(record.judgement is Judgement.CORRECT for record in solved)
        cost = solved[0].cost
        status = "unconfirmed" if not confirmed else "none" if cost is None else "proved"
        return Optimum(puzzle, cost, None if is_game(puzzle) else cost, status)
    # The score of a line of play bounds nothing.
    usable = () if is_game(puzzle) else records
    best = best_cost(puzzle, [known, *(r.cost for r in usable)])
    bound = tightest_bound(puzzle, (r.bound for r in usable if not r.disputed))
    if any(record.disputed for record in records):
        return Optimum(puzzle, best, bound, "disputed")
    return Optimum(puzzle, best, bound, "given" if known is not None and known == best else "open")
