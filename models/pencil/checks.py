"""The checkers' vocabulary. Each function yields the faults that it finds in a solution.

Nothing here knows the Model, so a wrong encoding cannot approve its own answer.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .grid import Edge, Grid


class Fault(NamedTuple):
    text: str
    """The broken rule in words. `{}` stands for the name of the first of `cells`."""
    cells: Sequence[int] = ()


Faults = Iterator[Fault]


def marked(values: Iterable[int]) -> set[int]:
    """The indices of the values that are not 0: the shaded cells, say."""
    return {index for index, value in enumerate(values) if value}


def keeps(givens: Mapping[int, int], numbers: Sequence[int]) -> Faults:
    for cell, given in givens.items():
        if numbers[cell] != given:
            yield Fault(f"{{}} is given as {given}, not {numbers[cell]}", [cell])


def within(cells: Iterable[int], allowed: Collection[int], values: Sequence[int]) -> Faults:
    for cell in cells:
        if values[cell] not in allowed:
            yield Fault(f"{{}} cannot be {values[cell] or 'blank'}", [cell])


def distinct(cells: Collection[int], numbers: Sequence[int] | Mapping[int, int], of: str) -> Faults:
    for number, times in Counter(numbers[cell] for cell in cells).items():
        if times > 1:
            yield Fault(f"{of} repeats {number}", [c for c in cells if numbers[c] == number])


def latin_square(grid: Grid, numbers: Sequence[int]) -> Faults:
    yield from within(grid.cells, range(1, grid.width + 1), numbers)
    for name, line in grid.lines.items():
        yield from distinct(line, numbers, name)


def count(cells: Sequence[int], chosen: Collection[int], wanted: int, what: str) -> Faults:
    """`what` is counted, as in "stars in row 3"."""
    if (found := sum(cell in chosen for cell in cells)) != wanted:
        yield Fault(f"the number of {what} is {found}, not {wanted}", cells)


def apart(pairs: Iterable[Edge], chosen: Collection[int], what: str) -> Faults:
    for pair in pairs:
        if pair[0] in chosen and pair[1] in chosen:
            yield Fault(f"two {what} touch at {{}}", pair)


def connected(grid: Grid, cells: Iterable[int], what: str) -> Faults:
    """No cells at all count as connected."""
    if len(areas := grid.areas(cells)) > 1:
        yield Fault(f"{what} at {{}} is cut off from the rest", min(areas, key=len))


def pieces(edges: Iterable[Edge]) -> list[set[int]]:
    """The vertices of each connected piece of a graph."""
    piece_of: dict[int, set[int]] = {}
    for edge in edges:
        small, large = sorted((piece_of.setdefault(end, {end}) for end in edge), key=len)
        if small is not large:
            large |= small
            piece_of.update(dict.fromkeys(small, large))
    return list({id(piece): piece for piece in piece_of.values()}.values())


def single_loop(edges: Collection[Edge]) -> Faults:
    if not edges:
        yield Fault("there is no loop")
    for cell, degree in Counter(end for edge in edges for end in edge).items():
        if degree != 2:
            yield Fault(f"the loop {'ends' if degree == 1 else 'branches'} at {{}}", [cell])
    if len(loops := pieces(edges)) > 1:
        yield Fault("there is a second loop at {}", sorted(min(loops, key=len)))
