"""Regular expressions over digits. Nothing here backtracks, so time is polynomial in size."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

MOST_CHARACTERS, MOST_NODES, MOST_DEPTH = 5000, 5000, 50
_EVERY = frozenset(range(100))
_SYMBOL = "[0-9A-Za-z]"
_CLASS = re.compile(rf"\[(\^?)((?:{_SYMBOL}(?:-{_SYMBOL})?)+)\]|({_SYMBOL})")
_REPEAT = re.compile(r"[*+?]|\{([0-9]{1,4})(,([0-9]{1,4})?)?\}")


@dataclass(frozen=True, eq=False)
class Node:
    """One of some `digits`, or else `parts`: in a row (","), to choose from ("|"), or "*"."""

    operator: str
    parts: tuple[Node, ...] = ()
    digits: frozenset[int] = frozenset()
    size: int = 1
    depth: int = 1


def _join(operator: str, *parts: Node) -> Node:
    size = 1 + sum(part.size for part in parts)
    depth = 1 + max((part.depth for part in parts), default=0)
    if size > MOST_NODES or depth > 3 * MOST_DEPTH:
        raise ValueError(f"written out, it has over {MOST_NODES:,} parts or is nested too deeply")
    if len(parts) == 1 and operator != "*":
        return parts[0]
    return Node(operator, parts, size=size, depth=depth)


@lru_cache(256)
def parse(pattern: str) -> Node:
    """Raises ValueError, with the place, for a pattern that is malformed or too large."""
    text, at = "".join(pattern.split()), 0
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"it has more than {MOST_CHARACTERS:,} characters")
    groups: list[list[list[Node]]] = [[[]]]  # for each open bracket, its choices so far
    while at < len(text):
        row, found = groups[-1][-1], None
        if found := _CLASS.match(text, at):
            row.append(Node("digit", digits=_digits(found[2] or found[3], bool(found[1]))))
        elif row and (found := _REPEAT.match(text, at)):
            row.append(_repeat(row.pop(), found))
        elif text[at] == ".":
            row.append(Node("digit", digits=_EVERY))
        elif text[at] == "|":
            groups[-1].append([])
        elif text[at] == "(":
            groups.append([[]])
        elif text[at] == ")" and len(groups) > 1:
            group = _choice(groups.pop())
            groups[-1][-1].append(group)
        else:
            raise ValueError(f"character {at + 1}, {text[at]!r}, is out of place")
        at = found.end() if found else at + 1
    if len(groups) > 1:
        raise ValueError("a bracket is not closed")
    return _choice(groups[0])


def _choice(rows: list[list[Node]]) -> Node:
    return _join("|", *(_join(",", *row) for row in rows))


def _digits(listed: str, is_negated: bool) -> frozenset[int]:
    digits = set[int]()
    for low, high in re.findall("(.)(?:-(.))?", listed):
        if not (run := range(int(low, 36), int(high or low, 36) + 1)):
            raise ValueError(f"the range {low}-{high} runs backwards")
        digits.update(run)
    return _EVERY - digits if is_negated else frozenset(digits)


def _repeat(node: Node, found: re.Match[str]) -> Node:
    least = int(found[1] or found[0] == "+")
    if found[0] in "*+" or (found[2] and not found[3]):
        return _join(",", *[node] * least, _join("*", node))
    most = int(found[3] or found[1] or 1)
    if most < least:
        raise ValueError(f"{found[0]} runs backwards")
    return _join(",", *[node] * least, *[_join("|", node, _join(","))] * (most - least))


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (lowest := bits & -bits).bit_length() - 1
        bits ^= lowest


def matches(whole: Node, digits: list[int]) -> bool:
    """Whether all the digits match. It works on the tree, apart from `Positions`."""

    @cache
    def ends(node: Node, start: int) -> int:
        """Where a match from `start` can end, as bits."""
        if node.operator == "digit":
            return (start < len(digits) and digits[start] in node.digits) << start + 1
        found = 0 if node.operator == "|" else 1 << start
        for part in node.parts:
            if node.operator == "|":
                found |= ends(part, start)
            elif node.operator == ",":
                before, found = found, 0
                for place in members(before):
                    found |= ends(part, place)
            else:
                for place in range(start, len(digits)):
                    found |= ends(part, place) if found >> place & 1 else 0
        return found

    return bool(ends(whole, 0) >> len(digits))


class Positions:
    """Glushkov's automaton. State 0 is the start, and each other is a digit of the pattern."""

    def __init__(self, whole: Node) -> None:
        self.digits: list[frozenset[int]] = [frozenset()]
        """For each state, the digits that lead into it."""
        self.follow = [0]
        """For each state, those that can come next, as bits."""
        may_be_empty, self.follow[0], last = self._add(whole)
        self.accepting = last | may_be_empty

    def _add(self, node: Node) -> tuple[bool, int, int]:
        """Whether it can match nothing, and the states in which it can start and end."""
        if node.operator == "digit":
            self.digits.append(node.digits)
            self.follow.append(0)
            return False, 1 << len(self.follow) - 1, 1 << len(self.follow) - 1
        may_be_empty, first, last = node.operator != "|", 0, 0
        for is_optional, starts, ends in map(self._add, node.parts):
            if node.operator == ",":
                self._link(last, starts)
                first, last = first | starts * may_be_empty, ends | last * is_optional
                may_be_empty &= is_optional
            else:
                may_be_empty, first, last = may_be_empty or is_optional, first | starts, last | ends
        if node.operator == "*":
            self._link(last, first)
        return may_be_empty, first, last

    def _link(self, before: int, after: int) -> None:
        for state in members(before):
            self.follow[state] |= after
