"""A Model in the MiniZinc language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import assert_never

from ...models import (
    AllDifferent,
    Circuit,
    Clause,
    Constraint,
    Cumulative,
    Element,
    Global,
    Linear,
    Literal,
    Maximum,
    Minimum,
    Model,
    NoOverlap,
    Product,
    Regular,
    Table,
)
from ...models.core.constraints import Domain

WHOLE = Circuit, Cumulative, Element, Maximum, Minimum, NoOverlap, Product, Regular
"""The global constraints that MiniZinc is given whole."""

# Not globals.mzn, which does not compile with Debian's Gecode.
_INCLUDES = {
    Table: "table",
    Circuit: "circuit",
    Cumulative: "cumulative",
    NoOverlap: "cumulative",
    Regular: "regular",
}


def minizinc_model(model: Model, *, separator: str, prefix: str = "", suffix: str = "") -> str:
    """Variable `i` of the Model is `x[i + 1]`. It prints a solution as one line.

    `suffix` is an expression to print after it. The objective, if any, is named `objective`.
    """
    model = model.decomposed(WHOLE if all(model.domains) else ())
    rules = *model.constraints, *model.globals
    files = ["all_different", *(_INCLUDES.get(type(each)) for each in rules)]
    lines = [f'include "{name}.mzn";\n' for name in dict.fromkeys(files) if name]
    everything = _union(set(model.domains))
    declaration = f"array[1..{len(model.domains)}] of var {_set(everything)}: x"
    if model.decisions < len(model.domains):  # so that it reads back with the same count
        declaration += " :: var_is_introduced;\n"
        declaration += f"array[int] of var int: solution = [x[i] | i in 1..{model.decisions}]"
    lines.append(f"{declaration};\n")
    for variable, domain in enumerate(model.domains):
        if len(domain) < len(everything):
            lines.append(f"constraint {_x(variable)} in {_set(domain)};\n")
    lines += map(constraint_item, model.constraints)
    lines += [_item(_global(each, model.domains), each.label) for each in model.globals]
    if goal := model.objective:
        lines.append(f"var int: objective = {_total(goal.terms)} + ({goal.offset});\n")
        lines.append(f"solve {'maximize' if goal.maximise else 'minimize'} objective;\n")
    else:
        lines.append("solve satisfy;\n")
    values = f'join("{separator}", [show(x[i]) | i in 1..{model.decisions}])'
    shown = ", ".join(filter(None, [prefix and f'"{prefix}"', values, suffix]))
    return "".join([*lines, f'output [{shown}, "\\n"];\n'])


def constraint_item(constraint: Constraint) -> str:
    match constraint:
        case AllDifferent(variables):
            text = f"all_different({_array(variables)})" if len(variables) > 1 else "true"
        case Linear(terms, at_least=low, at_most=high, only_if=conditions):
            total = _total(terms)
            bounds = [f"{total} {s} {n}" for s, n in ((">=", low), ("<=", high)) if n is not None]
            holds = _all(bounds)
            text = " \\/ ".join([*_literals(~x for x in conditions), f"({holds})"])
        case Table(variables, rows):
            cells = " | ".join(", ".join(map(str, row)) for row in rows)
            text = f"table({_array(variables)}, [| {cells} |])" if rows else "false"
        case Clause(literals):
            text = " \\/ ".join(_literals(literals)) or "false"
        case _:
            assert_never(constraint)
    return _item(text, constraint.label)


def _item(text: str, label: str) -> str:
    return f"constraint {text};{f'  % {comment(label)}' if label else ''}\n"


def _global(constraint: Global, domains: Sequence[Domain]) -> str:
    match constraint:
        case Element(index, array, result, first):
            return (
                f"{_array(array)}[{_plus(index, 1 - first)}] = {_x(result)}" if array else "false"
            )
        case Product(left, right, result):
            return f"{_x(left)} * {_x(right)} = {_x(result)}"
        case Minimum(variables, result):
            return f"min({_array(variables)}) = {_x(result)}"
        case Maximum(variables, result):
            return f"max({_array(variables)}) = {_x(result)}"
        case Circuit(successors, first):
            nodes = [_plus(x, 1 - first) for x in successors]
            if len(nodes) < 2:
                return _all(f"{node} = 1" for node in nodes)
            return f"circuit([{', '.join(nodes)}])" if len(set(nodes)) == len(nodes) else "false"
        case NoOverlap(starts, durations):
            if starts and all(domains[x][0] > 0 for x in durations):
                return f"cumulative({_array(starts)}, {_array(durations)}, {[1] * len(starts)}, 1)"
            # Gecode's own lets a task of no duration fall inside another.
            pairs = combinations(zip(map(_x, starts), map(_x, durations), strict=True), 2)
            apart = [f"({s} + {d} <= {t} \\/ {t} + {e} <= {s})" for (s, d), (t, e) in pairs]
            return _all([*(f"{_x(x)} >= 0" for x in durations), *apart])
        case Cumulative(starts, durations, demands, capacity):
            if all(domains[x][0] > 0 for x in durations) and all(
                domains[x][0] >= 0 for x in constraint._amounts
            ):
                arrays = ", ".join(map(_array, [starts, durations, demands]))
                return f"cumulative({arrays}, {_x(capacity)})" if starts else "true"
            # Gecode's own holds even a task of no duration to the capacity.
            loads = [
                " + ".join(
                    f"({_x(s)} <= {now} /\\ {now} < {_x(s)} + {_x(d)}) * {_x(r)}"
                    for s, d, r in constraint._tasks
                )
                for now in map(_x, starts)
            ]
            signs = [f"{_x(x)} >= 0" for x in constraint._amounts]
            return _all([*signs, *(f"{load} <= {_x(capacity)}" for load in loads)])
        case Regular():
            return _regular(constraint, domains)
        case _:
            raise TypeError(f"{constraint} has no translation")


def _regular(regular: Regular, domains: Sequence[Domain]) -> str:
    """MiniZinc numbers states and values from 1, and has 0 for rejection."""
    layers = regular._layers(domains)
    if not layers or not all(layers):
        return "true" if not layers and regular.start in regular.accepting else "false"
    moves = {(state, value): after for layer in layers for state, value, after in layer}
    states = {s: n for n, s in enumerate(dict.fromkeys([regular.start, *moves.values()]), 1)}
    values = range(min(value for _, value in moves), max(value for _, value in moves) + 1)
    rows = (
        ", ".join(str(states[moves[s, v]] if (s, v) in moves else 0) for v in values)
        for s in states
    )
    word = ", ".join(_plus(x, 1 - values[0]) for x in regular.variables)
    final = _set(sorted({states[s] for s in regular.accepting if s in states}))
    return f"regular([{word}], {len(states)}, {len(values)}, [| {' | '.join(rows)} |], 1, {final})"


def comment(text: str) -> str:
    """Users' text as one line of ASCII."""
    return text.encode("unicode_escape").decode()


