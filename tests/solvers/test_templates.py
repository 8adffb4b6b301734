"""Clauses that are copied from templates and arrays, against their definitions."""

from itertools import product
from random import Random

import pytest

from puzzlebench.models import Literal, Model, ModelBuilder, read
from puzzlebench.models.constraints.clause_array import ClauseArray
from puzzlebench.solvers import Find, ask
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
