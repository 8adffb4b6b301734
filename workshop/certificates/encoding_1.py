"""Version 1 of the certificate's CNF: the puzzle has a solution other than the one given.

FROZEN: see formula_1.py. It takes nothing from a rule but its fields, and works out the geometry
afresh. A new kind of rule may be added, as no stored certificate has it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from typing import Any

from ...models import Variant
from .formula_1 import Clause, Formula, Place

_SIDES = (0, 1), (1, 0)


def encode(puzzle: Variant, solution: Sequence[int]) -> tuple[int, list[Clause]]:
    """The number of variables, and the clauses. The last one excludes `solution`."""
    grid = _Grid(puzzle)
    for rule in puzzle.rules:
        RULES[rule.kind](grid, rule)
    other = tuple(-grid.has(*each) for each in zip(grid.cells, solution, strict=True))
    return grid.variables, [*grid.clauses(), other]


class _Grid(Formula):
    """With its givens, rows, columns and boxes."""

    def __init__(self, puzzle: Variant) -> None:
        super().__init__(puzzle.shape.rows, puzzle.shape.columns, puzzle.shape.digits)
        self.rules: Sequence[Any] = puzzle.rules
        self.high, self.wide = puzzle.shape.box or (0, 0)
        for cell, given in zip(self.cells, puzzle.givens, strict=True):
            if given is not None:
                self.give(cell, given)
        self.boxes = self.blocks(1, 0) if puzzle.shape.box else []
        for house in self.groups(lambda r, c: r) + self.groups(lambda r, c: c) + self.boxes:
            self.differ(house)

    def groups(self, key: Callable[[int, int], object]) -> list[list[Place]]:
        found: dict[object, list[Place]] = {}
        for cell in self.cells:
            found.setdefault(key(*cell), []).append(cell)
        return list(found.values())

    def blocks(self, first: int, gap: int) -> list[list[Place]]:
        """Of a box's shape, with `gap` cells after each."""
        return [
            [(top + r, left + c) for r in range(self.high) for c in range(self.wide)]
            for top in range(first, self.rows - self.high - gap + 2, self.high + gap)
            for left in range(first, self.columns - self.wide - gap + 2, self.wide + gap)
        ]

    def regions(self) -> list[list[Place]]:
        jigsaws = [rule for rule in self.rules if rule.kind == "jigsaw"]
        return self.boxes or [sorted(region) for rule in jigsaws for region in rule.regions]

    def apart(self, *moves: Place) -> list[tuple[Place, Place]]:
        return [
            ((r, c), (r + down, c + across))
            for r, c in self.cells
            for down, across in moves
            if 1 <= r + down <= self.rows and 1 <= c + across <= self.columns
        ]

    def unmarked(self, exempt: Any, *kinds: str) -> list[tuple[Place, Place]]:
        marked = [rule.cells for rule in self.rules if rule.kind in kinds]
        skipped = set(map(frozenset, marked if exempt is None else exempt))
        return [pair for pair in self.apart(*_SIDES) if frozenset(pair) not in skipped]

    def each_differs(self, groups: Sequence[Sequence[Place]]) -> None:
        for cells in groups:
            self.differ(cells)

    def same_totals(self, groups: Sequence[Sequence[Place]]) -> None:
        for cells in groups[1:]:
            self.total([(1, cell) for cell in groups[0]] + [(-1, cell) for cell in cells], 0)


def _diagonal(grid: _Grid, rule: Any) -> None:
    falls = rule.direction == "falling"
    grid.differ([(r, c) for r, c in grid.cells if c == (r if falls else grid.rows + 1 - r)])


def _cage(grid: _Grid, rule: Any) -> None:
    grid.differ(rule.cells)
    if rule.total is not None:
        grid.cage_total(rule.cells, rule.total)


def _sum(grid: _Grid, rule: Any) -> None:
    grid.total([(1, cell) for cell in rule.cells], rule.total)


def _arrow(grid: _Grid, rule: Any) -> None:
    bulb = [(-(10**n), cell) for n, cell in enumerate(rule.bulb[::-1])]
    grid.total(bulb[::-1] + [(1, cell) for cell in rule.shaft], 0)


def _ratio(grid: _Grid, rule: Any) -> None:
    grid.relate([rule.cells], lambda a, b: a == b * rule.value or b == a * rule.value)


def _negative_kropki(grid: _Grid, rule: Any) -> None:
    def allows(a: int, b: int) -> bool:
        in_ratio = any(min(a, b) * ratio == max(a, b) for ratio in rule.ratios)
        return not in_ratio and abs(a - b) not in rule.differences

    grid.relate(grid.unmarked(rule.exempt, "difference", "ratio"), allows)


def _negative_xv(grid: _Grid, rule: Any) -> None:
    grid.relate(grid.unmarked(rule.exempt, "xv"), lambda a, b: a + b not in rule.totals)


def _extreme(grid: _Grid, rule: Any) -> None:
    pairs = grid.apart(*_SIDES, (0, -1), (-1, 0))
    outward = [
        (one, other) for one, other in pairs if one in rule.cells and other not in rule.cells
    ]
    grid.relate(outward, operator.lt if rule.kind == "minimum" else operator.gt)


def _renban(grid: _Grid, rule: Any) -> None:
    cells = sorted(set(rule.cells))
    grid.differ(cells)
    grid.relate(combinations(cells, 2), lambda a, b: 0 < abs(a - b) < len(cells))


def _whisper(grid: _Grid, rule: Any) -> None:
    least = (len(grid.digits) + 1) // 2 if rule.difference is None else rule.difference
    grid.relate(pairwise(rule.cells), lambda a, b: abs(a - b) >= least)


