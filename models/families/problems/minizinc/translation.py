"""Translates FlatZinc constraints to expressions, and those to a Model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from ....core.constraints import Clause, Domain
from ....core.model import Model
from ..expressions import Expression
from ..flatten import Flattener
from .parser import Call, IntSet, Term, Variable

Items = Sequence[Expression]
_SIGNS = {"eq": "==", "ne": "!=", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
_OPPOSITES = {"==": "!=", "!=": "==", "<=": ">", "<": ">=", ">=": "<", ">": "<="}
_MOST_EXPONENT = 64


def _member(x: Expression, members: IntSet) -> Expression:
    if isinstance(members, range):
        return "and", (">=", x, members.start), ("<", x, members.stop)
    return "in", x, ("data", tuple(sorted(members)))


def _table(x: Items, cells: Sequence[int]) -> Expression:
    rows = (cells[at : at + len(x)] for at in range(0, len(cells), len(x)))
    return "table", x, ("data", tuple(rows))


def _regular(x: Items, states: int, size: int, moves: Items, start: int, ends: IntSet) -> Any:
    arcs = tuple((at // size + 1, at % size + 1, to) for at, to in enumerate(moves) if to)
    final = tuple(state for state in range(1, states + 1) if state in ends)
    return "regular", x, ("data", arcs), start, ("data", final)


def _circuit(x: Items, first: int, may_skip: int = 0) -> Expression:
    nodes = tuple(("sum", each, -first) if first else each for each in x)
    return ("circuit", nodes, may_skip) if len(x) > 1 else int(not x)


def _subcircuit(x: Items, first: int) -> Expression:
    is_empty = "and", *(("==", each, node) for node, each in enumerate(x, first))
    return "or", is_empty, _circuit(x, first, 1)


def _cumulative(starts: Items, lengths: Items, demands: Items, capacity: Expression) -> Expression:
    return (
        ("cumulative", starts, lengths, (), demands, (1,) * len(starts), capacity) if starts else 1
    )


def _disjunctive(starts: Items, lengths: Items) -> Expression:
    return _cumulative(starts, lengths, (1,) * len(starts), 1)


def _strictly_disjunctive(starts: Items, lengths: Items) -> Expression:
    """A task that takes no time may not lie within another either."""
    pairs = combinations(zip(starts, lengths, strict=True), 2)
    apart = (
        ("or", ("<=", ("sum", s, d), t), ("<=", ("sum", t, e), s))
        for (s, d), (t, e) in pairs
        if not (type(d) is int and type(e) is int and d and e)
    )
    return "and", _disjunctive(starts, lengths), *apart


def _compared(sign: str) -> Callable[..., Expression]:
    return lambda a, b: (sign, a, b)


def _weighted(sign: str) -> Callable[..., Expression]:
    return lambda weights, x, total: (sign, ("wsum", weights, x), total)


_CONDITIONS: dict[str, Callable[..., Expression]] = {
    **{f"{t}_{name}": _compared(sign) for t in ("int", "bool") for name, sign in _SIGNS.items()},
    **{
        f"{t}_lin_{name}": _weighted(sign) for t in ("int", "bool") for name, sign in _SIGNS.items()
    },
    "set_in": _member,
    "bool_clause": lambda yes, no: ("or", *yes, *(("not", each) for each in no)),
    "array_bool_xor": lambda x: ("xor", *x),
    "all_different_int": lambda x: ("alldifferent", x, ()),
    "table_int": _table,
    "table_bool": _table,
    "regular": _regular,
    "puzzlebench_circuit": _circuit,
    "puzzlebench_subcircuit": _subcircuit,
    "cumulative": _cumulative,
    "disjunctive": _disjunctive,
    "disjunctive_strict": _strictly_disjunctive,
}
_CONNECTIVES: dict[str, Callable[..., Expression]] = {
    "bool_not": lambda p: ("not", p),
    "bool_and": lambda p, q: ("and", p, q),
    "bool_or": lambda p, q: ("or", p, q),
    "bool_xor": lambda p, q: ("!=", p, q),
    "array_bool_and": lambda x: ("and", *x),
    "array_bool_or": lambda x: ("or", *x),
}
_NO_VALUE = "element", (), 0
NUMBERS: dict[str, Callable[..., Expression]] = {
    "int_abs": lambda a: ("abs", a),
    "int_plus": lambda a, b: ("sum", a, b),
    "int_times": lambda a, b: ("*", a, b),
    "int_div": lambda a, b: ("div", a, b),
    "int_mod": lambda a, b: ("mod", a, b),
    "int_min": lambda a, b: ("min", a, b),
    "int_max": lambda a, b: ("max", a, b),
    "bool2int": lambda p: p,
    "array_int_minimum": lambda x: ("min", *x) if x else _NO_VALUE,
    "array_int_maximum": lambda x: ("max", *x) if x else _NO_VALUE,
    **dict.fromkeys(
        [f"array_{kind}_element" for kind in ("int", "bool", "var_int", "var_bool")],
        lambda index, x: ("element", x, ("sum", index, -1)),
    ),
}
"""The value of the last argument, from the others."""


def _negation(condition: Expression) -> Expression:
    match condition:
        case (sign, left, right) if sign in _OPPOSITES:
            return _OPPOSITES[sign], left, right
        case ("and" | "or" as name, *parts):
            return "or" if name == "and" else "and", *map(_negation, parts)
        case ("not", part):
            return part
        case _:
            return "not", condition


def _equivalent(switch: Expression, condition: Expression) -> Expression:
    if type(switch) is int:
        return condition if switch else _negation(condition)
    return "and", ("->", switch, condition), ("->", ("not", switch), _negation(condition))


def _power(base: Expression, exponent: int) -> Expression:
    return ("pow", base, exponent) if exponent >= 0 else ("div", 1, ("pow", base, -exponent))


class Translator(Flattener):
    """A Flattener that takes FlatZinc. `nodes` has the expression for each of its variables."""

    def __init__(self) -> None:
        super().__init__(())
        self.nodes: dict[Variable, Expression] = {}

    def node(self, value: Any) -> Any:
        if type(value) is Variable:
            return self.nodes[value]
        return tuple(map(self.node, value)) if type(value) is tuple else value  # pyright: ignore

    def result(self, name: str, arguments: Sequence[Any]) -> Expression:
        """The value of one of NUMBERS, or of int_pow."""
        if name != "int_pow":
            return NUMBERS[name](*arguments)
        base, exponent = arguments
        low, high = self._ends(self.number(exponent))
        if max(-low, high) > _MOST_EXPONENT:
            raise ValueError(f"its exponent can go beyond ±{_MOST_EXPONENT}")
        if low == high:
            return _power(base, low)
        # Every power in the list must have a value, so 1 stands in for a base of 0 under the line.
        safe = "sum", base, ("==", base, 0)
        powers = tuple(_power(base if n >= 0 else safe, n) for n in range(low, high + 1))
        is_defined = "or", ("!=", base, 0), (">=", exponent, 0)
        return "div", ("element", powers, ("sum", exponent, -low)), is_defined if low < 0 else 1

    def expression(self, call: Call) -> Expression:
        name, arguments = call.name, self.node(call.arguments)
        if name in _CONDITIONS:
            return _CONDITIONS[name](*arguments)
        *others, last = arguments
        if name in _CONNECTIVES:
            return _equivalent(last, _CONNECTIVES[name](*others))
        if name.endswith("_reif"):
            return _equivalent(last, _CONDITIONS[name.removesuffix("_reif")](*others))
        if name.endswith("_imp"):
            return "->", last, _CONDITIONS[name.removesuffix("_imp")](*others)
        return "==", self.result(name, others), last


def translate(
    decisions: Sequence[Term],
    domains: Mapping[Variable, Domain],
    constraints: Iterable[Call],
    objective: Term | None = None,
    maximise: bool = False,
) -> Model:
    """A Model whose first variables are the decisions, which may repeat or be constants."""
    to, calls = Translator(), list(constraints)
    own = [domains[term] if isinstance(term, Variable) else (term,) for term in decisions]
    if not all(domains.values()):
        return Model([domain or (0,) for domain in own], [Clause([])])
    for term, x in zip(decisions, map(to.variable, own), strict=True):
        if isinstance(term, Variable) and to.nodes.setdefault(term, ("var", x))[1] != x:
            calls.append(Call("int_eq", (term, copy := Variable(term.name, None))))
            to.nodes[copy] = "var", x
    # A Boolean is a 0 or a 1 already, so its integer needs no variable of its own.
    pairs = (call.arguments for call in calls if call.name == "bool2int")
    twins = {
        x: p for p, x in pairs if x not in to.nodes and tuple(domains.get(x, ())[:3]) == (0, 1)
    }
    twins = {x: p for x, p in twins.items() if p not in twins and domains.get(p) == domains[x]}
    for variable, domain in domains.items():
        if variable not in to.nodes and variable not in twins:
            to.nodes[variable] = "var", to.variable(domain)
    to.nodes |= {x: to.node(p) for x, p in twins.items()}
    try:
        for call in calls:
            if not (call.name == "bool2int" and twins.get(call.arguments[1]) is call.arguments[0]):
                to.label = call.name
                to.require(to.expression(call))
        if objective is not None:
            to.label = "the objective"
            to.optimise(to.node(objective), maximise)
    except ValueError as error:
        raise ValueError(f"{to.label}: {error}") from None
    return to.build(decisions=len(decisions))
