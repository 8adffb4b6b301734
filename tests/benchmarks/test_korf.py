"""Korf's 100 15-puzzles, and the pattern databases that they need."""

import pytest

from puzzlebench.models import read
from puzzlebench.solvers import Optimise, ask, get_solver
from puzzlebench.solvers.backends.sliding.loops import sliding_kernel
from puzzlebench.solvers.backends.sliding.patterns import build, groups_for
from puzzlebench.solvers.native.loader import load_kernel
from support import shared

pytestmark = pytest.mark.benchmark(group="15-puzzle")


@pytest.mark.parametrize("name", ["idastar", "idastar:heuristic=patterns"])
def test_korf_100(benchmark, name):
    entries = read(shared("data/sliding/korf100.csv"), goal="blank-first")
    solver = get_solver(name)
    solver._warm_cache(entry.puzzle for entry in entries)

    def solve_all():
        return [ask(solver, entry.puzzle, Optimise()).outcome for entry in entries]

    for entry, outcome in zip(entries, benchmark.pedantic(solve_all, rounds=1), strict=True):
        assert outcome.cost == entry.known_cost and entry.puzzle.check(outcome.solutions[0])


def test_building_the_databases(benchmark):
    kernel = load_kernel(sliding_kernel)
    benchmark.pedantic(lambda: [build(4, 4, group, kernel) for group in groups_for(4, 4)], rounds=1)
