"""A Model in the MiniZinc language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from ...models import AllDifferent, Clause, Constraint, Linear, Literal, Model, Table


def minizinc_model(model: Model, *, separator: str, prefix: str = "") -> str:
    """Variable `i` of the Model is `x[i + 1]`. It prints a solution as one line."""
    everything = {value for domain in model.domains for value in domain} or {0}
    # Not globals.mzn, which does not compile with Debian's Gecode.
    lines = ['include "all_different.mzn";\n']
    lines += ['include "table.mzn";\n'] * any(isinstance(c, Table) for c in model.constraints)
    lines.append(f"array[1..{len(model.domains)}] of var {_set(everything)}: x;\n")
    for variable, domain in enumerate(model.domains):
        if len(domain) < len(everything):
            lines.append(f"constraint {_x(variable)} in {_set(domain)};\n")
    lines += map(constraint_item, model.constraints)
    values = f'join("{separator}", [show(x[i]) | i in 1..{model.decisions}])'
    shown = f'"{prefix}", {values}' if prefix else values
    return "".join([*lines, "solve satisfy;\n", f'output [{shown}, "\\n"];\n'])


def constraint_item(constraint: Constraint) -> str:
    match constraint:
        case AllDifferent(variables):
            text = f"all_different({_array(variables)})" if len(variables) > 1 else "true"
        case Linear(terms, at_least=low, at_most=high, only_if=conditions):
            total = " + ".join(f"({weight}) * {_x(x)}" for weight, x in terms) or "0"
            bounds = [f"{total} {s} {n}" for s, n in ((">=", low), ("<=", high)) if n is not None]
            holds = " /\\ ".join(bounds) or "true"
            text = " \\/ ".join([*_literals(~x for x in conditions), f"({holds})"])
        case Table(variables, rows):
            cells = " | ".join(", ".join(map(str, row)) for row in rows)
            text = f"table({_array(variables)}, [| {cells} |])" if rows else "false"
        case Clause(literals):
            text = " \\/ ".join(_literals(literals)) or "false"
        case _:
            assert_never(constraint)
    return f"constraint {text};{f'  % {comment(constraint.label)}' if constraint.label else ''}\n"


def comment(text: str) -> str:
    """Users' text as one line of ASCII."""
    return text.encode("unicode_escape").decode()


def _literals(literals: Iterable[Literal]) -> Iterator[str]:
    return (f"{_x(x.variable)} {'=' if x.equal else '!='} {x.value}" for x in literals)


def _x(variable: int) -> str:
    return f"x[{variable + 1}]"


def _array(variables: Sequence[int]) -> str:
    return f"[{', '.join(map(_x, variables))}]"


def _set(values: Iterable[int]) -> str:
    ordered = sorted(values)
    if ordered and ordered[-1] - ordered[0] + 1 == len(ordered):
        return f"{ordered[0]}..{ordered[-1]}"
    return "{" + ", ".join(map(str, ordered)) + "}"
