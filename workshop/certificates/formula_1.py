"""The clauses from which version 1 of the certificate is built.

FROZEN, with encoding_1.py: stored certificates are compared with what these two yield, clause by
clause. To change anything, add a version 2 beside them. They share no code with the backends.

A proof is worth something only if every true solution satisfies the clauses. So each method says
what its auxiliary variables mean in a solution.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from math import comb
from typing import Any

Place = tuple[int, int]
"""A row and a column, from 1."""
Clause = tuple[int, ...]

_MOST_COMBINATIONS = 20_000


class Formula:
    """A variable for each digit of each cell, in reading order; then the auxiliary ones."""

    def __init__(self, rows: int, columns: int, digits: range) -> None:
        self.rows, self.columns, self.digits = rows, columns, digits
        self.cells = [(r, c) for r in range(1, rows + 1) for c in range(1, columns + 1)]
        self.variables = rows * columns * len(digits)
        self._given: set[int] = set()
        self._barred: set[int] = set()
        self._rivals: list[list[int]] = []
        self._clauses: list[Clause] = []
        for cell in self.cells:
            options = [self.has(cell, digit) for digit in digits]
            self.add(options)
            self._rivals.append(options)

    def has(self, cell: Place, digit: int) -> int:
        index = (cell[0] - 1) * self.columns + cell[1] - 1
        return index * len(self.digits) + digit - self.digits[0] + 1

    def add(self, literals: Iterable[int]) -> None:
        clause = dict.fromkeys(literals)
        if not any(-literal in clause for literal in clause):
            self._clauses.append(tuple(clause))

    def clauses(self) -> list[Clause]:
        """Where a unit clause bars a digit, the pairs that it satisfies are left out."""
        barred = set(self._barred)
        for rivals in self._rivals:
            for given in self._given.intersection(rivals):
                barred.update(rival for rival in rivals if rival != given)
        clauses: list[Clause] = [(given,) for given in sorted(self._given)]
        clauses += [(-variable,) for variable in sorted(barred)]
        for rivals in self._rivals:
            clauses += combinations([-rival for rival in rivals if rival not in barred], 2)
        return list(dict.fromkeys(clauses + self._clauses))

    def give(self, cell: Place, digit: int) -> None:
        self._given.add(self.has(cell, digit))

    def only(self, cell: Place, allows: Callable[[int], bool]) -> None:
        self._barred.update(self.has(cell, digit) for digit in self.digits if not allows(digit))

    def differ(self, cells: Sequence[Place]) -> None:
        """The cells must be distinct."""
        for digit in self.digits:
            places = [self.has(cell, digit) for cell in cells]
            self._rivals.append(places)
            if len(cells) == len(self.digits):
                self.add(places)

    def relate(self, pairs: Iterable[Sequence[Place]], allows: Callable[[int, int], bool]) -> None:
        """A digit in either cell of a pair needs one that goes with it in the other."""
        for one, other in pairs:
            for a in self.digits:
                partners = [self.has(other, b) for b in self.digits if allows(a, b)]
                self.add([-self.has(one, a), *partners])
            for b in self.digits:
                partners = [self.has(one, a) for a in self.digits if allows(a, b)]
                self.add([-self.has(other, b), *partners])

    def cage_total(self, cells: Sequence[Place], total: int) -> None:
        """For cells that differ. An auxiliary variable is true if its digits are the cage's."""
        if comb(len(self.digits), len(cells)) > _MOST_COMBINATIONS:
            return self.total([(1, cell) for cell in cells], total)
        fitting = [each for each in combinations(self.digits, len(cells)) if sum(each) == total]
        choices = {digits: self._auxiliary() for digits in fitting}
        self.add(choices.values())
        for digit in self.digits:
            places = [self.has(cell, digit) for cell in cells]
            used = self._auxiliary()  # true if the digit is in the cage
            self.add([-used, *places])
            self.add([-used, *(choice for digits, choice in choices.items() if digit in digits)])
            for place in places:
                self.add([-place, used])
            for digits, choice in choices.items():
                self.add([-choice, used if digit in digits else -used])

    def total(self, terms: Sequence[tuple[int, Place]], total: int) -> None:
        """The digits, each times its weight, add up to `total`."""
        ends = [(weight * self.digits[0], weight * self.digits[-1]) for weight, _ in terms]

        def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
            done, left = state[0] + 1, state[1] - terms[state[0]][0] * digit
            within_reach = sum(map(min, ends[done:])) <= left <= sum(map(max, ends[done:]))
            return (done, left) if within_reach else None

        self.walk([cell for _, cell in terms], (0, total), step, lambda state: state[1] == 0)

    def walk(
        self,
        cells: Sequence[Place],
        start: Hashable,
        step: Callable[[Any, int], Hashable],
        accepts: Callable[[Any], bool],
    ) -> None:
        """An automaton reads the cells' digits, and must end in a state that it accepts.

        A step to None is a dead end. An auxiliary variable is true if the automaton is in its
        state after its number of cells.
        """
        states: list[Hashable] = [start]
        layers: list[list[tuple[Hashable, int, Hashable]]] = []
        for _ in cells:
            moves = [
                (state, digit, step(state, digit)) for state in states for digit in self.digits
            ]
            layers.append([move for move in moves if move[2] is not None])
            states = list(dict.fromkeys(move[2] for move in layers[-1]))
        # From the end back, so that a state that leads to no acceptance gets no variable.
        after = {state: self._auxiliary() for state in states if accepts(state)}
        self.add(after.values())
        for cell, layer in zip(cells[::-1], layers[::-1], strict=True):
            live = [move for move in layer if move[2] in after]
            before = {state: self._auxiliary() for state in dict.fromkeys(m[0] for m in live)}
            edges = [(before[old], self.has(cell, digit), after[new]) for old, digit, new in live]
            self._join(edges, [self.has(cell, digit) for digit in self.digits])
            self.add(before.values())
            after = before

    def _join(self, edges: list[tuple[int, int, int]], digits: list[int]) -> None:
        """Each edge is a state, a digit and the next state; those of one edge are true."""
        touching: dict[int, list[tuple[int, int, int]]] = {digit: [] for digit in digits}
        for edge in edges:
            self.add([-edge[0], -edge[1], edge[2]])
            for variable in edge:
                touching.setdefault(variable, []).append(edge)
        for variable, its_edges in touching.items():
            for part in range(3):
                self.add([-variable, *(edge[part] for edge in its_edges)])

    def _auxiliary(self) -> int:
        self.variables += 1
        return self.variables
