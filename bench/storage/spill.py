"""Lists that keep a long run out of memory, in a temporary file.

A list of records or puzzles gives out read-only views, which are made as they are asked for. What
a view shares with many others, such as its solver and judgement, stays in memory in a `_Shape`.
"""

from __future__ import annotations

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, KeysView, Mapping, Sequence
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
_MOST_SHAPES = 2000  # beyond this, as with very many repeats, values are too varied to share
_OF_RECORD = {"solver", "repeat", "stop", "verdict", "judgement", "disputed", "message", "count"}
_OF_RECORD |= {"cost", "bound", "host", "auto"}
_OF_PUZZLE = {"suite", "family", "optimum", "copy", "known_count"}


class _File:
    """Pickled values, by number."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts, self._is_at_end = array("q", [0]), True
        self._last: tuple[int, Any] = -1, None

    def put(self, value: object) -> None:
        data = pickle.dumps(value)
        try:
            if not self._is_at_end:
                self._file.seek(self._starts[-1])
            self._file.write(data)
        except OSError:
            with as_input_error(Path(tempfile.gettempdir())):
                raise
        self._starts.append(self._starts[-1] + len(data))
        self._is_at_end = True

    def get(self, n: int) -> Any:
        if n != self._last[0]:
            self._file.seek(start := self._starts[n])
            self._last = n, pickle.loads(self._file.read(self._starts[n + 1] - start))
            self._is_at_end = False
        return self._last[1]


class Entries:
    """Entries by number. If `compact`, those far down the list wait in the file."""

    def __init__(self, entries: Iterable[Entry], compact: bool) -> None:
        self._file, self._compact, self._count = _File(), compact, 0
        self._held: dict[int, Entry] = {}
        for entry in entries:
            self.append(entry)

    def append(self, entry: Entry) -> None:
        n, self._count = self._count, self._count + 1
        is_far = self._compact and n >= _ROWS_IN_MEMORY
        if is_far and (entry.puzzle is None or owner_of(entry.puzzle.family)):
            with suppress(pickle.PicklingError, TypeError, AttributeError):  # a rule of the user's
                return self._file.put(entry)
        self._held[n] = entry
        if self._compact:
            self._file.put(None)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, n: int) -> Entry:
        return self._held.get(n) or self._file.get(n)

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(self._count))

    def pop(self, n: int) -> Entry:
        """The entry, for the last time. The others keep their numbers."""
        return self._held.pop(n, None) or self._file.get(n)


class _Index(int):
    """A value's place in the list that a view has in the file."""


class _Shape(dict[str, Any]):
    """For each key, the shared value or an _Index."""

    __slots__ = ("spill",)
    spill: Spill


class Spill(_File):
    """Holds records and lines of `puzzles.jsonl` by number, each with its puzzle's id."""

    def __init__(self) -> None:
        super().__init__()
        self.ids: list[str] = []
        self._shapes: dict[tuple[Any, ...], _Shape] = {}

    def view(self, item: Any) -> _Line | _Record:
        if type(item) in (_Line, _Record) and item._shape.spill is self:
            return item
        own: list[Any] = []
        if isinstance(item, Record):
            kind, id = _Record, item.puzzle
            stats = self._shape(item.stats, set(), own)
            values = {name: getattr(item, name) for name in _FIELDS}
            shape = self._shape(values | {"puzzle": None, "stats": stats}, _OF_RECORD, own)
        else:
            kind, id = _Line, item["id"]
            shape = self._shape({**item, "id": None}, _OF_PUZZLE, own)
        self.put(own)
        self.ids.append(id)
        return kind(shape, len(self.ids) - 1)

    def _shape(self, values: Mapping[str, Any], shared: set[str], own: list[Any]) -> _Shape:
        """The shape of these values. Those that it does not hold are added to `own`."""
        held, shared = list[Any](), shared if len(self._shapes) < _MOST_SHAPES else set()
        for name, value in values.items():
            is_shared = name in shared and isinstance(value, str | int)
            if not (is_shared or value is None or value == () or type(value) is _Shape):
                own.append(value)
                value = _Index(len(own) - 1)
            held.append(value)
        return self.shared(zip(values, held, strict=True))

    def shared(self, items: Iterable[tuple[str, Any]]) -> _Shape:
        """The one shape with these items."""
        shape = _Shape(items)
        shape.spill, values = self, shape.values()
        key = *shape, *map(type, values), *(id(v) if type(v) is _Shape else v for v in values)
        return self._shapes.setdefault(key, shape)


