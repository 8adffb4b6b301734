"""Additive pattern databases: for each group of tiles, the moves that they alone need.

They are made for the goal with the blank first. Renaming the tiles, and perhaps a half turn, makes
any goal into that one if its blank is first or last.
"""

from __future__ import annotations

import math
import sys
import typing
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from ....models import Puzzle
from ....models.families.sliding import Sliding
from ...native.cache import cached
from ...native.loader import Kernel, load_kernel
from .loops import UNREACHED, sliding_kernel

Heuristic = typing.Literal["auto", "manhattan", "linear-conflict", "patterns"]
Groups = Sequence[Sequence[int]]

MOST_CELLS = 25
_FORMAT = 1
"""It is in the files' names. Raise it if the same groups would give other bytes."""
_SLICE = 2**18
_SQUARES: dict[tuple[int, int], Groups] = {
    (4, 4): ((1, 4, 5, 8, 9, 12), (2, 3, 6, 7, 10, 11), (13, 14, 15)),
    (5, 5): (
        *((1, 5, 6, 10, 11), (2, 3, 4, 8, 9), (15, 16, 20, 21, 22)),
        *((14, 18, 19, 23, 24), (7, 12, 13, 17)),
    ),
}


def heuristic_refusal(heuristic: Heuristic, puzzle: Puzzle) -> str | None:
    if not isinstance(puzzle, Sliding):
        return None if heuristic == "auto" else f"{heuristic} is for sliding puzzles"
    if heuristic == "patterns" and len(puzzle.tiles) > MOST_CELLS and not puzzle.obstacle():
        return f"pattern databases are for boards of up to {MOST_CELLS} cells"
    if heuristic == "patterns" and not puzzle.obstacle() and not has_databases(puzzle):
        return f"pattern databases are for goals with the blank first or last, not {puzzle.goal}"
    return None


def has_databases(board: Sliding) -> bool:
    return len(board.tiles) <= MOST_CELLS and board._homes[0] in (0, len(board.tiles) - 1)


def solvable_boards(puzzles: Iterable[Puzzle]) -> Iterator[Sliding]:
    """The sliding puzzles that could need databases."""
    boards = (puzzle for puzzle in puzzles if isinstance(puzzle, Sliding))
    return (board for board in boards if has_databases(board) and not board.obstacle())


def blank_first(tiles: Sequence[int], homes: Sequence[int]) -> Sequence[int]:
    """The same problem, with tile `t` belonging in cell `t`. The blank's home is first or last."""
    if last := homes[0]:
        return [last - homes[tile] for tile in reversed(tiles)]
    return [homes[tile] for tile in tiles]


def groups_for(rows: int, columns: int) -> Groups:
    """The groups of tiles. Neighbours go together, as they get in each other's way most."""
    if groups := _SQUARES.get((rows, columns)):
        return groups
    cells = rows * columns
    tiles = sorted(range(1, cells), key=lambda tile: tile % columns if columns > rows else 0)
    size = 4 if cells <= 10 else 6 if cells <= 16 else 5
    return [tiles[start : start + size] for start in range(0, len(tiles), size)]


