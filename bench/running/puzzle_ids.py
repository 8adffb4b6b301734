"""Puzzle ids that are the same in every process, so that runs can be resumed and diffed.

An id is a hash of `Puzzle.to_dict()`, which holds the puzzle's text. If that text shows a memory
address, or the order of a set of strings, the id is a hash of the class name and attributes.
A stable text may still leave data out, as an abridged array does. So a puzzle of an unregistered
family also gets `state_sha256`, a hash of its public attributes. No hash covers a class's code.
"""

from __future__ import annotations

import copyreg
import hashlib
import json
import re
from collections import Counter, OrderedDict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import fields, is_dataclass
from functools import cached_property
from numbers import Number
from types import FunctionType, MappingProxyType
from typing import Any, NamedTuple

from ...models import InputError, Model, Puzzle
from ...models.core.registry import owner_of

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6}")
_SCALARS = {type(None), bool, int, float, complex, str, bytes}


class _OrderedSet(frozenset[Any]):
    def __init__(self, items: list[Any]) -> None:
        self.items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)

    def __repr__(self) -> str:
        return repr(self.items)


class _State(NamedTuple):
    digest: str
    sets: dict[int, tuple[_OrderedSet, _OrderedSet]]
    """By `id`, each set in it whose order varies between processes: forwards and backwards."""
    opaque: str = ""
    """The first thing in it that is not data. If there is one, the digest is of no use."""


class PuzzleIds:
    """Gives out ids. A puzzle that comes again gets `-2`, `-3` and so on after its id."""

    def __init__(self, must_be_stable: bool) -> None:
        self._must_be_stable = must_be_stable
        self._seen: Counter[str] = Counter()
        # Each value is kept with its state, so that no other object can take its `id`.
        self._states: dict[int, tuple[object, _State]] = {}

    def identify(self, puzzle: Puzzle, content: dict[str, Any], source: str) -> dict[str, str]:
        """The `id` of the puzzle whose `to_dict()` is `content`, and any `state_sha256`."""
        text, state = json.dumps(content, sort_keys=True), None
        is_known = type(puzzle) is Model or owner_of(puzzle.family)
        if _ADDRESS.search(text) or (not is_known and self._shows_set_order(puzzle)):
            state = self._state([puzzle.family, puzzle, _class_data(type(puzzle))])
            if state.opaque and self._must_be_stable:
                raise InputError(
                    f"{source}: cannot save the run, as this {type(puzzle).__name__} has no stable "
                    f"id: it holds {state.opaque}. Define __str__ to return a text that identifies "
                    "the puzzle and is the same in every process"
                )
            text = text if state.opaque else state.digest
        elif not is_known and type(puzzle).to_dict is Puzzle.to_dict:
            stored: Any = object.__getstate__(puzzle)  # with slots, two dicts
            parts = stored if isinstance(stored, tuple) else [stored]
            named = {k: v for part in parts for k, v in _uncached(puzzle, part or {}).items()}
            state = self._state({k: v for k, v in named.items() if not k.startswith("_")})
        self._seen[digest := _sha256(text)[:16]] += 1
        found = {"id": digest if self._seen[digest] == 1 else f"{digest}-{self._seen[digest]}"}
        return found | ({"state_sha256": state.digest} if state and not state.opaque else {})

    def _shows_set_order(self, puzzle: Puzzle) -> bool:
        """Whether its text changes when its sets are reversed."""
        sets = self._state(puzzle).sets
        copies = (deepcopy(puzzle, {key: both[n] for key, both in sets.items()}) for n in (0, 1))
        try:
            return bool(sets) and next(copies).to_dict() != next(copies).to_dict()
        except Exception:  # the user's class cannot be copied, so its text is taken on trust
            return False

    def _state(self, value: Any) -> _State:
        if type(value) in _SCALARS:
            return _State(ascii(value), {})
        if id(value) not in self._states:
            self._states[id(value)] = value, _State("", {}, "a circular reference")
            try:
                state = self._combined(value)
            except Exception:  # pickle would refuse it too
                state = _State("", {}, f"a {type(value).__name__} that is not plain data")
            self._states[id(value)] = value, state
        return self._states[id(value)][1]

    def _combined(self, value: Any) -> _State:
        if isinstance(value, type | FunctionType):
            is_named = isinstance(value, type) or "<" not in value.__qualname__
            return _State(value.__qualname__, {}, "" if is_named else "a lambda or inner function")
        is_set = issubclass(kind := type(value), set | frozenset)
        is_map = issubclass(kind, dict | MappingProxyType) and kind is not OrderedDict
        is_flat = is_set or kind in (list, tuple)
        parts = value.items() if is_map else value if is_flat else _reduced(value)
        states = [self._state(part) for part in parts]
        digests = [each.digest for each in states]
        sets = {key: both for each in states for key, both in each.sets.items()}
        if is_set and len(items := list(parts)) > 1 and not all(map(_has_fixed_hash, items)):
            sets[id(value)] = _OrderedSet(items), _OrderedSet(items[::-1])
        text = ascii([kind.__name__, sorted(digests) if is_set or is_map else digests])
        return _State(_sha256(text), sets, next((s.opaque for s in states if s.opaque), ""))


def _reduced(value: Any) -> Iterator[object]:
    """The parts from which pickle would rebuild an object."""
    reduce = copyreg.dispatch_table.get(type(value))
    parts: Any = reduce(value) if reduce else value.__reduce_ex__(2)
    for part in [parts] if isinstance(parts, str) else parts:
        if isinstance(part, dict):
            part = _uncached(value, part) or None
        yield list(part) if isinstance(part, Iterator) else part


def _uncached(owner: object, state: dict[Any, Any]) -> dict[Any, Any]:
    kinds = {name: getattr(type(owner), str(name), None) for name in state}
    return {name: state[name] for name in state if not isinstance(kinds[name], cached_property)}


def _class_data(kind: type) -> dict[str, object]:
    """The public constants of the user's own classes."""
    own = [each for each in kind.__mro__[::-1] if not each.__module__.startswith("puzzlebench.")]
    named = {k: v for each in own for k, v in vars(each).items() if not k.startswith("_")}
    return {k: v for k, v in named.items() if not callable(v) and not hasattr(v, "__get__")}


def _has_fixed_hash(value: Any) -> bool:
    """Whether its hash rests on numbers alone, and so is the same in every process."""
    if isinstance(value, tuple | frozenset):
        return all(map(_has_fixed_hash, value))
    if type(value).__hash__ is object.__hash__:
        return False
    if is_dataclass(value):
        return all(_has_fixed_hash(getattr(value, f.name)) for f in fields(value) if f.compare)
    attributes = tuple(getattr(value, "__dict__", {}).values())
    return isinstance(value, Number) or (bool(attributes) and _has_fixed_hash(attributes))


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
