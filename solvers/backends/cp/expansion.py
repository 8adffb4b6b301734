"""The kernel writes the rules of all-differents and clauses itself, as they come in great numbers.

`distinct` has the number of all-differents, their sizes, and then their variables. `clauses` is a
series of arrays. Each has its numbers of rows and of literals in a row, the length of its pattern,
that pattern (each clause as its size and its picks), and its literals as (variable, value, equal).
"""

from .bits import part
from .memory import (
    ALL_DIFFERENT,
    BITS,
    CLAUSE,
    CLAUSES_END,
    COUNT,
    FEWEST,
    HEADER,
    HOUSES,
    HOUSES_END,
    INTERSECTIONS,
    KIND,
    LENGTH,
    MATCHES,
    MATCHING,
    PEERS,
    RULES_END,
    VARIABLES,
    WIDTH,
    Engine,
    Numbers,
)
from .store import numbers_of, rule_at, scope_of

_KINDS = 1 << ALL_DIFFERENT | 1 << INTERSECTIONS | 1 << MATCHING | 1 << PEERS | 1 << CLAUSE
"""The kinds of rule that an all-different may become."""


def expand_all_different(engine: Engine) -> None:
    """Add the rules of each kind together. An ALL_DIFFERENT has a weight for each value."""
    state, distinct = engine.state, engine.distinct
    for kind in range(PEERS + 1):
        if not _KINDS >> kind & 1:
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


def expand_clauses(engine: Engine) -> bool:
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
