"""The less common operators, each as an expression of simpler ones.

Each takes `name`, which puts an expression's value in a variable, and then the operator's
arguments. Those are constants and variables by now, so they all have values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise
from typing import Any

from .expressions import Expression

Name = Callable[[Expression], Expression]
Items = Sequence[Expression]


def is_pairwise(node: Expression) -> bool:
    """Whether its decomposition grows with the square of its first argument's length."""
    kinds = "alldifferent", "nvalue", "circuit", "cumulative", "reservoir", "precedence"
    return node[0] in kinds or (node[0] == "allequal" and bool(node[2]))


def _all(conditions: Iterable[Expression]) -> Expression:
    return "and", *conditions


def _any(conditions: Iterable[Expression]) -> Expression:
    return "or", *conditions


def _in(x: Expression, values: Items) -> Expression:
    return "in", x, ("data", tuple(values))


def _power(name: Name, base: Expression, exponent: int) -> Expression:
    if exponent < 2:
        return base if exponent else 1
    half = name(_power(name, base, exponent // 2))
    return "*", ("*", half, half), base if exponent % 2 else 1


def _nvalue(name: Name, items: Items, ignored: Items) -> Expression:
    """Count each item that is the first with its value."""
    firsts = (
        ("and", ("not", _in(x, ignored)), *(("!=", x, y) for y in items[:place]))
        for place, x in enumerate(items)
    )
    return "sum", *firsts


def _alldifferent(name: Name, items: Items, ignored: Items) -> Expression:
    if not ignored:
        return _all(("!=", x, y) for x, y in combinations(items, 2))
    return _all(("or", _in(x, ignored), ("!=", x, y)) for x, y in combinations(items, 2))


def _allequal(name: Name, items: Items, ignored: Items) -> Expression:
    if not ignored:
        return _all(("==", x, y) for x, y in pairwise(items))
    pairs = combinations(items, 2)
    return _all(("or", _in(x, ignored), _in(y, ignored), ("==", x, y)) for x, y in pairs)


def _cells(sign: str, items: Items, row: Items) -> Iterable[Expression]:
    return ((sign, x, value) for x, value in zip(items, row, strict=True) if value is not None)


def _xor(name: Name, *items: Expression) -> Expression:
    parity: Expression = 0
    for item in items[:-1]:
        parity = name(("!=", parity, item))
    return ("!=", parity, items[-1]) if items else 0


def _regular(name: Name, word: Items, transitions: Items, start: int, ends: Items) -> Expression:
    reached: dict[int, Expression] = {start: 1}
    for letter in word:
        ways: dict[int, list[Expression]] = {}
        for old, value, new in transitions:
            if old in reached:
                ways.setdefault(new, []).append(("and", reached[old], ("==", letter, value)))
        reached = {state: name(_any(each)) for state, each in ways.items()}
    return _any(reached.get(state, 0) for state in ends)


def _circuit(name: Name, successors: Items, may_skip: int) -> Expression:
    """A permutation in which a walk from the first node of the tour meets all its nodes."""
    size = len(successors)
    on = [("!=", x, node) if may_skip else 1 for node, x in enumerate(successors)]
    firsts = (("sum", node, ("*", size, ("not", is_on))) for node, is_on in enumerate(on))
    walk = [name(("min", *firsts))]
    for _ in successors[1:]:
        walk.append(name(("element", successors, walk[-1])))
    met = (("->", is_on, _any(("==", x, node) for x in walk)) for node, is_on in enumerate(on))
    is_permutation = ("alldifferent", successors, ()), *(_in(x, range(size)) for x in successors)
    return "and", _any(on), *is_permutation, *met


def _cumulative(
    name: Name, starts: Items, lengths: Items, ends: Items, demands: Items, on: Items, most: Any
) -> Expression:
    ends = ends or [("sum", *task) for task in zip(starts, lengths, strict=True)]
    tasks = list(zip(starts, lengths, ends, demands, on, strict=True))
    rules: list[Expression] = [(">=", most, 0)]
    for now, length, end, demand, is_on in tasks:
        load = (("*", r, ("and", p, ("<=", s, now), ("<", now, e))) for s, _, e, r, p in tasks)
        own = (">=", length, 0), (">=", demand, 0), ("==", ("sum", now, length), end)
        rules.append(("->", is_on, ("and", *own, ("<=", ("sum", *load), most))))
    return _all(rules)


def _reservoir(
    name: Name, times: Items, changes: Items, present: Items, low: Any, high: Any
) -> Expression:
    events, rules = list(zip(times, changes, present, strict=True)), list[Expression]()
    for now, _, is_on in events:
        level = "sum", *(("*", change, ("and", on, ("<=", t, now))) for t, change, on in events)
        rules.append(("->", is_on, ("and", ("<=", low, level), ("<=", level, high))))
    return _all(rules)


def _precedence(name: Name, items: Items, order: Items) -> Expression:
    return _all(
        ("or", ("!=", x, later), *(("==", y, earlier) for y in items[:place]))
        for earlier, later in pairwise(order)
        for place, x in enumerate(items)
    )


def _cardinality(name: Name, items: Items, values: Items, counts: Items, closed: int) -> Expression:
    counted = (("==", ("count", items, v), n) for v, n in zip(values, counts, strict=True))
    return "and", *counted, *(_in(x, values) for x in items if closed)


def _ordered(name: Name, rows: Sequence[Items], strict: int) -> Expression:
    def before(one: Items, other: Items) -> Expression:
        if not (pairs := list(zip(one, other, strict=True))):
            return 1 - strict
        rest: Expression = "<" if strict else "<=", *pairs.pop()
        for x, y in reversed(pairs):
            rest = "and", ("<=", x, y), ("or", ("<", x, y), name(rest))
        return rest

    return _all(before(*pair) for pair in pairwise(rows))


DECOMPOSITIONS: dict[str, Callable[..., Expression]] = {
    "pow": _power,
    "abs": lambda _, x: ("max", x, ("*", -1, x)),
    "count": lambda _, items, value: ("sum", *(("==", x, value) for x in items)),
    "among": lambda _, items, values: ("sum", *(_in(x, values) for x in items)),
    "nvalue": _nvalue,
    "xor": _xor,
    "ite": lambda _, p, then, otherwise: ("and", ("->", p, then), ("or", p, otherwise)),
    "alldifferent": _alldifferent,
    "allequal": _allequal,
    "table": lambda _, items, rows: _any(_all(_cells("==", items, row)) for row in rows),
    "negative_table": lambda _, items, rows: _all(_any(_cells("!=", items, row)) for row in rows),
    "regular": _regular,
    "circuit": _circuit,
    "inverse": lambda _, there, back: _all(
        ("==", ("element", back, x), place) for place, x in enumerate(there)
    ),
    "cumulative": _cumulative,
    "reservoir": _reservoir,
    "precedence": _precedence,
    "cardinality": _cardinality,
    "ordered": _ordered,
}
