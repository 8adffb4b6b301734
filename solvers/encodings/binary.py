"""The binary (log) encoding: a wide variable as its least value plus a sum of bits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from ...models import (
    AllDifferent,
    Clause,
    Constraint,
    Linear,
    Literal,
    Model,
    ModelBuilder,
    Objective,
    Table,
)
from ...models.core.domains import WIDE
from ...models.core.search import Search

FEW_VALUES = 32
"""A domain of this size is always listed."""

Bits = Mapping[int, Sequence[int]]
"""For each variable that is in binary, the 0-1 variables of its bits, lowest first."""


class Binary(NamedTuple):
    model: Model
    """It has the same numbers for its variables, but one in `bits` has only its least value."""
    bits: Bits


def tightened(model: Model) -> Model:
    """The Model with the bounds of its larger domains narrowed by propagation."""
    if max(map(len, model.domains), default=0) <= FEW_VALUES:
        return model
    linears = [each for each in model.constraints if isinstance(each, Linear)]
    if (narrowed := Search(model.domains, linears).narrowed()) is None:
        domains = tuple(tuple(domain[:1]) for domain in model.domains)
        return model._with([Clause([])], domains=domains, globals=())
    domains = [
        old if len(old) <= FEW_VALUES else tuple(new) if len(new) <= WIDE else new
        for old, new in zip(model.domains, narrowed, strict=True)
    ]
    return model._with(model.constraints, domains=tuple(domains))


def in_binary(model: Model, eager: bool = False) -> Binary:
    """Put each range in binary; if `eager`, also each longer run of values that only sums use."""
    wide = {x for x, domain in enumerate(model.domains) if isinstance(domain, range)}
    if eager:
        listed = [c.scope for c in model.constraints if isinstance(c, AllDifferent | Table)]
        runs = (x for x, d in enumerate(model.domains) if FEW_VALUES < len(d) == d[-1] - d[0] + 1)
        wide |= set(runs).difference(*listed, *(each.scope for each in model.globals))
    if not wide:
        return Binary(model, {})
    if not all(wide.isdisjoint(each.scope) for each in model.globals):
        return in_binary(model.decomposed(), eager)
    return _Rewriter(model, wide).result()


class _Rewriter:
    def __init__(self, model: Model, wide: set[int]) -> None:
        self.model, self.builder = model, (builder := ModelBuilder(model.domains))
        self.bits: dict[int, list[int]] = {}
        self._equalities: dict[tuple[int, int], Literal] = {}
        # First, only Linears and Clauses may name a wide variable.
        for constraint in model.constraints:
            builder.label = constraint.label
            if wide.isdisjoint(constraint.scope) or isinstance(constraint, Linear | Clause):
                builder.add(constraint)
            elif isinstance(constraint, Table):
                builder.clause(builder.reify(constraint))
            else:
                for pair in combinations(constraint.variables, 2):
                    builder.clause(~builder.equal(*pair))
        stated, builder.constraints, builder.label = builder.constraints, [], ""
        for x in sorted(wide):
            most = len(model.domains[x]) - 1
            self.bits[x] = builder.variables(most.bit_length(), (0, 1))
            builder.domains[x] = (model.domains[x][0],)
            builder.linear(self._terms([(1, x)])[1:], at_most=most)
        builder.add(*[self._rewritten(each) for each in stated if isinstance(each, Constraint)])

    def result(self) -> Binary:
        base = [each for each in self.builder.constraints if isinstance(each, Constraint)]
        if goal := self.model.objective:
            goal = Objective(self._terms(goal.terms), offset=goal.offset, maximise=goal.maximise)
        model = self.model._with(base, domains=tuple(self.builder.domains), objective=goal)
        return Binary(model, self.bits)

    def _rewritten(self, constraint: Constraint) -> Constraint:
        match constraint:
            case Clause(literals, label=label):
                return Clause(list(map(self._literal, literals)), label=label)
            case Linear(terms, at_least=low, at_most=high, only_if=only_if, label=label):
                terms, only_if = self._terms(terms), list(map(self._literal, only_if))
                return Linear(terms, at_least=low, at_most=high, only_if=only_if, label=label)
            case _:
                return constraint

    def _terms(self, terms: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        bits = [(w << k, bit) for w, x in terms for k, bit in enumerate(self.bits.get(x, ()))]
        return [*terms, *bits]

    def _literal(self, literal: Literal) -> Literal:
        x, value, equal = literal
        if x not in self.bits:
            return literal
        if (x, value) not in self._equalities:
            domain, holds = self.model.domains[x], ~self.builder.true
            if value in domain:
                places = enumerate(self.bits[x])
                holds = self.builder.all_of(
                    Literal(bit, (value - domain[0]) >> k & 1) for k, bit in places
                )
            self._equalities[x, value] = holds
        return self._equalities[x, value] if equal else ~self._equalities[x, value]
