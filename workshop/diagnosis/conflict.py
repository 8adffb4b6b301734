"""Shrinks a puzzle with no solution to a minimal unsatisfiable subset of its clues.

What is dropped is a constraint of the whole puzzle's Model, not a rule of the puzzle. So to drop a
dot leaves its two cells free, whatever a negative rule says, and to drop more never allows less.
That is why one pass over the members is enough to make the conflict minimal.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from ...models import AllDifferent, BaseSudoku, Builder, Clause, Constraint, Literal, Model
from ...models.pencil import layers
from ...models.pencil.puzzle import PencilPuzzle
from ...solvers.backends.sat.session import SatSession
from .clues import Clue, cell_of, clue_of, pencil_clue, rule_clues
from .oracle import Oracle

_T = TypeVar("_T")


class _Part(NamedTuple):
    """A house, a clue such as a cage, or one pair of cells under a rule such as anti-knight."""

    clue: Clue
    constraints: Sequence[Constraint]


class Conflict:
    """`clues()` cannot all hold at any time. Once `shrink` returns, each of them is needed."""

    def __init__(self, puzzle: BaseSudoku, oracle: Oracle) -> None:
        self._puzzle, self._oracle = puzzle, oracle
        self._facts = puzzle._cell_facts()
        grid = puzzle._without_marks()
        builder = Builder(grid.shape)
        self._cells = len(grid.givens)
        self._houses = self._parts(list(builder._houses()))
        self._rules = [
            self._parts(list(builder._decomposed(rule.constraints(builder))), {rule.label: c.label})
            for rule, c in zip(grid.rules, rule_clues(grid), strict=True)
        ]
        self._empty = Model(builder._domains, decisions=self._cells)

    def _parts(
        self, constraints: Sequence[Constraint], names: dict[str, str] | None = None
    ) -> list[_Part]:
        names = names or {}
        groups: dict[str, list[Constraint]] = {}
        for each in constraints:
            label = each.label or next(iter(names), "a rule")
            groups.setdefault(names.get(label, label), []).append(each)
        parts: list[_Part] = []
        for label, group in groups.items():
            scope = sorted({x for each in group for x in each.scope if x < self._cells})
            cells = tuple(cell_of(self._puzzle, x) for x in scope)
            parts.append(_Part(Clue(label, "rule", cells), group))
        return parts

    def clues(self) -> tuple[Clue, ...]:
        facts = [clue_of(self._puzzle, fact) for fact in sorted(self._facts)]
        return *facts, *(part.clue for part in self._all_parts())

    def _all_parts(self) -> Iterator[_Part]:
        return chain(*self._rules, self._houses)

    def shrink(self) -> None:
        """Whole rules go first and houses last, so that a given is needed in the full grid too."""
        if self._shrink_to_clash():
            return
        self._drop(self._rules)
        self._drop_facts()
        for parts in [*self._rules, self._houses]:
            if parts is self._houses or len(parts) > 1:
                self._drop(parts)

    def _shrink_to_clash(self) -> bool:
        """A repeated digit is the plainest conflict, and needs no search."""
        digits = {fact.variable: fact.value for fact in self._facts if fact.equal}
        for part in chain(self._houses, *self._rules):
            [house, *others] = part.constraints
            if others or not isinstance(house, AllDifferent):
                continue
            if len(house.variables) > len(self._empty.domains[0]):
                continue  # it cannot hold whatever the givens
            first: dict[int, int] = {}
            for cell in filter(digits.__contains__, house.variables):
                if (other := first.setdefault(digits[cell], cell)) != cell:
                    self._facts = [Literal(at, digits[cell]) for at in (other, cell)]
                    self._rules, self._houses = [], [part]
                    return True
        return False

    def _model(self, facts: Sequence[Literal]) -> Model:
        rules = chain.from_iterable(part.constraints for part in self._all_parts())
        return self._empty._with([*rules, *(Clause([fact]) for fact in facts)])

    def _drop(self, members: list[_T]) -> None:
        """Try halves before single members, since most of a puzzle plays no part."""
        chunks = [list(members)] if members else []
        while chunks:
            chunk, before = chunks.pop(), list(members)
            gone = set(map(id, chunk))
            members[:] = [each for each in before if id(each) not in gone]
            needed = True
            try:
                with self._oracle.build(self._model(self._facts)) as built:
                    needed = bool(self._oracle.run(built, 1))
            finally:
                if needed:
                    members[:] = before
            if needed and (half := len(chunk) // 2):
                chunks += chunk[:half], chunk[half:]

    def _drop_facts(self) -> None:
        budget = self._oracle.budget
        with SatSession(self._model([])) as session:
            if (core := session.core(self._facts, budget)) is not None:
                self._facts = core
            # Eliminations go first: a given says more.
            for fact in sorted(self._facts, key=lambda fact: fact.equal):
                if fact in self._facts:
                    core = session.core([each for each in self._facts if each != fact], budget)
                    self._facts = self._facts if core is None else core


class PencilConflict:
    """The same for a pencil puzzle, whose clues are dropped from the puzzle and not its Model."""

    def __init__(self, puzzle: PencilPuzzle, oracle: Oracle) -> None:
        self._puzzle, self._oracle = puzzle, oracle
        self._dropped = set[layers.Clue]()

    def clues(self) -> tuple[Clue, ...]:
        kept = (clue for clue in self._puzzle.clues() if clue not in self._dropped)
        return tuple(pencil_clue(self._puzzle, clue) for clue in kept)

    def shrink(self) -> None:
        chunks = [self._puzzle.clues()]
        while chunks:
            chunk = chunks.pop()
            if not self._oracle.find(self._puzzle.without([*self._dropped, *chunk])):
                self._dropped.update(chunk)
            elif half := len(chunk) // 2:
                chunks += chunk[:half], chunk[half:]
