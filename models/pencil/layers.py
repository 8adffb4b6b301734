"""Layers: what a puzzle states, as values at its cells, on its edges or along its sides.

A genre declares them as class attributes, in the order in which plain text has them. Reading,
writing, validating, naming and dropping clues all follow from the declaration.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from .grid import Grid

if TYPE_CHECKING:
    from .puzzle import PencilPuzzle

_T = TypeVar("_T")
ANY = -1
"""A clue whose number is not given: `?`."""
BLANKS = "-", ".", "_", "–", "—", "·"


class Token(NamedTuple):
    """How a value is written as a word of plain text."""

    expected: str
    """What may stand there, for messages."""
    read: Callable[[str], Any]
    """Raises ValueError or KeyError. It is not given blanks."""
    write: Callable[[Any], str] = str
    has_spaces: bool = False
    """Whether a value takes a whole line."""


def number(least: int = 0, most: int = 999_999_999, words: Mapping[str, Any] = {}) -> Token:
    """A whole number, or one of `words`. Of two words for a value, the first is written."""
    written = {value: word for word, value in reversed(list(words.items()))}

    def read(word: str) -> Any:
        if word.isascii() and word.isdigit() and least <= int(word) <= most:
            return int(word)
        return words[word]

    span = f"a number from {least} {'up' if most > 10**8 else f'to {most}'}"
    return Token(", ".join([span, *words]), read, lambda value: written.get(value, str(value)))


def one_of(*words: str, also: Mapping[str, str] = {}) -> Token:
    """`also` has other ways to write them."""
    return Token(", ".join(words), {**also, **{word: word for word in words}}.__getitem__)


def _read_label(word: str) -> str:
    if not word.isalnum():
        raise ValueError
    return word


class Sites(NamedTuple):
    """Where the values of a layer stand. Each function takes the Grid; a site is an index."""

    shape: Callable[[Grid], tuple[int, int]]
    """The lines that they take in plain text, and the sites on each."""
    name: Callable[[Grid, int], str]
    position: Callable[[Grid, int], tuple[int, int]]
    """The row and column, from 0, at which a site is drawn. It may be outside the grid."""

    def count(self, grid: Grid) -> int:
        lines, each = self.shape(grid)
        return lines * each


def _edges(shape: Callable[[Grid], tuple[int, int]], first: Callable[[Grid], int]) -> Sites:
    return Sites(
        shape,
        lambda grid, n: "-".join(map(grid.name, grid.edges[first(grid) + n])),
        lambda grid, n: grid.position(grid.edges[first(grid) + n][0]),
    )


CELLS = Sites(lambda g: (g.height, g.width), Grid.name, Grid.position)
EAST = _edges(lambda g: (g.height, g.width - 1), lambda g: 0)
SOUTH = _edges(lambda g: (g.height - 1, g.width), EAST.count)
COLUMNS = Sites(lambda g: (1, g.width), lambda g, n: f"column {n + 1}", lambda g, n: (-1, n))
ROWS = Sites(lambda g: (1, g.height), lambda g, n: f"row {n + 1}", lambda g, n: (n, -1))
HEADER = Sites(lambda g: (1, 1), lambda g, n: "the first line", lambda g, n: (0, 0))


class Layer(Generic[_T]):
    """Values that are part of the board, such as walls. On a puzzle it is a dict by site."""

    def __init__(self, token: Token, sites: Sites = CELLS) -> None:
        self.token, self.sites = token, sites

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, puzzle: PencilPuzzle, owner: type) -> dict[int, _T]:
        return puzzle.values[self.name]

    def word(self, value: _T | None) -> str:
        return BLANKS[0] if value is None else self.token.write(value)

    def value(self, word: str, grid: Grid, site: int) -> _T | None:
        if word in BLANKS:
            return None
        try:
            return self.token.read(word.lower())
        except (ValueError, KeyError):
            place, expected = self.sites.name(grid, site), self.token.expected
            raise ValueError(f"{word[:20]!r} at {place} is not {expected} or a blank") from None


class Clues(Layer[_T]):
    """Values that can be dropped one by one, each leaving `dropped` or else a blank.

    To drop a clue must never lose a solution. With `parts`, a value is a tuple of so named clues.
    With `usual`, a published puzzle has them all, and so the bundled suite drops none.
    """

    def __init__(
        self,
        token: Token,
        sites: Sites = CELLS,
        *,
        dropped: _T | None = None,
        parts: tuple[str, ...] = (),
        usual: bool = False,
    ) -> None:
        super().__init__(token, sites)
        self.dropped, self.parts, self.usual = dropped, parts, usual


class Regions(Layer[Any]):
    """A label for every cell. The puzzle numbers them from 1, in reading order."""

    def __init__(self) -> None:
        super().__init__(Token("a label of letters or digits", _read_label))

    def value(self, word: str, grid: Grid, site: int) -> str | None:
        return super().value(word, grid, site) and word  # `a` and `A` are two labels


class Setting(Layer[_T]):
    """One value for the whole puzzle, at site 0. In plain text it follows the size."""

    def __init__(self, token: Token) -> None:
        super().__init__(token, HEADER)


class Clue(NamedTuple):
    """One value of a layer of Clues, or one part of it."""

    label: str
    """As `r2c8=3` or `row 3=4`."""
    layer: str
    site: int
    part: int | None = None
