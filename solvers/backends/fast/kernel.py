"""The kernel's entry points, as machine code or as plain Python."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...native.loader import MachineCode, compiling_is_off

_COMPILING = "puzzlebench: compiling the fast backend for this processor; that is needed only once"


class Kernel(NamedTuple):
    scan: Callable[..., int]
    search: Callable[..., int]
    check: Callable[..., int]
    pointer: Callable[[Any], Any]
    """A contiguous array, as the entry points take it. The caller keeps the array alive."""
    rounds: int
    """As many rounds of search as take a few milliseconds."""
    engine: object = None
    """It owns the machine code."""


@cache
def load_kernel(compiled: bool = True) -> Kernel:
    """Raises ImportError if it cannot be compiled."""
    if not compiled or compiling_is_off():
        from .entry_points import ENTRY_POINTS

        return Kernel(*ENTRY_POINTS, lambda array: memoryview(array.reshape(-1)), rounds=2)
    sources = Path(__file__).parent.glob("*.py")
    code = MachineCode("fast", f"{__package__}.entry_points", sources, _COMPILING)
    entries = code.entry("scan", 5, 1), code.entry("search", 8, 6), code.entry("check", 4, 1)
    return Kernel(*entries, lambda array: array.ctypes.data, rounds=10_000, engine=code)