class Databases:
    """The tables of all the groups, end to end."""

    def __init__(self, rows: int, columns: int, groups: Groups, tables: bytes) -> None:
        cells, bits = range(rows * columns), _bits(rows, columns)
        self.tables = tables
        self.starts = [0, *accumulate(1 << bits * len(group) for group in groups[:-1])]
        self.slots = {
            tile: (number, bits * index)
            for number, group in enumerate(groups)
            for index, tile in enumerate(group)
        }
        """Each tile's group, and how far its cell is shifted in that group's entry."""
        # A square board is as far from the goal as its transpose, which gives a second estimate.
        self.mirror = [c % rows * rows + c // rows if rows == columns else c for c in cells]

    def entries(self, tiles: Sequence[int], mirrored: bool) -> list[int]:
        entries = self.starts.copy()
        for cell, tile in enumerate(tiles):
            if tile:
                group, shift = self.slots[self.mirror[tile] if mirrored else tile]
                entries[group] += (self.mirror[cell] if mirrored else cell) << shift
        return entries

    def total(self, entries: Iterable[int]) -> int:
        return sum(map(self.tables.__getitem__, entries))

    def estimate(self, state: Sequence[int], homes: Sequence[int]) -> int:
        tiles = blank_first(state, homes)
        return max(self.total(self.entries(tiles, False)), self.total(self.entries(tiles, True)))


_loaded: dict[tuple[int, int], Databases] = {}


def databases(board: Sliding) -> Databases:
    """The board's databases: from memory, from the cache, or newly built."""
    return _get(board.rows, board.columns, _build_with_progress)


def is_loaded(board: Sliding) -> bool:
    return (board.rows, board.columns) in _loaded


def load_stored(board: Sliding) -> bool:
    """Load the board's databases if the cache has them. True if they were not yet in memory."""

    def give_up(rows: int, columns: int, groups: Groups) -> bytes:
        raise LookupError

    if not is_loaded(board):
        with suppress(LookupError):
            return bool(_get(board.rows, board.columns, give_up))
    return False


def _get(rows: int, columns: int, make: Callable[[int, int, Groups], bytes]) -> Databases:
    if (rows, columns) not in _loaded:
        groups = groups_for(rows, columns)
        tiles = "-".join("".join(chr(ord("a") + tile) for tile in group) for group in groups)
        name = f"patterns{_FORMAT}-{rows}x{columns}-{tiles}.bin"
        tables = cached(name, lambda: make(rows, columns, groups))
        _loaded[rows, columns] = Databases(rows, columns, groups, tables)
    return _loaded[rows, columns]


def _bits(rows: int, columns: int) -> int:
    return (rows * columns - 1).bit_length()


def _build_with_progress(rows: int, columns: int, groups: Groups) -> bytes:
    kernel = load_kernel(sliding_kernel)
    if rows * columns <= 10:  # over in a moment
        return b"".join(build(rows, columns, group, kernel) for group in groups)
    notice = f"building pattern databases for {rows}×{columns} boards; that is needed only once"
    print(f"puzzlebench: {notice}", file=sys.stderr, flush=True)
    sizes, tables = [math.perm(rows * columns, len(group)) for group in groups], list[bytes]()

    def show(table: array[int]) -> None:
        done = sum(sizes[: len(tables)]) + len(table) - table.tobytes().count(UNREACHED)
        print(f"\r{done / sum(sizes):4.0%}", end="", file=sys.stderr, flush=True)

    is_watched = sys.stderr.isatty()
    try:
        for group in groups:
            tables.append(build(rows, columns, group, kernel, show if is_watched else None))
    finally:
        print("\r    \r" * is_watched, end="", file=sys.stderr, flush=True)
    return b"".join(tables)


def build(
    rows: int,
    columns: int,
    group: Sequence[int],
    kernel: Kernel,
    on_layer: Callable[[array[int]], object] | None = None,
) -> bytes:
    """One group's table."""
    bits = _bits(rows, columns)
    size, shape = 1 << bits * len(group), (len(group), bits, rows, columns)
    table = array("B", [UNREACHED]) * size
    seen, layer, later = (array("i", [0]) * size for _ in range(3))
    layer[sum(tile << bits * index for index, tile in enumerate(group))] = 1
    for moves in range(UNREACHED):
        arrays = list(map(kernel.pointer, (table, seen, layer, later)))
        slices = [(first, min(first + _SLICE, size)) for first in range(0, size, _SLICE)]
        if not sum(kernel.expand_layer(*arrays, *each, moves, *shape) for each in slices):
            break
        layer, later = later, layer
        if on_layer:
            on_layer(table)
    return table.tobytes()
