"""Game IDs of Simon Tatham's Portable Puzzle Collection: `WIDTHxHEIGHT…:DATA`, or in an address."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..grid import Grid
from ..layers import Layer
from .codecs import Board, Part, Reading, Symbols, Table, blanks, singles

_HOME = "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/"
_ID = re.compile(
    r"(?:\S*/(?P<game>[a-z]+)\.html#)?(?P<id>(?P<width>[0-9]{1,6})(?:x(?P<height>[0-9]{1,6}))?"
    r"(?P<options>[a-z][\w.]*)?(?:(?P<seed>#.*)|:(?P<data>\S*)))"
)
GAPS = blanks(ascii_lowercase)
NUMBERS = Symbols(lambda: {**GAPS, **singles(map(str, range(10**4)), range(10**4))}, gap="_")


def with_gaps(symbols: Mapping[str, Any]) -> Symbols:
    """A character for each value, and small letters for runs of blanks."""
    return Symbols(lambda: {**GAPS, **singles(symbols, symbols.values())})


def after_blanks(letters: str, value: Any) -> Table:
    """Each letter stands for one more blank than the letter before, from none; and then a value."""
    return {letter: (*[None] * count, value) for count, letter in enumerate(letters)}


def match_id(text: str) -> re.Match[str] | None:
    return _ID.fullmatch(unquote(text))


class GameId(NamedTuple):
    """How one genre stands in a game ID."""

    game: str
    parts: Sequence[Part]
    sure: str = "(?!)"
    """The pattern of a whole ID that can be no other game's. Others need `--family`."""
    options: Callable[[str, Reading], object] = lambda options, reading: None
    """Takes the letters after the size. Most only say how the puzzle was generated."""
    size: Callable[[Board], str] = lambda board: f"{board.grid.width}x{board.grid.height}"

    def takes(self, text: str) -> bool:
        """Whether the text is surely an ID of this game."""
        if not (found := match_id(text)):
            return False
        return found["game"] == self.game if found["game"] else bool(re.fullmatch(self.sure, text))

    def read(
        self, text: str, layers: Sequence[Layer[Any]], check_size: Callable[[Grid], object]
    ) -> Reading:
        found = match_id(text)
        assert found, text
        if found["game"] not in (None, self.game):
            raise ValueError(f"it is a game ID of {found['game']}, not of {self.game}")
        if found["seed"]:
            raise ValueError("it is a random seed of Simon Tatham's collection; give the game ID")
        grid = Grid(int(found["height"] or found["width"]), int(found["width"]))
        check_size(grid)
        reading = Reading(found["data"], grid, layers)
        self.options(found["options"] or "", reading)
        reading.read(self.parts)
        return reading

    def write(self, board: Board) -> str:
        """The address, since an ID alone does not name its game."""
        data = "".join(part.write(board) for part in self.parts)
        return f"{_HOME}{self.game}.html#{self.size(board)}:{data}"


def one_side(board: Board) -> str:
    """For `size`, in games that are always square."""
    return str(board.grid.width)
