"""All-different, by the cheap rules: a fixed value's peers, hidden singles, intersections."""

from ..bits import count, is_single, lowest
from ..memory import BITS, COUNT, LOST, WORDS, Engine, Numbers
from ..store import fail, narrow, require, scope_of


def remove_from_peers(engine: Engine, variable: int, bit: int) -> None:
    """Forward checking: no variable that differs from this one has its value."""
    words = engine.state[WORDS]
    for word in range(words):
        peers = engine.peers[variable * words + word]
        while peers:
            narrow(engine, word * BITS + lowest(peers), ~bit)
            peers &= peers - 1


def propagate_all_different(engine: Engine, rule: Numbers) -> None:
    """There must be enough values. If there are just enough, one with a single place goes there."""
    scope = scope_of(rule)
    once = twice = fixed = 0
    for place in range(rule[COUNT]):
        domain = engine.domains[scope[place]]
        twice |= once & domain
        once |= domain
        fixed |= domain if is_single(domain) else 0
    hidden = once & ~twice & ~fixed
    if count(once) < rule[COUNT]:
        fail(engine)
    elif hidden and count(once) == rule[COUNT]:
        for place in range(rule[COUNT]):
            found = engine.domains[scope[place]] & hidden
            if found:
                narrow(engine, scope[place], found if is_single(found) else 0)


def propagate_intersections(engine: Engine, rule: Numbers) -> None:
    """If there are just enough values, one that is down to two or three places is required."""
    scope, lost = scope_of(rule), rule[LOST]
    rule[LOST] = 0
    once = twice = thrice = often = 0
    for place in range(rule[COUNT]):
        domain = engine.domains[scope[place]]
        often |= thrice & domain
        thrice |= twice & domain
        twice |= once & domain
        once |= domain
    if count(once) == rule[COUNT]:
        require(engine, scope, rule[COUNT], twice & ~often & lost)
