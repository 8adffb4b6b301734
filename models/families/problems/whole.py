"""The operators that the Model has as constraints of its own, for when they hold outright.

Each takes a Flattener and arguments that are constants and variables. It returns False for a case
that the Model's constraint does not cover, which is then decomposed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ...constraints.circuit import Circuit
from ...constraints.cumulative import Cumulative
from ...constraints.no_overlap import NoOverlap
from ...constraints.regular import Regular
from ...core.constraints import AllDifferent, Table
from .expressions import Expression

if TYPE_CHECKING:
    from .flatten import Flattener

Items = Sequence[Expression]
_FEW_ITEMS = 40


def _alldifferent(flat: Flattener, items: Items, ignored: Items) -> bool:
    if ignored and len(items) > _FEW_ITEMS:  # each trades an ignored value for one of its own
        top = max(flat.domains[flat.number(x)][-1] for x in items)
        values, ignored = ("data", tuple(ignored)), ()
        items = [("element", (x, own), ("in", x, values)) for own, x in enumerate(items, top + 1)]
    variables = list(map(flat.number, items))
    if fits := not ignored and len(set(variables)) == len(variables):
        flat.add(AllDifferent(variables, label=flat.label))
    return fits


def _table(flat: Flattener, items: Items, rows: Sequence[Items]) -> bool:
    if fits := bool(items) and not any(None in row for row in rows):
        flat.add(Table(list(map(flat.number, items)), rows, label=flat.label))
    return fits


def _regular(flat: Flattener, word: Items, transitions: Items, start: int, ends: Items) -> bool:
    if is_deterministic := len({each[:2] for each in transitions}) == len(set(transitions)):
        flat.add(Regular(list(map(flat.number, word)), transitions, start, ends, label=flat.label))
    return is_deterministic


def _circuit(flat: Flattener, successors: Items, may_skip: int) -> bool:
    variables = list(map(flat.number, successors))
    if fits := not (may_skip and any(node in flat.domains[x] for node, x in enumerate(variables))):
        flat.add(Circuit(variables, label=flat.label))
    return fits


def _cumulative(
    flat: Flattener,
    starts: Items,
    lengths: Items,
    ends: Items,
    demands: Items,
    on: Items,
    most: Any,
) -> bool:
    if any(flat.domains[flat.number(x)][0] < 0 for x in (*lengths, *demands)):
        return False
    for start, length, end, is_on in zip(starts, lengths, ends, on, strict=bool(ends)):
        flat.require(("->", is_on, ("==", ("sum", start, length), end)))
    times, durations = list(map(flat.number, starts)), list(map(flat.number, lengths))
    # A task that takes no time may lie within another, which NoOverlap forbids.
    if {most, *demands, *on} == {1} and all(flat.domains[x][0] > 0 for x in durations):
        flat.add(NoOverlap(times, durations, label=flat.label))
    else:
        loads = [flat.number(("*", *pair)) for pair in zip(demands, on, strict=True)]
        flat.add(Cumulative(times, durations, loads, flat.number(most), label=flat.label))
    return True


WHOLE: dict[str, Callable[..., bool]] = {
    "alldifferent": _alldifferent,
    "table": _table,
    "regular": _regular,
    "circuit": _circuit,
    "cumulative": _cumulative,
}