class Views(Sequence[Any]):
    """It stands in for a run's list of records or of puzzles, with a few bytes for each."""

    def __init__(self, spill: Spill, items: Iterable[Any] = ()) -> None:
        self.spill, self._kind = spill, cast(Any, _Line)
        self._shapes, self._numbers = list[_Shape](), array("I")
        self.extend(items)

    def append(self, item: Any) -> None:
        view = self.spill.view(item)
        self._kind = type(view)
        self._shapes.append(view._shape)
        self._numbers.append(view._n)

    def extend(self, items: Iterable[Any]) -> None:
        for item in items:
            self.append(item)

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Any]:
        return map(self._kind, self._shapes, self._numbers)

    def __getitem__(self, at: Any) -> Any:
        parts = self._shapes[at], self._numbers[at]
        return list(map(self._kind, *parts)) if isinstance(at, slice) else self._kind(*parts)

    def __setitem__(self, at: Any, value: Any) -> None:
        is_slice = isinstance(at, slice)
        new = Views(self.spill, value if is_slice else [value])
        self._kind, part = new._kind if new else self._kind, slice(None) if is_slice else 0
        self._shapes[at], self._numbers[at] = new._shapes[part], new._numbers[part]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Views) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self)} read-only views>"


def new_list(spill: Spill | None, items: Iterable[Any] = ()) -> list[Any]:
    """A list, or with a Spill, Views that pass for one."""
    return cast("list[Any]", Views(spill, items)) if spill else list(items)


def list_like(source: Sequence[Any], items: Iterable[Any] = ()) -> list[Any]:
    """A list that is as compact as `source`. Use it for any large part of a run."""
    return new_list(source.spill if isinstance(source, Views) else None, items)


class _Line(Mapping[str, Any]):
    """A puzzle's line, or a record's `stats`."""

    __slots__ = ("_n", "_shape")

    def __init__(self, shape: _Shape, n: int) -> None:
        self._shape, self._n = shape, n

    def __getitem__(self, key: str) -> Any:
        if type(value := self._shape[key]) is _Index:
            return self._shape.spill.get(self._n)[value]
        return self._shape.spill.ids[self._n] if key == "id" else value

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

    def __repr__(self) -> str:
        return repr(dict(self))


class _Record:
    """It passes for a Record, and `replace` gives a real one."""

    __slots__ = ("_n", "_shape")
    __dataclass_fields__ = Record.__dataclass_fields__
    __class__ = property(lambda self: Record)  # pyright: ignore
    __eq__, __repr__, to_dict = Record.__eq__, Record.__repr__, Record.to_dict

    def __init__(self, shape: _Shape, n: int) -> None:
        self._shape, self._n = shape, n

    @property
    def puzzle(self) -> str:
        return self._shape.spill.ids[self._n]

    @property
    def stats(self) -> Mapping[str, Any]:
        return _Line(self._shape["stats"], self._n)


def _field(name: str) -> property:
    def read(record: _Record) -> Any:
        if type(value := record._shape[name]) is not _Index:
            return value
        return record._shape.spill.get(record._n)[value]

    return property(read)


for _name in {*_FIELDS} - {"puzzle", "stats"}:
    setattr(_Record, _name, _field(_name))


def with_solver(record: Any, solver: str) -> Any:
    """The record under another solver's name. A view stays a view."""
    if record.solver == solver:
        return record
    if type(record) is not _Record:
        return replace(record, solver=solver)
    shape = record._shape
    return _Record(shape.spill.shared((shape | {"solver": solver}).items()), record._n)
