"""`make bench`: Othello endgames and reconstructions, building included."""

import pytest

from puzzlebench.models import read
from puzzlebench.solvers import Budget, Find, Optimise, get_solver
from support import shared


def measure(benchmark, name, entries, query):
    solver = get_solver(name)
    solver.load()

    def solve(entry):
        with solver.build(entry.puzzle) as built:
            return built.run(query, Budget())

    outcomes = benchmark.pedantic(lambda: list(map(solve, entries)), rounds=1)
    for entry, outcome in zip(entries, outcomes, strict=True):
        assert entry.puzzle.check(*outcome.solutions) and outcome.cost == entry.known_cost
    benchmark.extra_info["nodes"] = sum(outcome.stats.get("nodes", 0) for outcome in outcomes)


@pytest.mark.benchmark(group="Othello: 6 to 9 empty squares")
@pytest.mark.parametrize("name", ["minimax", "alphabeta"])
def test_small_endgames(benchmark, name):
    measure(benchmark, name, read("endgames")[:4], Optimise())


@pytest.mark.benchmark(group="Othello: published endgames, by alphabeta")
@pytest.mark.parametrize("file", ["fforum-1-19", "fforum-20-39"])
def test_published_endgames(benchmark, file):
    measure(benchmark, "alphabeta", read(shared(f"data/othello/{file}.obf")), Optimise())


@pytest.mark.parametrize(
    ("name", "moves"), [("backtrack", 12), ("cpsat", 12), ("sat", 12), ("sat", 20)]
)
def test_reconstruction(benchmark, name, moves):
    benchmark.group = f"Othello: reconstructing {moves} moves"
    entries = [entry for entry in read("openings") if len(*entry.known_solutions) == moves]
    measure(benchmark, name, entries, Find(1))
