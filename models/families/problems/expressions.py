"""Expressions as plain data, and what they mean. Nothing here knows of the Model.

An expression is a whole number, or a tuple of an operator's name and its arguments. An argument
may also be a tuple of expressions. `("var", 3)` is a variable, and `("data", rows)` quotes numbers.
A truth value is 0 or 1. Division by 0 and an index out of range have no value: the nearest
condition around them is then false, as in CPMpy and MiniZinc.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

Expression = Any
Values = Sequence[int]


class Undefined(ArithmeticError):
    """A division by 0, or an index out of range."""


def is_call(node: Expression) -> bool:
    return type(node) is tuple and bool(node) and type(node[0]) is str


def value_of(node: Expression, values: Values) -> Any:
    """Raises Undefined for a number that has no value."""
    if type(node) is not tuple:
        return node
    if not is_call(node):
        return [value_of(each, values) for each in node]
    name = node[0]
    if name == "var":
        return values[node[1]]
    if name == "data":
        return node[1]
    if name in FUNCTIONS:
        return FUNCTIONS[name](*[value_of(each, values) for each in node[1:]])
    try:
        return int(bool(CONDITIONS[name](*[value_of(each, values) for each in node[1:]])))
    except Undefined:
        return 0


def variables_in(node: Expression) -> set[int]:
    if type(node) is not tuple or node[:1] == ("data",):
        return set()
    return {node[1]} if node[:1] == ("var",) else set[int]().union(*map(variables_in, node))


def describe(node: Expression, names: Sequence[str], depth: int = 3) -> str:
    """An expression as text, abridged."""
    if type(node) is not tuple:
        return "*" if node is None else str(node)
    if is_call(node) and node[0] in ("var", "data"):
        return names[int(node[1])] if node[0] == "var" else describe(node[1], names, depth)
    name, parts = (node[0], node[1:]) if is_call(node) else ("", node)
    texts = [describe(each, names, depth - 1) for each in parts[: 6 if depth else 0]]
    texts += ["…"] * (len(texts) < len(parts))
    if name and not name[0].isalpha() and len(texts) == 2:
        return f"({texts[0]} {name} {texts[1]})"
    return f"{name}({', '.join(texts)})" if name else f"[{', '.join(texts)}]"


def _divide(x: int, y: int) -> int:
    """Rounded toward 0."""
    if not y:
        raise Undefined
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def _element(array: Any, *indices: int) -> int:
    for index in indices:
        if not 0 <= index < len(array):
            raise Undefined
        array = array[index]
    return array


def _different(items: Sequence[Any]) -> bool:
    return len(set(items)) == len(items)


def _is_circuit(successors: Values, may_skip: int) -> bool:
    """With `may_skip`, a node that follows itself is left out. At least two nodes must be in."""
    tour = {node for node, after in enumerate(successors) if after != node or not may_skip}
    if not tour:
        return False
    start = node = min(tour)
    while node in tour:
        tour.remove(node)
        node = successors[node]
    return node == start and not tour


def _is_accepted(word: Values, transitions: Sequence[Values], start: int, ends: Values) -> bool:
    states = {start}
    for letter in word:
        states = {new for old, value, new in transitions if value == letter and old in states}
    return not states.isdisjoint(ends)


def _is_cumulative(
    starts: Values, lengths: Values, ends: Values, demands: Values, present: Values, most: int
) -> bool:
    """The ends may be left out. Only the tasks that are present count."""
    ends = ends or list(map(operator.add, starts, lengths))
    tasks = [t for *t, on in zip(starts, lengths, ends, demands, present, strict=True) if on]
    loads = (sum(r for s, _, e, r in tasks if s <= now < e) for now, *_ in tasks)
    is_sound = all(d >= 0 and r >= 0 and s + d == e for s, d, e, r in tasks)
    return is_sound and max(loads, default=0) <= most


def _is_reservoir(times: Values, changes: Values, present: Values, low: int, high: int) -> bool:
    events = [each for *each, on in zip(times, changes, present, strict=True) if on]
    return all(low <= sum(c for t, c in events if t <= now) <= high for now, _ in events)


def _precedes(items: list[int], order: Values) -> bool:
    return all(b not in items or a in items[: items.index(b)] for a, b in pairwise(order))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda *items: sum(items),
    "wsum": lambda weights, items: sum(w * x for w, x in zip(weights, items, strict=True)),
    "*": operator.mul,
    "div": _divide,
    "mod": lambda x, y: x - y * _divide(x, y),
    "pow": operator.pow,  # the exponent is a constant from 0 up
    "abs": abs,
    "min": lambda *items: min(items),
    "max": lambda *items: max(items),
    "element": _element,  # an index for each dimension, from 0
    "count": lambda items, value: items.count(value),
    "among": lambda items, values: sum(x in values for x in items),
    "nvalue": lambda items, ignored: len(set(items).difference(ignored)),
}
"""The operators whose value is a number."""

CONDITIONS: dict[str, Callable[..., object]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "and": lambda *items: all(items),
    "or": lambda *items: any(items),
    "->": lambda p, q: q or not p,
    "xor": lambda *items: sum(items) % 2,
    "ite": lambda p, then, otherwise: then if p else otherwise,
    "in": lambda x, values: x in values,
    "alldifferent": lambda items, ignored: _different([x for x in items if x not in ignored]),
    "allequal": lambda items, ignored: len(set(items).difference(ignored)) <= 1,
    "table": lambda items, rows: any(  # None in a row stands for any value
        all(value in (x, None) for x, value in zip(items, row, strict=True)) for row in rows
    ),
    "negative_table": lambda items, rows: not CONDITIONS["table"](items, rows),
    "regular": _is_accepted,
    "circuit": _is_circuit,
    "inverse": lambda there, back: all(
        0 <= x < len(back) and back[x] == place for place, x in enumerate(there)
    ),
    "cumulative": _is_cumulative,
    "reservoir": _is_reservoir,
    "precedence": _precedes,
    "cardinality": lambda items, values, counts, closed: (
        [items.count(value) for value in values] == list(counts)
        and not (closed and set(items).difference(values))
    ),
    "ordered": lambda rows, strict: all(a < b if strict else a <= b for a, b in pairwise(rows)),
}
"""The operators whose value is true or false. `ordered` compares rows as words in a dictionary."""
