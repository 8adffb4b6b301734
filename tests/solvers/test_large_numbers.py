"""Past 32 bits, an engine is right or refuses. Each Model here once lost its solutions."""

from itertools import product

import pytest

from puzzlebench.models import AllDifferent, Cumulative, Linear, Model, Objective, Product
from puzzlebench.solvers import Find, Stop, ask, get_solver

pytestmark = pytest.mark.slow
G = 10**9


def all_solutions(name, model):
    if reason := get_solver(name).unavailable():
        pytest.skip(reason)
    return ask(name, model, Find(None)).outcome


@pytest.mark.parametrize("name", ["cpsat", "cpsat:preset=default", "cpmpy:solver=ortools"])
def test_cp_sat_keeps_the_solutions_of_a_large_product(name):
    factors = [3 * G - 1, 3 * G], [-2, -1, 0]
    rules = Product(0, 1, 2), AllDifferent([1, 2, 0])
    outcome = all_solutions(name, Model([*factors, range(-6 * G, 1)], rules, decisions=2))
    assert outcome.complete
    assert sorted(outcome.solutions) == list(product(factors[0], [-2, -1]))


def test_pumpkin_refuses_a_sum_that_it_would_overflow():
    gap = Linear([(1, 1), (-1, 0)], at_least=-3 * G // 2, at_most=-3 * G // 2)
    outcome = all_solutions("cpmpy:solver=pumpkin", Model([range(-G, G)] * 2, [gap]))
    assert (outcome.stop, outcome.message) == (
        Stop.UNSUPPORTED,
        "its numbers are too large for pumpkin",
    )


def test_pumpkin_takes_negative_starts_and_constants():
    domains = [[-2, -1], [-1, 0, 1, 2], [1], [1000], [2], [0]]
    rules = Cumulative([1, 1, 0], [2, 3, 4], [2, 2, 2], 4), AllDifferent([1, 2]), Product(5, 0, 5)
    expected = [each for each in product(*domains) if all(rule.holds(each) for rule in rules)]
    outcome = all_solutions("cpmpy:solver=pumpkin", Model(domains, rules))
    assert (outcome.complete, sorted(outcome.solutions)) == (True, expected)


def test_gecode_refuses_an_objective_that_it_cannot_read():
    model = Model([range(G)], objective=Objective([(5, 0)], maximise=True))
    assert all_solutions("minizinc", model).stop is Stop.UNSUPPORTED
