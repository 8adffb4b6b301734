"""Caches the solutions of one puzzle, so that most queries need no search."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from ...models import Literal, Solution
from ...solvers import Built
from .oracle import Oracle


class SolutionCache:
    """A set of solutions is an int, with a bit for each of `solutions`."""

    def __init__(self, session: Built, oracle: Oracle, cells: int, first: int) -> None:
        self._session, self._oracle = session, oracle
        self._seen: set[bytes] = set()
        self.solutions: list[bytes] = []
        self.having: list[dict[int, int]] = [{} for _ in range(cells)]
        """For each cell and digit, the solutions that have it."""
        self.complete = self._search([], first)
        """Whether the puzzle has no others."""

    def agreeing(self, givens: Sequence[Literal]) -> int:
        among = (1 << len(self.solutions)) - 1
        for cell, digit, _ in givens:
            among &= self.having[cell].get(digit, 0)
        return among

    def lookup(self, givens: Sequence[Literal], enough: int) -> tuple[int, bool]:
        """The solutions that agree, and whether those are all. If not, there are `enough`."""
        among = self.agreeing(givens)
        if self.complete or among.bit_count() >= enough:
            return among, self.complete
        exhausted = self._search(givens, enough)
        return self.agreeing(givens), exhausted

    def other_solution(self, target: Sequence[int], cells: Sequence[int]) -> bytes | None:
        """Another solution that agrees with `target` in these cells."""
        self._oracle.budget.check()
        among, _ = self.lookup([Literal(cell, target[cell]) for cell in cells], 2)
        while among:
            last = among.bit_length() - 1
            if self.solutions[last] != bytes(target):
                return self.solutions[last]
            among ^= 1 << last
        return None

    def find_every_digit(self) -> None:
        """After this, `having` has every digit that a cell can take."""
        for cell, digits in enumerate(() if self.complete else self.having):
            while not self._search([~Literal(cell, digit) for digit in digits], 1):
                pass

    def _search(self, assume: Sequence[Literal], limit: int) -> bool:
        found = self._oracle.run(self._session, limit, assume)
        self.add(found)
        return len(found) < limit

    def add(self, solutions: Sequence[Solution]) -> None:
        new = [each for each in map(bytes, solutions) if each not in self._seen]
        if not new:
            return
        rows = b"".join(reversed(new))  # the last solution is the highest bit
        for cell, digits in enumerate(self.having):
            column = rows[cell :: len(self.having)]
            for digit in set(column):
                bits = int(column.translate(_only(digit)), 2) << len(self.solutions)
                digits[digit] = digits.get(digit, 0) | bits
        self._seen.update(new)
        self.solutions += new


@cache
def _only(digit: int) -> bytes:
    return b"0" * digit + b"1" + b"0" * (255 - digit)
