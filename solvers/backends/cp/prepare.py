"""The kernel's work before a search: it completes and checks the rules, and finds who watches.

It writes the rules of all-differents and clauses itself, as they come in great numbers.
`distinct` has the number of all-differents, their sizes, and then their variables. `clauses` is a
series of arrays. Each has its numbers of rows and of literals in a row, the length of its pattern,
that pattern (each clause as its size and its picks), and its literals as (variable, value, equal).
"""

from .bits import is_single, lowest, part
from .branching import FIRST_BUMP, initial_weight
from .memory import (
    ALL_DIFFERENT,
    BITS,
    BRANCHED,
    BUMP,
    CHOICE,
    CLAUSE,
    CLAUSES_END,
    COUNT,
    FEWEST,
    HEADER,
    HOUSES,
    HOUSES_END,
    IDLE,
    INTERSECTIONS,
    KIND,
    LENGTH,
    LINEAR,
    LOST,
    MATCHES,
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
    WIDTH,
    WORDS,
    Engine,
    Numbers,
)
from .propagators.sums import group_terms
from .store import numbers_of, record, rule_at, schedule, scope_of, shared_by, unpack

_OF_ALL_DIFFERENT = (
    1 << ALL_DIFFERENT | 1 << INTERSECTIONS | 1 << MATCHING | 1 << PEERS | 1 << CLAUSE
)
"""The kinds of rule that an all-different may become."""
_IDEMPOTENT = 1 << PAIR | 1 << TABLE | 1 << REGULAR | 1 << MATCHING
"""The kinds whose rules settle, unless they name a variable twice: they take it for two."""


def prepare(memory: Numbers) -> int:
    """Returns 0, or 1 if a rule names a variable that it cannot take."""
    engine = unpack(memory)
    state, first_watch = engine.state, engine.first_watch
    state[CHOICE], state[RUNNING], state[BRANCHED], state[BUMP] = -1, -1, -1, FIRST_BUMP
    _add_all_different(engine)
    if not _add_clauses(engine):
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


def _add_all_different(engine: Engine) -> None:
    """Add the rules of each kind together. An ALL_DIFFERENT has a weight for each value."""
    state, distinct = engine.state, engine.distinct
    for kind in range(PEERS + 1):
        if not _OF_ALL_DIFFERENT >> kind & 1:
            continue
        first, start = state[RULES_END], 1 + distinct[0]
        for number in range(distinct[0]):
            size = distinct[1 + number]
            if _has_rule(engine, kind, size):
                count = 0 if kind == CLAUSE else size
                rule = _new_rule(engine, kind, count, state[WIDTH] if kind == ALL_DIFFERENT else 0)
                for place in range(count):
                    scope_of(rule)[place] = distinct[start + place]
            start += size
        if kind == ALL_DIFFERENT:
            state[HOUSES], state[HOUSES_END] = first, state[RULES_END]


def _has_rule(engine: Engine, kind: int, size: int) -> bool:
    """Whether an all-different of this size gets a rule of this kind."""
    if kind == PEERS:
        return size < engine.state[FEWEST]
    if kind == CLAUSE:
        return size > BITS  # it has too few values, which the empty clause says
    if (kind == INTERSECTIONS and size <= 3) or (kind == MATCHING and not engine.state[MATCHES]):
        return False
    return engine.state[FEWEST] <= size <= BITS


def _add_clauses(engine: Engine) -> bool:
    """False if a literal names a variable that does not exist."""
    clauses, start = engine.clauses, 0
    while start < engine.state[CLAUSES_END]:
        rows, width, length = clauses[start], clauses[start + 1], clauses[start + 2]
        pattern, start = part(clauses, start + 3, length), start + 3 + length
        for _ in range(rows):
            row, start = part(clauses, start, 3 * width), start + 3 * width
            for place in range(width):
                if not 0 <= row[3 * place] < engine.state[VARIABLES]:
                    return False
            at = 0
            while at < length:
                _add_clause(engine, row, part(pattern, at + 1, pattern[at]), pattern[at])
                at += 1 + pattern[at]
    return True


def _add_clause(engine: Engine, row: Numbers, picks: Numbers, size: int) -> None:
    """The literals of one variable make one mask. The scratch space has its place, plus 1."""
    places, count = engine.scratch, 0
    for number in range(size):
        variable = row[3 * abs(picks[number]) - 3]
        if places[variable] == 0:
            places[variable] = count = count + 1
    rule = _new_rule(engine, CLAUSE, count, count)
    for number in range(size):
        at = 3 * abs(picks[number]) - 3
        variable, value, equal = row[at], row[at + 1], row[at + 2] != 0
        bit, place = 1 << value if 0 <= value < BITS else 0, places[variable] - 1
        scope_of(rule)[place] = variable
        numbers_of(rule)[place] |= bit if equal == (picks[number] > 0) else ~bit
    for place in range(count):
        places[scope_of(rule)[place]] = 0


def _new_rule(engine: Engine, kind: int, count: int, numbers: int) -> Numbers:
    start, length = engine.state[RULES_END], HEADER + count + numbers
    engine.state[RULES_END] += length
    engine.rules[start + KIND], engine.rules[start + COUNT] = kind, count
    engine.rules[start + LENGTH] = length
    return rule_at(engine.rules, start)
