"""`make bench`: each backend checks uniqueness on each suite, building included."""

import pytest

from puzzlebench.models import get_family, read
from puzzlebench.solvers import Budget, Find, get_solver
from support import FIVE

PUZZLES = 5
TIME_LIMIT = 0.3


@pytest.mark.parametrize("name", [*FIVE, "deduction:guess=true"])
@pytest.mark.parametrize("suite", get_family("sudoku").suites)
def test_unique(benchmark, suite, name):
    entries, solver = read(suite)[:PUZZLES], get_solver(name)
    solver.load()

    def check(entry):
        budget = Budget(TIME_LIMIT)
        with solver.build(entry.puzzle) as built:
            return built.run(Find(2), budget)

    # A warm-up. The time of a case that gives up is no measure of solving, so its row says so.
    gave_up = [outcome.stop for outcome in map(check, entries) if outcome.verdict == "unknown"]
    benchmark.group = f"{suite}: {PUZZLES} puzzles, at most {TIME_LIMIT} s each"
    benchmark.name = name + (f" ({len(gave_up)} {gave_up[0]})" if gave_up else "")

    outcomes = benchmark.pedantic(lambda: list(map(check, entries)), rounds=3)
    for entry, outcome in zip(entries, outcomes, strict=True):
        assert all(map(entry.puzzle.check, outcome.solutions))
        assert outcome.verdict in (
            "unknown",
            ["none", "unique", "multiple"][min(entry.known_count, 2)],
        )
