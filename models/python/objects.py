"""Makes entries of Python values: puzzles, other libraries' models, and collections of them."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from numbers import Integral, Real
from typing import Any

from ..core.entry import Entry, InputError
from ..core.puzzle import Puzzle
from ..core.registry import all_families
from ..read_limits import limited
from .files import PythonFile


def has_parameters(value: Any) -> bool:
    """Whether it is a pair such as `(model, {"n": 8})`."""
    return isinstance(value, tuple | list) and len(value) == 2 and isinstance(value[1], Mapping)


def entry_of(value: Any, source: str) -> Entry | None:
    """None if it is no kind of puzzle. A model that we cannot take is an invalid entry."""
    if has_parameters(value):
        parameters = {str(key): _plain(each, source) for key, each in value[1].items()}
        name = " ".join(f"{key}={each}" for key, each in parameters.items())
        entry = entry_of(value[0], source)
        return entry and replace(entry, name=entry.name or name, parameters=parameters)
    if isinstance(value, Entry):
        if value.puzzle is None or isinstance(value.puzzle, Puzzle):
            return value
        inner = entry_of(value.puzzle, source)
        return inner and replace(
            value, puzzle=inner.puzzle, error=inner.error, _read_stop=inner._read_stop
        )
    if isinstance(value, Puzzle):
        return Entry(source=source, puzzle=value, suite="input")
    blank = Entry(source=source, suite="input")

    def converted() -> list[Entry]:
        puzzles = filter(None, (family.convert(value) for family in all_families()))
        try:
            return [replace(blank, puzzle=puzzle) for puzzle in islice(puzzles, 1)]
        except ValueError as error:
            return [replace(blank, error=str(error))]

    return next(iter(limited(converted, blank)), None)


def _plain(value: object, source: str) -> int | float | str:
    if isinstance(value, bool | str):
        return value
    if isinstance(value, Real) and math.isfinite(value):
        return int(value) if isinstance(value, Integral) else float(value)
    raise InputError(f"{source}: a parameter is a number or a text, not {value!r:.40}")


def read_python(path: str, name: str) -> list[Entry]:
    """Run a file, and take the puzzles that it has under a name, or that this function returns."""
    file, origin = PythonFile(path), f"{path}:{name}"
    value, entries = file.get(name), list[Entry]()
    if inspect.isfunction(value) and _needs_arguments(value):
        example = f'models = [({name}(n), {{"n": n}}) for n in (4, 8)]'
        raise InputError(f"{origin} takes arguments; name a list instead, such as {example}")
    items = _items(value)
    while True:  # one at a time, as a generator may go on to change the model that it gave
        with file.running():
            key, item = next(items, (None, None))
        if key is None:
            break
        source = f"{origin}[{len(entries)}]"
        if not (entry := entry_of(item, source)):
            kinds = "a Puzzle, a Model or a CPMpy model"
            raise InputError(f"{origin} gives a {type(item).__name__}, not {kinds}")
        entries.append(replace(entry, source=source, name=key or entry.name, sha256=file.sha256))
    if not entries:
        raise InputError(f"{origin}: holds no puzzle")
    return entries if entries[1:] else [replace(entries[0], source=origin)]


def _needs_arguments(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind()
    except TypeError:
        return True
    return False


def _items(value: Any) -> Iterator[tuple[str, object]]:
    """Each item, with its key if it comes from a dictionary."""
    value = value() if callable(value) else value
    if isinstance(value, Mapping):
        yield from ((str(key), item) for key, item in value.items())
    elif isinstance(value, Iterable) and not isinstance(value, str) and not has_parameters(value):
        yield from (("", item) for item in value)
    else:
        yield "", value
