"""Asks the workers for the computer's moves and for exact scores."""

from __future__ import annotations

import asyncio
import secrets
from contextlib import suppress

from ...models.families.othello import OthelloPosition
from ...solvers.backends.alphabeta.player import (
    EXACT_FROM,
    LEVELS,
    choose_move,
    move_scores,
    prepare,
)
from ..workers import Unfinished, Workers

_THINKING_S, _SOLVING_S, _COMPILING_S = 0.7, 3, 180
_STARTING_S = 15
"""What a call may take beyond its own limit, as its worker may have to start first."""
_ATTEMPTS = 2


class Engine:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._preparing: asyncio.Task[str | None] | None = None
        self._searches = 0

    def warm(self) -> asyncio.Task[str | None]:
        """Have `alphabeta` compiled, once. The result is the reason if it cannot be used."""
        self._preparing = self._preparing or asyncio.create_task(self._prepare())
        return self._preparing

    async def move(self, position: OthelloPosition, level: str) -> tuple[int, bool]:
        """A legal move whatever happens, and whether it was chosen at this level."""
        is_exact = level == LEVELS[-1] and position.empties <= EXACT_FROM
        solving = _SOLVING_S if is_exact and not await asyncio.shield(self.warm()) else 0
        seed = secrets.randbits(32)
        self._searches += 1
        try:
            # With many games it thinks less in each, so that none waits long.
            thinking = _THINKING_S * min(1, 4 / self._searches)
            arguments = position, level, thinking, seed, solving
            for _ in range(_ATTEMPTS):
                with suppress(Unfinished):
                    limit = thinking + solving + _STARTING_S
                    return await self._workers.call(choose_move, *arguments, seconds=limit), True
        finally:
            self._searches -= 1
        # The lowest level does not search, so it is quick enough for the server itself.
        return choose_move(position, LEVELS[0], 0, seed), level == LEVELS[0]

    async def scores(self, position: OthelloPosition) -> tuple[dict[int, int], str | None]:
        """The scores that were proved, and the reason if any is missing."""
        if reason := await asyncio.shield(self.warm()):
            return {}, reason
        try:
            limit = _SOLVING_S + _STARTING_S
            scores = await self._workers.call(move_scores, position, _SOLVING_S, seconds=limit)
        except Unfinished as error:
            return {}, str(error)
        is_whole = len(scores) == len(position.legal_moves())
        return scores, None if is_whole else f"moves not solved within {_SOLVING_S} s show no score"

    async def _prepare(self) -> str | None:
        try:
            reason = await self._workers.call(prepare, seconds=_COMPILING_S)
        except Unfinished as error:
            self._preparing = None  # the next call tries again
            return str(error)
        return reason and f"exact scores need alphabeta, but {reason}"
