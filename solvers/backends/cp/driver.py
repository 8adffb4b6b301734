"""Lays out the kernel's memory for one search, and calls the kernel until it has an answer."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import accumulate
from struct import pack_into
from typing import TYPE_CHECKING

from ....models import Solution
from ...encodings.optimising import loss_terms
from ...outcome import Budget, Stop, Stuck
from ...runner.limits import NoAnswer
from . import memory
from .memory import BITS, Engine
from .translation import Translation

if TYPE_CHECKING:
    from ...native.loader import Kernel

_WORK = 500_000
"""What the kernel does between looks at the clock: a few milliseconds."""
_PLAIN_WORK = 2_000
_MOST_NUMBERS = 2**25
_COUNTERS = {
    "nodes": memory.NODES,
    "conflicts": memory.CONFLICTS,
    "propagations": memory.PROPAGATIONS,
}


class Search:
    """One search of a translated Model."""

    def __init__(self, kernel: Kernel, translation: Translation, branching: int) -> None:
        self.kernel, self.translation, short = kernel, translation, translation.short
        model, masks, rules = translation.model, translation.masks, translation.rules
        size, words = len(masks), -(-short.peered // BITS)
        # The most that one node can put on the trail.
        reserve = 3 * (sum(map(int.bit_count, masks)) + 2 * masks.count(0) + 1)
        sizes = Engine(
            state=memory.STATE_SIZE,
            domains=3 * size,
            distinct=len(short.distinct),
            clauses=len(short.clauses),
            rules=len(rules) + short.room,
            shared=len(translation.shared),
            descending=size,
            weights=size,
            solution=size,
            saved=size,
            peers=short.peered * words,
            first_watch=size + 1,
            watches=2 * (len(rules) + short.watches),
            queues=2 * memory.KINDS,
            # A clause needs a place for each variable, and a matching two for each value.
            scratch=max(translation.scratch, size) + 2 * BITS,
            trail=2 * reserve,
        )
        starts = list(accumulate(sizes, initial=memory.PARTS + 1))
        if starts[-1] > _MOST_NUMBERS:
            reason = f"it would take {starts[-1] >> 17:,} MB; try --solver cpsat"
            raise NoAnswer(Stop.UNSUPPORTED, reason)
        self.at = at = Engine(*starts[:-1])
        self.memory = array("q", [0]) * starts[-1]
        self._write(0, starts)
        self._write(at.domains, masks)
        self._write(at.rules, rules)
        self.memory[at.distinct : at.clauses] = short.distinct
        self.memory[at.clauses : at.rules] = short.clauses
        self.memory[at.shared : at.descending] = translation.shared
        for x in range(size) if 0 in masks else ():
            if not masks[x]:
                self.memory[at.domains + size + x] = model.domains[x][0]
                self.memory[at.domains + 2 * size + x] = model.domains[x][-1]
        for weight, x in loss_terms(model) if model.objective else ():
            self.memory[at.descending + x] = weight < 0
        settings = {
            memory.VARIABLES: size,
            memory.DECISIONS: model.decisions,
            memory.RULES_END: len(rules),
            memory.PEERED: short.peered,
            memory.WORDS: words,
            memory.BRANCHING: branching,
            memory.GOAL: translation.goal,
            memory.TRAIL_LIMIT: reserve,
            memory.WIDTH: translation.width,
            memory.FEWEST: short.fewest,
            memory.MATCHES: short.matches,
            memory.CLAUSES_END: len(short.clauses),
        }
        for place, value in settings.items():
            self.memory[at.state + place] = value
        if kernel.prepare(self._pointer()):
            raise ValueError("a constraint names a variable that the Model does not have")

    def _write(self, start: int, numbers: Sequence[int]) -> None:
        pack_into(f"{len(numbers)}q", self.memory, 8 * start, *numbers)  # quicker than `array`

    def _pointer(self) -> object:
        return self.kernel.pointer(self.memory) if self.kernel.compiled else memoryview(self.memory)

    @property
    def count(self) -> int:
        return self.memory[self.at.state + memory.SOLUTIONS]

    def stats(self) -> dict[str, int]:
        return {name: self.memory[self.at.state + place] for name, place in _COUNTERS.items()}

    def values(self, size: int) -> Solution:
        """The first variables' values in the latest solution."""
        values, shift = (
            self.memory[self.at.solution : self.at.solution + size],
            self.translation.shift,
        )
        return tuple([value - shift for value in values] if shift else values)

    def bound_loss(self, at_most: int) -> None:
        """From now on, find only solutions with this loss or less."""
        rule = self.at.rules + self.translation.goal
        numbers = rule + memory.HEADER + self.memory[rule + memory.COUNT]
        weights = sum(int(weight) for weight, _ in loss_terms(self.translation.model))
        self.memory[numbers + memory.AT_MOST] = at_most + self.translation.shift * weights

    def reach(self, count: int, budget: Budget, conflicts: int) -> bool:
        """Search until there are `count` solutions, or no more. Raises TimeoutError, or Stuck."""
        work, state = _WORK if self.kernel.compiled else _PLAIN_WORK, self.at.state
        while True:
            budget.check()
            status = self.kernel.search(self._pointer(), work, conflicts, count)
            if status in (memory.SOLVED, memory.EXHAUSTED):
                return status == memory.SOLVED
            if status == memory.TRAIL_FULL:
                more = len(self.memory) - self.at.trail
                self.memory = self.memory + array("q", [0]) * more
                self.memory[memory.PARTS] += more
                self.memory[state + memory.TRAIL_LIMIT] += more
            elif status == memory.GAVE_UP:
                raise Stuck
