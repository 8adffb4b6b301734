"""Rewrites a Model into the forms that the kernel takes. Each step keeps its solutions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise

from ....models import (
    AllDifferent,
    Clause,
    Connected,
    Linear,
    Literal,
    Model,
    ModelBuilder,
    Regular,
    SingleLoop,
    Table,
)
from ....models.core.constraints import Constraint, Domain, Global
from ...outcome import Stop
from ...runner.limits import NoAnswer
from .memory import BITS

_MOST_PARTS = 20_000
"""How many pairs, cells of tables and gaps in domains may be spelt out for wide variables."""


def is_wide(domain: Domain, shift: int = 0) -> bool:
    return domain[0] + shift < 0 or domain[-1] + shift >= BITS


def without_loops(model: Model) -> Model:
    """Each SingleLoop as a Connected, and a sum for each vertex: it has two edges or none."""
    if not (loops := [rule for rule in model.globals if isinstance(rule, SingleLoop)]):
        return model
    builder = ModelBuilder(model.domains)
    whole = [rule for rule in model.globals if not isinstance(rule, SingleLoop)]
    for loop in loops:
        visited = builder.booleans(len(loop._incident))
        for vertex, edges in zip(visited, loop._incident, strict=True):
            builder.linear(
                [(-2, vertex.variable), *((1, builder.indicator(x)) for x in edges)], 0, 0
            )
        if not loop.allow_empty:
            builder.clause(*visited)
        whole.append(Connected(visited, loop.edges))
    rules = [*model.constraints, *(x for x in builder.constraints if not isinstance(x, Global))]
    return model._with(rules, domains=tuple(builder.domains), globals=tuple(whole))


def best_shift(domains: Sequence[Domain]) -> int:
    """What to add to every value, so that small negative ones fit in masks too."""
    shift = max((-each[0] for each in domains if -BITS // 2 < each[0] < 0), default=0)
    return min(0, shift, key=lambda by: sum(is_wide(each, by) for each in domains))


def shifted(model: Model, shift: int) -> Model:
    """The Model with `shift` added to every value. Its only globals are Regular and Connected."""

    def moved(rule: Constraint | Global) -> Constraint | Global:
        match rule:
            case Table(variables, rows):
                rule = replace(rule, rows=[[value + shift for value in row] for row in rows])
            case Regular(variables, moves, start, accepting):
                moves = [(state, value + shift, after) for state, value, after in moves]
                rule = Regular(variables, moves, start, accepting)
            case Linear(terms, at_least=low, at_most=high):
                rise = shift * sum(int(weight) for weight, _ in terms)
                low, high = (None if end is None else end + rise for end in (low, high))
                rule = replace(rule, at_least=low, at_most=high)
            case _:
                pass
        return _with_literals(rule, lambda x: Literal(x.variable, x.value + shift, x.equal))

    domains = [
        range(each[0] + shift, each[-1] + shift + 1)
        if isinstance(each, range)
        else [value + shift for value in each]
        for each in model.domains
    ]
    rules = map(moved, (*model.constraints, *model.globals))
    return Model(domains, rules, decisions=model.decisions, objective=model.objective)


def with_wide_only_in_sums(model: Model) -> Model:
    """A wide variable is known by its bounds alone, so only the terms of sums may name it."""
    wide = {x for x, domain in enumerate(model.domains) if is_wide(domain)}
    if any(isinstance(rule, Regular) and wide.intersection(rule.scope) for rule in model.globals):
        return with_wide_only_in_sums(model.decomposed(keep=(Connected,)))
    builder, parts = ModelBuilder(model.domains), 0

    def spend(count: int, what: str) -> None:
        nonlocal parts
        if (parts := parts + count) > _MOST_PARTS:
            reason = f"{what} is too large for domains of over {BITS} values; try --solver cpsat"
            raise NoAnswer(Stop.UNSUPPORTED, reason)

    def outside(terms: list[tuple[int, int]], low: int, high: int) -> None:
        above = builder.boolean()
        builder.linear(terms, at_least=high, only_if=[above])
        builder.linear(terms, at_most=low, only_if=[~above])

    @cache
    def has(variable: int, value: int) -> Literal:
        return builder.reify(Linear.sum([variable], equals=value))

    def plain(literal: Literal) -> Literal:
        if literal.variable not in wide:
            return literal
        holds = has(literal.variable, literal.value)
        return holds if literal.equal else ~holds

    rules = [*model.constraints, *model.globals]
    for rule in rules:  # first, so that a refusal is quick
        if isinstance(rule, AllDifferent | Table) and wide.intersection(rule.scope):
            size = len(rule.rows) if isinstance(rule, Table) else len(rule.scope) // 2
            spend(size * len(rule.scope), f"the {type(rule).__name__} {rule.label}".strip())
    for x in sorted(wide):
        if len(domain := model.domains[x]) <= domain[-1] - domain[0]:
            for low, high in (ends for ends in pairwise(domain) if ends[1] - ends[0] > 1):
                spend(1, "a domain with gaps")
                outside([(1, x)], low, high)
    for rule in rules:
        if isinstance(rule, Table) and wide.intersection(rule.scope):
            builder.clause(builder.reify(rule))
        elif isinstance(rule, AllDifferent) and wide.intersection(rule.scope):
            for one, other in combinations(rule.scope, 2):
                outside([(1, one), (-1, other)], -1, 1)
        else:
            builder.add(rule)
    rules, builder.constraints = builder.constraints, []
    rules = [x if wide.isdisjoint(x.scope) else _with_literals(x, plain) for x in rules]
    rules += builder.constraints
    return Model(builder.domains, rules, decisions=model.decisions, objective=model.objective)


def _with_literals(
    rule: Constraint | Global, change: Callable[[Literal], Literal]
) -> Constraint | Global:
    match rule:
        case Clause(literals):
            return Clause(list(map(change, literals)))
        case Linear(only_if=conditions) if conditions:
            return replace(rule, only_if=list(map(change, conditions)))
        case Connected(vertices, edges):
            edges = [(one, other, on and change(on)) for one, other, on in edges]
            return Connected([on and change(on) for on in vertices], edges)
        case _:
            return rule
