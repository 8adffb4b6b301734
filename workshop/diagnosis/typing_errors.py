"""How likely one number is to be typed for another. The shares are assumed, not measured."""

from __future__ import annotations

_LOOK_ALIKE = {"17", "27", "35", "38", "49", "56", "68", "69", "89", "06", "08", "09"}
_KEYPAD = {"14", "25", "36", "47", "58", "69", "01", "02"}
"""Keys above one another. Those side by side are also neighbours in the top row."""
_TOP_ROW = "1234567890"

_NEXT_KEY, _KEY_ABOVE, _MISREAD, _ANY_DIGIT = 0.15, 0.05, 0.05, 0.04
"""For each such digit. A digit has about two next keys, two above or below, and two look-alikes."""
_SWAPPED, _LOST_OR_ADDED, _ANY_NUMBER = 0.1, 0.03, 0.003


def likelihood(typed: int, meant: int) -> float:
    """The weight of this error among all errors. Only its ratio to others means anything."""
    one, other = str(typed), str(meant)
    weight = _ANY_NUMBER
    if len(one) == len(other):
        wrong = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
        if len(wrong) == 1 and "-" not in wrong[0]:
            weight += _for_digit(*wrong[0]) / len(one)
        elif one == other[::-1]:
            weight += _SWAPPED
    else:
        short, long = sorted([one, other], key=len)
        weight += _LOST_OR_ADDED * any(short == long[:n] + long[n + 1 :] for n in range(len(long)))
    # A total that is one out may also be a slip in adding, as 19 for 20.
    return max(weight, _NEXT_KEY / 2 * (abs(typed - meant) == 1))


def _for_digit(typed: str, meant: str) -> float:
    pair = "".join(sorted(typed + meant))
    beside = abs(_TOP_ROW.index(typed) - _TOP_ROW.index(meant)) == 1
    return (
        _ANY_DIGIT
        + _NEXT_KEY * beside
        + _KEY_ABOVE * (pair in _KEYPAD)
        + _MISREAD * (pair in _LOOK_ALIKE)
    )
