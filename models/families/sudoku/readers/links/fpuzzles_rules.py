"""The constraints that f-puzzles and its user scripts place on cells."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..... import rules
from ...rule import Rule
from ...shape import Cell, Cells, in_line, is_connected
from .draft import (
    Draft,
    Unsupported,
    as_list,
    distinct,
    is_blank,
    lockout_line,
    number,
    opened,
    region_sum_line,
    residues,
)

_STYLE = {"outlineC", "fontC", "baseC", "width", "fromConstraint"}
# SudokuPad keeps its own fields, and fog, in the values of cages.
_NOTE = re.compile(
    r"(title|author|rules|solution|msg\w+|customstyle|foglight):\s*(.*)|fow|foglight",
    re.IGNORECASE | re.DOTALL,
)
_DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


class _Part:
    """One item in a constraint's list. It notes the keys that were asked for."""

    def __init__(self, draft: Draft, name: str, written: Mapping[str, Any]) -> None:
        self.draft, self.name, self._written = draft, name, written
        self.strays = {key for key, value in written.items() if not is_blank(value)} - _STYLE

    def get(self, key: str) -> Any:
        self.strays.discard(key)
        value = self._written.get(key)
        value = value.strip() if isinstance(value, str) else value
        return None if is_blank(value) else value

    def value(self, least: int = 0) -> int | None:
        if (written := self.get("value")) is None:
            return None
        if not re.fullmatch("[0-9]{1,9}", str(written)) or int(written) < least:
            raise Unsupported(f"with the value {written!r:.20}")
        return int(written)

    def cell(self) -> Cell:
        return self.draft.inside([_cell(self.get("cell"))])[0]

    def cells(self, key: str = "cells") -> Cells:
        return self.draft.inside(map(_cell, as_list(self.get(key) or [], key)))

    def lines(self) -> list[Cells]:
        """A line of one cell is a bulb or a dot by itself, which constrains nothing."""
        written = as_list(self.get("lines") or [], "lines")
        lines = [self.draft.inside(map(_cell, as_list(line, "a line"))) for line in written if line]
        if not any(len(line) > 1 for line in lines):
            self.only_drawn("line")
        return [line for line in lines if len(line) > 1]

    def pair(self) -> tuple[Cell, Cell]:
        cells = self.cells()
        if len(cells) != 2 or cells[0] == cells[1] or not is_connected(cells):
            raise Unsupported("that is not between two neighbours")
        return cells[0], cells[1]

    def only_drawn(self, lacking: str = "value") -> None:
        self.draft.unread.append(f"{self.name} with no {lacking}")


_Reader = Callable[[_Part], Iterator[Rule] | list[Rule]]


def is_note(cage: Mapping[str, Any]) -> re.Match[str] | None:
    value = cage.get("value")
    return _NOTE.fullmatch(value.strip()) if isinstance(value, str) else None


def read_constraints(draft: Draft, data: Mapping[str, Any]) -> None:
    for name, reader in READERS.items():
        made: list[Rule] = []
        for place, written in enumerate(as_list(data.get(name) or [], name), 1):
            with draft.part(name, f"{name} {place}"):
                if not isinstance(written, Mapping):
                    raise ValueError(f"it must be an object, not {written!r:.20}")
                if name == "killercage" and is_note(written):
                    continue
                part = _Part(draft, name, written)
                found = list(reader(part))
                if part.strays:
                    raise Unsupported(f"with {min(part.strays):.20}")
                made += found
        if made and isinstance(made[0], rules.Minimum | rules.Maximum):
            # Two such cells side by side say nothing of each other, so they make one rule.
            made = [type(made[0])(tuple(sorted({vars(rule)["cells"][0] for rule in made})))]
        draft.add(name, made)


def _cell(written: object) -> Cell:
    if not isinstance(written, str):
        raise ValueError(f"{written!r:.20} is not a cell, such as R2C8")
    return Cell.parse(written)


def _cage(part: _Part) -> Iterator[Rule]:
    cells = part.cells()
    if (total := part.value()) == 0:
        part.draft.unread.append("the 0 on a killercage, read as no sum")
    yield rules.Cage(cells, total or None)


def _arrow(part: _Part) -> Iterator[Rule]:
    bulb = distinct(part.cells())
    for start, *shaft in part.lines():
        if start not in bulb:
            raise Unsupported("whose line does not start at its bulb")
        # Solvers take a pill in the order in which it was drawn, and people as it lies.
        if not in_line(bulb) or list(bulb) != sorted(bulb):
            raise Unsupported("whose pill does not run rightwards or downwards")
        distinct((*bulb, *shaft))
        yield rules.Arrow(bulb, tuple(shaft))


