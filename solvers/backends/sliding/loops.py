"""The inner loops of IDA* and of building a pattern database.

With pattern databases, tile `t` belongs in cell `t`. Each call does a set amount of work.
"""

from collections.abc import Callable
from typing import Annotated, Any

Bytes = Annotated[Any, "uint8"]
Masks = Annotated[Any, "int32"]
Numbers = Annotated[Any, "int64"]

MANHATTAN, CONFLICT, PATTERNS = range(3)
PAUSED, FOUND, EXHAUSTED = range(3)
UNREACHED = 255

# The facts of a cell and of its tile. Those marked MIRROR are for the transposed board.
FACTS = 16
ROW, COLUMN, MIRROR_CELL, GROUP, SHIFT, MIRROR_GROUP, MIRROR_SHIFT, NEAR = range(8)
"""From NEAR on come the neighbours, and then -1."""
HOME = 12
"""The row where the tile belongs, and then the column."""

# A frame of the stack: the blank's cell, how many neighbours have been tried, and two estimates.
FRAME = 4
BLANK, TRIED, ESTIMATE, MIRROR_ESTIMATE = range(FRAME)

DEPTH, NODES = range(2)

_LONGEST_LINE = 62


def search(
    board: Numbers,
    facts: Numbers,
    stack: Numbers,
    state: Numbers,
    entries: Numbers,
    tables: Bytes,
    heuristic: int,
    rows: int,
    columns: int,
    bound: int,
    quota: int,
) -> int:
    """Resume the depth-first search that `state` holds, for up to `quota` nodes.

    `entries` has each group's place in `tables`. The stack needs `bound` + 1 frames.
    """
    top, nodes, status = FRAME * state[DEPTH], 0, PAUSED
    while nodes < quota:
        blank = stack[top + BLANK]
        cell = facts[FACTS * blank + NEAR + stack[top + TRIED]]
        if cell < 0:
            if top == 0:
                status = EXHAUSTED
                break
            top -= FRAME
            _slide(board, facts, entries, heuristic, stack[top + BLANK], blank)
            continue
        stack[top + TRIED] += 1
        if top > 0 and cell == stack[top - FRAME + BLANK]:
            continue
        nodes += 1
        left = bound - top // FRAME - 1
        tile, source, target = FACTS * board[cell], FACTS * cell, FACTS * blank
        estimate, mirrored = stack[top + ESTIMATE], 0
        if heuristic == PATTERNS:
            entry = entries[facts[tile + GROUP]]
            estimate -= tables[entry]
            estimate += tables[entry + ((blank - cell) << facts[tile + SHIFT])]
            if estimate > left:
                continue
            entry = entries[facts[tile + MIRROR_GROUP]]
            step = facts[target + MIRROR_CELL] - facts[source + MIRROR_CELL]
            mirrored = stack[top + MIRROR_ESTIMATE] - tables[entry]
            mirrored += tables[entry + (step << facts[tile + MIRROR_SHIFT])]
        else:
            axis = ROW if facts[source + ROW] != facts[target + ROW] else COLUMN
            home = facts[tile + HOME + axis]
            old, new = facts[source + axis], facts[target + axis]
            estimate += abs(home - new) - abs(home - old)
            if heuristic == CONFLICT and (home == old or home == new):  # noqa: SIM109
                estimate -= conflicts(board, facts, axis, home, rows, columns)
                board[blank], board[cell] = board[cell], 0
                estimate += conflicts(board, facts, axis, home, rows, columns)
                board[cell], board[blank] = board[blank], 0
        if estimate > left or mirrored > left:
            continue
        _slide(board, facts, entries, heuristic, cell, blank)
        top += FRAME
        stack[top + BLANK], stack[top + TRIED] = cell, 0
        stack[top + ESTIMATE], stack[top + MIRROR_ESTIMATE] = estimate, mirrored
        if estimate == 0:
            status = FOUND
            break
    state[DEPTH] = top // FRAME
    state[NODES] += nodes
    return status


def _slide(
    board: Numbers, facts: Numbers, entries: Numbers, heuristic: int, cell: int, blank: int
) -> None:
    tile = FACTS * board[cell]
    board[blank], board[cell] = board[cell], 0
    if heuristic == PATTERNS:
        step = facts[FACTS * blank + MIRROR_CELL] - facts[FACTS * cell + MIRROR_CELL]
        entries[facts[tile + GROUP]] += (blank - cell) << facts[tile + SHIFT]
        entries[facts[tile + MIRROR_GROUP]] += step << facts[tile + MIRROR_SHIFT]


def conflicts(board: Numbers, facts: Numbers, axis: int, line: int, rows: int, columns: int) -> int:
    """Two moves for each tile at home in this row or column that is not in a longest rising run."""
    cell, step, length = (line * columns, 1, columns) if axis == ROW else (line, columns, rows)
    moves = ends = 0  # a bit for the lowest end of a run of each length
    for _ in range(length):
        tile = FACTS * board[cell]
        home = facts[tile + HOME + 1 - axis]
        cell += step
        if tile > 0 and facts[tile + HOME + axis] == line and home < _LONGEST_LINE:
            higher = ends >> home << home
            moves += 2 if higher else 0
            ends += (1 << home) - (higher & -higher)
    return moves


def expand_layer(
    table: Bytes,
    seen: Masks,
    layer: Masks,
    later: Masks,
    first: int,
    last: int,
    moves: int,
    tiles: int,
    bits: int,
    rows: int,
    columns: int,
) -> int:
    """Expand part of a layer of a breadth-first search from the goal. Returns how many grew.

    An entry is the cells of a group's tiles, with `bits` for each. Its masks are of cells where the
    blank may be. Only moves of these tiles are counted, which is what lets groups be added up.
    """
    everywhere, left_edge, digit = (1 << rows * columns) - 1, 0, (1 << bits) - 1
    for row in range(rows):
        left_edge |= 1 << row * columns
    grown = 0
    for entry in range(first, last):
        if layer[entry] == 0:
            continue
        region = everywhere & layer[entry] & ~seen[entry]
        layer[entry] = 0
        if region == 0:
            continue
        free = everywhere
        for tile in range(tiles):
            free -= 1 << (entry >> tile * bits & digit)
        before = 0
        while region != before:
            before = region
            sideways = (region << 1 & ~left_edge) | (region & ~left_edge) >> 1
            region |= (sideways | region << columns | region >> columns) & free
        seen[entry] |= region
        grown += 1
        if table[entry] == UNREACHED:
            table[entry] = moves
        for tile in range(tiles):
            unit, bit = 1 << tile * bits, 1 << (entry >> tile * bits & digit)
            if region & bit << 1 & ~left_edge:
                later[entry + unit] |= bit
            if region & (bit & ~left_edge) >> 1:
                later[entry - unit] |= bit
            if region & bit << columns:
                later[entry + unit * columns] |= bit
            if region & bit >> columns:
                later[entry - unit * columns] |= bit
    return grown


def sliding_kernel() -> list[Callable[..., int]]:
    return [search, expand_layer]
