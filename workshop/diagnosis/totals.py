"""Adds up the totals of cages that cover the grid, which must make what its digits do."""

from __future__ import annotations

from typing import NamedTuple

from ...models import Puzzle, Variant


class Tally(NamedTuple):
    parts: dict[int, int]
    """The totals, by their rules' places in the puzzle."""
    due: int

    @property
    def excess(self) -> int:
        return sum(self.parts.values()) - self.due


def miscount(puzzle: Puzzle | None) -> str:
    """In words, how the totals fail to add up. If they do fail, there is no solution."""
    if not (tally := tally_of(puzzle)) or not tally.excess:
        return ""
    return f"the cages' totals make {tally.due + tally.excess}, not {tally.due}"


def tally_of(puzzle: Puzzle | None) -> Tally | None:
    """None unless each cell has exactly one total of some kind, and each digit a known count."""
    if not isinstance(puzzle, Variant) or len(puzzle.shape.digits) != max(puzzle.sides):
        return None
    from ...models import rules  # a classic puzzle does without them

    for kinds in (rules.Cage,), (rules.Cage, rules.Sum):
        parts, cells = dict[int, int](), []
        for index, rule in enumerate(puzzle.rules):
            if type(rule) in kinds and isinstance(rule, kinds) and rule.total is not None:
                parts[index] = rule.total
                cells += rule.cells
        if sorted(cells) == puzzle.shape.cells():
            return Tally(parts, min(puzzle.sides) * sum(puzzle.shape.digits))
    return None
