"""Clauses that are copied from templates and arrays, against their definitions."""

from itertools import product
from random import Random

import pytest

from puzzlebench.models import AllDifferent, Linear, Literal, Model, ModelBuilder, Variant, read
from puzzlebench.models.constraints.clause_array import ClauseArray
from puzzlebench.models.rules import Cage
from puzzlebench.solvers import Budget, Find, ask, get_solver
from puzzlebench.solvers.encodings.cnf import templates, to_cnf


@pytest.mark.parametrize("suite", ["kenken", "kakuro", "nonogram", "star-battle", "futoshiki"])
def test_a_formula_does_not_depend_on_what_was_encoded_before(suite, monkeypatch):
    models = [entry.puzzle.full_model() for entry in read(suite)[:2]]
    warm = [to_cnf(model).clauses for model in models * 2][2:]
    monkeypatch.setattr(templates, "_MOST_KEPT", -1)
    templates._templates.clear()
    assert [to_cnf(model).clauses for model in models] == warm


@pytest.mark.parametrize("seed", range(40))
def test_a_clause_array_has_the_solutions_of_its_definition(seed):
    random, domains = Random(seed), [(0, 1), (0, 1), (1, 2, 3), (2,), (0, 2)]
    pattern = tuple(
        tuple(random.sample([1, 2, 3, -1, -2, -3], random.randint(seed > 0, 3))) for _ in range(2)
    )
    rows = [
        [Literal(random.randrange(5), random.randrange(3), random.random() < 0.5) for _ in range(3)]
        for _ in range(3)
    ]
    model = Model(domains, [array := ClauseArray(pattern, rows)])
    expected = set(filter(array.holds, product(*domains)))
    for solver in "sat", "backtrack":
        assert set(ask(solver, model, Find(None)).outcome.solutions) == expected


def test_a_builder_that_makes_arrays_makes_the_same_clauses():
    def clauses(makes_arrays):
        builder = ModelBuilder()
        builder._makes_arrays = makes_arrays
        a, b, c, d = builder.booleans(4)
        builder.exactly([a, b, ~c], 2, only_if=[builder.any_of([c, d])])
        builder.implies([a, ~d], b, c)
        builder.clause(d)
        model = builder.build()
        assert bool(model.globals) == makes_arrays
        return sorted(each.literals for each in model.decomposed().constraints)

    assert clauses(True) == clauses(False)


@pytest.mark.parametrize("seed", range(30))
def test_sums_have_their_solutions_whether_stars_are_loaded_whole_or_as_clauses(seed):
    random = Random(seed)
    domains = [sorted(random.sample(range(5), random.randint(2, 5))) for _ in range(5)]
    houses = [AllDifferent(random.sample(range(5), size)) for size in (3, 4)]
    sums = [
        Linear(
            [(random.choice([1, 1, 1, -1]), x) for x in random.sample(range(5), size)],
            at_least=(low := random.randrange(8)),
            at_most=low + random.randrange(4),
            only_if=[Literal(0, domains[0][0])] * random.randrange(2),
        )
        for size in (3, 4)
    ]
    rules = *houses, *sums
    expected = {each for each in product(*domains) if all(rule.holds(each) for rule in rules)}
    for solver in "sat", "sat:amo=pairwise", "sat:engine=minisat22", "sat:shuffle=true":
        outcome = ask(solver, Model(domains, rules), Find(None, keep=5**5)).outcome
        assert outcome.complete and sorted(outcome.solutions) == sorted(expected)


def test_implied_sums_are_added_only_once_a_search_proves_long():
    def run(total, count):
        """Upright cages in the first four rows, whose 36 cells add up to 180."""
        cages = [Cage(f"r1c{n} r2c{n} r3c{n} r4c{n}", total) for n in range(1, count + 1)]
        with get_solver("sat").build(puzzle := Variant([0] * 81, cages)) as built:
            before, outcome = len(built.cnf), built.run(Find(2), Budget())
        assert all(map(puzzle.check, outcome.solutions))
        assert outcome.stats["conflicts"] < 2000
        return outcome.verdict, outcome.stats["clauses"] > before

    assert [run(20, 2), run(22, 8)] == [("multiple", False), ("none", True)]
