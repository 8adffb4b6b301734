"""What each operator of an XCSP3 expression means, from the expressions for its operands."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

from ..expressions import CONDITIONS, Expression, is_call


def _truth(x: Expression) -> Expression:
    return x if is_call(x) and x[0] in CONDITIONS else ("!=", x, 0)


def _equal(*items: Expression) -> Expression:
    pairs = [("==", x, y) for x, y in pairwise(items)]
    return pairs[0] if len(pairs) == 1 else ("and", *pairs)


def _differ(*items: Expression) -> Expression:
    if len(items) != 2:
        raise ValueError("ne takes two operands")
    return "!=", *items


def _among(x: Expression, values: Expression) -> Expression:
    if not all(type(value) is int for value in values):
        return "or", *(("==", x, value) for value in values)
    if len(set(values)) > 2 and len(set(values)) > max(values) - min(values):
        return "and", (">=", x, min(values)), ("<=", x, max(values))
    return "in", x, ("data", values)


def _power(base: Expression, exponent: Expression) -> Expression:
    if type(exponent) is not int or exponent < 0:
        raise ValueError("the exponent of pow must be a number from 0 up")
    return "pow", base, exponent


def _choice(test: Expression, then: Expression, otherwise: Expression) -> Expression:
    test = _truth(test)
    return "element", (_only_if(("not", test), otherwise), _only_if(test, then)), test


def _only_if(is_taken: Expression, node: Expression) -> Expression:
    """A branch that divides by 1 where it is not taken, so that it then has a value."""
    if type(node) is not tuple or node[:1] == ("data",):
        return node
    match tuple(_only_if(is_taken, each) for each in node):
        case ("div" | "mod" as name, x, y) if type(y) is not int or not y:
            return name, x, ("element", (1, y), is_taken)
        case branch:
            return branch


NUMBERS: dict[str, Callable[..., Expression]] = {
    "neg": lambda x: ("*", -1, x),
    "abs": lambda x: ("abs", x),
    "add": lambda *items: ("sum", *items),
    "sub": lambda x, y: ("wsum", (1, -1), (x, y)),
    "mul": lambda *items: reduce(lambda x, y: ("*", x, y), items),
    "div": lambda x, y: ("div", x, y),
    "mod": lambda x, y: ("mod", x, y),
    "sqr": lambda x: ("pow", x, 2),
    "pow": _power,
    "min": lambda *items: ("min", *items),
    "max": lambda *items: ("max", *items),
    "dist": lambda x, y: ("abs", ("wsum", (1, -1), (x, y))),
    "if": _choice,
    "set": lambda *items: items,
    "nvalues": lambda items, ignored: ("nvalue", items, ignored),
}
TRUTHS: dict[str, Callable[..., Expression]] = {
    "lt": lambda x, y: ("<", x, y),
    "le": lambda x, y: ("<=", x, y),
    "ge": lambda x, y: (">=", x, y),
    "gt": lambda x, y: (">", x, y),
    "eq": _equal,
    "ne": _differ,
    "in": _among,
    "notin": lambda x, values: ("not", _among(x, values)),
    "not": lambda x: ("not", _truth(x)),
    "and": lambda *items: ("and", *map(_truth, items)),
    "or": lambda *items: ("or", *map(_truth, items)),
    "xor": lambda *items: ("xor", *map(_truth, items)),
    "iff": lambda *items: _equal(*map(_truth, items)),
    "imp": lambda p, q: ("->", _truth(p), _truth(q)),
    "holds": _truth,
}
