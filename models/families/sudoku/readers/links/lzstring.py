"""LZ-string's Base64 form, which f-puzzles packs its links with. The libraries set no bound."""

from __future__ import annotations

import string

_ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_BITS = {symbol: f"{number:06b}" for number, symbol in enumerate(_ALPHABET)}
_BITS |= {" ": _BITS["+"], "-": _BITS["/"]}  # as forms and the library's URL alphabet have them
_BYTE, _WORD, _END = range(3)
_DAMAGED = "the link's data is {}; copy the whole link again"


def decompress(packed: str, limit: int) -> str:
    """Raises ValueError if the data is damaged, or comes to more than `limit` characters."""
    try:
        bits = "".join(map(_BITS.__getitem__, packed.rstrip("=$ ")))
    except KeyError as error:
        place = packed.index(error.args[0]) + 1
        raise ValueError(_DAMAGED.format(f"damaged by {error} at character {place}")) from None
    position = 0

    def take(count: int) -> int:
        nonlocal position
        position += count
        if position > len(bits):
            raise ValueError(_DAMAGED.format("cut short"))
        return int(bits[position - count : position][::-1], 2)

    phrases, pieces, length = ["", "", ""], list[str](), 0
    while (code := take(len(phrases).bit_length())) != _END:
        if code in (_BYTE, _WORD):
            phrases.append(chr(take(8 if code == _BYTE else 16)))
            piece = phrases[-1]
        elif code < len(phrases):
            piece = phrases[code]
        elif code == len(phrases) and pieces:
            piece = pieces[-1] + pieces[-1][0]
        else:
            raise ValueError(_DAMAGED.format(f"damaged at or before character {position // 6 + 1}"))
        if (length := length + len(piece)) > limit:
            raise ValueError(f"the link unpacks to more than {limit:,} characters")
        if pieces:
            phrases.append(pieces[-1] + piece[0])
        pieces.append(piece)
    # JavaScript's characters are UTF-16 units.
    return "".join(pieces).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
