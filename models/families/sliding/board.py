"""Sliding: a board, its moves and its checker."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from random import Random
from typing import Any

from ...core.puzzle import Minimisation, PathPuzzle, Puzzle, Solution
from ...core.wording import plural
from .encoding import unrolled
from .geometry import cell_name, inversions, linear_conflict, neighbours
from .goals import NAMES, Goal, goal_tiles, homes_in, named

State = bytes | tuple[int, ...]


@dataclass(frozen=True, init=False)
class Sliding(Minimisation, PathPuzzle):
    """Tiles from 1 up, in reading order, with 0 for the blank. By default the board is square.

    The goal is "blank-last", "blank-first", "spiral", or the tiles of any solved board. A solution
    is the tiles that are moved, in order, and its cost is their number.
    """

    family = "sliding"
    views = ("bounded", "path")
    counted = "shortest solutions"
    cost_step = 2

    tiles: tuple[int, ...]
    columns: int
    goal: Goal

    def __init__(
        self,
        tiles: Iterable[int],
        *,
        columns: int | None = None,
        goal: Goal | Sequence[int] = "blank-last",
    ) -> None:
        tiles = tuple(map(operator.index, tiles))
        columns = _side(len(tiles)) if columns is None else operator.index(columns)
        if len(tiles) < 2:
            raise ValueError("a board needs at least a tile and the blank")
        if columns < 1 or len(tiles) % columns:
            raise ValueError(f"{len(tiles)} cells do not make rows of {columns}")
        _check_tiles(tiles, columns)
        goal = named(goal, len(tiles) // columns, columns)
        for name, value in ("tiles", tiles), ("columns", columns), ("goal", goal):
            object.__setattr__(self, name, value)

    @classmethod
    def solved(
        cls, rows: int, columns: int, *, goal: Goal | Sequence[int] = "blank-last"
    ) -> Sliding:
        """The solved board."""
        goal = named(goal, rows, columns)
        return cls(goal_tiles(goal, rows, columns), columns=columns, goal=goal)

    @property
    def rows(self) -> int:
        return len(self.tiles) // self.columns

    @cached_property
    def _goal_tiles(self) -> tuple[int, ...]:
        return goal_tiles(self.goal, self.rows, self.columns)

    @cached_property
    def _homes(self) -> State:
        """The cell where each tile belongs."""
        return homes_in(self.goal, self.rows, self.columns)

    def movable(self) -> tuple[int, ...]:
        """The tiles beside the blank."""
        return tuple(tile for tile, _ in self.successors(self.tiles))

    def after(self, moves: Iterable[int]) -> Sliding:
        """The board once these tiles have been moved. An illegal move is a ValueError."""
        tiles = list(self.tiles)
        if reason := self._replay(tiles, moves):
            raise ValueError(reason)
        return Sliding(tiles, columns=self.columns, goal=self.goal)

    def shuffled(self, moves: int, random: Random) -> Sliding:
        """The board after random moves, none undoing the last. A single line may allow fewer."""
        tiles, near = list(self.tiles), neighbours(self.rows, self.columns)
        blank, before = tiles.index(0), -1
        for _ in range(moves):
            if not (cells := [cell for cell in near[blank] if cell != before]):
                break
            before, blank = blank, random.choice(cells)
            tiles[before], tiles[blank] = tiles[blank], 0
        return Sliding(tiles, columns=self.columns, goal=self.goal)

    def fault(self, solution: Sequence[int]) -> str | None:
        tiles = list(self.tiles)
        if reason := self._replay(tiles, solution):
            return reason
        for cell, (tile, right) in enumerate(zip(tiles, self._goal_tiles, strict=True)):
            if tile != right:
                place = cell_name(cell, self.columns)
                return f"it ends with {_name(tile)} at {place}, where {_name(right)} belongs"
        return None

    def _replay(self, tiles: list[int], moves: Iterable[int]) -> str | None:
        # Shares nothing with `successors` or the Model, so that it can catch a mistake there.
        places = {tile: divmod(cell, self.columns) for cell, tile in enumerate(tiles)}
        for number, tile in enumerate(moves, 1):
            if tile == 0 or tile not in places:
                return f"move {number} is of {tile}, which is not a tile"
            (row, column), (blank_row, blank_column) = places[tile], places[0]
            if abs(row - blank_row) + abs(column - blank_column) != 1:
                return f"move {number} is of tile {tile}, which is not beside the blank"
            places[tile], places[0] = places[0], places[tile]
        for tile, (row, column) in places.items():
            tiles[row * self.columns + column] = tile
        return None

    def cost(self, solution: Sequence[int]) -> int:
        return len(solution)

    def obstacle(self) -> str | None:
        if not (reason := self._barrier(self.goal)):
            return None
        other = "blank-first" if self.goal == "blank-last" else "blank-last"
        hint = f"; it can reach the other goal (--goal {other})"
        return reason if self._barrier(other) else reason + hint

    def _barrier(self, goal: Goal) -> str | None:
        """Why the board cannot reach the goal, or None."""
        homes = homes_in(goal, self.rows, self.columns)
        count = inversions(homes[tile] + 1 for tile in self.tiles if tile)
        if 1 in (self.rows, self.columns):
            stuck = "tiles in a single line cannot pass, and these are out of order"
            return stuck if count else None
        has = f"it has {plural(count, 'inversion')} (pairs of tiles out of order)"
        if self.columns % 2:
            odd = f"{has}; on a board of odd width every move keeps that odd, and the goal has none"
            return odd if count % 2 else None
        row = self.tiles.index(0) // self.columns
        away = abs(row - homes[0] // self.columns)
        if (count + away) % 2 == 0:
            return None
        return (
            f"{has} and the blank is {plural(away, 'row')} from home; on a board of even "
            "width every move keeps their sum odd, and the goal's is 0"
        )

    def start(self) -> State:
        # A search holds millions of states, and bytes take a third of the memory.
        return bytes(self.tiles) if len(self.tiles) <= 256 else self.tiles

    def successors(self, state: State) -> Iterator[tuple[int, State]]:
        blank = state.index(0)
        for cell in neighbours(len(state) // self.columns, self.columns)[blank]:
            tiles = list(state)
            tiles[blank], tiles[cell] = state[cell], 0
            yield state[cell], type(state)(tiles)

    def is_goal(self, state: State) -> bool:
        return tuple(state) == self._goal_tiles

    def estimate(self, state: State) -> int:
        return linear_conflict(state, self.columns, self._homes)

    def lower_bound(self) -> int:
        return self.estimate(self.start())

    def bounded(self, cost: int) -> Puzzle:
        return unrolled(self.tiles, self.columns, self._homes, cost)

    def isomorph(self, random: Random) -> tuple[Sliding, Callable[[Solution], Solution]]:
        if random.random() < 0.5:
            return self, tuple
        cells = [r * self.columns + c for c in range(self.columns) for r in range(self.rows)]
        # The goal stays in order if its tiles are renamed, and transposing keeps both corners.
        goal = self._goal_tiles
        if self._homes[0] not in (0, len(goal) - 1):
            tiles, goal = ([each[c] for c in cells] for each in (self.tiles, goal))
            return Sliding(tiles, columns=self.rows, goal=goal), tuple
        names = {goal[cell]: tile for cell, tile in zip(cells, goal, strict=True)}
        twin = Sliding([names[self.tiles[c]] for c in cells], columns=self.rows, goal=goal)
        return twin, lambda moves: tuple(names[tile] for tile in moves)

    def variable_name(self, variable: int) -> str:
        return f"move {variable + 1}"

    def __str__(self) -> str:
        goal = f" {self.goal}" if self.goal in NAMES else f" -> {self.goal}"
        return self._line() + goal * (self.goal != "blank-last")

    def _line(self) -> str:
        starts = range(0, len(self.tiles), self.columns)
        rows = [" ".join(map(str, self.tiles[start : start + self.columns])) for start in starts]
        if self.rows == self.columns > 2:  # lines of four numbers would pass for a 4×4 Sudoku
            return " ".join(rows)
        return " / ".join(rows) + " /" * (self.rows == 1)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"rows": self.rows, "columns": self.columns, "goal": self.goal}

    def command_arguments(self) -> list[str]:
        return [self._line(), "--family", self.family, "--goal", self.goal]

    def describe_size(self) -> str:
        return f"{self.rows}×{self.columns}"


def _name(tile: int) -> str:
    return f"tile {tile}" if tile else "the blank"


def _side(cells: int) -> int:
    side = max(isqrt(cells), 2)
    side += cells > side * side + side
    if cells != side * side:
        raise ValueError(
            f"the board has {plural(cells, 'cell')}, but a {side}×{side} board has "
            f"{side * side}; if it is not square, write it in rows"
        )
    return side


def _check_tiles(tiles: Sequence[int], columns: int) -> None:
    absent = sorted(set(range(len(tiles))).difference(tiles))
    if not absent:
        return
    lacks = "the blank (0) is missing" if absent[0] == 0 else f"tile {absent[0]} is missing"
    seen: dict[int, int] = {}
    for cell, tile in enumerate(tiles):
        place = cell_name(cell, columns)
        if not 0 <= tile < len(tiles):
            board = f"a {len(tiles) // columns}×{columns} board has tiles 1 to {len(tiles) - 1}"
            raise ValueError(f"{place} is {tile}, but {board}; {lacks}")
        if seen.setdefault(tile, cell) != cell:
            places = f"{cell_name(seen[tile], columns)} and {place}"
            raise ValueError(f"{_name(tile)} is repeated, at {places}; {lacks}")
