"""Pickles users' solvers and puzzles for a worker, with any code that it could not import."""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from types import FunctionType
from typing import Any

import cloudpickle

from ...models import InputError


def dumps(value: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def dumps_or_refuse(value: object) -> bytes:
    try:
        return dumps(value)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{value} cannot be copied to a worker process ({error}); "
            "make such things in its load() method"
        ) from error


@cache
def _importable(package: str) -> bool:
    return package != "__main__" and any(f.find_spec(package, None) for f in sys.meta_path)


class _Pickler(cloudpickle.Pickler):
    """Adds what cloudpickle lacks: modules loaded by path, and functions under `cache`."""

    def reducer_override(self, obj: Any) -> Any:
        cached = type(obj) is type(_importable)
        if cached or isinstance(obj, type | FunctionType):
            module = sys.modules.get(obj.__module__)
            if module and not _importable(module.__name__.partition(".")[0]):
                cloudpickle.register_pickle_by_value(module)
                if cached:
                    return _cache_again, _unwrap(obj)
        return super().reducer_override(obj)


def _unwrap(cached: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
    return cached.__wrapped__, cached.cache_parameters()


def _cache_again(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return lru_cache(**parameters)(function)
