"""Rewrites a Model so that variables too wide for a mask stand only in the terms of sums.

The kernel knows such a variable by its bounds alone.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from itertools import pairwise

from ....models import (
    AllDifferent,
    Clause,
    Connected,
    Linear,
    Literal,
    Model,
    ModelBuilder,
    Regular,
    Table,
)
from ....models.core.constraints import Constraint, Domain, Global
from ...outcome import Stop
from ...runner.limits import NoAnswer
from .memory import BITS

_MOST_PARTS = 20_000
"""How many pairs, cells of tables and gaps in domains may be spelt out."""


def is_wide(domain: Domain) -> bool:
    return domain[0] < 0 or domain[-1] >= BITS


def with_wide_only_in_sums(model: Model) -> Model:
    """A Model with the same solutions. Its only globals must be Regular and Connected."""
    wide = {x for x, domain in enumerate(model.domains) if is_wide(domain)}
    if any(isinstance(rule, Regular) and wide.intersection(rule.scope) for rule in model.globals):
        return with_wide_only_in_sums(model.decomposed(keep=(Connected,)))
    builder, parts = ModelBuilder(model.domains), 0

    def spend(count: int, what: str) -> None:
        nonlocal parts
        if (parts := parts + count) > _MOST_PARTS:
            reason = f"{what} is too large for values outside 0 to {BITS - 1}; try --solver cpsat"
            raise NoAnswer(Stop.UNSUPPORTED, reason)

    @cache
    def has(variable: int, value: int) -> Literal:
        return builder.reify(Linear.sum([variable], equals=value))

    def plain(literal: Literal) -> Literal:
        if literal.variable not in wide:
            return literal
        holds = has(literal.variable, literal.value)
        return holds if literal.equal else ~holds

    for x in wide:
        if len(domain := model.domains[x]) <= domain[-1] - domain[0]:
            for low, high in (ends for ends in pairwise(domain) if ends[1] - ends[0] > 1):
                spend(1, "a domain with gaps")
                above = builder.boolean()
                builder.linear([(1, x)], at_least=high, only_if=[above])
                builder.linear([(1, x)], at_most=low, only_if=[~above])
    for rule in (*model.constraints, *model.globals):
        if isinstance(rule, AllDifferent | Table) and wide.intersection(rule.scope):
            size = len(rule.scope)
            if isinstance(rule, Table):
                spend(size * len(rule.rows), f"the Table {rule.label}".strip())
                builder.clause(builder.reify(rule))
                continue
            spend(size * (size - 1) // 2, f"the AllDifferent {rule.label}".strip())
            for place, one in enumerate(rule.scope):
                for other in rule.scope[:place]:
                    above, gap = builder.boolean(), [(1, one), (-1, other)]
                    builder.linear(gap, at_least=1, only_if=[above])
                    builder.linear(gap, at_most=-1, only_if=[~above])
        else:
            builder.add(rule)

    def rewritten(rule: Constraint | Global) -> Constraint | Global:
        match rule:
            case _ if wide.isdisjoint(rule.scope):
                return rule
            case Clause(literals):
                return Clause(list(map(plain, literals)))
            case Linear(only_if=conditions):
                return replace(rule, only_if=list(map(plain, conditions)))
            case Connected(vertices, edges):
                arcs = [(u, v, on and plain(on)) for u, v, on in edges]
                return Connected([on and plain(on) for on in vertices], arcs)
            case _:
                return rule

    rules, builder.constraints = builder.constraints, []
    rules = list(map(rewritten, rules)) + builder.constraints
    return Model(builder.domains, rules, decisions=model.decisions, objective=model.objective)
