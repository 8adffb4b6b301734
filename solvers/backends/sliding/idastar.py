"""IDA* on sliding puzzles."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from ....models import Puzzle, Solution
from ....models.families.sliding import Sliding
from ....models.families.sliding.geometry import manhattan, neighbours
from ...choices import note_choice
from ...interface import Built, Solver, missing
from ...native.loader import Kernel, load_kernel
from ...outcome import Budget, Find
from ..paths import ShortestPathSearch
from . import loops, patterns
from .patterns import Heuristic

_EASY_NODES = 1_000_000
_EASY_CELLS = 9
"""No board of so few cells needs that many nodes."""
_CODES = {
    "manhattan": loops.MANHATTAN,
    "linear-conflict": loops.CONFLICT,
    "patterns": loops.PATTERNS,
}


@dataclass(frozen=True)
class IdaStar(Solver):
    """IDA* on sliding puzzles, compiled: depth-first searches to a growing bound."""

    heuristic: Heuristic = "auto"
    """With "auto", linear conflict, and pattern databases if a million nodes do not suffice."""

    views = ("path",)

    def unavailable(self) -> str | None:
        return missing("numba", "numba")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if not isinstance(puzzle, Sliding):
            return "it takes only sliding puzzles"
        return patterns.heuristic_refusal(self.heuristic, puzzle)

    def load(self) -> None:
        load_kernel(loops.sliding_kernel)

    def _precompile(self) -> None:
        with suppress(ImportError):  # the workers will report it
            self.load()

    def _may_use_patterns(self, board: Sliding) -> bool:
        is_large = len(board.tiles) > _EASY_CELLS and patterns.has_databases(board)
        return self.heuristic == "patterns" or (self.heuristic == "auto" and is_large)

    def _warm_cache(self, puzzles: Iterable[Puzzle]) -> None:
        absent: set[str] = set()
        with suppress(ImportError):
            for board in filter(self._may_use_patterns, patterns.solvable_boards(puzzles)):
                if (size := board.describe_size()) not in absent:
                    patterns.load_stored(board)
                if patterns.is_loaded(board):
                    continue
                absent.add(size)
                # Nothing is kept from this trial: the timed search does it all again.
                if self.heuristic == "patterns" or not _is_easy(board):
                    patterns.databases(board)

    def _load_tables(self, puzzle: Puzzle) -> bool:
        boards = filter(self._may_use_patterns, patterns.solvable_boards([puzzle]))
        return any(map(patterns.load_stored, boards))

    def build(self, puzzle: Puzzle) -> Built:
        assert isinstance(puzzle, Sliding)
        first = "linear-conflict" if self.heuristic == "auto" else self.heuristic
        if self.heuristic == "auto":
            note_choice("heuristic", first)
        may_switch = self.heuristic == "auto" and self._may_use_patterns(puzzle)
        return IterativeDeepening(puzzle, load_kernel(loops.sliding_kernel), first, may_switch)


def _is_easy(board: Sliding) -> bool:
    search = IterativeDeepening(
        board, load_kernel(loops.sliding_kernel), "linear-conflict", may_switch=False
    )
    for path in search.steps():
        if path is not None or search.nodes >= _EASY_NODES:
            return path is not None
    return True


class IterativeDeepening(ShortestPathSearch):
    def __init__(self, board: Sliding, kernel: Kernel, heuristic: str, may_switch: bool) -> None:
        super().__init__(board)
        self.board, self.kernel = board, kernel
        self.heuristic, self.may_switch = heuristic, may_switch
        self.nodes = 0

    def paths(self, query: Find, budget: Budget) -> Iterator[Sequence[int]]:
        for path in self.steps():
            if path is None:
                budget.check()
            else:
                yield path

    def steps(self) -> Iterator[Solution | None]:
        """Each shortest solution, and None every few milliseconds. The board must be solvable."""
        self.nodes, self.stats["heuristic"] = 0, self.heuristic
        search, may_switch = _Search(self.board, self.kernel, self.heuristic), self.may_switch
        self.bound, is_found = max(search.estimates), False
        if self.bound == 0:
            yield ()
            return
        while not is_found:
            for status, nodes in search.within(self.bound):
                self.stats["nodes"] = self.nodes = self.nodes + nodes
                is_found |= status == loops.FOUND
                yield search.path() if status == loops.FOUND else None
                if may_switch and not is_found and self.nodes >= _EASY_NODES:
                    search, may_switch = _Search(self.board, self.kernel, "patterns"), False
                    self.bound = max(self.bound, *search.estimates)
                    self.stats["heuristic"] = "patterns"
                    note_choice("heuristic", "patterns")
                    break
            else:
                self.bound += 0 if is_found else self.board.cost_step


class _Search:
    """The arrays that the kernel works on."""

    def __init__(self, board: Sliding, kernel: Kernel, heuristic: str) -> None:
        self.board, self.kernel, self.code = board, kernel, _CODES[heuristic]
        tiles, self.homes = board.tiles, board._homes
        self.is_turned = self.homes[0] == len(tiles) - 1
        if self.is_turned or self.homes[0] == 0:
            tiles, self.homes = patterns.blank_first(tiles, self.homes), range(len(tiles))
        self.tiles = array("q", tiles)
        self.facts = array("q", [-1]) * (loops.FACTS * len(self.tiles))
        for cell, near in enumerate(neighbours(board.rows, board.columns)):
            self._note(cell, loops.ROW, divmod(cell, board.columns))
            self._note(cell, loops.HOME, divmod(self.homes[cell], board.columns))
            self._note(cell, loops.NEAR, near)
        self.stack, self.state = array("q"), array("q", [0, 0])
        self.entries, self.tables = array("q", [0]), b""
        self.estimates = self._use_patterns() if heuristic == "patterns" else [self._estimate(), 0]

    def _note(self, cell: int, first: int, values: Sequence[int]) -> None:
        start = loops.FACTS * cell + first
        self.facts[start : start + len(values)] = array("q", values)

    def _estimate(self) -> int:
        size = self.board.rows, self.board.columns
        lines = [(axis, line) for axis in (loops.ROW, loops.COLUMN) for line in range(size[axis])]
        extra = (loops.conflicts(self.tiles, self.facts, *line, *size) for line in lines)
        return manhattan(self.tiles, size[1], self.homes) + (
            sum(extra) if self.code == loops.CONFLICT else 0
        )

    def _use_patterns(self) -> list[int]:
        found = patterns.databases(self.board)
        own, mirrored = (found.entries(self.tiles, each) for each in (False, True))
        self.entries, self.tables = array("q", own + mirrored), found.tables
        for cell, image in enumerate(found.mirror):
            self._note(cell, loops.MIRROR_CELL, [image])
            if cell:
                group, shift = found.slots[image]
                self._note(cell, loops.GROUP, [*found.slots[cell], len(own) + group, shift])
        return [found.total(own), found.total(mirrored)]

    def within(self, bound: int) -> Iterator[tuple[int, int]]:
        """The status and the nodes of each call. Once they end, the board is as it was."""
        self.stack = array("q", [self.tiles.index(0), 0, *self.estimates])
        self.stack += array("q", [0]) * (loops.FRAME * bound)
        arrays = self.tiles, self.facts, self.stack, self.state, self.entries, self.tables
        quota = 50_000 if self.kernel.compiled else 1000  # nodes in a few milliseconds
        numbers = self.code, self.board.rows, self.board.columns, bound, quota
        arguments, status = [*map(self.kernel.pointer, arrays), *numbers], loops.PAUSED
        while status != loops.EXHAUSTED:
            self.state[loops.NODES] = 0
            status = self.kernel.search(*arguments)
            yield status, self.state[loops.NODES]

    def path(self) -> Solution:
        blanks = self.stack[: loops.FRAME * (self.state[loops.DEPTH] + 1) : loops.FRAME]
        tiles = list(self.board.tiles)
        if self.is_turned:
            tiles.reverse()
        moves: list[int] = []
        for blank, cell in pairwise(blanks):
            moves.append(tiles[cell])
            tiles[blank] = tiles[cell]
        return tuple(moves)