def _literals(literals: Iterable[Literal]) -> Iterator[str]:
    return (f"{_x(x.variable)} {'=' if x.equal else '!='} {x.value}" for x in literals)


def _x(variable: int) -> str:
    return f"x[{variable + 1}]"


def _array(variables: Sequence[int]) -> str:
    return f"[{', '.join(map(_x, variables))}]"


def _plus(variable: int, shift: int) -> str:
    return f"{_x(variable)} + ({shift})" if shift else _x(variable)


def _total(terms: Sequence[tuple[int, int]]) -> str:
    return " + ".join(f"({weight}) * {_x(x)}" for weight, x in terms) or "0"


def _all(conditions: Iterable[str]) -> str:
    return " /\\ ".join(conditions) or "true"


def _union(domains: set[Domain]) -> Sequence[int]:
    """Ascending values that include all of theirs."""
    if any(isinstance(domain, range) for domain in domains):
        return range(min(d[0] for d in domains if d), max(d[-1] for d in domains if d) + 1)
    return sorted({value for domain in domains for value in domain} or {0})


def _set(ascending: Sequence[int]) -> str:
    if ascending and ascending[-1] - ascending[0] + 1 == len(ascending):
        return f"{ascending[0]}..{ascending[-1]}"
    return "{" + ", ".join(map(str, ascending)) + "}"
