import math
import statistics
from functools import partial
from random import Random

import pytest
from benchmarks.fit_effort import HOUSES, cross_validate, fit, load, position, simulate, solved

from puzzlebench.solvers.backends.deduction.difficulty.effort import WEIGHTS, effort
from puzzlebench.solvers.backends.deduction.difficulty.simulated_players import _Crowd, glances
from support import puzzles, shared


def square(height, width):
    """The houses and a solution of a grid with boxes of that shape."""
    size = height * width
    rows = [range(size * row, size * (row + 1)) for row in range(size)]
    houses = [("row", row) for row in rows] + [("column", c) for c in zip(*rows, strict=True)]
    houses += [
        ("box", [cell for row in rows[top : top + height] for cell in row[left : left + width]])
        for top in range(0, size, height)
        for left in range(0, size, width)
    ]
    solution = [
        (r % height * width + r // height + c) % size + 1 for r in range(size) for c in range(size)
    ]
    return houses, solution


def shapes():
    for height, width in [(2, 2), (2, 3), (3, 3), (4, 4), (5, 5)]:
        yield pytest.param(*square(height, width), id=f"{height}x{width} boxes")
    houses, solution = square(3, 3)
    lines, boxes = houses[:18], [list(cells) for _, cells in houses[18:]]
    yield pytest.param(lines, solution, id="latin")
    yield pytest.param([*houses, ("other", [0, 1, 9]), ("other", [2, 3])], solution, id="cages")
    # Two cells with the same digit can change boxes.
    boxes[0][boxes[0].index(9)], boxes[1][boxes[1].index(3)] = 3, 9
    yield pytest.param(lines + [("box", box) for box in boxes], solution, id="irregular")


def thinned(solution, share):
    gone = Random(1).sample(range(len(solution)), round(share * len(solution)))
    return [0 if cell in gone else digit for cell, digit in enumerate(solution)]


def of(givens, solution, rating=2.0, houses=HOUSES):
    return effort(*position(houses, givens, solution), rating)


@pytest.fixture(scope="module")
def suites():
    return {
        name: [(puzzle.givens, solved(puzzle)) for puzzle in puzzles(name)]
        for name in ["easy", "hard"]
    }


@pytest.mark.parametrize(("houses", "solution"), list(shapes()))
def test_effort_rises_from_nothing_as_any_grid_empties(houses, solution):
    shares = [0, 0.1, 0.4, 0.7]
    efforts = [of(thinned(solution, share), solution, houses=houses) for share in shares]
    assert efforts[0] == 0
    assert efforts == sorted(set(efforts))


def test_a_grid_with_no_givens_is_still_finished():
    # As with a killer, whose sums the crowd cannot see.
    houses, solution = square(3, 3)
    assert 0 < of([0] * 81, solution, houses=houses) < math.inf


@pytest.mark.parametrize(("houses", "solution"), list(shapes()))
def test_the_first_glance_sees_the_puzzle_as_given(houses, solution):
    _, candidates, filled, _ = start = position(houses, thinned(solution, 0.6), solution)
    counts = [mask.bit_count() for cell, mask in enumerate(candidates) if cell not in filled]
    assert next(glances(*start))[:2] == pytest.approx((len(counts), statistics.mean(counts)))


def singles(houses, candidates, filled, solution):
    blanks = set(range(len(solution))) - filled
    found = {cell for cell in blanks if candidates[cell] == solution[cell]}
    for _, cells in houses:
        if len(cells) == len(set(solution)):
            for cell in blanks.intersection(cells):
                if sum(bool(candidates[other] & solution[cell]) for other in cells) == 1:
                    found.add(cell)
    return found


def pointed_singles(houses, candidates, filled, solution):
    boxes = [house for house in houses if house[0] == "box"]
    left = list(candidates)
    for _, box in boxes:
        for line in (set(cells) for kind, cells in houses if kind != "box"):
            if len(line.intersection(box) - filled) < 2:
                continue
            for digit in set(solution):
                if line.issuperset(cell for cell in box if candidates[cell] & digit):
                    for cell in line.difference(box):
                        left[cell] &= ~digit
    return {
        cell
        for _, box in boxes
        for cell in set(box) - filled
        if sum(bool(left[other] & solution[cell]) for other in box) == 1
    }


def test_the_crowd_finds_the_open_moves_and_no_others(suites):
    pointed = 0
    for givens, solution in suites["easy"] + suites["hard"]:
        start = position(HOUSES, givens, solution)
        crowd = _Crowd(*start)
        before = crowd.unknown.copy()
        crowd.glance(crowd.rivals(), thorough=True)
        blanks = [cell for cell, given in enumerate(givens) if not given]
        found = {c for c, old, new in zip(blanks, before, crowd.unknown, strict=True) if old != new}
        if plain := singles(*start):
            assert found == plain | pointed_singles(*start)
            assert not crowd.stuck
            pointed += len(found - plain)
        else:
            assert crowd.stuck
            assert len(found) > len(blanks) / 2  # breakthroughs, anywhere
    assert pointed


def test_fewer_open_moves_take_longer_at_the_same_rating(suites):
    easy, hard = (statistics.median(of(*each) for each in suites[name]) for name in suites)
    assert 100 < easy < hard < 2000


def test_a_harder_technique_takes_longer(suites):
    efforts = [of(*suites["hard"][0], rating) for rating in [1.0, 2.6, 7.1, 9.5, 11.9]]
    assert efforts == sorted(set(efforts))


def test_relabelling_changes_nothing_and_transposing_little(suites):
    labels = [0, *Random(1).sample(range(1, 10), 9)]
    changes = []
    for grids in suites["easy"] + suites["hard"]:
        plain = of(*grids)
        assert of(*([labels[digit] for digit in grid] for grid in grids)) == plain
        turned = of(*([grid[cell % 9 * 9 + cell // 9] for cell in range(81)] for grid in grids))
        changes.append(abs(turned / plain - 1))
    assert statistics.median(changes) < 0.03
    assert max(changes) < 0.12


@pytest.mark.slow
def test_the_weights_are_those_that_fit_and_they_predict_unseen_times():
    table = load(shared("data/rated/human_solving_times.csv"))
    fit_to = partial(fit, table, simulate(table))
    assert fit_to().weights == pytest.approx(WEIGHTS, rel=0.02)
    assert cross_validate(table, fit_to, seed=0) >= 0.70
