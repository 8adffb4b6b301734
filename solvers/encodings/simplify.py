"""Simplifies a Model before it is encoded: applies the givens, and propagates them."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...models import AllDifferent, Clause, Constraint, Literal, Model
from ...models.core.constraints import Domain
from ...models.core.domains import WIDE
from ..choices import note_choice
from .bitmasks import BitmaskCodec

Propagate = typing.Literal["auto", "true", "false"]
_LARGE = 16 * 16
""""auto" propagates from this many variables up. Below that, the engine does it as quickly."""
Domains = Sequence[Domain]
Houses = Sequence[Sequence[int]]

Simplified = tuple[list[Domain], list[Constraint]]
"""Domains and constraints with a Model's solutions. An empty domain means that there are none."""


def restrict(domains: Sequence[Domain], literals: Iterable[Literal]) -> list[Domain]:
    """The domains, less the values that the literals rule out."""
    narrowed = list(domains)
    for variable, value, equal in literals:
        if equal:
            narrowed[variable] = (value,) if value in narrowed[variable] else ()
        else:
            narrowed[variable] = tuple(other for other in narrowed[variable] if other != value)
    return narrowed


def split_givens(model: Model) -> tuple[list[Literal], list[Constraint]]:
    """The clauses of one literal, and the rest. A range takes no givens, as it can have no hole."""
    givens: list[Literal] = []
    others: list[Constraint] = []
    for constraint in model.constraints:
        if (
            isinstance(constraint, Clause)
            and len(constraint.literals) == 1
            and type(model.domains[constraint.literals[0].variable]) is tuple
        ):
            givens += constraint.literals
        else:
            others.append(constraint)
    return givens, others


def apply_givens(model: Model) -> Simplified:
    """Move the givens (clauses of one literal) into the domains, and infer nothing."""
    givens, others = split_givens(model)
    return restrict(model.domains, givens), others


class Reduced(NamedTuple):
    """Simplified, with each AllDifferent as a list of the variables that it still binds."""

    domains: Sequence[Domain]
    houses: Sequence[Sequence[int]]
    others: Sequence[Constraint]

    def simplified(self) -> Simplified:
        return list(self.domains), [*map(AllDifferent, self.houses), *self.others]


def split_houses(domains: Sequence[Domain], constraints: Sequence[Constraint]) -> Reduced:
    houses = tuple([c.variables for c in constraints if isinstance(c, AllDifferent)])
    return Reduced(domains, houses, [c for c in constraints if not isinstance(c, AllDifferent)])


def leave_out_givens(model: Model, propagate: Propagate = "false") -> Reduced:
    """Take each given out of its houses, and its value from its peers.

    To propagate is to do the same for each single that follows, until none does.
    """
    givens, constraints = split_givens(model)
    _, houses, others = split_houses(model.domains, constraints)
    if propagate == "auto":
        note_choice("propagate", propagate := "true" if len(model.domains) >= _LARGE else "false")
    if not houses and all(domains := restrict(model.domains, givens)):
        return Reduced(domains, [], others)
    if not givens and propagate == "false" and all(1 < len(d) <= WIDE for d in set(model.domains)):
        return Reduced(model.domains, houses, others)  # as with most killers
    propagator = _propagator_for(model.domains, houses)
    try:
        masks, houses = propagator.clear_givens(givens)
        if propagate == "true":
            houses = propagator.propagate(masks, houses)
    except _Contradiction:
        return Reduced([domain[:1] for domain in model.domains], [], [Clause([])])
    return Reduced(list(map(propagator.domain, masks)), houses, others)


def beyond_all_different(model: Model) -> str | None:
    """The refusal of a backend that takes only givens and AllDifferent, or None."""
    if any(isinstance(domain, range) for domain in model.domains):
        return f"it takes no domain of over {WIDE} values"
    rules = [*split_givens(model)[1], *model.globals]
    if others := [c for c in rules if not isinstance(c, AllDifferent)]:
        names = (f"{c.label or 'a rule'} ({type(c).__name__})" for c in others)
        return f"it takes only AllDifferent rules, not {', '.join(dict.fromkeys(names))}"
    if model.decisions < len(model.domains):
        return "it takes no auxiliary variables"
    return None


class _Contradiction(Exception):
    """A cell has no candidate, or a house cannot hold its digits."""


@lru_cache(maxsize=8)
def _propagator_for(domains: Domains, houses: Houses) -> _Propagator:
    return _Propagator(domains, houses)


class _Propagator:
    """Propagation for one set of domains and houses. A domain is kept as a mask."""

    def __init__(self, domains: Domains, houses: Houses) -> None:
        self.codec = BitmaskCodec(domains)
        self.masks = self.codec.masks(domains)
        self.houses = houses
        self.domain = lru_cache(maxsize=2**14)(self.codec.domain)

    @cached_property
    def _peers(self) -> list[list[int]]:
        peers: list[set[int]] = [set() for _ in self.masks]
        for house in self.houses:
            for variable in house:
                peers[variable].update(house)
        return [sorted(each - {variable}) for variable, each in enumerate(peers)]

    def clear_givens(self, givens: Iterable[Literal]) -> tuple[list[int], list[list[int]]]:
        """Take each given's value from its peers. Returns masks, and each house's other cells."""
        given, bits = self.masks.copy(), self.codec.bits
        for variable, value, equal in givens:
            given[variable] &= bits.get(value, 0) if equal else ~bits.get(value, 0)
        masks, left = given.copy(), []
        for house in self.houses:
            taken, free = 0, []
            for variable in house:
                mask = given[variable]
                if mask & (mask - 1):
                    free.append(variable)
                elif taken & mask:
                    raise _Contradiction
                else:
                    taken |= mask
            for variable in free:
                masks[variable] &= ~taken
            left.append(free)
        if not all(masks):
            raise _Contradiction
        return masks, left

    def propagate(self, masks: list[int], houses: list[list[int]]) -> list[list[int]]:
        """After `clear_givens`, place naked and hidden singles while there are any."""
        singles = list({x for house in houses for x in house if not masks[x] & (masks[x] - 1)})
        changed = True
        while changed:
            changed = bool(singles)
            self._place(masks, singles)
            for index, house in enumerate(houses):
                houses[index], hidden = _scan_house(masks, house)
                for variable in houses[index] if hidden else ():
                    if only := masks[variable] & hidden:
                        if only & (only - 1):
                            raise _Contradiction
                        masks[variable] = only
                        singles.append(variable)
                if singles:
                    changed = True
                    self._place(masks, singles)
            houses = [house for house in houses if house]
        return houses

    def _place(self, masks: list[int], singles: list[int]) -> None:
        while singles:
            variable = singles.pop()
            bit = masks[variable]
            for peer in self._peers[variable]:
                if masks[peer] & bit:
                    left = masks[peer] = masks[peer] ^ bit
                    if not left & (left - 1):
                        if not left:
                            raise _Contradiction
                        singles.append(peer)


def _scan_house(masks: list[int], house: list[int]) -> tuple[list[int], int]:
    """A house's unsettled variables, and the values that must appear and have only one place."""
    once, twice, free = 0, 0, []
    for variable in house:
        mask = masks[variable]
        if mask & (mask - 1):
            free.append(variable)
            twice |= once & mask
            once |= mask
    # With more values than variables, no value need appear.
    return free, once & ~twice if once.bit_count() == len(free) else 0
