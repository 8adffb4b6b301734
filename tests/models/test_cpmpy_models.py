"""CPMpy models, against a brute force over CPMpy's own `value()`."""

import itertools
import json
import os
from random import Random

import pytest

from puzzlebench.models import read
from puzzlebench.models.core.registry import restore
from puzzlebench.models.families.problems.flatten import Flattener
from puzzlebench.solvers import Find, Optimise
from puzzlebench.workshop import count, solve, verify
from support import outcome_of

cp = pytest.importorskip("cpmpy")
from cpmpy.exceptions import IncompleteFunctionError  # noqa: E402
from cpmpy.expressions.utils import argval  # noqa: E402

SEEDS = int(os.environ.get("PUZZLEBENCH_SEEDS", 0))


class Maker:
    """Random expressions over four small variables."""

    def __init__(self, seed):
        self.random = r = Random(seed)
        lows = [r.choice([-2, -1, 0, 0, 1]) for _ in range(3)]
        self.ints = [cp.intvar(n, n + r.randint(1, 3), name=f"x{i}") for i, n in enumerate(lows)]
        self.flag = cp.boolvar(name="b")
        self.variables = [*self.ints, self.flag]

    def term(self, depth):
        r = self.random
        if depth <= 0 or r.random() < 0.4:
            return r.choice(self.ints)
        a, b, k = self.term(depth - 1), self.term(depth - 1), r.randint(-2, 3)
        some = [a, b, self.either(depth - 1)]
        return r.choice(
            [
                *(lambda: a + b, lambda: a - b + k, lambda: k * a, lambda: -a, lambda: a * b),
                *(lambda: a // b, lambda: a % b, lambda: a // (k or 2), lambda: a % (k or 2)),
                *(lambda: 3 // a, lambda: abs(a), lambda: a ** r.randint(0, 3)),
                *(lambda: cp.min(some), lambda: cp.max(some), lambda: cp.Element(some, b)),
                lambda: cp.cpm_array([3, -1, 2])[a],
                lambda: cp.cpm_array([some, [k, 0, 1]])[a, b],
                *(lambda: cp.Count(some, self.either(0)), lambda: cp.Among(some, [k, 1])),
                *(lambda: cp.NValue(some), lambda: cp.NValueExcept(some, k)),
                lambda: a + self.condition(depth - 1),
                lambda: a * (self.term(0) > k),
            ]
        )()

    def either(self, depth):
        return self.random.randint(0, 2) if self.random.random() < 0.3 else self.term(depth)

    def condition(self, depth):
        r = self.random
        if depth > 0 and r.random() < 0.35:
            p, q = self.condition(depth - 1), self.condition(depth - 1)
            logic = [~p, p | q, p & q, p.implies(q), p == q, p != q, p ^ q]
            return r.choice([*logic, cp.Xor([p, q, self.flag]), cp.IfThenElse(self.flag, p, q)])
        a, b = self.term(depth), self.either(depth)
        if r.random() < 0.4:
            return r.choice([a == b, a != b, a < b, a <= b, a > b, a >= b, self.flag, ~self.flag])
        terms = [self.term(depth - 1) for _ in range(3)] if r.random() < 0.5 else self.ints
        one, two = ([self.either(depth - 1) for _ in range(3)] for _ in range(2))
        rows = [[r.randint(-1, 2) for _ in terms] for _ in range(8)]
        on, sizes = [self.flag, ~self.flag, terms[0] > 0], [r.randint(0, 2) for _ in terms]
        arcs = [(s, v, r.randint(1, 2)) for s in (1, 2) for v in r.sample(range(-1, 3), 3)]
        paths = [("r", 0, "a"), ("r", 1, "b"), ("a", 1, "t"), ("b", 0, "t"), ("b", 2, "t")]
        orders = cp.Increasing, cp.IncreasingStrict, cp.Decreasing, cp.DecreasingStrict
        return r.choice(
            [
                *(lambda: cp.AllDifferent([a, *one[:2]]), lambda: cp.AllDifferent(terms)),
                *(lambda: cp.AllDifferentExcept0(terms), lambda: cp.AllEqual(a, b)),
                lambda: cp.AllDifferentExceptN([a, *one], [1, 2]),
                lambda: cp.AllEqualExceptN(terms, 0),
                *(lambda: cp.Circuit(terms), lambda: cp.Circuit(terms[:2])),
                lambda: cp.Inverse(terms[:2], one[:2]),
                *(lambda: cp.Table(terms, rows), lambda: cp.NegativeTable(terms, rows)),
                lambda: cp.ShortTable(terms, [["*", 1, "*"], *rows]),
                *(lambda: cp.Regular(terms, arcs, 1, [2]), lambda: cp.MDD(terms[:2], paths)),
                lambda: cp.InDomain(a, sizes),
                lambda: cp.NoOverlap(terms, r.choice([one, sizes, [1, 1, 2]])),
                lambda: cp.NoOverlap(terms[:2], sizes[:2], two[:2]),
                lambda: cp.NoOverlapOptional(terms, r.choice([one, sizes]), None, on),
                lambda: cp.Cumulative(terms, r.choice([one, sizes]), None, two, self.either(0)),
                lambda: cp.CumulativeOptional(terms, sizes, None, two, self.either(0), on),
                lambda: cp.Reservoir(terms, rows[0], -1, 2),
                lambda: cp.ReservoirOptional(terms, rows[0], -1, 2, on),
                lambda: cp.Precedence(terms, [1, 0, 2]),
                lambda: cp.GlobalCardinalityCount(terms, sizes[:2], one[:2], r.random() < 0.5),
                lambda: r.choice(orders)(terms),
                lambda: r.choice([cp.LexLess, cp.LexLessEq])(terms, one),
                lambda: r.choice([cp.LexChainLess, cp.LexChainLessEq])([terms, one, two]),
            ]
        )()

    def model(self, has_objective):
        rules = [self.condition(2) for _ in range(self.random.randint(1, 2))]
        model = cp.Model(rules, cp.sum(self.variables) > -99)
        if has_objective:
            model.objective(self.term(2), minimize=self.random.random() < 0.5)
        return model, rules

    def brute_force(self, model, rules, names):
        """The cost of each solution, and all the other assignments."""
        variables = sorted(self.variables, key=lambda each: names.index(each.name))
        costs, others = {}, []
        for values in itertools.product(*(range(x.lb, x.ub + 1) for x in variables)):
            for variable, value in zip(variables, values, strict=True):
                variable._value = value
            try:
                if all(map(argval, rules)):
                    costs[values] = model.objective_value()
                    continue
            except IncompleteFunctionError:
                pass
            others.append(values)
        return costs, others


def random_case(seed, has_objective=False):
    maker = Maker(seed)
    model, rules = maker.model(has_objective)
    [entry] = read(model)
    assert entry.puzzle, entry.error
    return entry.puzzle, *maker.brute_force(model, rules, entry.puzzle.names)


def test_the_check_and_the_model_have_the_solutions_of_a_brute_force():
    for seed in range(SEEDS or 200):
        problem, costs, others = random_case(seed)
        assert all(map(problem.check, costs)), seed
        assert not any(map(problem.check, others)), seed
        outcome = outcome_of("sat", problem, Find(None))
        assert (outcome.complete, sorted(outcome.solutions)) == (True, sorted(costs)), seed


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["backtrack", "cpsat", "sat", "mip"])
def test_each_backend_has_the_solutions_and_the_optimum_of_a_brute_force(solver):
    for seed in range(1000, 1000 + (SEEDS or 20)):
        problem, costs, _ = random_case(seed)
        if solver != "mip" or len(costs) < 20:
            assert sorted(outcome_of(solver, problem, Find(None)).solutions) == sorted(costs), seed
        problem, costs, others = random_case(seed, has_objective=True)
        assert not any(map(problem.check, others)), seed
        assert {each: problem.cost(each) for each in costs} == costs, seed
        best = (max if problem.maximises else min)(costs.values(), default=None)
        outcome = outcome_of(solver, problem, Optimise())
        assert outcome.complete, seed
        assert [costs[each] for each in outcome.solutions[:1]] == [best] * bool(costs), seed


def test_the_stored_form_is_plain_data_that_gives_the_same_problem():
    for seed in range(40):
        problem = read(Maker(seed).model(has_objective=seed % 2)[0])[0].puzzle
        again = restore(json.loads(json.dumps(problem.to_dict())))
        assert (again, again.full_model()) == (problem, problem.full_model())


def test_a_fault_in_the_translation_is_caught(monkeypatch):
    x = cp.intvar(0, 3, shape=2, name="x")
    monkeypatch.setattr(Flattener, "_divided", lambda self, x, y: (x, x))
    [answer] = count(cp.Model(x[0] // 2 == 1, x[1] == 0))
    assert answer.verdict == "unknown"
    assert "x[0]=1 x[1]=0 is not a solution: it breaks constraint 1" in answer.message


def test_solutions_have_the_users_names_and_idle_variables_count():
    x, idle = cp.intvar(1, 2, shape=11, name="x"), cp.intvar(0, 4, name="idle time")
    model = cp.Model([x[i] == 1 + i % 2 for i in reversed(range(11))], 0 * idle == 0)
    [answer] = count(model)
    problem, solution = answer.entry.puzzle, min(answer.solutions)
    assert answer.count == 5
    assert problem.format(solution).endswith("x[9]=2 x[10]=1 idle time=0")
    assert problem.parse(problem.format(solution)) == solution
    assert problem.named(solution)["x[3]"] == 2
    assert idle.value() is None


def test_unnamed_variables_give_one_identity():
    one, other = (read(cp.Model(cp.AllDifferent(cp.intvar(1, 3, 3))))[0].puzzle for _ in range(2))
    assert one.to_dict() == other.to_dict()


def test_a_list_may_have_parameters():
    x = cp.intvar(1, 3, name="x")
    answers = verify([(cp.Model(x > n), {"n": n}) for n in (1, 2, 3)])
    assert [(a.entry.parameters["n"], a.verdict) for a in answers] == list(
        enumerate(["multiple", "unique", "none"], 1)
    )


@pytest.mark.slow
def test_wide_domains_cost_nothing():
    x, y = (cp.intvar(0, 10**9, name=name) for name in "xy")
    model = cp.Model(x + 3 * y == 10**9, cp.NValue([x, y]) == 2, x % 1000 == 1, maximize=y)
    [answer] = solve(model, solvers="cpsat")
    assert (answer.verdict, answer.cost) == ("optimal", 333333333)


class Even(cp.expressions.globalconstraints.GlobalConstraint):
    def __init__(self, x, adds_a_variable=False):
        super().__init__("alldifferent", (x,))  # a name that is not its meaning
        self.adds_a_variable = adds_a_variable

    def decompose(self):
        [x] = self.args
        return [x == 2 * cp.intvar(0, 9) if self.adds_a_variable else x % 2 == 0], []


def test_a_users_own_global_stands_for_its_decomposition():
    assert count(cp.Model(~Even(cp.intvar(1, 5))))[0].count == 3


X = cp.intvar(0, 10**9, name="x")


@pytest.mark.parametrize(
    ("constraint", "cause"),
    [
        (Even(X, adds_a_variable=True), "Even (alldifferent) cannot be modelled"),
        (cp.DirectConstraint("AddAutomaton", ([X],)), "DirectConstraint (AddAutomaton)"),
        (X <= 2.5, "2.5 is not a whole number"),
        (cp.intvar(0, 3, name="x") < X, "two variables with different bounds are named x"),
        (X * X * X > 5, "constraint 1: a product can go beyond"),
        (cp.intvar(0, 2**70, name="big") > 1, "big has values beyond"),
        ([X > 1, None], "None was added as a constraint"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_modelled_is_refused_by_name(constraint, cause):
    [entry] = read(cp.Model(constraint))
    assert entry.puzzle is None
    assert cause in entry.error
