"""Globals, objectives and wide domains in every general backend, against brute force."""

import re
import subprocess
from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest

from puzzlebench.models import (
    AllDifferent,
    Clause,
    Connected,
    InputError,
    Linear,
    Literal,
    Model,
    ModelBuilder,
    Objective,
    SingleLoop,
    Table,
)
from puzzlebench.solvers import (
    Attempt,
    Budget,
    Find,
    Optimise,
    Outcome,
    SimpleSolver,
    Stop,
    ask,
    encode,
    get_solver,
    judge,
)
from random_models import KINDS, brute_force, random_model
from support import program

slow = pytest.mark.slow


def cases(count, seed, most=1000):
    """Each kind of constraint in turn, among others; every other round has an objective."""
    random = Random(seed)
    for number in range(count):
        turn, first = divmod(number, len(KINDS))
        for attempt in range(100):
            kinds = [KINDS[first], *random.sample(KINDS, random.randint(0, 2))]
            model = random_model(random, kinds, turn % 2 == 1, random.choice([0, 0, 1, 2]))
            solutions, cost = brute_force(model)
            if len(solutions) <= most and (solutions or attempt > 5):
                break
        yield model, solutions, cost


def assert_answers(name, model, solutions, cost):
    with get_solver(name).build(model) as built:
        every = built.run(Find(None), Budget())
        assert (every.stop, sorted(every.solutions)) == ("complete", sorted(solutions)), model
        if model.objective:
            best = built.run(Optimise(), Budget())
            assert (best.stop, best.cost) == ("complete", cost), model
            assert set(best.solutions) <= solutions and best.count == bool(solutions), model


@pytest.mark.parametrize(
    ("name", "rounds", "most"),
    [
        ("backtrack", 6, 1000),
        ("backtrack:order=mrv", 2, 1000),
        ("cp", 20, 1000),
        ("cp:compiled=false", 10, 1000),
        ("cp:propagation=basic:implied=false:branching=mrv", 4, 1000),
        ("cp:branching=first", 4, 1000),
        ("sat", 10, 1000),
        ("sat:connectivity=full:simplify=false", 4, 1000),
        ("sat:engine=cadical195:shuffle=true", 2, 1000),
        ("sat:engine=kissat404", 2, 20),
        ("sat:engine=lingeling", 2, 20),
        ("sat:incremental=true", 2, 1000),
        ("cpsat", 6, 30),
        ("cpsat:model=bool", 4, 30),
        ("cpsat:globals=decompose:connectivity=full", 2, 30),
        ("cpsat:model=int:threads=2", 1, 5),
        pytest.param("mip", 2, 8, marks=slow),
        pytest.param("minizinc", 2, 3, marks=slow),
    ],
)
def test_random_models(name, rounds, most):
    if name == "minizinc":
        program(name)
    for case in cases(rounds * len(KINDS), name, most):
        assert_answers(name, *case)


