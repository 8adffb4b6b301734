"""The base class of variant rules, and their form in JSON."""

from __future__ import annotations

import dataclasses
import operator
import re
import types
import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ...core.constraints import Constraint
from ...core.wording import capital
from .builder import Builder, Constraints
from .shape import Cell, Grid, Move, Shape

if TYPE_CHECKING:
    from .drawing.figures import Drawing

_LARGEST_NUMBER = 10**9
LAYOUTS = "jigsaw", "extra-cells", "repeats-allowed"
"""The kinds of rule that also change the Shape."""
KINDS: dict[str, type[Rule]] = {}
"""Every rule that has been defined, by its `kind`."""


class Rule(ABC):
    """Subclass it as a frozen dataclass, whose fields are also its keys in JSON.

    A field of type Cell, or a tuple of them, also takes text: "r1c1 r1c2".
    """

    kind: ClassVar[str]
    """Its name in JSON and in messages."""

    # How a built-in rule is printed and compared. A user's rule is only stated in words.
    _legend: ClassVar[str] = ""
    """Its meaning in print, as a format of its fields, `tag`, and the digits `low` and `high`."""
    _letters: ClassVar[str] = ""
    """Its tag on the grid. Rules of one kind with different legends get numbers too."""
    _is_numbered: ClassVar[bool] = False
    """Whether each rule of the kind has a number of its own in its tag."""
    _symmetry: ClassVar[typing.Literal["none", "ordered", "reversible", "unordered"]] = "none"
    """Unless "none", it turns with its cells; and then, how much their order matters."""
    _ignores_values: ClassVar[bool] = False
    """The default of `_can_relabel`."""
    _needs_grid: ClassVar[bool] = False
    """Whether it depends on where its cells lie, so that it cannot take extra cells."""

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
    def constraints(self, builder: Builder) -> Constraints:
        """Constraints that allow exactly the grids in which the rule holds."""

    def misfit(self, shape: Shape) -> str | None:
        """Why the rule means nothing in a grid of this shape, or None."""
        return None

    @property
    def label(self) -> str:
        """Its name in messages: its kind, and its first cell if it has any."""
        if "_label" not in (kept := vars(self)):  # `cached_property` takes longer than this saves
            kept["_label"] = self._make_label()
        return kept["_label"]

    def _make_label(self) -> str:
        fields = _placed_fields(type(self))
        first: Any = fields and getattr(self, fields[0])
        if type(first) is tuple and first:
            first = first[0]
        cells = [first] if type(first) is Cell else self._cells()  # it is nearly always there
        return f"{self.kind} {cells[0]}" if cells else self.kind

    def to_dict(self) -> dict[str, Any]:
        fields = dataclasses.fields(self) if dataclasses.is_dataclass(self) else ()
        changed = [field.name for field in fields if getattr(self, field.name) != field.default]
        return {"rule": self.kind} | {name: json_value(getattr(self, name)) for name in changed}

    def _explain(self, shape: Shape, tag: str) -> str:
        """Its sentence in the legend."""
        ends = {"low": shape.digits[0], "high": shape.digits[-1]}
        return self._legend.format(**vars(self) | ends, tag=tag)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        """Its marks on the grid, or None if it has to be spelled out."""
        return None

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        """The rule with its cells, for where no drawing states it."""
        return capital(rule_line(self))

    def _can_move(self, shape: Shape) -> bool:
        """Whether `_moved` gives its image under each rotation and reflection of the grid."""
        return self._symmetry != "none"

    def _can_relabel(self) -> bool:
        """Whether it still holds when the digits are relabelled."""
        return self._ignores_values

    def _moved(self, move: Move) -> Self:
        """The rule on the moved cells, in one standard form of those that mean the same."""

        def image(value: Any) -> Any:
            if isinstance(value, Cell):
                return move(value)
            if isinstance(value, tuple):
                return tuple((sorted if self._symmetry == "unordered" else list)(map(image, value)))
            return value

        values = {name: image(getattr(self, name)) for name in _fields(type(self))}
        if self._symmetry == "reversible":
            values["cells"] = min(values["cells"], values["cells"][::-1])
        return type(self)(**values)

    def _all_rules(self) -> Iterator[Rule]:
        """Itself, and then the rules inside it."""
        yield self

    def _cells(self) -> list[Cell]:
        return _cells_in([getattr(self, name) for name in _placed_fields(type(self))])

    def _fault_in(self, shape: Shape) -> str | None:
        """Why it cannot be a rule of this grid, or None."""
        for cell in self._cells():
            if not cell.is_extra and cell not in shape:
                return f"{cell} is outside the {shape.rows}×{shape.columns} grid"
            if cell.is_extra and not 1 <= cell.column <= len(shape.extras):
                return f"there is no extra cell {cell}; the rule extra-cells declares them"
            if cell.is_extra and self._needs_grid:
                return "it cannot take extra cells"
        return self.misfit(shape)


