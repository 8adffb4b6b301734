"""An automaton, kept arc consistent by a pass forward and a pass back (Pesant's algorithm).

The automaton has its number of states, of which 0 is the start; whether each accepts; where each
one's moves begin; and the moves, as (state, mask of values, next state).
"""

from ..bits import part
from ..memory import COUNT, WORK, Engine, Numbers
from ..store import fail, narrow, scope_of, shared_by


def propagate_regular(engine: Engine, rule: Numbers) -> None:
    scope, automaton, length = scope_of(rule), shared_by(engine, rule), rule[COUNT]
    states = automaton[0]
    accepts, first_move = part(automaton, 1, states), part(automaton, 1 + states, states + 1)
    first, origin = _forced_start(engine, rule, automaton, first_move)
    if first == length:
        if not accepts[origin]:
            fail(engine)
        return
    # A state is marked with its layer's number. Odd and even layers have separate marks.
    marks, starts = (
        part(engine.scratch, 0, 2 * states),
        part(engine.scratch, 2 * states, length + 1),
    )
    most = length * (first_move[states] - first_move[0]) // 3
    taken = part(engine.scratch, 2 * states + length + 1, most + 1)
    for place in range(2 * states):
        marks[place] = -1

    begin, end, taken[0] = 0, 1, -1
    for layer in range(first, length):
        domain, top = engine.domains[scope[layer]], end
        starts[layer] = end
        for place in range(begin, end):
            state = automaton[taken[place] + 2] if layer > first else origin
            if marks[state] != layer:
                marks[state] = layer
                move = first_move[state]
                while move < first_move[state + 1]:
                    if automaton[move + 1] & domain:
                        taken[top] = move
                        top += 1
                    move += 3
        begin, end = end, top
    starts[length] = end
    engine.state[WORK] -= (end + states) >> 2

    for state in range(states):
        marks[2 * state + (length & 1)] = length if accepts[state] else -1
        marks[2 * state + 1 - (length & 1)] = -1
    for step in range(length - first):
        layer, keep = length - 1 - step, 0
        for place in range(starts[layer], starts[layer + 1]):
            move = taken[place]
            if marks[2 * automaton[move + 2] + (~layer & 1)] == layer + 1:
                marks[2 * automaton[move] + (layer & 1)] = layer
                keep |= automaton[move + 1]
        narrow(engine, scope[layer], keep)


def _forced_start(
    engine: Engine, rule: Numbers, automaton: Numbers, first_move: Numbers
) -> tuple[int, int]:
    """How many variables at the start leave no choice of move, and the state that they lead to."""
    state = 0
    for layer in range(rule[COUNT]):
        domain, move = engine.domains[scope_of(rule)[layer]], first_move[state]
        while move < first_move[state + 1] and domain & automaton[move + 1] == 0:
            move += 3
        if move == first_move[state + 1] or domain & ~automaton[move + 1]:
            return layer, state
        state = automaton[move + 2]
    return rule[COUNT], state
