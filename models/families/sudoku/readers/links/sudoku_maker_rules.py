"""The constraints of Sudoku Maker, by their type numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import permutations, product
from typing import Any

from ..... import rules
from ...rule import Rule
from ...shape import Cell, Cells
from .draft import (
    Draft,
    Unsupported,
    as_list,
    distinct,
    is_blank,
    is_loop,
    lockout_line,
    look_and_say,
    number,
    opened,
    region_sum_line,
    title,
)

_DIFFERENCE, _RATIO, _XV = 200, 201, 202
_OTHER_NAMES = {0: "given digits", 1: "regions", 2003: "rows and columns"}
_NO_RULES = {"type", "name", "style", "id", "disabled", "solverIgnored"}


def objects(value: object, what: str) -> list[Mapping[str, Any]]:
    found = [each for each in as_list(value or [], what) if isinstance(each, Mapping)]
    if len(found) < len(as_list(value or [])):
        raise ValueError(f"each of its {what} must be an object")
    return found


class Part:
    """One constraint. It notes the keys that were asked for."""

    def __init__(self, draft: Draft, written: Mapping[str, Any]) -> None:
        self.draft, self._written, self.type = draft, written, number(written.get("type"))
        usual = READERS[self.type][0] if self.type in READERS else _OTHER_NAMES.get(self.type)
        self.name = usual or title(written.get("name"))[:40] or f"constraint of type {self.type}"
        self.strays = {key for key, value in written.items() if not is_blank(value)} - _NO_RULES

    def get(self, key: str) -> Any:
        self.strays.discard(key)
        return self._written.get(key)

    def items(self, key: str) -> list[Any]:
        return as_list(self.get(key) or [], key)

    def clues(self, key: str, *known: str) -> list[Mapping[str, Any]]:
        clues = objects(self.get(key), key)
        self.strays |= {k for clue in clues for k in clue if k not in known and clue[k]}
        return clues

    def valued(self, *known: str) -> Iterator[tuple[Mapping[str, Any], int]]:
        """Each clue that has a value, with that."""
        for clue in self.clues("clues", "value", *known):
            if is_blank(clue.get("value")):
                self.draft.unread.append(f"{self.name} with no value")
            else:
                yield clue, number(clue["value"])

    def cells(self, numbers: object) -> Cells:
        places = [
            divmod(number(each), self.draft.columns) for each in as_list(numbers or [], "cells")
        ]
        return self.draft.inside(Cell(r + 1, c + 1) for r, c in places) if places else ()

    def area(self) -> Cells:
        return tuple(dict.fromkeys(self.cells(self.get("cells"))))

    def lines(self, key: str = "lines") -> list[Cells]:
        return [line for line in map(self.cells, self.items(key)) if len(line) > 1]

    def edge(self, clue: Mapping[str, Any]) -> tuple[Cell, Cell]:
        """Edges are counted by rows: those left of each cell, then those below."""
        half_row, column = divmod(number(clue.get("edge")), self.draft.columns)
        row, is_below = divmod(half_row, 2)
        pair = Cell(row + 1, column + is_below), Cell(row + 1 + is_below, column + 1)
        self.draft.inside(pair)
        return pair

    def groups(self) -> tuple[tuple[int, ...], ...]:
        masks = map(number, self.items("groups"))
        return tuple(tuple(d for d in self.draft.digits if mask >> d & 1) for mask in masks)

    def ray(self, clue: Mapping[str, Any]) -> Cells:
        """The cells that an outside clue faces. A diagonal of 1 rises to the right."""
        draft, slope = self.draft, number(clue.get("diagonal") or 0)
        row, column = divmod(number(clue.get("outerCell")), draft.columns + 2)
        ways = [(d, a) for d, a in product((-1, 0, 1), repeat=2) if -d * a == slope and (d or a)]
        rays = [ray for d, a in ways if (ray := draft.ray(Cell(row + d, column + a), d, a))]
        if len(rays) != 1 or Cell(row, column) in draft:
            raise Unsupported("that does not face the grid")
        return rays[0]


_Reader = Callable[[Part], Iterable[Rule]]


def _lines(make: Callable[[Cells], Rule], check: Callable[[Cells], Cells] = tuple) -> _Reader:
    return lambda part: [make(check(line)) for line in part.lines()]


def _dots(make: Callable[[tuple[Cell, Cell], int], Rule]) -> _Reader:
    def read(part: Part) -> list[Rule]:
        part.strays -= {"negative", "overrideNegativeRatios", "overrideNegativeDifferences"}
        return [make(part.edge(clue), value) for clue, value in part.valued("edge")]

    return read


def read_negatives(draft: Draft, parts: list[Part]) -> None:
    """A pair is exempt if it has a dot of that colour, or one that overrides the other colour."""

    def marked(kind: int, override: str = "") -> set[tuple[Cell, Cell]]:
        chosen = [p for p in parts if p.type == kind and (not override or p.get(override))]
        return {p.edge(clue) for p in chosen for clue in objects(p.get("clues"), "clues")}

    def banned(kind: int) -> tuple[int, ...]:
        return tuple(
            sorted({number(n) for p in parts if p.type == kind for n in p.items("negative")})
        )

    if differences := banned(_DIFFERENCE):
        exempt = marked(_DIFFERENCE) | marked(_RATIO, "overrideNegativeDifferences")
        draft.add("difference", [rules.NegativeKropki(differences, (), tuple(sorted(exempt)))])
    if ratios := banned(_RATIO):
        exempt = marked(_RATIO) | marked(_DIFFERENCE, "overrideNegativeRatios")
        draft.add("ratio", [rules.NegativeKropki((), ratios, tuple(sorted(exempt)))])
    if totals := banned(_XV):
        draft.add("XV", [rules.NegativeXV(totals, tuple(sorted(marked(_XV))))])


def _outside(make: Callable[[Cells, int], Rule], slants: bool = False) -> _Reader:
    def read(part: Part) -> Iterator[Rule]:
        for clue, value in part.valued("outerCell", "diagonal"):
            if bool(clue.get("diagonal")) != slants:
                raise Unsupported("in such a direction")
            yield make(part.ray(clue), value)

    return read


def _skyscrapers(part: Part) -> Iterable[Rule]:
    if 0 in part.draft.digits:
        raise Unsupported("with the digit 0")  # it may or may not be a building
    return _outside(rules.Skyscraper)(part)


def _thermometers(part: Part) -> list[Rule]:
    kind = rules.SlowThermometer if part.get("slow") else rules.Thermometer
    return list(map(kind, part.lines("thermometers")))


def _cages(part: Part) -> Iterator[tuple[Cells, Any]]:
    for cage in part.clues("cages", "cells", "value"):
        if cells := part.cells(cage.get("cells")):
            yield cells, cage.get("value")


def _clones(part: Part) -> Iterator[Rule]:
    for cells in part.lines("groups"):
        if len(cells) > 2:
            raise Unsupported("with more than two cells in a group")
        yield rules.Clone(cells[:1], cells[1:])


def _quadruples(part: Part) -> Iterator[Rule]:
    for clue in part.clues("clues", "corner", "digits"):
        row, column = divmod(number(clue.get("corner")), part.draft.columns + 1)
        around = [Cell(row + r, column + c) for r in (0, 1) for c in (0, 1)]
        cells = part.draft.inside(cell for cell in around if cell in part.draft)
        if digits := tuple(map(number, as_list(clue.get("digits") or [], "digits"))):
            yield rules.Quadruple(cells, digits)
        else:
            part.draft.unread.append("quadruple with no digits")


def _whispers(part: Part) -> list[Rule]:
    least = number(part.get("minDifference"))
    return [rules.Whisper(line, least) for line in part.lines()]


def _region_sums(part: Part) -> Iterator[Rule]:
    joins_stretches = part.get("singleRegionTotals")
    for line in part.lines():
        regions = part.draft.shape().regions if joins_stretches else ()
        groups = [cells for each in regions if (cells := tuple(c for c in each if c in line))]
        if groups and sum(map(len, groups)) == len(opened(line)):
            yield rules.EqualSums(tuple(groups))
        else:
            yield region_sum_line(part.draft, line)


def _entropy_lines(part: Part) -> Iterator[Rule]:
    groups = part.groups()
    if sorted(digit for group in groups for digit in group) != list(part.draft.digits):
        raise Unsupported("whose groups do not share out the digits")
    pairs = tuple(pair for two in permutations(groups, 2) for pair in product(*two))
    for line in part.lines():
        cells = line + line[1 : len(groups) - 1] if is_loop(line) else line
        if len(groups) == 3:
            yield rules.EntropicLine(cells, groups)
            continue
        for start in range(max(len(cells) - len(groups), 0) + 1):
            yield rules.Relation(cells[start : start + len(groups)], pairs, True, "Entropy line")


def _arrows(part: Part) -> Iterator[Rule]:
    for each in part.clues("bulbsWithArrows", "bulbCells", "arrows"):
        bulb = distinct(part.cells(each.get("bulbCells")))
        for line in map(part.cells, as_list(each.get("arrows") or [], "arrows")):
            if line and line[0] not in bulb:
                raise Unsupported("whose line does not start at its bulb")
            if list(bulb) != sorted(bulb):
                raise Unsupported("whose pill does not run rightwards or downwards")
            if line[1:]:
                distinct(bulb + line[1:])
                yield rules.Arrow(bulb, line[1:])


READERS: dict[int, tuple[str, _Reader]] = {
    10: ("diagonal", lambda part: [rules.Diagonal("falling")]),
    11: ("diagonal", lambda part: [rules.Diagonal("rising")]),
    12: ("anti-king", lambda part: [rules.AntiKing()]),
    13: ("anti-knight", lambda part: [rules.AntiKnight()]),
    14: ("disjoint groups", lambda part: [rules.DisjointGroups()]),
    15: ("non-consecutive", lambda part: [rules.NonConsecutive()]),
    16: ("global entropy", lambda part: [rules.GlobalEntropy(part.groups())]),
    100: ("even", lambda part: map(rules.Even, part.area())),
    101: ("odd", lambda part: map(rules.Odd, part.area())),
    102: ("maximum", lambda part: map(rules.Maximum, filter(None, [part.area()]))),
    103: ("minimum", lambda part: map(rules.Minimum, filter(None, [part.area()]))),
    _DIFFERENCE: ("difference", _dots(rules.Difference)),
    _RATIO: ("ratio", _dots(rules.Ratio)),
    _XV: ("XV", _dots(rules.XV)),
    300: ("thermometer", _thermometers),
    301: ("cage", lambda part: [rules.Cage(c, number(n or 0) or None) for c, n in _cages(part)]),
    302: ("clone", _clones),
    303: ("quadruple", _quadruples),
    304: ("look-and-say cage", lambda part: [look_and_say(*cage) for cage in _cages(part)]),
    305: ("extra region", lambda part: map(rules.ExtraRegion, filter(None, [part.area()]))),
    400: ("renban", _lines(rules.Renban, opened)),
    401: ("whisper", _whispers),
    402: ("palindrome", _lines(rules.Palindrome)),
    403: ("between line", _lines(rules.BetweenLine)),
    404: ("region sum line", _region_sums),
    405: ("sequence line", _lines(rules.SequenceLine)),
    406: ("entropy line", _entropy_lines),
    407: ("lockout line", lambda part: [lockout_line(part.draft, line) for line in part.lines()]),
    408: ("arrow", _arrows),
    409: ("double arrow", _lines(rules.DoubleArrow, distinct)),
    500: ("little killer", _outside(rules.LittleKiller, slants=True)),
    501: ("sandwich", _outside(rules.Sandwich)),
    502: ("X-sum", _outside(rules.XSum)),
    503: ("skyscraper", _skyscrapers),
    504: ("numbered room", _outside(rules.NumberedRoom)),
    600: ("row indexer", lambda part: [rules.Indexer(cell, "row") for cell in part.area()]),
    601: ("column indexer", lambda part: [rules.Indexer(cell, "column") for cell in part.area()]),
}
