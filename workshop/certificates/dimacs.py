"""Clauses as text: DIMACS CNF, and DRAT."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from .drat import Flaw, Line

_LITERAL = re.compile(r"0|-?[1-9][0-9]{0,9}")


def cnf_text(variables: int, clauses: Sequence[Sequence[int]]) -> str:
    return f"{_header(variables, clauses)}\n" + "".join(map(_written, clauses))


def drat_text(lines: Iterable[Line]) -> str:
    """With the empty clause after them."""
    return "".join("d " * line.deleted + _written(line.literals) for line in lines) + "0\n"


def parse(rows: Iterable[str], first: int = 1) -> Iterator[Line]:
    """Clauses may share a row, or run over several. Raises Flaw."""
    literals: list[int] = []
    deleted = False
    for number, row in enumerate(rows, first):
        for word in () if row.startswith("c") else row.split():
            if word == "0":
                yield Line(number, deleted, tuple(literals))
                literals, deleted = [], False
            elif _LITERAL.fullmatch(word):
                literals.append(int(word))
            elif word == "d" and not literals and not deleted:
                deleted = True
            else:
                raise Flaw(f"line {number} has {word[:20]!r}, which is not a literal")
    if literals or deleted:
        raise Flaw("it ends in the middle of a clause")


def compare(text: str, variables: int, clauses: Sequence[Sequence[int]]) -> None:
    """Raise Flaw unless the text has just these clauses, in this order."""
    if text == cnf_text(variables, clauses):
        return
    rows = text.split("\n")
    top = next((n for n, row in enumerate(rows) if row.strip() and row[0] != "c"), 0)
    header = _header(variables, clauses)
    if rows[top].split()[:2] != header.split()[:2]:
        raise Flaw(f"it does not begin with {header!r}")
    for line, clause in zip_longest(parse(rows[top + 1 :], top + 2), clauses):
        if line is None:
            raise Flaw("it lacks clauses that the puzzle and solution give")
        if line.deleted or line.literals != clause:
            raise Flaw(f"line {line.number} is not the clause that the puzzle and solution give")
    if rows[top].split() != header.split():
        raise Flaw(f"it does not begin with {header!r}")


def _header(variables: int, clauses: Sequence[Sequence[int]]) -> str:
    return f"p cnf {variables} {len(clauses)}"


def _written(literals: Sequence[int]) -> str:
    return " ".join([*map(str, literals), "0\n"])
