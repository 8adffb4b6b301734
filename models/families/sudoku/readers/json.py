"""JSON and JSON Lines: our own form, other programs' forms, and any object that holds a grid."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import isqrt
from typing import Any

from ....core.entry import Entry, InputError
from ....core.reader import HEAD, Document, Reader, Stream
from ....formats.readers import read_document, read_strange_record
from ....formats.text import LINE_END
from ..classic import LARGEST, Sudoku
from ..puzzle_json import FORMAT, KEYS, from_json
from .fields import Field, Role, role_of, warn_of_rules
from .links import read_variant_json
from .record import is_grid_like, record_entry
from .streaming import PUZZLE, SOLUTION, Capture, LinePattern, field_capture, sudoku_stream
from .symbols import Options

MAX_DEPTH = 32
_TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} deep"
_NO_PUZZLE = 'it holds no puzzle; put the grid under a key such as "puzzle"'
_START = re.compile(r'\s*(?:\{\s*["}\']|\[\s*(?:[\[{"\]]|(?:-?[0-9]+|null)\s*,))')
_NATIVE_EXTRAS = {"name", "solution", "solutions", "warning", "parameters"}
_SPACE = re.compile(r"\s*")
_COMMENTS = re.compile(r"(?:\s*+(?:#|//)[^\r\n]*+)++")
_BRACKETED_ROW = re.compile(r"\s*\[[^\[\]{}\"]{4,200}\],?\s*")
_NUMBER = r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,20})?"


def _json_text(document: Document) -> str:
    """The text, with any comments above it blanked out; or nothing, if it is not JSON."""
    text = document.text
    comments = _COMMENTS.match(text)
    if not _START.match(text, comments.end() if comments else 0):
        return ""
    return re.sub(r"[^\r\n]", "", comments[0]) + text[comments.end() :] if comments else text


def _read(document: Document) -> list[Entry]:
    text = document.cached(_json_text)
    if _is_json_lines(text[:HEAD]):
        return list(_read_json_lines(document, text, 1))
    return _read_json(text, document.origin, Options.of(document))


def _stream(start: Document) -> Stream | None:
    if not (_START.match(start.text) and _is_json_lines(start.head)):
        return None
    pattern = _line_pattern(start.text[: 2**15])
    return sudoku_stream(start, partial(_read_json_lines, start), lambda line: True, pattern)


def _are_bracketed_rows(document: Document) -> bool:
    """Whether each line is a list, but of one row's cells: too few for a puzzle."""
    head = (document.cached(_json_text) or document.text)[:HEAD]
    lines = [line for line in LINE_END.split(head) if line.strip()]
    if len(lines) < 4 or not all(map(_BRACKETED_ROW.fullmatch, lines)):
        return False
    return len(re.findall(r"\w+|\.", lines[0])) < 50


def _read_bracketed_rows(document: Document) -> list[Entry]:
    text = re.sub(r"\[|\],?", "", document.cached(_json_text) or document.text)
    return read_document(
        Document(document.origin, text, {**document.options, "family": Sudoku.family})
    )


def _is_json_lines(head: str) -> bool:
    """Whether most lines are whole values. A list with an item a line has commas between them."""
    lines = [line for line in LINE_END.split(head) if line.strip()][:200]
    whole = sum(line.strip()[0] + line.strip()[-1] in ("{}", "[]") for line in lines)
    opens = bool(lines) and lines[0].strip()[-1] in "[{,"
    return len(lines) > 1 and 2 * whole >= len(lines) and not (opens and lines[0].strip() in "[{")


