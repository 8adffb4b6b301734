"""Cages as a killer solver sees them: open cells with a known total, stated or deduced.

Any exact sum of the Model is a cage here, so an arrow is one once its bulb is filled. Digits are
taken to differ only where all the cells see each other.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from .....models import Linear
from ..board import Board, per_position
from ..layout import BOX, House, Layout, members, set_of
from ..wording import labels
from .constraints import Ways, ways_to_sum

MOST_LEFT_OVER = 5
_LONGEST_RUN = 5
_MOST_BOXES = 3


class Cage(NamedTuple):
    cells: int
    total: int
    label: str
    filled: int = 0
    """The rule's other cells."""


class Leftover(NamedTuple):
    """The rule of 45: the digits of some houses make `total`, and `parts` account for most of it.

    The `innies` are the houses' open cells outside those cages, and the `outies` the cages' open
    cells outside the houses. The innies less the outies make `difference`.
    """

    houses: Sequence[House]
    total: int
    parts: Sequence[Cage]
    innies: int
    outies: int
    difference: int

    @property
    def cage(self) -> Cage:
        """Its cells and their total, if they are all innies or all outies."""
        total = self.difference if self.innies else -self.difference
        return Cage(self.innies | self.outies, total, labels(self.houses))


def ways(board: Board, cage: Cage, barred: frozenset[int] = frozenset()) -> Ways | None:
    """How the cage can be filled, if at all, and if that is not too long to work out."""
    cells = tuple([(1, board.candidates[cell]) for cell in members(cage.cells)])
    values, distinct = tuple(board.layout.codec.values), board.layout.see_each_other(cage.cells)
    found = ways_to_sum(values, cells, cage.total, cage.total, distinct, barred)
    return found if found and all(found.support) else None


def is_evident(board: Board, cage: Cage) -> bool:
    """Whether it has two open cells, or a total that only one set of digits can ever make."""
    if cage.cells.bit_count() == 2:
        return True
    layout = board.layout
    used = board.digits_in(cage.filled & layout.seeing(cage.cells))
    cells = tuple([(1, layout.domains[cell] & ~used) for cell in members(cage.cells)])
    distinct = layout.see_each_other(cage.cells)
    found = ways_to_sum(tuple(layout.codec.values), cells, cage.total, cage.total, distinct)
    return found is not None and len(found.combinations) == 1


@per_position
def stated_cages(board: Board) -> list[Cage]:
    """The open cells of each sum, with what the filled ones leave of its total."""
    cages: list[Cage] = []
    values = board.values() if board.layout.rules else []
    for rule, scope in zip(board.layout.rules, board.layout.scopes, strict=True):
        if not (cells := scope & board.open) or not isinstance(rule, Linear) or rule.only_if:
            continue
        if rule.at_most is None or rule.at_least != rule.at_most:
            continue
        weights = [weight for weight, cell in rule.terms if cells >> cell & 1]
        if len(weights) == cells.bit_count() and set(weights) in ({1}, {-1}):
            filled = sum(w * values[cell] for w, cell in rule.terms if not cells >> cell & 1)
            total = weights[0] * (rule.at_most - filled)
            cages.append(Cage(cells, total, board.say.rule(rule), scope ^ cells))
    return cages


@per_position
def cages_with_ways(board: Board) -> list[tuple[Cage, Ways]]:
    """The stated cages that have several open cells, each with its ways."""
    several = (cage for cage in stated_cages(board) if cage.cells.bit_count() > 1)
    return [(cage, found) for cage in several if (found := ways(board, cage))]


def leftovers(board: Board) -> Sequence[Leftover]:
    """What the rule of 45 gives in a few cells, for one house first."""
    cages = tuple(stated_cages(board))
    return _leftovers(board.layout, board.open, tuple(board.missing), cages) if cages else ()


@lru_cache(maxsize=4)
def _leftovers(
    layout: Layout, empty: int, missing: tuple[int, ...], cages: tuple[Cage, ...]
) -> list[Leftover]:
    found: dict[tuple[int, int], Leftover] = {}
    lacking = [sum(layout.codec.values[digit] for digit in members(each)) for each in missing]
    for houses, region in _regions(layout):
        region &= empty
        for parts, covered in _covers(region, cages):
            key = region & ~covered, covered & ~region
            if 0 < (region ^ covered).bit_count() <= MOST_LEFT_OVER and key not in found:
                total = sum([lacking[house.number] for house in houses])
                difference = total - sum([part.total for part in parts])
                found[key] = Leftover(houses, total, tuple(parts), *key, difference)
    return list(found.values())


def _covers(region: int, cages: Sequence[Cage]) -> Iterator[tuple[list[Cage], int]]:
    """Cages that share no cell: those within the region; then also mostly in it; then partly."""
    groups: tuple[list[Cage], ...] = [], [], []
    for cage in cages:
        if inside := cage.cells & region:
            outside = (cage.cells ^ inside).bit_count()
            groups[outside and 1 + (outside >= inside.bit_count())].append(cage)
    parts, covered = list[Cage](), 0
    for group in filter(None, groups):
        for cage in group:
            if not cage.cells & covered:
                parts.append(cage)
                covered |= cage.cells
        yield parts, covered


@lru_cache(maxsize=16)
def _regions(layout: Layout) -> list[tuple[Sequence[House], int]]:
    """Each full house, each run of rows or columns, and neighbouring boxes; with their cells."""
    groups: list[Sequence[House]] = [[house] for house in layout.full_houses]
    for lines in layout.lines.values():
        for length in range(2, _LONGEST_RUN + 1):
            groups += [lines[start : start + length] for start in range(len(lines) - length + 1)]
    boxes = [house for house in layout.full_houses if house.kind == BOX]
    seen = {box: layout.seeing_any(box.cells) for box in boxes}
    for count in range(2, _MOST_BOXES + 1):
        for group in combinations(boxes, count):
            if any(all(seen[hub] & box.cells for box in group) for hub in group):
                groups.append(group)
    regions: dict[int, Sequence[House]] = {}
    for group in sorted(groups, key=len):
        cells = [cell for house in group for cell in members(house.cells)]
        if all(house.needs for house in group) and len(set(cells)) == len(cells):
            regions.setdefault(set_of(cells), group)
    return [(houses, cells) for cells, houses in regions.items()]
