"""Encodes each form of constraint once, and copies its clauses with the Booleans renamed.

A puzzle has few forms: every two-cell cage of sum 10 is the same but for its cells. An encoding
is a plain function of a Draft, its input Booleans and the form, and need not know of the copying.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from operator import itemgetter, neg
from typing import Any, TypeVar

from ..booleans import TRUE, Booleans

_T = TypeVar("_T")
_MOST_KEPT = 500_000
"""Literals in all the templates; about 10 MB."""


class _Packed(defaultdict[int, list[int]]):
    """Rows of literals. Those of each length lie end to end in one list.

    An object for each would take longer to make than an engine takes to load it.
    """

    def __init__(self) -> None:
        super().__init__(list)

    def rows(self) -> Iterator[Sequence[int]]:
        return chain(*[zip(*[iter(each)] * n, strict=True) for n, each in self.items()])


class _Clauses(ABC):
    """Clauses, and stars. A star is the clauses of two literals that set one against its rivals."""

    def __init__(self) -> None:
        self._packed, self._stars = _Packed(), _Packed()

    @abstractmethod
    def add(self, clause: list[int]) -> None: ...

    def exclude(self, literal: int, rivals: list[int]) -> None:
        """Add that no rival holds with the literal. The formula must keep the rivals apart too.

        So a star is also an at-most-one, which some engines load in one step.
        """
        if rivals and literal != -TRUE:
            if len(rivals) > 1:
                self._stars[1 + len(rivals)] += literal, *rivals
            else:
                self._packed[2] += -literal, -rivals[0]


class Draft(_Clauses):
    """Clauses over Booleans of its own: TRUE, then the inputs, then the new ones."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.count = count

    def new(self) -> int:
        self.count += 1
        return self.count

    def add(self, clause: list[int]) -> None:
        if TRUE not in clause:
            # With two indices or more, an itemgetter gives a tuple.
            clause = clause if len(clause) > 1 else [*clause, -TRUE, -TRUE][:2]
            self._packed[len(clause)] += clause


class _Cache(dict[Hashable, tuple[int, list[list[Any]], Any]]):
    size = 0


_templates = _Cache()


class Formula(_Clauses):
    """Booleans, and the clauses over them."""

    def __init__(self, booleans: Booleans) -> None:
        super().__init__()
        self.booleans, self._listed = booleans, list[Sequence[int]]([[TRUE]])

    def __len__(self) -> int:
        in_stars = [len(each) - len(each) // n for n, each in self._stars.items()]
        return len(self._listed) + sum([len(x) // n for n, x in self._packed.items()] + in_stars)

    def __iter__(self) -> Iterator[Sequence[int]]:
        in_stars = [
            zip(map(neg, each[::n]), map(neg, each[rival::n]), strict=True)
            for n, each in self._stars.items()
            for rival in range(1, n)
        ]
        return chain(self._listed, self._packed.rows(), *in_stars)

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
            parts = draft._packed, draft._stars
            renamers = [[(n, itemgetter(*each)) for n, each in part.items()] for part in parts]
            template = draft.count - last, renamers, result
            if _templates.size > _MOST_KEPT:
                _templates.clear()
                _templates.size = 0
            _templates[key] = template
            _templates.size += sum([len(each) for part in parts for each in part.values()]) + 100
        added, (clauses, stars), result = template
        first = self.booleans.count + 1
        self.booleans.count += added
        names = [0, TRUE, *inputs, *range(first, first + added)]
        names += map(neg, names[:0:-1])  # so that a negation is an index too
        for length, rename in clauses:
            self._packed[length] += rename(names)
        for length, rename in stars:
            self._stars[length] += rename(names)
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
