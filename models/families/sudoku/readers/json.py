"""Recognises and parses JSON and JSON Lines. `json_tree` finds the puzzles in the values."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from ....core.entry import Entry, InputError
from ....core.reader import HEAD, Document, Reader, Stream
from ....formats.readers import read_document
from ....formats.text import LINE_END
from ..classic import Sudoku
from .json_pattern import line_pattern
from .json_tree import NO_PUZZLE, TreeWalker, nests
from .streaming import sudoku_stream
from .symbols import Options

MAX_DEPTH = 32
_TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} deep"
_START = re.compile(r'\s*(?:\{\s*["}\']|\[\s*(?:[\[{"\]]|(?:-?[0-9]+|null)\s*,))')
_SPACE = re.compile(r"\s*")
_COMMENTS = re.compile(r"(?:\s*+(?:#|//)[^\r\n]*+)++")
_BRACKETED_ROW = re.compile(r"\s*\[[^\[\]{}\"]{4,200}\],?\s*")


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
    try:
        pattern = line_pattern(_parse(LINE_END.split(start.text[: 2**15].lstrip(), maxsplit=1)[0]))
    except ValueError:
        pattern = None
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
            yield from TreeWalker(source, f"{source}:", options).entries(value, "", [])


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
        walk = TreeWalker(source, f"{source}:" if len(values) > 1 else f"{origin}:", options)
        entries += walk.entries(value, "", [])
    if all(entry.error == NO_PUZZLE for entry in entries):
        raise InputError(f"{origin}: {NO_PUZZLE.removeprefix('it ')}")
    return entries


def _why(error: ValueError, line: int | None = None) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error).partition(";")[0]
    return f"line {line or error.lineno}, column {error.colno} is not JSON: {error.msg.lower()}"


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        inner = (each.values() if type(each) is dict else each for each in level if nests(each))
        if not (level := [each for some in inner for each in some if nests(each)]):
            return
    raise ValueError(_TOO_DEEP)


JSON = Reader(
    lambda document: bool(document.cached(_json_text)), _read, is_sure=False, stream=_stream
)
BRACKETED_ROWS = Reader(_are_bracketed_rows, _read_bracketed_rows, is_sure=False)
