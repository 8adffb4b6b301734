"""`make bench`: each backend looks for the chromatic number of each bundled graph."""

import pytest

from puzzlebench.models import read
from puzzlebench.solvers import Budget, Optimise, get_solver

TIME_LIMIT = 1
NAMES = ["backtrack", "cpsat", "sat", "colouring", "colouring:greedy=DSATUR"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("entry", read("graphs"), ids=lambda entry: entry.name)
def test_chromatic_number(benchmark, entry, name):
    solver = get_solver(name)
    solver.load()

    def solve():
        budget = Budget(TIME_LIMIT)
        with solver.build(entry.puzzle) as built:
            return built.run(Optimise(), budget)

    # A warm-up. The time of a case that proves nothing is no measure of solving.
    is_proved = solve().complete
    benchmark.group = f"graphs: {entry.name}, at most {TIME_LIMIT} s"
    benchmark.name = name if is_proved else f"{name} (not proved)"

    outcome = benchmark.pedantic(solve, rounds=3 if is_proved else 1)
    assert all(map(entry.puzzle.check, outcome.solutions))
    assert not outcome.complete or outcome.cost == entry.known_cost
