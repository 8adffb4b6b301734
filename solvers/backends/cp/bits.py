"""The kernel's primitives: each as plain Python, and then as the instruction that it compiles to.

Numba fails to type `:=` in a condition, and compiles no generator here, so the kernel has neither.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .memory import Numbers


def count(mask: int) -> int:
    return mask.bit_count()


def lowest(mask: int) -> int:
    """The least value in a mask that is not empty."""
    assert mask
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    """The greatest value in a mask that is not empty."""
    assert mask > 0
    return mask.bit_length() - 1


def part(numbers: Numbers, start: int, size: int) -> Numbers:
    """A view of some of the numbers. As plain Python, it checks each index against its size."""
    assert 0 <= start <= start + size <= len(numbers)
    return numbers[start : start + size]


def is_single(mask: int) -> bool:
    """Whether a mask has at most one value."""
    return mask & (mask - 1) == 0


def between(low: int, high: int) -> int:
    """The mask of the values from `low` to `high`, which may lie outside any mask."""
    return ((1 << max(min(high + 1, 62), 0)) - 1) & -(1 << max(min(low, 62), 0))


def _compiles_to(function: Callable[..., Any], emit: Callable[..., Any], *parameters: Any) -> None:
    """Make compiled code call `emit(builder, *arguments)`. The result is like the first of them."""

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            return parameters[0](*parameters)

    register: Any = infer_global(function)
    register(Typing)
    lower_builtin(function, *parameters)(lambda _, builder, __, values: emit(builder, *values))


_INT, _NEVER_ZERO = types.int64, ir.IntType(1)(1)
_compiles_to(count, lambda code, mask: code.ctpop(mask), _INT)
_compiles_to(lowest, lambda code, mask: code.cttz(mask, _NEVER_ZERO), _INT)
_compiles_to(
    highest, lambda code, mask: code.xor(code.ctlz(mask, _NEVER_ZERO), mask.type(63)), _INT
)
_compiles_to(
    part, lambda code, at, start, _: code.gep(at, [start]), types.CPointer(_INT), _INT, _INT
)
