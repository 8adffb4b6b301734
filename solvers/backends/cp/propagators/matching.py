"""All-different, kept arc consistent by a matching of variables to values (Régin's algorithm)."""

from ..bits import is_single, lowest, part
from ..memory import BITS, COUNT, WORK, Engine, Numbers
from ..store import fail, narrow, scope_of


def propagate_matching(engine: Engine, rule: Numbers) -> None:
    """A variable may take another's value if that can move on: in a cycle, or to a free one."""
    scope, domains = scope_of(rule), engine.domains
    owner, reach = part(engine.scratch, 0, BITS), part(engine.scratch, BITS, BITS)
    engine.state[WORK] -= rule[COUNT] * rule[COUNT] >> 2
    matched = 0
    for place in range(rule[COUNT]):
        if not is_single(domains[scope[place]]):  # a fixed value has left its peers already
            taken = _augment(engine, scope[place], matched, owner, reach)
            if taken == 0:
                fail(engine)
                return
            matched |= taken

    # For each matched value, the values that its owner's move can end at (Warshall's closure).
    values = matched
    while values:
        reach[lowest(values)] = domains[owner[lowest(values)]]
        values &= values - 1
    middles = matched
    while middles:
        values, middle = matched, lowest(middles)
        while values:
            reach[lowest(values)] |= reach[middle] & -(reach[lowest(values)] >> middle & 1)
            values &= values - 1
        middles &= middles - 1
    values = matched
    while values:
        variable, ends = owner[lowest(values)], ~matched | values & -values
        others, lost = domains[variable] & matched, 0
        while others:
            lost |= 0 if reach[lowest(others)] & ends else others & -others
            others &= others - 1
        narrow(engine, variable, ~lost)
        values &= values - 1


def _augment(engine: Engine, variable: int, matched: int, owner: Numbers, source: Numbers) -> int:
    """Match one more variable, breadth first. Returns the newly taken value's bit, or 0."""
    value, seen, waiting = -1, 0, 0
    found = engine.domains[variable]
    while found & ~matched == 0:
        seen, waiting = seen | found, waiting | found
        while found:
            source[lowest(found)] = value
            found &= found - 1
        if waiting == 0:
            return 0
        value = lowest(waiting)
        waiting &= waiting - 1
        found = engine.domains[owner[value]] & ~seen
    free = end = lowest(found & ~matched)
    while value >= 0:
        owner[end] = owner[value]
        end, value = value, source[value]
    owner[end] = variable
    return 1 << free
