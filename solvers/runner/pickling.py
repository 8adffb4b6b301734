"""Copying users' solvers and puzzles to a worker, with any code that it could not import."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from types import FunctionType
from typing import Any

import cloudpickle


def dumps(value: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


@cache
def _importable(package: str) -> bool:
    return package != "__main__" and any(f.find_spec(package, None) for f in sys.meta_path)


class _Pickler(cloudpickle.Pickler):
    """cloudpickle sees to scripts and notebooks, but not to modules that were loaded by their path,
    nor to functions under `functools.cache`."""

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
