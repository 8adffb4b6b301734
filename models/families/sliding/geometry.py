"""Cells, counted from 0 in reading order, and how far tiles are from their homes."""

from __future__ import annotations

from bisect import bisect, insort
from collections.abc import Iterable, Sequence
from functools import lru_cache


@lru_cache(maxsize=32)
def neighbours(rows: int, columns: int) -> tuple[tuple[int, ...], ...]:
    return tuple(
        tuple(
            r * columns + c
            for r, c in ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
            if 0 <= r < rows and 0 <= c < columns
        )
        for row in range(rows)
        for column in range(columns)
    )


def distance(one: int, other: int, columns: int) -> int:
    return abs(one // columns - other // columns) + abs(one % columns - other % columns)


def cell_name(cell: int, columns: int) -> str:
    return f"r{cell // columns + 1}c{cell % columns + 1}"


def inversions(tiles: Iterable[int]) -> int:
    """The pairs of tiles that are out of order, the blank aside."""
    count, before = 0, list[int]()
    for tile in filter(None, tiles):
        count += len(before) - bisect(before, tile)
        insort(before, tile)
    return count


def manhattan(tiles: Sequence[int], columns: int, homes: Sequence[int]) -> int:
    """`homes` has the cell where each tile belongs."""
    return sum(distance(cell, homes[tile], columns) for cell, tile in enumerate(tiles) if tile)


def linear_conflict(tiles: Sequence[int], columns: int, homes: Sequence[int]) -> int:
    """Manhattan distance, and two moves for each tile that must leave its line to let others by."""
    total = 0
    for row in range(len(tiles) // columns):
        total += _line(tiles[row * columns : (row + 1) * columns], row, False, columns, homes)
    for column in range(columns):
        total += _line(tiles[column::columns], column, True, columns, homes)
    return total


@lru_cache(maxsize=2**16)
def _line(
    tiles: Sequence[int], number: int, is_column: bool, columns: int, homes: Sequence[int]
) -> int:
    """The moves across this row or column."""
    moves, ends = 0, list[int]()
    for home in (homes[tile] for tile in tiles if tile):
        line = divmod(home, columns)[is_column]
        moves += abs(line - number)
        if line == number:
            # All but a longest rising run must leave. `ends` has the lowest end of each length.
            length = bisect(ends, home)
            moves += 2 * (length < len(ends))
            ends[length : length + 1] = [home]
    return moves
