"""Hashi, or Bridges."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Self

from ..constraints.connected import Connected
from ..core.constraints import Linear, Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links
from ..pencil.formats.codecs import Reading, fill
from ..pencil.formats.game_ids import GameId, with_gaps
from ..pencil.formats.links import Link
from ..pencil.grid import Grid
from ..pencil.layers import ANY, Clues, number
from ..pencil.puzzle import BROKEN, PencilPuzzle
from ..pencil.sketch import Sketch

_ACROSS, _DOWN = ("", "1", "2"), ("", "a", "b")


def _options(options: str, reading: Reading) -> None:
    if (most := re.search("m([0-9]+)", options)) and most[1] != "2":
        reading.unknown_rules.append(f"up to {most[1][:3]} bridges side by side")
    reading.unknown_rules += ["the bridges form no loop"] * ("L" in options)


class Hashi(PencilPuzzle):
    """Join all the islands into one group with straight bridges, at most two side by side, that
    never cross. A number counts the bridges of its island.

    A solution has the number of bridges for each two islands that face each other. In plain text,
    those to a next-door island on the right or below are written on the island itself.
    """

    family, title = "hashi", "Hashi"
    largest_value = 2
    suite_sides = 5, 7, 7, 9, 9
    islands = Clues(number(words={"?": ANY}), dropped=ANY, usual=True)
    link = Link(["hashi", "hashikake", "bridges"], [fill(links.NUMBERS, islands)])
    game_id = GameId(
        "bridges",
        [fill(with_gaps({c: n for n, c in enumerate("123456789ABCDEFG", 1)}), islands)],
        sure=r"\d+x\d+(?:i\d+e\d+)?m\dL?(?:d\d)?:[a-z1-9A-G]+",
        options=_options,
        size=lambda board: f"{board.grid.width}x{board.grid.height}m2",
    )

    @cached_property
    def places(self) -> Sequence[tuple[int, ...]]:
        lines = (
            [cell for cell in line if cell in self.islands] for line in self.grid.lines.values()
        )
        return [pair for line in lines for pair in pairwise(line)]

    def water(self, start: int, end: int) -> range:
        step = 1 if end - start < self.grid.width else self.grid.width
        return range(start + step, end, step)

    def faults(self, solution: Sequence[int]) -> Faults:
        built = [(a, b) for (a, b), count in zip(self.places, solution, strict=True) if count]
        for cell, times in Counter(cell for pair in built for cell in self.water(*pair)).items():
            if times > 1:
                yield Fault("two bridges cross at {}", [cell])
        found = self.bridges_at(solution)
        for cell, count in self.islands.items():
            if count not in (ANY, found[cell]):
                yield Fault(f"the number of bridges at {{}} is {found[cell]}, not {count}", [cell])
        if len(pieces := checks.pieces([*built, *((cell, cell) for cell in self.islands)])) > 1:
            yield Fault("the island at {} is cut off from the rest", sorted(min(pieces, key=len)))

    def bridges_at(self, solution: Sequence[int]) -> Counter[int]:
        return Counter(
            end for pair, n in zip(self.places, solution, strict=True) for end in pair * n
        )

    def constrain(self, model: GridBuilder) -> None:
        model.variables(len(self.places), range(3))
        built = [(a, b, ~Literal(variable, 0)) for variable, (a, b) in enumerate(self.places)]
        ends: dict[int, list[int]] = {cell: [] for cell in self.islands}
        over: dict[int, Literal] = {}
        for start, end, is_built in built:
            ends[start].append(is_built.variable)
            ends[end].append(is_built.variable)
            for cell in self.water(start, end):
                if over.setdefault(cell, is_built) != is_built:
                    model.clause(~over[cell], ~is_built)
        model.add(*(Linear.sum(ends[c], equals=n) for c, n in self.islands.items() if n != ANY))
        model.add(Connected(dict.fromkeys(self.islands), built, label="the islands"))

    def _written(self) -> Iterator[tuple[Sequence[int], Sequence[str]]]:
        """For each pair of islands: the cells on which its bridges are written, and the signs."""
        for start, end in self.places:
            yield (
                self.water(start, end) or [start],
                _ACROSS if end - start < self.grid.width else _DOWN,
            )

    def to_words(self, solution: Sequence[int]) -> list[str]:
        words = [""] * len(self.grid.cells)
        for (cells, signs), count in zip(self._written(), solution, strict=True):
            for cell in cells:
                words[cell] += signs[count]
        return [word or "-" for word in words]

    def from_words(self, words: Sequence[str]) -> Solution:
        left, solution = [word.lower().strip("-.") for word in words], list[int]()
        for cells, signs in self._written():
            counts = {
                cell: (signs[1] in left[cell]) or 2 * (signs[2] in left[cell]) for cell in cells
            }
            solution.append(int(counts[cells[0]]) if len(set(counts.values())) == 1 else BROKEN)
            for cell, count in counts.items():
                left[cell] = left[cell].replace(signs[count], "", 1)
        self.meanings(left, {"": None})
        return tuple(solution)

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        sketch.cells(self.grid.cells, style="bare")
        sketch.cells(self.islands, disc="white")

    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None:
        for (start, end), count in zip(self.places, solution, strict=True):
            sketch.line(start, end, count)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        cells = [c for c in grid.scatter(random, 0.75) if not any(n % 2 for n in grid.position(c))]
        return cls(grid, islands=dict.fromkeys(cells, ANY))

    def clued(self, solution: Solution, random: Random) -> Self:
        return self.replace(
            islands={cell: self.bridges_at(solution)[cell] for cell in self.islands}
        )


FAMILY = family_of(Hashi)
