"""Finds the puzzles in a JSON value: our own form, other programs', and any that holds a grid."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import isqrt
from typing import Any

from ....core.entry import Entry
from ....formats.readers import read_strange_record
from ..classic import LARGEST, Sudoku
from ..puzzle_json import FORMAT, KEYS, from_json
from .fields import Field, Role, role_of, warn_of_rules
from .links import read_variant_json
from .record import is_grid_like, record_entry
from .symbols import Options

NO_PUZZLE = 'it holds no puzzle; put the grid under a key such as "puzzle"'
_NATIVE_EXTRAS = {"name", "solution", "solutions", "warning", "parameters"}


def nests(value: Any) -> bool:
    return type(value) is list or type(value) is dict


def is_native(data: Mapping[str, Any]) -> bool:
    rules = data.get("rules")
    has_rules = isinstance(rules, list) and any(isinstance(rule, dict) for rule in rules)
    return data.get("format") == FORMAT or has_rules


class TreeWalker:
    """Gives an entry for each puzzle in a value, with its path in the source."""

    def __init__(self, source: str, prefix: str, options: Options) -> None:
        self._source, self._prefix, self._options = source, prefix, options

    def entries(self, value: Any, path: str, outer: Sequence[Field]) -> Iterator[Entry]:
        """`outer` are the fields of the objects around it, which may bear on it too."""
        source = self._prefix + path if path else self._source
        if isinstance(value, dict):
            yield from self._object(value, source, path, outer)
        elif self._is_grid(value):
            yield record_entry(source, value, outer, self._options)
        elif self._is_pair(value, source):
            key = Field("solution", Role.SOLUTION, value[1])
            yield record_entry(source, value[0], [*outer, key], self._options)
        elif isinstance(value, list) and self._holds_grid(value):
            shared = [
                field for field in outer if len(value) == 1 or field.role is not Role.SOLUTION
            ]
            keys = [field for field in outer if field not in shared]
            for n, item in enumerate(value):
                own = [_nth(key, n, len(value)) for key in keys]
                yield from self.entries(item, f"{path}[{n}]", shared + own)
        else:
            yield Entry(source=source, error=NO_PUZZLE, text=json.dumps(value)[:8000])

    def _object(
        self, data: dict[str, Any], source: str, path: str, outer: Sequence[Field]
    ) -> Iterator[Entry]:
        if entry := self._known_form(data, source):
            stated = [f.label for f in outer if f.role is Role.RULE and f.value]
            yield replace(entry, warning=entry.warning or warn_of_rules(*stated))
            return
        fields = [Field(key, role_of(key), value) for key, value in data.items()]
        named = [field for field in fields if field.role is Role.PUZZLE]
        holders = [field for field in named if self._holds_grid(field.value)] or [
            field
            for field in fields
            if field.role in (Role.OTHER, Role.NAME) and self._holds_grid(field.value)
        ]
        if len(holders) > 1:  # one of a series may be too damaged to look like a grid
            series = {_stem(field.label) for field in holders}
            holders = [field for field in fields if _stem(field.label) in series]
        others = [
            field._replace(role=Role.OTHER) if field.role is Role.PUZZLE else field
            for field in fields
            if not any(field is holder for holder in holders)
        ]
        if not holders:
            if not named:
                yield Entry(source=source, error=NO_PUZZLE, text=json.dumps(data)[:8000])
            else:
                yield record_entry(source, named[0].value, [*outer, *others], self._options)
        for label, _, value in holders:
            alone = len(holders) == 1 and self._is_grid(value)
            beside = [*outer, *others, *[Field("name", Role.NAME, label)] * (len(holders) > 1)]
            if isinstance(value, list) and not self._is_grid(value):  # its name is the collection's
                beside = [
                    f._replace(role=Role.OTHER) if f.role is Role.NAME and f.label in data else f
                    for f in beside
                ]
            inner = path if alone else f"{path}.{label}".removeprefix(".")
            yield from self.entries(value, inner, beside)

    def _known_form(self, data: dict[str, Any], source: str) -> Entry | None:
        if entry := read_strange_record(data, source):
            return entry
        if data.get("format") != FORMAT and (entry := read_variant_json(data, source)):
            return entry
        return _read_native(data, source, self._options) if is_native(data) else None

    def _holds_grid(self, value: Any) -> bool:
        if isinstance(value, dict):
            is_known = self._known_form(value, "") is not None
            return is_known or any(map(self._holds_grid, value.values()))
        items = value if isinstance(value, list) else ()
        return self._is_grid(value) or any(map(self._holds_grid, items))

    def _is_grid(self, value: Any) -> bool:
        """Whether it is meant as one grid, and not as a list of them."""
        if not isinstance(value, list):
            return is_grid_like(value, self._options)
        if not value or any(isinstance(item, dict) for item in value):
            return False
        parts = [item for item in value if isinstance(item, list | str) and len(item) > 2]
        if any(nests(cell) for part in parts if isinstance(part, list) for cell in part):
            return False
        if 2 * sum(map(self._is_whole, parts)) > len(parts):
            return False
        return is_grid_like(value, self._options)

    def _is_whole(self, part: list[Any] | str) -> bool:
        """Whether it is a whole puzzle, and no row: that has high digits, and repeats none."""
        if "://" in part:
            return True
        cells = part.split() if isinstance(part, str) and " " in part else list(map(str, part))
        size, values = isqrt(len(cells)), self._options.values
        if len(cells) > LARGEST or self._options.size:
            return len(cells) > (self._options.size or LARGEST) + 2
        digits = [digit for cell in cells if (digit := values.get(cell))]
        return size >= 4 and bool(digits) and max(digits) <= size and len(digits) >= size

    def _is_pair(self, value: Any, source: str) -> bool:
        """Whether it is [puzzle, solution]."""
        if not (isinstance(value, list) and len(value) == 2 and all(map(self._is_grid, value))):
            return False
        one, other = (record_entry(source, each, [], self._options).puzzle for each in value)
        is_full = isinstance(other, Sudoku) and all(other.givens)
        return is_full and not (isinstance(one, Sudoku) and all(one.givens))


def _stem(label: str) -> str:
    return re.sub("[0-9]+", "0", label)


def _nth(keys: Field, n: int, total: int) -> Field:
    """The solution of puzzle `n`, from a list of solutions beside a list of puzzles."""
    if isinstance(keys.value, list) and len(keys.value) == total:
        return keys._replace(value=keys.value[n])
    return keys._replace(role=Role.OTHER)


def _read_native(data: dict[str, Any], source: str, options: Options) -> Entry:
    name = "" if data.get("name") is None else str(data["name"])
    try:
        if strays := [key for key in data if key not in KEYS and key not in _NATIVE_EXTRAS]:
            known = ", ".join(sorted(KEYS | _NATIVE_EXTRAS))
            raise ValueError(f"the key {strays[0]!r:.40} is not known; the keys: {known}")
        if data.get("format", FORMAT) != FORMAT:
            raise ValueError(f"format is {data['format']!r:.40}, not {FORMAT!r}")
        puzzle = from_json(data, options.box)
        if not isinstance(several := data.get("solutions") or [], list):
            raise ValueError("solutions must be a list")
        keys = [_as_text(key) for key in [data.get("solution"), *several] if key]
        try:
            solutions = tuple(map(puzzle.parse, keys))
        except ValueError:
            raise ValueError("its solution holds something other than digits") from None
    except ValueError as error:
        return Entry(source=source, error=str(error), text=json.dumps(data)[:8000], name=name)
    warning = str(data.get("warning") or "")
    return Entry(
        source=source, puzzle=puzzle, name=name, known_solutions=solutions, warning=warning
    )


def _as_text(key: Any) -> str:
    return " ".join(map(_as_text, key)) if isinstance(key, list) else str(key)
