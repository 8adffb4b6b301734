"""PencilPuzzle, the base class of every genre."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..core.model import Model
from ..core.picture import Picture
from ..core.puzzle import Puzzle, Solution
from .checks import Fault, Faults
from .constraints import GridBuilder
from .grid import Grid, groups, numbered
from .layers import HEADER, Clue, Clues, Layer, Regions
from .sketch import Sketch

if TYPE_CHECKING:
    from random import Random

    from .formats.game_ids import GameId
    from .formats.links import Link

LINE_BREAK = " / "
"""Stands for the end of a line where a puzzle or a solution is written on one."""
BROKEN = -1
"""In a solution: what a written one contradicts itself about, such as half of a line."""


class PencilPuzzle(Puzzle):
    """A grid and the values of its layers: `Nurikabe(Grid(3, 3), sizes={0: 1, 7: 5})`.

    The first paragraph of a genre's docstring is its rule sheet, and is printed under the grid.
    """

    is_drawn = True
    title: ClassVar[str]
    layers: ClassVar[tuple[Layer[Any], ...]] = ()
    link: ClassVar[Link | None] = None
    game_id: ClassVar[GameId | None] = None
    longest_side: ClassVar[int] = 250
    is_square: ClassVar[bool] = False
    largest_value: ClassVar[int | None] = None
    suite_sides: ClassVar[Sequence[int]] = 5, 6, 7, 7, 8
    """The size of each puzzle of its bundled suite."""

    def __init_subclass__(cls) -> None:
        cls.layers += tuple(each for each in vars(cls).values() if isinstance(each, Layer))

    def __init__(
        self, grid: Grid, unknown_rules: Iterable[str] = (), **values: Mapping[int, Any]
    ) -> None:
        self.check_size(grid)
        self.grid, self._unknown_rules = grid, tuple(dict.fromkeys(unknown_rules))
        self.values = {
            each.name: self._checked(each, values.pop(each.name, {})) for each in self.layers
        }
        if values:
            raise TypeError(f"{self.title} has no layer {', '.join(values)}")
        self.validate()

    @classmethod
    def check_size(cls, grid: Grid) -> None:
        if not (1 <= grid.height <= cls.longest_side and 1 <= grid.width <= cls.longest_side):
            raise ValueError(f"{cls.title} has 1 to {cls.longest_side} cells a side, not {grid}")
        if cls.is_square and grid.height != grid.width:
            raise ValueError(f"{cls.title} has a square grid, not {grid}")

    def _checked(self, layer: Layer[Any], given: Mapping[int, Any]) -> dict[int, Any]:
        grid, sites = self.grid, range(layer.sites.count(self.grid))
        values = {site: given[site] for site in sorted(given) if given[site] is not None}
        if not set(sites).issuperset(values):
            raise ValueError(f"{layer.name} has a value outside the grid")
        for value, site in {value: site for site, value in reversed(values.items())}.items():
            layer.value(layer.word(value), grid, site)
        if not isinstance(layer, Regions):
            return values
        if missing := [cell for cell in sites if cell not in values]:
            raise ValueError(f"{grid.name(missing[0])} is in no region")
        areas = grid.areas(sites, lambda one, other: values[one] == values[other])
        for area, labelled in zip(areas, groups(values), strict=False):
            if area != labelled:
                raise ValueError(f"the region of {grid.name(area[0])} is in separate pieces")
        return dict(sorted(numbered(areas).items()))

    # What a genre defines.

    def validate(self) -> None:
        """Raise ValueError if the values make no puzzle of the genre. It may put them in order."""

    @abstractmethod
    def faults(self, solution: Sequence[int]) -> Faults:
        """The rules that a solution of the right length breaks. It must not use `constrain`."""

    @abstractmethod
    def constrain(self, model: GridBuilder) -> None:
        """State the rules. The first variables that it makes are those of a solution."""

    def draw(self, sketch: Sketch) -> None:
        """Draw the puzzle. By default, regions have borders and other values are written."""
        for layer in self.layers:
            for site, value in self.values[layer.name].items():
                position = layer.sites.position(self.grid, site)
                if isinstance(layer, Regions):
                    sketch.at(position, region=value)
                elif layer.sites is not HEADER:
                    sketch.at(position, text=layer.word(value), given=True)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        """For the bundled suite: a random board with no clues yet. It may have no solution."""
        return cls(grid)

    def clued(self, solution: Solution, random: Random) -> Self:
        """For the bundled suite: this draft, with all the clues that fit one of its solutions."""
        return self

    # What a kind of solution defines: see `kinds`.

    @cached_property
    def places(self) -> Sequence[tuple[int, ...]]:
        """For each value of a solution, its cell, or the two cells that it lies between."""
        return [(cell,) for cell in self.grid.cells]

    @abstractmethod
    def to_words(self, solution: Sequence[int]) -> list[str]:
        """A solution as a word for each cell."""

    @abstractmethod
    def from_words(self, words: Sequence[str]) -> Solution:
        """The inverse of `to_words`."""

    @abstractmethod
    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None: ...

    # What follows from those.

    def replace(self, **values: Mapping[int, Any]) -> Self:
        return type(self)(self.grid, self._unknown_rules, **self.values | values)

    def with_unknown(self, rules: Iterable[str]) -> Self:
        """The puzzle with further rules that are not modelled."""
        return type(self)(self.grid, [*self._unknown_rules, *rules], **self.values)

    def refuse(self, rule: str) -> None:
        """While validating: record a rule that is not modelled, so that the verdict is unknown."""
        self._unknown_rules = tuple(dict.fromkeys([*self._unknown_rules, rule]))

    def check_at_most(self, givens: Mapping[int, int], most: int) -> None:
        """While validating: raise ValueError for a given that is out of range."""
        for cell, given in givens.items():
            if given > most:
                raise ValueError(f"{given} at {self.grid.name(cell)} is more than {most}")

    def move_to_first_cells(self, layer: str, regions: Mapping[int, int]) -> None:
        """While validating: a region's clue may be written in any of its cells, but only once."""
        first = {cell: region[0] for region in groups(regions) for cell in region}
        moved: dict[int, Any] = {}
        for cell, value in self.values[layer].items():
            if first[cell] in moved:
                raise ValueError(f"the region of {self.grid.name(cell)} has two clues")
            moved[first[cell]] = value
        self.values[layer] = dict(sorted(moved.items()))

    @property
    def unknown_rules(self) -> tuple[str, ...]:
        return self._unknown_rules

    def clues(self) -> list[Clue]:
        """Each clue that `without` can drop."""
        found: list[Clue] = []
        for layer in self.layers:
            if not isinstance(layer, Clues):
                continue
            for site, value in self.values[layer.name].items():
                name = layer.sites.name(self.grid, site)
                if layer.parts:
                    parts = enumerate(zip(layer.parts, value, strict=False))
                    found += [
                        Clue(f"{name} {p}={v}", layer.name, site, n) for n, (p, v) in parts if v
                    ]
                elif value != layer.dropped:
                    found.append(Clue(f"{name}={layer.word(value)}", layer.name, site))
        return found

    def without(self, clues: Iterable[Clue]) -> Self:
        """The puzzle with these clues dropped. It has all our solutions, and perhaps more."""
        values = {name: dict(layer) for name, layer in self.values.items()}
        dropped = {each.name: each.dropped for each in self.layers if isinstance(each, Clues)}
        for _, layer, site, part in clues:
            if part is None:
                values[layer][site] = dropped[layer]
            else:
                parts = values[layer][site]
                values[layer][site] = *parts[:part], 0, *parts[part + 1 :]
        return self.replace(**values)

    def position_of(self, clue: Clue) -> tuple[int, int]:
        """The row and column at which a clue is drawn, from 0 at r1c1."""
        [layer] = (each for each in self.layers if each.name == clue.layer)
        return layer.sites.position(self.grid, clue.site)

    def full_model(self) -> Model:
        self.constrain(model := GridBuilder(self.grid))
        return model.build(decisions=len(self.places))

    def _malformed(self, solution: Sequence[int]) -> Fault | None:
        if len(solution) != len(self.places):
            return Fault(f"it has {len(solution)} values, not {len(self.places)}")
        most = self.largest_value
        for variable, value in enumerate(solution):
            if value < 0 or (most is not None and value > most):
                flaw = "contradicts itself" if value == BROKEN else f"has the value {value}"
                return Fault(f"it {flaw} at {self.variable_name(variable)}", self.places[variable])
        return None

    def _first_fault(self, solution: Sequence[int]) -> Fault | None:
        return self._malformed(solution) or next(self.faults(solution), None)

    def fault(self, solution: Sequence[int]) -> str | None:
        found = self._first_fault(solution)
        return found and found.text.format(*map(self.grid.name, found.cells[:1]))

    def variable_name(self, variable: int) -> str:
        if variable >= len(self.places):
            return super().variable_name(variable)
        return "-".join(map(self.grid.name, self.places[variable]))

    def _is_small(self) -> bool:
        return len(self.grid.cells) <= 7 * 7

    def describe_size(self) -> str:
        return str(self.grid)

    def format(self, solution: Sequence[int]) -> str:
        """The rows of words; or the values in brackets, if words would not give them back."""
        if not self._malformed(solution):
            words = self.to_words(solution)
            if self.from_words(words) == tuple(solution):
                return LINE_BREAK.join(_joined(words, self.grid.width))
        return f"[{super().format(solution)}]"

    def parse(self, text: str) -> Solution:
        """It also takes several lines, under one that gives the size."""
        if text.startswith("["):
            return super().parse(text.strip("[]"))
        words, grid = [word for word in text.split() if word != "/"], self.grid
        extra = len(words) - len(grid.cells)
        if extra in (2, 3) and words[:2] == [str(grid.height), str(grid.width)]:
            words = words[extra:]
        if list(map(len, words)) == [grid.width] * grid.height:  # typed with no spaces
            words = list("".join(words))
        if len(words) != len(grid.cells):
            raise ValueError(f"it does not have the {len(grid.cells)} cells of a {grid} grid")
        return self.from_words(words)

    def meanings(self, words: Sequence[str], known: Mapping[str, Any]) -> list[Any]:
        """For `from_words`: what each word stands for."""
        for cell, word in enumerate(words):
            if word.lower() not in known:
                raise ValueError(f"it has {word[:20]!r} at {self.grid.name(cell)}")
        return [known[word.lower()] for word in words]

    def to_picture(self, solution: Sequence[int] | None = None) -> Picture:
        self.draw(sketch := Sketch(self.grid))
        if solution is not None:
            if len(solution) == len(self.places):
                most = self.largest_value or max(solution, default=0)
                self.draw_solution(sketch, [min(max(value, 0), most) for value in solution])
            if not self.unknown_rules and (fault := self._first_fault(solution)):
                sketch.cells(fault.cells, faulty=True)
        rules = " ".join((type(self).__doc__ or "").partition("\n\n")[0].split())
        others = [f"Also: {rule}." for rule in [*self.rule_names(), *self.unknown_rules]]
        return sketch.picture([f"{self.title}. {rules}", *others])

    def lines(self) -> Iterator[str]:
        """The puzzle as plain text."""
        words = {
            layer: [layer.word(values.get(site)) for site in range(layer.sites.count(self.grid))]
            for layer, values in zip(self.layers, self.values.values(), strict=True)
        }
        settings = [words.pop(each)[0] for each in self.layers if each.sites is HEADER]
        size = f"{self.family} {self.grid.height} {self.grid.width}"
        yield " ".join([size, *(word for word in settings if word != "-")])
        for layer, written in words.items():
            yield from _joined(written, layer.sites.shape(self.grid)[1])
        yield from (f"rule: {rule}" for rule in self.unknown_rules)

    @cached_property
    def _line(self) -> str:
        return LINE_BREAK.join(self.lines())

    def __str__(self) -> str:
        return self._line

    def __repr__(self) -> str:
        return f"<{self}>"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and str(other) == str(self)

    def __hash__(self) -> int:
        return hash(str(self))


def _joined(words: Sequence[str], width: int) -> list[str]:
    return [" ".join(words[start : start + width]) for start in range(0, len(words), width or 1)]
