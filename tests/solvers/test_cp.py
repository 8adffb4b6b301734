"""The `cp` backend's own propagators, limits and options. `test_general_models` has the rest."""

import signal
from dataclasses import replace
from itertools import combinations, permutations, product
from random import Random

import pytest

from puzzlebench.models import (
    AllDifferent,
    Clause,
    Connected,
    Linear,
    Literal,
    Model,
    Objective,
    Regular,
    Table,
)
from puzzlebench.models.constraints.clause_array import ClauseArray
from puzzlebench.solvers import Budget, Find, Optimise, ask, get_solver
from puzzlebench.solvers.backends.cp import driver
from random_models import brute_force
from support import all_4x4, empty, outcome_of, puzzles


class Checked:
    """An array that also refuses a negative index, which Python would count from the end."""

    def __init__(self, numbers):
        self.numbers = numbers

    def __len__(self):
        return len(self.numbers)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return Checked(self.numbers[index])
        assert index >= 0
        return self.numbers[index]

    def __setitem__(self, index, value):
        assert index >= 0
        self.numbers[index] = value


@pytest.fixture(autouse=True)
def every_index_is_checked(monkeypatch):
    monkeypatch.setattr(driver, "memoryview", lambda x: Checked(memoryview(x)), raising=False)


def every(name, model):
    outcome = outcome_of(name, model, Find(None, keep=10**5))
    assert outcome.complete
    return sorted(outcome.solutions)


def sums_and_cliques(random):
    """A small Model whose sums and tables meet all-differents, with values up to a mask's last."""
    base = random.choice([0, 1, 1, 6, 9, 26, 57, -3])
    domains = [random.sample(range(base, base + 5), random.randint(2, 4)) for _ in range(6)]
    rules = [AllDifferent(random.sample(range(6), random.randint(2, 4))) for _ in range(2)]
    for _ in range(random.randint(0, 2)):
        weights = random.choice([[1], [1], [1, -1], [2], [1, 1, -10], [-1, 3]])
        terms = [(random.choice(weights), x) for x in random.sample(range(6), random.randint(2, 6))]
        total = sum(weight * random.choice(domains[x]) for weight, x in terms)
        low, high = random.choice([(total, total)] * 3 + [(total, None), (total - 1, total + 1)])
        condition = [Literal(0, domains[0][0], False)] * (random.random() < 0.2)
        rules.append(Linear(terms, at_least=low, at_most=high, only_if=condition))
    if random.random() < 0.5:
        rows = [row for row in product(range(base, base + 5), repeat=2) if random.random() < 0.8]
        rows = random.choice([rows, *[[row for row in rows if row[::-1] in rows]] * 3])
        table = Table([0, 1], random.choice([rows, [(a, b) for a, b in rows if a != b]]))
        line = random.choice([rules[0].variables, random.sample(range(6), 3)])
        rules += [table._on(pair, "") for pair in combinations(line, 2)]
    if random.random() < 0.3:
        rules.append(Clause([Literal(x, base + 2) for x in random.sample(range(6), 3)]))
    return Model(domains, rules)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("cp", 300),
        ("cp:propagation=matching", 100),
        ("cp:compiled=false:propagation=matching", 60),
    ],
)
def test_sums_and_cliques_of_different_values(name, count):
    random = Random(name)
    for model in (sums_and_cliques(random) for _ in range(count)):
        assert every(name, model) == sorted(brute_force(model)[0]), model


@pytest.mark.parametrize(("name", "count"), [("cp", 150), ("cp:compiled=false", 8)])
def test_implied_sums_remove_no_grid(name, count):
    random, grids, blank = Random(name), all_4x4(), empty(4).full_model()
    for _ in range(count):
        grid, cells = random.choice(grids), sorted(range(16), key=lambda x: x + random.gauss(0, 2))
        cuts = sorted(random.sample(range(17), random.randint(2, 7)))
        cages = [*map(cells.__getitem__, map(slice, cuts, cuts[1:])), random.sample(cells, 5)]
        sums = [Linear.sum(cage, equals=sum(grid[x] for x in cage)) for cage in cages]
        model = replace(blank, constraints=[*blank.constraints, *sums])
        assert every(name, model) == [each for each in grids if all(x.holds(each) for x in sums)]


@pytest.mark.parametrize("name", ["cp", "cp:compiled=false"])
def test_arrays_of_clauses(name):
    random = Random(name)
    for _ in range(40):
        domains = [range(3)] * 3 + [random.choice([range(3), range(-1, 2), (0, 1, 99)])]
        ways = [Literal(x, v, equal) for x, v, equal in product(range(4), range(3), [True, False])]
        pattern = [random.choices([1, 2, 3, -1, -2, -3], k=random.randint(1, 3)) for _ in range(2)]
        rows = [random.choices(ways, k=3) for _ in range(random.randint(0, 3))]
        model = Model(domains, [ClauseArray(tuple(map(tuple, pattern)), rows)])
        assert every(name, model) == sorted(brute_force(model)[0]), model


