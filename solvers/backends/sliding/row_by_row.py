"""A board solved as a person does it: row by row, and the last two rows column by column.

Cells are counted from the corner that is finished first, so the blank ends in the last. If the goal
has it elsewhere, the board is first solved as if the blank had been slid there from its home.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ....models import Literal
from ....models.families.sliding import Sliding
from ....models.families.sliding.geometry import cell_name, distance, neighbours
from ...interface import Built
from ...outcome import Budget, Find, Outcome, Step, Stop


@dataclass
class RowByRow(Built):
    board: Sliding

    def run(self, query: Find, budget: Budget) -> Outcome:
        """A Step's placements are its moves: each one's index in the solution, and its tile."""
        if reason := self.board.obstacle():
            return Outcome(Stop.COMPLETE, message=reason)
        if self.board.is_goal(self.board.start()):
            return Outcome(Stop.LIMIT, [()], stats={"steps": 0})
        solver = _RowSolver(self.board, budget)
        try:
            steps = [step for step in solver.steps() if step.placements]
        except TimeoutError:
            return Outcome(Stop.TIMEOUT)
        return Outcome(Stop.LIMIT, [tuple(solver.moves)], steps=steps, stats={"steps": len(steps)})


class _RowSolver:
    def __init__(self, board: Sliding, budget: Budget) -> None:
        self.rows, self.columns, self.budget = board.rows, board.columns, budget
        self.order = 1 if board._homes[0] else -1
        self.tiles = list(board.tiles[:: self.order])
        self.goal = list(board._goal_tiles[:: self.order])
        self.way_home: list[int] = []
        while (blank := self.goal.index(0)) < len(self.goal) - 1:
            cell = blank + (1 if (blank + 1) % self.columns else self.columns)
            self.goal[blank], self.goal[cell] = self.goal[cell], 0
            self.way_home.insert(0, blank)
        self.cell_of = {tile: cell for cell, tile in enumerate(self.tiles)}
        self.near = neighbours(self.rows, self.columns)
        self.fixed: set[int] = set()
        self.moves: list[int] = []
        self._reported = 0

    def steps(self) -> Iterator[Step]:
        yield from self._steps_to_corner()
        for cell in self.way_home:
            self._slide(cell)
        yield self._step("bring the blank home", "Bring the blank to its place")

    def _steps_to_corner(self) -> Iterator[Step]:
        width, last = self.columns, len(self.tiles) - 1
        if 1 in (self.rows, width):
            self._lead_blank([last])
            yield self._step("close up", "Close up the line")
            return
        for start in range(0, (self.rows - 2) * width, width):
            for home in range(start, start + width - 2):
                self._bring(self.goal[home], home, [home])
                self.fixed.add(home)
                yield self._step("place a tile", f"Bring {self._homes(home)}")
            yield from self._pair("row", start + width - 2, along=1, inward=width)
        for home in range((self.rows - 2) * width, last - width - 1):
            yield from self._pair("column", home, along=width, inward=1)
        square = [last - width - 1, last - width, last - 1, last]
        self._arrange(square[:3], square)
        yield self._step("turn the last square", "Turn the last three tiles round their square")

    def _pair(self, line: str, home: int, along: int, inward: int) -> Iterator[Step]:
        """Place the last two tiles of a line together, as neither can once the other is fixed."""
        corner = home + along
        first, second = self.goal[home], self.goal[corner]
        if (self.tiles[home], self.tiles[corner]) != (first, second):
            block = [cell + depth * inward for depth in range(3) for cell in (home, corner)]
            if not all(self.cell_of[tile] in block for tile in (first, second, 0)):
                self._bring(first, corner, [corner])
                self.fixed.add(corner)
                self._bring(second, corner + inward, block)
                self._lead_blank(block, avoiding=self.cell_of[second])
                self.fixed.remove(corner)
                text = f"Park tile {first} at {self._name(corner)}, and bring tile {second} near"
                yield self._step("gather a pair", text)
            self._arrange([home, corner], block)
            yield self._step(f"finish a {line}", f"Turn in {self._homes(home, corner)}")
        self.fixed |= {home, corner}

    def _bring(self, tile: int, towards: int, until: Collection[int]) -> None:
        while (cell := self.cell_of[tile]) not in until:
            self.budget.check()
            far = distance(cell, towards, self.columns)
            nearer = [
                each for each in self.near[cell] if distance(each, towards, self.columns) < far
            ]
            self._lead_blank(nearer, avoiding=cell)
            self._slide(cell)

    def _lead_blank(self, targets: Collection[int], avoiding: int = -1) -> None:
        """Move the blank to a target, by a shortest path that disturbs no fixed tile."""
        start = self.cell_of[0]
        before, queue = {start: start}, deque([start])
        while (cell := queue.popleft()) not in targets:
            for other in self.near[cell]:
                if other not in before and other not in self.fixed and other != avoiding:
                    before[other] = cell
                    queue.append(other)
        way: list[int] = []
        while cell != start:
            way.append(cell)
            cell = before[cell]
        for cell in reversed(way):
            self._slide(cell)

    def _arrange(self, homes: Sequence[int], block: Collection[int]) -> None:
        """Fill the homes, moving only within a block of up to six cells. A person knows these."""
        start = self.cell_of[0], *(self.cell_of[self.goal[home]] for home in homes)
        ways, queue = {start: list[int]()}, deque([start])
        while (state := queue.popleft())[1:] != tuple(homes):
            blank = state[0]
            for cell in self.near[blank]:
                after = cell, *(blank if each == cell else each for each in state[1:])
                if cell in block and after not in ways:
                    ways[after] = [*ways[state], cell]
                    queue.append(after)
        for cell in ways[state]:
            self._slide(cell)

    def _slide(self, cell: int) -> None:
        tile, blank = self.tiles[cell], self.cell_of[0]
        self.tiles[blank], self.tiles[cell] = tile, 0
        self.cell_of[tile], self.cell_of[0] = blank, cell
        self.moves.append(tile)

    def _step(self, technique: str, aim: str) -> Step:
        first, self._reported = self._reported, len(self.moves)
        moves = self.moves[first:]
        placements = tuple(Literal(index, tile) for index, tile in enumerate(moves, first))
        return Step(technique, placements, text=f"{aim}: move {' '.join(map(str, moves))}.")

    def _homes(self, *cells: int) -> str:
        return " and ".join(f"tile {self.goal[cell]} to {self._name(cell)}" for cell in cells)

    def _name(self, cell: int) -> str:
        return cell_name(cell if self.order == 1 else len(self.tiles) - 1 - cell, self.columns)
