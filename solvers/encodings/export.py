"""Exports a puzzle in the file formats of other tools. Each file says how to read a solution."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import combinations

from ...models import InputError, Minimisation, Puzzle
from ..runner.attempt import unknown_rules_in
from .booleans import TRUE, Booleans
from .cnf import clause_lines, to_cnf
from .inequalities import Inequalities
from .minizinc import comment, minizinc_model
from .simplify import apply_givens, beyond_all_different

ENDINGS = {"dimacs": ".cnf", "minizinc": ".mzn", "lp": ".lp", "col": ".col"}


def encode(puzzle: Puzzle, format: str) -> str:
    """The text of a "dimacs", "minizinc", "lp" or "col" file with the puzzle's solutions."""
    if format not in ENDINGS:
        raise InputError(f"the format cannot be {format!r}; choose from {', '.join(ENDINGS)}")
    if reason := unknown_rules_in(puzzle):
        raise InputError(reason)
    if "model" not in puzzle.views:
        option = puzzle.bound_option if isinstance(puzzle, Minimisation) else ""
        advice = option and f"; {option} gives it one"
        raise InputError(f"this {puzzle.family} puzzle has no single Model to encode{advice}")
    write = {"dimacs": _dimacs, "minizinc": _minizinc, "lp": _lp, "col": _col}[format]
    return puzzle.native_export(format) or "".join(write(puzzle))


def _dimacs(puzzle: Puzzle) -> Iterator[str]:
    cnf = to_cnf(puzzle.model(), "extended", "pairwise", simplify=False, propagate="false")
    # Leaving out TRUE gives a grid its usual numbers. Where it is needed, it goes last.
    needed = any(TRUE in map(abs, clause) for clause in cnf.clauses[1:]) or any(
        TRUE in values.values() for values in cnf.booleans.values
    )
    count = cnf.booleans.count - (not needed)

    def number(boolean: int) -> int:
        return (abs(boolean) - 1 or count) * (1 if boolean > 0 else -1)

    clauses = cnf.clauses[not needed :]
    yield "c What each variable says, when it is true:\n"
    for variable, value, boolean in _candidates(puzzle, cnf.booleans):
        yield f"c {number(boolean)} {comment(puzzle.variable_name(variable))}={value}\n"
    yield f"p cnf {count} {len(clauses)}\n"
    yield clause_lines(list(map(number, clause)) for clause in clauses)


def _minizinc(puzzle: Puzzle) -> Iterator[str]:
    model = puzzle.model()
    names = [comment(puzzle.variable_name(x)) for x in range(min(model.decisions, 3))]
    yield f"% x holds {', '.join(names)} and so on. A solution prints as one line.\n"
    sample = [max(domain, default=1) for domain in model.domains[: model.decisions]]
    yield minizinc_model(model, separator=" " if " " in puzzle.format(sample) else "")


def _lp(puzzle: Puzzle) -> Iterator[str]:
    model = puzzle.model()
    program = Inequalities(model.domains, model.constraints)
    names = {boolean: f"aux.{boolean}" for boolean in range(2, program.booleans.count + 1)}
    cells = [puzzle.variable_name(x) for x in range(model.decisions)]
    # The format would read a leading e as an exponent.
    plain = all(x.isascii() and x.isidentifier() and x[0] not in "eE" for x in cells)
    if not plain or len(set(cells)) < len(cells):
        cells = [f"x{variable}" for variable in range(len(cells))]
    fixed: list[str] = []
    for variable, value, boolean in _candidates(puzzle, program.booleans):
        name = f"{cells[variable]}_{value}".replace("-", "minus")
        if boolean == TRUE:
            fixed.append(name)
        else:
            names[boolean] = name
    # The first also stands, times 0, where the format allows no empty sum.
    binaries = [*fixed, *names.values()] or ["aux.0"]

    def wrapped(text: str) -> str:
        return textwrap.fill(text, 200, initial_indent=" ", subsequent_indent="  ") + "\n"

    yield "\\ A variable NAME_VALUE is 1 if NAME has that value. Feasible points are solutions.\n"
    yield f"Minimize\n obj: 0 {binaries[0]}\nSubject To\n"
    rows = [f"{name} = 1" for name in fixed]
    for row in program.rows:
        terms = " ".join(f"{weight:+} {names[boolean]}" for boolean, weight in row.terms.items())
        rows.append(f"{terms or f'0 {binaries[0]}'} {row.sense} {row.bound}")
    for number, text in enumerate(rows or [f"{binaries[0]} >= 0"], 1):
        yield wrapped(f"c{number}: {text}")
    yield f"Binary\n{wrapped(' '.join(binaries))}End\n"


def _col(puzzle: Puzzle) -> Iterator[str]:
    model = puzzle.model()
    if reason := beyond_all_different(model):
        raise InputError(f"a graph cannot hold this puzzle: {reason}")
    domains, houses = apply_givens(model)
    values = sorted({value for domain in model.domains for value in domain})
    cells = len(domains)
    edges = {(a + 1, b + 1) for house in houses for a, b in combinations(sorted(house.scope), 2)}
    yield f"c Colourings with {len(values)} colours are solutions.\n"
    for variable in range(cells):
        yield f"c {variable + 1} {comment(puzzle.variable_name(variable))}\n"
    # The format has no precolouring, so the givens become edges to a clique of the values.
    vertex = {value: number for number, value in enumerate(values, cells + 1)}
    barred = {(x + 1, vertex[v]) for x in range(cells) for v in values if v not in domains[x]}
    if barred:
        edges |= barred | set(combinations(vertex.values(), 2))
        yield from (f"c {number} has the colour that means {v}\n" for v, number in vertex.items())
    yield f"p edge {cells + len(values) * bool(barred)} {len(edges)}\n"
    yield from (f"e {a} {b}\n" for a, b in sorted(edges))


def _candidates(puzzle: Puzzle, booleans: Booleans) -> Iterator[tuple[int, int, int]]:
    """Each decision variable, value and Boolean."""
    for variable, values in enumerate(booleans.values[: puzzle.model().decisions]):
        for value, boolean in values.items():
            yield variable, value, boolean
