"""What each FlatZinc predicate means, on plain values. Nothing here knows of the Model.

A signature has a letter for each argument: `v` a variable or a constant, `c` a constant, `V` and
`C` arrays of those, and `s` a set.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from .parser import Call, IntSet, Term, Variable

Values = Sequence[int]


class Builtin(NamedTuple):
    signature: str
    holds: Callable[..., object]
    result: Callable[..., int | None] | None = None
    """If it is a function: the last argument, from the others, or None where there is none."""


def _dot(weights: Values, values: Values) -> int:
    return sum(map(operator.mul, weights, values))


def _quotient(a: int, b: int) -> int | None:
    return None if not b else -(-a // b) if a * b < 0 else a // b


def _remainder(a: int, b: int) -> int | None:
    return None if not b else -(-a % abs(b)) if a < 0 else a % abs(b)


def _power(a: int, b: int) -> int | None:
    return a**b if b >= 0 else _quotient(1, a**-b)


def _element(index: int, array: Values) -> int | None:
    return array[index - 1] if 1 <= index <= len(array) else None


def _table(x: Values, cells: Values) -> bool:
    return any(cells[at : at + len(x)] == x for at in range(0, len(cells), len(x)))


def _regular(word: Values, _: int, letters: int, moves: Values, state: int, ends: IntSet) -> bool:
    for letter in word:
        if not (state and 1 <= letter <= letters):
            return False
        state = moves[(state - 1) * letters + letter - 1]
    return state != 0 and state in ends


def _subcircuit(x: Values, first: int) -> bool:
    after = dict(enumerate(x, first))
    if sorted(x) != list(after):
        return False
    moved = [node for node in after if after[node] != node]
    if not moved:
        return True
    node, steps = after[moved[0]], 1
    while node != moved[0]:
        node, steps = after[node], steps + 1
    return steps == len(moved)


def _circuit(x: Values, first: int) -> bool:
    return all(node != after for node, after in enumerate(x, first)) and _subcircuit(x, first)


def _cumulative(starts: Values, lengths: Values, demands: Values, capacity: int) -> bool:
    tasks = list(zip(starts, lengths, demands, strict=True))
    loads = (sum(r for s, d, r in tasks if s <= now < s + d) for now in starts)
    return min([0, *lengths, *demands]) == 0 and all(load <= capacity for load in loads)


def _apart(starts: Values, lengths: Values, strict: bool) -> bool:
    tasks = [(s, s + d) for s, d in zip(starts, lengths, strict=True) if d or strict]
    pairs = combinations(tasks, 2)
    return min([0, *lengths]) == 0 and all(a[1] <= b[0] or b[1] <= a[0] for a, b in pairs)


_CONDITIONS: dict[str, tuple[str, Callable[..., object]]] = {
    **{
        f"{kind}_{name}": ("vv", getattr(operator, name))
        for kind in ("int", "bool")
        for name in ("eq", "ne", "le", "lt", "ge", "gt")
    },
    "int_lin_eq": ("CVc", lambda weights, x, total: _dot(weights, x) == total),
    "int_lin_ne": ("CVc", lambda weights, x, total: _dot(weights, x) != total),
    "int_lin_le": ("CVc", lambda weights, x, total: _dot(weights, x) <= total),
    "bool_lin_le": ("CVc", lambda weights, x, total: _dot(weights, x) <= total),
    "set_in": ("vs", lambda x, members: x in members),
    "bool_clause": ("VV", lambda positive, negative: any(positive) or not all(negative)),
    "array_bool_xor": ("V", lambda x: sum(x) % 2),
    "all_different_int": ("V", lambda x: len(set(x)) == len(x)),
    "table_int": ("VC", _table),
    "table_bool": ("VC", _table),
    "regular": ("VccCcs", _regular),
    "puzzlebench_circuit": ("Vc", _circuit),
    "puzzlebench_subcircuit": ("Vc", _subcircuit),
    "cumulative": ("VVVv", _cumulative),
    "disjunctive": ("VV", lambda starts, lengths: _apart(starts, lengths, False)),
    "disjunctive_strict": ("VV", lambda starts, lengths: _apart(starts, lengths, True)),
}
_FUNCTIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "int_abs": ("v", abs),
    "int_plus": ("vv", operator.add),
    "int_times": ("vv", operator.mul),
    "int_div": ("vv", _quotient),
    "int_mod": ("vv", _remainder),
    "int_pow": ("vv", _power),
    "int_min": ("vv", min),
    "int_max": ("vv", max),
    "bool2int": ("v", int),
    "bool_not": ("v", operator.not_),
    "bool_and": ("vv", operator.and_),
    "bool_or": ("vv", operator.or_),
    "bool_xor": ("vv", operator.xor),
    "bool_lin_eq": ("CV", _dot),
    "array_bool_and": ("V", all),
    "array_bool_or": ("V", any),
    "array_int_minimum": ("V", lambda x: min(x, default=None)),
    "array_int_maximum": ("V", lambda x: max(x, default=None)),
    **{
        f"array_{kind}_element": ("vV", _element) for kind in ("int", "bool", "var_int", "var_bool")
    },
}


def _function(signature: str, result: Callable[..., int | None]) -> Builtin:
    return Builtin(signature + "v", lambda *x: result(*x[:-1]) == x[-1], result)


def _reified(signature: str, holds: Callable[..., object]) -> Builtin:
    return _function(signature, lambda *x: bool(holds(*x)))


def _implied(signature: str, holds: Callable[..., object]) -> Builtin:
    return Builtin(signature + "v", lambda *x: not x[-1] or holds(*x[:-1]))


BUILTINS = {
    **{name: Builtin(*each) for name, each in _CONDITIONS.items()},
    **{name: _function(*each) for name, each in _FUNCTIONS.items()},
    **{f"{name}_reif": _reified(*each) for name, each in _CONDITIONS.items()},
    **{f"{name}_imp": _implied(*each) for name, each in _CONDITIONS.items()},
}
_KINDS: dict[str, Callable[[Any], bool]] = {
    "v": lambda x: isinstance(x, Term),
    "c": lambda x: type(x) is int,
    "s": lambda x: isinstance(x, range | frozenset),
    "V": lambda x: type(x) is tuple and {int, Variable}.issuperset(map(type, x)),  # pyright: ignore
    "C": lambda x: type(x) is tuple and {int}.issuperset(map(type, x)),  # pyright: ignore
}


def standard(call: Call) -> Call:
    """The call by its name in BUILTINS, with any result last. Raises ValueError."""
    name, arguments = call.name.removeprefix("fzn_"), call.arguments
    if name in ("array_int_minimum", "array_int_maximum"):
        arguments = arguments[::-1]
    elif name == "bool_xor" and len(arguments) == 2:
        name = "bool_ne"
    if name not in BUILTINS:
        advice = "if it is a solver's own, name the .mzn file, or flatten that with -G std"
        raise ValueError(f"the predicate {call.name[:60]} is not supported; {advice}")
    signature = BUILTINS[name].signature
    is_typed = all(_KINDS[kind](each) for kind, each in zip(signature, arguments, strict=False))
    if len(signature) != len(arguments) or not is_typed or not _sizes_fit(name, arguments):
        raise ValueError(f"{call.name} cannot take these arguments")
    return Call(name, arguments, call.line)


def _sizes_fit(name: str, arguments: tuple[Any, ...]) -> bool:
    if name.startswith("table"):
        return bool(arguments[0]) and len(arguments[1]) % len(arguments[0]) == 0
    if name.startswith("regular"):
        _, states, letters, moves, start, *_ = arguments
        is_closed = all(0 <= state <= states for state in moves)
        return len(moves) == states * letters > 0 and is_closed and 1 <= start <= states
    sizes = {len(each) for each in arguments if type(each) is tuple}
    return len(sizes) < 2 or name.startswith("bool_clause")
