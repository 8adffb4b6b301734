"""The givens and rules that a puzzle with one solution does not need."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...models import BaseSudoku, Literal, Rule, Solution, Variant
from ...models.pencil.puzzle import PencilPuzzle
from ...models.rules import XV, Difference, NegativeKropki, NegativeXV, Ratio
from .clues import Clue, pencil_clue, rule_clues
from .oracle import Oracle


def spare_givens(puzzle: BaseSudoku, solution: Solution, oracle: Oracle) -> Iterator[Literal]:
    """The givens that could go, one at a time. `solution` must be the only one."""
    facts = puzzle._cell_facts()
    for given in (fact for fact in facts if fact.equal):
        rest = puzzle._with_cell_facts([fact for fact in facts if fact != given])
        # Any second solution would have to differ in this very cell.
        if not oracle.find(rest, 1, [~Literal(given.variable, solution[given.variable])]):
            yield given


def spare_rules(puzzle: Variant, solution: Solution, oracle: Oracle) -> Iterator[Clue]:
    """The rules that could go, one at a time, and leave the same single solution."""
    rules = puzzle.rules
    for index, clue in enumerate(rule_clues(puzzle)):
        others = [_without(rule, rules[index]) for n, rule in enumerate(rules) if n != index]
        try:
            rest = puzzle._with(others)
        except ValueError:  # another rule means nothing without it
            continue
        # Fewer rules may allow less: under a negative rule, the lack of a dot is a clue too.
        if rest.check(solution) and len(oracle.find(rest.simplest(), 2)) == 1:
            yield clue


def _without(rule: Rule, gone: Rule) -> Rule:
    """A mark that is removed takes its pair off a negative rule's list of exemptions."""
    kropki = isinstance(rule, NegativeKropki) and isinstance(gone, Difference | Ratio)
    xv = isinstance(rule, NegativeXV) and isinstance(gone, XV)
    if isinstance(rule, NegativeKropki | NegativeXV) and rule.exempt and (kropki or xv):
        marked = set(gone._cells())
        return replace(rule, exempt=tuple(pair for pair in rule.exempt if set(pair) != marked))
    return rule


def spare_pencil_clues(puzzle: PencilPuzzle, oracle: Oracle) -> Iterator[Clue]:
    for clue in puzzle.clues():
        if len(oracle.find(puzzle.without([clue]), 2)) == 1:
            yield pencil_clue(puzzle, clue)
