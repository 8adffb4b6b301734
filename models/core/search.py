"""A plain search with bounds propagation. It finds a solution's auxiliary values for the checker.

Propagation only saves time: an assignment is returned only if each constraint's `holds` agrees.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from .constraints import (
    AllDifferent,
    Clause,
    Constraint,
    Domain,
    Global,
    Linear,
    Literal,
    Objective,
    Table,
    span,
)

_Changes = Iterator[tuple[int, Domain]]
"""Variables, each with a part of its domain. An empty part is a contradiction."""


class Search:
    """Depth-first search that halves a domain at each node. `visit` is called at each step."""

    def __init__(
        self,
        domains: Sequence[Domain],
        constraints: Iterable[Constraint | Global],
        visit: Callable[[], None] = lambda: None,
        smallest_first: bool = False,
    ) -> None:
        self._domains, self._visit, self._smallest_first = domains, visit, smallest_first
        self._constraints = list(constraints)
        self._watching: list[list[int]] = [[] for _ in domains]
        for number, constraint in enumerate(self._constraints):
            for variable in set(constraint.scope):
                self._watching[variable].append(number)
        self._high_first: set[int] = set()
        self._bound: list[int] = []
        self.nodes = 0
        self.culprit: Constraint | Global | None = None
        """The constraint that failed last."""

    def assignments(self, decisions: int) -> Iterator[list[int]]:
        """One full assignment for each solution, which is the first `decisions` variables."""
        everything = range(len(self._constraints))
        stack: list[tuple[list[Domain], Iterable[int], bool]] = []
        if all(self._domains):
            stack.append((list(self._domains), everything, False))
        while stack:
            domains, woken, _ = stack.pop()
            if not self._propagate(domains, [*woken, *self._bound]):
                continue
            free = [x for x, domain in enumerate(domains) if len(domain) > 1]
            if not free:
                values = [domain[0] for domain in domains]
                if all(constraint.holds(values) for constraint in self._constraints):
                    yield values
                    while stack and stack[-1][2]:  # other auxiliary values for this solution
                        stack.pop()
                continue
            variable = free[0]
            if self._smallest_first:
                variable = min(free, key=lambda x: (x >= decisions, len(domains[x])))
            self.nodes += 1
            domain = domains[variable]
            halves = [domain[len(domain) // 2 :], domain[: len(domain) // 2]]
            for half in halves[:: -1 if variable in self._high_first else 1]:
                child = domains.copy()
                child[variable] = half
                stack.append((child, self._watching[variable], variable >= decisions))

    def improvements(self, objective: Objective) -> Iterator[list[int]]:
        """Branch and bound: each assignment is better than the one before, and the last is best."""
        self._high_first = {x for w, x in objective.terms if (w > 0) == objective.maximise}
        self._bound = [number := len(self._constraints)]
        self._constraints.append(Linear([]))
        for variable in set(objective.scope):
            self._watching[variable].append(number)
        for values in self.assignments(len(self._domains)):
            yield values
            self._constraints[number] = objective._better_than(objective.value(values))

    def narrowed(self) -> list[Domain] | None:
        """The domains after a few rounds of propagation, or None if there is no solution."""
        domains, everything = list(self._domains), range(len(self._constraints))
        return domains if all(domains) and self._propagate(domains, everything, 20) else None

    def _propagate(self, domains: list[Domain], woken: Iterable[int], rounds: int = 10**4) -> bool:
        queue = dict.fromkeys(woken)
        while queue and (rounds := rounds - 1):
            self._visit()
            batch, queue = queue, {}
            for number in batch:
                for variable, domain in _narrow(self._constraints[number], domains):
                    if not domain:
                        self.culprit = self._constraints[number]
                        return False
                    if len(domain) < len(domains[variable]):
                        domains[variable] = domain
                        queue.update(dict.fromkeys(self._watching[variable]))
        return True


def restricted(domain: Domain, literal: Literal) -> Domain:
    """The values for which the literal holds. A range cannot have a hole, and keeps that value."""
    if literal.value not in domain:
        return () if literal.equal else domain
    if literal.equal:
        return (literal.value,)
    at = bisect_left(domain, literal.value)
    if isinstance(domain, range):
        return domain[1:] if at == 0 else domain[:-1] if at == len(domain) - 1 else domain
    return domain[:at] + domain[at + 1 :]


def _narrow(constraint: Constraint | Global, domains: list[Domain]) -> _Changes:
    match constraint:
        case Clause(literals):
            yield from _some(literals, domains)
        case Linear():
            yield from _linear(constraint, domains)
        case AllDifferent(variables):
            for x, value in [(x, domains[x][0]) for x in variables if len(domains[x]) == 1]:
                for y in variables:
                    if y != x and value in domains[y]:
                        yield y, restricted(domains[y], Literal(y, value, False))
        case Table(variables, rows):
            columns = [domains[x] for x in variables]
            rows = [row for row in rows if all(v in d for v, d in zip(row, columns, strict=True))]
            for index, x in enumerate(variables):
                yield x, tuple(sorted(v for v in {row[index] for row in rows} if v in domains[x]))
        case _:
            if not constraint.may_hold(domains):
                yield 0, ()


def _some(literals: Sequence[Literal], domains: list[Domain]) -> _Changes:
    possible = [literal for literal in literals if literal.may_hold(domains)]
    if not possible:
        yield 0, ()
    elif len(possible) == 1:
        yield possible[0].variable, restricted(domains[possible[0].variable], possible[0])


def _linear(linear: Linear, domains: list[Domain]) -> _Changes:
    least, most = span(linear.terms, domains)
    # How far the sum may rise above its least, and fall below its most.
    rise = most - least if linear.at_most is None else linear.at_most - least
    fall = most - least if linear.at_least is None else most - linear.at_least
    escapes = [~literal for literal in linear.only_if]
    if rise < 0 or fall < 0:
        yield from _some(escapes, domains)
    elif not any(literal.may_hold(domains) for literal in escapes):
        for weight, x, before in [(w, x, domains[x]) for w, x in linear.terms if w]:
            up, down = (rise, fall) if weight > 0 else (fall, rise)
            low, high = before[-1] - down // abs(weight), before[0] + up // abs(weight)
            if low > before[0] or high < before[-1]:
                now = domains[x]
                yield x, now[bisect_left(now, low) : bisect_right(now, high)]
