"""Chooses what to branch on: by default, the variable with most recent conflicts for its size."""

from .bits import count, is_single, lowest
from .memory import (
    ALL_DIFFERENT,
    BRANCHED,
    BRANCHING,
    BUMP,
    BY_WEIGHT,
    CHOICE,
    CLAUSE,
    COUNT,
    DECISIONS,
    GOAL,
    IN_ORDER,
    INTERSECTIONS,
    KIND,
    LENGTH,
    MATCHING,
    PEERS,
    RULES_END,
    RUNNING,
    TOP,
    VARIABLES,
    Engine,
    Numbers,
)
from .store import bounds, rule_at, scope_of

FIRST_BUMP = 1024
"""What the first conflict adds to a weight. Each later one adds more, so that old ones fade."""
_GROWTH, _MOST_BUMP = 150, 1 << 30


def initial_weight(rule: Numbers) -> int:
    """What a rule adds to each of its variables before there are any conflicts."""
    if rule[KIND] == INTERSECTIONS or rule[KIND] == MATCHING:
        return 0  # its ALL_DIFFERENT has counted
    is_weak = rule[KIND] == CLAUSE or rule[KIND] == ALL_DIFFERENT or rule[KIND] == PEERS
    return (FIRST_BUMP >> 2 if is_weak else FIRST_BUMP) // max(rule[COUNT], 2)


def blame(engine: Engine) -> None:
    """Add weight to the last branch's variable, those that it fixed, and those of the last rule."""
    state, weights, bump = engine.state, engine.weights, engine.state[BUMP]
    if state[BRANCHED] >= 0:
        weights[state[BRANCHED]] += bump
    if state[RUNNING] >= 0:
        rule = rule_at(engine.rules, state[RUNNING])
        for place in range(rule[COUNT]):
            weights[scope_of(rule)[place]] += 2 * bump // rule[COUNT]
    entry = state[CHOICE] + 3
    while state[CHOICE] >= 0 and entry < state[TOP]:
        variable = engine.trail[entry]
        if 0 <= variable < state[VARIABLES] and is_single(engine.trail[entry + 2]):
            weights[variable] += 3 * bump >> 4
        entry += 3
    state[BUMP] += bump // _GROWTH
    if bump > _MOST_BUMP:
        state[BUMP] >>= 16
        for variable in range(state[VARIABLES]):
            weights[variable] = (weights[variable] >> 16) + 1


def choose(engine: Engine) -> tuple[int, int]:
    """A variable and its first value (for a wide one, its middle); or -1 if all are fixed."""
    state, domains = engine.state, engine.domains
    best, best_weight, best_size = -1, 0, 1
    for variable in range(state[VARIABLES]):
        # Decisions come first, so that no solution is met twice. An objective sees to that anyway.
        if variable == state[DECISIONS] and best >= 0 and state[GOAL] < 0:
            break
        size = count(domains[variable])
        if size == 0:
            low, high = bounds(engine, variable)
            size = min(high - low + 1, 1024)
        if size > 1:
            weight = engine.weights[variable] if state[BRANCHING] == BY_WEIGHT else 1
            size = 1 if state[BRANCHING] == IN_ORDER else size
            if weight * best_size > best_weight * size or best < 0:
                best, best_weight, best_size = variable, weight, size
    if best < 0:
        return best, 0
    if state[BRANCHING] == BY_WEIGHT and best_size > 2:
        # Its weight for two choices must be a quarter more than that of the best variable.
        variable, value = _value_with_two_places(engine, 5 * best_weight // (2 * best_size))
        if variable >= 0:
            return variable, value
    low, high = bounds(engine, best)
    if domains[best] == 0:
        return best, (low + high) >> 1
    return best, high if engine.descending[best] else low


def _value_with_two_places(engine: Engine, to_beat: int) -> tuple[int, int]:
    """The weightiest decision that is one of just two places for a value in a house, or -1."""
    best, value, start = -1, 0, 0
    while start < engine.state[RULES_END] and engine.rules[start + KIND] == ALL_DIFFERENT:
        rule = rule_at(engine.rules, start)
        scope = scope_of(rule)
        start += rule[LENGTH]
        once = twice = thrice = 0
        for place in range(rule[COUNT]):
            domain = engine.domains[scope[place]]
            thrice |= twice & domain
            twice |= once & domain
            once |= domain
        for place in range(rule[COUNT] if count(once) == rule[COUNT] else 0):
            variable = scope[place]
            values = engine.domains[variable] & twice & ~thrice
            if values and engine.weights[variable] > to_beat and variable < engine.state[DECISIONS]:
                best, value, to_beat = variable, lowest(values), engine.weights[variable]
    return best, value
