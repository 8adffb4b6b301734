"""The `backtrack` backend, a naive baseline: try a value, check it, and undo it at a dead end.

That would never end on a Model with auxiliary variables, global constraints, a wide domain or an
objective. There it also propagates bounds, halves domains, and uses branch and bound.
"""

from __future__ import annotations

import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...models import (
    AllDifferent,
    Clause,
    Constraint,
    Minimisation,
    Model,
    Objective,
    PathPuzzle,
    Puzzle,
)
from ...models.core.search import Search
from ..encodings.bitmasks import BitmaskCodec
from ..encodings.bounding import Bounding
from ..encodings.optimising import Incumbent, Optimiser, loss_terms
from ..encodings.simplify import apply_givens, restrict
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome, Stop
from .paths import DepthFirst


@dataclass(frozen=True)
class Backtrack(Solver):
    """Naive backtracking: the first empty cell, the lowest digit, no inference."""

    order: typing.Literal["first", "mrv"] = "first"

    views = ("model", "objective", "bounded", "path")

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
        model, mrv = puzzle.full_model()._without_arrays(), self.order == "mrv"
        if model.objective:
            return _BranchAndBound(self, puzzle, mrv)
        is_wide = any(isinstance(domain, range) for domain in model.domains)
        if is_wide or model.globals or model.decisions < len(model.domains):
            return _Propagating(model, mrv)
        return _Backtracker(model, mrv)


@dataclass
class _Propagating(Built):
    model: Model
    mrv: bool

    def run(self, query: Find, budget: Budget) -> Outcome:
        model = self.model
        rules = [*model.constraints, *model.globals, *(Clause([each]) for each in query.assume)]
        search = Search(model.domains, rules, budget.check, self.mrv)
        found = (values[: model.decisions] for values in search.assignments(model.decisions))
        return replace(Outcome.collect(found, query, budget), stats={"nodes": search.nodes})


class _BranchAndBound(Optimiser):
    def __init__(self, solver: Solver, puzzle: Puzzle, mrv: bool) -> None:
        super().__init__(solver, puzzle)
        self.mrv = mrv

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        model, loss = self.model, Objective(loss_terms(self.model))
        search = Search(model.domains, [*model.constraints, *model.globals], budget.check, self.mrv)
        try:
            for values in search.improvements(loss):
                best.offer(values[: model.decisions], loss.value(values))
        finally:
            best.stats["nodes"] = search.nodes
        return Stop.COMPLETE


class _Backtracker(Built):
    def __init__(self, model: Model, mrv: bool) -> None:
        self.mrv = mrv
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

        # Givens go first, so that a clash ends the search at once.
        givens = [x for x, mask in enumerate(allowed) if mask.bit_count() == 1]
        order = givens + [x for x, mask in enumerate(allowed) if mask.bit_count() > 1]
        untried: list[int] = []  # for each depth, the digits still to try
        while True:
            depth = len(untried)
            if depth == len(order):
                yield values.copy()
            else:
                if self.mrv and depth >= len(givens):
                    counts = [legal(variable).bit_count() for variable in order[depth:]]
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
