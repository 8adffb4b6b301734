"""Chooses what to branch on: by default, what has had most recent conflicts for its size.

That is the value of a variable, or the place of a value in a house: an all-different with just
enough values.
"""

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
    HOUSES,
    HOUSES_END,
    IN_ORDER,
    INTERSECTIONS,
    KIND,
    LENGTH,
    MATCHING,
    PEERED,
    PEERS,
    RUNNING,
    TOP,
    VARIABLES,
    WIDTH,
    Engine,
    Numbers,
)
from .store import bounds, numbers_of, rule_at, scope_of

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
        _blame_value(engine, state[BRANCHED], bump >> 1)
    if state[RUNNING] >= 0:
        rule = rule_at(engine.rules, state[RUNNING])
        for place in range(rule[COUNT]):
            weights[scope_of(rule)[place]] += 2 * bump // rule[COUNT]
    entry = state[CHOICE] + 3
    while state[CHOICE] >= 0 and entry < state[TOP]:
        variable = engine.trail[entry]
        if 0 <= variable < state[VARIABLES] and is_single(engine.trail[entry + 2]):
            weights[variable] += 3 * bump >> 4
            _blame_value(engine, variable, bump >> 1)
        entry += 3
    state[BUMP] += bump // _GROWTH
    if bump > _MOST_BUMP:
        _scale_down(engine)


def _scale_down(engine: Engine) -> None:
    state, start = engine.state, engine.state[HOUSES]
    state[BUMP] >>= 16
    for variable in range(state[VARIABLES]):
        engine.weights[variable] = (engine.weights[variable] >> 16) + 1
    while start < state[HOUSES_END]:
        rule = rule_at(engine.rules, start)
        for value in range(state[WIDTH]):
            numbers_of(rule)[value] >>= 16
        start += rule[LENGTH]


def _blame_value(engine: Engine, variable: int, bump: int) -> None:
    """If the variable is fixed, add weight to its value in each of its all-differents."""
    if variable < engine.state[PEERED] and count(engine.domains[variable]) == 1:
        for watch in range(engine.first_watch[variable], engine.first_watch[variable + 1]):
            rule = rule_at(engine.rules, engine.watches[2 * watch])
            if rule[KIND] == ALL_DIFFERENT:
                numbers_of(rule)[lowest(engine.domains[variable])] += bump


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
        variable, value = _best_value_in_a_house(engine, best_weight // best_size)
        if variable >= 0:
            return variable, value
    low, high = bounds(engine, best)
    if domains[best] == 0:
        return best, (low + high) >> 1
    return best, high if engine.descending[best] else low


def _best_value_in_a_house(engine: Engine, to_beat: int) -> tuple[int, int]:
    """A place for the value of a house with most weight for its places; or -1 if none beats that.

    A value with just two places may instead count the weight of one of them.
    """
    best, best_value, start = -1, 0, engine.state[HOUSES]
    while start < engine.state[HOUSES_END]:
        rule = rule_at(engine.rules, start)
        scope, weights = scope_of(rule), numbers_of(rule)
        start += rule[LENGTH]
        once = twice = thrice = 0
        for place in range(rule[COUNT]):
            domain = engine.domains[scope[place]]
            thrice |= twice & domain
            twice |= once & domain
            once |= domain
        if count(once) != rule[COUNT]:
            continue
        for place in range(rule[COUNT] if twice & ~thrice else 0):
            variable = scope[place]
            values = engine.domains[variable] & twice & ~thrice
            score = engine.weights[variable] >> 1
            if score > to_beat and values and variable < engine.state[DECISIONS]:
                best, best_value, to_beat = variable, lowest(values), score
        while twice:
            value = lowest(twice)
            twice &= twice - 1
            if weights[value] > 2 * to_beat:
                variable, places = _weightiest_place(engine, rule, value)
                if weights[value] > places * to_beat and variable < engine.state[DECISIONS]:
                    best, best_value, to_beat = variable, value, weights[value] // places
    return best, best_value


def _weightiest_place(engine: Engine, rule: Numbers, value: int) -> tuple[int, int]:
    """The weightiest of a rule's variables that may take the value, and how many may."""
    best, most, places = -1, -1, 0
    for place in range(rule[COUNT]):
        variable = scope_of(rule)[place]
        if engine.domains[variable] >> value & 1:
            places += 1
            if engine.weights[variable] > most:
                best, most = variable, engine.weights[variable]
    return best, places
