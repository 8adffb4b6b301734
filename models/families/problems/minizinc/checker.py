"""Checks values of the user's variables against the FlatZinc constraints.

The compiler adds variables of its own. Most are functions of the user's, and are worked out here.
A search proposes values for any others, and those are checked with the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ....core.wording import printable
from .builtins import BUILTINS
from .parser import Call, Flat, Term, Variable, variables_in

Assignment = dict[Variable, int]
Proposer = Callable[[list[Variable], list[Call]], Sequence[int] | None]
"""Values of the variables that satisfy the constraints, or None if there are none."""
_EQUALITIES = "int_eq", "bool_eq", "bool2int"


class Checker:
    def __init__(self, flat: Flat) -> None:
        self._flat = flat
        self.determined = {x for each in flat.shown for x in each.terms if isinstance(x, Variable)}
        """The user's variables, and those that are functions of them."""
        self._steps: list[tuple[Variable, Call]] = []
        scopes = [variables_in(call.arguments) for call in flat.constraints]
        unknown = [set(scope) - self.determined for scope in scopes]
        watching: dict[Variable, list[int]] = {}
        for number, variables in enumerate(unknown):
            for variable in variables:
                watching.setdefault(variable, []).append(number)
        ready = [number for number, variables in enumerate(unknown) if len(variables) == 1]
        for number in ready:
            call = flat.constraints[number]
            for variable in [x for x in unknown[number] if _defines(call, x)]:
                self._steps.append((variable, call))
                self.determined.add(variable)
                for other in watching[variable]:
                    unknown[other].remove(variable)
                    ready += [other] * (len(unknown[other]) == 1)
        self._closed = [call for call, x in zip(flat.constraints, unknown, strict=True) if not x]
        self._open = [call for call, x in zip(flat.constraints, unknown, strict=True) if x]

    def extended(self, given: Mapping[Variable, int]) -> Assignment:
        """With the variables that they determine. Where no value fits, a constraint will break."""
        values = dict(given)
        for variable, call in self._steps:
            values[variable] = _solved(call, variable, values)
            # Later steps may count on its domain, as for an exponent.
            if variable.domain and values[variable] not in variable.domain:
                values[variable] = next(iter(variable.domain))
        return values

    def broken(self, given: Mapping[Variable, int], propose: Proposer) -> str | None:
        values = self.extended(given)
        if fault := _first_broken(self._closed, values):
            return fault
        if free := [variable for variable in self._flat.variables if variable not in values]:
            rest = [call._replace(arguments=_with(call.arguments, values)) for call in self._open]
            if (proposed := propose(free, rest)) is None:
                return "no values of the model's local variables go with it"
            values |= zip(free, proposed, strict=True)
        for variable, value in values.items():
            if variable.domain is not None and value not in variable.domain:
                return f"{printable(variable.name)} cannot be {value}"
        return _first_broken(self._open, values)


def _defines(call: Call, variable: Variable) -> bool:
    """Whether the call leaves the variable at most one value, once its others are known."""
    if call.name == "int_lin_eq":
        return bool(_weight(call, variable))
    if call.name in _EQUALITIES:
        return call.arguments[0] is not call.arguments[1]
    is_function = BUILTINS[call.name].result is not None
    return is_function and variable not in variables_in(call.arguments[:-1])


def _weight(call: Call, variable: Variable) -> int:
    return sum(w for w, x in zip(*call.arguments[:2], strict=True) if x is variable)


def _solved(call: Call, variable: Variable, values: Assignment) -> int:
    if call.name == "int_lin_eq":
        weights, terms, total = _with(call.arguments, values)
        rest = sum(w * x for w, x in zip(weights, terms, strict=True) if x is not variable)
        return (total - rest) // _weight(call, variable)
    if call.name in _EQUALITIES:
        return next(x for x in _with(call.arguments, values) if x is not variable)
    result = BUILTINS[call.name].result
    assert result
    return int(result(*_with(call.arguments[:-1], values)) or 0)


def _with(arguments: tuple[Any, ...], values: Mapping[Any, int]) -> tuple[Any, ...]:
    """The arguments, with its value in place of each variable that has one."""
    return tuple(
        tuple(map(values.get, each, each)) if type(each) is tuple else values.get(each, each)  # pyright: ignore
        for each in arguments
    )


def _first_broken(calls: Sequence[Call], values: Assignment) -> str | None:
    for call in calls:
        if not BUILTINS[call.name].holds(*_with(call.arguments, values)):
            arguments = ", ".join(map(_text, call.arguments))
            return printable(f"it breaks the FlatZinc constraint {call.name}({arguments})")
    return None


def _text(argument: Term | range | frozenset[int] | tuple[Any, ...]) -> str:
    if isinstance(argument, range):
        return f"{argument.start}..{argument.stop - 1}"
    if isinstance(argument, tuple | frozenset):
        items = list(argument)
        return f"[{', '.join([*map(_text, items[:6]), *['…'] * (len(items) > 6)])}]"
    return argument.name if isinstance(argument, Variable) else str(argument)
