"""One of python-sat's engines, made to keep to a Budget.

It checks the clock between slices of conflicts. Kissat and Lingeling cannot be interrupted.
If the formula leaves out a lazy constraint, it adds cuts until an assignment obeys that too.
"""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from ...choices import note_choice
from ...encodings.cnf import Cnf, pairs
from ...outcome import Budget, Stuck

NATIVE_AT_MOST_ONE = ("auto", "gluecard4")
"""The engines that take an at-most-one constraint with no encoding."""

_FIRST_CONFLICTS, _FEWEST_CONFLICTS = 2000, 100
_BEFORE_IMPLIED_SUMS = 300
"""They take about as long to encode as so many conflicts do, and most puzzles need fewer."""
# To exhaust a large grid, CaDiCaL does best as version 1.5.3 in its stable mode: never restarting,
# always placing a digit when it decides, and keeping few of the long clauses that it learns.
_EXHAUSTIVE = {
    **dict.fromkeys(["stabilizeonly", "forcephase", "shrink"], 1),
    **dict.fromkeys(["reluctant", "rephase", "walk", "target"], 0),
    **dict.fromkeys(["vivify", "chrono", "eagersubsume"], 0),
    **{"reduceint": 10, "reducetarget": 95, "reducetier2glue": 2},
}
_EXHAUSTIBLE = 5000
"""With more Booleans a search cannot be exhausted, and the defaults find a solution sooner."""


class SatEngine:
    """The engine "auto" starts as Gluecard, and changes to CaDiCaL if a search proves long."""

    gives_up = False
    """Whether it raises Stuck where it would change."""

    def __init__(self, name: str, cnf: Cnf) -> None:
        self._asked, self._cnf = name, cnf
        self._solves_once = name.startswith("kissat")
        self._engine: Any = None
        self.reset()

    def reset(self) -> None:
        """Load the formula afresh, without the clauses that were added or learned."""
        self.close()
        self._added, self._earlier = list[Sequence[int]](), Counter[str]()
        self._may_change = self._asked == "auto"
        self._name = "gluecard4" if self._may_change else self._asked
        self._engine = self._load()

    def _load(self, options: dict[str, int] | None = None) -> Any:
        from pysat import solvers

        if self._asked == "auto":
            note_choice("engine", self._name)
        engine: Any = solvers.Solver(name=self._name)
        if options:
            engine.configure(options)
        if self._name in NATIVE_AT_MOST_ONE:
            # Through the Python wrapper, loading takes longer than the search of a 9×9.
            native, handle = solvers.pysolvers, repeat(engine.solver.gluecard)
            clauses, groups = self._cnf.clauses_and_groups()
            deque(map(native.gluecard41_add_cl, handle, clauses), 0)
            deque(map(native.gluecard41_add_am, handle, groups, repeat(1)), 0)
        else:
            engine.append_formula(iter(self._cnf))
            engine.append_formula(dict.fromkeys(pairs(self._cnf.at_most_ones)))
        engine.append_formula(self._added)
        return engine

    def add(self, clause: Sequence[int]) -> None:
        if self._may_change or self._solves_once:
            self._added.append(clause)
        if self._engine:
            self._engine.add_clause(clause)

    def solve(self, budget: Budget, assumed: Sequence[int] = ()) -> list[int] | None:
        """An assignment, or None if there is none. Raises TimeoutError."""
        while (assignment := self._search(budget, assumed)) is not None:
            # An engine leaves out the last Booleans if no clause has them.
            assignment += range(-len(assignment) - 1, -self._cnf.booleans.count - 1, -1)
            if not (cuts := self._cnf.cuts(assignment)):
                return assignment
            self._earlier["cuts"] += len(cuts)
            for cut in cuts:
                self.add(cut)
            budget.check()
        return None

    def _search(self, budget: Budget, assumed: Sequence[int]) -> list[int] | None:
        if self._solves_once:
            engine, self._engine = self._engine or self._load(), None
            with engine:
                engine.append_formula([literal] for literal in assumed)
                return engine.get_model() if engine.solve() else None
        found = self._engine.solve(assumed) if self._name == "lingeling" else None
        if self._cnf.may_imply_sums:
            budget.check()
            self._engine.conf_budget(_BEFORE_IMPLIED_SUMS)
            found = self._engine.solve_limited(assumed, expect_interrupt=True)
            if found is None and self._cnf.add_implied_sums():
                self._reload()
        conflicts = _FIRST_CONFLICTS
        while found is None:
            budget.check()
            start = time.perf_counter()
            self._engine.conf_budget(conflicts)
            found = self._engine.solve_limited(assumed, expect_interrupt=True)
            # The clock shortens only the last slices, so a search with time to spare is repeatable.
            affordable = conflicts * budget.remaining() / (time.perf_counter() - start) / 3
            conflicts = max(int(min(4 * conflicts, affordable, 10**8)), _FEWEST_CONFLICTS)
            if found is None and self._may_change:
                if self.gives_up:
                    raise Stuck
                self._change_to_cadical()
        return self._engine.get_model() if found else None

    def _change_to_cadical(self) -> None:
        exhaustive = self._cnf.booleans.count < _EXHAUSTIBLE
        self._name, self._may_change = "cadical153" if exhaustive else "cadical195", False
        self._reload(_EXHAUSTIVE if exhaustive else None)

    def _reload(self, options: dict[str, int] | None = None) -> None:
        self._earlier.update(self._engine.accum_stats())
        self.close()
        self._engine = self._load(options)

    def core(self) -> list[int] | None:
        """After an unsatisfiable `solve`, the assumptions that it rests on."""
        return self._engine.get_core()

    def counters(self) -> dict[str, int]:
        now = {} if self._solves_once else self._engine.accum_stats()
        return {name: now.get(name, 0) + self._earlier[name] for name in [*now, *self._earlier]}

    def close(self) -> None:
        if self._engine:
            self._engine.delete()
