"""Propagation to a fixed point: each change wakes the rules that watch it, cheapest first."""

from .bits import is_single
from .memory import (
    ALL_DIFFERENT,
    CLAUSE,
    COMBINATIONS,
    COUNT,
    FAILED,
    HEAD,
    INTERSECTIONS,
    KIND,
    LINEAR,
    LOST,
    MATCHING,
    OWN_END,
    PAIR,
    PEERED,
    PENDING,
    PROPAGATIONS,
    REGULAR,
    RUNNING,
    SETTLES,
    SUM,
    TABLE,
    TOP,
    VARIABLES,
    WORK,
    Engine,
)
from .propagators.all_different import (
    propagate_all_different,
    propagate_intersections,
    remove_from_peers,
)
from .propagators.clause import propagate_clause
from .propagators.combinations import propagate_combinations
from .propagators.connected import propagate_connected
from .propagators.linear import propagate_linear
from .propagators.matching import propagate_matching
from .propagators.regular import propagate_regular
from .propagators.sums import propagate_sum
from .propagators.table import propagate_pair, propagate_table
from .store import next_rule, rule_at, schedule


def propagate(engine: Engine) -> bool:
    """Run until a conflict or a fixed point. False means that the work ran out first."""
    state = engine.state
    while not state[FAILED]:
        if state[HEAD] < state[TOP]:
            _follow_change(engine)
        elif not state[PENDING]:
            break
        elif state[WORK] <= 0:
            return False
        else:
            state[RUNNING] = next_rule(engine)
            rule = rule_at(engine.rules, state[RUNNING])
            state[PROPAGATIONS] += 1
            state[WORK] -= 1 + rule[COUNT]
            kind = rule[KIND]
            if kind == CLAUSE:
                propagate_clause(engine, rule)
            elif kind == PAIR:
                propagate_pair(engine, rule)
            elif kind == ALL_DIFFERENT:
                propagate_all_different(engine, rule)
            elif kind == LINEAR:
                propagate_linear(engine, rule)
            elif kind == SUM:
                propagate_sum(engine, rule)
            elif kind == COMBINATIONS:
                propagate_combinations(engine, rule)
            elif kind == MATCHING:
                propagate_matching(engine, rule)
            elif kind == TABLE:
                propagate_table(engine, rule)
            elif kind == REGULAR:
                propagate_regular(engine, rule)
            elif kind == INTERSECTIONS:
                propagate_intersections(engine, rule)
            else:
                propagate_connected(engine, rule)
            state[OWN_END] = state[TOP] if rule[SETTLES] else 0
    return True


def _follow_change(engine: Engine) -> None:
    """Take the next change on the trail: wake its rules, and tell its peers if it fixed a value."""
    state, head = engine.state, engine.state[HEAD]
    variable, before, after = engine.trail[head], engine.trail[head + 1], engine.trail[head + 2]
    state[HEAD] = head + 3
    if not 0 <= variable < state[VARIABLES]:
        return
    cause = state[RUNNING] if head < state[OWN_END] else -1
    for watch in range(engine.first_watch[variable], engine.first_watch[variable + 1]):
        start, values = engine.watches[2 * watch], engine.watches[2 * watch + 1]
        if after & values == 0 and (values == 0 or before & values) and start != cause:
            engine.rules[start + LOST] |= before ^ after
            schedule(engine, start)
    if is_single(after) and variable < state[PEERED]:
        remove_from_peers(engine, variable, after)