def wide_cases(count, scale):
    """Small Models whose first two variables may be far larger, but for a Clause or a Table."""
    random = Random(scale)
    for model, solutions, cost in cases(count, scale, 12):
        domains, rules = list(model.domains), list(model.constraints)
        for x in 0, 1:
            listed = Table([x], [[value] for value in domains[x]])
            rules.append(random.choice([listed, Clause([Literal(x, v) for v in domains[x]])]))
            domains[x] = range(-scale // 3, scale)
        yield replace(model, domains=domains, constraints=rules), solutions, cost


@pytest.mark.parametrize(
    ("name", "scale"),
    [
        *[("sat", 40), ("sat", 10**6), ("cpsat", 10**4), ("backtrack", 2000)],
        *[("cp", 40), ("cp", 10**6), ("cp:compiled=false", 100)],
    ],
)
def test_wide_domains(name, scale):
    for case in wide_cases(2 * len(KINDS), scale):
        assert_answers(name, *case)


@pytest.mark.parametrize("name", ["sat", "cpsat", "backtrack", "cp"])
def test_a_billion_values(name):
    rules = [Linear([(3, 0), (7, 1)], at_most=10**9), Clause([~Literal(0, 333_333_333)])]
    goal = Objective([(1, 0)], offset=8, maximise=True)
    model = Model([range(10**9 + 1)] * 2, [*rules, AllDifferent([0, 1])], objective=goal)
    assert_answers(name, model, {(333_333_332, 0)}, 333_333_340)


def grid_edges(size):
    across = [((r, c), (r, c + 1)) for r in range(size) for c in range(size - 1)]
    return across + [(u[::-1], v[::-1]) for u, v in across]


@pytest.mark.parametrize(
    "name",
    [
        "cp",
        "sat",
        "sat:connectivity=full",
        pytest.param("backtrack", marks=slow),
        pytest.param("cpsat:globals=decompose", marks=slow),
    ],
)
def test_cuts_remove_no_loop_or_region(name):
    edges = [(*edge, Literal(n, 1)) for n, edge in enumerate(grid_edges(4))]
    loops = Model([(0, 1)] * 24, [SingleLoop(edges)])
    assert ask(name, loops, Find(None)).outcome.count == 213  # OEIS A140517
    cells = {cell: Literal(n, 1) for n, cell in enumerate(product(range(3), repeat=2))}
    regions = Model([(0, 1)] * 9, [Connected(cells, grid_edges(3))])
    assert ask(name, regions, Find(None)).outcome.count == 218 + 1  # A059525, and the empty one


@pytest.mark.parametrize("name", ["sat", "cpsat", "backtrack", "cp"])
def test_a_golomb_ruler(name):
    builder = ModelBuilder()
    marks = [builder.constant(0), *builder.variables(5, range(37))]
    gaps = {pair: builder.variable(range(1, 37)) for pair in combinations(marks, 2)}
    for (near, far), gap in gaps.items():
        builder.linear([(1, far), (-1, near), (-1, gap)], 0, 0)
    builder.add(AllDifferent(list(gaps.values())))
    builder.minimise([(1, marks[-1])])
    assert ask(name, builder.build(6), Optimise()).outcome.cost == 17
    assert ask(name, builder.build(6), Find(None)).outcome.count == 8  # four, and their mirrors


@pytest.mark.parametrize("name", ["deduction", "dlx", "colouring", "mip", "cpsat:model=bool"])
def test_too_wide_a_domain_is_refused(name):
    model = Model([range(10**9)] * 2, [Linear.sum([0, 1], equals=10**9), Clause([~Literal(0, 5)])])
    outcome = ask(name, model, Find(1)).outcome
    assert outcome.stop == "unsupported" and re.search("wide|large|Booleans|1024", outcome.message)


def test_too_large_a_formula_is_refused():
    outcome = ask("sat", Model([range(1000)] * 1000, [AllDifferent(range(1000))]), Find(1)).outcome
    assert outcome.stop == "unsupported" and "million clauses" in outcome.message


class Released(SimpleSolver):
    """It knows only the four base kinds, and nothing of objectives."""

    def solutions(self, puzzle, budget):
        model = puzzle.model()
        found = (x for x in product(*model.domains) if all(c.holds(x) for c in model.constraints))
        return {each[: model.decisions] for each in found}


def test_a_solver_that_knows_neither_drops_no_global_and_no_objective():
    apart = Model([(0, 1)] * 2, [Connected([Literal(0, 1), Literal(1, 1)], [])])
    assert sorted(ask(Released(), apart, Find(None)).outcome.solutions) == [(0, 0), (0, 1), (1, 0)]
    for query in Optimise(), Find(1), Find(None):
        outcome = ask(Released(), replace(apart, objective=Objective([(1, 0)])), query).outcome
        assert (outcome.stop, outcome.message) == ("unsupported", "it takes no objective")


def test_the_judge_knows_which_way_is_better():
    model = Model([range(10)], objective=Objective([(2, 0)], offset=1, maximise=True))

    def rulings(*outcomes, query=Optimise(), **known):  # noqa: B008
        attempts = [
            Attempt(solver=f"s{n}", backend=f"b{n}", outcome=o) for n, o in enumerate(outcomes)
        ]
        return judge(model, query, attempts, **known)

    best, poor = Outcome(Stop.COMPLETE, [(9,)], cost=19), Outcome(Stop.COMPLETE, [(0,)], cost=1)
    assert [each.judgement for each in rulings(best, best, poor)] == ["correct", "correct", "wrong"]
    assert "none costs more than 1," in rulings(poor, replace(best, stop=Stop.TIMEOUT))[0].reason
    assert rulings(best)[0].judgement == "unconfirmed"
    assert rulings(best, known_cost=19)[0].judgement == "correct"
    assert rulings(poor, known_cost=19)[0].disputed
    assert rulings(poor, known_cost=-5)[0].judgement == "unconfirmed"
    assert rulings(Outcome(Stop.TIMEOUT, bound=18), best)[0].judgement == "wrong"
    assert rulings(Outcome(Stop.TIMEOUT, bound=25), best)[0].judgement == "no_answer"
    assert rulings(Outcome(Stop.COMPLETE), poor)[0].judgement == "wrong"
    counts = rulings(Outcome(Stop.COMPLETE, [(0,)]), Outcome(Stop.COMPLETE, [(9,)]), query=Find(2))
    assert [each.judgement for each in counts] == ["wrong", "unconfirmed"]


def test_a_dimacs_file_has_an_assignment_for_each_solution():
    from pysat.formula import CNF
    from pysat.solvers import Solver

    for model, solutions, _ in [*cases(5 * len(KINDS), 5, 40), *wide_cases(len(KINDS), 2000)]:
        if model.objective:
            with pytest.raises(InputError, match="dimacs file cannot hold an objective"):
                encode(model, "dimacs")
        elif model.decisions == len(model.domains):
            with Solver(bootstrap_with=CNF(from_string=encode(model, "dimacs"))) as engine:
                assert len(list(engine.enum_models())) == len(solutions), model


@slow
def test_an_lp_file_keeps_the_objective(tmp_path):
    program("glpsol")
    wide = Model(
        [range(-5, 3000)],
        [Linear([(7, 0)], at_most=9000)],
        objective=Objective([(1, 0)], maximise=True),
    )
    for model, _, cost in [*cases(2 * len(KINDS), 6), (wide, None, 1285)]:
        if cost is not None:
            (tmp_path / "a.lp").write_text(encode(model, "lp"))
            command = ["glpsol", "--lp", tmp_path / "a.lp", "--output", tmp_path / "out"]
            subprocess.run(command, check=True, capture_output=True)
            assert f"obj = {cost} (" in (tmp_path / "out").read_text(), model
