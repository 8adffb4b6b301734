"""A board as a Model of a fixed number of moves.

The decisions are the tiles moved. Behind them, each cell has a variable for each moment. Two facts
keep it tight. The blank alternates between the colours of a chessboard. And every move takes a tile
one step towards its home or away from it, so the length fixes how many moves go away.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...core.constraints import Clause, Constraint, Linear, Literal
from ...core.model import Model
from .geometry import distance, manhattan, neighbours

_Facts = list[tuple[int, int]]
"""Each is a variable and its value."""


def unrolled(tiles: Sequence[int], columns: int, homes: Sequence[int], moves: int) -> Model:
    """The Model of solutions with exactly so many moves, none of which undoes the last."""
    detours, odd = divmod(moves - manhattan(tiles, columns, homes), 2)
    if odd or detours < 0:
        return Model([[0]], [Clause([], label="the number of moves")])
    return _Unrolling(tiles, columns, homes, moves, detours).model()


class _Unrolling:
    def __init__(
        self, tiles: Sequence[int], columns: int, homes: Sequence[int], moves: int, detours: int
    ) -> None:
        self.tiles, self.columns, self.moves, self.detours = tiles, columns, moves, detours
        self.cells = range(len(tiles))
        self.near = neighbours(len(tiles) // columns, columns)
        self.homes = homes
        self.domains: list[set[int]] = [set() for _ in range(self._cell(moves + 1, 0))]
        for start, tile in enumerate(tiles):
            for cell in self.cells:
                for moment in self._moments(tile, start, cell):
                    self.domains[self._cell(moment, cell)].add(tile)
        for move in range(moves):
            before = (self.domains[self._cell(move, cell)] for cell in self._blanks(move + 1))
            self.domains[move] = {tile for tiles in before for tile in tiles if tile}
            self.domains[self._detour(move)] = {0, 1}

    def _detour(self, move: int) -> int:
        return self.moves + move

    def _cell(self, moment: int, cell: int) -> int:
        return 2 * self.moves + moment * len(self.cells) + cell

    def _blanks(self, moment: int) -> list[int]:
        return [cell for cell in self.cells if 0 in self.domains[self._cell(moment, cell)]]

    def _moments(self, tile: int, start: int, cell: int) -> range:
        """When the tile could be in this cell, and still get home."""
        columns, home = self.columns, self.homes[tile]
        out, back = distance(start, cell, columns), distance(cell, home, columns)
        if not tile:
            return range(out, self.moves - back + 1, 2)
        if out + back > distance(start, home, columns) + 2 * self.detours:
            return range(0)
        # The blank must first come to the tile, and at the end get from it to its own home.
        wait = out and distance(self.tiles.index(0), start, columns) - 1
        rest = back and distance(home, self.homes[0], columns) - 1
        return range(wait + out, self.moves - back - rest + 1)

    def model(self) -> Model:
        if not all(self.domains):
            return Model([[0]], [Clause([], label="the number of moves")])
        constraints: list[Constraint] = []
        for move in range(self.moves):
            label = f"move {move + 1}"
            for causes, effects in self._rules(move):
                if (literals := self._implication(causes, effects)) is not None:
                    constraints.append(Clause(literals, label=label))
        if detours := [self._detour(move) for move in range(self.moves)]:
            constraints.append(
                Linear.sum(detours, equals=self.detours, label="the number of moves")
            )
        return Model(self.domains, constraints, decisions=self.moves)

    def _implication(self, causes: _Facts, effects: _Facts) -> list[Literal] | None:
        """The clause that all causes imply some effect; None if the domains already ensure it."""
        literals: list[Literal] = []
        for variable, value in causes:
            if value not in self.domains[variable]:
                return None
            if len(self.domains[variable]) > 1:
                literals.append(Literal(variable, value, False))
        for variable, value in effects:
            if value in self.domains[variable]:
                if len(self.domains[variable]) == 1:
                    return None
                literals.append(Literal(variable, value))
        return literals

    def _rules(self, move: int) -> Iterator[tuple[_Facts, _Facts]]:
        now, then = self._cell(move, 0), self._cell(move + 1, 0)
        # A move can be played backwards, and saying each rule both ways helps the engines.
        for before, after in (now, then), (then, now):
            for cell in self.cells:
                yield [(before + cell, 0)], [(after + other, 0) for other in self.near[cell]]
                for tile in sorted(self.domains[before + cell] - {0}):
                    here, vacated = (before + cell, tile), (after + cell, 0)
                    yield [here], [vacated, (after + cell, tile)]
                    yield [here, vacated], [(move, tile)]
                for tile in sorted(self.domains[move]):
                    yield [(move, tile), (after + cell, 0)], [(before + cell, tile)]
        columns = self.columns
        for target in self._blanks(move):
            if move + 1 < self.moves:
                yield [(now + target, 0), (self._cell(move + 2, target), 0)], []
            for source in self.near[target]:
                step = [(now + target, 0), (then + source, 0)]
                for tile in sorted(self.domains[now + source] - {0}):
                    home = self.homes[tile]
                    away = distance(target, home, columns) > distance(source, home, columns)
                    yield [*step, (now + source, tile)], [(self._detour(move), int(away))]
