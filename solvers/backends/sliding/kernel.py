"""The inner loops, as machine code or as plain Python."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...native.loader import MachineCode, compiling_is_off
from . import loops

_COMPILING = (
    "puzzlebench: compiling the sliding search for this processor; that is needed only once"
)


class Kernel(NamedTuple):
    search: Callable[..., int]
    spread: Callable[..., int]
    pointer: Callable[[array[int] | bytes], Any]
    """As the entry points take it. The caller keeps the array alive."""
    quota: int
    """As many nodes as take a few milliseconds."""
    engine: object = None
    """It owns the machine code."""


@cache
def load_kernel(compiled: bool = True) -> Kernel:
    """Raises ImportError if it cannot be compiled."""
    if not compiled or compiling_is_off():
        return Kernel(*loops.ENTRY_POINTS, lambda values: values, quota=1000)
    code = MachineCode("sliding", loops.__name__, [Path(loops.__file__)], _COMPILING)
    entries = code.entry("search", 6, 5), code.entry("spread", 4, 7)
    return Kernel(*entries, _address, quota=50_000, engine=code)


def _address(values: array[int] | bytes) -> int | bytes:
    return values if isinstance(values, bytes) else values.buffer_info()[0]
