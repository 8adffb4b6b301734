"""Tables, kept arc consistent. One of two variables is a PAIR, and has a quicker form."""

from ..bits import count, lowest, part
from ..memory import COUNT, WORK, Engine, Numbers
from ..store import narrow, require, scope_of, shared_by


def propagate_pair(engine: Engine, rule: Numbers) -> None:
    """The table has, for each value of the first variable, the mask of the second's partners."""
    scope, partners = scope_of(rule), shared_by(engine, rule)
    values, others = engine.domains[scope[0]], engine.domains[scope[1]]
    first = second = 0
    in_every_row = -1
    while values:
        bit = values & -values
        values ^= bit
        found = partners[lowest(bit)] & others
        if found:
            first, second = first | bit, second | found
            in_every_row &= bit if found & (found - 1) else bit | found
    narrow(engine, scope[0], first)
    narrow(engine, scope[1], second)
    if in_every_row & first & second and count(first) > 1:
        require(engine, scope, 2, in_every_row & first & second)


def propagate_table(engine: Engine, rule: Numbers) -> None:
    """The table has its sizes, then for each column and value the set of rows that have it."""
    scope, table = scope_of(rule), shared_by(engine, rule)
    words, width = table[0], table[1]
    live = part(engine.scratch, 0, words)
    engine.state[WORK] -= words * rule[COUNT]
    for word in range(words):
        rows = -1
        for column in range(rule[COUNT]):
            values, allowed = engine.domains[scope[column]], 0
            while values:
                allowed |= table[2 + (column * width + lowest(values)) * words + word]
                values &= values - 1
            rows &= allowed
        live[word] = rows
    for column in range(rule[COUNT]):
        values, keep = engine.domains[scope[column]], 0
        while values:
            start = 2 + (column * width + lowest(values)) * words
            for word in range(words):
                if table[start + word] & live[word]:
                    keep |= values & -values
                    break
            values &= values - 1
        narrow(engine, scope[column], keep)
