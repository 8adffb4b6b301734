"""Rewrites of a Model that backends share."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...models import AllDifferent, Clause, Constraint, Literal, Model
from .propagation import Contradiction, shape_of

Propagate = typing.Literal["auto", "true", "false"]
_LARGE = 16 * 16
"""The variables from which "auto" propagates. Below that, the engine does it as quickly."""


class Simplified(NamedTuple):
    """The variables of a Model, with the same solutions. An empty domain means there are none."""

    domains: list[tuple[int, ...]]
    constraints: list[Constraint]


def restrict(
    domains: Sequence[tuple[int, ...]], literals: Iterable[Literal]
) -> list[tuple[int, ...]]:
    """The domains, less the values that the literals rule out."""
    narrowed = list(domains)
    for variable, value, equal in literals:
        if equal:
            narrowed[variable] = (value,) if value in narrowed[variable] else ()
        else:
            narrowed[variable] = tuple(other for other in narrowed[variable] if other != value)
    return narrowed


def split_givens(model: Model) -> tuple[list[Literal], list[Constraint]]:
    givens: list[Literal] = []
    others: list[Constraint] = []
    for constraint in model.constraints:
        if isinstance(constraint, Clause) and len(constraint.literals) == 1:
            givens += constraint.literals
        else:
            others.append(constraint)
    return givens, others


def apply_givens(model: Model) -> Simplified:
    """Move the givens (clauses of one literal) into the domains, and infer nothing."""
    givens, others = split_givens(model)
    return Simplified(restrict(model.domains, givens), others)


class Reduced(NamedTuple):
    """Simplified, with each AllDifferent as a list of the variables that it still binds."""

    domains: Sequence[tuple[int, ...]]
    houses: Sequence[Sequence[int]]
    others: Sequence[Constraint]

    def simplified(self) -> Simplified:
        return Simplified(list(self.domains), [*map(AllDifferent, self.houses), *self.others])


def as_it_is(domains: Sequence[tuple[int, ...]], constraints: Sequence[Constraint]) -> Reduced:
    houses = tuple([c.variables for c in constraints if isinstance(c, AllDifferent)])
    return Reduced(domains, houses, [c for c in constraints if not isinstance(c, AllDifferent)])


def leave_out_givens(model: Model, propagate: Propagate = "false") -> Reduced:
    """Take each given out of its houses, and its value from its peers.

    To propagate is to do the same for each single that follows, until none does.
    """
    givens, constraints = split_givens(model)
    _, houses, others = as_it_is(model.domains, constraints)
    shape = shape_of(model.domains, houses)
    try:
        masks, houses = shape.clear_givens(givens)
        if propagate == "true" or (propagate == "auto" and len(masks) >= _LARGE):
            houses = shape.settle(masks, houses)
    except Contradiction:
        return Reduced([domain[:1] for domain in model.domains], [], [Clause([])])
    return Reduced(list(map(shape.domain, masks)), houses, others)


def beyond_all_different(model: Model) -> str | None:
    """The refusal of a backend that takes only givens and AllDifferent, or None."""
    others = [c for c in split_givens(model)[1] if not isinstance(c, AllDifferent)]
    if others:
        names = (f"{c.label or 'a rule'} ({type(c).__name__})" for c in others)
        return f"it takes only AllDifferent rules, not {', '.join(dict.fromkeys(names))}"
    if model.decisions < len(model.domains):
        return "it takes no auxiliary variables"
    return None


def domains_and_houses(model: Model) -> Simplified:
    """`apply_givens` for such a backend. It raises the refusal, so that no rule is dropped."""
    if reason := beyond_all_different(model):
        raise ValueError(reason)
    return apply_givens(model)
