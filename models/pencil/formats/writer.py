"""Writes an entry of a pencil puzzle in the formats of `convert`. Each function gives lines."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...core.entry import Entry
from ...core.wording import printable
from ..puzzle import LINE_BREAK, PencilPuzzle
from . import non
from .reader import read_address


def lines_of(entry: Entry, format: str) -> list[str]:
    """Raises ValueError, in words that follow the format's name, if it cannot hold the puzzle."""
    puzzle = entry.puzzle
    assert isinstance(puzzle, PencilPuzzle)
    if format not in _WRITERS:
        raise ValueError(f"cannot hold {puzzle.title}")
    name = printable(" ".join(entry.name.split()))
    keys = list(map(puzzle.format, entry.known_solutions[:1]))
    return list(_WRITERS[format](puzzle, name, keys))


def _text(puzzle: PencilPuzzle, name: str, keys: list[str]) -> Iterator[str]:
    yield from [f"# {name}"] * bool(name)
    yield from puzzle.lines()
    for key in keys:
        if key.startswith("["):
            yield f"solution {key}"
        else:
            yield f"solution {puzzle.grid.height} {puzzle.grid.width}"
            yield from key.split(LINE_BREAK)
    yield ""


def _line(puzzle: PencilPuzzle, name: str, keys: list[str]) -> Iterator[str]:
    line = LINE_BREAK.join(each for each in _text(puzzle, "", keys) if each)
    yield f"{line} # {name}" if name else line


def _address(form: str, puzzle: PencilPuzzle, name: str, keys: list[str]) -> Iterator[str]:
    if not (codec := getattr(puzzle, form)):
        raise ValueError(f"cannot hold {puzzle.title}")
    try:
        if (back := read_address(type(puzzle), address := codec.write(puzzle))) != puzzle:
            raise ValueError(
                ", ".join({*puzzle.rule_names(), *puzzle.unknown_rules} ^ {*back.rule_names()})
            )
    except ValueError as error:
        raise ValueError(f"cannot hold it as it is ({error})".removesuffix(" ()")) from None
    yield f"{address} # {name}" if name else address


def _non(puzzle: PencilPuzzle, name: str, keys: list[str]) -> Iterator[str]:
    if not non.holds(puzzle):
        raise ValueError("holds only nonograms that have a clue for every line")
    goal = "".join(map(str, puzzle.parse(keys[0]))) if keys else ""
    return non.lines(puzzle, name, goal)


_WRITERS: dict[str, Callable[[PencilPuzzle, str, list[str]], Iterator[str]]] = {
    "line": _line,
    "grid": _text,
    "rows": _text,
    "link": partial(_address, "link"),
    "game-id": partial(_address, "game_id"),
    "non": _non,
}
