"""Global constraints, the builder and wide domains, against brute force and published counts."""

import pickle
from itertools import product
from random import Random

import pytest

from puzzlebench.models import (
    AllDifferent,
    Circuit,
    Clause,
    Connected,
    Linear,
    Literal,
    Model,
    ModelBuilder,
    Objective,
    Product,
    Puzzle,
    Regular,
    SingleLoop,
    Table,
)
from puzzlebench.models.core.search import Search
from random_models import GLOBALS, assignments, random_constraint, random_model


def every_assignment(model):
    """With no help from `holds` of a global, and once for each way to fill the auxiliaries."""
    search = Search(model.domains, model.constraints)
    return sorted(tuple(each[: model.decisions]) for each in search.assignments(len(model.domains)))


def grid_edges(size):
    across = [((r, c), (r, c + 1)) for r in range(size) for c in range(size - 1)]
    return across + [(u[::-1], v[::-1]) for u, v in across]


@pytest.mark.parametrize("kind", GLOBALS)
def test_a_decomposition_allows_what_holds_and_determines_its_variables(kind):
    random, sizes = Random(1), set()
    for _ in range(40):
        model = random_model(random, [kind])
        wanted, decomposed = assignments(model), model.model()
        assert not decomposed.globals
        assert every_assignment(decomposed) == wanted, model
        sizes.add(len(wanted))
    assert len(sizes) > 3


@pytest.mark.parametrize("kind", GLOBALS)
def test_a_partial_check_passes_whatever_can_be_completed(kind):
    random = Random(2)
    for _ in range(60):
        model = random_model(random, [kind])
        for values in assignments(model)[::7]:
            domains = [random.choice([(v,), d]) for v, d in zip(values, model.domains, strict=True)]
            assert model.globals[0].may_hold(domains), model


def test_holds_gives_the_published_counts():
    def count(constraint, domains):
        return sum(map(constraint.holds, product(*domains)))

    edges = [(*edge, Literal(n, 1)) for n, edge in enumerate(grid_edges(3))]
    assert count(SingleLoop(edges), [(0, 1)] * 12) == 13  # OEIS A140517
    assert count(SingleLoop(edges, allow_empty=True), [(0, 1)] * 12) == 14
    cells = {cell: Literal(n, 1) for n, cell in enumerate(product(range(3), repeat=2))}
    assert count(Connected(cells, grid_edges(3)), [(0, 1)] * 9) == 218 + 1  # A059525, and none
    assert count(Circuit(range(5)), [range(5)] * 5) == 24
    no_two_ones = Regular.from_function(
        range(8), (0, 1), 0, lambda last, bit: None if last and bit else bit, lambda _: True
    )
    assert count(no_two_ones, [(0, 1)] * 8) == 55  # Fibonacci


@pytest.mark.parametrize("factor", [range(-20, 20), range(-40, 40)])
def test_products_too_large_for_a_table(factor):
    model = Model([factor, range(-50, 50), [-360, 0, 1517]], [Product(0, 1, 2)])
    assert every_assignment(model.model()) == assignments(model)


@pytest.mark.parametrize("kind", [AllDifferent, Clause, Linear, Table])
def test_a_reified_constraint_holds_just_when_its_literal_does(kind):
    random = Random(3)
    for _ in range(20):
        builder = ModelBuilder(domains := random_model(random, []).domains)
        constraint = random_constraint(kind, random, domains)
        builder.clause(builder.reify(constraint))
        assert every_assignment(builder.build(5)) == assignments(Model(domains, [constraint]))
        builder.constraints[-1] = Clause([~builder.constraints[-1].literals[0]])
        broken = [each for each in product(*domains) if not constraint.holds(each)]
        assert every_assignment(builder.build(5)) == broken


@pytest.mark.parametrize("size", [0, 3, 7])
def test_counts_of_literals(size):
    domains = [(0, 1)] * size + [(0, 1, 2)]
    literals = [Literal(x, x % 2, x % 3 > 0) for x in range(size + 1)]
    tests = {"exactly": int.__eq__, "at_most": int.__le__, "at_least": int.__ge__}
    for (name, test), n in product(tests.items(), [-1, 0, 1, 3, size + 1, size + 2]):
        builder = ModelBuilder(domains)
        getattr(builder, name)(literals, n, only_if=[~Literal(size, 2)])
        wanted = [
            each
            for each in product(*domains)
            if each[size] == 2 or test(sum(literal.holds(each) for literal in literals), n)
        ]
        assert every_assignment(builder.build(size + 1)) == wanted


def test_a_large_decomposition_is_checked_with_no_search():
    cells = {cell: Literal(n, 1) for n, cell in enumerate(product(range(12), repeat=2))}
    model = Model([(0, 1)] * 144, [Connected(cells, grid_edges(12), label="the wall")]).model()
    assert model.check([1] * 144)
    assert model.fault([1] * 60 + [0] * 12 + [1] * 72) == "it breaks the wall"


def test_wide_domains_stay_ranges():
    builder = ModelBuilder()
    x, y = builder.variables(2, range(10**9 + 1))
    square = builder.variable(range(10**18 + 1))
    builder.add(Product(x, y, square))
    builder.maximise([(1, builder.total([(1, square), (-2, x)], offset=1))])
    model = pickle.loads(pickle.dumps(builder.build(decisions=2)))
    assert model.domains[0] == range(10**9 + 1) and len(str(model)) < 1000
    assert model.check([10**9, 7]) and model.cost([10**9, 7]) == 5 * 10**9 + 1
    assert Model([list(range(2000))]) == Model([range(1999, -1, -1)])
    assert Model([range(3)]).domains == ((0, 1, 2),)
    with pytest.raises(ValueError, match="beyond"):
        Model([range(10**30)])


def test_the_cost_is_the_best_that_the_auxiliaries_allow():
    after = Linear([(1, 1), (-1, 0)], at_least=2)
    model = Model([range(5), range(10**6)], [after], decisions=1, objective=Objective([(1, 1)]))
    assert model.cost([3]) == 5


def test_a_model_with_neither_globals_nor_objective_keeps_its_identity():
    assert Model([[1, 2]]).to_dict()["puzzle"] == (
        "Model(domains=((1, 2),), constraints=(), decisions=1)"
    )
    assert Model([[1, 2]], objective=Objective([(1, 0)])).to_dict() != Model([[1, 2]]).to_dict()


def test_a_puzzle_needs_one_of_its_two_models():
    class Neither(Puzzle):
        def fault(self, solution):
            return None

    with pytest.raises(TypeError, match="must define model"):
        Neither().model()
