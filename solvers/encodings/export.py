"""Exports a puzzle in the file formats of other tools. Each file says how to read a solution."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import combinations

from ...models import InputError, Minimisation, Puzzle
from ..runner.attempt import unknown_rules_in
from ..runner.limits import NoAnswer
from .binary import in_binary
from .booleans import TRUE, Booleans
from .cnf import clause_lines, to_cnf
from .inequalities import Inequalities
from .minizinc import comment, minizinc_model
from .simplify import apply_givens, beyond_all_different
from .size_guard import refuse_if_large

ENDINGS = {"dimacs": ".cnf", "minizinc": ".mzn", "lp": ".lp", "col": ".col"}


def encode(puzzle: Puzzle, format: str) -> str:
    """The text of a "dimacs", "minizinc", "lp" or "col" file with the puzzle's solutions."""
    if format not in ENDINGS:
        raise InputError(f"the format cannot be {format!r}; choose from {', '.join(ENDINGS)}")
    if reason := unknown_rules_in(puzzle):
        raise InputError(reason)
    if "objective" in puzzle.views:
        if format in ("dimacs", "col"):
            raise InputError(f"a {format} file cannot hold an objective; minizinc and lp can")
    elif "model" not in puzzle.views:
        option = puzzle._bound_option if isinstance(puzzle, Minimisation) else ""
        advice = option and f"; {option} gives it one"
        raise InputError(f"this {puzzle.family} puzzle has no single Model to encode{advice}")
    write = {"dimacs": _dimacs, "minizinc": _minizinc, "lp": _lp, "col": _col}[format]
    try:
        return puzzle._native_export(format) or "".join(write(puzzle))
    except NoAnswer as refusal:
        raise InputError(str(refusal)) from None


def _dimacs(puzzle: Puzzle) -> Iterator[str]:
    cnf = to_cnf(puzzle.full_model(), amo="pairwise", simplify=False, determined=True)
    # Leaving out TRUE gives a grid its usual numbers. Where it is needed, it goes last.
    needed = any(TRUE in map(abs, clause) for clause in cnf.clauses[1:]) or any(
        TRUE in values.values() for values in cnf.booleans.values
    )
    count = cnf.booleans.count - (not needed)

    def number(boolean: int) -> int:
        return (abs(boolean) - 1 or count) * (1 if boolean > 0 else -1)

    clauses = cnf.clauses[not needed :]
    yield "c What each variable says, when it is true:\n"
    shown: list[int] = []
    for variable, value, boolean in _candidates(cnf.model.decisions, cnf.booleans):
        yield f"c {number(boolean)} {comment(puzzle.variable_name(variable))}={value}\n"
        shown.append(number(boolean))
    for variable, least, bits in _in_binary(cnf.model.decisions, cnf.booleans):
        shown += (numbers := list(map(number, bits)))
        name = comment(puzzle.variable_name(variable))
        yield f"c {name} is {least} plus the binary number, lowest bit first, {numbers}\n"
    if cnf.model.decisions < len(puzzle.full_model().domains):
        yield "c A solution may have several assignments that differ only outside these:\n"
        yield f"c p show {' '.join(map(str, [*dict.fromkeys(shown), 0]))}\n"
    yield f"p cnf {count} {len(clauses)}\n"
    yield clause_lines(list(map(number, clause)) for clause in clauses)


def _minizinc(puzzle: Puzzle) -> Iterator[str]:
    model = puzzle.full_model()
    names = [comment(puzzle.variable_name(x)) for x in range(min(model.decisions, 3))]
    yield f"% x holds {', '.join(names)} and so on. A solution prints as one line.\n"
    sample = [domain[-1] if domain else 1 for domain in model.domains[: model.decisions]]
    yield minizinc_model(model, separator=" " if " " in puzzle.format(sample) else "")


def _lp(puzzle: Puzzle) -> Iterator[str]:
    model, bits = in_binary(puzzle.model())
    refuse_if_large(sum(map(len, model.domains)))
    program = Inequalities(model.domains, model.constraints, bits)
    names = {boolean: f"aux.{boolean}" for boolean in range(2, program.booleans.count + 1)}
    cells = [puzzle.variable_name(x) for x in range(model.decisions)]
    # The format would read a leading e as an exponent.
    plain = all(x.isascii() and x.isidentifier() and x[0] not in "eE" for x in cells)
    if not plain or len(set(cells)) < len(cells):
        cells = [f"x{variable}" for variable in range(len(cells))]
    fixed: list[str] = []
    for variable, value, boolean in _candidates(model.decisions, program.booleans):
        name = f"{cells[variable]}_{value}".replace("-", "minus")
        if boolean == TRUE:
            fixed.append(name)
        else:
            names[boolean] = name
    notes: list[str] = []
    for variable, least, booleans in _in_binary(model.decisions, program.booleans):
        names |= {boolean: f"{cells[variable]}.bit{k}" for k, boolean in enumerate(booleans)}
        notes.append(f"\\ {cells[variable]} is {least} plus 2^K for each {cells[variable]}.bitK.\n")
    weights, constant = program.objective(model.objective.terms if model.objective else [])
    goal = [f"{weight:+} {names[boolean]}" for boolean, weight in weights.items()]
    if constant := constant + (model.objective.offset if model.objective else 0):
        fixed.append("aux.one")  # not every reader takes a constant in the objective
        goal.append(f"{constant:+} aux.one")
    # The first also stands, times 0, where the format allows no empty sum.
    binaries = [*fixed, *names.values()] or ["aux.0"]

    def wrapped(text: str) -> str:
        return textwrap.fill(text, 200, initial_indent=" ", subsequent_indent="  ") + "\n"

    yield "\\ A variable NAME_VALUE is 1 if NAME has that value. Feasible points are solutions.\n"
    yield from notes
    yield "Maximize\n" if puzzle.maximises else "Minimize\n"
    yield wrapped(f"obj: {' '.join(goal) or f'0 {binaries[0]}'}") + "Subject To\n"
    rows = [f"{name} = 1" for name in fixed]
    for row in program.rows:
        terms = " ".join(f"{weight:+} {names[boolean]}" for boolean, weight in row.terms.items())
        rows.append(f"{terms or f'0 {binaries[0]}'} {row.sense} {row.bound}")
    for number, text in enumerate(rows or [f"{binaries[0]} >= 0"], 1):
        yield wrapped(f"c{number}: {text}")
    yield f"Binary\n{wrapped(' '.join(binaries))}End\n"


def _col(puzzle: Puzzle) -> Iterator[str]:
    model = puzzle.full_model()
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


def _candidates(decisions: int, booleans: Booleans) -> Iterator[tuple[int, int, int]]:
    """Each decision variable that is not in binary, with each value and its Boolean."""
    for variable, values in enumerate(booleans.values[:decisions]):
        for value, boolean in () if variable in booleans.bits else values.items():
            yield variable, value, boolean


def _in_binary(decisions: int, booleans: Booleans) -> Iterator[tuple[int, int, list[int]]]:
    """Each other decision variable, its least value, and the Booleans of its bits."""
    for variable, bits in booleans.bits.items():
        if variable < decisions:
            yield variable, min(booleans.values[variable]), [booleans.values[b][1] for b in bits]
