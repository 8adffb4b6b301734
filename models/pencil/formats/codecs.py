"""Small codecs that both read and write, from which links and game IDs are put together.

A Code turns characters into a list of values and back. A Part says where in a puzzle they go.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Protocol

from ..grid import Edge, Grid, numbered
from ..layers import Layer

Table = Mapping[str, tuple[Any, ...]]
"""Symbols, each with the values that it stands for. None is a blank."""


class Board(Protocol):
    """A puzzle, or as much of one as has been read."""

    grid: Grid
    values: dict[str, dict[int, Any]]


class Reading:
    """A text that is being read, and what it has given so far."""

    def __init__(self, text: str, grid: Grid, layers: Iterable[Layer[Any]]) -> None:
        self.text, self.at, self.grid = text, 0, grid
        self.values: dict[str, dict[int, Any]] = {layer.name: {} for layer in layers}
        self.unknown_rules: list[str] = []

    def take(self, pattern: str) -> str:
        if not (match := re.compile(pattern).match(self.text, self.at)):
            raise self.error()
        self.at = match.end()
        return match[0]

    def error(self) -> ValueError:
        if self.at >= len(self.text):
            return ValueError(f"its data ends too soon for a {self.grid} grid; is it cut short?")
        rest = self.text[self.at : self.at + 12]
        return ValueError(
            f"its data does not fit a {self.grid} grid at character {self.at + 1}: {rest!r}"
        )

    def read(self, parts: Iterable[Part]) -> None:
        for part in parts:
            part.read(self)
        self.take("$")


class Code(Protocol):
    def read(self, reading: Reading, count: int) -> list[Any]: ...

    def write(self, values: Sequence[Any]) -> str:
        """Raises ValueError for a value that it has no symbol for."""
        ...


class Symbols:
    """A Code from a table, which is made when it is first needed. The longest match wins.

    The last symbol may stand for `spare` blanks too many. `end` is a further value that closes
    the list, and `gap` is written between two symbols that would run together as one number.
    """

    def __init__(
        self, table: Callable[[], Table], *, spare: int = 0, end: Any = None, gap: str = ""
    ) -> None:
        self._make, self._spare, self._gap = table, spare, gap
        self._end = [] if end is None else [end]

    @cached_property
    def _values(self) -> Table:
        return {**self._make(), **({self._gap: ()} if self._gap else {})}

    @cached_property
    def _symbols(self) -> dict[tuple[Any, ...], str]:
        return {values: symbol for symbol, values in reversed(list(self._values.items()))}

    def read(self, reading: Reading, count: int) -> list[Any]:
        table, values, total = self._values, list[Any](), count + len(self._end)
        lengths = range(max(map(len, table)), 0, -1)
        while len(values) < total:
            starts = (reading.text[reading.at : reading.at + n] for n in lengths)
            symbol = next((start for start in starts if start in table), "")
            values += table.get(symbol, ())
            if not symbol or len(values) > total + self._spare or any(values[total:]):
                raise reading.error()
            reading.at += len(symbol)
        return values[:count]

    def write(self, values: Sequence[Any]) -> str:
        padded, at, written = (*values, *self._end, *[None] * self._spare), 0, [""]
        symbols, total = self._symbols, len(padded) - self._spare
        lengths = range(max(map(len, symbols)), 0, -1)
        while at < total:
            runs = [run for n in lengths if (run := padded[at : at + n]) in symbols]
            # A run of blanks stops at the end, if a symbol for that exists.
            runs = [run for run in runs if run[0] is not None or at + len(run) <= total] or runs
            if not runs:
                raise ValueError(f"it has no symbol for {padded[at]}")
            symbol, at = symbols[runs[0]], at + len(runs[0])
            written.append(self._gap * (written[-1][-1:] + symbol[0]).isdigit() * bool(written[-1]))
            written.append(symbol)
        return "".join(written)


def blanks(letters: str) -> Table:
    """Each letter stands for one more blank than the letter before."""
    return {letter: (None,) * count for count, letter in enumerate(letters, 1)}


def singles(symbols: Iterable[str], values: Iterable[Any]) -> Table:
    return {symbol: (value,) for symbol, value in zip(symbols, values, strict=False)}


def packed(values: Sequence[Any], each: int) -> Symbols:
    """One character of base 36 for so many values. The first of `values` must be None."""
    digits = "0123456789abcdefghijklmnopqrstuvwxyz"
    return Symbols(
        lambda: dict(zip(digits, product(values, repeat=each), strict=False)), spare=each - 1
    )


class Words(NamedTuple):
    """A Code with a word for each value, and a separator between them."""

    separator: str
    pattern: str = "[0-9]{0,9}"
    value: Callable[[str], Any] = lambda word: int(word) if word else None
    word: Callable[[Any], str] = lambda value: "" if value is None else str(value)

    def read(self, reading: Reading, count: int) -> list[Any]:
        values: list[Any] = []
        for index in range(count):
            reading.take(re.escape(self.separator) if index else "")
            values.append(self.value(reading.take(self.pattern)))
        return values

    def write(self, values: Sequence[Any]) -> str:
        return self.separator.join(map(self.word, values))


class Part(NamedTuple):
    read: Callable[[Reading], object]
    write: Callable[[Board], str]


Slots = Callable[[Board], Sequence[tuple[str, int]]]
"""The name of a layer and a site, for each value in turn."""


def fill(code: Code, *layers: Layer[Any]) -> Part:
    """Every site of some layers, as one list."""
    return fill_slots(
        code, lambda b: [(each.name, n) for each in layers for n in range(each.sites.count(b.grid))]
    )


def fill_at(code: Code, layer: Layer[Any], sites: Callable[[Board], Iterable[int]]) -> Part:
    """Some sites of a layer. Which ones may depend on the parts before."""
    return fill_slots(code, lambda board: [(layer.name, site) for site in sites(board)])


def fill_slots(code: Code, slots_of: Slots) -> Part:
    def read(reading: Reading) -> None:
        slots = slots_of(reading)
        for (name, site), value in zip(slots, code.read(reading, len(slots)), strict=True):
            reading.values[name][site] = value

    return Part(read, lambda b: code.write([b.values[name].get(n) for name, n in slots_of(b)]))


def borders(
    code: Code, regions: Layer[Any], lists: Callable[[Grid], Sequence[Sequence[Edge]]]
) -> Part:
    """Regions, as True for each edge between two of them. `lists` gives the edges in order."""

    def read(reading: Reading) -> None:
        grid, walls = reading.grid, dict[Edge, Any]()
        for edges in lists(grid):
            walls.update(zip(edges, code.read(reading, len(edges)), strict=True))
        labels = reading.values[regions.name] = numbered(
            grid.divided_by(map(walls.get, grid.edges))
        )
        if any(wall and labels[a] == labels[b] for (a, b), wall in walls.items()):
            reading.unknown_rules.append("a border inside a region")

    def write(board: Board) -> str:
        labels = board.values[regions.name]
        walls = ([labels[a] != labels[b] or None for a, b in each] for each in lists(board.grid))
        return "".join(map(code.write, walls))

    return Part(read, write)


def literal(text: str) -> Part:
    return Part(lambda reading: reading.take(re.escape(text)), lambda board: text)


def optional(layer: Layer[Any], *parts: Part) -> Part:
    """Parts at the very end, which are left out if this layer is empty."""
    return Part(
        lambda reading: reading.at < len(reading.text) and reading.read(parts),
        lambda board: "".join(part.write(board) for part in parts if board.values[layer.name]),
    )


def unmodelled(rule: str, pattern: str) -> Part:
    """Data at the very end that states a rule which we do not model, unless it is all zeros."""

    def read(reading: Reading) -> None:
        if reading.take(f"(?:{pattern})?").strip("0"):
            reading.unknown_rules.append(rule)

    return Part(read, lambda board: "")
