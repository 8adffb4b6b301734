"""Encodes each form of constraint once, and copies its clauses with the Booleans renamed.

A puzzle has few forms: every two-cell cage of sum 10 is the same but for its cells. An encoding
is a plain function of a Draft, its input Booleans and the form, and need not know of the copying.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, repeat, starmap
from operator import call, itemgetter, neg
from typing import Any, TypeVar

from ..booleans import TRUE, Booleans

_T = TypeVar("_T")
_MOST_KEPT = 60_000
"""Clauses in all the templates; about 10 MB."""


class Draft:
    """Clauses over Booleans of its own: TRUE, then the inputs, then the new ones."""

    def __init__(self, count: int) -> None:
        self.count, self.clauses = count, list[Sequence[int]]()

    def new(self) -> int:
        self.count += 1
        return self.count

    def add(self, clause: list[int]) -> None:
        if TRUE not in clause:
            # With two indices or more, an itemgetter gives a tuple.
            self.clauses.append(clause if len(clause) > 1 else [*clause, -TRUE, -TRUE][:2])


class _Cache(dict[Hashable, tuple[int, list[Any], Any]]):
    size = 0


_templates = _Cache()


class Formula:
    """Booleans, and the clauses over them. Most are kept as recipes, and made as they are read."""

    def __init__(self, booleans: Booleans) -> None:
        self.booleans, self._listed = booleans, list[Sequence[int]]([[TRUE]])
        self._recipes: list[Callable[[], Iterable[Sequence[int]]]] = []
        self._unlisted = 0

    def __len__(self) -> int:
        return len(self._listed) + self._unlisted

    def __iter__(self) -> Iterator[Sequence[int]]:
        return chain(self._listed, chain.from_iterable(map(call, self._recipes)))

    def add(self, clause: list[int]) -> None:
        if TRUE not in clause:
            self._listed.append(clause or [-TRUE])

    def add_columns(self, first: Sequence[int], *others: Iterable[int]) -> None:
        """Add a clause for each row. The columns are read afresh each time."""
        self._recipes.append(partial(zip, first, *others))
        self._unlisted += len(first)

    def copy(
        self, encode: Callable[..., _T], inputs: Sequence[int], *form: Hashable
    ) -> tuple[_T, list[int]]:
        """Add the clauses of `encode(draft, inputs, *form)`.

        Returns its result, which is shared, and our literal for each of the draft's.
        """
        if not (template := _templates.get(key := (encode, len(inputs), form))):
            draft = Draft(last := TRUE + len(inputs))
            result = encode(draft, list(range(TRUE + 1, last + 1)), *form)
            template = draft.count - last, list(starmap(itemgetter, draft.clauses)), result
            if _templates.size > _MOST_KEPT:
                _templates.clear()
                _templates.size = 0
            _templates[key] = template
            _templates.size += len(draft.clauses) + 10
        added, clauses, result = template
        first = self.booleans.count + 1
        self.booleans.count += added
        names = [0, TRUE, *inputs, *range(first, first + added)]
        names += map(neg, names[:0:-1])  # so that a negation is an index too
        rename: Any = call
        self._recipes.append(lambda: map(rename, clauses, repeat(names)))
        self._unlisted += len(clauses)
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
