"""A sum that knows which of its variables differ, as in a killer cage.

Its terms stand in groups, whose variables have one weight and all differ. The rule is that of
`linear`, followed by a number for each term: at the start of a group, where that group ends.
"""

from ..bits import between, highest, is_single, lowest, part
from ..memory import (
    AT_LEAST,
    AT_MOST,
    BITS,
    COUNT,
    DIGITS,
    GROUP_SIZE,
    TERMS,
    TOTALS,
    WEIGHTS,
    Engine,
    Numbers,
)
from ..store import are_peers, fail, narrow, numbers_of, scope_of
from .combinations import add_support, clear_support, keep_support
from .linear import ENFORCED, UNENFORCED, open_condition, refute, within_slack

# What is worked out for a group's open variables. The scratch space has these after the variables.
START, SIZE, WEIGHT, VALUES, LOWS, HIGHS, LEAST, MOST, POSSIBLE, REACHED = range(GROUP_SIZE)
_WINDOW = 81
"""How many terms are looked at for each group."""


def group_terms(engine: Engine, rule: Numbers) -> None:
    """Put the terms in groups, once. Each next member is the one that leaves the most to choose."""
    scope, numbers = scope_of(rule), numbers_of(rule)
    terms = numbers[TERMS]
    weights = part(numbers, WEIGHTS, terms)
    start = 0
    while start < terms:
        end, limit = start, min(terms, start + _WINDOW)  # those that may yet join lie between
        while end < limit:
            best, most = end, 0
            for one in range(end, limit):
                partners = 0
                for other in range(end, limit):
                    partners += _may_join(engine, scope, weights, one, other)
                if partners > most:
                    best, most = one, partners
                elif one == start:
                    break  # it stands alone
            _swap(scope, weights, end, best)
            end = kept = end + 1
            for other in range(end, limit):
                if _may_join(engine, scope, weights, end - 1, other):
                    _swap(scope, weights, kept, other)
                    kept += 1
            limit = kept
        numbers[WEIGHTS + rule[COUNT] + start] = end
        start = end


def _may_join(engine: Engine, scope: Numbers, weights: Numbers, one: int, other: int) -> bool:
    return weights[one] == weights[other] and are_peers(engine, scope[one], scope[other])


def _swap(scope: Numbers, weights: Numbers, one: int, other: int) -> None:
    scope[one], scope[other] = scope[other], scope[one]
    weights[one], weights[other] = weights[other], weights[one]


def propagate_sum(engine: Engine, rule: Numbers) -> None:
    condition = open_condition(engine, rule)
    if condition == UNENFORCED:
        return
    scope, numbers = scope_of(rule), numbers_of(rule)
    terms = numbers[TERMS]
    variables, groups = (
        part(engine.scratch, 0, terms),
        part(engine.scratch, terms, terms * GROUP_SIZE + DIGITS + 1),
    )
    least = most = opened = size = start = 0
    while start < terms:
        end, weight = numbers[WEIGHTS + rule[COUNT] + start], numbers[WEIGHTS + start]
        first, fixed, values = opened, 0, 0
        for place in range(start, end):
            domain = engine.domains[scope[place]]
            if is_single(domain):
                fixed += lowest(domain)
            else:
                variables[opened] = scope[place]
                opened, values = opened + 1, values | domain
        low = high = 0
        if opened > first:
            group = part(groups, size * GROUP_SIZE, GROUP_SIZE)
            group[START], group[SIZE] = first, opened - first
            group[WEIGHT], group[VALUES] = weight, values
            if not _find_extremes(engine, group):
                fail(engine)
                return
            size, low, high = size + 1, group[LEAST], group[MOST]
        least += weight * (fixed + (low if weight > 0 else high))
        most += weight * (fixed + (high if weight > 0 else low))
        start = end

    rise, fall = numbers[AT_MOST] - least, most - numbers[AT_LEAST]
    if min(rise, fall) < 0:
        refute(engine, rule, condition)
    elif condition == ENFORCED and min(rise, fall) < most - least:
        # Trying every total pays only where few are left.
        is_tight = size == 1 or opened <= 4 or min(rise, fall) <= 3
        for number in range(size):
            group = part(groups, number * GROUP_SIZE, GROUP_SIZE)
            _keep_within_slack(engine, group, rise, fall)
            is_tight = is_tight and group[MOST] < BITS
        if is_tight and min(rise, most - least) < BITS:
            targets = between(most - least - fall, rise)
            _keep_exact_totals(engine, groups, size, rise, fall, targets)


