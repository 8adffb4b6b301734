"""The shape of each file of a run folder, so that damage is named when it is read."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

_Test = Callable[[Any], bool]
_Shape = Mapping[str, _Test]


def _text(value: Any) -> bool:
    return isinstance(value, str)


def _whole(least: float) -> _Test:
    return lambda value: type(value) is int and value >= least


def _amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


def _maybe(test: _Test) -> _Test:
    return lambda value: value is None or test(value)


def _list_of(test: _Test) -> _Test:
    return lambda value: isinstance(value, list) and all(map(test, value))


def _dict_of(test: _Test) -> _Test:
    return lambda value: isinstance(value, dict) and all(map(test, value.values()))


def _object(needed: _Shape, optional: _Shape) -> _Test:
    """Unlike the other tests it raises, to name the innermost key. Unknown keys are let be."""
    tests = [*needed.items(), *optional.items()]

    def test(values: Any) -> bool:
        if not isinstance(values, dict):
            return False
        for key, passes in tests:
            if key in values and not passes(values[key]):
                raise ValueError(f"{key} cannot be {values[key]!r:.40}")
            if key not in values and key in needed:
                raise ValueError(f"{key} is missing")
        return True

    return test


def _texts(*keys: str) -> dict[str, _Test]:
    return dict.fromkeys(keys, _text)


_MACHINE = _object({}, {"cores": _maybe(_whole(1))})
_SITTING = {"machine": _MACHINE, "cluster": _list_of(_MACHINE), "jobs": _whole(1)}
_OPTIONS = _object(
    {
        "solvers": lambda names: _list_of(_text)(names) and 0 < len(names) == len(set(names)),
        "task": _text,
        "runs": _whole(1),
        "time_limit": _maybe(_amount),
    },
    {"limit": _maybe(_whole(1)), "permute": _whole(0), "jobs": _whole(1)},
)

INFO = _object(
    {
        "options": _OPTIONS,
        "machine": _MACHINE,
        "versions": _dict_of(_text),
        "invalid": _list_of(_object(_texts("source", "message"), {})),
    },
    {
        **_SITTING,
        "definitions": _dict_of(lambda each: bool(each) and _dict_of(_text)(each)),
        "inputs": _list_of(_object(_texts("name", "sha256"), {})),
        "resumed": _list_of(_object({}, _SITTING)),
        "ratings": _object({"format": _whole(1)}, {}),
    },
)
PUZZLE = _object(
    _texts("id", "suite", "source", "name", "family"),
    {**_texts("puzzle", "warning", "optimum"), "known_solutions": _list_of(_text)}
    | {"known_cost": _maybe(_whole(-math.inf))},
)
RECORD = _object(
    {
        **_texts("puzzle", "solver", "stop", "verdict", "judgement"),
        **dict.fromkeys(["repeat", "count"], _whole(0)),
        **dict.fromkeys(["build_s", "solve_s", "cpu_s"], _amount),
        "peak_mb": _maybe(_amount),
        "solutions": _list_of(_text),
        "stats": lambda value: isinstance(value, dict),
    },
    {
        **_texts("message", "host"),
        **dict.fromkeys(["cost", "bound"], _maybe(_whole(-math.inf))),
        "disputed": lambda value: type(value) is bool,
        "pace_s": _maybe(_amount),
    },
)
RATINGS = _object(
    {
        "rate": lambda rate: _text(rate) or _whole(1)(rate),
        "sets": lambda names: _list_of(_text)(names) and bool(names),
    },
    {},
)
RATING = _object(
    {
        **_texts("puzzle", "stop", "verdict"),
        "reach": _dict_of(lambda share: _amount(share) and share <= 1),
        "rating": _maybe(lambda rating: _amount(rating) and rating < 100),
        "level": _maybe(_text),
        "seconds": _amount,
        "time_limit": _maybe(_amount),
    },
    {},
)


def check(values: Any, shape: _Test) -> Any:
    if not shape(values):
        raise ValueError("not a JSON object")
    return values