def _little_killer(part: _Part) -> Iterator[Rule]:
    clue, direction, drawn = _cell(part.get("cell")), part.get("direction"), part.get("cells")
    if str(direction) not in _DIRECTIONS:
        raise Unsupported(f"with the direction {direction!r:.20}")
    down, across = _DIRECTIONS[direction]
    cells = part.draft.ray(Cell(clue.row + down, clue.column + across), down, across)
    if clue in part.draft or not cells or (drawn and sorted(part.cells()) != sorted(cells)):
        raise Unsupported("that is not a whole diagonal")
    if total := part.value():
        yield rules.LittleKiller(cells, total)
    else:
        part.only_drawn()


def _outside(make: Callable[[Cells, int], Rule], least: int) -> _Reader:
    def read(part: _Part) -> Iterator[Rule]:
        clue, inwards = _cell(part.get("cell")), {0: 1, part.draft.rows + 1: -1}
        down, across = inwards.get(clue.row, 0), inwards.get(clue.column, 0)
        first = Cell(clue.row + down, clue.column + across)
        if abs(down) == abs(across) or first not in part.draft:
            raise Unsupported("that is not beside a row or a column")
        if (value := part.value(least)) is None:
            part.only_drawn()
        else:
            yield make(part.draft.ray(first, down, across), value)

    return read


def _xv(part: _Part) -> Iterator[Rule]:
    pair, mark = part.pair(), part.get("value")
    if mark is None:
        part.only_drawn()
    elif mark in ("X", "x", "V", "v"):
        yield rules.XV(pair, 10 if mark in "Xx" else 5)
    else:
        raise Unsupported(f"with the value {mark!r:.20}")


def _quadruple(part: _Part) -> Iterator[Rule]:
    cells, digits = distinct(part.cells()), as_list(part.get("values") or [], "values")
    if len(digits) > 4 or any(str(each) not in map(str, part.draft.digits) for each in digits):
        raise Unsupported(f"with the values {digits!r:.20}")
    if digits:
        yield rules.Quadruple(cells, tuple(map(number, digits)))
    else:
        part.only_drawn()


def _whispers(eased: int) -> _Reader:
    def read(part: _Part) -> list[Rule]:
        least = part.value(1) or (part.draft.rows + 1) // 2 - eased
        return [rules.Whisper(line, least) for line in part.lines()]

    return read


def _entropic(part: _Part) -> list[Rule]:
    """Where three groups cannot be of one size, the middle one is the odd one out."""
    digits = tuple(part.draft.digits)
    outer = (len(digits) + 1) // 3
    groups = digits[:outer], digits[outer : len(digits) - outer], digits[len(digits) - outer :]
    return [rules.EntropicLine(line, groups if len(digits) % 3 else None) for line in part.lines()]


def _lines(make: Callable[[Cells], Rule], check: Callable[[Cells], Cells] = tuple) -> _Reader:
    return lambda part: [make(check(line)) for line in part.lines()]


def _indexers(by: Any) -> _Reader:
    return lambda part: [rules.Indexer(cell, by) for cell in part.cells()]


READERS: dict[str, _Reader] = {
    "extraregion": lambda part: [rules.ExtraRegion(part.cells())],
    "killercage": _cage,
    "littlekillersum": _little_killer,
    "arrow": _arrow,
    "odd": lambda part: [rules.Odd(part.cell())],
    "even": lambda part: [rules.Even(part.cell())],
    "minimum": lambda part: [rules.Minimum((part.cell(),))],
    "maximum": lambda part: [rules.Maximum((part.cell(),))],
    "difference": lambda part: [rules.Difference(part.pair(), part.value(1) or 1)],
    "ratio": lambda part: [rules.Ratio(part.pair(), part.value(1) or 2)],
    "xv": _xv,
    "quadruple": _quadruple,
    "clone": lambda part: [rules.Clone(part.cells(), part.cells("cloneCells"))],
    "thermometer": _lines(rules.Thermometer),
    "slowthermometer": _lines(rules.SlowThermometer),
    "palindrome": _lines(rules.Palindrome),
    "betweenline": _lines(rules.BetweenLine),
    "renban": _lines(rules.Renban, opened),
    "nabner": _lines(rules.Nabner, opened),
    "doublearrow": _lines(rules.DoubleArrow, distinct),
    "lockout": lambda part: [lockout_line(part.draft, line) for line in part.lines()],
    "regionsumline": lambda part: [region_sum_line(part.draft, line) for line in part.lines()],
    "zipperline": _lines(rules.ZipperLine, distinct),
    "whispers": _whispers(0),
    "germanwhispers": _whispers(0),
    "dutchwhispers": _whispers(1),
    "entropicline": _entropic,
    "modularline": lambda part: [
        rules.EntropicLine(line, residues(part.draft.digits)) for line in part.lines()
    ],
    "sandwichsum": _outside(rules.Sandwich, 0),
    "xsum": _outside(rules.XSum, 1),
    "skyscraper": _outside(rules.Skyscraper, 1),
    "rowindexer": _indexers("row"),
    "columnindexer": _indexers("column"),
    "boxindexer": _indexers("box"),
}
