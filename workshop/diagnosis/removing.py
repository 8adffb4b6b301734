"""The fewest givens to remove so that a puzzle has a solution, and the givens that may be typos."""

from __future__ import annotations

from collections.abc import Iterator

from ...models import BaseSudoku, Literal, Solution
from ...solvers.backends.sat.session import SatSession
from .oracle import Oracle


def smallest_removals(puzzle: BaseSudoku, oracle: Oracle, found: list[list[Literal]]) -> None:
    """Put each smallest set in `found`; none if the rules alone cannot hold.

    The puzzle must have no solution. After a TimeoutError, `found` has the smallest so far.
    """
    from pysat.card import ITotalizer

    facts, budget = puzzle.cell_facts(), oracle.budget
    with SatSession(puzzle.with_cell_facts([]).model()) as session:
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


def corrections(puzzle: BaseSudoku, key: Solution | None, oracle: Oracle) -> Iterator[Literal]:
    """Each change of one given's digit that leaves one solution, which must be any `key`."""
    facts = puzzle.cell_facts()
    givens = [fact for fact in facts if fact.equal and not (key and fact.holds(key))]
    if not givens:
        return
    with oracle.session(puzzle.with_cell_facts([])) as session:
        for given in givens:
            cell, rest = given.variable, [fact for fact in facts if fact != given]
            tried, unique = [~given], list[Literal]()
            while others := oracle.run(session, 1, rest + tried):
                other = Literal(cell, others[0][cell])
                tried.append(~other)
                if len(oracle.run(session, 2, [*rest, other])) == 1:
                    unique.append(other)
            for other in sorted(unique):
                solutions = oracle.find(puzzle.with_cell_facts([*rest, other]), 2)
                if len(solutions) == 1 and key in (None, solutions[0]):
                    yield other
