"""The global constraints that CP-SAT takes whole."""

from __future__ import annotations

from itertools import chain

from ortools.sat.python import cp_model

from ....models import (
    Circuit,
    Cumulative,
    Element,
    Global,
    Maximum,
    Minimum,
    NoOverlap,
    Product,
    Regular,
    SingleLoop,
)
from .translation import Translation

WHOLE = Circuit, Cumulative, Element, Maximum, Minimum, NoOverlap, Product, Regular, SingleLoop


def add_global(translation: Translation, constraint: Global) -> None:
    """Add a constraint of a kind in WHOLE. No domain may be empty."""
    cp, integer = translation.cp, translation.integer
    match constraint:
        case Element(index, array, result, first):
            if array:
                cp.add_element(integer(index) - first, list(map(integer, array)), integer(result))
            else:
                cp.add_bool_or([])
        case Product(left, right, result):
            cp.add_multiplication_equality(integer(result), [integer(left), integer(right)])
        case Minimum(variables, result):
            cp.add_min_equality(integer(result), list(map(integer, variables)))
        case Maximum(variables, result):
            cp.add_max_equality(integer(result), list(map(integer, variables)))
        case NoOverlap(starts, durations):
            cp.add_no_overlap(
                [_interval(translation, *x) for x in zip(starts, durations, strict=True)]
            )
        case Cumulative():
            intervals = [_interval(translation, s, d) for s, d, _ in constraint._tasks]
            demands = [_amount(translation, x) for x in constraint.demands]
            cp.add_cumulative(intervals, demands, _amount(translation, constraint.capacity))
        case Circuit():
            arcs = constraint._arcs(translation.domains)
            for leaving in arcs:  # CP-SAT would pass over a node that has no arcs
                cp.add_bool_or([translation.boolean(taken) for _, _, taken in leaving])
            if any(arcs):
                cp.add_circuit([(u, v, translation.boolean(taken)) for u, v, taken in chain(*arcs)])
        case SingleLoop():
            _single_loop(translation, constraint)
        case Regular(variables, _, start, accepting):
            layers = constraint._layers(translation.domains)
            if not (all(layers) if layers else start in accepting):
                cp.add_bool_or([])
            elif layers:
                moves = list(dict.fromkeys(chain(*layers)))
                cp.add_automaton(list(map(integer, variables)), start, accepting, moves)
        case _:
            raise TypeError(f"{constraint} has no translation")


def _amount(translation: Translation, variable: int) -> cp_model.LinearExprT:
    """The variable, which may not be negative. CP-SAT wants that to show in its domain."""
    domain, cp = translation.domains[variable], translation.cp
    if domain[0] >= 0:
        return domain[0] if len(domain) == 1 else translation.integer(variable)
    amount = cp.new_int_var(0, max(domain[-1], 0), "")
    cp.add(amount == translation.integer(variable))
    return amount


def _interval(translation: Translation, start: int, duration: int) -> cp_model.IntervalVar:
    cp, size = translation.cp, _amount(translation, duration)
    if isinstance(size, int):
        return cp.new_fixed_size_interval_var(translation.integer(start), size, "")
    starts, longest = translation.domains[start], max(translation.domains[duration][-1], 0)
    end = cp.new_int_var(starts[0], starts[-1] + longest, "")
    return cp.new_interval_var(translation.integer(start), size, end, "")


def _single_loop(translation: Translation, loop: SingleLoop) -> None:
    """A circuit in either direction. A vertex that is not on it has an arc to itself."""
    cp = translation.cp
    arcs: list[tuple[int, int, cp_model.LiteralT]] = []
    for u, v, on in loop.edges:
        forward, backward = cp.new_bool_var(""), cp.new_bool_var("")
        cp.add_exactly_one(forward, backward, translation.boolean(~on))
        arcs += [(u, v, forward), (v, u, backward)]
    if arcs:
        cp.add_circuit(arcs + [(v, v, cp.new_bool_var("")) for v in range(len(loop._incident))])
    if not loop.allow_empty:
        cp.add_bool_or([translation.boolean(on) for _, _, on in loop.edges])
