"""A crowd of simulated players, each of whom notices only some of the open moves at a glance.

One integer holds a set of digits for every player, in fields with a spare bit on top, so the
whole crowd costs little more than one solve. Nobody errs, so a player's grid is just the cells
that are still blank, and a move is closed while a wrong candidate, a rival, stands in its way.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain
from operator import or_, xor
from random import Random
from typing import NamedTuple

House = tuple[str, Sequence[int]]
"""A kind ("row", "column", "box" or "other") and cells that all differ."""

# A move of rarity n is noticed with a chance of 1 in 2**n. All were tuned on the players' times.
_BOX_SINGLE = 1
_LINE_SINGLE = 2
# These three are looked for at every other glance, since they cost more to simulate.
_POINTED_SINGLE = 1  # a single in a box, once pointing from other boxes is counted
_NAKED_SINGLE = 3
_BREAKTHROUGH = 5  # any blank, by harder reasoning, for a player who has no single

_PLAYERS = 96
_DRAWS = 1024
_TAIL = 3
"""The last third of the blanks takes many glances and little searching, so it is left out."""


class Glance(NamedTuple):
    """What the average player has in front of them."""

    blanks: float
    choices: float
    """Candidates per blank."""
    stuck: float
    """The share of players with no single."""


def glances(
    houses: Sequence[House],
    candidates: Sequence[int],
    filled: Collection[int],
    solution: Sequence[int],
) -> Iterator[Glance]:
    """The crowd's progress. The fewer moves are open, the more glances it takes."""
    crowd = _Crowd(houses, candidates, filled, solution)
    at_first = crowd.unfilled()
    thorough = False
    while (unfilled := crowd.unfilled()) * _TAIL > at_first:
        rivals = crowd.rivals()
        choices = 1 + sum(map(int.bit_count, rivals)) / unfilled
        crowd.glance(rivals, thorough)
        yield Glance(unfilled / _PLAYERS, choices, crowd.stuck / _PLAYERS)
        thorough = not thorough


class _Pointing(NamedTuple):
    """A box and a line through it. Digits with no place in the box off the line leave the line."""

    elsewhere: int
    """The digits that do not belong where the two meet."""
    off_line: list[int]
    off_box: list[int]


