"""The `cpmpy` backend, on each of its engines that is installed."""

import itertools
from random import Random

import pytest

from puzzlebench.models import (
    Circuit,
    Cumulative,
    Element,
    Linear,
    Literal,
    Maximum,
    Model,
    NoOverlap,
    Objective,
    Product,
    Regular,
    Sudoku,
    Table,
    read,
)
from puzzlebench.solvers import Find, Optimise, ask, get_solver, judge
from support import outcome_of

pytest.importorskip("cpmpy")


@pytest.fixture(params=["ortools", "z3", "exact", "pumpkin"])
def name(request):
    if reason := get_solver(name := f"cpmpy:solver={request.param}").unavailable():
        pytest.skip(reason)
    return name


def random_case(seed):
    random = Random(seed)
    domains = [random.choice([(0, 1), (0, 1, 2), (1, 2), (-1, 0, 2), (1,)]) for _ in range(4)]
    a, b, c, d = random.sample(range(4), 4)
    rules = [
        Linear([(2, a), (-1, b)], at_least=1, at_most=2, only_if=[Literal(c, 1)]),
        Table([a, b], [(0, 1), (1, 1), (2, 0)]),
        *(Element(a, [b, c], d, first=1), Product(a, b, c), Maximum([a, b], c)),
        *(NoOverlap([a, b], [c, d]), Cumulative([a, b], [c, c], [d, d], c), Circuit([a, b, c])),
        Regular([a, b], [(0, 1, 1), (1, 0, 0), (1, 1, 0)], 0, [0]),
    ]
    rule = rules[seed % len(rules)]
    goal = Objective([(random.randint(-2, 2), x) for x in (a, d)], maximise=seed % 2 == 0)
    return domains, rule, goal, list(filter(rule.holds, itertools.product(*domains)))


@pytest.mark.slow
def test_it_has_the_solutions_and_the_optimum_of_a_brute_force(name):
    for seed in range(27):
        domains, rule, goal, expected = random_case(seed)
        outcome = outcome_of(name, Model(domains, [rule], decisions=3), Find(None))
        assert outcome.complete, seed
        assert sorted(outcome.solutions) == sorted({each[:3] for each in expected}), seed
        outcome = outcome_of(name, Model(domains, [rule], objective=goal), Optimise())
        best = (max if goal.maximise else min)(map(goal.value, expected), default=None)
        assert (outcome.complete, outcome.cost) == (True, best), seed


def test_it_takes_a_sudoku(name):
    puzzle = Sudoku([1, 2, 3, 4, 3, 4, 1, 2] + [0] * 8)
    outcome = outcome_of(name, puzzle, Find(None))
    assert sorted(outcome.solutions) == sorted(outcome_of("dlx", puzzle, Find(None)).solutions)


def test_an_engine_with_no_objective_is_given_tighter_bounds():
    model = Model([[0, 1]] * 4, objective=Objective([(1, x) for x in range(4)], maximise=True))
    outcome = outcome_of("cpmpy:solver=pysat", model, Optimise())
    assert (outcome.complete, outcome.cost) == (True, 4)


@pytest.mark.slow
def test_a_spent_budget_is_no_proof(name):
    outcome = outcome_of(name, read("golomb 11")[0].puzzle, Optimise(), seconds=0.05)
    assert outcome.stop == "timeout"


@pytest.mark.parametrize(
    ("engine", "ours", "judgement"),
    [
        ("ortools", "cpsat", "unconfirmed"),
        ("pysat", "sat", "unconfirmed"),
        ("pysat", "cpsat", "correct"),
    ],
)
def test_one_engine_does_not_confirm_itself(engine, ours, judgement):
    puzzle = read("p cnf 2 3 1 2 0 -1 0 -2 0")[0].puzzle
    attempts = [ask(each, puzzle, Find(1)) for each in (f"cpmpy:solver={engine}", ours)]
    assert [ruling.judgement for ruling in judge(puzzle, Find(1), attempts)] == [judgement] * 2
