"""The usual kinds of solution, each with its words and its drawing: numbers, marks, a loop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar

from ..core.puzzle import Solution
from .grid import OPPOSITE, Edge
from .layers import BLANKS, CELLS
from .puzzle import BROKEN, PencilPuzzle
from .sketch import Sketch


class NumberPuzzle(PencilPuzzle):
    """A solution has a number for each cell, and 0 where none is to be written."""

    def to_words(self, solution: Sequence[int]) -> list[str]:
        return [str(number or "-") for number in solution]

    def from_words(self, words: Sequence[str]) -> Solution:
        numbers = {word: int(word) for word in words if word.isdecimal()}
        return tuple(self.meanings(words, numbers | dict.fromkeys(BLANKS, 0)))

    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None:
        for cell in compress(self.grid.cells, solution):
            sketch.cell(cell, text=str(solution[cell]))


class ShadingPuzzle(PencilPuzzle):
    """A solution has 1 for each cell that is shaded or otherwise marked, and 0 for the rest."""

    largest_value = 1
    mark: ClassVar[str] = "x"
    look: ClassVar[Mapping[str, Any]] = {"shaded": True}
    """How a marked cell is drawn."""

    def to_words(self, solution: Sequence[int]) -> list[str]:
        return [self.mark if value else "-" for value in solution]

    def from_words(self, words: Sequence[str]) -> Solution:
        # A published solution may repeat the clues, or show them as `x`.
        bare = ["x" if word == "#" else word for word in words]
        for layer in self.layers:
            for cell, value in self.values[layer.name].items() if layer.sites is CELLS else ():
                if bare[cell].lower() in {layer.word(value), "x"} - {self.mark}:
                    bare[cell] = "-"
        return tuple(self.meanings(bare, {self.mark: 1} | dict.fromkeys(BLANKS, 0)))

    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None:
        sketch.cells(compress(self.grid.cells, solution), **self.look)


class LoopPuzzle(PencilPuzzle):
    """A solution has 1 for each of the grid's edges by which a line joins two cells."""

    largest_value = 1

    @cached_property
    def places(self) -> Sequence[tuple[int, ...]]:
        return self.grid.edges

    def loop(self, solution: Sequence[int]) -> list[Edge]:
        return list(compress(self.grid.edges, solution))

    def sides(self, solution: Sequence[int]) -> list[str]:
        """For each cell, the sides by which the line leaves it, as `ns` or `se`."""
        return [
            "".join(side for side in "nsew" if side in exits and solution[exits[side]])
            for exits in self.grid.exits
        ]

    def to_words(self, solution: Sequence[int]) -> list[str]:
        return [sides or "-" for sides in self.sides(solution)]

    def from_words(self, words: Sequence[str]) -> Solution:
        known = {word: word for word in map(str.lower, words) if set(word) <= set(OPPOSITE)}
        ends = [0] * len(self.grid.edges)
        for cell, sides in enumerate(self.meanings(words, known | dict.fromkeys(BLANKS, ""))):
            for side in set(sides):
                if side not in self.grid.exits[cell]:
                    raise ValueError(f"its line leaves the grid at {self.grid.name(cell)}")
                ends[self.grid.exits[cell][side]] += 1
        return tuple((0, BROKEN, 1)[count] for count in ends)

    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None:
        for edge in self.loop(solution):
            sketch.line(*edge)
