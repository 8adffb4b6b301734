"""Alternating inference chains (AICs): if the first node is false, the last is true.

A node is a digit in one cell, or in a group of cells where two houses meet. Of two nodes with a
strong link, at least one is true; of two with a weak link, at most one. One search by length serves
X-chains, XY-chains and loops; they differ in their links and ends.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from enum import Flag, auto
from functools import reduce
from itertools import count, pairwise
from operator import or_

from ..board import Board, Fact, Marks, Move, bivalue_cells, conjugate_pairs, per_position
from ..layout import House, members, only, set_of
from ..wording import supposing

_MOST_WAYS = 4
"""How many ways to reach a node are followed on, when looking for chains of one length."""
_LENGTHS = 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512
Node = tuple[int, int]
"""A digit and a set of cells."""


class Use(Flag):
    """The kinds of strong link that a chain may use."""

    HOUSES = auto()
    CELLS = auto()
    GROUPS = auto()


class Graph:
    """The links between nodes. A node with no strong link is in no chain, and is left out."""

    def __init__(self, board: Board, use: Use) -> None:
        self._board = board
        self._mixed = Use.HOUSES in use and Use.CELLS in use
        numbers: dict[Node, int] = {}
        self.houses: dict[tuple[int, int], House | None] = {}
        """For each strong link, both ways, its house; or None if it lies within a cell."""
        for one, other, house in _strong_links(board, use):
            a, b = numbers.setdefault(one, len(numbers)), numbers.setdefault(other, len(numbers))
            self.houses[a, b] = self.houses[b, a] = self.houses.get((a, b), house)
        self.nodes = list(numbers)
        self.strong: list[list[int]] = [[] for _ in numbers]
        for a, b in self.houses:
            self.strong[a].append(b)

        # Candidates are packed as one set of cells for each digit in turn.
        width = self._width = len(board.candidates)
        alike: dict[int, list[tuple[int, int]]] = {}
        within: dict[int, list[int]] = {}
        for number, (digit, cells) in enumerate(self.nodes):
            alike.setdefault(digit, []).append((number, cells))
            if self._mixed and not cells & (cells - 1):
                within.setdefault(cells, []).append(number)
        self.weak: list[list[int]] = []
        self.excluded: list[int] = []
        """For each node, the candidates that are false if it is true."""
        for number, (digit, cells) in enumerate(self.nodes):
            seen = board.layout.seeing(cells) & board.places[digit]
            weak = [other for other, there in alike[digit] if there & seen == there]
            excluded = seen << digit * width
            if cells in within:
                weak += [other for other in within[cells] if other != number]
                for other in members(board.candidates[only(cells)] ^ 1 << digit):
                    excluded |= cells << other * width
            self.weak.append(weak)
            self.excluded.append(excluded)

    def unpack(self, candidates: int) -> Marks:
        width, digits = self._width, range(len(self._board.places))
        everywhere = (1 << width) - 1
        return [(d, cells) for d in digits if (cells := candidates >> d * width & everywhere)]


def _strong_links(board: Board, use: Use) -> Iterator[tuple[Node, Node, House | None]]:
    if Use.CELLS in use:
        for cell in members(bivalue_cells(board)):
            one, other = members(board.candidates[cell])
            yield (one, 1 << cell), (other, 1 << cell), None
    if Use.HOUSES in use:
        for digit, pairs in enumerate(conjugate_pairs(board)):
            for house, a, b in pairs:
                yield (digit, 1 << a), (digit, 1 << b), house
    if Use.GROUPS in use:
        for house, digit, cells in board.homes():
            if cells.bit_count() < 3:
                continue
            crossings = board.layout.crossings[house.number]
            parts = [part for other in crossings if (part := cells & other.cells) & (part - 1)]
            for part in parts:
                rest = cells ^ part
                if rest and (not rest & (rest - 1) or any(rest & each == rest for each in parts)):
                    yield (digit, part), (digit, rest), house


def surcharge_for(inferences: int) -> float:
    """What length adds to a chain's rating, on Sudoku Explainer's scale."""
    return sum(inferences - 2 > length for length in _LENGTHS) / 10


def chain(board: Board, use: Use, links: range | None = None) -> Iterator[Move]:
    """One of the ends is true, so whatever both exclude is false. `links` counts strong ones."""
    search = _search(board, use)
    for length, start, end, lost in search.endings(links):
        if not board.explains:
            marks = search.graph.unpack(lost)
            yield Move("", marks, length=2 * length, surcharge=surcharge_for(2 * length + 2))
        elif path := search.path(length, start, end):
            graph, say = search.graph, board.say
            first, last = (say.fact(*graph.nodes[node], True) for node in (start, end))
            ends = f"{first} either way" if start == end else f"either {first} or {last}"
            reason = f"{supposing(_inferences(board, graph, path))}; that means {ends}"
            yield _move(graph, reason, graph.unpack(lost), path, surcharge_for(2 * length + 2))


def continuous_loop(board: Board, use: Use, in_houses: bool = False) -> Iterator[Move]:
    """The ends exclude each other, so each weak link has one true node as well.

    `in_houses` leaves out the weak links within a cell, as Sudoku Explainer does.
    """
    search = _search(board, use)
    graph, seen = search.graph, set[int]()
    closed = (each for each in search.endings(None) if each[2] in graph.weak[each[1]])
    for path in (path for each in closed for path in search.paths(*each[:3])):
        start, end = path[0], path[-1]
        if (nodes := set_of(path)) in seen:
            continue
        seen.add(nodes)
        own = reduce(or_, (graph.nodes[node][1] for node in path))
        marks: list[tuple[int, int]] = []
        pairs: list[str] = []
        for a, b in zip(path[1::2], [*path[2::2], start], strict=True):
            lost = graph.unpack(graph.excluded[a] & graph.excluded[b])
            if graph.nodes[a][0] == graph.nodes[b][0]:
                lost = [(digit, cells & ~own) for digit, cells in lost if cells & ~own]
            elif in_houses:
                continue
            if lost:
                marks += lost
                pairs.append(" or ".join(board.say.fact(*graph.nodes[n], True) for n in (a, b)))
        if marks:
            reason = (
                f"{supposing(_inferences(board, graph, path))}, which leads back to the start; in "
                "such a loop all of that is true or all of it is false, which means "
                f"{', and '.join(f'either {pair}' for pair in pairs)}"
            )
            move = _move(graph, reason, marks, path, surcharge_for(len(path)))
            back = _fact(graph, end, True), _fact(graph, start, False)
            yield move._replace(links=[*move.links, back], length=move.length - 1)


def discontinuous_loop(board: Board) -> Iterator[Move]:
    """A candidate that refutes itself, or whose absence does."""
    search = _search(board, Use.HOUSES | Use.CELLS)
    graph, say, done = search.graph, board.say, 0
    for length, start, end, lost in search.endings(None):
        if not (lost & ~done or start == end) or not (path := search.path(length, start, end)):
            continue
        inferences, surcharge = _inferences(board, graph, path), surcharge_for(2 * length + 2)
        digit, cells = graph.nodes[start]
        if start == end and (others := board.marks(board.digits_in(cells) ^ 1 << digit, cells)):
            reason = (
                f"{supposing(inferences)}; that means {say.fact(digit, cells, True)} either way"
            )
            yield _move(graph, reason, others, path, surcharge)
        for digit, cells in graph.unpack(lost & ~done):
            for cell in members(cells):
                on, off = (say.fact(digit, 1 << cell, true) for true in (True, False))
                reason = f"{supposing([on, *inferences, off])}, a contradiction"
                move = _move(graph, reason, [(digit, 1 << cell)], path, surcharge)
                into = (cell, digit, True), _fact(graph, start, False)
                out = _fact(graph, end, True), (cell, digit, False)
                yield move._replace(links=[into, *move.links, out], length=move.length + 2)
        done |= lost


@per_position
def _search(board: Board, use: Use) -> _Search:
    return _Search(board, Graph(board, use))


class _Search:
    """From all nodes at once: what is true, if a node is false, within each number of links."""

    def __init__(self, board: Board, graph: Graph) -> None:
        self.graph = graph
        self._budget = board.budget
        self._reach = [[0] * len(graph.nodes), list(map(set_of, graph.strong))]
        self._endings: dict[int, list[tuple[int, int, int, int]]] = {}

    def endings(self, links: range | None) -> Iterator[tuple[int, int, int, int]]:
        """The number of strong links, two ends, and the candidates that both ends exclude."""
        for length in links or count(2):
            while len(self._reach) <= length:
                self._extend()
            if self._reach[length] == self._reach[length - 1]:
                return
            if length not in self._endings:
                self._endings[length] = self._ending_at(length)
            yield from self._endings[length]

    def _extend(self) -> None:
        self._budget.check()
        reach = self._reach[-1]
        onward: list[int] = []
        for weak in self.graph.weak:
            nodes = 0
            for node in weak:
                nodes |= reach[node]
            onward.append(nodes)
        further: list[int] = []
        for nodes, strong in zip(reach, self.graph.strong, strict=True):
            for node in strong:
                nodes |= onward[node]
            further.append(nodes)
        self._reach.append(further)

    def _ending_at(self, length: int) -> list[tuple[int, int, int, int]]:
        excluded, before = self.graph.excluded, self._reach[length - 1]
        found: list[tuple[int, int, int, int]] = []
        for start, nodes in enumerate(self._reach[length]):
            # A chain reads both ways, so the end with the higher number is left to start it.
            ends, own = nodes & ~before[start] & (2 << start) - 1, excluded[start]
            while ends:
                end = ends.bit_length() - 1
                ends ^= 1 << end
                if own & excluded[end]:
                    found.append((length, end, start, own & excluded[end]))
        return sorted(found, key=lambda ending: -ending[3].bit_count())

    def path(self, length: int, start: int, end: int) -> list[int] | None:
        return next(self.paths(length, start, end), None)

    def paths(self, length: int, start: int, end: int) -> Iterator[list[int]]:
        """A few of the shortest chains between two ends, in which no node comes twice."""
        graph = self.graph
        tries = Counter[tuple[int, int]]()

        def walk(path: list[int], left: int) -> Iterator[list[int]]:
            if left == 1:
                yield [*path, end]
                return
            self._budget.check()
            for true in graph.strong[path[-1]]:
                for false in graph.weak[true] if true != end and true not in path else ():
                    if self._reach[left - 1][false] >> end & 1 and false not in (*path, end):
                        tries[false, left] += 1
                        if tries[false, left] <= _MOST_WAYS:
                            yield from walk([*path, true, false], left - 1)

        return walk([start], length)


def _inferences(board: Board, graph: Graph, path: list[int]) -> list[str]:
    parts: list[str] = []
    for false, true in zip(path[::2], path[1::2], strict=True):
        house = graph.houses[false, true]
        parts.append(board.say.fact(*graph.nodes[false], False))
        parts.append(
            board.say.fact(*graph.nodes[true], True) + (f" ({house.label})" if house else "")
        )
    return parts


def _fact(graph: Graph, node: int, true: bool) -> Fact:
    digit, cells = graph.nodes[node]
    return only(cells), digit, true


def _move(graph: Graph, reason: str, lost: Marks, path: list[int], surcharge: float) -> Move:
    facts = [_fact(graph, node, bool(index % 2)) for index, node in enumerate(path)]
    pattern = [[graph.nodes[node] for node in nodes] for nodes in (path[1::2], path[::2])]
    return Move(
        reason, lost, pattern, links=list(pairwise(facts)), length=len(path), surcharge=surcharge
    )
