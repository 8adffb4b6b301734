"""Deduction as a backend."""

from collections import Counter

import pytest

from puzzlebench.models import InputError, Literal, Sudoku, read
from puzzlebench.solvers import Find, get_solver, technique_names
from support import outcome_of, puzzles


@pytest.mark.slow
def test_every_step_holds_in_every_solution():
    used = Counter()
    for puzzle in puzzles(["hard", "multiple", "adversarial", "12x12"])[::2]:
        solutions = outcome_of("sat", puzzle, Find(None)).solutions
        outcome = outcome_of("deduction", puzzle, Find(2))
        assert outcome.stats["guesses"] == 0
        assert outcome.stop == ("stuck" if len(solutions) > 1 else "complete")
        assert outcome.solutions in ((), solutions)
        steps = Counter(step.technique for step in outcome.steps)
        assert +Counter(outcome.stats) == steps
        used += steps
        for step in outcome.steps:
            facts = [*step.placements, *(~literal for literal in step.eliminations)]
            assert facts and all(fact.holds(solution) for fact in facts for solution in solutions)
    assert {"hidden single", "XY-wing", "AIC"} <= set(used)
    assert not set(used) & set(technique_names("uniqueness"))


def test_a_verdict_cannot_rest_on_uniqueness():
    with pytest.raises(InputError, match="assume one solution"):
        get_solver("deduction:techniques=unique rectangles+BUG+1")


def test_the_techniques_can_be_restricted():
    [easy], [hard] = puzzles("easy")[:1], puzzles("hard")[:1]
    assert outcome_of("deduction:techniques=singles", easy, Find(2)).verdict == "unique"
    outcome = outcome_of("deduction:techniques=singles+pointing", hard, Find(2))
    assert outcome.stop == "stuck"
    assert {step.technique for step in outcome.steps} <= {
        "hidden single",
        "naked single",
        "pointing",
    }


def first_step(gone):
    """The first step on an empty 9×9 grid, less some candidates: {cells: digits}."""
    assume = [~Literal(c, d) for cells, digits in gone.items() for c in cells for d in digits]
    step = outcome_of("deduction:techniques=basic", Sudoku([0] * 81), Find(1, assume)).steps[0]
    return step.technique, {(x.variable, x.value) for x in step.placements + step.eliminations}


def pairs(cells, digits):
    return {(cell, digit) for cell in cells for digit in digits}


BELOW = (9, 10, 11, 18, 19, 20)  # box 1 without row 1
APART = (1, 2, 4, 5, 7, 8)  # row 1 without its cells 0, 3 and 6


@pytest.mark.parametrize(
    ("gone", "technique", "result"),
    [
        ({range(1, 9): [5]}, "hidden single", {(0, 5)}),
        ({BELOW: [5]}, "pointing", pairs(range(3, 9), [5])),
        ({range(3, 9): [5]}, "claiming", pairs(BELOW, [5])),
        ({(0, 3): range(3, 10)}, "naked pair", pairs([*APART, 6], [1, 2])),
        ({(*APART, 6): [1, 2]}, "hidden pair", pairs([0, 3], range(3, 10))),
        ({(0, 3, 6): range(4, 10), (0,): [1], (3,): [2]}, "naked triple", pairs(APART, [1, 2, 3])),
        ({APART: [1, 2, 3]}, "hidden triple", pairs([0, 3, 6], range(4, 10))),
        ({BELOW: [5], range(73, 81): [4]}, "hidden single", {(72, 4)}),
    ],
)
def test_each_pattern_is_found_simplest_first(gone, technique, result):
    assert first_step(gone) == (technique, result)


def test_guesses_are_counted_and_the_steps_lead_to_the_solution():
    for entry in read("hard"):
        outcome = outcome_of("deduction:guess=true", entry.puzzle, Find(2))
        assert (outcome.verdict, outcome.solutions) == ("unique", entry.known_solutions)
        assert 0 < sum(s.technique == "guess" for s in outcome.steps) < outcome.stats["guesses"]
        grid = list(entry.puzzle.givens)
        for literal in (each for step in outcome.steps for each in step.placements):
            assert grid[literal.variable] == 0
            grid[literal.variable] = literal.value
        assert entry.puzzle.check(grid)
