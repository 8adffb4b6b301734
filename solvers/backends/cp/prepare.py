"""The kernel's work before a search: it checks the rules, and finds who differs and who watches."""

from .bits import is_single, lowest
from .memory import (
    ALL_DIFFERENT,
    BITS,
    CLAUSE,
    COUNT,
    IDLE,
    INTERSECTIONS,
    KIND,
    LENGTH,
    LINEAR,
    NEXT,
    PAIR,
    PEERED,
    RULES_END,
    SUM,
    TERMS,
    TUNE,
    VARIABLES,
    WORDS,
    Engine,
    Numbers,
)
from .propagators.sums import group_terms
from .store import numbers_of, record, rule_at, schedule, scope_of, shared_by, unpack


def prepare(memory: Numbers, is_strong: int) -> int:
    """Returns 0, or 1 if a rule names a variable that it cannot take."""
    engine = unpack(memory)
    size, first_watch = engine.state[VARIABLES], engine.first_watch
    start = 0
    while start < engine.state[RULES_END]:
        rule = rule_at(engine.rules, start)
        scope = scope_of(rule)
        may_be_wide = numbers_of(rule)[TERMS] if rule[KIND] == LINEAR else 0
        for place in range(rule[COUNT]):
            variable = scope[place]
            if not 0 <= variable < size or (place >= may_be_wide and not engine.domains[variable]):
                return 1
            first_watch[variable] += 1
        if rule[KIND] == ALL_DIFFERENT or (rule[KIND] == PAIR and _never_equal(engine, rule)):
            _make_peers(engine, rule)
        start += rule[LENGTH]

    # Each variable's list is filled from its end, which leaves `first_watch` at its start.
    for variable in range(size):
        first_watch[variable + 1] += first_watch[variable]
        engine.weights[variable] = 1
        domain = engine.domains[variable]
        if domain and is_single(domain):
            record(engine, variable, domain, domain)
    start = 0
    while start < engine.state[RULES_END]:
        rule = rule_at(engine.rules, start)
        if rule[KIND] == SUM:
            group_terms(engine, rule)
        # Forward checking needs no rule to run, and is all that two variables can use.
        is_needed = rule[KIND] != ALL_DIFFERENT or (is_strong and rule[COUNT] > 2)
        for place in range(rule[COUNT]):
            variable = scope_of(rule)[place]
            first_watch[variable] -= 1
            watch = 2 * first_watch[variable]
            engine.watches[watch] = start
            engine.watches[watch + 1] = numbers_of(rule)[place] if rule[KIND] == CLAUSE else 0
            if rule[KIND] != INTERSECTIONS:
                engine.weights[variable] += engine.state[
                    TUNE
                    + (10 if rule[KIND] == ALL_DIFFERENT else 11 if rule[KIND] == CLAUSE else 12)
                ] // max(rule[COUNT], 2)
        if is_needed:
            rule[NEXT] = IDLE
            schedule(engine, start)
        start += rule[LENGTH]
    return 0


def _never_equal(engine: Engine, rule: Numbers) -> bool:
    partners, values = shared_by(engine, rule), engine.domains[scope_of(rule)[0]]
    while values:
        if partners[lowest(values)] & values & -values:
            return False
        values &= values - 1
    return True


def _make_peers(engine: Engine, rule: Numbers) -> None:
    scope, words = scope_of(rule), engine.state[WORDS]
    for first in range(rule[COUNT]):
        for second in range(rule[COUNT]):
            one, other = scope[first], scope[second]
            if one != other and max(one, other) < engine.state[PEERED]:
                engine.peers[one * words + other // BITS] |= 1 << other % BITS
