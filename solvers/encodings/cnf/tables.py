"""Table constraints as clauses. A column has the Boolean of each of a variable's values."""

from __future__ import annotations

from collections.abc import Sequence

from .templates import Draft

_FEW_CONFLICTS = 4


def encode_supports(
    draft: Draft, columns: Sequence[dict[int, int]], rows: Sequence[Sequence[int]]
) -> None:
    """For two variables. A value with few conflicts also gets a clause for each of them."""
    (one, other), allowed = columns, set(rows)
    for own, far, turn in (one, other, 1), (other, one, -1):
        for value, boolean in own.items():
            partners = [b for partner, b in far.items() if (value, partner)[::turn] in allowed]
            draft.add([-boolean, *partners])
            if turn == 1 and len(far) - len(partners) <= _FEW_CONFLICTS:
                for conflict in [b for b in far.values() if b not in partners]:
                    draft.add([-boolean, -conflict])


def encode_rows(
    draft: Draft, columns: Sequence[dict[int, int]], rows: Sequence[Sequence[int]]
) -> None:
    """A Boolean for each possible row, and each value needs a row that has it."""
    support: list[dict[int, list[int]]] = [{value: [] for value in each} for each in columns]
    for row in rows:
        if all(map(dict.__contains__, columns, row)):
            chosen = draft.new()
            for index, value in enumerate(row):
                draft.add([-chosen, columns[index][value]])
                support[index][value].append(chosen)
    for column, ways in zip(columns, support, strict=True):
        for value, boolean in column.items():
            draft.add([-boolean, *ways[value]])