def pigeons(count):
    """No propagator sees that these cannot all differ."""
    return Model([range(count - 1)] * count, map(AllDifferent, combinations(range(count), 2)))


def nodes(name, model):
    return outcome_of(name, model, Find(None)).stats["nodes"]


def test_each_strength_sees_what_the_weaker_has_to_search_for():
    hall = Model([range(3)] * 4 + [range(9)] * 2, [AllDifferent(range(6))])
    assert nodes("cp:propagation=matching", hall) == 0 < nodes("cp", hall)
    cage = Model([range(1, 10)] * 3, [AllDifferent(range(3)), Linear.sum(range(3), equals=5)])
    assert nodes("cp", cage) == 0 < nodes("cp:propagation=basic", cage)
    halves = [Linear.sum(range(start, start + 4), equals=20) for start in (0, 4)]
    row = Model([range(1, 10)] * 8 + [range(6, 10)], [AllDifferent(range(9)), *halves])
    assert nodes("cp", row) == 0 < nodes("cp:implied=false", row)


def test_cut_vertices_and_automata_need_no_search():
    path = Connected([None, Literal(0, 1), None, Literal(1, 1)], [(0, 1), (1, 2, Literal(2, 1))])
    rising = Regular(range(3, 6), [(n, n + 5, n + 1) for n in range(3)], 0, [3])
    outcome = outcome_of("cp", Model([(0, 1)] * 3 + [range(9)] * 3, [path, rising]), Find(2))
    assert (outcome.solutions, outcome.stats["nodes"]) == (((1, 0, 1, 5, 6, 7),), 0)


def test_branching_by_conflicts_finds_the_hard_part():
    hard = pigeons(5)
    moved = [AllDifferent([x + 10 for x in rule.variables]) for rule in hard.constraints]
    model = Model([(0, 1)] * 10 + list(hard.domains), moved)
    assert 100 * nodes("cp", model) < min(
        nodes(f"cp:branching={x}", model) for x in ("mrv", "first")
    )


def test_branching_finds_a_value_that_has_no_place():
    """Wherever the 9 goes, a switch is both on and off. Weighing only variables takes millions."""
    bans = [Clause([~Literal(x, 9), Literal(10 + x, on)]) for x in range(10) for on in (0, 1)]
    rules = [AllDifferent(range(10)), *bans]
    assert nodes("cp", Model([range(10)] * 10 + [(0, 1)] * 10, rules, decisions=10)) < 1000


def test_compiled_and_plain_take_the_same_steps():
    puzzle = puzzles("hard")[0]
    ours, plain = (
        outcome_of(f"cp:conflicts=9:compiled={x}", puzzle, Find(2)) for x in ("true", "false")
    )
    assert ours == plain and ours.stats["conflicts"] > 0


def test_a_budget_of_conflicts_proves_nothing():
    outcome = outcome_of("cp:conflicts=50", pigeons(9), Find(2))
    assert (outcome.stop, outcome.verdict, outcome.stats["conflicts"]) == ("stuck", "unknown", 50)
    ranked = replace(
        pigeons(9), domains=[range(9)] * 9, objective=Objective([(1, x) for x in range(9)])
    )
    outcome = outcome_of("cp:conflicts=50", ranked, Optimise())
    assert (outcome.stop, outcome.cost) == ("stuck", 36) and outcome.bound < 36


def test_solutions_are_counted_beyond_those_that_are_kept():
    model = Model([range(8)] * 8, [AllDifferent(range(8))])
    outcome = outcome_of("cp", model, Find(None, keep=3))
    assert (outcome.stop, outcome.count, len(outcome.solutions)) == ("complete", 40320, 3)
    assert outcome_of("cp", model, Find(999, keep=3)).count == 999
    assert set(outcome.solutions) <= set(permutations(range(8)))


CREEPING = Model([range(10**15)] * 2, [Linear([(1, x), (-1, 1 - x)], at_least=1) for x in range(2)])


@pytest.mark.parametrize("model", [pigeons(30), CREEPING, Model([(0, 1)] * 60)])
def test_a_time_limit_and_ctrl_c_end_a_search_or_a_propagation(model):
    with get_solver("cp").build(model) as built:
        assert built.run(Find(None, keep=1), Budget(0.02)).stop == "timeout"
        before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        try:
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
                built.run(Find(None, keep=1), Budget())
        finally:
            signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("name", ["cp", "cp:compiled=false"])
