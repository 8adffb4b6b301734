"""Every backend on graphs, against a brute force."""

import csv
import shutil
import typing
from itertools import combinations
from random import Random

import pytest

from puzzlebench.models import Literal, Sudoku, read
from puzzlebench.models.families.colouring import ChromaticNumber, GraphColouring, encoding
from puzzlebench.solvers import Budget, Find, Optimise, Outcome, Stop, encode, get_solver
from puzzlebench.solvers.backends.colouring import Strategy
from puzzlebench.solvers.encodings import size_guard
from puzzlebench.solvers.encodings.bounding import Bounding
from puzzlebench.solvers.runner.attempt import measure
from puzzlebench.solvers.runner.limits import Limits
from puzzlebench.workshop.generating.suites.colouring import mycielski, queens
from support import json_lines, shared

EXACT = ["colouring", "backtrack", "backtrack:order=mrv", "sat", "cpsat", "cpsat:model=int"]
OTHERS = ["deduction", "deduction:guess=true", "dlx", "mip", "fast", "dimacs", "minizinc"]


def ask(name, puzzle, query, seconds=None):
    return measure(get_solver(name), puzzle, query, Limits(time_limit=seconds)).outcome


def partitions(graph):
    """Each proper colouring whose colours first appear in rising order."""
    found = [()]
    for _ in range(graph.vertices):
        found = [(*some, c) for some in found for c in range(1, max(some, default=0) + 2)]
    return [each for each in found if all(each[a - 1] != each[b - 1] for a, b in graph.edges)]


def small_graphs(count):
    random = Random(8)
    yield ChromaticNumber(0, [])
    yield ChromaticNumber(3, [])
    yield ChromaticNumber(6, [(1, 2), (2, 3), (3, 4), (4, 5), (5, 1)])
    for _ in range(count):
        n, density = random.randint(3, 7), random.uniform(0.4, 0.8)
        pairs = combinations(range(1, n + 1), 2)
        yield ChromaticNumber(n, [pair for pair in pairs if random.random() < density])


def assert_counts(name, puzzle, expected):
    outcome = ask(name, puzzle, Find(None))
    assert outcome.complete, outcome
    assert sorted(map(puzzle.canonical, outcome.solutions)) == expected, puzzle


@pytest.mark.parametrize("name", EXACT)
def test_exact_backends_match_a_brute_force(name):
    for graph in small_graphs(7):
        every = partitions(graph)
        fewest = min(len(set(each)) for each in every)
        outcome = ask(name, graph, Optimise())
        assert (outcome.verdict, outcome.cost, outcome.bound) == ("optimal", fewest, fewest)
        assert graph.check(outcome.solutions[0])
        assert_counts(name, graph, [each for each in every if len(set(each)) == fewest])
        for k in max(fewest - 1, 0), fewest + 1, 10**9:
            assert_counts(name, graph.bounded(k), [each for each in every if len(set(each)) <= k])


@pytest.mark.parametrize("name", OTHERS)
def test_other_backends_are_right_or_refuse(name):
    if name in ("dimacs", "minizinc") and not shutil.which({"dimacs": "cadical"}.get(name, name)):
        pytest.skip(f"{name} has no program")
    paw = ChromaticNumber(5, [(1, 2), (2, 3), (1, 3), (3, 4), (2, 5), (4, 5)])
    for graph, k in (paw, 2), (paw, 3), (paw, 5), (ChromaticNumber(0, []), 1):
        expected = [each for each in partitions(graph) if len(set(each)) <= k]
        outcome = ask(name, graph.bounded(k), Find(None))
        found = sorted(map(graph.canonical, outcome.solutions))
        assert outcome.stop in (Stop.COMPLETE, Stop.STUCK, Stop.UNSUPPORTED), outcome
        assert found == expected if outcome.complete else set(found) <= set(expected)
    assert ask(name, paw, Optimise()).stop is Stop.UNSUPPORTED


def test_the_encodings_of_large_graphs_count_alike(monkeypatch):
    monkeypatch.setattr(encoding, "_MAX_LITERALS", 0)
    monkeypatch.setattr(encoding, "_SHORT_RUN", 1)
    monkeypatch.setattr(size_guard, "_FEW_CLAUSES", 0)
    for graph in ChromaticNumber(5, []), *small_graphs(3):
        for name in "sat", "cpsat":
            assert_counts(name, graph.bounded(9), partitions(graph))
    assert ask("sat", queens(4).bounded(3), Find(1)).verdict == "none"