def _mirrored(cells: Sequence[Place]) -> list[Sequence[Place]]:
    return [(cells[n], cells[-1 - n]) for n in range(len(cells) // 2)]


def _zipper(grid: _Grid, rule: Any) -> None:
    half, odd = divmod(len(rule.cells), 2)
    grid.same_totals([[rule.cells[half]]] * odd + _mirrored(rule.cells))


def _between(grid: _Grid, rule: Any) -> None:
    def step(ends: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        if len(ends) < 2:
            return tuple(sorted([*ends, digit]))
        return ends if ends[0] < digit < ends[1] else None

    grid.walk([rule.cells[0], rule.cells[-1], *rule.cells[1:-1]], (), step, lambda _: True)


def _region_sum(grid: _Grid, rule: Any) -> None:
    stretches, regions = [[rule.cells[0]]], grid.regions()
    for before, cell in pairwise(rule.cells):
        if not any(before in region and cell in region for region in regions):
            stretches.append([])
        stretches[-1].append(cell)
    grid.same_totals(stretches)


def _entropic(grid: _Grid, rule: Any) -> None:
    third = len(grid.digits) // 3
    groups = rule.groups or [grid.digits[n * third : (n + 1) * third] for n in range(3)]
    pairs = [*pairwise(rule.cells), *zip(rule.cells, rule.cells[2:], strict=False)]
    grid.relate(pairs, lambda a, b: not any(a in group and b in group for group in groups))


def _sandwich(grid: _Grid, rule: Any) -> None:
    def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
        crusts, total = state
        if digit in (grid.digits[0], grid.digits[-1]):
            return (crusts + 1, total) if crusts < 2 else None
        total += digit if crusts == 1 else 0
        return (crusts, total) if total <= rule.total else None

    grid.walk(rule.cells, (0, 0), step, lambda state: state == (2, rule.total))


def _x_sum(grid: _Grid, rule: Any) -> None:
    def step(state: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        wanted, total = state or (digit, 0)
        if not wanted:
            return wanted, total
        return (wanted - 1, total + digit) if total + digit <= rule.total else None

    grid.walk(rule.cells, (), step, lambda state: state == (0, rule.total))


def _skyscraper(grid: _Grid, rule: Any) -> None:
    def step(state: tuple[int, int], digit: int) -> tuple[int, int]:
        tallest, seen = state
        return max(tallest, digit), seen + (digit > tallest)

    grid.walk(rule.cells, (-1, 0), step, lambda state: state[1] == rule.count)


def _quadruple(grid: _Grid, rule: Any) -> None:
    def step(wanted: tuple[int, ...], digit: int) -> tuple[int, ...]:
        at = wanted.index(digit) if digit in wanted else len(wanted)
        return wanted[:at] + wanted[at + 1 :]

    grid.walk(rule.cells, tuple(sorted(rule.digits)), step, lambda wanted: not wanted)


def _indexer(grid: _Grid, rule: Any) -> None:
    lines = grid.groups(lambda r, c: r if rule.by == "column" else c)
    line = next(
        each for each in (grid.regions() if rule.by == "box" else lines) if rule.cell in each
    )
    for digit, cell in enumerate(line, 1):
        pointer, target = grid.has(rule.cell, digit), grid.has(cell, line.index(rule.cell) + 1)
        grid.add([-pointer, target])
        grid.add([pointer, -target])


RULES: dict[str, Callable[[_Grid, Any], None]] = {
    "jigsaw": lambda g, rule: g.each_differs(rule.regions),
    "extra-region": lambda g, rule: g.differ(rule.cells),
    "diagonal": _diagonal,
    "windoku": lambda g, _: g.each_differs(g.blocks(2, 1)),
    "disjoint-groups": lambda g, _: g.each_differs(g.groups(lambda r, c: (r % g.high, c % g.wide))),
    "anti-knight": lambda g, _: g.each_differs(g.apart((1, -2), (1, 2), (2, -1), (2, 1))),
    "anti-king": lambda g, _: g.each_differs(g.apart((1, -1), (1, 1))),
    "odd": lambda g, rule: g.only(rule.cell, lambda digit: digit % 2 == 1),
    "even": lambda g, rule: g.only(rule.cell, lambda digit: digit % 2 == 0),
    "candidates": lambda g, rule: g.only(rule.cell, lambda digit: digit in rule.digits),
    "cage": _cage,
    **dict.fromkeys(["sum", "little-killer", "xv"], _sum),
    "arrow": _arrow,
    "difference": lambda g, rule: g.relate([rule.cells], lambda a, b: abs(a - b) == rule.value),
    "ratio": _ratio,
    "negative-kropki": _negative_kropki,
    "negative-xv": _negative_xv,
    "non-consecutive": lambda g, _: g.relate(g.apart(*_SIDES), lambda a, b: abs(a - b) != 1),
    "greater-than": lambda g, rule: g.relate([rule.cells], operator.gt),
    **dict.fromkeys(["minimum", "maximum"], _extreme),
    "thermometer": lambda g, rule: g.relate(pairwise(rule.cells), operator.lt),
    "slow-thermometer": lambda g, rule: g.relate(pairwise(rule.cells), operator.le),
    "renban": _renban,
    "whisper": _whisper,
    "palindrome": lambda g, rule: g.relate(_mirrored(rule.cells), operator.eq),
    "between-line": _between,
    "region-sum-line": _region_sum,
    "entropic-line": _entropic,
    "zipper-line": _zipper,
    "sandwich": _sandwich,
    "x-sum": _x_sum,
    "skyscraper": _skyscraper,
    "quadruple": _quadruple,
    "clone": lambda g, rule: g.relate(zip(rule.cells, rule.copies, strict=True), operator.eq),
    "indexer": _indexer,
}
