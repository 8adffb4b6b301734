"""Depth-first search: a variable takes a value, and after that has been explored, loses it."""

from .bits import count, is_single, lowest
from .memory import (
    ALL_DIFFERENT,
    BRANCHING,
    BUMP,
    BY_WEIGHT,
    CHOICE,
    CONFLICTS,
    COUNT,
    DECISIONS,
    EXHAUSTED,
    FAILED,
    GOAL,
    HEAD,
    IN_ORDER,
    IS_FREE,
    KIND,
    LAST,
    LENGTH,
    NEXT_RESTART,
    NODES,
    OWN_END,
    PAUSED,
    PENDING,
    RESTARTS,
    RULES_END,
    RUNNING,
    SOLUTIONS,
    SOLVED,
    TOP,
    TRAIL_FULL,
    TRAIL_LIMIT,
    TUNE,
    VARIABLES,
    WORK,
    Engine,
    Numbers,
)
from .propagation import propagate
from .store import bounds, narrow, next_rule, record, rule_at, schedule, scope_of, tighten, unpack


def search(memory: Numbers, work: int, most_conflicts: int, most_solutions: int) -> int:
    """Carry on until the work is done or a counter reaches its limit. Returns why it stopped."""
    engine = unpack(memory)
    state = engine.state
    state[WORK] = work
    while state[TOP] <= state[TRAIL_LIMIT]:
        if state[WORK] <= 0 or not propagate(engine):
            return PAUSED
        state[WORK] -= 8 + (state[VARIABLES] >> 2)
        if state[FAILED] == 1:
            if state[CONFLICTS] >= most_conflicts and state[CHOICE] >= 0:
                return PAUSED
            _blame(engine)
        if state[FAILED]:
            if state[CHOICE] < 0:
                return EXHAUSTED
            variable, value = _backtrack(engine)
            is_first = False
            if (
                state[IS_FREE]
                and state[TUNE + 3]
                and state[CONFLICTS] >= state[NEXT_RESTART] + state[TUNE + 3]
                and state[CHOICE] >= 0
            ):
                state[RESTARTS] += 1
                state[TUNE + 3] = state[TUNE + 3] * state[TUNE + 13] // 100
                state[NEXT_RESTART] = state[CONFLICTS]
                while state[CHOICE] >= 0:
                    _backtrack(engine)
                state[NODES] += 1
                continue
        else:
            variable, value = _choose(engine)
            if variable < 0:
                _accept(engine)
                if state[SOLUTIONS] >= most_solutions:
                    return SOLVED
                continue
            record(engine, ~variable, state[CHOICE], value)
            state[CHOICE], is_first = state[TOP] - 3, True
        _branch(engine, variable, value, is_first)
    return TRAIL_FULL


def _branch(engine: Engine, variable: int, value: int, is_first: bool) -> None:
    """Take a choice's first or second branch. A wide variable is split just above the value."""
    engine.state[NODES] += 1
    engine.state[LAST] = variable
    engine.state[RUNNING], engine.state[OWN_END] = -1, 0
    if engine.domains[variable]:
        narrow(engine, variable, 1 << value if is_first else ~(1 << value))
    else:
        low, high = bounds(engine, variable)
        is_upper = is_first == (engine.descending[variable] != 0)
        tighten(engine, variable, value + 1 if is_upper else low, high if is_upper else value)


def _backtrack(engine: Engine) -> tuple[int, int]:
    """Undo the last choice, and return its variable and value."""
    state, trail, choice = engine.state, engine.trail, engine.state[CHOICE]
    while state[PENDING]:
        next_rule(engine)
    top = state[TOP] - 3
    while top > choice:
        if trail[top] >= 0:
            engine.domains[trail[top]] = trail[top + 1]
        top -= 3
    state[TOP], state[HEAD], state[CHOICE], state[FAILED] = choice, choice, trail[choice + 1], 0
    if state[GOAL] >= 0:
        schedule(engine, state[GOAL])  # its bound may be tighter than when it last ran here
    return ~trail[choice], trail[choice + 2]


