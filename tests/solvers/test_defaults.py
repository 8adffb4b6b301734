"""The registry's declarations, and the defaults that follow from them."""

from dataclasses import dataclass

import pytest
from toys import Pick, Stairs

from puzzlebench.models import Model, Puzzle, family_names, read
from puzzlebench.solvers import Find, Solver, get_solver
from puzzlebench.solvers.defaults import favourite, last_resort, rivals, witness_for
from puzzlebench.solvers.registry import BUILT_IN, View
from puzzlebench.solvers.runner.attempt import refusal_of

GRID = "deduction deduction:guess=true backtrack cpsat sat colouring"
GRAPH = "backtrack cpsat sat colouring colouring:greedy=DSATUR"


@dataclass(frozen=True)
class Coin(Puzzle):
    family = "game"  # a family's name is never taken for a View

    def model(self):
        return Model([[0, 1]])

    def fault(self, solution):
        return None


def first(suite, **options):
    return read(suite, **options)[0].puzzle


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_declaration_names_a_solver_and_known_families(name):
    backend = BUILT_IN[name]
    for spec in name, *(f"{name}:{setting}" for setting in backend.with_options):
        assert isinstance(get_solver(spec), Solver)
    places = {*backend.compared, *backend.with_options.values(), *backend.preferred}
    assert places | {*backend.last_resort, *backend.tried} <= {*View, *family_names()}


@pytest.mark.parametrize(
    ("make", "compared", "choices", "fallback"),
    [
        (lambda: first("easy"), GRID, "sat cpsat", None),
        (lambda: first("easy").as_variant(), GRID, "sat cpsat", None),
        (
            lambda: first("8-puzzle"),
            "deduction bfs astar idastar cpsat sat",
            "idastar astar",
            "deduction",
        ),
        (lambda: first("endgames"), "minimax alphabeta", "alphabeta minimax", None),
        (lambda: first("openings"), "backtrack cpsat sat", "sat cpsat", None),
        (lambda: first("graphs"), GRAPH, "sat cpsat", None),
        (lambda: first("graphs").bounded(4), GRAPH, "sat cpsat", None),
        (Coin, GRID, "sat cpsat", None),
        (lambda: Stairs(4), "backtrack cpsat sat", "sat cpsat", None),
        (lambda: Pick(1), "minimax", "minimax minimax", None),
    ],
)
def test_defaults(make, compared, choices, fallback):
    puzzle, (best, second) = make(), choices.split()
    assert rivals([puzzle]) == compared.split()
    assert (favourite(puzzle), last_resort(puzzle)) == (best, fallback)
    assert (witness_for(puzzle, ["mine"]), witness_for(puzzle, [best])) == (best, second)
    assert [refusal_of(get_solver(name), puzzle, Find(1)) for name in (best, second)] == [None] * 2


def test_several_kinds_of_puzzle_or_none():
    assert rivals([first("endgames"), first("easy")]) == ["minimax", "alphabeta", *GRID.split()]
    assert (rivals([]), favourite(None)) == (GRID.split(), "sat")
