"""The kernel's work before a search: it completes and checks the rules, and finds who watches."""

from .bits import is_single, lowest
from .branching import FIRST_BUMP, initial_weight
from .expansion import expand_all_different, expand_clauses
from .memory import (
    ALL_DIFFERENT,
    BITS,
    BRANCHED,
    BUMP,
    CHOICE,
    CLAUSE,
    COUNT,
    IDLE,
    KIND,
    LENGTH,
    LINEAR,
    LOST,
    MATCHING,
    NEXT,
    PAIR,
    PEERED,
    PEERS,
    REGULAR,
    RULES_END,
    RUNNING,
    SETTLES,
    SUM,
    TABLE,
    TERMS,
    VARIABLES,
    WORDS,
    Engine,
    Numbers,
)
from .propagators.sums import group_terms
from .store import numbers_of, record, rule_at, schedule, scope_of, shared_by, unpack

_IDEMPOTENT = 1 << PAIR | 1 << TABLE | 1 << REGULAR | 1 << MATCHING
"""The kinds whose rules settle, unless they name a variable twice: they take it for two."""


def prepare(memory: Numbers) -> int:
    """Returns 0, or 1 if a rule names a variable that it cannot take."""
    engine = unpack(memory)
    state, first_watch = engine.state, engine.first_watch
    state[CHOICE], state[RUNNING], state[BRANCHED], state[BUMP] = -1, -1, -1, FIRST_BUMP
    expand_all_different(engine)
    if not expand_clauses(engine):
        return 1
    start = 0
    while start < state[RULES_END]:
        rule = rule_at(engine.rules, start)
        may_be_wide = numbers_of(rule)[TERMS] if rule[KIND] == LINEAR else 0
        for place in range(rule[COUNT]):
            variable = scope_of(rule)[place]
            if not 0 <= variable < state[VARIABLES]:
                return 1
            if place >= may_be_wide and not engine.domains[variable]:
                return 1
            first_watch[variable] += rule[KIND] != PEERS
            engine.weights[variable] += initial_weight(rule)
        if _all_differ(engine, rule):
            _make_peers(engine, rule)
        start += rule[LENGTH]

    # Each variable's list is filled from its end, which leaves `first_watch` at its start.
    for variable in range(state[VARIABLES]):
        first_watch[variable + 1] += first_watch[variable]
        domain = engine.domains[variable]
        if domain and is_single(domain):
            record(engine, variable, domain, domain)
    start = 0
    while start < state[RULES_END]:
        rule = rule_at(engine.rules, start)
        if rule[KIND] == SUM:
            group_terms(engine, rule)
        if rule[KIND] != PEERS:
            _watch(engine, rule, start)
        start += rule[LENGTH]
    return 0


def _watch(engine: Engine, rule: Numbers, start: int) -> None:
    rule[SETTLES] = _IDEMPOTENT >> rule[KIND] & 1
    for place in range(rule[COUNT]):
        variable = scope_of(rule)[place]
        if engine.solution[variable] == start + 1:
            rule[SETTLES] = 0
        engine.solution[variable] = start + 1  # until the search, its latest rule
        engine.first_watch[variable] -= 1
        watch = 2 * engine.first_watch[variable]
        engine.watches[watch] = start
        engine.watches[watch + 1] = numbers_of(rule)[place] if rule[KIND] == CLAUSE else 0
    rule[NEXT], rule[LOST] = IDLE, -1
    schedule(engine, start)


def _all_differ(engine: Engine, rule: Numbers) -> bool:
    if rule[KIND] != PAIR:
        return rule[KIND] == ALL_DIFFERENT or rule[KIND] == PEERS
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
