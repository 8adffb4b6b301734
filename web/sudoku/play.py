"""Judging a player's entries, and hints. An entry that some solution has is never called wrong."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any, NamedTuple

from ...models import AllDifferent, BaseSudoku, InputError, Literal, Solution
from ...solvers import Budget, Built, Verdict
from ...solvers.backends.sat.session import SatSession
from ...solvers.runner.limits import NoAnswer
from ...workshop import explain
from ...workshop.diagnosis.oracle import Oracle, checked
from ...workshop.explaining.steps import Walkthrough
from ..wording import for_the_page
from .drawing import Pairs, digits_by_cell
from .steps import position_json, step_json
from .texts import entry_in, puzzle_in

_MISTAKES = "breaks", "dead-end", "apart"
_WORDS = {
    "right": "is right",
    "possible": "is still possible: the puzzle has several solutions, and one has it",
    "apart": "is in a solution, but in none that has your earlier entries",
    "dead-end": "leads to no solution",
}
_latest: dict[str, Sequence[Solution]] = {}
"""Up to two solutions of the puzzle last played here, since every entry asks for them again."""


class _Check(NamedTuple):
    cell: int
    status: str
    message: str
    cells: Sequence[int] = ()
    """The cells with which it breaks a rule."""


def check(text: str, entries: Pairs, seconds: float) -> dict[str, Any]:
    """Judge each entry. `entries` are in the order in which they were made."""
    puzzle = puzzle_in(text)
    entered = _entered(puzzle, entries)
    grid = puzzle.given_digits() | entered
    is_full = len(grid) == len(puzzle.as_variant().givens)
    fault, solved = None, False
    if is_full and not puzzle.unknown_rules:
        fault = puzzle.fault([grid[cell] for cell in range(len(grid))])
        solved = not fault
    checks = [each._asdict() for each in _check_entries(text, entered, seconds)]
    return {"entries": checks, "full": is_full, "solved": solved, "fault": fault}


def hint(text: str, entries: Pairs, marks: Pairs, seconds: float) -> dict[str, Any]:
    """The first mistake; or else the first deduction that the player has not made yet."""
    puzzle = puzzle_in(text)
    entered, cells = _entered(puzzle, entries), range(len(puzzle.as_variant().givens))
    for entry in _check_entries(text, entered, seconds / 2):
        if entry.status in _MISTAKES:
            return {"mistake": entry.cell, "message": entry.message}
    # Marks may be partial notes. So they only tell which steps to skip, and nothing rests on them.
    noted, marked = set(marks), {cell for cell, _ in marks}
    facts = [fact for fact in puzzle._cell_facts() if fact.variable not in entered]
    state = puzzle._with_cell_facts([*facts, *map(Literal, entered, entered.values())])
    message, filled = "", puzzle.given_digits() | entered
    for extent in "hint", "solve":
        [explanation] = explain(state, extent=extent, guess=True, time_limit=seconds / 2)
        walkthrough = Walkthrough(explanation, extent)
        message, positions = explanation.message, walkthrough.positions
        if explanation.verdict is Verdict.NONE:
            return {"message": "No solution fits the grid as it stands, so there is no hint."}
        # A cell that its rules alone settle is filled before the first step.
        for cell in cells if positions else ():
            if (digit := positions[0].value(cell)) is not None and cell not in filled:
                reason = f"The rules leave only {digit} for {puzzle.variable_name(cell)}."
                return {"place": (cell, digit), "message": reason}
        for index, step in enumerate(walkthrough.steps):
            shown = step_json(walkthrough, index)
            if shown["placed"] or any(
                p in noted or p[0] not in marked for p in shown["eliminated"]
            ):
                return {
                    "step": shown,
                    "start": position_json(walkthrough, index),
                    "message": step.text,
                }
        if not explanation.steps:
            break
    return {"message": for_the_page(message)}


def _entered(puzzle: BaseSudoku, entries: Pairs) -> dict[int, int]:
    entered = digits_by_cell(puzzle, entries)
    if entered.keys() & puzzle.given_digits().keys():
        raise InputError("an entry is in the cell of a given")
    return entered


def _check_entries(text: str, entered: Mapping[int, int], seconds: float) -> list[_Check]:
    puzzle, statuses = puzzle_in(text), dict[int, str]()
    doubt = "could not be checked in time"
    if puzzle.unknown_rules:
        # Such a rule may replace one that we know, so not even a repeat is sure to be wrong.
        doubt = "cannot be checked, since the puzzle has an unknown rule"
    elif entered:
        try:
            _search(text, entered, Oracle(Budget(seconds)), statuses)
        except TimeoutError:
            pass
        except NoAnswer as error:
            doubt = f"could not be checked: {error}"
    broken = (
        {} if puzzle.unknown_rules else _broken_rules(puzzle, puzzle.given_digits() | dict(entered))
    )
    checks: list[_Check] = []
    for cell, digit in entered.items():
        name, status = f"{puzzle.variable_name(cell)}={digit}", statuses.get(cell, "unknown")
        if cell in broken and status not in ("right", "possible"):
            rule, cells = broken[cell]
            checks.append(_Check(cell, "breaks", f"{name} breaks a rule: {rule}", cells))
        else:
            checks.append(_Check(cell, status, f"{name} {_WORDS.get(status, doubt)}"))
    return checks


def _search(
    text: str, entered: Mapping[int, int], oracle: Oracle, statuses: dict[int, str]
) -> None:
    """Fill `statuses` entry by entry, so that a time-out leaves only the rest unknown."""
    puzzle, opened = puzzle_in(text), ExitStack()

    @cache
    def session() -> Built:
        return opened.enter_context(SatSession(puzzle.model()))

    def find(limit: int, facts: Sequence[Literal] = ()) -> list[Solution]:
        return [checked(puzzle, each, facts) for each in oracle.run(session(), limit, facts)]

    with opened:
        if text not in _latest:
            _latest.clear()
            _latest[text] = find(2)
        solutions, kept = _latest[text], list[Literal]()
        keys = [key for key in entry_in(text).known_solutions if puzzle.check(key)]
        usual = witness = next(iter([*keys, *solutions]), None)
        for fact in map(Literal, entered, entered.values()):
            if solutions[1:] and witness and not fact.holds(witness):
                witness = next(iter(find(1, [*kept, fact])), witness)
            if usual and witness and fact.holds(witness):
                kept.append(fact)
                statuses[fact.variable] = "right" if fact.holds(usual) else "possible"
            else:
                is_apart = solutions[1:] and kept and find(1, [fact])
                statuses[fact.variable] = "apart" if is_apart else "dead-end"


def _broken_rules(puzzle: BaseSudoku, grid: Mapping[int, int]) -> dict[int, tuple[str, list[int]]]:
    """For each cell that is in one, a constraint that the filled cells break, and its cells."""
    broken: dict[int, tuple[str, list[int]]] = {}
    model = puzzle.model()
    values = [grid.get(variable, -1) for variable in range(len(model.domains))]
    for rule in model.constraints:
        filled = [cell for cell in rule.scope if cell in grid]
        if isinstance(rule, AllDifferent):
            for cell in filled:
                if (same := [other for other in filled if grid[other] == grid[cell]])[1:]:
                    broken.setdefault(cell, (f"{rule.label} has another {grid[cell]}", same))
        elif len(filled) == len(rule.scope) and not rule.holds(values):
            for cell in filled:
                broken.setdefault(cell, (rule.label, filled))
    return broken
