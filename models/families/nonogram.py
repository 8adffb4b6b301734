"""Nonograms, which Simon Tatham's collection calls Pattern."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from random import Random
from typing import Self

from ..constraints.regular import Regular
from ..core.puzzle import Solution
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links, non
from ..pencil.formats.codecs import Board, Part, Reading, Words, fill, unmodelled
from ..pencil.formats.game_ids import GameId
from ..pencil.formats.links import Link
from ..pencil.grid import Grid
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import ANY, BLANKS, COLUMNS, ROWS, Clues, Token
from ..pencil.sketch import Sketch

Blocks = tuple[int, ...]


def _read_blocks(text: str) -> Blocks | None:
    if not re.fullmatch(r"\?|[0-9]{1,9}(?:[\s,.]+[0-9]{1,9})*", text):
        raise ValueError
    return None if text == "?" else tuple(filter(None, map(int, re.findall("[0-9]+", text))))


def _blocks_in(values: Iterable[int]) -> Blocks:
    return tuple(len(list(run)) for is_filled, run in groupby(values) if is_filled)


def _slots(grid: Grid) -> list[tuple[str, int, int]]:
    """A link gives each line room for as many blocks as could fit, and lists the last first."""
    columns = [("columns", n, (grid.height + 1) // 2) for n in range(grid.width)]
    return columns + [("rows", n, (grid.width + 1) // 2) for n in range(grid.height)]


def _read_link(reading: Reading) -> None:
    slots = _slots(reading.grid)
    lengths = iter(links.NUMBERS.read(reading, sum(room for *_, room in slots)))
    for layer, site, room in slots:
        blocks = tuple(filter(None, islice(lengths, room)))[::-1]
        reading.values[layer][site] = None if ANY in blocks else blocks
        reading.unknown_rules += ["a block of unknown length"] * (ANY in blocks)


def _write_link(board: Board) -> str:
    lines = [(board.values[layer].get(n, ()), room) for layer, n, room in _slots(board.grid)]
    return links.NUMBERS.write(
        [n for each, room in lines for n in [*each[::-1], *[None] * room][:room]]
    )


_BLOCKS = Token("lengths such as 2 1 3", _read_blocks, lambda b: " ".join(map(str, b)) or "0", True)
_IN_ID = Words(
    "/",
    r"(?:[0-9]+(?:\.[0-9]+)*)?",
    lambda w: _read_blocks(w or "0"),
    lambda b: ".".join(map(str, b or ())),
)


class Nonogram(ShadingPuzzle):
    """Shade cells so that the numbers of each row and column are the lengths of its shaded blocks,
    in order.

    In plain text, `0` is a line with no block, and `-` a line with no clue.
    """

    family, title = "nonogram", "Nonogram"
    suite_sides = 5, 7, 8, 10, 10
    columns = Clues[Blocks](
        _BLOCKS, COLUMNS._replace(shape=lambda grid: (grid.width, 1)), usual=True
    )
    rows = Clues[Blocks](_BLOCKS, ROWS._replace(shape=lambda grid: (grid.height, 1)), usual=True)
    link = Link(["nonogram"], [Part(_read_link, _write_link)])
    game_id = GameId(
        "pattern",
        [fill(_IN_ID, columns, rows), unmodelled("cells that are filled in already", ",[a-zA-Z]+")],
        sure=r"\d+x\d+:[\d.]*(?:/[\d.]*){3,}(?:,[a-zA-Z]+)?",
    )

    def clued_lines(self) -> Iterator[tuple[str, range, Blocks]]:
        yield from ((f"row {n + 1}", self.grid.rows[n], each) for n, each in self.rows.items())
        yield from ((f"column {n + 1}", self.grid.columns[n], b) for n, b in self.columns.items())

    def from_words(self, words: Sequence[str]) -> Solution:
        return tuple(self.meanings(words, {"x": 1, "1": 1, "0": 0} | dict.fromkeys(BLANKS, 0)))

    def faults(self, solution: Sequence[int]) -> Faults:
        for name, line, blocks in self.clued_lines():
            if (found := _blocks_in(solution[cell] for cell in line)) != blocks:
                yield Fault(f"{name} has {_BLOCKS.write(found)}, not {_BLOCKS.write(blocks)}", line)

    def constrain(self, model: GridBuilder) -> None:
        model.marks()
        for name, line, blocks in self.clued_lines():
            # A state is a place in the tightest pattern; it may stay at any of the pattern's gaps.
            pattern = [0, *(value for n in blocks for value in [*[1] * min(n, len(line) + 1), 0])]
            moves = [(at, value, at + 1) for at, value in enumerate(pattern[1:])]
            moves += [(at, 0, at) for at, value in enumerate(pattern) if not value]
            ends = range(max(len(pattern) - 2, 0), len(pattern))
            model.add(Regular(line, moves, 0, ends, label=name))

    def draw(self, sketch: Sketch) -> None:
        for lines, turn in (self.rows, 1), (self.columns, -1):
            for line, blocks in lines.items():
                for back, length in enumerate(reversed(blocks or [0]), 1):
                    row, column = (line, -back)[::turn]
                    sketch.at((row, column), text=str(length), given=True)
        width = self.grid.width
        sketch.regions({cell: (cell // width // 5, cell % width // 5) for cell in self.grid.cells})

    def clued(self, solution: Solution, random: Random) -> Self:
        def blocks(lines: list[range]) -> dict[int, Blocks]:
            return {n: _blocks_in(solution[cell] for cell in line) for n, line in enumerate(lines)}

        return self.replace(columns=blocks(self.grid.columns), rows=blocks(self.grid.rows))


FAMILY = family_of(Nonogram, [non.reader_for(Nonogram)])