def _parse(text: str) -> Any:
    """Parse one JSON value. Raises ValueError."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        seen: set[str] = set()
        again = next(key for key, _ in pairs if key in seen or seen.add(key))
        raise ValueError(f"an object has the key {again!r:.40} twice")
    return data


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _read_json_lines(document: Document, text: str, first_line: int) -> Iterator[Entry]:
    origin, options = document.origin, Options.of(document)
    for number, line in enumerate(LINE_END.split(text), first_line):
        line, source = line.strip(), f"{origin}:{number}"
        if not line or line.startswith("#"):
            continue
        try:
            value = _parse(line)
            _check_depth(value)
        except ValueError as error:
            yield Entry(source=source, error=_why(error, number), text=line[:8000])
        else:
            yield from _TreeWalker(source, f"{source}:", options).entries(value, "", [])


def _read_json(text: str, origin: str, options: Options) -> list[Entry]:
    """Read one JSON value, or several in a row."""
    values: list[tuple[int, Any]] = []
    at, line, counted = 0, 1, 0
    try:
        while (at := _SPACE.match(text, at).end()) < len(text):  # pyright: ignore
            line, counted = line + text.count("\n", counted, at), at
            value, at = _DECODER.raw_decode(text, at)
            _check_depth(value)
            values.append((line, value))
    except RecursionError:
        raise InputError(f"{origin}: {_TOO_DEEP}") from None
    except ValueError as error:
        raise InputError(f"{origin}: {_why(error)}") from None
    entries: list[Entry] = []
    for line, value in values:
        source = f"{origin}:{line}"
        walk = _TreeWalker(source, f"{source}:" if len(values) > 1 else f"{origin}:", options)
        entries += walk.entries(value, "", [])
    if all(entry.error == _NO_PUZZLE for entry in entries):
        raise InputError(f"{origin}: {_NO_PUZZLE.removeprefix('it ')}")
    return entries


def _why(error: ValueError, line: int | None = None) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error).partition(";")[0]
    return f"line {line or error.lineno}, column {error.colno} is not JSON: {error.msg.lower()}"


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        inner = (each.values() if type(each) is dict else each for each in level if _nests(each))
        if not (level := [each for some in inner for each in some if _nests(each)]):
            return
    raise ValueError(_TOO_DEEP)


def _nests(value: Any) -> bool:
    return type(value) is list or type(value) is dict


def _is_native(data: Mapping[str, Any]) -> bool:
    rules = data.get("rules")
    has_rules = isinstance(rules, list) and any(isinstance(rule, dict) for rule in rules)
    return data.get("format") == FORMAT or has_rules


class _TreeWalker:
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
            yield Entry(source=source, error=_NO_PUZZLE, text=json.dumps(value)[:8000])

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
                yield Entry(source=source, error=_NO_PUZZLE, text=json.dumps(data)[:8000])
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
        return _read_native(data, source, self._options) if _is_native(data) else None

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
        if any(_nests(cell) for part in parts if isinstance(part, list) for cell in part):
            return False
        if 2 * sum(map(self._is_whole, parts)) > len(parts):
            return False
        return is_grid_like(value, self._options)

    def _is_whole(self, part: list[Any] | str) -> bool:
        """Whether it is a whole puzzle, and no row: that has high digits, and repeats none."""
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


def _line_pattern(head: str) -> LinePattern | None:
    """The pattern of objects with the first line's keys, and values as simple as its own."""
    try:
        first = _parse(LINE_END.split(head.lstrip(), maxsplit=1)[0])
    except ValueError:
        return None
    if not isinstance(first, dict) or _is_native(first) or read_variant_json(first, ""):
        return None
    pieces: list[str] = []
    captures: list[Capture] = []
    string = r'"[^"\\\x00-\x1f]{0,60}"'
    for label, value in first.items():
        role = role_of(label)
        if role in (Role.PUZZLE, Role.SOLUTION) and (grid := _json_grid(value, role)):
            pattern, part = grid, Capture(role)
        elif role is Role.NAME:
            pattern = rf"({string}|0|[1-9][0-9]{{0,17}})"
            part = field_capture(label, role, lambda text: text.strip('"'))
        elif label == "format":
            return None
        else:
            pattern = rf"({string}|{_NUMBER}|true|false|null|\[\])"
            part = field_capture(label, Role.OTHER if role is Role.PUZZLE else role, json.loads)
        pieces.append(f"{re.escape(json.dumps(label))}: ?{pattern}")
        captures.append(part)
    if [part.role for part in captures].count(Role.PUZZLE) != 1:
        return None
    return LinePattern.of(rf"\{{ ?{', ?'.join(pieces)} ?\}}", captures)


def _json_grid(value: Any, role: Role) -> str | None:
    def listed(item: str, times: int) -> str:
        return rf"\[{item}(?:, ?{item}){{{times - 1}}}\]"

    if isinstance(value, str) and len(value) == 81:
        return f'"({PUZZLE if role is Role.PUZZLE else SOLUTION})"'
    if isinstance(value, list) and len(value) in (9, 81):
        return f"({listed('[0-9]', 81) if len(value) == 81 else listed(listed('[0-9]', 9), 9)})"
    return None


JSON = Reader(
    lambda document: bool(document.cached(_json_text)), _read, is_sure=False, stream=_stream
)
BRACKETED_ROWS = Reader(_are_bracketed_rows, _read_bracketed_rows, is_sure=False)
