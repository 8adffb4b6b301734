"""Every backend and option against enumeration."""

import itertools
import typing

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from puzzlebench.models import AllDifferent, Clause, Linear, Literal, Model, Sudoku, Table
from puzzlebench.solvers import Budget, Find, get_solver
from puzzlebench.solvers._colouring import Strategy
from puzzlebench.solvers._sat import AtMostOne, Engine
from support import all_4x4, brute_force, empty, outcome_of, true_of

GENERAL = [
    "backtrack",
    "backtrack:order=mrv",
    "cpsat",
    "cpsat:model=int",
    *(f"sat:engine={engine}" for engine in typing.get_args(Engine)),
    *(
        f"sat:encoding={encoding}:amo={amo}:simplify={simplify}"
        for encoding, amo, simplify in itertools.product(
            ["minimal", "extended"], typing.get_args(AtMostOne), ["true", "false"]
        )
    ),
]
COMPLETE = [*GENERAL, "deduction:guess=true", "colouring"]
INCOMPLETE = ["deduction", *(f"colouring:greedy={s}" for s in typing.get_args(Strategy)[1:])]


@st.composite
def small_sudoku(draw):
    """A puzzle, assumptions, and its solutions. Some have clashing givens."""
    boxes = draw(st.sampled_from([True, True, False]))
    grid = draw(st.sampled_from(all_4x4(boxes)))
    shown = draw(st.sets(st.integers(0, 15), min_size=2, max_size=9))
    givens = [digit if cell in shown else 0 for cell, digit in enumerate(grid)]
    for cell, digit in draw(st.lists(st.tuples(st.integers(0, 15), st.integers(1, 4)), max_size=1)):
        givens[cell] = digit
    literal = st.builds(Literal, st.integers(0, 15), st.integers(1, 4), st.booleans())
    assume = draw(st.lists(literal, max_size=2))
    solutions = {
        each
        for each in all_4x4(boxes)
        if all(given in (0, digit) for given, digit in zip(givens, each, strict=True))
        and all(true_of(x, each) for x in assume)
    }
    return Sudoku(givens, "auto" if boxes else None), assume, solutions


@st.composite
def small_model(draw, only_all_different=False):
    count = draw(st.integers(2, 5))
    value, variable = st.integers(-1, 3), st.integers(0, count - 1)
    domain = st.sets(value, min_size=draw(st.sampled_from([0, 1, 2, 3])), max_size=4)
    literals = st.lists(st.builds(Literal, variable, value, st.booleans()), max_size=3)
    bound = st.none() | st.integers(-6, 9)
    kinds = [st.builds(AllDifferent, st.lists(variable, unique=True, min_size=2))]
    if not only_all_different:
        scope = draw(st.lists(variable, min_size=1, max_size=3))
        terms = st.lists(st.tuples(st.integers(-3, 3), variable), max_size=4)
        kinds += [
            st.builds(Linear, terms, at_least=bound, at_most=bound, only_if=literals),
            st.builds(
                Table, st.just(scope), st.lists(st.tuples(*[value] * len(scope)), max_size=30)
            ),
            st.builds(Clause, literals),
        ]
    model = Model(
        draw(st.lists(domain, min_size=count, max_size=count)),
        draw(st.lists(st.one_of(kinds), min_size=1, max_size=4)),
        decisions=count if only_all_different else count - draw(st.integers(0, 2)),
    )
    assume = draw(literals)[:1]
    return model, assume, brute_force(model, assume)


def assert_finds_exactly(name, puzzle, assume, solutions):
    with get_solver(name).build(puzzle) as built:
        # Several runs of one encoding: none may leave anything behind for the next.
        for limit in 2, 1, None:
            outcome = built.run(Find(limit, assume), Budget())
            assert len(set(outcome.solutions)) == outcome.count, name
            assert set(outcome.solutions) <= solutions, name
            met = limit is not None and len(solutions) >= limit
            wanted = ("limit", limit) if met else ("complete", len(solutions))
            assert (outcome.stop, outcome.count) == wanted, name


def assert_claims_nothing_false(name, puzzle, assume, solutions):
    outcome = outcome_of(name, puzzle, Find(None, assume))
    assert set(outcome.solutions) <= solutions, name
    assert outcome.stop == "stuck" or (outcome.complete and outcome.count == len(solutions)), name


@settings(max_examples=60)
@given(small_sudoku())
def test_random_4x4(case):
    for name in COMPLETE:
        assert_finds_exactly(name, *case)
    for name in INCOMPLETE:
        assert_claims_nothing_false(name, *case)


@pytest.mark.parametrize("name", COMPLETE)
def test_all_288_grids(name):
    assert sorted(outcome_of(name, empty(4), Find(None)).solutions) == all_4x4()


@settings(max_examples=300)
@given(small_model())
@example((Model([[1, 2]], [Linear([], at_least=1, at_most=0)]), [], set()))
@example((Model([[1, 2]], [Linear([(1, 0), (-1, 0)], at_least=1, at_most=0)]), [], set()))
def test_random_models(case):
    for name in GENERAL:
        assert_finds_exactly(name, *case)


@settings(max_examples=300)
@given(small_model(only_all_different=True))
def test_houses_with_more_values_than_cells(case):
    for name in "deduction:guess=true", "colouring", "sat:encoding=minimal":
        assert_finds_exactly(name, *case)
    for name in INCOMPLETE:
        assert_claims_nothing_false(name, *case)


@settings(max_examples=500)
@given(small_model())
def test_a_model_checks_its_own_solutions(case):
    model = case[0]
    tried = itertools.product(range(-1, 4), repeat=model.decisions)
    assert set(filter(model.check, tried)) == brute_force(model)


@pytest.mark.parametrize("name", GENERAL[:5])
def test_free_auxiliary_variables_do_not_multiply_solutions(name):
    model = Model([[1, 2]] * 42, [AllDifferent([0, 1])], decisions=2)
    assert sorted(outcome_of(name, model, Find(None)).solutions) == [(1, 2), (2, 1)]
