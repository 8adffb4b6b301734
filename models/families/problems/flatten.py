"""Flattens expressions into a Model. Each variable that it adds is determined by the user's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...constraints.element import Element
from ...constraints.extremum import Maximum, Minimum
from ...constraints.product import Product
from ...core.builder import ModelBuilder
from ...core.constraints import AllDifferent, Domain, Linear, Literal, span
from ...core.domains import LARGEST
from ...read_limits import check
from .decompositions import DECOMPOSITIONS, is_pairwise
from .expressions import CONDITIONS, Expression, is_call
from .whole import WHOLE

_T = TypeVar("_T")
Terms = list[tuple[int, int]]
_MOST_ADDED = 3_000_000
_MOST_PAIRED = 500
_FEW_VALUES = 64
_BOUNDS = {
    **{"==": (0, 0), "!=": (0, 0), "<": (None, -1)},
    **{"<=": (None, 0), ">": (1, None), ">=": (0, None)},
}
"""For each comparison, the bounds on the left side less the right."""


class Flattener(ModelBuilder):
    """A ModelBuilder that takes expressions. What it cannot model is a ValueError."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        super().__init__(domains)
        self._guards: list[Literal] = []
        """What must hold for the numbers of the current condition to have values."""
        self._numbers: dict[Expression, tuple[int, list[Literal]]] = {}
        self._literals: dict[Expression, Literal] = {}

    def require(self, node: Expression, only_if: Sequence[Literal] = ()) -> None:
        """Make a condition hold whenever the literals do."""
        check()
        match node:
            case ("and", *parts):
                for part in parts:
                    self.require(part, only_if)
            case ("or", *parts):
                self.implies(only_if, *map(self.literal, parts))
            case ("->", 1, consequence):
                self.require(consequence, only_if)
            case ("->", condition, consequence):
                self.require(consequence, [*only_if, self.literal(condition)])
            case ("in", ("var", x), ("data", values)):
                self.implies(only_if, *(Literal(x, value) for value in values))
            case (name, *_) if name in _BOUNDS or name in DECOMPOSITIONS:
                for guard in self._guarded(lambda: self._require(node, only_if))[1]:
                    self.implies(only_if, guard)
            case _:
                self.implies(only_if, self.literal(node))

    def optimise(self, node: Expression, maximise: bool) -> None:
        (terms, offset), guards = self._guarded(lambda: self._sum(node))
        for guard in guards:
            self.clause(guard)
        (self.maximise if maximise else self.minimise)(terms, offset)

    def literal(self, node: Expression) -> Literal:
        """A literal that holds just when the condition does."""
        if type(node) is int:
            return self.true if node else ~self.true
        if node[0] == "var":
            return Literal(node[1], 1)
        if (known := self._literals.get(node)) is None:
            holds, guards = self._guarded(lambda: self._reified(node))
            known = self._literals[node] = self.all_of([holds, *guards]) if guards else holds
        return known

    def number(self, node: Expression) -> int:
        """A variable that has the expression's value."""
        if type(node) is int:
            return self.constant(node)
        if node[0] == "var":
            return node[1]
        if (known := self._numbers.get(node)) is None:
            known = self._numbers[node] = self._guarded(lambda: self._computed(node))
        self._guards += known[1]
        return known[0]

    def _guarded(self, work: Callable[[], _T]) -> tuple[_T, list[Literal]]:
        check()
        if len(self.constraints) > _MOST_ADDED:
            raise ValueError(f"its Model would have over {_MOST_ADDED:,} constraints")
        outer, self._guards = self._guards, []
        result = work()
        guards, self._guards = list(dict.fromkeys(self._guards)), outer
        return result, guards

    def _name(self, node: Expression) -> Any:
        """An argument, with a variable in place of each compound expression."""
        if type(node) is not tuple:
            return node
        if not is_call(node):
            return tuple(map(self._name, node))
        return node[1] if node[0] == "data" else ("var", self.number(node))

    def _decomposed(self, node: Expression) -> Expression:
        if is_pairwise(node) and len(node[1]) > _MOST_PAIRED:
            raise ValueError(
                f"{node[0]} takes at most {_MOST_PAIRED} items in this form, not {len(node[1]):,}"
            )
        return DECOMPOSITIONS[node[0]](self._name, *self._name(node[1:]))

    def _require(self, node: Expression, only_if: Sequence[Literal]) -> None:
        name = node[0]
        if name not in _BOUNDS:
            whole = None if only_if else WHOLE.get(name)
            if not (whole and whole(self, *self._name(node[1:]))):
                self.require(self._decomposed(node), only_if)
            return
        rule = self._comparison(node, only_if)
        match name, sorted(rule.terms):
            case ("==" | "!=", [_]) | (_, []):
                self.implies(only_if, self._reified(node))
            case "!=", [(-1, x), (1, y)] if rule.at_most == 0 and not only_if:
                self.add(AllDifferent([x, y], label=self.label))
            case "!=", [(-1, x), (1, y)] if len(self.domains[x]) <= _FEW_VALUES:
                for value in self.domains[x]:
                    if (barred := value + (rule.at_most or 0)) in self.domains[y]:
                        self.implies([*only_if, Literal(x, value)], ~Literal(y, barred))
            case "!=", _:
                self.implies(only_if, self._reified(node))
            case _:
                self.add(rule)

    def _comparison(self, node: Expression, only_if: Sequence[Literal] = ()) -> Linear:
        """The Linear that a comparison states; for `!=`, the one that it denies."""
        name, left, right = node
        terms, offset = self._sum(("wsum", (1, -1), (left, right)))
        low, high = (None if bound is None else bound - offset for bound in _BOUNDS[name])
        return Linear(terms, at_least=low, at_most=high, only_if=only_if, label=self.label)

    def _reified(self, node: Expression) -> Literal:
        match node:
            case ("not", condition):
                return ~self.literal(condition)
            case ("and", *parts):
                return self.all_of(map(self.literal, parts))
            case ("or", *parts):
                return self.any_of(map(self.literal, parts))
            case ("->", condition, consequence):
                return self.any_of([~self.literal(condition), self.literal(consequence)])
            case ("in", item, ("data", values)):
                return self.member(self.number(item), values)
            case ("!=", left, right):
                return ~self._reified(("==", left, right))
            case (name, *_) if name not in _BOUNDS:
                return self.literal(self._decomposed(node))
        rule = self._comparison(node)
        match sorted(rule.terms), rule.at_least, rule.at_most:
            case [], _, _:
                return self.literal(int(rule.holds(())))
            case [(weight, x)], int(total), int():
                return ~self.true if total % weight else Literal(x, total // weight)
            case [(-1, x), (1, y)], 0, 0:
                return self.equal(x, y)
            case _:
                return self.reify(rule)

    def _sum(self, node: Expression) -> tuple[Terms, int]:
        """An expression as weighted variables, each once, and a constant."""
        weights: dict[int, int] = {}
        offset, waiting = 0, [(1, node)]
        while waiting:
            weight, part = waiting.pop()
            match part:
                case int():
                    offset += weight * part
                case ("sum", *items):
                    waiting += [(weight, item) for item in reversed(items)]
                case ("wsum", factors, items):
                    pairs = list(zip(factors, items, strict=True))
                    waiting += [(weight * factor, item) for factor, item in reversed(pairs)]
                case ("*", int(factor), item) | ("*", item, int(factor)):
                    waiting.append((weight * factor, item))
                case ("not", condition):
                    waiting += [(weight, 1), (-weight, condition)]
                case _:
                    x = self.number(part)
                    weights[x] = weights.get(x, 0) + weight
        terms = [(weight, x) for x, weight in weights.items() if weight]
        if sum(max(map(abs, span([term], self.domains))) for term in terms) + abs(offset) > LARGEST:
            raise ValueError("a sum can go beyond ±2^61; give its variables narrower bounds")
        return terms, offset

    def _computed(self, node: Expression) -> int:
        match node:
            case (name, *_) if name in CONDITIONS:
                return self.indicator(self.literal(node))
            case ("sum" | "wsum", *_) | ("*", int(), _) | ("*", _, int()):
                terms, offset = self._sum(node)
                if len(terms) == 1 and (terms[0][0], offset) == (1, 0):
                    return terms[0][1]
                return self.total(terms, offset) if terms else self.constant(offset)
            case ("*", left, right):
                x, y = self.number(left), self.number(right)
                corners = [a * b for a in self._ends(x) for b in self._ends(y)]
                self.add(Product(x, y, result := self._between(*corners), label=self.label))
                return result
            case ("div" | "mod", left, right):
                return self._divided(self.number(left), self.number(right))[node[0] == "mod"]
            case ("min" | "max", *items):
                best, kind = (min, Minimum) if node[0] == "min" else (max, Maximum)
                variables = list(map(self.number, items))
                result = self._between(*map(best, zip(*map(self._ends, variables), strict=True)))
                self.add(kind(variables, result, label=self.label))
                return result
            case ("element", array, *indices):
                return self._element(self._name(array), list(map(self.number, indices)))
            case _:
                return self.number(self._decomposed(node))

    def _ends(self, x: int) -> tuple[int, int]:
        return self.domains[x][0], self.domains[x][-1]

    def _between(self, *values: int) -> int:
        if max(map(abs, values)) > LARGEST:
            raise ValueError("a product can go beyond ±2^61; give its variables narrower bounds")
        return self.variable(range(min(values), max(values) + 1))

    def _safe(self, x: int, is_safe: Literal, fallback: int, low: int, high: int) -> int:
        """A copy of a partial function's argument, which is `fallback` where that is unsafe."""
        self._guards.append(is_safe)
        copy = self._between(low, high, fallback)
        self.linear([(1, copy), (-1, x)], 0, 0, [is_safe])
        self.implies([~is_safe], Literal(copy, fallback))
        return copy

    def _element(self, array: Any, indices: list[int]) -> int:
        items, place = [array], list[tuple[int, int]]()
        for index in indices:
            size, (low, high) = len(items[0]), self._ends(index)
            if low < 0 or high >= size:
                within = self.reify(Linear([(1, index)], at_least=0, at_most=size - 1))
                index = self._safe(index, within, 0, 0, max(size - 1, 0))
            items = [item for row in items for item in row]
            place = [*((weight * size, x) for weight, x in place), (1, index)]
        entries = list(map(self.number, items)) or [self.constant(0)]
        if all(len(self.domains[x]) == 1 for x in entries):
            result = self.variable({self.domains[x][0] for x in entries})
        else:
            result = self._between(*(end for x in entries for end in self._ends(x)))
        index = self.total(place) if place[1:] else place[0][1]
        self.add(Element(index, entries, result, label=self.label))
        return result

    def _divided(self, x: int, y: int) -> tuple[int, int]:
        """The quotient, rounded toward 0, and the remainder."""
        if 0 in self.domains[y]:
            y = self._safe(y, ~Literal(y, 0), 1, *self._ends(y))
        (low, high), (least, most) = self._ends(x), self._ends(y)
        divisors = [d for d in (least, most, -1, 1) if d and least <= d <= most]
        quotients = [n // d + up for n in (low, high) for d in divisors for up in (0, n * d < 0)]
        quotient, largest = self._between(*quotients), max(-least, most) - 1
        rest = self._between(0, min(max(high, 0), largest), max(min(low, 0), -largest))
        if least == most:
            self.linear([(least, quotient), (1, rest), (-1, x)], 0, 0)
        else:
            self.add(Product(quotient, y, product := self._between(0, low, high), label=self.label))
            self.linear([(1, product), (1, rest), (-1, x)], 0, 0)
            self.require(("<", ("abs", ("var", rest)), ("abs", ("var", y))))
        if low < 0 < high:  # the remainder has the sign of the dividend
            is_positive = self.literal((">", ("var", x), 0))
            self.linear([(1, rest)], at_least=0, only_if=[is_positive])
            self.linear([(1, rest)], at_most=0, only_if=[~is_positive])
        return quotient, rest
