"""Finds the puzzles that are isomorphic to an earlier one."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

from ...models import Entry, Inputs, PencilMarks, Sudoku, Variant
from ...models.families.sudoku.built_in import is_built_in
from ...models.families.sudoku.classic import BoxChoice, resolve_box
from ...models.pencil.puzzle import PencilPuzzle
from ...solvers import Budget, Stop
from ...solvers.runner.attempt import unknown_rules_in
from ...solvers.runner.limits import Limits
from ..solving.answers import DEFAULT_TIME_LIMIT, EntryReport
from ..sudoku_inputs import read_grids
from .canonical import canonical_form, canonical_marks, without_rules

_ONLY_COPIES = "only exact copies were sought"


@dataclass(frozen=True, kw_only=True)
class Likeness(EntryReport):
    """What one row has in common with those before it."""

    stop: Stop
    """`complete`; or `timeout`, `unsupported` (an unknown rule) or `error` (an invalid row)."""
    canonical: str | None = None
    """Puzzles with equal forms are the same. Unless it is a variant, no others are."""
    same_as: str | None = None
    """The `source` of the first puzzle that this one repeats."""
    message: str = ""
    """Empty if every isomorph was sought. Otherwise it says what was, or why nothing was."""


def duplicates(
    inputs: Inputs,
    *,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    on_likeness: Callable[[Likeness], object] | None = None,
) -> list[Likeness]:
    """Compare each puzzle with all before it. `on_likeness` is called with each result, in order.

    The other options are as for `verify`.
    """
    limits = Limits(time_limit=time_limit)
    firsts: dict[Hashable, str] = {}
    results: list[Likeness] = []
    for entry in read_grids(inputs, box, symbols, encoding, None):
        likeness, copy = _describe(entry, Budget(limits.time_limit))
        keys = [key for key in (likeness.canonical, copy) if key is not None]
        first = next((firsts[key] for key in keys if key in firsts), None)
        for key in keys:
            firsts.setdefault(key, entry.source if first is None else first)
        results.append(likeness if first is None else replace(likeness, same_as=first))
        if on_likeness:
            on_likeness(results[-1])
    return results


def _describe(entry: Entry, budget: Budget) -> tuple[Likeness, Hashable]:
    """Its Likeness, and a key for its exact copies in case it has no canonical form."""
    puzzle = entry.puzzle
    if not puzzle:
        return Likeness(entry=entry, stop=Stop.ERROR, message=entry.error), None
    if isinstance(puzzle, PencilMarks | Variant):
        puzzle = without_rules(puzzle.as_variant())
    # Only the name of an unknown rule is kept, so two puzzles that look equal may not be.
    refusal = unknown_rules_in(puzzle)
    if isinstance(puzzle, PencilPuzzle) and not refusal:
        return Likeness(entry=entry, stop=Stop.COMPLETE, message=_ONLY_COPIES), puzzle
    if refusal or not isinstance(puzzle, Sudoku | PencilMarks | Variant):
        message = refusal or f"puzzles of the family {puzzle.family} cannot be compared"
        return Likeness(entry=entry, stop=Stop.UNSUPPORTED, message=message), None
    if isinstance(puzzle, Variant):
        return _describe_variant(entry, puzzle)
    try:
        if isinstance(puzzle, PencilMarks):
            # Without the word, a 4×4's marks could equal an 8×8's givens.
            form = f"{canonical_marks(puzzle, budget)} marks{_unusual_box(puzzle.sudoku)}"
        else:
            form = f"{canonical_form(puzzle, budget)}{_unusual_box(puzzle)}"
    except TimeoutError:
        message = f"out of time, so {_ONLY_COPIES}; try a longer --time-limit"
        return Likeness(entry=entry, stop=Stop.TIMEOUT, message=message), puzzle
    return Likeness(entry=entry, stop=Stop.COMPLETE, canonical=form), puzzle


def _describe_variant(entry: Entry, puzzle: Variant) -> tuple[Likeness, Hashable]:
    from .variant_symmetry import variant_form  # it imports every rule

    if all(map(is_built_in, puzzle.rules)):
        form, message = variant_form(puzzle)
        return Likeness(entry=entry, stop=Stop.COMPLETE, canonical=form, message=message), None
    shape = puzzle.shape
    try:
        copy = puzzle.givens, shape.columns, shape.digits, shape.box, frozenset(puzzle.rules)
    except TypeError:
        message = "its rules cannot be compared; make each a frozen dataclass of tuples"
        return Likeness(entry=entry, stop=Stop.UNSUPPORTED, message=message), None
    return Likeness(entry=entry, stop=Stop.COMPLETE, message=_ONLY_COPIES), copy


def _unusual_box(puzzle: Sudoku) -> str:
    """A suffix for the form, since the same givens in other boxes are another puzzle."""
    with suppress(ValueError):
        if puzzle.box == resolve_box(puzzle.size, "auto"):
            return ""
    return f" box={puzzle.box[0]}x{puzzle.box[1]}" if puzzle.box else " box=none"