def _accept(engine: Engine) -> None:
    """Count the solution that the fixed variables make, and leave it as if it were a conflict."""
    state = engine.state
    is_new = state[SOLUTIONS] == 0 or state[GOAL] >= 0
    for variable in range(state[VARIABLES]):
        value = bounds(engine, variable)[0]
        is_new = is_new or (variable < state[DECISIONS] and value != engine.solution[variable])
        engine.solution[variable] = value
    state[SOLUTIONS] += is_new
    state[FAILED] = 2
    # Other values of the auxiliary variables would only repeat it.
    while (
        not state[IS_FREE]
        and state[CHOICE] >= 0
        and ~engine.trail[state[CHOICE]] >= state[DECISIONS]
    ):
        state[CHOICE] = engine.trail[state[CHOICE] + 1]


def _blame(engine: Engine) -> None:
    state, weights = engine.state, engine.weights
    state[CONFLICTS] += 1
    bump = state[BUMP]
    if state[LAST] >= 0:
        weights[state[LAST]] += bump * state[TUNE] >> 4
    if state[RUNNING] >= 0:
        rule = rule_at(engine.rules, state[RUNNING])
        scope = scope_of(rule)
        for place in range(rule[COUNT]):
            weights[scope[place]] += (bump * state[TUNE + 1] >> 4) // rule[COUNT]
    if state[TUNE + 14] and state[CHOICE] >= 0:
        top = state[CHOICE] + 3
        n = (state[TOP] - top) // 3
        while top < state[TOP]:
            if 0 <= engine.trail[top] < state[VARIABLES] and is_single(engine.trail[top + 2]):
                weights[engine.trail[top]] += (bump * state[TUNE + 14] >> 4) // (
                    n if state[TUNE + 15] else 16
                )
            top += 3
    state[BUMP] += bump // state[TUNE + 2]
    if state[BUMP] > 1 << 36:
        state[BUMP] >>= 16
        for variable in range(state[VARIABLES]):
            weights[variable] = (weights[variable] >> 16) + 1


def _choose(engine: Engine) -> tuple[int, int]:
    """The variable and the value to branch on; or -1, if every variable is fixed."""
    state, domains = engine.state, engine.domains
    best, best_weight, best_size = -1, 0, 1
    for variable in range(state[VARIABLES]):
        if variable == state[DECISIONS] and best >= 0 and not (state[IS_FREE] and state[TUNE + 5]):
            break
        size = count(domains[variable])
        if size == 0:
            low, high = bounds(engine, variable)
            size = min(high - low + 1, 1024)
        if size > 1:
            weight = engine.weights[variable] if state[BRANCHING] == BY_WEIGHT else 1
            size = 1 if state[BRANCHING] == IN_ORDER else size * 4 - state[TUNE + 16]
            if weight * best_size > best_weight * size:
                best, best_weight, best_size = variable, weight, size
    if best < 0:
        return best, 0
    low, high = bounds(engine, best)
    if domains[best] == 0:
        return best, (low + high) >> 1
    if state[TUNE + 4] and best_size > 8 - state[TUNE + 16]:
        start, value, found = 0, 0, -1
        best_weight, best_size = best_weight * 16, best_size * state[TUNE + 4]
        while start < state[RULES_END] and engine.rules[start + KIND] == ALL_DIFFERENT:
            rule = rule_at(engine.rules, start)
            start += rule[LENGTH]
            scope = scope_of(rule)
            once = twice = thrice = 0
            for place in range(rule[COUNT]):
                domain = domains[scope[place]]
                thrice |= twice & domain
                twice |= once & domain
                once |= domain
            if count(once) == rule[COUNT] and twice & ~thrice:
                for place in range(rule[COUNT]):
                    both = domains[scope[place]] & twice & ~thrice
                    if both and engine.weights[scope[place]] * best_size > best_weight * (
                        8 - state[TUNE + 16]
                    ):
                        found, value = scope[place], lowest(both)
                        best_weight, best_size = engine.weights[found], 8 - state[TUNE + 16]
        if found >= 0:
            return found, value
    return best, high if engine.descending[best] else low
