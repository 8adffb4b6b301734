"""Lanes: a 16-bit number for each of the positions that are searched side by side.

Run as Python, that is a NumPy array. Compiled, it is an LLVM vector, and so one register of
whatever kind the processor has. The plain form of each operation comes first, then the compiled.
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from .memory import LANES, Masks

Lanes = Any


def each(number: int) -> Lanes:
    return np.full(LANES, number, np.uint16)


def load(board: Masks, row: int) -> Lanes:
    return np.array(board[row * LANES : (row + 1) * LANES])


def store(board: Masks, row: int, lanes: Lanes) -> None:
    board[row * LANES : (row + 1) * LANES] = lanes


def where(test: Lanes, then: Lanes | int, otherwise: Lanes | int) -> Lanes:
    """Lane by lane, `then` if `test` is not 0."""
    return np.where(test, then, otherwise)


def least(one: Lanes, other: Lanes) -> Lanes:
    return np.minimum(one, other)


def count_bits(lanes: Lanes) -> Lanes:
    return np.bitwise_count(lanes).astype(np.uint16)


def which(test: Lanes) -> int:
    """The lanes that are not 0, as a bit for each."""
    return sum(1 << lane for lane in np.flatnonzero(test).tolist())


def lowest(bits: int) -> int:
    """The place of the lowest set bit."""
    return (bits & -bits).bit_length() - 1


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
_VECTOR = ir.VectorType(ir.IntType(16), LANES)
_ZEROS = _VECTOR([0] * LANES)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _compiles_to(
    function: Callable[..., Any], emit: Callable[..., Any], result: Any, *parameters: Any
) -> None:
    """`emit` writes the LLVM code. A number that is passed for Lanes goes to every lane."""
    accepted = [[_LanesType, types.Integer] if p is _LANES else [type(p)] for p in parameters]
    forms = list(product(*accepted))
    if function.__module__ == "_operator":
        forms.pop()  # that of plain numbers

    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            if any(all(map(isinstance, arguments, form)) for form in forms):
                return result(*arguments)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def convert(value: Any, given: Any, wanted: Any) -> Any:
            if given is _LANES or wanted is not _LANES:
                return context.cast(builder, value, given, wanted)
            number = context.cast(builder, value, given, types.uint16)
            first = builder.insert_element(_ZEROS, number, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

        return emit(builder, *map(convert, values, signature.args, parameters))

    infer_global(function)(Typing)  # pyright: ignore[reportOptionalCall]
    for form in forms:
        lower_builtin(function, *form)(lower)


def _row(builder: Any, board: Any, row: Any) -> Any:
    start = builder.gep(board, [builder.mul(row, row.type(LANES))])
    return builder.bitcast(start, _VECTOR.as_pointer())


def _load(builder: Any, board: Any, row: Any) -> Any:
    return builder.load(_row(builder, board, row), align=2)


def _store(builder: Any, board: Any, row: Any, lanes: Any) -> Any:
    builder.store(lanes, _row(builder, board, row), align=2)
    return ir.IntType(8).as_pointer()(None)


def _where(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.icmp_unsigned("!=", test, _ZEROS), then, otherwise)


def _least(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", one, other), one, other)


def _count_bits(builder: Any, lanes: Any) -> Any:
    kind, name = ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.ctpop.v{LANES}i16"
    return builder.call(get_or_insert_function(builder.module, kind, name), [lanes])


def _which(builder: Any, test: Any) -> Any:
    bits = builder.bitcast(builder.icmp_unsigned("!=", test, _ZEROS), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


def _lowest(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


_BOARD, _INT = types.CPointer(types.uint16), types.int64
_compiles_to(each, lambda builder, lanes: lanes, _LANES, _LANES)
_compiles_to(load, _load, _LANES, _BOARD, _INT)
_compiles_to(store, _store, types.none, _BOARD, _INT, _LANES)
_compiles_to(where, _where, _LANES, _LANES, _LANES, _LANES)
_compiles_to(least, _least, _LANES, _LANES, _LANES)
_compiles_to(count_bits, _count_bits, _LANES, _LANES)
_compiles_to(which, _which, _INT, _LANES)
_compiles_to(lowest, _lowest, _INT, _INT)
_compiles_to(operator.invert, ir.IRBuilder.not_, _LANES, _LANES)
for _operator, _emit in {
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.add: ir.IRBuilder.add,
    operator.sub: ir.IRBuilder.sub,
    operator.lshift: ir.IRBuilder.shl,
    operator.rshift: ir.IRBuilder.lshr,
}.items():
    _compiles_to(_operator, _emit, _LANES, _LANES, _LANES)
