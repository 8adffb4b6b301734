"""A forward checker of DRAT proofs. It only propagates: it never searches, and uses no engine."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Flaw(Exception):
    """Why a certificate does not hold, in words fit for the user."""


class Line(NamedTuple):
    """A clause of a DIMACS or DRAT file."""

    number: int
    deleted: bool
    literals: Sequence[int]


def check(
    clauses: Iterable[Sequence[int]], proof: Iterable[Line], tick: Callable[[], object]
) -> list[Line]:
    """The lines that it takes to refute the clauses, less the empty clause. Raises Flaw.

    `tick` is called for each line, and may raise to end the work.
    """
    known, needed, has_end = _Clauses(), list[Line](), False
    for clause in clauses:
        known.add(clause)
    for line in proof:
        tick()
        has_end |= not line.literals and not line.deleted
        if known.refuted:
            continue
        if line.deleted:
            known.delete(line.literals)
        elif known.implies(line.literals) or known.has_rat(line.literals):
            known.add(line.literals)
        else:
            raise Flaw(f"line {line.number} does not follow from the clauses before it")
        needed.append(line)
    if not has_end:
        raise Flaw("it ends before the empty clause")
    return needed


class _Clauses:
    """Between calls, `_true` is what unit propagation yields.

    Those literals stay, as if they were unit clauses, when a clause behind them is deleted. So it
    is in drat-trim, and solvers rely on it. A clause of two literals is kept as two implications;
    in a longer one, the first two are watched.
    """

    def __init__(self) -> None:
        self.refuted = False
        self._true: set[int] = set()
        self._implied: defaultdict[int, list[int]] = defaultdict(list)
        self._watches: defaultdict[int, list[list[int]]] = defaultdict(list)
        self._copies: defaultdict[frozenset[int], list[list[int]]] = defaultdict(list)

    def add(self, literals: Sequence[int]) -> None:
        if self.refuted or not self._true.isdisjoint(literals):
            return
        clause = [literal for literal in dict.fromkeys(literals) if -literal not in self._true]
        if len(clause) < 2:
            self._true.update(clause)
            self.refuted = not clause or self._conflicts(clause)
            return
        self._copies[frozenset(literals)].append(clause)
        for one, other in clause[:2], clause[1::-1]:
            if len(clause) == 2:
                self._implied[-one].append(other)
            else:
                self._watches[one].append(clause)

    def delete(self, literals: Sequence[int]) -> None:
        if copies := self._copies.pop(key := frozenset(literals), None):
            clause = copies.pop()
            for one, other in (clause, clause[::-1]) if len(clause) == 2 else ():
                self._implied[-one].remove(other)
            clause.clear()  # its watches are dropped when they are next met
            if copies:
                self._copies[key] = copies

    def implies(self, literals: Iterable[int]) -> bool:
        """RUP: whether making them all false leads to a conflict."""
        trail: list[int] = []
        try:
            for literal in literals:
                if literal in self._true:
                    return True
                if -literal not in self._true:
                    self._true.add(-literal)
                    trail.append(-literal)
            return self._conflicts(trail)
        finally:
            self._true.difference_update(trail)

    def has_rat(self, literals: Sequence[int]) -> bool:
        """For a clause that is not RUP: whether each resolvent on its first literal is."""
        # The resolvent with a unit clause is part of the clause itself, and so is not RUP either.
        if not literals or -literals[0] in self._true:
            return False
        rival = -literals[0]
        others = [clause for clause in self._copies if rival in clause]
        return all(self.implies([*literals, *(other - {rival})]) for other in others)

    def _conflicts(self, trail: list[int]) -> bool:
        """Propagate these true literals, adding what follows to `trail` and to `_true`."""
        true, implied, watches, done = self._true, self._implied, self._watches, 0
        for literal in trail:
            # All the implications go first: they are far cheaper, and often enough.
            while done < len(trail):
                for other in implied[trail[done]]:
                    if other not in true:
                        if -other in true:
                            return True
                        true.add(other)
                        trail.append(other)
                done += 1
            false = -literal
            waiting, kept = iter(watches[false]), list[list[int]]()
            watches[false] = kept
            for clause in waiting:
                if not clause:
                    continue
                other = clause[0]
                if other == false:
                    other = clause[0] = clause[1]
                    clause[1] = false
                if other in true:
                    kept.append(clause)
                    continue
                for index in range(2, len(clause)):
                    if -(spare := clause[index]) not in true:
                        clause[1], clause[index] = spare, false
                        watches[spare].append(clause)
                        break
                else:
                    kept.append(clause)
                    if -other in true:
                        kept += waiting
                        return True
                    true.add(other)
                    trail.append(other)
        return False
