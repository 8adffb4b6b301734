"""Rewrites of a Model that backends share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..models import AllDifferent, Clause, Constraint, Literal, Model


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


def _split_givens(model: Model) -> tuple[list[Literal], list[Constraint]]:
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
    givens, others = _split_givens(model)
    return Simplified(restrict(model.domains, givens), others)


def leave_out_givens(model: Model) -> Simplified:
    """Also take each given out of its AllDifferents, and its value from its peers. One pass."""
    given, constraints = apply_givens(model)
    taken: list[set[int]] = [set() for _ in given]
    for index, constraint in enumerate(constraints):
        if isinstance(constraint, AllDifferent):
            values = [given[x][0] for x in constraint.variables if len(given[x]) == 1]
            free = [x for x in constraint.variables if len(given[x]) != 1]
            for variable in free:
                taken[variable].update(values)
            clash = len(set(values)) < len(values)
            constraints[index] = (
                Clause([], label=constraint.label)
                if clash
                else AllDifferent(free, label=constraint.label)
            )
    domains = [
        tuple([value for value in domain if value not in gone]) if gone else domain
        for domain, gone in zip(given, taken, strict=True)
    ]
    return Simplified(domains, constraints)


def beyond_all_different(model: Model) -> str | None:
    """The refusal of a backend that takes only givens and AllDifferent, or None."""
    others = [c for c in _split_givens(model)[1] if not isinstance(c, AllDifferent)]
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


class Palette:
    """Sets of values as bit masks: bit `i` is the `i`-th smallest value of any domain."""

    def __init__(self, domains: Iterable[tuple[int, ...]]) -> None:
        self.values = sorted({value for domain in set(domains) for value in domain})
        self._bits = {value: 1 << index for index, value in enumerate(self.values)}

    def masks(self, domains: Sequence[tuple[int, ...]]) -> list[int]:
        known = {domain: sum(self._bits[value] for value in domain) for domain in set(domains)}
        return [known[domain] for domain in domains]

    def value(self, bit: int) -> int:
        return self.values[bit.bit_length() - 1]


def bits(mask: int) -> Iterator[int]:
    """Each set bit of a mask, as a mask, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit
