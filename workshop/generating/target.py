"""What is asked of a new puzzle, and what is known to be impossible."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cache, cached_property

from ...models import InputError, Sudoku
from ...models.families.sudoku.classic import LARGEST, SMALLEST, BoxChoice
from ...solvers import technique_names
from ...solvers.backends.deduction.difficulty.rating import LEVELS
from ...solvers.runner.limits import check_count
from ..symmetry import orbits

METHODS = "dig", "rollback", "scatter"
VARIANTS = "diagonal", "jigsaw", "killer"
ORDERS = "box", "row"

_FEWEST_CLUES = {(2, 2): 4, (2, 3): 8, (3, 2): 8, (3, 3): 17}
"""By box shape, as shown by exhaustive searches; for 9×9, McGuire, Tugemann and Civario's."""
_LARGEST_VARIANT = 16


@dataclass(frozen=True, kw_only=True)
class Target:
    size: int = 9
    box: BoxChoice = "auto"
    variant: str | None = None
    level: str | None = None
    clues: range | None = None
    symmetry: str = "none"
    minimal: bool = False
    technique: str | None = None
    method: str = "dig"
    order: str = "box"
    depth: int = 6

    def __post_init__(self) -> None:
        options = {"method": METHODS, "order": ORDERS, "variant": VARIANTS, "level": LEVELS}
        for name, offered in options.items():
            if (value := getattr(self, name)) is not None and value not in offered:
                raise InputError(f"{name} cannot be {value!r}; choose from {', '.join(offered)}")
        if not SMALLEST <= self.size <= (_LARGEST_VARIANT if self.variant else LARGEST):
            raise InputError(
                f"the size must be from {SMALLEST} to {LARGEST}, "
                f"or to {_LARGEST_VARIANT} for a variant"
            )
        check_count("the depth", self.depth, 0)
        if reason := self._unsupported_by_method() or self._impossibility():
            raise InputError(reason)

    @cached_property
    def empty(self) -> Sudoku:
        """The grid before any rule of the variant. A jigsaw may have a size that has no boxes."""
        try:
            return Sudoku([0] * self.size**2, self.box)
        except ValueError as error:
            if self.variant == "jigsaw":
                return Sudoku([0] * self.size**2, None)
            raise InputError(str(error)) from None

    @cached_property
    def orbits(self) -> tuple[tuple[int, ...], ...]:
        return orbits(self.symmetry, self.size, self.size)

    @cached_property
    def techniques(self) -> list[str]:
        """The techniques of which the puzzle must need one."""
        return technique_names(self.technique) if self.technique else []

    @cached_property
    def salt(self) -> str:
        """What sets it apart from the default. With the seed, it starts the random numbers."""

        def options(target: Target) -> dict[str, object]:
            stated = {field.name: getattr(target, field.name) for field in fields(target)}
            return stated | {"box": target.empty.box, "technique": target.techniques}

        usual = options(Target())
        return "".join(f" {k}={v}" for k, v in options(self).items() if v != usual[k])

    def __str__(self) -> str:
        demands = [
            *[f"of level {self.level}"] * bool(self.level),
            *[f"with {self._clues_in_words()} clues"] * bool(self.clues),
            *[f"with {self.symmetry} symmetry"] * (self.symmetry != "none"),
            *[f"that needs {self.technique}"] * bool(self.technique),
        ]
        kind = ["minimal"] * self.minimal + [f"{self.size}×{self.size}", self.variant or "puzzle"]
        return " ".join([*kind, *demands])

    def _clues_in_words(self) -> str:
        ends = [self.clues[0], self.clues[-1]] if self.clues else []
        return " to ".join(map(str, dict.fromkeys(ends)))

    def _unsupported_by_method(self) -> str | None:
        asked = {
            "a variant": self.variant,
            "a symmetry": self.symmetry != "none",
            "minimality": self.minimal,
            "a technique": self.technique,
            "a level": self.level and self.method == "scatter",
            "a number of clues": self.clues and self.method == "rollback",
        }
        if self.method != "dig" and (unmet := [name for name, value in asked.items() if value]):
            return f"the method {self.method} cannot aim at {unmet[0]}; the default method can"
        return None

    def _impossibility(self) -> str | None:
        box, cells = self.empty.box, self.size**2
        for_rules = set(technique_names("constraints,killer"))
        if self.variant != "killer" and for_rules.issuperset(self.techniques or [""]):
            return f"no {self} exists: the grid has no such rule"
        if self.clues is None:
            return None
        if not self.clues or self.clues[0] < 0 or self.clues[0] > cells:
            return f"the number of clues must be from 0 to {cells}, the lower end first"
        # Two digits that are never given could be swapped.
        fewest = _FEWEST_CLUES.get(box, 0) if box and not self.variant else 0
        fewest = max(fewest, self.size - 1) * (self.variant != "killer" and self.method == "dig")
        if self.clues[-1] < fewest:
            return f"no {self} has just one solution: that takes at least {fewest} clues"
        counts = {0}
        for orbit in self.orbits:
            counts |= {count + len(orbit) for count in counts}
        if counts.isdisjoint(self.clues[: cells + 1]):
            return f"no {self} exists: the symmetry does not allow that many"
        return None


@cache
def houses_of(empty: Sudoku) -> list[tuple[int, int, int]]:
    """For each cell, the numbers of its row, column and box. With no boxes, each row is one."""
    size = empty.size
    high, wide = empty.box or (1, size)
    places = (divmod(cell, size) for cell in range(size**2))
    return [(r, size + c, 2 * size + r // high * high + c // wide) for r, c in places]
