"""Encodes each form of constraint once, and copies its clauses with the Booleans renamed.

A puzzle has few forms: every two-cell cage of sum 10 is the same but for its cells. An encoding
is a plain function of a Draft, its input Booleans and the form, and need not know of the copying.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from operator import itemgetter, neg
from typing import Any, TypeVar

from ..booleans import TRUE, Booleans

_T = TypeVar("_T")
_MOST_KEPT = 500_000
"""Literals in all the templates; about 10 MB."""


class Draft:
    """Clauses over Booleans of its own: TRUE, then the inputs, then the new ones."""

    def __init__(self, count: int) -> None:
        self.count, self.packed = count, defaultdict[int, list[int]](list)

    def new(self) -> int:
        self.count += 1
        return self.count

    def add(self, clause: list[int]) -> None:
        if TRUE not in clause:
            # With two indices or more, an itemgetter gives a tuple.
            clause = clause if len(clause) > 1 else [*clause, -TRUE, -TRUE][:2]
            self.packed[len(clause)] += clause


class _Cache(dict[Hashable, tuple[int, list[Any], Any]]):
    size = 0


_templates = _Cache()


class Formula:
    """Booleans, and the clauses over them.

    Most clauses are packed: those of each length lie end to end in one list. An object for each
    would take longer to make than an engine takes to load it.
    """

    def __init__(self, booleans: Booleans) -> None:
        self.booleans, self._listed = booleans, list[Sequence[int]]([[TRUE]])
        self._packed = defaultdict[int, list[int]](list)

    def __len__(self) -> int:
        return len(self._listed) + sum([len(each) // n for n, each in self._packed.items()])

    def __iter__(self) -> Iterator[Sequence[int]]:
        unpacked = [zip(*[iter(each)] * n, strict=True) for n, each in self._packed.items()]
        return chain(self._listed, *unpacked)

    def add(self, clause: list[int]) -> None:
        if TRUE not in clause:
            self._listed.append(clause or [-TRUE])

    def add_columns(self, *columns: Sequence[int]) -> None:
        """Add a clause for each row. The columns are of one length."""
        width = len(columns)
        rows = [0] * (width * len(columns[0]))
        for index, column in enumerate(columns):
            rows[index::width] = column
        self._packed[width] += rows

    def copy(
        self, encode: Callable[..., _T], inputs: Sequence[int], *form: Hashable
    ) -> tuple[_T, list[int]]:
        """Add the clauses of `encode(draft, inputs, *form)`.

        Returns its result, which is shared, and our literal for each of the draft's.
        """
        if not (template := _templates.get(key := (encode, len(inputs), form))):
            draft = Draft(last := TRUE + len(inputs))
            result = encode(draft, list(range(TRUE + 1, last + 1)), *form)
            renamers = [(n, itemgetter(*each)) for n, each in draft.packed.items() if each]
            template = draft.count - last, renamers, result
            if _templates.size > _MOST_KEPT:
                _templates.clear()
                _templates.size = 0
            _templates[key] = template
            _templates.size += sum(map(len, draft.packed.values())) + 100
        added, renamers, result = template
        first = self.booleans.count + 1
        self.booleans.count += added
        names = [0, TRUE, *inputs, *range(first, first + added)]
        names += map(neg, names[:0:-1])  # so that a negation is an index too
        for length, rename in renamers:
            self._packed[length] += rename(names)
        return result, names

    def copy_on(self, encode: Callable[..., None], scope: Sequence[int], *form: Hashable) -> None:
        """Add the clauses of `encode(draft, columns, *form)`; a column is a variable's Booleans."""
        columns = [self.booleans.values[variable] for variable in scope]
        inputs = [boolean for each in columns if len(each) > 1 for boolean in each.values()]
        self.copy(_on_columns, inputs, encode, tuple(map(tuple, columns)), form)


def _on_columns(
    draft: Draft,
    _: list[int],
    encode: Callable[..., None],
    domains: Sequence[Sequence[int]],
    form: tuple[Hashable, ...],
) -> None:
    encode(draft, Booleans(domains).values, *form)