def _find_extremes(engine: Engine, group: Numbers) -> bool:
    """Give each variable the lowest value that is still free, and then the highest, if it can."""
    lows = highs = least = most = 0
    for place in range(group[START], group[START] + group[SIZE]):
        domain = engine.domains[engine.scratch[place]]
        above = group[VALUES] & ~lows & -(domain & -domain)
        below = group[VALUES] & ~highs & (2 << highest(domain)) - 1
        if above == 0 or below == 0:
            return False
        lows, highs = lows | above & -above, highs | 1 << highest(below)
        least, most = least + lowest(above), most + highest(below)
    group[LOWS], group[HIGHS], group[LEAST], group[MOST] = lows, highs, least, most
    return True


def _keep_within_slack(engine: Engine, group: Numbers, rise: int, fall: int) -> None:
    """Without one variable, the others' extreme total loses a value from the run that it is in."""
    low, high = within_slack(group[LEAST], group[MOST], group[WEIGHT], rise, fall)
    up, down = high - group[LEAST], group[MOST] - low
    values, lows, highs = group[VALUES], group[LOWS], group[HIGHS]
    if min(up, down) >= highest(values) - lowest(values):
        return
    for place in range(group[START], group[START] + group[SIZE]):
        variable = engine.scratch[place]
        domain = engine.domains[variable]
        gaps = values & ~lows & -(domain & -domain)
        top = highest(lows & (gaps & -gaps) - 1)
        gaps = values & ~highs & (2 << highest(domain)) - 1
        bottom = lowest(highs & -(1 << highest(gaps | 1)))
        narrow(engine, variable, between(bottom - down, top + up))


def _keep_exact_totals(
    engine: Engine, groups: Numbers, size: int, rise: int, fall: int, targets: int
) -> None:
    """Subset sums, forward and back, as masks of how far the sum has risen above its least."""
    reached = 1
    for number in range(size):
        group = part(groups, number * GROUP_SIZE, GROUP_SIZE)
        low, high = within_slack(group[LEAST], group[MOST], group[WEIGHT], rise, fall)
        totals = between(low, high) & _totals(engine, group)
        group[POSSIBLE], group[REACHED] = totals, reached
        reached = 0
        while totals:
            reached |= group[REACHED] << _rise(group, lowest(totals))
            totals &= totals - 1
        reached &= between(0, rise)
    for number in range(size):
        group = part(groups, (size - 1 - number) * GROUP_SIZE, GROUP_SIZE)
        totals, kept, earlier = group[POSSIBLE], 0, 0
        while totals:
            before = targets >> _rise(group, lowest(totals)) & group[REACHED]
            kept |= totals & -totals if before else 0
            earlier |= before
            totals &= totals - 1
        targets = earlier
        if kept == 0:
            fail(engine)
        elif group[SIZE] == 1:
            narrow(engine, engine.scratch[group[START]], kept)
        elif group[VALUES] < 1 << DIGITS:
            _keep_combinations(engine, group, kept, part(groups, size * GROUP_SIZE, DIGITS + 1))


def _rise(group: Numbers, total: int) -> int:
    return group[WEIGHT] * (total - group[LEAST if group[WEIGHT] > 0 else MOST])


def _totals(engine: Engine, group: Numbers) -> int:
    """A mask with all the totals that a group can have. It is exact for one or two variables."""
    if group[SIZE] > 2:
        return -1
    values = engine.domains[engine.scratch[group[START]]]
    if group[SIZE] == 1:
        return values
    others, totals = engine.domains[engine.scratch[group[START] + 1]], 0
    while values:
        totals |= (others & ~(values & -values)) << lowest(values)
        values &= values - 1
    return totals


def _keep_combinations(engine: Engine, group: Numbers, totals: int, support: Numbers) -> None:
    size, shared = group[SIZE], engine.shared
    variables = part(engine.scratch, group[START], size)
    clear_support(support, size)
    while totals:
        at = size * TOTALS + lowest(totals)
        add_support(engine, variables, size, group[VALUES], shared[at], shared[at + 1], support)
        totals &= totals - 1
    keep_support(engine, variables, size, support)
