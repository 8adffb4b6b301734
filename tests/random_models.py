"""Seeded random Models with every kind of constraint, and their solutions by brute force."""

from itertools import product

from puzzlebench.models import (
    AllDifferent,
    Circuit,
    Clause,
    Connected,
    Cumulative,
    Element,
    Linear,
    Literal,
    Maximum,
    Minimum,
    Model,
    NoOverlap,
    Objective,
    Product,
    Regular,
    SingleLoop,
    Table,
)

GLOBALS = [
    *(Circuit, Connected, Cumulative, Element, Maximum),
    *(Minimum, NoOverlap, Product, Regular, SingleLoop),
]
KINDS = [AllDifferent, Clause, Linear, Table, *GLOBALS]


def random_constraint(kind, random, domains):
    """It may name a variable twice, and values that are in no domain."""
    count, between = len(domains), random.randint

    def some(size):
        if size <= count and random.random() < 0.7:
            return random.sample(range(count), size)
        return random.choices(range(count), k=size)

    def literals(size):
        return [Literal(x, random.choice([*domains[x], 1]), between(0, 2) > 0) for x in some(size)]

    def switches(size):
        return [each if between(0, 4) else None for each in literals(size)]

    if kind is AllDifferent:
        return kind(random.sample(range(count), between(2, 3)))
    if kind is Clause:
        return kind(literals(between(1, 3)))
    if kind is Linear:
        terms = [(random.choice([-3, -1, 1, 2, 97, -1001]), x) for x in some(between(1, 4))]
        middle = sum(weight * random.choice(domains[x]) for weight, x in terms)
        low, high = (random.choice([None, middle, middle + step]) for step in (-2, 2))
        return kind(terms, at_least=low, at_most=high, only_if=literals(between(0, 1)))
    if kind is Table:
        scope = some(between(1, 3))
        return kind(scope, [[random.choice(domains[x]) for x in scope] for _ in range(12)])
    if kind is Circuit:
        return kind(some(between(0, 4)), between(-1, 1))
    if kind is Connected:
        size = between(0, 5)
        ends = [(between(0, size - 1), between(0, size - 1)) for _ in range(between(0, 2 * size))]
        edges = [(*pair, on) for pair, on in zip(ends, switches(len(ends)), strict=True)]
        return kind(switches(size), edges)
    if kind is SingleLoop:
        edges = [(*random.sample(range(4), 2), on) for on in literals(between(0, 6))]
        return kind(edges, random.random() < 0.5)
    if kind is Regular:
        pairs = product(range(3), range(-1, 4))
        moves = [(state, value, between(0, 2)) for state, value in pairs if between(0, 4)]
        return kind(some(between(0, 4)), moves, 0, random.sample(range(3), between(0, 3)))
    if kind is Element:
        index, result, *array = some(between(2, 5))
        return kind(index, array, result, between(-1, 1))
    if kind is Product:
        return kind(*some(3))
    if kind in (Minimum, Maximum):
        result, *variables = some(between(2, 4))
        return kind(variables, result)
    tasks = between(0, 3)
    if kind is NoOverlap:
        return kind(some(tasks), some(tasks))
    return kind(some(tasks), some(tasks), some(tasks), *some(1))


def random_model(random, kinds, objective=False, auxiliaries=0):
    choices = [(0, 1), (0, 1), (0, 1, 2), (0, 1, 2, 3), (1, 2, 3), (-1, 0, 2), (1,), (2,), (1, 3)]
    domains = random.choices(choices, k=5)
    terms = [(random.choice([-2, -1, 1, 3, 500]), random.randrange(5)) for _ in range(3)]
    goal = Objective(terms, offset=random.randint(-5, 5), maximise=random.random() < 0.5)
    constraints = [random_constraint(kind, random, domains) for kind in kinds]
    return Model(
        domains, constraints, decisions=5 - auxiliaries, objective=goal if objective else None
    )


def assignments(model):
    rules = [*model.constraints, *model.globals]
    return [each for each in product(*model.domains) if all(rule.holds(each) for rule in rules)]


def brute_force(model):
    """Its solutions; with an objective, the best ones and their cost."""
    found, cost = assignments(model), None
    if found and (goal := model.objective):
        cost = (max if goal.maximise else min)(map(goal.value, found))
        found = [each for each in found if goal.value(each) == cost]
    return {each[: model.decisions] for each in found}, cost
