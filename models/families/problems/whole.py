"""The operators that the Model has as constraints of its own, for when they hold outright.

Each takes a Flattener and arguments that are constants and variables. It returns False for a case
that the Model's constraint does not cover, which is then decomposed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from ...constraints.circuit import Circuit
from ...constraints.cumulative import Cumulative
from ...constraints.no_overlap import NoOverlap
from ...constraints.regular import Regular
from ...core.constraints import AllDifferent, Constraint, Domain, Global, Table
from .expressions import Expression

Items = Sequence[Expression]
_FEW_ITEMS = 40


class _Flattener(Protocol):
    domains: list[Domain]
    label: str

    def add(self, *constraints: Constraint | Global) -> None: ...
    def number(self, node: Expression) -> int: ...
    def require(self, node: Expression) -> None: ...


def _alldifferent(to: _Flattener, items: Items, ignored: Items) -> bool:
    if ignored and len(items) > _FEW_ITEMS:  # each trades an ignored value for one of its own
        top = max(to.domains[to.number(x)][-1] for x in items)
        items, ignored = (
            [
                ("element", (x, own), ("in", x, ("data", tuple(ignored))))
                for own, x in enumerate(items, top + 1)
            ],
            (),
        )
    variables = list(map(to.number, items))
    if fits := not ignored and len(set(variables)) == len(variables):
        to.add(AllDifferent(variables, label=to.label))
    return fits


def _table(to: _Flattener, items: Items, rows: Sequence[Items]) -> bool:
    if fits := bool(items) and not any(None in row for row in rows):
        to.add(Table(list(map(to.number, items)), rows, label=to.label))
    return fits


def _regular(to: _Flattener, word: Items, transitions: Items, start: int, ends: Items) -> bool:
    if is_deterministic := len({each[:2] for each in transitions}) == len(set(transitions)):
        to.add(Regular(list(map(to.number, word)), transitions, start, ends, label=to.label))
    return is_deterministic


def _circuit(to: _Flattener, successors: Items, may_skip: int) -> bool:
    variables = list(map(to.number, successors))
    if fits := not (may_skip and any(node in to.domains[x] for node, x in enumerate(variables))):
        to.add(Circuit(variables, label=to.label))
    return fits


def _cumulative(
    to: _Flattener, starts: Items, lengths: Items, ends: Items, demands: Items, on: Items, most: Any
) -> bool:
    if any(to.domains[to.number(x)][0] < 0 for x in (*lengths, *demands)):
        return False
    for start, length, end, is_on in zip(starts, lengths, ends, on, strict=bool(ends)):
        to.require(("->", is_on, ("==", ("sum", start, length), end)))
    times, durations = list(map(to.number, starts)), list(map(to.number, lengths))
    # A task that takes no time may lie within another, which NoOverlap forbids.
    if {most, *demands, *on} == {1} and all(to.domains[x][0] > 0 for x in durations):
        to.add(NoOverlap(times, durations, label=to.label))
    else:
        loads = [to.number(("*", *pair)) for pair in zip(demands, on, strict=True)]
        to.add(Cumulative(times, durations, loads, to.number(most), label=to.label))
    return True


WHOLE: dict[str, Callable[..., bool]] = {
    "alldifferent": _alldifferent,
    "table": _table,
    "regular": _regular,
    "circuit": _circuit,
    "cumulative": _cumulative,
}
