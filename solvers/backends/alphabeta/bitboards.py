"""Bitboards for compiled code. Each of the board's four axes has a lane of a vector.

A bitboard is a signed 64-bit number, as Numba turns a mix of signed and unsigned into floats.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

# Code that is loaded without Numba can keep no call of one function by another.
# Numba fails to type `:=` in a condition, so the kernel does without it.
_OPTIONS: dict[str, Any] = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
inlined: Callable[[Callable[..., Any]], Callable[..., Any]] = njit(error_model="numpy", **_OPTIONS)

_WORD: Any = ir.IntType(64)
_INDEX: Any = ir.IntType(32)
_LANES: Any = ir.VectorType(_WORD, 4)
_AXES = (0, 1), (1, 0), (1, 1), (1, -1)
_STEPS = [8 * down + right for down, right in _AXES]


def signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)


def _ray(square: int, down: int, right: int) -> int:
    places = [(square // 8 + down * n, square % 8 + right * n) for n in range(1, 8)]
    return sum(1 << 8 * row + column for row, column in places if {row, column} <= set(range(8)))


def _with_room(sign: int, steps: int) -> list[int]:
    """For each axis, the squares from which so many steps stay on the board."""
    return [
        sum(1 << n for n in range(64) if _ray(n, sign * down, sign * right).bit_count() >= steps)
        for down, right in _AXES
    ]


_INNER = [up & down for up, down in zip(_with_room(1, 1), _with_room(-1, 1), strict=True)]
CORNERS = signed(0x8100000000000081)


class _Lanes:
    """Four bitboards in LLVM's code, with Python's operators. A shift is by steps on each axis."""

    def __init__(self, code: Any, value: Any) -> None:
        if isinstance(value, Sequence):
            value = ir.Constant(_LANES, [_WORD(signed(each)) for each in value])
        elif value.type == _WORD:
            first = code.insert_element(ir.Constant(_LANES, None), value, _INDEX(0))
            value = code.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INDEX, 4), None))
        self.code, self.value = code, value

    def _apply(self, operation: Any, other: _Lanes | list[int]) -> _Lanes:
        other = other if isinstance(other, _Lanes) else _Lanes(self.code, other)
        return _Lanes(self.code, operation(self.value, other.value))

    def __and__(self, other: _Lanes | list[int]) -> _Lanes:
        return self._apply(self.code.and_, other)

    def __or__(self, other: _Lanes) -> _Lanes:
        return self._apply(self.code.or_, other)

    def __invert__(self) -> _Lanes:
        return self._apply(self.code.xor, [2**64 - 1] * 4)

    def __sub__(self, number: int) -> _Lanes:
        return self._apply(self.code.sub, [number] * 4)

    def shifted(self, steps: int) -> _Lanes:
        shift = self.code.shl if steps > 0 else self.code.lshr
        return self._apply(shift, [abs(steps) * step for step in _STEPS])

    def where(self, left: _Lanes, relation: str, right: _Lanes) -> _Lanes:
        holds = self.code.icmp_signed(relation, left.value, right.value)
        return self & _Lanes(self.code, self.code.sext(holds, _LANES))

    def union(self) -> Any:
        lanes = [self.code.extract_element(self.value, _INDEX(n)) for n in range(4)]
        return reduce(self.code.or_, lanes)


def _instruction(emit: Callable[..., Any]) -> Any:
    """A function of whole numbers for compiled code, from one that writes its LLVM code."""

    def typed(*numbers: Any) -> Any:
        signature = types.int64(*[types.int64] * len(numbers))
        return signature, lambda context, code, _, values: emit(code, *values)

    forms = (
        lambda context, a: typed(a),
        lambda context, a, b: typed(a, b),
        lambda context, a, b, c: typed(a, b, c),
    )
    return intrinsic(forms[emit.__code__.co_argcount - 2])


@_instruction
def count(code: Any, bits: Any) -> Any:
    return code.ctpop(bits)


@_instruction
def lowest(code: Any, bits: Any) -> Any:
    """The first square of some bits."""
    return code.cttz(bits, ir.IntType(1)(1))


@_instruction
def moves(code: Any, own: Any, other: Any) -> Any:
    ours, inner = _Lanes(code, own), _Lanes(code, other) & _INNER

    def ends(sign: int) -> _Lanes:
        run, pairs = inner & ours.shifted(sign), inner & inner.shifted(sign)
        run |= inner & run.shifted(sign)
        run |= pairs & run.shifted(2 * sign)
        run |= pairs & run.shifted(2 * sign)
        return run.shifted(sign)

    return code.and_((ends(1) | ends(-1)).union(), code.not_(code.or_(own, other)))


@_instruction
def flips(code: Any, own: Any, other: Any, square: Any) -> Any:
    ours, theirs, (up, down) = _Lanes(code, own), _Lanes(code, other), _rays(code, square)
    # Upwards, a subtraction finds the first square that is not theirs.
    stops = up & ~theirs
    before = stops - 1
    upwards = (before & up & theirs).where(stops & ~before & ours, "!=", _Lanes(code, [0] * 4))
    # Downwards, that square is the highest: it is ours if ours make the greater number.
    beyond = stops = down & ~theirs
    for steps in -1, -2, -4:
        beyond |= beyond.shifted(steps)
    return (upwards | (down & ~beyond).where(stops & ours, ">", stops & ~ours)).union()


def _rays(code: Any, square: Any) -> list[_Lanes]:
    table: Any = code.module.globals.get("othello_rays")
    if table is None:
        rays = [
            _Lanes(code, [_ray(n, sign * down, sign * right) for down, right in _AXES]).value
            for n in range(64)
            for sign in (1, -1)
        ]
        table = ir.GlobalVariable(code.module, ir.ArrayType(_LANES, len(rays)), "othello_rays")
        table.linkage, table.global_constant = "linkonce_odr", True
        table.initializer = ir.Constant(table.value_type, rays)  # pyright: ignore
    places = [code.add(code.add(square, square), _WORD(n)) for n in (0, 1)]
    return [_Lanes(code, code.load(code.gep(table, [_WORD(0), place]))) for place in places]


@_instruction
def around(code: Any, discs: Any) -> Any:
    """The squares from which a move might one day flip one of the discs."""
    inner = _Lanes(code, discs) & _INNER
    return (inner.shifted(1) | inner.shifted(-1)).union()


@_instruction
def _exposed(code: Any, empty: Any, firm: Any) -> Any:
    """The squares with an axis that has an empty square, and no edge or firm disc beside them."""
    up = down = _Lanes(code, empty)
    for steps in 1, 2, 4:
        up |= (up & _ROOM[steps]).shifted(steps)
        down |= (down & _ROOM[-steps]).shifted(-steps)
    beside = _Lanes(code, firm).shifted(1) | _Lanes(code, firm).shifted(-1)
    return ((up | down) & _INNER & ~beside).union()


_ROOM = {sign * steps: _with_room(sign, steps) for sign in (1, -1) for steps in (1, 2, 4)}


@inlined
def stable(discs: int, empty: int) -> int:
    """Some of the discs of one side that can never be flipped."""
    firm, before = 0, -1
    while firm != before:
        firm, before = discs & ~_exposed(empty, firm), firm
    return firm


@inlined
def quadrant(square: int) -> int:
    return 0x0F0F0F0F << (square & 0b100100)


@inlined
def odd_quadrants(empty: int) -> int:
    odd = 0
    for corner in 0, 4, 32, 36:
        odd |= quadrant(corner) & -(count(empty & quadrant(corner)) & 1)
    return odd


@inlined
def final_score(own: int, other: int) -> int:
    ours, theirs = count(own), count(other)
    return 64 - 2 * theirs if ours > theirs else 2 * ours - 64 if ours < theirs else 0
