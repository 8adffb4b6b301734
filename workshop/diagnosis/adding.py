"""The fewest givens to add to a puzzle that has a solution, so that it has just one."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, combinations
from random import Random

from ...models import Literal, Solution
from ...solvers import Budget
from .solution_cache import SolutionCache

Group = tuple[int, ...]
"""Blank cells that a symmetry fills together."""

_TRIES = 4
_CHECKPOINT_S = 0.05
# About how many choices of digits can be tried in the time that one solution's own search takes.
_CHOICES_PER_TARGET = 3000


class Adder:
    """`forced` cells must be filled, and `groups` may be. Each repair found goes to `offer`."""

    def __init__(
        self,
        cache: SolutionCache,
        forced: Group,
        groups: Sequence[Group],
        key: Solution | None,
        offer: Callable[[list[Literal]], object],
        budget: Budget,
        sample: int,
    ) -> None:
        self._cache, self._forced, self._groups, self._key = cache, forced, list(groups), key
        self._offer, self._budget, self._sample = offer, budget, sample
        self._random = Random(0)
        self._unavoidable: dict[bytes, list[int]] = {}
        self._ranked = False
        if cache.complete:
            self._rank_groups()

    def _rank_groups(self) -> None:
        """Keep the groups that vary, with those that vary most first."""
        if not self._ranked:
            self._cache.find_every_digit()
            spread = {g: max(len(self._cache.having[c]) for c in g) for g in self._groups}
            self._groups = sorted((g for g in spread if spread[g] > 1), key=lambda g: -spread[g])
            self._ranked = True

    def _cells(self, groups: Iterable[Group]) -> list[int]:
        return list(chain(self._forced, *groups))

    def _givens(self, target: Sequence[int], groups: Iterable[Group]) -> list[Literal]:
        return [Literal(cell, target[cell]) for cell in self._cells(groups)]

    def start(self) -> None:
        """Fill the grid, then drop needless givens, so as to have a repair at any time."""
        self._minimise(self._key or self._cache.solutions[0], self._groups)

    def _minimise(self, target: Sequence[int], groups: Sequence[Group]) -> list[Literal]:
        kept, due = list(groups), time.perf_counter() + _CHECKPOINT_S
        for group in self._random.sample(kept, len(kept)):
            rest = [each for each in kept if each != group]
            if not self._cache.other_solution(target, self._cells(rest)):
                kept = rest
            if (now := time.perf_counter()) > due:
                self._offer(self._givens(target, kept))
                later = time.perf_counter()
                due = later + max(_CHECKPOINT_S, 2 * (later - now))
        self._offer(givens := self._givens(target, kept))
        return givens

    def greedy(self) -> list[list[Literal]]:
        """Repairs made by adding whatever leaves the fewest solutions. They prove no minimum."""
        self._rank_groups()
        repairs: list[list[Literal]] = []
        for attempt in range(_TRIES):
            chosen: list[Group] = []
            among, _ = self._cache.lookup([], self._sample)
            givens, _ = self._rarest(self._forced, among)
            while (among := self._cache.lookup(givens, self._sample)[0]) & (among - 1):
                self._budget.check()
                options: list[tuple[float, Group, list[Literal]]] = []
                for group in self._groups:
                    more, left = self._rarest(group, among)
                    gain = math.log(among.bit_count() / left) / len(group)
                    options.append((gain * (1 + attempt * self._random.random() / 4), group, more))
                _, group, more = max(options)
                chosen.append(group)
                givens += more
            repairs.append(self._minimise(self._cache.solutions[among.bit_length() - 1], chosen))
        return sorted(repairs, key=len)

    def swap(self, givens: list[Literal]) -> None:
        """Swap two groups of a repair for one, for as long as that gives another repair."""
        if self._key or any(len(group) > 2 for group in self._groups):
            return  # a swap may change the solution, and a large group has too many fillings
        cells = {given.variable for given in givens}
        for one, other in combinations([g for g in self._groups if g[0] in cells], 2):
            rest = [given for given in givens if given.variable not in one + other]
            room = max(len(one), len(other))
            found = self._extend(rest, (), 0, room, *self._cache.lookup(rest, self._sample))
            if found is not None:
                self._offer(fewer := list(dict.fromkeys(found)))
                return self.swap(fewer)

    def _rarest(self, cells: Group, among: int) -> tuple[list[Literal], int]:
        givens: list[Literal] = []
        for cell in cells:
            having = self._cache.having[cell]
            counts = [((among & bits).bit_count(), digit) for digit, bits in having.items()]
            digit = self._key[cell] if self._key else min(each for each in counts if each[0])[1]
            givens.append(Literal(cell, digit))
            among &= having[digit]
        return givens, among.bit_count()

    def within(self, most: int) -> list[Literal] | None:
        """A repair of at most that many givens, or None if there is none."""
        self._rank_groups()
        cache, room = self._cache, most - len(self._forced)
        if room < 0:
            return None
        if self._key:
            return self._toward(bytes(self._key), room)
        digits = sum(len(cache.having[cell]) for group in self._groups for cell in group)
        choices = math.comb(digits, min(room, digits // 2))
        if cache.complete and len(cache.solutions) * _CHOICES_PER_TARGET < choices:
            found = (self._toward(target, room) for target in cache.solutions)
            return next((each for each in found if each is not None), None)
        return self._extend([], self._forced, 0, room, *cache.lookup([], 2))

    def _toward(self, target: bytes, room: int) -> list[Literal] | None:
        """A repair that leaves only `target`, as a hitting set of its unavoidable sets."""
        sets, groups = self._unavoidable.setdefault(target, []), self._groups
        costs = list(map(len, groups))

        def differences(fixed: int) -> int:
            cells = self._cells(g for n, g in enumerate(groups) if fixed >> n & 1)
            other_solution = self._cache.other_solution(target, cells) or target
            return sum(
                1 << n
                for n, g in enumerate(groups)
                if any(other_solution[c] != target[c] for c in g)
            )

        while (chosen := _hitting_set(sets, costs, room, self._budget)) is not None:
            if not (missed := differences(chosen)):
                return self._givens(target, (groups[n] for n in _members(chosen)))
            for member in _members(missed):  # the smaller a set, the more it rules out
                if missed >> member & 1:
                    missed = differences(~missed | 1 << member) or missed
            sets.append(missed)
        return None

    def _extend(
        self, givens: list[Literal], cells: Group, first: int, room: int, among: int, whole: bool
    ) -> list[Literal] | None:
        """Try every digit in `cells`, and then every choice among the groups from `first` on.

        `among` has solutions that agree with `givens`: all of them if `whole`, or else several.
        """
        if not cells:
            if not among & (among - 1):
                return givens
            self._budget.check()
            for index in range(first, len(self._groups) if room else 0):
                group = self._groups[index]
                if (left := room - len(group)) >= 0 and (
                    found := self._extend(givens, group, index + 1, left, among, whole)
                ):
                    return found
            return None
        cell, rest = cells[0], cells[1:]
        is_last = not rest and not room
        for digit, having in self._cache.having[cell].items():
            fewer, all_known = among & having, whole
            if (whole and not fewer) or (is_last and fewer.bit_count() > 1):
                continue
            more = [*givens, Literal(cell, digit)]
            if not whole:
                fewer, all_known = self._cache.lookup(more, 2 if is_last else self._sample)
            if fewer and (found := self._extend(more, rest, first, room, fewer, all_known)):
                return found
        return None


def _members(bits: int) -> list[int]:
    return [n for n in range(bits.bit_length()) if bits >> n & 1]


def _hitting_set(
    sets: Sequence[int], costs: Sequence[int], room: int, budget: Budget
) -> int | None:
    """A member of each bit set, for a total cost within `room`; or None. Costs are at least 1."""
    if not sets:
        return 0
    budget.check()
    sets = sorted(sets, key=int.bit_count)
    taken = apart = 0
    for each in sets:
        if not each & taken:
            taken, apart = taken | each, apart + 1
    if apart > room:  # sets with nothing in common need a member each
        return None
    tried = 0
    for member in _members(sets[0]):
        bit = 1 << member
        if costs[member] <= room:
            left = [each & ~tried for each in sets if not each & bit]
            if (rest := _hitting_set(left, costs, room - costs[member], budget)) is not None:
                return rest | bit
        tried |= bit
    return None
