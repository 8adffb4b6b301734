"""ISS's general constraints, whose relation, automaton or expression is packed in base 64."""

from __future__ import annotations

import re
import string
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, product
from urllib.parse import unquote

from ...... import rules
from ......rules.patterns import BREAK, Transitions
from ....rule import Rule
from ..draft import Unsupported, title
from .cells import IssDraft

_BASE_64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_MOST_CHARACTERS = 200_000


def _sextets(text: str) -> list[str]:
    if len(text) > _MOST_CHARACTERS:
        raise Unsupported(f"of more than {_MOST_CHARACTERS:,} characters")
    if not re.fullmatch(r"[\w-]*", text, re.ASCII):
        raise ValueError(f"{text!r:.20} is not in base 64")
    return [f"{_BASE_64.index(character):06b}" for character in text]


def set_bits(text: str) -> list[int]:
    """The members of a bit set. Each character has its lowest bit first."""
    bits = "".join(six[::-1] for six in _sextets(text))
    return [place for place, bit in enumerate(bits) if bit == "1"]


def split(items: list[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for item in items:
        if item == separator:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def _lines(items: list[str]) -> list[tuple[str, list[str]]]:
    """An empty item starts another line. So does `_name`, which names those that follow."""
    lines: list[tuple[str, list[str]]] = [("", [])]
    for item in items:
        if item[:1] in ("", "_"):
            lines.append((title(unquote(item[1:]))[:60] if item else lines[-1][0], []))
        else:
            lines[-1][1].append(item)
    if not any(names for _, names in lines):
        raise ValueError("it has no cells")
    return [line for line in lines if line[1]]


def relations(
    draft: IssDraft, arguments: list[str], all_pairs: bool, is_legacy: bool = False
) -> Iterator[Rule]:
    key, *items = arguments or [""]
    bits = set(set_bits(key.translate(str.maketrans("-_", "_-")) if is_legacy else key))
    every = list(product(draft.digits, draft.digits))
    pairs = tuple(pair for n, pair in enumerate(every) if n in bits)
    if all_pairs and set(pairs) != {(b, a) for a, b in pairs}:
        raise Unsupported("that is not symmetric")
    only_compares = len({(a == b, n in bits) for n, (a, b) in enumerate(every)}) <= 2
    for name, names in _lines(items):
        yield rules.Relation(draft.named(names, only_compares), pairs, all_pairs, name)


def patterns(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    packed, *items = arguments or [""]
    if "%" in packed:
        pattern = unquote(packed)
    elif len(_sextets(packed.rstrip("="))) % 4 == 1:
        raise ValueError("its pattern is cut short")
    else:
        pattern = urlsafe_b64decode(packed + "==").decode("latin-1")
    for _, names in _lines(items):
        yield rules.Pattern(draft.named(names), "".join(pattern.split()))


def automata(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    packed, *items = arguments or [""]
    transitions, starts, accepting = _unpack(packed, draft.digits)
    for name, names in _lines(items):
        segments = split(names, "-")
        cells = draft.named(each for segment in segments for each in segment)
        breaks = tuple(accumulate(map(len, segments[:-1])))
        yield rules.Automaton(cells, transitions, starts, accepting, breaks, name)


@lru_cache(64)
def _unpack(packed: str, digits: range) -> tuple[Transitions, tuple[int, ...], tuple[int, ...]]:
    """States come in the order: starting, other accepting, the rest. Each lists its transitions."""
    bits, at = "".join(_sextets(packed))[: len(packed) * 6 // 8 * 8], 0
    if not packed:
        return (), (), ()

    def take(count: int) -> int:
        nonlocal at
        if (at := at + count) > len(bits):
            raise ValueError("its automaton is cut short")
        return int(bits[at - count : at] or "0", 2)

    layout, state_bits, symbols = take(2), take(4) + 1, take(4) + 1
    if layout > 1:
        raise Unsupported("in a format that is not known")
    starts, others = take(state_bits), take(state_bits)
    flags = take(starts)
    accepting = [n for n in range(starts) if flags >> n & 1] + [starts + n for n in range(others)]
    # A state starts with a bit for each symbol, or else with the number of its transitions.
    head, state, moves = symbols if layout else take(4), 0, list[tuple[int, int, int]]()
    while head and len(bits) - at >= head:
        first = take(head)
        for n in range(symbols if layout else first):
            if not layout:
                moves.append((state, take((symbols - 1).bit_length()), take(state_bits)))
            elif first >> n & 1:
                moves.append((state, n, take(state_bits)))
        state += 1
    if "1" in bits[at:]:
        raise ValueError("its automaton has data left over")
    alphabet = [*digits, BREAK]
    transitions = tuple((a, alphabet[n], b) for a, n, b in moves if n < len(alphabet))
    return transitions, tuple(range(starts)), tuple(accepting)
