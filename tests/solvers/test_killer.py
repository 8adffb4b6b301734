"""The killer techniques: sound against every solution, and worded as a person would."""

from collections import Counter
from random import Random

import pytest

from puzzlebench.models import Cell, Sudoku, Variant
from puzzlebench.models.rules import Arrow, Cage, Sum
from puzzlebench.solvers import Find, technique_names
from puzzlebench.solvers.backends.deduction.board import Board
from puzzlebench.solvers.backends.deduction.catalogue import CATALOGUE, KILLER
from puzzlebench.solvers.backends.deduction.engine import Engine, step_of
from puzzlebench.workshop import explain, generate, rate
from puzzlebench.workshop.generating.cages import _draw
from puzzlebench.workshop.generating.grids import as_cells, backtracked
from support import outcome_of

FINDERS = [finder for finder in CATALOGUE if finder.family == KILLER]


def random_killer(size, random):
    """Some cages are missing, some let digits repeat, some overlap, and some are arrows."""
    grid = backtracked(Sudoku([0] * size**2), random)
    cages = _draw(range(size**2), grid, size, (2, 2, 3, 3, 4), random)
    rules = [
        (Sum if random.random() < 0.15 else Cage)(as_cells(cage, size), sum(grid[n] for n in cage))
        for cage in cages
        if random.random() < 0.92
    ]
    extra = random.sample(range(size**2), 3)
    rules.append(Sum(as_cells(extra, size), sum(grid[n] for n in extra)))
    if bulbs := [n for n in range(size**2) if grid[n] == grid[extra[0]] + grid[extra[1]]]:
        rules.append(Arrow(as_cells(bulbs[:1], size), as_cells(extra[:2], size)))
    return Variant([digit if random.random() < 0.04 else None for digit in grid], rules)


@pytest.mark.parametrize(
    ("size", "count"), [(6, 12), pytest.param(9, 3, marks=pytest.mark.slow)], ids=["6", "9"]
)
def test_no_step_removes_what_a_solution_uses(size, count):
    used, verdicts, random = Counter(), set(), Random(size)
    sound = next(generate(variant="killer", size=size, time_limit=None)).puzzle
    for puzzle in [sound, *(random_killer(size, random) for _ in range(count))]:
        solutions = outcome_of("sat", puzzle, Find(200, keep=200)).solutions
        assert all(map(puzzle.check, solutions))
        verdicts.add(len(solutions) > 1)
        board = Board(puzzle)
        while moves := list(Engine([*CATALOGUE[:2], *FINDERS]).available(board)):
            for finder, move in moves:
                step = step_of(board, finder.name, move)
                facts = [*step.placements, *(~literal for literal in step.eliminations)]
                assert facts and all(f.holds(each) for f in facts for each in solutions), step.text
                used[finder.name] += 1
            for _, move in random.sample(moves, min(len(moves), 8)):
                board.play(move)
    assert used.keys() >= set(technique_names("killer")) and verdicts == {True, False}


def first_step(technique, *rules, givens=()):
    cells = [dict(givens).get(f"r{n // 9 + 1}c{n % 9 + 1}") for n in range(81)]
    [told] = explain(Variant(cells, rules), techniques=technique, extent="hint")
    return told.steps[0].text if told.steps else None


ROW = Cage("r1c1 r1c2 r1c3 r1c4", 20), Cage("r1c5 r1c6 r1c7 r1c8", 18)


@pytest.mark.parametrize(
    ("technique", "rules", "words"),
    [
        ("cage combination", [Cage("r1c1 r1c2", 4)], "can only be 1+3, so r1c1 and r1c2 cannot"),
        ("locked in cage", [Cage("r1c1 r1c2 r1c3", 8)], "1+2+5 or 1+3+4; these cells must hold 1;"),
        ("single innie", ROW, "make 20+18 = 38, and leave out r1c9; so r1c9 is 7."),
        (
            "single outie",
            [*ROW, Cage("r1c9 r2c9", 9)],
            "= 47, and stick out at r2c9; so r2c9 is 2.",
        ),
        (
            "innie-outie difference",
            [ROW[0], Cage("r1c5 r1c6 r1c7 r1c8 r2c8", 18)],
            "that makes r1c9 7 more than r2c8",
        ),
        (
            "cage conflict",
            [Cage("r1c1 r1c2", 14), Cage("r1c5 r1c6", 15)],
            "6+8 would leave cage r1c5 no way to make 15; that leaves 5+9",
        ),
    ],
)
def test_a_step_gives_its_reason(technique, rules, words):
    assert words in first_step(technique, *rules)


def test_digits_that_may_repeat_are_not_taken_to_differ():
    apart = [Cell(1, 1), Cell(5, 5)]
    assert "cannot be 2," in first_step("cage combination", Cage(apart, 4))
    assert "cannot be 4," in first_step("cage combination", Sum(apart, 4))


def test_an_arrow_is_a_cage_once_its_bulb_is_filled():
    text = first_step("cage combination", Arrow("r5c5", "r1c1 r1c2"), givens={"r5c5": 3})
    assert "needs 3 from r1c1 and r1c2" in text


@pytest.mark.parametrize(
    "level",
    [
        *("easy", "medium"),
        *(pytest.param(each, marks=pytest.mark.slow) for each in ("hard", "expert", "extreme")),
    ],
)
def test_a_killer_of_each_level_needs_no_givens(level):
    [made] = generate(variant="killer", level=level, time_limit=None)
    assert not made.puzzle.given_digits() and all(rule.cells[1:] for rule in made.puzzle.rules)
    assert outcome_of("cpsat", made.puzzle, Find(2)).solutions == (made.solution,)
    if level != "extreme":  # which takes long to rate in full
        assert rate(made.puzzle, time_limit=None)[0].level == level
    if level in ("easy", "medium"):
        [told] = explain(made.puzzle, time_limit=None)
        assert told.solved and {step.technique for step in told.steps} <= {
            *technique_names("basic")
        }
