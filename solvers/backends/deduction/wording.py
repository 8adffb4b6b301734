"""Words for cells, digits and results, for the text of a step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ....models import Clause, Constraint, Linear, Table
from ....models.core.wording import listed
from .layout import House, members

RULE_KINDS: dict[type, str] = {Linear: "sum", Table: "table", Clause: "clause"}
_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def supposing(facts: Sequence[str]) -> str:
    """A chain, as "if r1c1≠5, then r1c1=2 → r1c7≠2"."""
    first, *others = facts
    return f"if {first}, then {' → '.join(others) or 'that is so'}"


def labels(houses: Sequence[House]) -> str:
    """As "rows 1 and 4"."""
    parts = [house.label.partition(" ") for house in houses]
    if len(houses) > 1 and {kind for kind, _, _ in parts} in ({"row"}, {"column"}):
        return f"{parts[0][0]}s {listed(name for _, _, name in parts)}"
    return listed(house.label for house in houses)


class Wording(NamedTuple):
    cell: Callable[[int], str]
    values: Sequence[int]

    def cells(self, cells: int, last: str = "and") -> str:
        return listed(map(self.cell, members(cells)), last)

    def sees(self, cells: int) -> str:
        return f"{self.cells(cells)} {'each see' if cells & (cells - 1) else 'sees'}"

    def digit(self, digit: int) -> str:
        return str(self.values[digit])

    def digits(self, digits: int, last: str = "and") -> str:
        return listed(map(self.digit, members(digits)), last)

    def holding(self, cells: int, digits: int) -> str:
        """Cells with all their candidates, as "r1c1+r1c2 {1,2,5}"."""
        names = "+".join(map(self.cell, members(cells)))
        return f"{names} {{{','.join(map(self.digit, members(digits)))}}}"

    def fact(self, digit: int, cells: int, true: bool) -> str:
        """That one of the cells holds the digit, or that none does."""
        names = self.cells(cells, "or" if true else "and")
        group = f"({names})" if cells & (cells - 1) else names
        return f"{group}{'=' if true else '≠'}{self.digit(digit)}"

    def rule(self, rule: Constraint) -> str:
        return rule.label or f"the {RULE_KINDS[type(rule)]}"

    def removal(self, marks: Iterable[tuple[int, int]]) -> str:
        """As "r1c1 and r1c2 cannot be 5 or 7, and r3c3 cannot be 7"."""
        lost: dict[int, int] = {}
        for digit, cells in marks:
            for cell in members(cells):
                lost[cell] = lost.get(cell, 0) | 1 << digit
        alike: dict[int, int] = {}
        for cell, digits in sorted(lost.items()):
            alike[digits] = alike.get(digits, 0) | 1 << cell
        *others, final = (
            f"{self.cells(cells)} cannot be {self.digits(digits, 'or')}"
            for digits, cells in alike.items()
        )
        return ", ".join([*others, f"and {final}"]) if others else final
