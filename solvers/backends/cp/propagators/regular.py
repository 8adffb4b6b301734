"""An automaton, kept arc consistent by a pass forward and a pass back (Pesant's algorithm).

The automaton has its number of states, of which 0 is the start; each one's ending; where each one's
moves begin; and the moves, as (state, mask of values, next state). An ending is 0 unless the state
accepts, and then ACCEPTS with the values that lead back to it. If those are all that can follow,
the state is safe: the passes need not go beyond it.
"""

from ..bits import part
from ..memory import ACCEPTS, COUNT, WORK, Engine, Numbers
from ..store import fail, narrow, scope_of, shared_by


def propagate_regular(engine: Engine, rule: Numbers) -> None:
    scope, automaton, length = scope_of(rule), shared_by(engine, rule), rule[COUNT]
    states = automaton[0]
    endings, first_move = part(automaton, 1, states), part(automaton, 1 + states, states + 1)
    first, origin = _forced_start(engine, rule, automaton, first_move)
    if first == length:
        if not endings[origin]:
            fail(engine)
        return
    safe = ACCEPTS
    for layer in range(first + 1, length):
        safe |= engine.domains[scope[layer]]
    # A state is marked with its layer's number. Odd and even layers have separate marks.
    marks, starts = (
        part(engine.scratch, 0, 2 * states),
        part(engine.scratch, 2 * states, length + 1),
    )
    most = length * (first_move[states] - first_move[0]) // 3
    taken = part(engine.scratch, 2 * states + length + 1, most + 1)
    for place in range(2 * states):
        marks[place] = -1

    # From the first safe state on, every value has support. If just one other state is left
    # after that, all that remains to find is one way from it to safety.
    begin, end, last, supported, seeks_one_way = 0, 1, first, length, False
    while last < length:
        domain, top, unsafe = engine.domains[scope[last]], end, 0
        starts[last], meets_safe = end, False
        for place in range(begin, end):
            state = automaton[taken[place] + 2] if last > first else origin
            if last > first and safe & ~endings[state] == 0:
                supported, meets_safe = min(supported, last), True
            elif marks[state] != last:
                marks[state], unsafe = last, unsafe + 1
                move = first_move[state]
                while move < first_move[state + 1]:
                    if automaton[move + 1] & domain:
                        taken[top] = move
                        top += 1
                    move += 3
        if meets_safe and seeks_one_way:
            break
        seeks_one_way = seeks_one_way or (supported <= last and unsafe == 1)
        begin, end, last = end, top, last + 1
    starts[last] = end
    engine.state[WORK] -= (end + states) >> 2

    for state in range(states):
        marks[2 * state + (last & 1)] = last if last == length and endings[state] else -1
        marks[2 * state + 1 - (last & 1)] = -1
    for step in range(last - first):
        layer, keep = last - 1 - step, 0
        for place in range(starts[layer], starts[layer + 1]):
            move = taken[place]
            after = automaton[move + 2]
            if marks[2 * after + (~layer & 1)] == layer + 1 or safe & ~endings[after] == 0:
                marks[2 * automaton[move] + (layer & 1)] = layer
                keep |= automaton[move + 1]
        if layer < supported:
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
