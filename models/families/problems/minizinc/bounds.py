"""Finds bounds for integers that were declared with none. Each follows from the constraints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from ....core.constraints import Domain
from ....core.domains import as_domain
from .parser import Call, Flat, Term, Variable, variables_in
from .translation import NUMBERS, Translator

_Ends = tuple[float, float]
"""Integers, or infinities."""
_LARGEST = 2**61


def finite_domains(flat: Flat) -> dict[Variable, Domain]:
    """Raises ValueError for a variable that has no bounds: any we chose might lose solutions."""
    domains = {x: as_domain(x.domain) for x in flat.variables if x.domain is not None}
    bounds = _Bounds(flat, domains)
    for variable, (low, high) in bounds.open.items() if bounds.open and bounds.settle() else ():
        if max(-low, high) > _LARGEST:
            side = (
                "lower" if high <= _LARGEST else "upper" if -low <= _LARGEST else "lower or upper"
            )
            raise ValueError(
                f"{variable.name} has no {side} bound, and none is assumed, since solutions could "
                "be missed; declare one, as in `var 0..1000: x`"
            )
        domains[variable] = as_domain(range(int(low), int(high) + 1))
    return {x: domains.get(x, ()) for x in flat.variables}


class _Bounds:
    def __init__(self, flat: Flat, domains: dict[Variable, Domain]) -> None:
        self.open = {x: (-inf, inf) for x in flat.variables if x.domain is None}
        self._domains, self._flat = domains, flat

    def settle(self) -> bool:
        """Go on while some bound becomes finite. False if some variable is left with no value."""
        if not all(self._domains.values()):
            return False
        watching: dict[Variable, list[int]] = {x: [] for x in self.open}
        for number, call in enumerate(self._flat.constraints):
            for variable in self.open.keys() & variables_in(call.arguments):
                watching[variable].append(number)
        woken = {number for numbers in watching.values() for number in numbers}
        while woken:
            batch, woken = sorted(woken), set[int]()
            for number in batch:
                for term, low, high in list(self._implied(self._flat.constraints[number])):
                    if isinstance(term, Variable) and (old := self.open.get(term)):
                        new = self.open[term] = max(low, old[0]), min(high, old[1])
                        if new[0] > new[1]:
                            return False
                        if old[0] == -inf < low or old[1] == inf > high:
                            woken.update(watching[term])
        return True

    def _ends(self, term: Term) -> _Ends:
        if not isinstance(term, Variable):
            return term, term
        return self.open.get(term) or (self._domains[term][0], self._domains[term][-1])

    def _implied(self, call: Call) -> Iterator[tuple[Term, float, float]]:
        match call.name, call.arguments:
            case "int_lin_le", (weights, x, total):
                yield from self._at_most(weights, x, total)
            case "int_lin_eq", (weights, x, total):
                yield from self._equal(weights, x, total)
            case "int_le" | "int_lt", x:
                yield from self._at_most((1, -1), x, -(call.name == "int_lt"))
            case "int_ge" | "int_gt", x:
                yield from self._at_most((-1, 1), x, -(call.name == "int_gt"))
            case "int_eq", x:
                yield from self._equal((1, -1), x, 0)
            case "int_plus", x:
                yield from self._equal((1, 1, -1), x, 0)
            case "bool_lin_eq", (weights, x, total):
                yield from self._equal((*weights, -1), (*x, total), 0)
            case "set_in", (x, range() as members):
                yield x, members.start, members.stop - 1
            case "set_in", (x, members):
                yield x, min(members, default=1), max(members, default=0)
            case "table_int", (x, cells) if cells:
                yield from ((each, min(cells), max(cells)) for each in x)
            case "int_abs", (x, size):
                yield x, -self._ends(size)[1], self._ends(size)[1]
            case name, (index, array, _) if name.endswith("element"):
                yield index, 1, len(array)
            case _:
                pass
        if call.name in NUMBERS or call.name == "int_pow":
            yield from self._result(call)

    def _equal(self, weights: Sequence[int], x: Sequence[Term], total: int) -> Iterator[Any]:
        yield from self._at_most(weights, x, total)
        yield from self._at_most([-weight for weight in weights], x, -total)

    def _at_most(self, weights: Sequence[int], x: Sequence[Term], total: int) -> Iterator[Any]:
        terms = [(w, t, w * self._ends(t)[w < 0]) for w, t in zip(weights, x, strict=True) if w]
        endless = [each for each in terms if each[2] == -inf]
        slack = total - sum(least for *_, least in terms if least != -inf)
        for weight, term, least in [] if endless[1:] else endless or terms:
            most = (slack if endless else slack + least) // abs(weight)
            yield (term, -inf, most) if weight > 0 else (term, -most, inf)

    def _result(self, call: Call) -> Iterator[tuple[Term, float, float]]:
        *others, last = call.arguments
        scratch = Translator()
        for variable in variables_in(others):
            low, high = self._ends(variable)
            if max(-low, high) > _LARGEST:
                return
            scratch.nodes[variable] = "var", scratch.variable(range(int(low), int(high) + 1))
        result = scratch.number(scratch.result(call.name, scratch.node(tuple(others))))
        yield last, scratch.domains[result][0], scratch.domains[result][-1]
