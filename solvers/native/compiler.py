"""From a kernel's Python to machine code, through Numba. This runs in a process of its own."""

from __future__ import annotations

import importlib
import sys
import typing
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba import cfunc, types
from numba.extending import register_jitable

from .loader import target_machine


def main() -> None:
    source = importlib.import_module(sys.argv[1])
    # A module that must also run without Numba lists the functions that its entry points call.
    for helper in getattr(source, "HELPERS", ()):
        register_jitable(error_model="numpy", forceinline=True)(helper)
    module, *others = map(_to_llvm, source.ENTRY_POINTS)
    for other in others:
        module.link_in(other)
    # The code is loaded without Numba, so it may call nothing of Numba's, or of Python's.
    names = [function.name for function in module.functions if function.is_declaration]
    if foreign := [name for name in names if not name.startswith("llvm.")]:
        sys.exit(f"this Numba makes it call {', '.join(foreign)}")
    sys.stdout.buffer.write(target_machine().emit_object(module))


def _to_llvm(function: Callable[..., int]) -> Any:
    hints = typing.get_type_hints(function, include_extras=True)
    parameters = [
        types.int64 if hint is int else types.CPointer(getattr(types, hint.__metadata__[0]))
        for name, hint in hints.items()
        if name != "return"
    ]
    compiled = cfunc(types.int64(*parameters), error_model="numpy")(function)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = function.__name__
    return module
