"""The fixed structure of a Model: its houses, peers and other rules.

A set of cells, or of digits, is a bit mask. A digit is the index of its value, from 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ....models import AllDifferent, Constraint
from ...encodings.bitmasks import BitmaskCodec

ROW, COLUMN, BOX, OTHER = "row", "column", "box", "other"
_KINDS = {"box": BOX, "region": BOX, "row": ROW, "column": COLUMN}
"""By the first word of the label. A kind names and orders patterns; none is sound by it alone."""
_ORDER = BOX, ROW, COLUMN, OTHER


def members(mask: int) -> Sequence[int]:
    """The numbers in a set, lowest first."""
    return _SMALL_SETS[mask] if mask < 512 else _members(mask)


def _members(mask: int) -> list[int]:
    found: list[int] = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


_SMALL_SETS = [tuple(_members(mask)) for mask in range(512)]


def set_of(numbers: Iterable[int]) -> int:
    mask = 0
    for number in numbers:
        mask |= 1 << number
    return mask


def only(mask: int) -> int:
    """The number in a set of one."""
    return mask.bit_length() - 1


class House(NamedTuple):
    number: int
    label: str
    kind: str
    cells: int
    needs: int
    """The digits that must appear: all of them if there are as many as cells, else none."""


@lru_cache(maxsize=16)
def layout_of(rules: tuple[Constraint, ...], domains: tuple[tuple[int, ...], ...]) -> Layout:
    return Layout(rules, domains)


class Layout:
    def __init__(self, rules: Sequence[Constraint], domains: Sequence[tuple[int, ...]]) -> None:
        self.codec = BitmaskCodec(domains)
        self.domains = self.codec.masks(domains)
        self.rules = [rule for rule in rules if not isinstance(rule, AllDifferent)]
        self.scopes = [set_of(rule.scope) for rule in self.rules]
        self.ruled = set_of(cell for rule in self.rules for cell in rule.scope)
        """The cells that something binds besides houses."""
        groups = [rule for rule in rules if isinstance(rule, AllDifferent) and rule.variables]
        groups.sort(key=lambda rule: _ORDER.index(_kind(rule)))
        self.houses = [self._house(number, rule) for number, rule in enumerate(groups)]
        self.full_houses = [house for house in self.houses if house.needs]
        self.houses_of: list[list[House]] = [[] for _ in domains]
        self.peers = [0] * len(domains)
        for house in self.houses:
            for cell in members(house.cells):
                self.houses_of[cell].append(house)
                self.peers[cell] |= house.cells & ~(1 << cell)

    def _house(self, number: int, rule: AllDifferent) -> House:
        digits = 0
        for cell in rule.variables:
            digits |= self.domains[cell]
        needs = digits if digits.bit_count() == len(rule.variables) else 0
        label = rule.label or f"group {number + 1}"
        return House(number, label, _kind(rule), set_of(rule.variables), needs)

    def seeing(self, cells: int) -> int:
        """The cells that see all of `cells`."""
        seen, peers = -1, self.peers
        while cells:
            cell = cells.bit_length() - 1
            seen &= peers[cell]
            cells ^= 1 << cell
        return seen

    def see_each_other(self, cells: int) -> bool:
        return all(cells & ~self.peers[cell] == 1 << cell for cell in members(cells))

    def seeing_any(self, cells: int) -> int:
        seen = 0
        for cell in members(cells):
            seen |= self.peers[cell]
        return seen

    def holding(self, cells: int) -> list[House]:
        """The houses that hold all of `cells`."""
        return [house for house in self.houses_of[only(cells)] if not cells & ~house.cells]

    @cached_property
    def house_sets(self) -> list[int]:
        """For each cell, the numbers of its houses."""
        return [set_of(house.number for house in houses) for houses in self.houses_of]

    @cached_property
    def crossings(self) -> list[list[House]]:
        """For each house, the others that share several cells with it."""
        return [
            [
                other
                for other in sorted({h for c in members(house.cells) for h in self.houses_of[c]})
                if other is not house and (other.cells & house.cells).bit_count() > 1
            ]
            for house in self.houses
        ]

    @cached_property
    def lines(self) -> dict[str, list[House]]:
        """The rows and the columns. No two of a kind share a cell, which fish rely on."""
        lines: dict[str, list[House]] = {ROW: [], COLUMN: []}
        for house in self.houses:
            if house.kind in lines and not any(h.cells & house.cells for h in lines[house.kind]):
                lines[house.kind].append(house)
        return lines

    @cached_property
    def line_numbers(self) -> dict[str, list[int]]:
        """For each cell, the place of its row and of its column in `lines`, or -1."""
        numbers = {kind: [-1] * len(self.domains) for kind in self.lines}
        for kind, lines in self.lines.items():
            for index, line in enumerate(lines):
                for cell in members(line.cells):
                    numbers[kind][cell] = index
        return numbers


def _kind(rule: AllDifferent) -> str:
    return _KINDS.get(rule.label.partition(" ")[0], OTHER)
