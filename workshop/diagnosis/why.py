"""Why a puzzle has no solution or several, or what a sound one could do without."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from ...models import BaseSudoku, Cell, Entry, Inputs, Literal, Puzzle, Solution, Variant
from ...models.core.wording import listed, plural
from ...models.families.sudoku.classic import BoxChoice
from ...models.pencil.kinds import NumberPuzzle
from ...models.pencil.layers import Clues
from ...models.pencil.puzzle import PencilPuzzle
from ...solvers import Stop, Verdict
from ...solvers.runner.attempt import require_model
from ...solvers.runner.limits import Limits
from ..solving.answers import DEFAULT_TIME_LIMIT, EntryReport
from ..sudoku_inputs import read_grids
from .analysis import Findings, analyse_each, verdict_of
from .clues import Clue, cell_of, clue_of, pencil_cell
from .conflict import Conflict, PencilConflict
from .oracle import Oracle, checked, editable
from .redundant import spare_givens, spare_pencil_clues, spare_rules
from .totals import miscount

_PLURALS = {"row ": "rows ", "column ": "columns ", "box ": "boxes ", "region ": "regions "}


@dataclass(frozen=True, kw_only=True)
class Diagnosis(EntryReport):
    """The verdict says which of `conflict`, `cells` and `redundant` applies."""

    verdict: Verdict
    stop: Stop
    """Unless `complete`, what is listed is true, but a conflict may have members to spare, and
    cells, digits and redundant clues may be missing."""
    conflict: tuple[Clue, ...] = ()
    """With no solution: givens and rules that cannot all hold, but can without any one of them."""
    cells: Mapping[Cell, tuple[int, ...]] = field(default_factory=dict[Cell, tuple[int, ...]])
    """With several: each cell that varies, and the digits that it has in some solution.
    It has none in a genre that is not solved by writing numbers."""
    redundant: tuple[Clue, ...] = ()
    """With one: the givens and rules of which any one could go."""
    solution: Solution | None = None
    """One that has passed the puzzle's own check, if there is any."""
    message: str = ""
    """The finding in words."""

    def to_dict(self) -> dict[str, Any]:
        """JSON values. A finding that does not go with the verdict is an empty list."""
        puzzle = self.entry.puzzle
        return {
            "source": self.source,
            "verdict": self.verdict.value,
            "conflict": list(map(str, self.conflict)),
            "cells": list(map(str, self.cells)),
            "digits": {str(cell): list(digits) for cell, digits in self.cells.items()},
            "redundant": list(map(str, self.redundant)),
            "clue_cells": {
                clue.label: list(map(str, clue.cells)) for clue in self.conflict + self.redundant
            },
            "solution": puzzle.format(self.solution) if puzzle and self.solution else None,
            "stop": self.stop.value,
            "message": self.message,
        }


def why(
    inputs: Inputs,
    *,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    family: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    on_diagnosis: Callable[[Diagnosis], object] | None = None,
) -> list[Diagnosis]:
    """Say why each puzzle is broken, or what it could do without.

    `on_diagnosis` is called with each Diagnosis, in order, as soon as it is ready. The other
    options are as for `verify`.
    """
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs)
    entries = read_grids(inputs, box, symbols, encoding, family)
    return analyse_each(entries, _diagnose, limits, _diagnosis, on_diagnosis, _accept)


def _accept(puzzle: Puzzle) -> BaseSudoku | PencilPuzzle:
    require_model(puzzle)
    return puzzle if isinstance(puzzle, PencilPuzzle) else editable(puzzle)


def _diagnose(
    puzzle: BaseSudoku | PencilPuzzle, keys: Sequence[Solution], oracle: Oracle, found: Findings
) -> None:
    solutions = oracle.find(puzzle, 2)
    found["verdict"] = verdict_of(solutions)
    if not solutions:
        is_pencil = isinstance(puzzle, PencilPuzzle)
        conflict = PencilConflict(puzzle, oracle) if is_pencil else Conflict(puzzle, oracle)
        try:
            conflict.shrink()
        finally:
            found["conflict"] = conflict.clues()
        return
    solution = found["solution"] = solutions[0]
    if solutions[1:]:
        return _find_digits(puzzle, solutions, oracle, found)
    found["redundant"] = ()
    if isinstance(puzzle, PencilPuzzle):
        for clue in spare_pencil_clues(puzzle, oracle):
            found["redundant"] += (clue,)
        return
    for given in spare_givens(puzzle, solution, oracle):
        found["redundant"] += (clue_of(puzzle, given),)
    for rule in spare_rules(puzzle, solution, oracle) if isinstance(puzzle, Variant) else ():
        found["redundant"] += (rule,)