class _Crowd:
    """Cells are numbered among the blanks, and houses hold only their blanks."""

    def __init__(
        self,
        houses: Sequence[House],
        candidates: Sequence[int],
        filled: Collection[int],
        solution: Sequence[int],
    ) -> None:
        blanks = [cell for cell in range(len(solution)) if cell not in filled]
        numbers = {cell: number for number, cell in enumerate(blanks)}
        self.digits = reduce(or_, chain(candidates, solution))
        self.width = self.digits.bit_length()
        self.ones = sum(1 << player * (self.width + 1) for player in range(_PLAYERS))
        self.everything = ((1 << self.width) - 1) * self.ones
        self.answers = [solution[cell] for cell in blanks]
        self.shifts = [answer.bit_length() - 1 for answer in self.answers]
        self.wrong = [candidates[cell] & ~solution[cell] for cell in blanks]
        self.unknown = [answer * self.ones for answer in self.answers]
        """Each cell's digit, for the players who have yet to write it."""
        self.stuck = 0
        """How many players had blanks but no single, at the last thorough glance."""
        self.random = Random(0)

        self.houses: list[tuple[list[int], int]] = []
        """With the digits that a small house does without."""
        self.full: list[tuple[list[int], int]] = []
        """The houses that can have hidden singles, with their rarity."""
        self.boxes: list[list[int]] = []
        lines = []
        size = self.digits.bit_count()
        for kind, cells in houses:
            members = [numbers[cell] for cell in cells if cell in numbers]
            if len(cells) < size:
                self.houses.append((members, self._all_but(members)))
            else:
                self.houses.append((members, 0))
                self.full.append((members, _BOX_SINGLE if kind == "box" else _LINE_SINGLE))
            (self.boxes if kind == "box" and len(cells) == size else lines).append(members)
        self.pointings = list(self._pointings(lines))

    def _all_but(self, cells: Iterable[int]) -> int:
        return (self.digits - sum(self.answers[cell] for cell in cells)) * self.ones

    def _pointings(self, lines: list[list[int]]) -> Iterator[_Pointing]:
        for box in self.boxes:
            inside = set(box)
            for line in lines:
                # With one blank in common, pointing shows no more than that blank's single.
                if len(shared := inside.intersection(line)) < 2:
                    continue
                digits = sum(self.answers[cell] for cell in shared)
                off_line = [c for c in box if c not in shared and self.wrong[c] & digits]
                off_box = [c for c in line if c not in shared and self.wrong[c] & digits]
                if off_box:
                    yield _Pointing(self._all_but(shared), off_line, off_box)

    def unfilled(self) -> int:
        return sum(map(int.bit_count, self.unknown))

    def rivals(self) -> list[int]:
        unknown = self.unknown
        rivals = [
            (digit >> shift) * wrong
            for digit, shift, wrong in zip(unknown, self.shifts, self.wrong, strict=True)
        ]
        for cells, missing in self.houses:
            for cell in cells:
                missing |= unknown[cell]
            for cell in cells:
                rivals[cell] &= missing
        return rivals

    def glance(self, rivals: list[int], thorough: bool) -> None:
        """Everyone writes in what they notice."""
        unknown = self.unknown
        hidden = []
        for cells, _ in self.full:
            closed = 0
            for cell in cells:
                closed |= rivals[cell]
            hidden.append(closed)
        if thorough:
            self._look_harder(rivals, hidden)
        misses = {
            rarity: iter(self._misses(rarity, len(hidden)))
            for rarity in (_BOX_SINGLE, _LINE_SINGLE)
        }
        for (cells, rarity), closed in zip(self.full, hidden, strict=True):
            closed |= next(misses[rarity])
            for cell in cells:
                unknown[cell] &= closed

    def _look_harder(self, rivals: list[int], hidden: list[int]) -> None:
        unknown, everything, width = self.unknown, self.everything, self.width
        # Adding `everything` carries into the spare bit of each field that is not empty.
        naked = [
            (digits + everything) >> (width - shift)
            for digits, shift in zip(rivals, self.shifts, strict=True)
        ]
        no_single = [digit & closed for digit, closed in zip(unknown, naked, strict=True)]
        for (cells, _), closed in zip(self.full, hidden, strict=True):
            for cell in cells:
                no_single[cell] &= closed
        with_single = self._with_any(map(xor, unknown, no_single))
        self.stuck = (self._with_any(unknown) ^ with_single).bit_count()
        busy = with_single * self.digits
        overlooked = self._misses(_NAKED_SINGLE, len(unknown))
        baffled = self._misses(_BREAKTHROUGH, len(unknown))
        for cell, closed in enumerate(naked):
            unknown[cell] &= (closed | overlooked[cell]) & (busy | baffled[cell])

        pointed = rivals.copy()
        for kept, off_line, off_box in self.pointings:
            for cell in off_line:
                kept |= rivals[cell]
            for cell in off_box:
                pointed[cell] &= kept
        misses = self._misses(_POINTED_SINGLE, len(self.boxes))
        for cells, closed in zip(self.boxes, misses, strict=True):
            for cell in cells:
                closed |= pointed[cell]
            for cell in cells:
                unknown[cell] &= closed

    def _with_any(self, digit_sets: Iterable[int]) -> int:
        """The lowest bit of each field that is not empty in all of them."""
        return (reduce(or_, digit_sets) + self.everything) >> self.width & self.ones

    def _misses(self, rarity: int, count: int) -> list[int]:
        """For each of `count` moves, all digits for the players who overlook it, else none."""
        draws = _draws(self.ones, self.digits, rarity)
        start = self.random.randrange(_DRAWS)
        misses = draws[start : start + count]
        while len(misses) < count:
            misses += draws[: count - len(misses)]
        return misses


@cache
def _draws(ones: int, digits: int, rarity: int) -> list[int]:
    # Drawn once, as drawing afresh would take longer than the rest of a glance.
    bits, width = Random(rarity).getrandbits, ones.bit_length()
    return [
        (reduce(or_, (bits(width) for _ in range(rarity))) & ones) * digits for _ in range(_DRAWS)
    ]
