"""Copies a CPMpy model into plain expressions. The model is left as it was."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl
from cpmpy.transformations.get_variables import get_variables

from ...read_limits import check
from . import expressions
from .stated import TOO_DEEP, StatedProblem, Variable

Node = expressions.Expression
Meanings = Mapping[str, Callable[..., Node]]
_MOST_NODES = 20_000_000
_UNNAMED = re.compile(r"[IB]V[0-9]+")
_SAME_NAMES = {"and", "or", "->", "not", "xor", "ite", "==", "!=", "<", "<=", ">", ">="}
_SAME_NAMES |= {
    "sum",
    "wsum",
    "div",
    "mod",
    "pow",
    "abs",
    "min",
    "max",
    "element",
    "count",
    "among",
}
_SAME_NAMES |= {"inverse", "precedence"}


def problem_of(
    model: Any, declared: Iterable[Any] = (), classes: Meanings | None = None
) -> StatedProblem:
    """It is not yet translated. Raises ValueError for what cannot be stated.

    `declared` may add unused variables, and `classes` the meanings of further classes or names.
    """
    copier = _Copier(classes or {})
    for variable in declared:
        copier.copy(variable)
    try:
        constraints = list(map(copier.condition, _flat(model.constraints)))
        objective = None if model.objective_ is None else copier.copy(model.objective_)
        variables, places = copier.in_order()
        *constraints, objective = (_numbered(each, places) for each in (*constraints, objective))
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    maximise = objective is not None and not model.objective_is_min
    return StatedProblem(tuple(variables), tuple(constraints), objective, maximise)


def _flat(items: Any) -> Iterator[Any]:
    if isinstance(items, Iterator):
        raise ValueError("a generator was added as a constraint; make it a list")
    if isinstance(items, Iterable) and not isinstance(items, str):
        for item in items:
            yield from _flat(item)
    else:
        yield items


def _numbered(node: Node, places: dict[str, Node]) -> Node:
    if type(node) is not tuple or node[:1] == ("data",):
        return node
    check()
    return places[node[1]] if node[:1] == ("var",) else tuple([_numbered(x, places) for x in node])


class _Copier:
    def __init__(self, classes: Meanings) -> None:
        self._classes = classes
        self._bounds: dict[str, tuple[int, int]] = {}
        self._nodes = 0

    def in_order(self) -> tuple[list[Variable], dict[str, Node]]:
        """The variables, with each array's together and in order; and each as an expression."""
        stems: dict[str, int] = {}

        def place(name: str) -> tuple[int, list[int]]:
            stem = re.sub("[0-9]+", "", name)
            return stems.setdefault(stem, len(stems)), list(map(int, re.findall("[0-9]+", name)))

        names = sorted(self._bounds, key=place)
        # CPMpy numbers unnamed variables across the process, which would change the puzzle's id.
        unnamed = filter(_UNNAMED.fullmatch, names)
        shown = {name: f"_{number}" for number, name in enumerate(unnamed)}
        if not self._bounds.keys().isdisjoint(shown.values()):
            shown = {}
        variables = [Variable(shown.get(name, name), *self._bounds[name]) for name in names]
        return variables, {name: ("var", number) for number, name in enumerate(names)}

    def condition(self, item: Any) -> Node:
        if not (
            item.is_bool() if isinstance(item, Expression) else isinstance(item, bool | np.bool_)
        ):
            raise ValueError(f"{item!s:.60} was added as a constraint, but is not true or false")
        return self.copy(item)

    def copy(self, item: Any) -> Node:
        check()
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise ValueError(f"its expressions have over {_MOST_NODES:,} parts")
        if isinstance(item, NegBoolView):
            return "not", self.copy(item._bv)
        if isinstance(item, _NumVarImpl):
            name, bounds = str(item.name), (int(item.lb), int(item.ub))
            if self._bounds.setdefault(name, bounds) != bounds:
                raise ValueError(f"two variables with different bounds are named {name}")
            return "var", name
        if isinstance(item, list | tuple | range | np.ndarray):
            return tuple([self.copy(each) for each in item])
        if isinstance(item, Expression) and not isinstance(item, BoolVal):
            return self._call(item)
        return _integer(item)

    def _call(self, call: Any) -> Node:
        # A name alone says little: a user's class, or a DirectConstraint, can have any.
        is_standard = type(call).__module__.startswith("cpmpy.expressions.")
        name = call.name if is_standard and not hasattr(call, "callSolver") else None
        if name in ("table", "short_table", "negative_table"):
            rows = tuple(
                tuple(None if x == "*" else _integer(x) for x in row)
                for row in call.args[1].tolist()
            )
            return name.removeprefix("short_"), self.copy(call.args[0]), ("data", rows)
        if name == "regular":
            return _automaton(self.copy(call.args[0]), *call.args[1:])
        if name == "mdd":
            arcs = [(a, v, b) for a, ways in call.mapping.items() for v, b in ways.items()]
            return _automaton(self.copy(call.args[0]), arcs, call.root_node, [call.sink_node])
        if name == "gcc":
            return "cardinality", *self.copy(call.args), int(call.closed)
        if name in _SAME_NAMES:
            return name, *self.copy(call.args)
        further = self._classes.get(type(call).__name__) or self._classes.get(call.name)
        if meaning := _OTHER_NAMES.get(name or "") or further:
            return meaning(*self.copy(call.args))
        return self._defined(call)

    def _defined(self, call: Any) -> Node:
        """A global of the user's own stands for its decomposition, if that adds no variables."""
        refusal = f"{type(call).__name__} ({call.name}) cannot be modelled"
        try:
            meaning, defining = copy.deepcopy(call).decompose()
        except Exception:
            raise ValueError(f"{refusal}: it has no decomposition that works") from None
        own = {variable.name for variable in get_variables(call)}
        if defining or any(variable.name not in own for variable in get_variables(meaning)):
            raise ValueError(f"{refusal}: its decomposition adds variables")
        for variable in get_variables(call):
            self.copy(variable)
        return (
            ("and", *map(self.condition, _flat(meaning))) if call.is_bool() else self.copy(meaning)
        )