def _find_digits(
    puzzle: BaseSudoku | PencilPuzzle,
    solutions: Sequence[Solution],
    oracle: Oracle,
    found: Findings,
) -> None:
    seen = [set(digits) for digits in zip(*solutions, strict=True)]
    try:
        with oracle.session(puzzle) as session:
            for cell, known in enumerate(seen):
                while more := oracle.run(session, 1, new := [~Literal(cell, n) for n in known]):
                    for digits, digit in zip(seen, checked(puzzle, more[0], new), strict=True):
                        digits.add(digit)
    finally:
        varying = {n: tuple(sorted(values)) for n, values in enumerate(seen) if len(values) > 1}
        if isinstance(puzzle, PencilPuzzle):
            found["cells"] = _pencil_cells(puzzle, varying)
        else:
            found["cells"] = {cell_of(puzzle, cell): digits for cell, digits in varying.items()}


def _pencil_cells(
    puzzle: PencilPuzzle, varying: Mapping[int, tuple[int, ...]]
) -> dict[Cell, tuple[int, ...]]:
    """The cells of the variables that vary, with their values if those are numbers to write."""
    has_numbers = isinstance(puzzle, NumberPuzzle)
    cells = {cell: values for n, values in varying.items() for cell in puzzle.places[n]}
    return {pencil_cell(puzzle, cell): cells[cell] if has_numbers else () for cell in sorted(cells)}


def _diagnosis(entry: Entry, found: Findings) -> Diagnosis:
    bare = Diagnosis(entry=entry, **found)
    return replace(bare, message=_message(bare))


def _message(each: Diagnosis) -> str:
    whole = each.stop is Stop.COMPLETE
    if each.verdict is Verdict.NONE and each.conflict:
        verb = "cannot all hold" if each.conflict[1:] else "cannot hold"
        words = f"no solution: {_names(each.conflict)} {verb}"
        if totals := miscount(each.entry.puzzle):
            advice = "`puzzlebench repair` looks for the wrong one"
            words = words.replace(": ", f": {totals} ({advice}); also, ", 1)
        doubt = "fewer may do"
    elif each.verdict is Verdict.NONE and whole:
        return "no solution: the board allows none, whatever its clues say"
    elif each.verdict is Verdict.MULTIPLE:
        verb = "varies" if len(each.cells) == 1 else "vary"
        words = f"several solutions: {plural(len(each.cells), 'cell')} {verb}"
        if extras := [str(cell) for cell in each.cells if cell.is_extra]:
            words += f" (outside the grid: {' '.join(extras)})"
        doubt = "there may be more cells and digits"
    elif each.verdict is Verdict.UNIQUE:
        words = "one solution" + ", and every clue is needed" * (whole and not each.redundant)
        if each.redundant:
            words += f", even without {'any one of ' * (len(each.redundant) > 1)}"
            words += _names(each.redundant)
            layers = each.entry.puzzle.layers if isinstance(each.entry.puzzle, PencilPuzzle) else ()
            if any(isinstance(layer, Clues) and layer.dropped for layer in layers):
                words += " (the cell stays a clue, with no number)"
        doubt = "not every clue was tried"
    else:
        return each.message
    return words if whole else f"{words}; {doubt} ({each.message})"


def _names(clues: Sequence[Clue]) -> str:
    """As "r1c1=5, rows 1, 2 and column 4"."""
    names: list[str] = []
    for house, run in groupby(map(str, clues), lambda label: label.rstrip("0123456789")):
        labels = list(run)
        if house in _PLURALS and labels[1:]:
            labels[0] = labels[0].replace(house, _PLURALS[house])
            labels = [", ".join(label.removeprefix(house) for label in labels)]
        names += labels
    return listed(names)
