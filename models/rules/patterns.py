"""General rules that are given as data: a relation, an automaton or a regular expression."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, groupby, pairwise
from operator import or_
from typing import Any
from zlib import crc32

from ..constraints.regular import Regular
from ..core.constraints import Table
from ..core.marks import arrowhead, middle, toward
from ..core.wording import spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Grid, Shape
from . import regex
from .bases import Line

_MOST_STATES, _MOST_WORK = 20_000, 3_000_000
_MOST_PRINTED = 100
BREAK = -1
"""What an automaton reads between two segments."""


@dataclass(frozen=True)
class Relation(Line):
    """Each cell and the next hold one of the `pairs`; with `all_pairs`, so does each later one."""

    kind = "relation"
    _letters = "Q"
    _symmetry = "ordered"
    pairs: tuple[tuple[int, int], ...]
    all_pairs: bool = False
    name: str = ""

    def misfit(self, shape: Shape) -> str | None:
        is_long = self.all_pairs and len(self.cells) > 99
        return "it has more than 99 cells" if is_long else super().misfit(shape)

    def holds(self, grid: Grid) -> bool:
        digits, allowed = grid.digits(self.cells), set(self.pairs)
        return all(
            (digit, later) in allowed
            for n, digit in enumerate(digits, 1)
            for later in digits[n : None if self.all_pairs else n + 1]
        )

    def constraints(self, builder: Builder) -> Constraints:
        cells = builder.variables(self.cells)
        relation = _of_pairs(self.pairs)
        for pair in combinations(cells, 2) if self.all_pairs else pairwise(cells):
            yield relation._on(pair, self.label)

    def _explain(self, shape: Shape, tag: str) -> str:
        firsts = groupby(sorted(set(self.pairs)), lambda pair: pair[0])
        rows = [f"{a} then {spaced(b for _, b in pairs)}" for a, pairs in firsts]
        table = "; ".join(rows) or "none"
        later = "any later one" if self.all_pairs else "the next"
        name = self.name or "Relation"
        return f"{name} ({tag}): a digit and {later}, towards any arrowhead, may be: {table}."

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        is_symmetric = set(self.pairs) == {(b, a) for a, b in self.pairs}
        return super()._draw(shape, tag) if is_symmetric else _with_direction(self)


@lru_cache(16)
def _of_pairs(pairs: tuple[tuple[int, int], ...]) -> Table:
    return Table(range(2), pairs)


def _with_direction(rule: Line) -> Drawing | None:
    """A line with an arrowhead at its last cell."""
    if not figures.is_path(rule.cells):
        return None
    before, last = map(middle, rule.cells[-2:])
    head = arrowhead("shaft", before, toward(last, before, -26), 38)
    return figures.line(rule, rule.kind, rule.cells, head)


class _AutomatonLine(Line):
    """A line that an automaton reads."""

    _symmetry = "ordered"

    def misfit(self, shape: Shape) -> str | None:
        try:
            self._regular(shape.digits)
        except ValueError as error:
            return str(error)
        return super().misfit(shape)

    def constraints(self, builder: Builder) -> Constraints:
        cells = builder.variables(self.cells)
        yield self._regular(builder.shape.digits)._on(cells, self.label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return _with_direction(self)

    @abstractmethod
    def _regular(self, digits: range) -> Regular:
        """Its constraint, on any variables. Raises ValueError if that would be too large."""


def _determinised(
    count: int,
    digits: range,
    start: Hashable,
    step: Callable[[Any, int], Hashable],
    accepts: Callable[[Any], bool],
) -> Regular:
    return Regular.from_function(
        range(count), digits, start, step, accepts, most_states=_MOST_STATES, label="its automaton"
    )


class _Successors:
    """A step of the subset construction, on sets as bits. It gives up after too much work."""

    def __init__(self) -> None:
        self._work = 0

    def __call__(self, sets: Mapping[int, int], states: int) -> int:
        self._work += states.bit_count()
        if self._work > _MOST_WORK:
            raise ValueError("its automaton is too large")
        return reduce(or_, (sets.get(state, 0) for state in regex.members(states)), 0)


@dataclass(frozen=True)
class Pattern(_AutomatonLine):
    """The digits, in order, match a regular expression.

    It may have `.`, `[1-3]`, `[^5]`, `|`, brackets, `*`, `+`, `?` and `{2,4}`. A is the digit 10.
    """

    kind = "pattern"
    _legend = "Pattern ({tag}): the digits, towards the arrowhead, match the expression {pattern}"
    _letters = "X"
    pattern: str

    def misfit(self, shape: Shape) -> str | None:
        try:
            size = regex.parse(self.pattern).size
        except ValueError as error:
            return f"its pattern cannot be used: {error}"
        if size * len(self.cells) ** 2 > _MOST_WORK:
            return "its pattern is too large for so many cells"
        return super().misfit(shape)

    def holds(self, grid: Grid) -> bool:
        return regex.matches(regex.parse(self.pattern), grid.digits(self.cells))

    def _regular(self, digits: range) -> Regular:
        return _of_pattern(self.pattern, len(self.cells), digits)


@lru_cache(256)
def _of_pattern(pattern: str, count: int, digits: range) -> Regular:
    positions, successors = regex.Positions(regex.parse(pattern)), _Successors()
    follow = dict(enumerate(positions.follow))
    into = {d: sum((d in each) << n for n, each in enumerate(positions.digits)) for d in digits}

    def step(states: int, digit: int) -> int | None:
        return successors(follow, states) & into[digit] or None

    return _determinised(count, digits, 1, step, lambda states: bool(states & positions.accepting))


Transitions = tuple[tuple[int, int, int], ...]


@dataclass(frozen=True)
class Automaton(_AutomatonLine):
    """An automaton, which need not be deterministic, accepts the digits in order.

    Each transition is a state, a digit and the next state. For each of the `breaks`, it reads -1
    after that many cells.
    """

    kind = "automaton"
    _letters = "U"
    transitions: Transitions
    starts: tuple[int, ...]
    accepting: tuple[int, ...]
    breaks: tuple[int, ...] = ()
    name: str = ""

    def misfit(self, shape: Shape) -> str | None:
        states = [*self.starts, *self.accepting]
        states += (n for each in self.transitions for n in each[::2])
        if not 0 <= min(states, default=0) <= max(states, default=0) < _MOST_STATES:
            return f"its states must be numbers from 0 to {_MOST_STATES - 1:,}"
        if len(self.breaks) > 1000 or set(self.breaks) - set(range(len(self.cells) + 1)):
            return "it takes up to 1,000 breaks, each from 0 to its number of cells"
        return super().misfit(shape)

    def holds(self, grid: Grid) -> bool:
        symbols, states = grid.digits(self.cells), set(self.starts)
        for place in sorted(self.breaks, reverse=True):
            symbols.insert(place, BREAK)
        for symbol in symbols:
            states = {
                to for state, read, to in self.transitions if read == symbol and state in states
            }
        return not states.isdisjoint(self.accepting)

    def _regular(self, digits: range) -> Regular:
        ends = self.starts, self.accepting
        return _of_automaton(self.transitions, *ends, self.breaks, len(self.cells), digits)

    def _explain(self, shape: Shape, tag: str) -> str:
        head = f"{self.name or 'Automaton'} ({tag}): the digits, towards the arrowhead,"
        if len(self.transitions) > _MOST_PRINTED:
            # The checksum gives each such automaton its own tag.
            checksum = crc32(repr((self.transitions, self.starts, self.accepting)).encode())
            return f"{head} suit an automaton that only the puzzle's file states ({checksum:08x})."
        arcs: dict[tuple[int, int], list[object]] = {}
        for state, digit, to in sorted(self.transitions):
            arcs.setdefault((state, to), []).append("/" if digit == BREAK else digit)
        moves = "; ".join(f"{a} to {b} by {spaced(digits)}" for (a, b), digits in arcs.items())
        starts, ends = (" or ".join(map(str, each)) for each in (self.starts, self.accepting))
        return f"{head} lead from state {starts} to state {ends}. The moves are: {moves}."

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return None if self.breaks else super()._draw(shape, tag)

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        cells: list[object] = list(self.cells)
        for place in sorted(self.breaks, reverse=True):
            cells.insert(place, "/")
        return f"Automaton ({tag_of(self)}): {spaced(cells)}"


@lru_cache(256)
def _of_automaton(
    transitions: Transitions,
    starts: tuple[int, ...],
    accepting: tuple[int, ...],
    breaks: tuple[int, ...],
    count: int,
    digits: range,
) -> Regular:
    moves: dict[int, dict[int, int]] = {symbol: {} for symbol in (BREAK, *digits)}
    for state, symbol, to in transitions:
        if symbol in moves:
            moves[symbol][state] = moves[symbol].get(state, 0) | 1 << to
    first, last = (sum(1 << state for state in set(each)) for each in (starts, accepting))
    successors = _Successors()

    due, last_break = Counter(breaks), max(breaks, default=-1)

    def after_breaks(place: int, states: int) -> int:
        for _ in range(due[place]):
            states = successors(moves[BREAK], states)
        return states

    def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
        """The place is counted only as far as it matters for the breaks."""
        states = successors(moves[digit], after_breaks(*state))
        return (state[0] + (state[0] <= last_break), states) if states else None

    return _determinised(count, digits, (0, first), step, lambda s: bool(after_breaks(*s) & last))
