"""The kernel of forcing chains: what follows from assuming a candidate true or false.

Candidates belong to groups (a cell, or a digit in a house) of which at most one is true. Fact
`2 × c + 1` is that candidate `c` is true, and `2 × c` that it is false. A table is one array: where
each row starts, where the last ends, then the rows.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

Numbers = Annotated[Any, "int32"]

UNREACHED, ASSUMED = -2, -1
UNPROVED = 2**30


class _Net(NamedTuple):
    members: Numbers
    """A table of each group's candidates."""
    groups: Numbers
    """A table of each candidate's groups."""
    needed: Numbers
    """For each group, whether one of it must be true."""
    cause: Numbers
    """For a false fact, the true one that it follows from; for a true one, the group left to it."""
    trues: Numbers
    falses: Numbers
    left: Numbers
    """For each group, two numbers: how many candidates it has left, and their sum."""
    scratch: Numbers
    """Four numbers for each fact, interleaved, and then a counter."""


_VISIT, _STACK, _BRANCHES, _TOTAL = range(4)


def follow(
    members: Numbers,
    groups: Numbers,
    needed: Numbers,
    cause: Numbers,
    trues: Numbers,
    falses: Numbers,
    left: Numbers,
    scratch: Numbers,
    fact: int,
    dynamic: int,
) -> int:
    """Fill `cause`. Returns a candidate that came out both true and false, or -1.

    A static chain uses only groups of two. A dynamic one also uses what it has removed so far.
    """
    net = _Net(members, groups, needed, cause, trues, falses, left, scratch)
    return _follow(net, fact, dynamic)


def cheapest_proofs(
    members: Numbers,
    groups: Numbers,
    needed: Numbers,
    cause: Numbers,
    trues: Numbers,
    falses: Numbers,
    left: Numbers,
    scratch: Numbers,
    premises: Numbers,
    cost: Numbers,
    proof: Numbers,
    first: int,
    last: int,
    dynamic: int,
) -> int:
    """Keep, for each fact, the fewest inferences that prove it, and the premise that does.

    A premise is a row of a table: facts of which one must hold, or one fact to refute.
    """
    net = _Net(members, groups, needed, cause, trues, falses, left, scratch)
    facts = 2 * (groups[0] - 1)
    for premise in range(first, last):
        start, end = premises[premise], premises[premise + 1]
        if end - start == 1:
            clash = _follow(net, premises[start], dynamic)
            if clash >= 0:
                total = _inferences(net, 2 * clash) + _inferences(net, 2 * clash + 1)
                if total < cost[premises[start] ^ 1]:
                    cost[premises[start] ^ 1], proof[premises[start] ^ 1] = total, premise
            continue
        if not _in_common(net, premises, start, end, dynamic):
            continue
        for branch in range(start, end):
            _follow(net, premises[branch], dynamic)
            for fact in range(facts):
                common = scratch[4 * fact + _BRANCHES] == end - start
                if common and scratch[4 * fact + _TOTAL] < cost[fact]:
                    scratch[4 * fact + _TOTAL] += _inferences(net, fact)
        for fact in range(facts):
            total = scratch[4 * fact + _TOTAL]
            if scratch[4 * fact + _BRANCHES] == end - start and total < cost[fact]:
                cost[fact], proof[fact] = total, premise
    return 0


def _in_common(net: _Net, premises: Numbers, start: int, end: int, dynamic: int) -> bool:
    """Count the branches that reach each fact. Whether any fact is reached by all."""
    facts = 2 * (net.groups[0] - 1)
    for fact in range(facts):
        net.scratch[4 * fact + _BRANCHES] = net.scratch[4 * fact + _TOTAL] = 0
    for branch in range(end - start):
        _follow(net, premises[start + branch], dynamic)
        common = False
        for fact in range(facts):
            if net.cause[fact] != UNREACHED and net.scratch[4 * fact + _BRANCHES] == branch:
                net.scratch[4 * fact + _BRANCHES] += 1
                common = True
        if not common:
            return False
    return True


def _follow(net: _Net, start: int, dynamic: int) -> int:
    members, groups, cause, left = net.members, net.groups, net.cause, net.left
    for fact in range(2 * (groups[0] - 1)):
        cause[fact] = UNREACHED
    for group in range(members[0] - 1):
        left[2 * group] = -1
    cause[start] = ASSUMED
    net.trues[0] = net.falses[0] = start
    true_count, false_count = start & 1, 1 - (start & 1)
    true_at = false_at = 0
    while true_at < true_count or false_at < false_count:
        is_true = true_at < true_count
        fact = net.trues[true_at] if is_true else net.falses[false_at]
        true_at, false_at = true_at + is_true, false_at + 1 - is_true
        candidate = fact >> 1
        for entry in range(groups[candidate], groups[candidate + 1]):
            group = groups[entry]
            if is_true:
                for member in range(members[group], members[group + 1]):
                    other = members[member]
                    if other != candidate and cause[2 * other] == UNREACHED:
                        cause[2 * other] = fact
                        if cause[2 * other + 1] != UNREACHED:
                            return other
                        net.falses[false_count] = 2 * other
                        false_count += 1
                continue
            size = members[group + 1] - members[group]
            if not net.needed[group] or (size != 2 and not dynamic):
                continue
            if left[2 * group] < 0:
                left[2 * group], left[2 * group + 1] = size, 0
                for member in range(members[group], members[group + 1]):
                    left[2 * group + 1] += members[member]
            left[2 * group] -= 1
            left[2 * group + 1] -= candidate
            other = left[2 * group + 1]
            if left[2 * group] == 1 and cause[2 * other + 1] == UNREACHED:
                cause[2 * other + 1] = group
                if cause[2 * other] != UNREACHED:
                    return other
                net.trues[true_count] = 2 * other + 1
                true_count += 1
    return -1


def _inferences(net: _Net, last: int) -> int:
    """How many facts, itself included, a fact rests on."""
    scratch, counter = net.scratch, 8 * (net.groups[0] - 1)
    scratch[counter] += 1
    visit = scratch[counter]
    scratch[_STACK], scratch[4 * last + _VISIT] = last, visit
    count, at = 1, 0
    while at < count:
        fact = scratch[4 * at + _STACK]
        cause = net.cause[fact]
        at += 1
        if cause == ASSUMED:
            continue
        first, end = (net.members[cause], net.members[cause + 1]) if fact & 1 else (0, 1)
        for member in range(first, end):
            parent = 2 * net.members[member] if fact & 1 else cause
            if parent != fact ^ 1 and scratch[4 * parent + _VISIT] != visit:
                scratch[4 * parent + _VISIT], scratch[4 * count + _STACK] = visit, parent
                count += 1
    return count


def chain_kernel() -> list[Callable[..., int]]:
    return [follow, cheapest_proofs]
