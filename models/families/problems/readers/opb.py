"""Pseudo-Boolean problems in the OPB format, products of literals included."""

from __future__ import annotations

import re

from ....core.entry import Entry
from ....core.reader import Document
from ....formats.text import LINE_END, plain
from ..base import MOST_VARIABLES
from ..expressions import Expression
from ..stated import StatedProblem, Variable

_HEADER = re.compile(r"\* *#variable= *([0-9]{1,18})\s+#constraint= *([0-9]{1,18})")
_TERM = re.compile(r"\s*+([-+]?)\s*+([0-9]++)((?:\s*+\*?\s*+~?x[1-9][0-9]{0,8}+)++)\s*+")
_CONSTRAINT = re.compile(r"([^<=>]*+)(>=|<=|=)\s*+([-+]?[0-9]++)")


def read(document: Document) -> list[Entry]:
    source = f"{document.origin}:1"
    try:
        return [Entry(source=source, puzzle=_problem(plain(document.text)))]
    except ValueError as error:
        return [Entry(source=source, error=str(error))]


def _problem(text: str) -> StatedProblem:
    header = _HEADER.search(text)
    body = "\n".join("" if line.lstrip()[:1] == "*" else line for line in LINE_END.split(text))
    constraints: list[Expression] = []
    objective, maximise = None, False
    for statement in re.finditer(r"([^;\s][^;]*+)(;?)", body):
        line = statement[1].strip()
        try:
            if not statement[2]:
                raise ValueError("it has no closing ;")
            if line.startswith(("min:", "max:")) and objective is None:
                objective, maximise = _sum(line[4:].strip()), line.startswith("max:")
            elif line.startswith(("soft:", "[")):
                raise ValueError("the soft constraints of WBO cannot be read")
            elif parts := _CONSTRAINT.fullmatch(line):
                sign = "==" if parts[2] == "=" else parts[2]
                constraints.append((sign, _sum(parts[1]), int(parts[3])))
            else:
                raise ValueError("a constraint is written as +1 x1 -2 x2 >= 1 ;")
        except ValueError as error:
            number = body.count("\n", 0, statement.start()) + 1
            raise ValueError(f"line {number}, {line[:40]!r}: {error}") from None
    used = max(map(int, re.findall("x([0-9]+)", body)), default=0)
    count, promised = map(int, header.groups()) if header else (used, len(constraints))
    if used > count:
        raise ValueError(f"it has x{used}, but its header says #variable= {count}")
    if promised != len(constraints):
        raise ValueError(f"its header says #constraint= {promised}, but it has {len(constraints)}")
    if count > MOST_VARIABLES:
        raise ValueError(f"a problem can have at most {MOST_VARIABLES:,} variables")
    variables = (Variable(f"x{number}", 0, 1) for number in range(1, count + 1))
    return StatedProblem.translated(variables, constraints, objective, maximise)


def _sum(text: str) -> Expression:
    weights, products, place = list[int](), list[Expression](), 0
    while place < len(text):
        if not (term := _TERM.match(text, place)):
            raise ValueError(f"{text[place:].strip()[:20]!r} is not a term, such as +2 x1")
        factors = [
            ("not", ("var", int(number) - 1)) if is_negated else ("var", int(number) - 1)
            for is_negated, number in re.findall("(~?)x([0-9]+)", term[3])
        ]
        weights.append(int(term[1] + term[2]))
        products.append(("and", *factors) if factors[1:] else factors[0])
        place = term.end()
    return "wsum", tuple(weights), tuple(products)
