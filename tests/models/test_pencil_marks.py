import json
import pickle
import random

import pytest

from puzzlebench.models import InputError, PencilMarks, Sudoku
from puzzlebench.models.core.registry import features_of, restore
from support import all_4x4, empty, satisfies

ALL = (1, 2, 3, 4)
ONE_GIVEN = Sudoku([1] + [0] * 15)


def position(seed):
    """A given, an entered digit, and random marks that keep one solution at least."""
    rng = random.Random(seed)
    grid = rng.choice(all_4x4())
    marks = [{digit, *rng.sample(ALL, 2)} for digit in grid]
    return PencilMarks(Sudoku([grid[0]] + [0] * 15), [grid[:1], grid[1:2], *marks[2:]], [0, 1])


def test_it_is_a_frozen_value_and_no_sudoku():
    marks = PencilMarks(ONE_GIVEN, [[1], [4, 2, 2], []] + [ALL] * 13)
    assert marks.candidates[:3] == ((1,), (2, 4), ()) and marks.filled == {0}
    assert str(marks) == "1....2.4...." + "1234" * 13
    assert len({marks, pickle.loads(pickle.dumps(marks))}) == 1
    assert not isinstance(marks, Sudoku) and marks.family != Sudoku.family


@pytest.mark.parametrize(
    ("candidates", "filled", "cause"),
    [
        ([[1]] * 15, None, "candidates for 15 cells"),
        ([[1]] + [[5]] * 15, None, "r1c2 has a candidate outside"),
        ([[1]] + [[0, 1]] * 15, None, "r1c2 has a candidate outside"),
        ([ALL] * 16, None, "r1c1 is given as 1"),
        ([[1]] * 16, [1], "r1c1 is a given"),
        ([[1]] + [ALL] * 15, [0, 1], "r1c2 is filled"),
        ([[1]] * 16, [0, 16], "filled has 16"),
    ],
)
def test_malformed(candidates, filled, cause):
    with pytest.raises(ValueError, match=cause):
        PencilMarks(ONE_GIVEN, candidates, filled)


@pytest.mark.parametrize("seed", range(5))
def test_the_model_and_the_check_allow_just_the_marked_grids(seed):
    marks = position(seed)
    rules = marks.model().constraints
    assert all(rule.label for rule in rules)
    for grid in all_4x4(boxes=False):
        fits = grid in all_4x4() and all(map(tuple.__contains__, marks.candidates, grid))
        assert marks.check(grid) == all(satisfies(rule, grid) for rule in rules) == fits


def test_a_cell_with_no_candidate_leaves_no_solution():
    marks = PencilMarks(empty(4), [()] + [ALL] * 15)
    assert all("r1c1 holds" in marks.fault(grid) for grid in all_4x4())


@pytest.mark.parametrize("seed", range(5))
def test_an_isomorph_has_the_moved_solutions(seed):
    marks = position(seed)
    other, move = marks.isomorph(random.Random(seed))
    assert set(map(move, filter(marks.check, all_4x4()))) == set(filter(other.check, all_4x4()))
    assert len(other.filled) == 2


def test_a_stored_position_keeps_its_marks():
    marks = position(0)
    stored = json.loads(json.dumps(marks.to_dict())) | {"id": "p"}
    assert restore(stored) == marks and features_of(stored)["size"] == 4
    grid = next(grid for grid in all_4x4() if marks.sudoku.check(grid) and not marks.check(grid))
    faulty = [cell.faulty for cell in marks.to_picture(grid).cells]
    assert faulty == [digit not in each for digit, each in zip(grid, marks.candidates, strict=True)]
    with pytest.raises(InputError, match="damaged"):
        restore(stored | {"puzzle": "1..."})
