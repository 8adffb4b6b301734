"""The base class of variant rules, and what a rule works with: cells, shapes, grids, builders."""

from __future__ import annotations

import dataclasses
import operator
import re
import types
import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, ClassVar, NamedTuple

from ...core.constraints import Constraint, Literal, Table

_LARGEST_NUMBER = 10**9
KINDS: dict[str, type[Rule]] = {}
"""Every rule that has been defined, by its `kind`."""


class Cell(NamedTuple):
    """Counted from 1. Cells sort in reading order, and print as `r1c1`."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"r{self.row}c{self.column}"

    @classmethod
    def parse(cls, text: str) -> Cell:
        if match := re.fullmatch(r"r([0-9]{1,3})c([0-9]{1,3})", text.strip(), re.IGNORECASE):
            return cls(int(match[1]), int(match[2]))
        raise ValueError(f"{text[:20]!r} is not a cell, such as r2c8")


Cells = tuple[Cell, ...]


@dataclass(frozen=True)
class Shape:
    """A variant without its givens: its size, digits, regions and rules."""

    rows: int
    columns: int
    digits: range
    box: tuple[int, int] | None
    regions: tuple[Cells, ...]
    """The boxes, or else the jigsaw's regions; each in reading order."""
    rules: tuple[Rule, ...]

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return 1 <= cell[0] <= self.rows and 1 <= cell[1] <= self.columns

    def cells(self) -> list[Cell]:
        return [Cell(r + 1, c + 1) for r in range(self.rows) for c in range(self.columns)]

    def index(self, cell: tuple[int, int]) -> int:
        return (cell[0] - 1) * self.columns + cell[1] - 1

    def pairs(self, *moves: tuple[int, int]) -> Iterator[tuple[Cell, Cell]]:
        """Each cell, with each cell that lies one of the moves (down, across) away."""
        for cell in self.cells():
            for down, across in moves:
                if (other := Cell(cell.row + down, cell.column + across)) in self:
                    yield cell, other


@dataclass(frozen=True)
class Grid:
    """A filled grid, indexed by Cell or by (row, column)."""

    shape: Shape
    values: Sequence[int]

    def __getitem__(self, cell: tuple[int, int]) -> int:
        return self.values[self.shape.index(cell)]

    def digits(self, cells: Iterable[tuple[int, int]]) -> list[int]:
        return [self[cell] for cell in cells]

    def differ(self, cells: Iterable[tuple[int, int]]) -> bool:
        digits = self.digits(cells)
        return len(set(digits)) == len(digits)


class Builder:
    """Creates the variables of a variant's Model."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._domains: list[tuple[int, ...]] = [tuple(shape.digits)] * (shape.rows * shape.columns)
        self._names: list[str] = list(map(str, shape.cells()))

    def variable(self, cell: tuple[int, int]) -> int:
        return self.shape.index(cell)

    def variables(self, cells: Iterable[tuple[int, int]]) -> list[int]:
        return list(map(self.variable, cells))

    def literal(self, cell: tuple[int, int], digit: int) -> Literal:
        return Literal(self.variable(cell), digit)

    def auxiliary(self, domain: Iterable[int], name: str) -> int:
        """A new variable that is no part of a solution. Explanations call it by its name."""
        self._domains.append(tuple(domain))
        self._names.append(name)
        return len(self._domains) - 1

    def table(
        self, cells: Iterable[tuple[int, int]], allows: Callable[..., bool], label: str
    ) -> Table:
        """The digits of two or three cells, for which `allows` is true."""
        variables = self.variables(cells)
        rows = product(self.shape.digits, repeat=len(variables))
        return Table(variables, [row for row in rows if allows(*row)], label=label)


class Rule(ABC):
    """Subclass it as a frozen dataclass, whose fields are also its keys in JSON.

    A field of type Cell, or a tuple of them, also takes text: "r1c1 r1c2".
    """

    kind: ClassVar[str]
    """Its name in JSON and in messages."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def __post_init__(self) -> None:
        for name, hint in _fields(type(self)).items():
            try:
                object.__setattr__(self, name, _coerce(getattr(self, name), hint))
            except ValueError as error:
                raise ValueError(f"{self.kind}: {name}: {error}") from None

    @abstractmethod
    def holds(self, grid: Grid) -> bool:
        """Whether the grid obeys the rule. It must not use `constraints`, which it checks."""

    @abstractmethod
    def constraints(self, builder: Builder) -> Iterable[Constraint]:
        """Constraints that allow exactly the grids in which the rule holds."""

    def misfit(self, shape: Shape) -> str | None:
        """Why the rule means nothing in a grid of this shape, or None."""
        return None

    @property
    def label(self) -> str:
        """Its name in messages: its kind, and its first cell if it has any."""
        return " ".join([self.kind, *map(str, self._cells()[:1])])

    def to_dict(self) -> dict[str, Any]:
        fields = dataclasses.fields(self) if dataclasses.is_dataclass(self) else ()
        changed = [field.name for field in fields if getattr(self, field.name) != field.default]
        return {"rule": self.kind} | {name: json_value(getattr(self, name)) for name in changed}

    def _cells(self) -> list[Cell]:
        return list(_cells_in([getattr(self, name) for name in _fields(type(self))]))


@cache
def _fields(kind: type) -> dict[str, Any]:
    hints = typing.get_type_hints(kind)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return {field.name: hints[field.name] for field in fields}


def _cells_in(value: object) -> Iterator[Cell]:
    if isinstance(value, Cell):
        yield value
    elif isinstance(value, tuple | list):
        for each in value:
            yield from _cells_in(each)


def json_value(value: object) -> object:
    if isinstance(value, Cell):
        return str(value)
    if isinstance(value, tuple):
        of_cells = value and all(isinstance(each, Cell) for each in value)
        return " ".join(map(str, value)) if of_cells else list(map(json_value, value))
    return value


def _coerce(value: Any, hint: Any) -> Any:
    """The value as its field's type, from what JSON or a person would write."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union) and type(None) in arguments:
        return None if value is None else _coerce(value, arguments[0])
    if hint is Cell:
        if isinstance(value, str):
            return Cell.parse(value)
        return Cell(*_coerce(value, tuple[int, int]))
    if origin is tuple:
        if isinstance(value, str) and arguments[0] is Cell:
            value = re.split(r"[\s,]+", value.strip())
        if isinstance(value, str | dict) or not isinstance(value, Iterable):
            raise ValueError(f"{value!r:.30} is not a list")
        items = list(value)
        if arguments[-1] is not ... and len(items) != len(arguments):
            raise ValueError(f"it needs {len(arguments)} items, not {len(items)}")
        return tuple(_coerce(item, arguments[0]) for item in items)
    if hint is int:
        is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
        if not is_whole or abs(value) > _LARGEST_NUMBER:
            raise ValueError(f"{value!r:.30} is not a whole number of up to nine digits")
        return operator.index(value)
    if origin is typing.Literal and value not in arguments:
        raise ValueError(f"{value!r:.30} is not one of {', '.join(arguments)}")
    if hint in (str, bool) and not isinstance(value, hint):
        raise ValueError(f"{value!r:.30} is not {'text' if hint is str else 'true or false'}")
    return value


@dataclasses.dataclass(frozen=True)
class UnknownRule(Rule):
    """A rule that was read but is not modelled. No backend takes a puzzle that has one."""

    kind = "unknown"
    name: str

    def holds(self, grid: Grid) -> bool:
        """Always true, since an unknown rule cannot be checked."""
        return True

    def constraints(self, builder: Builder) -> Iterable[Constraint]:
        raise ValueError(f"the rule {self.name} is not known")