def rule_line(rule: Rule) -> str:
    """A rule with all its fields, as "cage: r1c1 r1c2; total 3"."""

    def words(value: object) -> str:
        if isinstance(value, dict):
            return f"({line(value)})"
        if not isinstance(value, list):
            return str(value)
        grouped = any(isinstance(each, list) or " " in str(each) for each in value)
        return (", " if grouped else " ").join(map(words, value))

    def line(stored: dict[str, Any]) -> str:
        fields = [(key, words(value)) for key, value in stored.items() if key != "rule"]
        parts = [text if key in ("cell", "cells") else f"{key} {text}" for key, text in fields]
        return f"{stored['rule']}: {'; '.join(parts)}" if parts else stored["rule"]

    return f"{rule.name} (not known)" if isinstance(rule, UnknownRule) else line(rule.to_dict())


def rule_from(data: object, place: str) -> Rule:
    """The inverse of `Rule.to_dict`. A kind that is not in KINDS gives an UnknownRule."""
    if not isinstance(data, dict) or not isinstance(name := data.get("rule"), str):
        raise ValueError(f'{place} must be an object with a "rule", such as "cage"')
    if name not in KINDS:
        return UnknownRule(name)
    kind: Any = KINDS[name]
    fields = {field.name: field for field in dataclasses.fields(kind)}
    given = {key: value for key, value in data.items() if key != "rule"}
    if strays := [key for key in given if key not in fields]:
        known = ", ".join(fields) or "no keys"
        raise ValueError(f"{place} ({name}) has {strays[0]!r:.30}, but takes {known}")
    required = [key for key, field in fields.items() if field.default is dataclasses.MISSING]
    if lacking := [key for key in required if key not in given]:
        raise ValueError(f"{place} ({name}) lacks {lacking[0]}")
    try:
        return kind(**given)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


@cache
def _fields(kind: type) -> dict[str, Any]:
    hints = typing.get_type_hints(kind)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return {field.name: hints[field.name] for field in fields}


@cache
def _placed_fields(kind: type) -> list[str]:
    """The fields that may hold cells. An automaton's other fields are long."""

    def is_numbers(hint: Any) -> bool:
        arguments = typing.get_args(hint)
        return all(map(is_numbers, arguments)) if arguments else hint in (int, ...)

    return [name for name, hint in _fields(kind).items() if not is_numbers(hint)]


def _cells_in(values: Iterable[object]) -> list[Cell]:
    cells: list[Cell] = []
    for value in values:
        if isinstance(value, Cell):
            cells.append(value)
        elif isinstance(value, (tuple, list)):
            cells += _cells_in(value)
        elif isinstance(value, Rule):
            cells += value._cells()
    return cells


def json_value(value: object) -> object:
    if isinstance(value, Cell):
        return str(value)
    if isinstance(value, Rule):
        return value.to_dict()
    if isinstance(value, tuple):
        of_cells = value and all(isinstance(each, Cell) for each in value)
        return " ".join(map(str, value)) if of_cells else list(map(json_value, value))
    return value


@cache
def _parts_of(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    return typing.get_origin(hint), typing.get_args(hint)


def _are_plain(items: list[Any], hint: Any) -> bool:
    """Whether they are numbers, or Cells or rows of numbers, that need no change. It is quick."""
    row = (int, int) if hint is Cell else _parts_of(hint)[1] if _parts_of(hint)[0] is tuple else ()
    if set(row) == {int}:
        kind = Cell if hint is Cell else tuple
        if {*map(type, items)} != {kind} or {*map(len, items)} != {len(row)}:
            return False
        items = list(chain.from_iterable(items))
    elif hint is not int:
        return False
    return {*map(type, items)} == {int} and max(map(abs, items)) <= _LARGEST_NUMBER


def _coerce(value: Any, hint: Any) -> Any:
    """The value as its field's type, from what JSON or a person would write."""
    if hint is int and type(value) is int and abs(value) <= _LARGEST_NUMBER:
        return value
    if hint is Rule:
        return value if isinstance(value, Rule) else rule_from(value, "a rule")
    origin, arguments = _parts_of(hint)
    if origin in (types.UnionType, typing.Union) and type(None) in arguments:
        return None if value is None else _coerce(value, arguments[arguments[0] is type(None)])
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
        if _are_plain(items, arguments[0]):
            return tuple(items)
        return tuple([_coerce(item, arguments[0]) for item in items])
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
