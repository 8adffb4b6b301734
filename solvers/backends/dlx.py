"""The `dlx` backend: exact cover, by Knuth's Algorithm X on dancing links."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...models import Clause, Model, Puzzle
from ..encodings.simplify import beyond_all_different, leave_out_givens, restrict
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome


@dataclass(frozen=True)
class Dlx(Solver):
    """Exact cover by dancing links: each cell once, and each digit once in each house."""

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        return beyond_all_different(puzzle.full_model())

    def build(self, puzzle: Puzzle) -> Built:
        return _Cover(puzzle.model())


class _Cover(Built):
    def __init__(self, model: Model) -> None:
        if reason := beyond_all_different(model):
            raise ValueError(reason)
        self.domains, self.houses = leave_out_givens(model).simplified()
        # Linking is part of building. A search leaves the links undone, so the next links anew.
        self._unused: _Links | None = self._link(self.domains)

    def run(self, query: Find, budget: Budget) -> Outcome:
        links, self._unused = self._unused, None
        if links is None or query.assume:
            links = self._link(restrict(self.domains, query.assume))
        stats = {"items": len(links.length) - 1, "options": links.options, "nodes": 0}
        return Outcome.collect(links.covers(len(self.domains), budget, stats), query, budget, stats)

    def _link(self, domains: Sequence[Sequence[int]]) -> _Links:
        """An option for each candidate. An item for each cell, and for each value of a house."""
        primary = [True] * len(domains)
        options = {(x, value): [x + 1] for x, domain in enumerate(domains) for value in domain}
        for house in self.houses:
            values = {value for x in house.scope for value in domains[x]}
            # Givens that clash have left an empty Clause.
            if len(values) < len(house.scope) or isinstance(house, Clause):
                primary.append(True)  # an item that no option covers
                continue
            item = {value: number for number, value in enumerate(sorted(values), len(primary) + 1)}
            # Where there are more values than cells, a value may go unused.
            primary += [len(values) == len(house.scope)] * len(values)
            for x in house.scope:
                for value in domains[x]:
                    options[x, value].append(item[value])
        return _Links(primary, options)


class _Links:
    """Node 0 heads the ring of uncovered primary items, and nodes 1 to n head the items."""

    def __init__(self, primary: list[bool], options: dict[tuple[int, int], list[int]]) -> None:
        heads = range(len(primary) + 1)
        self.options = len(options)
        self.length = [0] * len(heads)
        self.left, self.right = list(heads), list(heads)
        ring = [0, *(item for item in heads[1:] if primary[item - 1])]
        for item, following in zip(ring, [*ring[1:], 0], strict=True):
            self.right[item], self.left[following] = following, item
        self.up, self.down, self.item = list(heads), list(heads), list(heads)
        self.siblings: list[list[int]] = [[] for _ in heads]  # the other nodes of a node's option
        self.candidate = [(0, 0)] * len(heads)
        for candidate, items in options.items():
            nodes = list(range(len(self.up), len(self.up) + len(items)))
            for place, (node, item) in enumerate(zip(nodes, items, strict=True)):
                self.up.append(self.up[item])
                self.down.append(item)
                self.down[self.up[item]] = node
                self.up[item] = node
                self.length[item] += 1
                self.siblings.append(nodes[:place] + nodes[place + 1 :])
            self.item += items
            self.candidate += [candidate] * len(items)

    def covers(self, cells: int, budget: Budget, stats: dict[str, int]) -> Iterator[list[int]]:
        chosen: list[int] = []  # a node for each level; an item's head before its first option
        while True:
            if self.right[0] == 0:
                values = dict(self.candidate[node] for node in chosen)
                yield [values[cell] for cell in range(cells)]
            else:
                chosen.append(self._shortest())
                self._cover(chosen[-1])
            while chosen:
                node = chosen.pop()
                for sibling in reversed(self.siblings[node]):
                    self._uncover(self.item[sibling])
                node = self.down[node]
                if node != self.item[node]:
                    stats["nodes"] += 1
                    budget.check()
                    for sibling in self.siblings[node]:
                        self._cover(self.item[sibling])
                    chosen.append(node)
                    break
                self._uncover(node)
            else:
                return

    def _shortest(self) -> int:
        right, length = self.right, self.length
        best = item = right[0]
        while item and length[best] > 1:
            if length[item] < length[best]:
                best = item
            item = right[item]
        return best

    def _cover(self, item: int) -> None:
        left, right, up, down, length = self.left, self.right, self.up, self.down, self.length
        right[left[item]], left[right[item]] = right[item], left[item]
        node = down[item]
        while node != item:
            for sibling in self.siblings[node]:
                down[up[sibling]], up[down[sibling]] = down[sibling], up[sibling]
                length[self.item[sibling]] -= 1
            node = down[node]

    def _uncover(self, item: int) -> None:
        left, right, up, down, length = self.left, self.right, self.up, self.down, self.length
        node = up[item]
        while node != item:
            for sibling in self.siblings[node]:
                down[up[sibling]] = up[down[sibling]] = sibling
                length[self.item[sibling]] += 1
            node = up[node]
        right[left[item]] = left[right[item]] = item
