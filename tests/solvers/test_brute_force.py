"""Every backend and option against enumeration."""

import itertools
import typing

import pytest
from hypothesis import example, given, settings

from cases import small_model, small_sudoku
from puzzlebench.models import AllDifferent, Linear, Model
from puzzlebench.solvers import Budget, Find, get_solver
from puzzlebench.solvers.backends.colouring import Strategy
from puzzlebench.solvers.backends.sat import Engine
from puzzlebench.solvers.encodings.cnf import AtMostOne
from support import all_4x4, brute_force, empty, outcome_of, program

GENERAL = [
    "backtrack",
    "backtrack:order=mrv",
    "cpsat",
    "cpsat:model=int",
    "deduction:guess=true",
    "sat",
    "cpsat:propagate=true",
    "cp",
    "cp:propagation=basic:branching=first",
    "sat:propagate=true",
    "sat:propagate=true:encoding=minimal",
    "sat:encoding=minimal:simplify=false",
    *(f"sat:incremental=true:engine={each}" for each in ["auto", "cadical195", "lingeling"]),
    *(f"sat:engine={engine}" for engine in typing.get_args(Engine)[1:]),
    *(
        f"sat:encoding={encoding}:amo={amo}:simplify={simplify}"
        for encoding, amo, simplify in itertools.product(
            ["minimal", "extended"], typing.get_args(AtMostOne), ["true", "false"]
        )
    ),
]
COMPLETE = [*GENERAL, "colouring", "dlx"]
INCOMPLETE = ["deduction", *(f"colouring:greedy={s}" for s in typing.get_args(Strategy)[1:])]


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


@pytest.mark.slow
@settings(max_examples=60)
@given(small_sudoku())
def test_random_4x4(case):
    for name in COMPLETE:
        assert_finds_exactly(name, *case)
    for name in INCOMPLETE:
        assert_claims_nothing_false(name, *case)


@pytest.mark.slow
@pytest.mark.parametrize("name", COMPLETE)
def test_all_288_grids(name):
    assert sorted(outcome_of(name, empty(4), Find(None)).solutions) == all_4x4()


@pytest.mark.slow
@pytest.mark.slow
@settings(max_examples=300)
@given(small_model())
@example((Model([[1, 2]], [Linear([], at_least=1, at_most=0)]), [], set()))
@example((Model([[1, 2]], [Linear([(1, 0), (-1, 0)], at_least=1, at_most=0)]), [], set()))
def test_random_models(case):
    for name in GENERAL:
        assert_finds_exactly(name, *case)
    assert_claims_nothing_false("deduction", *case)


@pytest.mark.slow
@settings(max_examples=300)
@given(small_model(only_all_different=True))
def test_houses_with_more_values_than_cells(case):
    for name in (
        "deduction:guess=true",
        "colouring",
        "dlx",
        "sat:encoding=minimal",
        "sat:propagate=true",
    ):
        assert_finds_exactly(name, *case)
    for name in INCOMPLETE:
        assert_claims_nothing_false(name, *case)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "needs", "examples"),
    [
        pytest.param("mip", None, 100, marks=pytest.mark.slow),
        ("cpsat:threads=2", None, 15),
        ("dimacs", "cadical", 25),
        ("dimacs:program=minisat:encoding=minimal:simplify=false", "minisat", 25),
        pytest.param("minizinc", "minizinc", 12, marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("cases", [small_model, small_sudoku])
def test_backends_that_start_afresh_for_each_solution(name, needs, examples, cases):
    if needs:
        program(needs)

    @settings(max_examples=examples)
    @given(cases().filter(lambda case: len(case[2]) <= 6))
    def check(case):
        assert_finds_exactly(name, *case)

    check()


@pytest.mark.slow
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
