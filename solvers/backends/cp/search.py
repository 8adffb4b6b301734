"""Depth-first search: a variable takes a value, and after that has been explored, loses it."""

from .branching import blame, choose
from .memory import (
    BRANCHED,
    CHOICE,
    CONFLICTS,
    DECISIONS,
    EXHAUSTED,
    FAILED,
    GAVE_UP,
    GOAL,
    HEAD,
    NODES,
    OWN_END,
    PAUSED,
    PENDING,
    RUNNING,
    SOLUTIONS,
    SOLVED,
    TOP,
    TRAIL_FULL,
    TRAIL_LIMIT,
    VARIABLES,
    WORK,
    Engine,
    Numbers,
)
from .propagation import propagate
from .store import bounds, narrow, next_rule, record, schedule, tighten, unpack

_COUNTED = 2
"""As FAILED: the node is to be left, but it is a solution and no conflict."""


def search(memory: Numbers, work: int, most_conflicts: int, most_solutions: int) -> int:
    """Carry on until the work is done or a counter reaches its limit. Returns why it stopped."""
    engine = unpack(memory)
    state = engine.state
    state[WORK] = work
    while state[TOP] <= state[TRAIL_LIMIT]:
        if state[WORK] <= 0 or not propagate(engine):
            return PAUSED
        state[WORK] -= 8 + (state[VARIABLES] >> 1)
        if state[FAILED]:
            if state[CHOICE] < 0:
                return EXHAUSTED
            if state[FAILED] != _COUNTED:
                if state[CONFLICTS] >= most_conflicts:
                    return GAVE_UP
                state[CONFLICTS] += 1
                blame(engine)
            variable, value = _backtrack(engine)
            _branch(engine, variable, value, False)
            continue
        variable, value = choose(engine)
        if variable >= 0:
            record(engine, ~variable, state[CHOICE], value)
            state[CHOICE] = state[TOP] - 3
            _branch(engine, variable, value, True)
        else:
            _count_solution(engine)
            if state[SOLUTIONS] >= most_solutions:
                return SOLVED
    return TRAIL_FULL


def _branch(engine: Engine, variable: int, value: int, is_first: bool) -> None:
    """Take a choice's first or second branch. A wide variable is split just above the value."""
    state = engine.state
    state[NODES] += 1
    state[BRANCHED], state[RUNNING], state[OWN_END] = variable, -1, 0
    if engine.domains[variable]:
        narrow(engine, variable, 1 << value if is_first else ~(1 << value))
    else:
        low, high = bounds(engine, variable)
        is_upper = is_first == (engine.descending[variable] != 0)
        tighten(engine, variable, value + 1 if is_upper else low, high if is_upper else value)


def _backtrack(engine: Engine) -> tuple[int, int]:
    """Undo the last choice, and return its variable and value."""
    state, trail, choice = engine.state, engine.trail, engine.state[CHOICE]
    while state[PENDING]:
        next_rule(engine)
    entry = state[TOP] - 3
    while entry > choice:
        if trail[entry] >= 0:
            engine.domains[trail[entry]] = trail[entry + 1]
        entry -= 3
    state[TOP], state[HEAD], state[CHOICE], state[FAILED] = choice, choice, trail[choice + 1], 0
    if state[GOAL] >= 0:
        schedule(engine, state[GOAL])  # its bound may be tighter than when it last ran here
    return ~trail[choice], trail[choice + 2]


def _count_solution(engine: Engine) -> None:
    state, trail = engine.state, engine.trail
    for variable in range(state[VARIABLES]):
        engine.solution[variable] = bounds(engine, variable)[0]
    state[SOLUTIONS] += 1
    state[FAILED] = _COUNTED
    # Other values of the auxiliary variables would only repeat it, unless they change its cost.
    while state[GOAL] < 0 and state[CHOICE] >= 0 and ~trail[state[CHOICE]] >= state[DECISIONS]:
        state[CHOICE] = trail[state[CHOICE] + 1]
