"""Rules that combine other rules, and the extra cells that they may use."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import ClassVar, Self

from ..constraints.clause_array import ClauseArray
from ..constraints.regular import Regular
from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import AllDifferent, Clause, Constraint, Global, Linear, Literal, Table
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import LAYOUTS, Rule
from ..families.sudoku.shape import MOST_EXTRAS, Grid, Move, Shape
from .cells import Candidates

MOST_DEPTH = 50


@dataclass(frozen=True)
class ExtraCells(Rule):
    """Declares `count` more cells outside the grid, which hold its digits: x1, x2 and so on.

    They are part of a solution, so two solutions may differ in these cells alone.
    """

    kind = "extra-cells"
    count: int

    def misfit(self, shape: Shape) -> str | None:
        total = sum(rule.count for rule in shape.rules if isinstance(rule, ExtraCells))
        fits = self.count > 0 and total <= MOST_EXTRAS
        return None if fits else f"there can be 1 to {MOST_EXTRAS:,} extra cells"

    def holds(self, grid: Grid) -> bool:
        """Always true. The Variant checks that they hold digits."""
        return True

    def constraints(self, builder: Builder) -> Constraints:
        return ()

    def _explain(self, shape: Shape, tag: str) -> str:
        names = "x1 is" if len(shape.extras) == 1 else f"x1 to {shape.extras[-1]} are"
        return f"Extra cells: {names} outside the grid, to be filled with digits too."

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return Drawing()

    def _can_move(self, shape: Shape) -> bool:
        return True


@dataclass(frozen=True)
class _Composite(Rule):
    _joint: ClassVar[str]
    rules: tuple[Rule, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._depth > MOST_DEPTH:
            raise ValueError(f"rules are nested more than {MOST_DEPTH} deep")

    @cached_property
    def _depth(self) -> int:
        return 1 + max((r._depth for r in self.rules if isinstance(r, _Composite)), default=0)

    def misfit(self, shape: Shape) -> str | None:
        for rule in self.rules:
            if rule.kind in LAYOUTS:
                return f"{rule.kind} cannot be inside another rule"
            if reason := rule._fault_in(shape):
                return f"{rule.label}: {reason}"
        return None if self.rules else "it has no rules"

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f" {self._joint} ".join(f"[{rule._spell_out(tag_of)}]" for rule in self.rules)

    def _can_move(self, shape: Shape) -> bool:
        return all(rule._can_move(shape) for rule in self.rules)

    def _can_relabel(self) -> bool:
        return all(rule._can_relabel() for rule in self.rules)

    def _moved(self, move: Move) -> Self:
        return type(self)(tuple(sorted((rule._moved(move) for rule in self.rules), key=repr)))

    def _all_rules(self) -> Iterator[Rule]:
        yield self
        for rule in self.rules:
            yield from rule._all_rules()


@dataclass(frozen=True)
class And(_Composite):
    """All of the rules hold. It groups them as one choice of an Or."""

    kind = "and"
    _joint = "and"

    def holds(self, grid: Grid) -> bool:
        return all(rule.holds(grid) for rule in self.rules)

    def constraints(self, builder: Builder) -> Constraints:
        for rule in self.rules:
            yield from rule.constraints(builder)


@dataclass(frozen=True)
class Or(_Composite):
    """At least one of the rules holds."""

    kind = "or"
    _joint = "or"

    def holds(self, grid: Grid) -> bool:
        return any(rule.holds(grid) for rule in self.rules)

    def constraints(self, builder: Builder) -> Constraints:
        model, switches = builder._bulk_model(self.label), list[Literal]()
        for number, rule in enumerate(self.rules, 1):
            if type(rule) is Candidates and builder._for_search:  # its digits are switches enough
                switches += (x for x in builder._choices(rule.cell) if x.value in rule.digits)
                continue
            name = f"(whether choice {number} of {model.label} is taken)"
            switches.append(Literal(builder.auxiliary((0, 1), name), 1))
            for constraint in rule.constraints(builder):
                _require_if(builder, model, switches[-1], constraint)
        model.clause(*switches)
        return model._flush()


def _require_if(
    builder: Builder, model: ConstraintBuilder, switch: Literal, constraint: Constraint | Global
) -> None:
    """Add the constraint, to hold only if the switch does."""
    match constraint:
        case Clause(literals):
            model.implies([switch], *literals)
        case ClauseArray(pattern, rows) if rows:
            pattern = tuple((-len(rows[0]) - 1, *clause) for clause in pattern)
            model.add(ClauseArray(pattern, [(*row, switch) for row in rows], label=model.label))
        case Linear(terms, at_least=low, at_most=high, only_if=conditions):
            model.linear(terms, low, high, [switch, *conditions])
        case AllDifferent(variables):
            for one, other in combinations(variables, 2):
                for value in model.domains[one]:
                    model.implies([switch, Literal(one, value)], ~Literal(other, value))
        case Table(variables, rows):
            # From either end, each start of a row allows certain values next.
            for way in 1, -1:
                _require_row(model, [switch], variables[::way], [row[::way] for row in rows])
        case Regular(variables, steps, start, accepting):
            values = tuple(sorted({value for each in variables for value in model.domains[each]}))
            automaton = _switched(steps, start, accepting, values)
            model.add(automaton._on([switch.variable, *variables], model.label))
        case _:
            for part in builder._decomposed([constraint]):
                _require_if(builder, model, switch, part)


@lru_cache(64)
def _switched(
    steps: Sequence[tuple[int, int, int]],
    start: int,
    accepting: Sequence[int],
    values: Sequence[int],
) -> Regular:
    """The automaton that reads a switch first. If that is off, it accepts any of the values."""
    states = [start, *accepting, *(n for step in steps for n in step[::2])]
    before, off = min(states) - 1, min(states) - 2
    steps = [(before, 1, start), (before, 0, off), *steps, *((off, v, off) for v in values)]
    return Regular((), steps, before, [*accepting, off])


def _require_row(
    model: ConstraintBuilder,
    so_far: list[Literal],
    variables: Sequence[int],
    rows: list[Sequence[int]],
) -> None:
    """Add clauses by which the variables take one of the rows, if `so_far` all hold."""
    ends: dict[Literal, list[Sequence[int]]] = {}
    for row in rows:
        ends.setdefault(Literal(variables[0], row[0]), []).append(row[1:])
    model.implies(so_far, *ends)
    for literal, rest in ends.items() if variables[1:] else ():
        _require_row(model, [*so_far, literal], variables[1:], rest)
