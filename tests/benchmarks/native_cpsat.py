"""Our `cpsat` against hand-written CP-SAT models: python tests/benchmarks/native_cpsat.py [ROUNDS]

Both have one worker and the same seeds, and both times include making the model. The target is at
most 1.3 times the hand-written model's CPU time.
"""

import sys
import time
from itertools import combinations, pairwise
from random import Random

from ortools.sat.python import cp_model

from puzzlebench.models import AllDifferent, Maximum, ModelBuilder, NoOverlap
from puzzlebench.solvers import Budget, Optimise, get_solver

MARKS, JOBS, MACHINES = 10, 13, 11
_random = Random(1)
SHOP = [
    [(machine, _random.randint(1, 99)) for machine in _random.sample(range(MACHINES), MACHINES)]
    for _ in range(JOBS)
]
HORIZON = sum(length for job in SHOP for _, length in job)


def our_ruler():
    builder = ModelBuilder()
    marks = [builder.constant(0), *builder.variables(MARKS - 1, range(MARKS**2 + 1))]
    gaps = {pair: builder.variable(range(1, MARKS**2 + 1)) for pair in combinations(marks, 2)}
    for (near, far), gap in gaps.items():
        builder.linear([(1, far), (-1, near), (-1, gap)], 0, 0)
    builder.add(AllDifferent(list(gaps.values())))
    builder.linear([(1, gaps[*marks[-2:]]), (-1, gaps[*marks[:2]])], at_least=1)
    builder.minimise([(1, marks[-1])])
    return builder.build(MARKS)


def native_ruler():
    cp = cp_model.CpModel()
    marks = [cp.new_int_var(0, MARKS**2 if n else 0, "") for n in range(MARKS)]
    gaps = [cp.new_int_var(1, MARKS**2, "") for _ in combinations(marks, 2)]
    for (near, far), gap in zip(combinations(marks, 2), gaps, strict=True):
        cp.add(gap == far - near)
    cp.add_all_different(gaps)
    cp.add(gaps[0] < gaps[-1])
    cp.minimize(marks[-1])
    return cp


def on_machine(machine, tasks):
    return [
        tasks[j][n] for j, job in enumerate(SHOP) for n, (m, _) in enumerate(job) if m == machine
    ]


def our_shop():
    builder = ModelBuilder()
    starts = [builder.variables(MACHINES, range(HORIZON + 1)) for _ in SHOP]
    lengths = [[builder.constant(length) for _, length in job] for job in SHOP]
    for job, times in zip(SHOP, starts, strict=True):
        for (_, length), (start, after) in zip(job, pairwise(times), strict=False):
            builder.linear([(1, after), (-1, start)], at_least=length)
    for machine in range(MACHINES):
        builder.add(NoOverlap(on_machine(machine, starts), on_machine(machine, lengths)))
    ends = [builder.total([(1, s[-1])], job[-1][1]) for job, s in zip(SHOP, starts, strict=True)]
    builder.add(Maximum(ends, makespan := builder.variable(range(HORIZON + 1))))
    builder.minimise([(1, makespan)])
    return builder.build(JOBS * MACHINES)


def native_shop():
    cp = cp_model.CpModel()
    tasks = [
        [cp.new_fixed_size_interval_var(cp.new_int_var(0, HORIZON, ""), n, "") for _, n in job]
        for job in SHOP
    ]
    for job in tasks:
        for task, after in pairwise(job):
            cp.add(after.start_expr() >= task.end_expr())
    for machine in range(MACHINES):
        cp.add_no_overlap(on_machine(machine, tasks))
    makespan = cp.new_int_var(0, HORIZON, "")
    cp.add_max_equality(makespan, [job[-1].end_expr() for job in tasks])
    cp.minimize(makespan)
    return cp


def through_us(make, seed):
    with get_solver("cpsat").build(make()) as built:
        outcome = built.run(Optimise(), Budget(seed=seed))
    assert outcome.complete
    return outcome.cost


def by_hand(make, seed):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.random_seed = 1, seed
    assert solver.solve(make()) == cp_model.OPTIMAL
    return round(solver.objective_value)


def main(rounds=6):
    get_solver("cpsat").load()
    for name, *makers in (
        ("Golomb ruler", our_ruler, native_ruler),
        ("job shop", our_shop, native_shop),
    ):
        seconds, costs = [0.0, 0.0], set()
        for seed in range(rounds):
            for side, solve in enumerate([through_us, by_hand]):
                start = time.process_time()
                costs.add(solve(makers[side], seed))
                seconds[side] += (time.process_time() - start) / rounds
        [cost] = costs
        ours, theirs = seconds
        print(f"{name}: optimum {cost}; {ours:.2f} s against {theirs:.2f} s: {ours / theirs:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
