"""A clause: some variable takes a value from its mask. The rule's numbers are those masks."""

from ..memory import COUNT, Engine, Numbers
from ..store import fail, narrow, numbers_of, require, scope_of


def propagate_clause(engine: Engine, rule: Numbers) -> None:
    """Unit propagation. If all that is left is a choice of places for one value, require that."""
    scope, masks = scope_of(rule), numbers_of(rule)
    left = last = values = 0
    for place in range(rule[COUNT]):
        domain = engine.domains[scope[place]]
        if domain & masks[place]:
            values |= domain & masks[place]
            if domain & ~masks[place] == 0 or (left and values & (values - 1)):
                return
            engine.scratch[left] = scope[place]
            left, last = left + 1, place
    if left == 0:
        fail(engine)
    elif left == 1:
        narrow(engine, scope[last], masks[last])
    else:
        require(engine, engine.scratch, left, values)
