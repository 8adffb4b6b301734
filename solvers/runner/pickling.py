"""Pickles users' solvers and puzzles for a worker, with any code that it could not import."""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from types import FunctionType, ModuleType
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
def _importable(module: ModuleType) -> bool:
    """Whether a worker that imports its name gets this module, and not a namesake."""
    package = module.__name__.partition(".")[0]
    specs = (finder.find_spec(package, None) for finder in sys.meta_path)
    if package == "__main__" or not (spec := next(filter(None, specs), None)):
        return False
    file = getattr(module, "__file__", None)
    if not file or not (spec.has_location or spec.submodule_search_locations):
        return True
    if package == __name__.partition(".")[0]:  # an editable install maps our folders by a hook
        return True
    folders = spec.submodule_search_locations or ()
    return file == spec.origin or any(map(Path(file).is_relative_to, folders))


class _Pickler(cloudpickle.Pickler):
    """Adds what cloudpickle lacks: modules loaded by path, and functions under `cache`."""

    def reducer_override(self, obj: Any) -> Any:
        cached = type(obj) is type(_importable)
        if cached or isinstance(obj, type | FunctionType):
            module = sys.modules.get(obj.__module__)
            by_value = not module or not _importable(module)
            if module and by_value:
                cloudpickle.register_pickle_by_value(module)
            if cached and by_value:
                return _cache_again, _unwrap(obj)
        return super().reducer_override(obj)


def _unwrap(cached: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
    return cached.__wrapped__, cached.cache_parameters()


def _cache_again(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return lru_cache(**parameters)(function)
