"""Keeps a long run out of memory, as read-only views of its records and puzzles.

A view has what it shares with many others, such as its solver and judgement, in a common `_Shape`.
Its own values wait in a temporary file, and are read when they are asked for.
"""

from __future__ import annotations

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterator, KeysView, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast

from ...models import Entry
from ...models.core.registry import owner_of
from ...models.formats.atomic import as_input_error
from .run import Record

_FIELDS = [each.name for each in fields(Record)]
_IN_MEMORY = 2**20
_ROWS_IN_MEMORY = 10_000
_CHUNK = 256  # Python shares the ints below this
_LENGTH_BITS = 28
_OF_RECORD = {"solver", "repeat", "stop", "verdict", "judgement", "disputed", "message", "count"}
_OF_RECORD |= {"cost", "bound", "host", "auto"}
_OF_PUZZLE = {"suite", "family", "optimum", "copy", "known_count"}


class _Index(int):
    """A value's place in the list that a view has in the file."""


class _Shape(dict[str, Any]):
    """For each key, the shared value or an _Index."""

    __slots__ = ("spill",)
    spill: Spill


class Spill:
    """Makes the views. If it is not `active`, it hands everything back unchanged."""

    def __init__(self, active: bool) -> None:
        self.active = active
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._end, self._is_at_end = 0, True
        self._places = array("q")
        self._last: tuple[int, list[Any]] = -1, []
        self._shapes: dict[tuple[Any, ...], _Shape] = {}

    def line(self, line: dict[str, Any]) -> Any:
        """A line of `puzzles.jsonl`, as a Mapping."""
        if not self.active:
            return line
        own: list[Any] = []
        return _Line(self._shape(line | {"id": None}, _OF_PUZZLE, own), *self._put(own), line["id"])

    def row(self, entry: Entry, line: dict[str, Any] | None, number: int) -> Any:
        """The pair of an entry and its line. Far down a long list, the entry waits in the file."""
        view = line and self.line(line)
        if self.active and number >= _ROWS_IN_MEMORY and line and owner_of(line["family"]):
            with suppress(pickle.PicklingError, TypeError, AttributeError):  # a rule of the user's
                return _Row(self, *self._put([entry]), view)
        return entry, view

    def record(self, record: Record) -> Any:
        if not self.active or type(record) is _Record:
            return record
        own: list[Any] = []
        values = {name: getattr(record, name) for name in _FIELDS} | {"puzzle": None}
        stats = self._shape(record.stats, set(), own)
        shape = self._shape(values | {"stats": id(stats)}, _OF_RECORD | {"stats"}, own)
        shape["stats"] = stats
        return _Record(shape, *self._put(own), record.puzzle)

    def _shape(self, values: Mapping[str, Any], shared: set[str], own: list[Any]) -> _Shape:
        """The shape of these values. Those that it does not hold are added to `own`."""
        start, held = len(own), list[Any]()
        for name, value in values.items():
            is_held = (
                value is None or value == () or (name in shared and isinstance(value, str | int))
            )
            held.append(value if is_held else ...)
            if not is_held:
                own.append(value)
        if (key := (start, *values, *held)) not in self._shapes:
            places = map(_Index, range(start, len(own)))
            items = (next(places) if value is ... else value for value in held)
            self._shapes[key] = _Shape(zip(values, items, strict=True))
            self._shapes[key].spill = self
        return self._shapes[key]

    def _put(self, own: list[Any]) -> tuple[array[int], int]:
        """Returns an array, and where that has the place in the file and the length.

        A view that held the number itself would be half as large again.
        """
        data, start = pickle.dumps(own), self._end
        try:
            if not self._is_at_end:
                self._file.seek(start)
            self._file.write(data)
        except OSError:
            with as_input_error(Path(tempfile.gettempdir())):
                raise
        self._end, self._is_at_end = start + len(data), True
        if len(self._places) == _CHUNK:
            self._places = array("q")
        self._places.append(start << _LENGTH_BITS | len(data))
        return self._places, len(self._places) - 1

    def get(self, at: int) -> list[Any]:
        if at != self._last[0]:
            start, length = divmod(at, 2**_LENGTH_BITS)
            self._file.seek(start)
            self._last, self._is_at_end = (at, pickle.loads(self._file.read(length))), False
        return self._last[1]


class _Line(Mapping[str, Any]):
    """A puzzle's line, or a record's `stats`."""

    __slots__ = ("_id", "_n", "_places", "_shape")

    def __init__(self, shape: _Shape, places: array[int], n: int, id: str | None = None) -> None:
        self._shape, self._places, self._n, self._id = shape, places, n, id

    def __getitem__(self, key: str) -> Any:
        if type(value := self._shape[key]) is _Index:
            return self._shape.spill.get(self._places[self._n])[value]
        return self._id if key == "id" else value

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self._shape else default

    def keys(self) -> KeysView[str]:
        return self._shape.keys()

    def __contains__(self, key: object) -> bool:
        return key in self._shape

    def __iter__(self) -> Iterator[str]:
        return iter(self._shape)

    def __len__(self) -> int:
        return len(self._shape)


class _Row:
    """It unpacks as the pair of an Entry and its line."""

    __slots__ = ("_line", "_n", "_places", "_spill")

    def __init__(self, spill: Spill, places: array[int], n: int, line: Any) -> None:
        self._spill, self._places, self._n, self._line = spill, places, n, line

    def __iter__(self) -> Iterator[Any]:
        return iter((*self._spill.get(self._places[self._n]), self._line))


class _Record:
    """It passes for a Record, and `replace` gives a real one. A subclass would be far larger."""

    __slots__ = ("_n", "_places", "_shape", "puzzle")
    __dataclass_fields__ = Record.__dataclass_fields__
    __class__ = property(lambda self: Record)  # pyright: ignore
    __eq__, __repr__ = Record.__eq__, Record.__repr__

    def __init__(self, shape: _Shape, places: array[int], n: int, puzzle: str) -> None:
        self._shape, self._places, self._n, self.puzzle = shape, places, n, puzzle

    @property
    def stats(self) -> Mapping[str, Any]:
        return _Line(self._shape["stats"], self._places, self._n)

    def to_dict(self) -> dict[str, Any]:
        return Record.to_dict(cast(Record, self)) | {"stats": dict(self.stats)}


def _field(name: str) -> property:
    def read(record: Any) -> Any:
        if type(value := record._shape[name]) is not _Index:
            return value
        return record._shape.spill.get(record._places[record._n])[value]

    return property(read)


for _name in {*_FIELDS} - {"puzzle", "stats"}:
    setattr(_Record, _name, _field(_name))


def with_solver(record: Any, solver: str) -> Any:
    """The record under another solver's name. A view stays a view."""
    if record.solver == solver:
        return record
    if type(record) is not _Record:
        return replace(record, solver=solver)
    shapes, key = record._shape.spill._shapes, (id(record._shape), solver, "renamed")
    if key not in shapes:
        shapes[key] = _Shape(record._shape, solver=solver)
        shapes[key].spill = record._shape.spill
    return _Record(shapes[key], record._places, record._n, record.puzzle)