def _integer(number: Any) -> int:
    if isinstance(number, float | np.floating) and not number.is_integer():
        raise ValueError(f"{number} is not a whole number, and floats cannot be modelled")
    if not isinstance(number, int | float | np.number | np.bool_ | BoolVal):
        raise ValueError(f"a {type(number).__name__} cannot be modelled")
    return int(number)  # pyright: ignore[reportArgumentType]


def _automaton(word: Node, arcs: Any, start: Any, accepting: Any) -> Node:
    states: dict[Any, int] = {start: 0}

    def number(state: Any) -> int:
        return states.setdefault(state, len(states))

    transitions = tuple((number(old), _integer(value), number(new)) for old, value, new in arcs)
    return "regular", word, ("data", transitions), 0, ("data", tuple(map(number, accepting)))


def _tasks(timing: list[Node], demands: Node = None, capacity: Node = 1, on: Node = None) -> Node:
    starts, lengths, *ends = timing
    ones = (1,) * len(starts)
    return "cumulative", starts, lengths, *(ends or [()]), demands or ones, on or ones, capacity


def _reservoir(times: Node, changes: Node, low: Node, high: Node, on: Node = None) -> Node:
    return "reservoir", times, changes, on or (1,) * len(times), low, high


def _sorted(strict: int, step: int) -> Callable[..., Node]:
    return lambda *items: ("ordered", tuple((item,) for item in items[::step]), strict)


_OTHER_NAMES: Meanings = {
    "-": lambda x: ("*", -1, x),
    "sub": lambda x, y: ("wsum", (1, -1), (x, y)),
    "mul": lambda x, y: ("*", x, y),
    "nd_element": lambda *arguments: ("element", *arguments),
    "nvalue": lambda *items: ("nvalue", items, ()),
    "nvalue_except": lambda items, ignored: ("nvalue", items, (ignored,)),
    "indomain": lambda x, values: ("in", x, ("data", values)),
    "alldifferent": lambda *items: ("alldifferent", items, ()),
    "alldifferent_except_0": lambda items, ignored: ("alldifferent", items, ignored),
    "alldifferent_except_n": lambda items, ignored: ("alldifferent", items, ignored),
    "allequal": lambda *items: ("allequal", items, ()),
    "allequal_except_n": lambda items, ignored: ("allequal", items, ignored),
    "circuit": lambda *items: ("circuit", items, 0),
    "no_overlap": lambda *a: _tasks([*a]),
    "no_overlap_optional": lambda *a: _tasks([*a[:-1]], on=a[-1]),
    "cumulative": lambda *a: _tasks([*a[:-2]], *a[-2:]),
    "cumulative_optional": lambda *a: _tasks([*a[:-3]], *a[-3:]),
    "reservoir": _reservoir,
    "reservoir_optional": _reservoir,
    "increasing": _sorted(0, 1),
    "strictly_increasing": _sorted(1, 1),
    "decreasing": _sorted(0, -1),
    "strictly_decreasing": _sorted(1, -1),
    "lex_less": lambda *rows: ("ordered", rows, 1),
    "lex_lesseq": lambda *rows: ("ordered", rows, 0),
    "lex_chain_less": lambda *rows: ("ordered", rows, 1),
    "lex_chain_lesseq": lambda *rows: ("ordered", rows, 0),
}
"""CPMpy's other names. Each takes the copied arguments."""
