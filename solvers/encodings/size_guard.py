"""Keeps a backend from building an encoding that is too large for memory, or for its numbers."""

from __future__ import annotations

import gc
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass

from ...models import Linear, Model, Product, Puzzle
from ...models.core.puzzle import LargeModel
from ..defaults import specialist
from ..interface import Built
from ..outcome import Budget, Find, Outcome, Stop
from ..runner.limits import NoAnswer

MOST_CLAUSES = 4_000_000
"""About 1 GB, by the time that an engine holds them too."""
_FEW_CLAUSES = 200_000
LARGEST_INT32 = 2**31 - 2


def refuse_if_large(clauses: float) -> None:
    """Raise NoAnswer if an encoding of about this many clauses, or their like, is too large."""
    if clauses > MOST_CLAUSES:
        reason = f"its encoding would take about {clauses / 1e6:.0f} million clauses"
        raise NoAnswer(Stop.UNSUPPORTED, f"{reason}; try --solver cpsat")


def _magnitudes(model: Model) -> list[int]:
    return [max(-domain[0], domain[-1]) if domain else 0 for domain in model.domains]


def largest_value(model: Model) -> int:
    """The greatest magnitude that a variable can have."""
    return max(_magnitudes(model), default=0)


def largest_result(model: Model) -> int:
    """The greatest magnitude that an engine may meet in a value, a sum or a product."""
    sizes = _magnitudes(model)
    results = [sizes[c.left] * sizes[c.right] for c in model.globals if isinstance(c, Product)]
    for rule in [*model.constraints, Linear(model.objective.terms if model.objective else [])]:
        if isinstance(rule, Linear):
            bound = max(abs(rule.at_least or 0), abs(rule.at_most or 0))
            results.append(bound + sum(abs(w) * max(sizes[x], 1) for w, x in rule.terms))
    return max([*sizes, *results])


def build_guarded(build: Callable[[Puzzle], Built], puzzle: Puzzle) -> Built:
    if isinstance(puzzle, LargeModel) and puzzle._estimated_clauses() > _FEW_CLAUSES:
        return _Guarded(build, puzzle)
    with collector_paused():
        return build(puzzle)


@contextmanager
def collector_paused() -> Generator[None]:
    """An encoding makes many objects and no cycles; looking for some takes a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass
class _Guarded(Built):
    """Encodes only when it is run, and first tries whether a smaller puzzle meets the query."""

    build: Callable[[Puzzle], Built]
    puzzle: LargeModel

    def run(self, query: Find, budget: Budget) -> Outcome:
        if self.puzzle.obstacle():
            return Outcome(Stop.COMPLETE)
        if not query.assume and (smaller := self.puzzle._restriction()):
            outcome = self._ask(smaller, query, budget)
            if not outcome.complete:
                return outcome
        return self._ask(self.puzzle, query, budget)

    def _ask(self, puzzle: LargeModel, query: Find, budget: Budget) -> Outcome:
        if (clauses := puzzle._estimated_clauses()) > MOST_CLAUSES:
            reason = f"it would take about {clauses / 1e6:.0f} million clauses"
            advice = f"; try --solver {name}" if (name := specialist(puzzle)) else ""
            return Outcome(Stop.UNSUPPORTED, message=reason + advice)
        with self.build(puzzle) as built:
            return built.run(query, budget)
