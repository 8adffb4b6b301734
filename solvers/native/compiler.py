"""Compiles a kernel to machine code through Numba. It runs in a process of its own."""

from __future__ import annotations

import inspect
import json
import sys
import typing
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from numba import cfunc, types
from numba.core.typing.templates import builtin_registry
from numba.extending import register_jitable


def compile_kernel(
    entry_points: Sequence[Callable[..., int]], sources: Sequence[Path], machine: Any
) -> bytes:
    """A line of JSON that says which parameters are arrays, and then the object code."""
    _register_helpers(sources)
    module, *others = map(_to_llvm, entry_points)
    for other in others:
        module.link_in(other)
    # The code is loaded without Numba, so it may call nothing of Numba's, or of Python's.
    names = [function.name for function in module.functions if function.is_declaration]
    if foreign := [name for name in names if not name.startswith("llvm.")]:
        raise RuntimeError(f"this Numba makes it call {', '.join(foreign)}")
    header = {each.__name__: [hint is not int for hint in _hints(each)] for each in entry_points}
    return json.dumps(header).encode() + b"\n" + machine.emit_object(module)


def _register_helpers(sources: Sequence[Path]) -> None:
    """Let compiled code call any function of the kernel that has no compiled form of its own."""
    files = set(map(str, sources))
    known = {id(function) for function, _ in builtin_registry.globals}
    for module in [m for m in list(sys.modules.values()) if getattr(m, "__file__", "") in files]:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and id(function) not in known:
                register_jitable(error_model="numpy", forceinline=True)(function)


def _hints(function: Callable[..., int]) -> list[Any]:
    hints = typing.get_type_hints(function, include_extras=True)
    return [hints[name] for name in inspect.signature(function).parameters]


def _to_llvm(function: Callable[..., int]) -> Any:
    parameters = [
        types.int64 if hint is int else types.CPointer(getattr(types, hint.__metadata__[0]))
        for hint in _hints(function)
    ]
    compiled = cfunc(types.int64(*parameters), error_model="numpy", forceinline=True)(function)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = function.__name__
    return module
