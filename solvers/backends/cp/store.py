"""The constraint store: reading a rule, narrowing a domain, and the queues of rules to run.

A change that would empty a domain is not made, but sets FAILED. So a propagator may carry on after
a failure, and never meets an empty mask.
"""

from .bits import highest, lowest, part
from .memory import (
    BITS,
    COUNT,
    END,
    FAILED,
    HEADER,
    IDLE,
    KIND,
    LENGTH,
    NEXT,
    NODES,
    PEERED,
    PENDING,
    TOP,
    VARIABLES,
    WORDS,
    Engine,
    Numbers,
)


def unpack(memory: Numbers) -> Engine:
    return Engine(
        _nth(memory, 0),
        _nth(memory, 1),
        _nth(memory, 2),
        _nth(memory, 3),
        _nth(memory, 4),
        _nth(memory, 5),
        _nth(memory, 6),
        _nth(memory, 7),
        _nth(memory, 8),
        _nth(memory, 9),
        _nth(memory, 10),
        _nth(memory, 11),
        _nth(memory, 12),
        _nth(memory, 13),
        _nth(memory, 14),
        _nth(memory, 15),
    )


def _nth(memory: Numbers, number: int) -> Numbers:
    return part(memory, memory[number], memory[number + 1] - memory[number])


def rule_at(rules: Numbers, start: int) -> Numbers:
    return part(rules, start, rules[start + LENGTH])


def scope_of(rule: Numbers) -> Numbers:
    return part(rule, HEADER, rule[COUNT])


def numbers_of(rule: Numbers) -> Numbers:
    return part(rule, HEADER + rule[COUNT], rule[LENGTH] - HEADER - rule[COUNT])


def shared_by(engine: Engine, rule: Numbers) -> Numbers:
    """A rule's table, automaton or graph. Its numbers are the start and the size of that."""
    numbers = numbers_of(rule)
    return part(engine.shared, numbers[0], numbers[1])


def fail(engine: Engine) -> None:
    engine.state[FAILED] = 1


def record(engine: Engine, first: int, second: int, third: int) -> None:
    """Put an entry on the trail."""
    top = engine.state[TOP]
    engine.trail[top], engine.trail[top + 1], engine.trail[top + 2] = first, second, third
    engine.state[TOP] = top + 3


def narrow(engine: Engine, variable: int, keep: int) -> None:
    """Leave a variable that is not wide with only those of its values that are in `keep`."""
    before = engine.domains[variable]
    after = before & keep
    if after == 0:
        engine.state[FAILED] = 1
    elif after != before:
        engine.domains[variable] = after
        record(engine, variable, before, after)


def bounds(engine: Engine, variable: int) -> tuple[int, int]:
    """The least and the greatest value of any variable."""
    domains, size = engine.domains, engine.state[VARIABLES]
    if domains[variable]:
        return lowest(domains[variable]), highest(domains[variable])
    return domains[size + variable], domains[2 * size + variable]


def tighten(engine: Engine, variable: int, low: int, high: int) -> None:
    """Give a wide variable these bounds, which lie within its own, and wake its rules."""
    domains, size = engine.domains, engine.state[VARIABLES]
    # Bounds can creep for a billion steps, so they are saved only once in each node.
    if engine.saved[variable] != engine.state[NODES]:
        engine.saved[variable] = engine.state[NODES]
        record(engine, size + variable, domains[size + variable], low)
        record(engine, 2 * size + variable, domains[2 * size + variable], high)
    domains[size + variable], domains[2 * size + variable] = low, high
    for watch in range(engine.first_watch[variable], engine.first_watch[variable + 1]):
        schedule(engine, engine.watches[2 * watch])


def schedule(engine: Engine, start: int) -> None:
    """Put a rule at the back of its kind's queue, unless it is there already."""
    rules, queues = engine.rules, engine.queues
    if rules[start + NEXT] == IDLE:
        kind = rules[start + KIND]
        if engine.state[PENDING] >> kind & 1:
            rules[queues[2 * kind + 1] + NEXT] = start
        else:
            engine.state[PENDING] |= 1 << kind
            queues[2 * kind] = start
        rules[start + NEXT], queues[2 * kind + 1] = END, start


def next_rule(engine: Engine) -> int:
    """Take the first rule of the cheapest kind from the queues, of which one is not empty."""
    kind = lowest(engine.state[PENDING])
    start = engine.queues[2 * kind]
    engine.queues[2 * kind] = engine.rules[start + NEXT]
    if engine.rules[start + NEXT] == END:
        engine.state[PENDING] ^= 1 << kind
    engine.rules[start + NEXT] = IDLE
    return start


def are_peers(engine: Engine, one: int, other: int) -> bool:
    """Whether two variables are known to differ."""
    if max(one, other) >= engine.state[PEERED]:
        return False
    return engine.peers[one * engine.state[WORDS] + other // BITS] >> other % BITS & 1 != 0


def require(engine: Engine, variables: Numbers, size: int, values: int) -> None:
    """Some variable has each of the values, so none that differs from all its places has it."""
    words, peered = engine.state[WORDS], engine.state[PEERED]
    while values:
        value = lowest(values)
        values &= values - 1
        for word in range(words):
            common = -1
            for place in range(size):
                variable = variables[place]
                peers = engine.peers[variable * words + word] if variable < peered else 0
                common &= peers | (engine.domains[variable] >> value & 1) - 1  # with no branch
            while common > 0:
                narrow(engine, word * BITS + lowest(common), ~(1 << value))
                common &= common - 1
