"""The fewest givens to remove so that a puzzle has a solution."""

from __future__ import annotations

from ...models import BaseSudoku, Literal
from ...solvers.backends.sat.session import SatSession
from .oracle import Oracle


def smallest_removals(puzzle: BaseSudoku, oracle: Oracle, found: list[list[Literal]]) -> None:
    """Put each smallest set in `found`; none if the rules alone cannot hold.

    The puzzle must have no solution. After a TimeoutError, `found` has the smallest so far.
    """
    from pysat.card import ITotalizer

    facts, budget = puzzle._cell_facts(), oracle.budget
    with SatSession(puzzle._with_cell_facts([]).model()) as session:
        booleans, engine = session.cnf.booleans, session.engine

        def broken_by(assignment: list[int]) -> list[Literal]:
            solution = session.decode(assignment)
            return [fact for fact in facts if not fact.holds(solution)]

        kept = facts
        while core := session.core(kept, budget):
            kept = [fact for fact in kept if fact != core[-1]]
        if not (assignment := engine.solve(budget, list(map(booleans.of, kept)))):
            return
        found.append(broken_by(assignment))
        dropped = [-booleans.of(fact) for fact in facts]
        with ITotalizer(dropped, len(found[0]), booleans.count) as counter:
            for clause in counter.cnf.clauses:
                engine.add(clause)
            more_than = list(counter.rhs)

        def at_most(count: int) -> list[int] | None:
            return engine.solve(budget, [-each for each in more_than[count : count + 1]])

        while len(found[0]) > 1 and (assignment := at_most(len(found[0]) - 1)):
            found[0] = broken_by(assignment)
        while True:
            engine.add(list(map(booleans.of, found[-1])))
            if not (assignment := at_most(len(found[0]))):
                return
            found.append(broken_by(assignment))
