"""Tents, or Tents and Trees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from string import ascii_lowercase
from typing import Self

from ..core.constraints import Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links
from ..pencil.formats.codecs import Symbols, Table, Words, blanks, fill, literal
from ..pencil.formats.game_ids import GameId, after_blanks
from ..pencil.formats.links import Link
from ..pencil.grid import Grid
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import COLUMNS, ROWS, Clues, Layer, number, one_of
from ..pencil.sketch import Sketch

TREE = "x"


def _trees_in_link() -> Table:
    trees = {c: (TREE, *[None] * n) for n, c in enumerate("0123456789abcdefgh")}
    return {**trees, **blanks("ijklmnopqrstuvwxyz")}


def _trees_in_id() -> Table:
    return {**after_blanks("_" + ascii_lowercase[:25], TREE), "z": (None,) * 25}


class Tents(ShadingPuzzle):
    """Give each tree its own tent, in a cell beside it. Tents never touch, not even at a corner. A
    number counts the tents in its row or column.

    A solution says where the tents are, not which tree has which.
    """

    family, title = "tents", "Tents"
    mark, look = "o", {"text": "▲"}
    column_counts = Clues(number(), COLUMNS, usual=True)
    row_counts = Clues(number(), ROWS, usual=True)
    trees = Layer[str](one_of(TREE))
    link = Link(
        ["tents"],
        [fill(links.GIVENS, column_counts, row_counts), fill(Symbols(_trees_in_link), trees)],
    )
    game_id = GameId(
        "tents",
        [
            fill(Symbols(_trees_in_id, end=TREE), trees),
            literal(","),
            fill(Words(",", "[0-9]{1,9}"), column_counts, row_counts),
        ],
        sure=r"\d+x\d+(?:d\w)?:[_a-z]+(?:,\d+){2,}",
    )

    def counted_lines(self) -> Iterator[tuple[str, range, int]]:
        for n, count in self.row_counts.items():
            yield f"row {n + 1}", self.grid.rows[n], count
        for n, count in self.column_counts.items():
            yield f"column {n + 1}", self.grid.columns[n], count

    def faults(self, solution: Sequence[int]) -> Faults:
        tents = checks.marked(solution)
        yield from checks.within(self.trees, [0], solution)
        yield from checks.apart(self.grid.touching, tents, "tents")
        for name, line, count in self.counted_lines():
            yield from checks.count(line, tents, count, f"tents in {name}")
        partner: dict[int, int] = {}
        for tree in self.trees:
            if not self._pair_up(tree, tents, partner):
                yield Fault("the tree at {} has no tent of its own", [tree])
        for tent in sorted(tents.difference(partner)):
            yield Fault("the tent at {} has no tree of its own", [tent])

    def _pair_up(self, tree: int, tents: set[int], partner: dict[int, int]) -> bool:
        """Find the tree a tent by an augmenting path. `partner` maps both ways."""
        came_from, trees = dict[int, int](), [tree]
        for each in trees:
            for tent in tents.intersection(self.grid.neighbours[each]).difference(came_from):
                came_from[tent] = each
                if tent in partner:
                    trees.append(partner[tent])
                    continue
                free: int | None = tent
                while free is not None:
                    owner = partner[free] = came_from[free]
                    partner[owner], free = free, partner.get(owner)
                return True
        return False

    def constrain(self, model: GridBuilder) -> None:
        grid = self.grid
        spots = {near for tree in self.trees for near in grid.neighbours[tree]} - set(self.trees)
        tents = model.marks(never=set(grid.cells) - spots)
        model.apart(filter(spots.issuperset, grid.touching), tents)
        for name, line, count in self.counted_lines():
            model.exactly([tents[cell] for cell in line if cell in spots], count, label=name)
        ties: dict[int, list[Literal]] = {cell: [~tents[cell]] for cell in sorted(spots)}
        for tree in self.trees:
            own = {near: model.boolean() for near in grid.neighbours[tree] if near in spots}
            model.exactly(own.values(), 1)
            for near, tie in own.items():
                ties[near].append(tie)
        for choices in ties.values():
            model.exactly(choices, 1)

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        sketch.cells(self.trees, text="♣")

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, trees=dict.fromkeys(grid.scatter(random, 0.19), TREE))

    def clued(self, solution: Solution, random: Random) -> Self:
        def counts(lines: list[range]) -> dict[int, int]:
            return {n: sum(solution[cell] for cell in line) for n, line in enumerate(lines)}

        return self.replace(
            column_counts=counts(self.grid.columns), row_counts=counts(self.grid.rows)
        )


FAMILY = family_of(Tents)
