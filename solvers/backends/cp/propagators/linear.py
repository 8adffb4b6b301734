"""A linear constraint, kept bounds consistent. It alone takes wide variables.

The rule's variables are those of its terms, and then those of the conditions under which it holds.
"""

from ..bits import between
from ..memory import AT_LEAST, AT_MOST, COUNT, TERMS, WEIGHTS, Engine, Numbers
from ..store import bounds, fail, narrow, numbers_of, scope_of, tighten

ENFORCED, UNENFORCED = -1, -2


def open_condition(engine: Engine, rule: Numbers) -> int:
    """The place of the one condition that is undecided, or else ENFORCED or UNENFORCED."""
    scope, numbers = scope_of(rule), numbers_of(rule)
    found = ENFORCED
    for place in range(numbers[TERMS], rule[COUNT]):
        domain, mask = engine.domains[scope[place]], numbers[WEIGHTS + place]
        if domain & ~mask:
            if domain & mask == 0 or found != ENFORCED:
                return UNENFORCED
            found = place
    return found


def refute(engine: Engine, rule: Numbers, condition: int) -> None:
    """The sum cannot hold, so its open condition is false. If it has none, that is a conflict."""
    if condition == ENFORCED:
        fail(engine)
    else:
        narrow(engine, scope_of(rule)[condition], ~numbers_of(rule)[WEIGHTS + condition])


def within_slack(low: int, high: int, weight: int, rise: int, fall: int) -> tuple[int, int]:
    """A term's bounds, if the sum may rise so far above its least and fall so far from its most."""
    if weight < 0:
        weight, rise, fall = -weight, fall, rise
    if weight > 1:
        rise, fall = rise // weight, fall // weight
    return max(low, high - fall), min(high, low + rise)


def propagate_linear(engine: Engine, rule: Numbers) -> None:
    condition = open_condition(engine, rule)
    if condition == UNENFORCED:
        return
    scope, numbers = scope_of(rule), numbers_of(rule)
    least = most = widest = 0
    for place in range(numbers[TERMS]):
        low, high = bounds(engine, scope[place])
        one, other = numbers[WEIGHTS + place] * low, numbers[WEIGHTS + place] * high
        least, most = least + min(one, other), most + max(one, other)
        widest = max(widest, abs(one - other))
    rise, fall = numbers[AT_MOST] - least, most - numbers[AT_LEAST]
    if min(rise, fall) < 0:
        refute(engine, rule, condition)
    elif condition == ENFORCED and min(rise, fall) < widest:
        for place in range(numbers[TERMS]):
            variable = scope[place]
            old_low, old_high = bounds(engine, variable)
            low, high = within_slack(old_low, old_high, numbers[WEIGHTS + place], rise, fall)
            if low > high:
                fail(engine)
            elif engine.domains[variable]:
                narrow(engine, variable, between(low, high))
            elif high - low < old_high - old_low:
                tighten(engine, variable, low, high)
