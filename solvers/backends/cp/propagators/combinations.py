"""Variables that differ, and whose values together are one of a list of sets."""

from ..bits import is_single, part
from ..memory import COUNT, WORK, Engine, Numbers
from ..store import narrow, numbers_of, require, scope_of


def propagate_combinations(engine: Engine, rule: Numbers) -> None:
    start, size = numbers_of(rule)[0], numbers_of(rule)[1]
    support = part(engine.scratch, 0, rule[COUNT] + 1)
    clear_support(support, rule[COUNT])
    add_support(engine, scope_of(rule), rule[COUNT], -1, start, start + size, support)
    keep_support(engine, scope_of(rule), rule[COUNT], support)


def clear_support(support: Numbers, size: int) -> None:
    """It has each variable's values in some set that fits, and then the values in all of those."""
    for place in range(size):
        support[place] = 0
    support[size] = -1


def add_support(
    engine: Engine,
    variables: Numbers,
    size: int,
    values: int,
    start: int,
    end: int,
    support: Numbers,
) -> None:
    """Try the sets that stand from `start` to `end` in the shared data, and lie within `values`."""
    engine.state[WORK] -= end - start
    for entry in range(start, end):
        combination = engine.shared[entry]
        if combination & ~values:
            continue
        forced = covered = 0
        for place in range(size):
            left = engine.domains[variables[place]] & combination
            if is_single(left):
                if left & ~forced == 0:
                    covered = 0
                    break
                forced |= left
            covered |= left
        if covered == combination:
            support[size] &= combination
            for place in range(size):
                left = engine.domains[variables[place]] & combination
                support[place] |= left if is_single(left) else left & ~forced


def keep_support(engine: Engine, variables: Numbers, size: int, support: Numbers) -> None:
    unplaced = support[size]
    for place in range(size):
        narrow(engine, variables[place], support[place])
        unplaced &= ~support[place] if is_single(support[place]) else -1
    if support[0]:
        require(engine, variables, size, unplaced)