def test_a_deep_search_of_wide_domains(name):
    """The trail has to grow, and improving by one at a time would never end."""
    rules = [Linear([(1, 0), (-1, 1)], at_least=0, at_most=0), Linear([(3, 0)], at_most=10**12)]
    model = Model(
        [range(-5, 10**12)] * 2, rules, objective=Objective([(-1, 0), (2, 1)], maximise=True)
    )
    outcome = outcome_of(name, model, Optimise())
    assert (outcome.stop, outcome.cost) == ("complete", 10**12 // 3)


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (
            Model([range(300)] * 300, [AllDifferent(range(300), label="queens")]),
            "AllDifferent queens",
        ),
        (Model([range(2**40)] * 2, [Linear([(2**30, 0), (1, 1)], at_most=5)]), "2^60"),
        (Model([range(9)] * 2, [Linear([(2**70, 0), (1, 1)], at_most=5)]), "2^60"),
        (Model([range(2**61)]), "2^60"),
        (Model([range(2)] * 60_000, [AllDifferent([0, 59_999])]), "MB"),
    ],
)
def test_what_it_cannot_hold_is_refused(model, reason):
    outcome = ask("cp", model, Find(1)).outcome
    assert outcome.stop == "unsupported" and reason in outcome.message


def test_subclasses_of_constraints_and_tables_with_no_rows():
    class Pair(Table):
        pass

    assert every("cp", Model([range(3)] * 2, [Pair([0, 1], [(2, 1)])])) == [(2, 1)]
    assert every("cp", Model([range(3)] * 3, [Table([0, 1], []), Table([0, 1, 2], [])])) == []


def test_far_bounds_and_empty_domains():
    far = [Linear([(1, 0)], at_least=-(10**30), at_most=10**30), Clause([~Literal(0, 10**30)])]
    assert every("cp", Model([range(3)], far)) == [(0,), (1,), (2,)]
    assert every("cp", Model([range(3)], [Linear([(1, 0)], at_least=10**30)])) == []
    assert every("cp", Model([range(3), ()], objective=Objective([(1, 0)]))) == []
    assert every("cp", Model([range(62)] * 63, [AllDifferent(range(63))])) == []
    assert every("cp", Model([])) == [()]
    far = [Clause([Literal(0, 10**30), Literal(0, 1), Literal(0, -(10**30))])]
    assert every("cp", Model([range(3)], far)) == [(1,)]


@pytest.mark.parametrize(
    "rule", [Table([0, -1], [(1, 1)]), Clause([Literal(0, 1), Literal(9, 1)]), AllDifferent([0, 9])]
)
def test_a_variable_that_the_model_lacks_never_reaches_the_search(rule):
    model = Model([range(3)] * 3)._with([rule])
    with pytest.raises(ValueError, match="does not have"):
        outcome_of("cp", model, Find(1))


@pytest.mark.parametrize(("name", "count"), [("cp", 400), ("cp:compiled=false", 60)])
def test_an_automaton_leaves_only_values_that_it_can_accept(name, count):
    """Some have states that accept whatever follows. Alone, it never leads to a conflict."""
    random = Random(name)
    for _ in range(count):
        moves = {(n, v): random.randrange(5) for n in range(5) for v in range(3)}
        moves = {key: after for key, after in moves.items() if random.random() < 0.8}
        for state in (ends := random.sample(range(5), 2))[: random.randint(0, 2)]:
            moves |= {(state, v): state for v in random.choice([range(3), range(3), range(2)])}
        domains = [random.sample(range(3), random.randint(1, 3)) for _ in range(6)]
        repeats = random.random() < 0.3
        scope = random.choices(range(6), k=7) if repeats else range(6)
        rule = Regular(scope, [(*key, after) for key, after in moves.items()], 0, ends)
        outcome = outcome_of(name, Model(domains, [rule]), Find(None, keep=1000))
        assert sorted(outcome.solutions) == sorted(filter(rule.holds, product(*domains))), rule
        assert repeats or outcome.stats["conflicts"] == 0, rule


@pytest.mark.parametrize("name", ["cp", "cp:compiled=false"])
def test_a_table_may_name_a_variable_twice(name):
    random = Random(name)
    for _ in range(40):
        scope = random.choices(range(3), k=random.randint(2, 4))
        rows = [row for row in product(range(3), repeat=len(scope)) if random.random() < 0.4]
        model = Model([range(3)] * 3, [Table(scope, rows), AllDifferent([0, 2])])
        assert every(name, model) == sorted(brute_force(model)[0]), model
