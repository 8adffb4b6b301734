"""All-differents and clauses, packed in the short forms that the kernel's `prepare` reads."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from ....models import Literal
from ....models.constraints.clause_array import Pattern
from .memory import HEADER
from .shared import BIT


class ShortForms:
    """The kernel's parts `distinct` and `clauses`, and what their rules will need at most."""

    def __init__(
        self, distinct: Sequence[Sequence[int]], fewest: int, matches: bool, width: int
    ) -> None:
        self.fewest, self.matches = fewest, matches
        self.distinct, self.peered, self.room, self.watches = _all_different(
            tuple(distinct), fewest, matches, width
        )
        self.clauses = array("q")

    def add_clauses(self, pattern: Pattern, rows: Sequence[Sequence[Literal]]) -> None:
        """As in a ClauseArray that has rows."""
        picks = _picks(pattern, len(rows[0]))
        numbers = [len(rows), len(rows[0]), len(picks), *picks]
        form = f"{len(numbers) + 3 * len(rows) * len(rows[0])}q"
        try:
            packed = struct.pack(form, *numbers, *chain.from_iterable(chain.from_iterable(rows)))
        except struct.error:  # a value is huge, say
            plain = [(x, int(v) if v in BIT else -1, bool(equal)) for x, v, equal in chain(*rows)]
            packed = struct.pack(form, *numbers, *chain.from_iterable(plain))
        self.clauses.frombytes(packed)
        literals = len(rows) * (len(picks) - len(pattern))
        self.watches += literals
        self.room += HEADER * len(rows) * len(pattern) + 2 * literals


@lru_cache(maxsize=8)
def _all_different(
    distinct: tuple[Sequence[int], ...], fewest: int, matches: bool, width: int
) -> tuple[array[int], int, int, int]:
    """Their short form, how many variables need peers, and their rules' room and watches."""
    sizes, variables = list(map(len, distinct)), list(chain.from_iterable(distinct))
    strong = [size for size in sizes if size >= fewest]
    rules = [*sizes, *strong * (1 + matches)]  # the size of each, or more
    room = HEADER * len(rules) + sum(rules) + width * len(strong)
    packed = array("q", [len(sizes), *sizes, *variables])
    return packed, max(variables, default=-1) + 1, room, sum(rules)


@lru_cache(maxsize=128)
def _picks(pattern: Pattern, width: int) -> list[int]:
    """Each clause of the pattern, after its size."""
    if not all(0 < abs(n) <= width for n in chain(*pattern)):
        raise ValueError(f"a pattern of clauses picks a literal that is not in a row of {width}")
    return [n for clause in pattern for n in (len(clause), *clause)]
