"""Corrections: changes to one given, or to one number in a rule, that leave just one solution."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from ...models import BaseSudoku, Literal, Rule, Solution, Variant
from ...solvers.backends.deduction.board import Board
from ...solvers.backends.deduction.difficulty.rating import basic_finders, solve_within
from .clues import Clue, clue_of, rule_clues
from .oracle import Oracle
from .totals import miscount, tally_of
from .typing_errors import likelihood

_SAMPLE = 20


@dataclass(frozen=True, kw_only=True)
class Correction:
    """With `meant` in place of `typed` in this clue, the puzzle has exactly one solution."""

    clue: Clue
    """A given or a rule, as it was typed."""
    field: str
    """`digit` for a given; for a rule the name of its number, such as `total`."""
    typed: int
    meant: int
    puzzle: BaseSudoku
    """The corrected one, which a complete search found to have only `solution`."""
    solution: Solution

    @property
    def _likelihood(self) -> float:
        """How easily the error is made. Only its ratio to another's means anything."""
        return likelihood(self.typed, self.meant)

    def __str__(self) -> str:
        number = f" {self.field} {self.typed}" * (self.clue.kind == "rule")
        return f"{self.clue}{number} → {self.meant}"


def ranked(corrections: Iterable[Correction]) -> list[Correction]:
    """The likeliest first. Of equally likely ones, the first found."""
    return sorted(corrections, key=lambda each: -each._likelihood)


def of_givens(puzzle: BaseSudoku, key: Solution | None, oracle: Oracle) -> Iterator[Correction]:
    """In reading order. The solution must be any `key`."""
    facts = puzzle._cell_facts()
    givens = [fact for fact in facts if fact.equal and not (key and fact.holds(key))]
    if not givens or (key and givens[1:]) or miscount(puzzle):
        return
    with oracle.session(puzzle._with_cell_facts([])) as session:
        for given in givens:
            cell, rest = given.variable, [fact for fact in facts if fact != given]
            tried, unique = [~given], list[Literal]()
            while others := oracle.run(session, 1, rest + tried):
                other = Literal(cell, others[0][cell])
                tried.append(~other)
                if len(oracle.run(session, 2, [*rest, other])) == 1:
                    unique.append(other)
            for other in sorted(unique):
                changed = puzzle._with_cell_facts([*rest, other])
                clue = clue_of(puzzle, given)
                yield from _proved(clue, "digit", given.value, other.value, changed, key, oracle)


def of_rules(puzzle: BaseSudoku, key: Solution | None, oracle: Oracle) -> Iterator[Correction]:
    """For every number that a rule states. The solution must be any `key`."""
    if not isinstance(puzzle, Variant):
        return
    tally = tally_of(puzzle)
    for index, (rule, clue) in enumerate(zip(puzzle.rules, rule_clues(puzzle), strict=True)):
        for field, typed in _numbers(rule):
            if tally and (tally.excess or index in tally.parts):
                values = [typed - tally.excess] if index in tally.parts else []
            else:
                values = range(max(len(clue.cells), *puzzle.sides) * puzzle.shape.digits[-1] + 1)
            changes = _changed(puzzle, index, field, [each for each in values if each != typed])
            if key:
                changes = {n: each for n, each in changes.items() if each.check(key)}
            elif len(changes) > 1:
                changes = _promising(puzzle, index, changes, oracle)
            for meant, changed in changes.items():
                if not (tally and _is_refuted(changed, oracle)):
                    yield from _proved(clue, field, typed, meant, changed, key, oracle)


def _is_refuted(killer: Variant, oracle: Oracle) -> bool:
    """Whether basic steps meet a contradiction. That is far quicker than encoding its sums."""
    board = Board(killer)
    board.budget, board.explains = oracle.budget, False
    solve_within(board, basic_finders("expert"), "expert")
    return bool(board.contradiction)


def _proved(
    clue: Clue,
    field: str,
    typed: int,
    meant: int,
    puzzle: BaseSudoku,
    key: Solution | None,
    oracle: Oracle,
) -> Iterator[Correction]:
    solutions = oracle.find(puzzle, 2)
    if len(solutions) == 1 and key in (None, solutions[0]):
        yield Correction(
            clue=clue, field=field, typed=typed, meant=meant, puzzle=puzzle, solution=solutions[0]
        )


def _numbers(rule: Rule) -> Iterator[tuple[str, int]]:
    """Its numbers by name. One that has its default, as a white dot's 1, was never typed."""
    for field in fields(rule) if is_dataclass(rule) else ():
        if type(value := getattr(rule, field.name)) is int and value != field.default:
            yield field.name, value


def _changed(puzzle: Variant, index: int, field: str, values: Sequence[int]) -> dict[int, Variant]:
    """The puzzle with each of the values that the rule accepts."""
    rules: list[Any] = list(puzzle.rules)
    changes: dict[int, Variant] = {}
    for value in values:
        try:
            rules[index] = replace(rules[index], **{field: value})
            changes[value] = puzzle._with(rules)
        except ValueError:
            continue
    return changes


def _promising(
    puzzle: Variant, index: int, changes: dict[int, Variant], oracle: Oracle
) -> dict[int, Variant]:
    """Those of the changes that the solutions without the rule do not rule out."""
    others = [rule for n, rule in enumerate(puzzle.rules) if n != index]
    try:
        rest = puzzle._with(others)
    except ValueError:  # another rule means nothing without it
        return changes
    # Fewer rules may allow less: under a negative rule, the lack of a dot is a clue too.
    whole = puzzle._with([*others, puzzle.rules[index]])
    if not set(rest.full_model().constraints) <= set(whole.full_model().constraints):
        return changes
    solutions = oracle.find(rest, _SAMPLE)
    counts = (1,) if len(solutions) < _SAMPLE else (0, 1)
    return {n: each for n, each in changes.items() if sum(map(each.check, solutions)) in counts}
