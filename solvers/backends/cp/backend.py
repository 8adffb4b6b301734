"""The `cp` backend's options, and how it answers each query."""

from __future__ import annotations

import typing
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from ....models import Clause, Minimisation, Model, Objective, Puzzle, Solution
from ....models.core.constraints import span
from ...encodings.bounding import Bounding
from ...encodings.optimising import Incumbent, Optimiser, loss_terms
from ...encodings.size_guard import build_guarded
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find, Outcome, Stop, Stuck
from .driver import Search
from .kernel import cp_kernel
from .memory import BY_SIZE, BY_WEIGHT, IN_ORDER, LARGEST
from .translation import Strength, Translation

if TYPE_CHECKING:
    from ...native.loader import Kernel

_BRANCHINGS = {"weighted": BY_WEIGHT, "mrv": BY_SIZE, "first": IN_ORDER}
_MOST_IMPROVEMENTS = 64
"""After so many in one search, the next search aims half-way to the bound."""


@cache
def _loader() -> ModuleType:
    from ...native import loader  # slow to import, and `import` itself is slow for each puzzle

    return loader


@dataclass(frozen=True)
class Cp(Solver):
    """Constraint propagation with search, compiled by Numba for this processor."""

    propagation: Strength = "strong"
    """`basic` has only forward checking for all-different, and only bounds for sums. `matching`
    is `strong`, and also keeps all-different arc consistent."""
    implied: bool = True
    """Whether to add implied sums, and the sets of values that cliques of tables allow."""
    branching: typing.Literal["weighted", "mrv", "first"] = "weighted"
    """The variable (or value of a house) with most conflicts for its size, the smallest domain, or
    the first."""
    conflicts: int | None = None
    """After so many it gives up, as `stuck`. Unlike a time limit, this is repeatable."""
    compiled: bool = True

    views = ("model", "objective", "bounded")

    def __post_init__(self) -> None:
        if self.conflicts is not None and self.conflicts < 1:
            raise ValueError("conflicts must be at least 1")

    def unavailable(self) -> str | None:
        return missing("numba", "numba")

    def _kernel(self) -> Kernel:
        return _loader().load_kernel(cp_kernel, self.compiled)

    def _is_ready(self) -> bool:
        """Whether it can start without waiting for the compiler."""
        return not self.unavailable() and _loader().is_compiled(cp_kernel)

    def _precompile(self) -> None:
        with suppress(ImportError):  # a worker will say why
            if not self.unavailable():
                self._kernel()

    def _versions(self) -> dict[str, str]:
        from importlib.metadata import version

        return {} if self.unavailable() else {"numba": version("numba")}

    def load(self) -> None:
        self.build(Model([(0, 1)])).run(Find(2), Budget())

    def build(self, puzzle: Puzzle) -> Built:
        self._kernel()  # so that no budget is spent on compiling
        if isinstance(puzzle, Minimisation):
            return Bounding(self, puzzle)
        return build_guarded(self._build, puzzle)

    def _build(self, puzzle: Puzzle) -> Built:
        model = puzzle.full_model()
        return _BranchAndBound(self, puzzle) if model.objective else _Enumeration(self, model)

    def _translate(self, model: Model) -> Translation:
        return Translation(model, self.propagation, self.implied)

    def _search(self, translation: Translation) -> Search:
        return Search(self._kernel(), translation, _BRANCHINGS[self.branching])


class _Enumeration(Built):
    def __init__(self, solver: Cp, model: Model) -> None:
        self.solver, self.model, self.translation = solver, model, solver._translate(model)

    def run(self, query: Find, budget: Budget) -> Outcome:
        solver, model, translation = self.solver, self.model, self.translation
        if query.assume:
            rules = [*model.constraints, *model.globals, *(Clause([x]) for x in query.assume)]
            translation = solver._translate(Model(model.domains, rules, decisions=model.decisions))
        limit, conflicts = min(query.limit or LARGEST, LARGEST), solver.conflicts or LARGEST
        search = solver._search(translation)
        kept: list[Solution] = []
        stop = Stop.LIMIT
        try:
            while search.count < limit:
                keeps = len(kept) < query.keep
                if not search.reach(search.count + 1 if keeps else limit, budget, conflicts):
                    stop = Stop.COMPLETE
                    break
                if keeps:
                    kept.append(search.values(model.decisions))
        except TimeoutError:
            stop = Stop.TIMEOUT
        except Stuck:
            stop = Stop.STUCK
        return Outcome(stop, kept, count=search.count, stats=search.stats())


class _BranchAndBound(Optimiser):
    def __init__(self, solver: Cp, puzzle: Puzzle) -> None:
        super().__init__(solver, puzzle)
        self.cp, self.translation = solver, solver._translate(self.model)

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        model, loss, spent = self.model, Objective(loss_terms(self.model)), Counter[str]()
        floor, target = span(loss.terms, model.domains)
        while floor <= target:
            best.floor = floor
            search = self.cp._search(self.translation)
            conflicts = (self.cp.conflicts or LARGEST) - spent["conflicts"]
            try:
                for count in range(1, _MOST_IMPROVEMENTS + 1):
                    search.bound_loss(target)
                    if not search.reach(count, budget, conflicts):
                        floor = target + 1
                        break
                    values = search.values(len(model.domains))
                    best.offer(values[: model.decisions], loss.value(values))
                    target = loss.value(values) - 1
            except Stuck:
                return Stop.STUCK
            finally:
                spent.update(search.stats())
                best.stats.update(spent)
            if best.loss is None:
                break
            target = (floor + best.loss - 1) // 2
        return Stop.COMPLETE
