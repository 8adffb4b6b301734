import itertools

import pytest

from puzzlebench.models import (
    AllDifferent,
    Clause,
    Linear,
    Literal,
    Model,
    Sudoku,
    Table,
    get_family,
    read,
)
from support import all_4x4, empty, satisfies


def test_the_oracle_has_the_published_counts():
    assert (len(all_4x4()), len(all_4x4(boxes=False))) == (288, 576)


def test_the_checker_tells_sudoku_from_latin_squares():
    latin = all_4x4(boxes=False)
    assert [grid for grid in latin if empty(4).check(grid)] == all_4x4()
    assert all(map(Sudoku([0] * 16, box=None).check, latin))


@pytest.mark.parametrize(
    ("solution", "fault"),
    [
        ("1234341221434321", None),
        ("123434122143432", "it has 15 cells, not 16"),
        ("2134342112434312", "it changes the given r1c1=1 to 2"),
        ("1234341221434320", "r4c4 is blank"),
        ("1234341221434325", "r4c4 holds 5, not a digit of this grid"),
        ("1234341221434325", "r4c4 holds 5, not a digit of this grid"),
        ("1234341221434322", "row 4 has more than one 2"),
        ("1234341221434312", "column 3 has more than one 1"),
        ("1234234134124123", "box 1 has more than one 2"),
    ],
)
def test_the_checker_names_the_fault(solution, fault):
    assert Sudoku([1] + [0] * 15).fault(tuple(map(int, solution))) == fault


@pytest.mark.parametrize(
    ("size", "box"),
    [(4, (2, 2)), (6, (2, 3)), (8, (2, 4)), (10, (2, 5)), (12, (3, 4)), (36, (6, 6)), (49, (7, 7))],
)
def test_boxes_are_as_square_as_can_be_and_wide(size, box):
    assert empty(size).box == box


@pytest.mark.parametrize("box", [(2, 3), (3, 2), (3, 4), (4, 3), (2, 6), (5, 5), (7, 7)])
def test_model_and_checker_agree(box):
    high, wide = box
    size = high * wide
    grid = [(r % high * wide + r // high + c) % size + 1 for r in range(size) for c in range(size)]
    puzzle = Sudoku([0] * size**2, box)
    assert puzzle.check(grid)
    verdicts = set()
    for a, b in itertools.combinations(range(high + 2), 2):
        rows = [grid[r * size : (r + 1) * size] for r in range(size)]
        rows[a], rows[b] = rows[b], rows[a]
        swapped = list(itertools.chain(*rows))
        verdicts.add(puzzle.check(swapped))
        assert puzzle.check(swapped) == all(
            satisfies(c, swapped) for c in puzzle.model().constraints
        )
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Sudoku([0] * 80), "80 cells"),
        (lambda: Sudoku([0] * 2500), "2500 cells"),
        (lambda: Sudoku([0] * 25), "--box none"),
        (lambda: Sudoku([0] * 81, (2, 3)), "do not fit"),
        (lambda: Sudoku([0] * 15 + [5]), "r4c4 is 5"),
        (lambda: Model([[1]], [Clause([Literal(1, 1)])]), "does not have"),
        (lambda: Model([[1]], [AllDifferent([0, -1])]), "does not have"),
        (lambda: Model([[1]], decisions=2), "decisions"),
        (lambda: Linear([(0.5, 0)], at_most=1), "whole numbers"),
        (lambda: AllDifferent([0, 0]), "twice"),
        (lambda: Table([0, 1], [[1]]), "a value of each"),
    ],
)
def test_malformed_values_are_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_grids_print_in_the_contract_form():
    assert str(Sudoku([1] + [0] * 15)) == "1" + "." * 15
    assert str(Sudoku([12] + [0] * 143)) == "12" + " 0" * 143


@pytest.mark.parametrize("name", get_family("sudoku").suites)
def test_bundled_suites_carry_sound_answers(name):
    entries = read(name)
    assert len({entry.puzzle for entry in entries}) == len(entries) >= 10
    for entry in entries:
        assert len(set(entry.known_solutions)) == min(entry.known_count, 2)
        assert all(map(entry.puzzle.check, entry.known_solutions))
        assert entry.puzzle.clash() is None
