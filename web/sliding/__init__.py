"""The routes `/api/sliding/…`. They keep no state: each is a POST with `rows` and `columns`.

`tiles` are in reading order, with 0 for the gap.

Other packages use nothing in it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ...models import InputError
from ...models.families.sliding import Sliding
from ..requests import answer_with, as_json, field, json_of
from ..site import Site
from . import play

_SIDES = range(2, 9)
_MOST_MOVES = 100_000
# Long enough to compile the search, which a machine does once.
_MOST_S = 120
_SEARCH_S = 1


def routes(site: Site) -> list[BaseRoute]:
    async def in_worker(
        request: Request, function: Callable[..., Any], *arguments: Any
    ) -> Response:
        return await answer_with(request, site.puzzles.call(function, *arguments, seconds=_MOST_S))

    async def board(request: Request) -> Response:
        """The `goal`, and each cell's `neighbours`, counted from 0."""
        return as_json(play.layout(_goal(await json_of(request))))

    async def shuffle(request: Request) -> Response:
        """From a `difficulty`: the `moves` from the goal, and the `tiles` after them."""
        values = await json_of(request)
        difficulty = field(values, "difficulty", str)
        if difficulty not in play.MOVES_A_CELL:
            raise InputError(f"difficulty must be one of {', '.join(play.MOVES_A_CELL)}")
        return await in_worker(request, play.shuffle, _goal(values), difficulty)

    async def check(request: Request) -> Response:
        """From `tiles` and `moves`: `solved`, and the `fault` or null."""
        values = await json_of(request)
        moves = _numbers(values, "moves", _MOST_MOVES)
        return await in_worker(request, play.check, _position(values), moves)

    async def solve(request: Request) -> Response:
        """From `tiles`: `moves`, `shortest` and `solver`; or an `error`."""
        return await in_worker(request, play.solve, _position(await json_of(request)), _SEARCH_S)

    return [
        Route(f"/{each.__name__}", each, methods=["POST"])
        for each in (board, shuffle, check, solve)
    ]


def _goal(values: Mapping[str, Any]) -> Sliding:
    rows, columns = field(values, "rows", int), field(values, "columns", int)
    if rows not in _SIDES or columns not in _SIDES:
        raise InputError(f"rows and columns must be from {_SIDES[0]} to {_SIDES[-1]}")
    return Sliding.solved(rows, columns)


def _position(values: Mapping[str, Any]) -> Sliding:
    goal = _goal(values)
    tiles = _numbers(values, "tiles", len(goal.tiles))
    if sorted(tiles) != sorted(goal.tiles):
        raise InputError(f"tiles must be 0 to {len(goal.tiles) - 1}, each once")
    return Sliding(tiles, columns=goal.columns)


def _numbers(values: Mapping[str, Any], name: str, most: int) -> list[int]:
    numbers: list[Any] = field(values, name, list)
    if len(numbers) > most or not set(map(type, numbers)) <= {int}:
        raise InputError(f"{name} must be at most {most:,} whole numbers")
    return numbers
