"""The `backtrack` backend, a naive baseline: try a value, check it, and undo it at a dead end."""

from __future__ import annotations

import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...models import AllDifferent, Constraint, Minimisation, Model, PathPuzzle, Puzzle
from ..encodings.bitmasks import BitmaskCodec
from ..encodings.bounding import Bounding
from ..encodings.simplify import apply_givens, restrict
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome
from .paths import DepthFirst


@dataclass(frozen=True)
class Backtrack(Solver):
    """Naive backtracking: the first empty cell, the lowest digit, no inference."""

    order: typing.Literal["first", "mrv"] = "first"

    views = ("model", "bounded", "path")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if isinstance(puzzle, PathPuzzle) and puzzle.has_cost:
            return "a path here can go on for ever; idastar is backtracking with a bound"
        if isinstance(puzzle, PathPuzzle) and query.assume:
            return "it takes no assumptions on a path"
        return None

    def build(self, puzzle: Puzzle) -> Built:
        if isinstance(puzzle, Minimisation):
            return Bounding(self, puzzle)
        if isinstance(puzzle, PathPuzzle):
            return DepthFirst(puzzle)
        return _Backtracker(puzzle.model(), mrv=self.order == "mrv")


class _Backtracker(Built):
    def __init__(self, model: Model, mrv: bool) -> None:
        self.mrv = mrv
        self.decisions = model.decisions
        self.domains, self.constraints = apply_givens(model)
        self.codec = BitmaskCodec(self.domains)
        # For each variable: its AllDifferents, by number, and its other constraints.
        self.houses: list[list[int]] = [[] for _ in self.domains]
        self.others: list[list[Constraint]] = [[] for _ in self.domains]
        for number, constraint in enumerate(self.constraints):
            for variable in set(constraint.scope):
                if isinstance(constraint, AllDifferent):
                    self.houses[variable].append(number)
                else:
                    self.others[variable].append(constraint)

    def run(self, query: Find, budget: Budget) -> Outcome:
        stats = {"nodes": 0}
        allowed = self.codec.masks(restrict(self.domains, query.assume))
        return Outcome.collect(self._search(allowed, budget, stats), query, budget, stats)

    def _search(
        self, allowed: list[int], budget: Budget, stats: dict[str, int]
    ) -> Iterator[Sequence[int]]:
        if not all(allowed) or not all(c.holds(()) for c in self.constraints if not c.scope):
            return
        houses, others, value_of = self.houses, self.others, self.codec.values
        used = [0] * len(self.constraints)  # the digits placed in each house
        placed = [0] * len(allowed)  # each variable's digit, as a bit
        values = [0] * len(allowed)

        def legal(variable: int) -> int:
            mask = allowed[variable]
            for house in houses[variable]:
                mask &= ~used[house]
            return mask

        def breaks(constraint: Constraint) -> bool:
            return all(placed[x] for x in constraint.scope) and not constraint.holds(values)

        # Givens go first, so that a clash ends the search at once. Auxiliary variables go last,
        # so that one completion of them is enough for a solution.
        givens = [x for x, mask in enumerate(allowed) if mask.bit_count() == 1]
        order = givens + [x for x, mask in enumerate(allowed) if mask.bit_count() > 1]
        decided = len(givens) + sum(x < self.decisions for x in order[len(givens) :])
        untried: list[int] = []  # for each depth, the digits still to try
        while True:
            depth = len(untried)
            if depth == len(order):
                yield values[: self.decisions]
                untried[decided:] = [0] * (depth - decided)
            else:
                if self.mrv and depth >= len(givens):
                    rest = order[depth : decided if depth < decided else None]
                    counts = [legal(variable).bit_count() for variable in rest]
                    order.insert(depth, order.pop(depth + counts.index(min(counts))))
                untried.append(legal(order[depth]))

            # Move the deepest variable on to its next digit, backing up past any that have none.
            while untried:
                variable, digits = order[len(untried) - 1], untried[-1]
                bit = digits & -digits
                if change := placed[variable] ^ bit:
                    for house in houses[variable]:
                        used[house] ^= change
                    placed[variable] = bit
                if not bit:
                    untried.pop()
                    continue
                untried[-1] = digits ^ bit
                values[variable] = value_of[bit.bit_length() - 1]
                if len(untried) > len(givens):
                    stats["nodes"] += 1
                    budget.check()
                if not others[variable] or not any(map(breaks, others[variable])):
                    break
            else:
                return