@pytest.mark.parametrize("strategy", typing.get_args(Strategy)[1:])
def test_a_greedy_strategy_proves_nothing(strategy):
    name = f"colouring:greedy={strategy}"
    for graph in small_graphs(3):
        outcome = ask(name, graph, Optimise())
        assert (outcome.stop, outcome.verdict, outcome.bound) == (Stop.LIMIT, "unknown", None)
        assert graph.check(outcome.solutions[0])
        assert outcome.cost == len(set(outcome.solutions[0]))
        assert ask(name, graph, Find(2)).stop is Stop.STUCK
        assert ask(name, graph.bounded(9), Find(1)).count == 1
    outcome = ask(name, queens(3).bounded(2), Find(1))
    assert (outcome.stop, outcome.count) == (Stop.STUCK, 0)


def test_assumptions_are_about_the_model():
    puzzle, query = GraphColouring(3, [(1, 2)], 3), Find(None, [Literal(2, 3)])
    assert ask("sat", puzzle, query).solutions == ((1, 2, 3),)
    assert ask("colouring", puzzle, query).stop is Stop.UNSUPPORTED


@pytest.mark.parametrize("name", ["colouring", "backtrack", "sat", "cpsat"])
def test_a_time_out_leaves_both_bounds(name):
    graph = mycielski(8)
    outcome = ask(name, graph, Optimise(), seconds=0.1)
    assert (outcome.stop, outcome.cost) == (Stop.TIMEOUT, 8)
    assert 2 <= outcome.bound < 8
    assert graph.check(outcome.solutions[0])


def test_a_stalled_proof_turns_to_the_upper_bound():
    class Stalling(Bounding):
        def _search(self, bound, query, budget):
            return Outcome(Stop.TIMEOUT) if bound == 6 else super()._search(bound, query, budget)

    assert len(set(queens(6).first_solution())) > 7
    outcome = Stalling(get_solver("sat"), queens(6)).run(Optimise(), Budget())
    assert (outcome.stop, outcome.bound, outcome.cost) == (Stop.TIMEOUT, 6, 7)


def test_an_encoding_too_large_for_memory_is_not_made():
    graph = ChromaticNumber(9000, combinations(range(1, 41), 2))
    outcome = ask("sat", graph.bounded(40), Find(1))
    assert outcome.stop is Stop.UNSUPPORTED
    assert "--solver colouring" in outcome.message


def test_an_exported_sudoku_has_its_solutions():
    sudoku = Sudoku([1, 2] + [0] * 14)
    [entry] = read(encode(sudoku, "col"))
    assert ask("sat", entry.puzzle, Find(None)).count == ask("sat", sudoku, Find(None)).count == 24


def test_the_suites_easier_graphs():
    entries = read("graphs")
    assert len(entries) == 10
    for entry in entries[:5]:
        assert ask("colouring", entry.puzzle, Optimise()).cost == entry.known_cost


def test_published_chromatic_numbers():
    folder = shared("data/colouring")
    with open(folder / "chromatic_numbers.csv") as file:
        for name, number in list(csv.reader(file))[1:]:
            if name != "queen8_8.col":
                [entry] = read(folder / name)
                outcome = ask("sat", entry.puzzle, Optimise())
                assert (outcome.verdict, outcome.cost) == ("optimal", int(number)), name
                assert entry.puzzle.check(outcome.solutions[0])


def test_commands(cli):
    square = "p edge 4 4; e 1 2; e 2 3; e 3 4; e 4 1"
    status, out, err = cli("solve", square, "p edge 2 1; e 2 2", "--json")
    solved, looped = json_lines(out)
    assert (status, solved["cost"], solved["stop"]) == (0, 2, "complete")
    assert looped["cost"] == 1 and "self-loop" in looped.get("warning", "") + err
    _, out, err = cli("count", square, "--colours", 3, "--json")
    assert json_lines(out)[0]["count"] == 3
    assert "up to renaming" in out + err
