"""Problem: the base of every puzzle that is stated as named variables and constraints."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from ...core.constraints import Domain
from ...core.model import Model
from ...core.puzzle import ModelPuzzle, Solution
from ...core.wording import plural, printable

MOST_VARIABLES = 5_000_000
_NUMBERED = re.compile(r"(.*[^0-9])(0|[1-9][0-9]{0,17})(\]?)")


class Problem(ModelPuzzle):
    """A user's problem, or a classic one. A solution has a value for each of its `names`.

    A subclass holds plain data only. `_translate` makes the Model, whose first variables are these.
    `_broken` and `cost` work from that data alone, and so can catch a fault in the translation.
    """

    @property
    @abstractmethod
    def names(self) -> Sequence[str]:
        """The name of each variable of a solution."""

    @property
    @abstractmethod
    def domains(self) -> Sequence[Domain]:
        """The values that each of those variables may take."""

    @abstractmethod
    def _translate(self) -> Model:
        """Raises ValueError, with its name, for what cannot be modelled."""

    @abstractmethod
    def _broken(self, values: Sequence[int]) -> str | None:
        """The first constraint that values from the domains break, in words, or None."""

    @abstractmethod
    def cost(self, solution: Sequence[int]) -> int | None: ...

    @cached_property
    def _model(self) -> Model:
        return self._translate()

    def full_model(self) -> Model:
        return self._model

    def __getstate__(self) -> dict[str, Any]:
        # It is translated before it goes to a worker, so that no solver's time includes that.
        return {**vars(self), "_model": self._model}

    def fault(self, solution: Sequence[int]) -> str | None:
        if len(solution) != len(self.domains):
            return f"it has {plural(len(solution), 'value')}, not {len(self.domains)}"
        for variable, (value, domain) in enumerate(zip(solution, self.domains, strict=True)):
            if value not in domain:
                return f"{self.variable_name(variable)} cannot be {value}"
        return self._broken(solution)

    def named(self, solution: Sequence[int]) -> dict[str, int]:
        """A solution's values by the names of the variables."""
        return dict(zip(self.names, solution, strict=True))

    def variable_name(self, variable: int) -> str:
        return self._shown[variable] if variable < len(self._shown) else f"aux{variable}"

    @cached_property
    def _shown(self) -> list[str]:
        return list(map(printable, self.names))

    def format(self, solution: Sequence[int]) -> str:
        return " ".join(f"{self.variable_name(x)}={value}" for x, value in enumerate(solution))

    def format_lines(self, solution: Sequence[int]) -> list[str]:
        """A line for each run of names that count up, as `m[1,0..2] = 4 5 6`."""
        rows = [(label, solution[run.start : run.stop]) for label, run in _runs(self._shown)]
        left = max((len(label) for label, _ in rows), default=0)
        width = max((len(str(value)) for value in solution), default=0)
        return [
            f"{label:{left}} = {' '.join(f'{value:{width}}' for value in values)}"
            for label, values in rows
        ]

    def parse(self, text: str) -> Solution:
        """It also takes `name=value` pairs in another order, and the values alone."""
        if "=" not in text:
            return super().parse(text)
        pairs = re.findall(r"\s*(.+?)=(-?[0-9]+)(?!\S)", text)
        values = {name: int(value) for name, value in pairs}
        names = [self.variable_name(x).lstrip() for x in range(len(pairs))]
        if not pairs or set(names) != set(values):
            raise ValueError("it does not give each variable once, as name=value")
        return tuple(values[name] for name in names)

    @property
    def _size(self) -> int:
        """What reports plot against: by default, the number of variables."""
        return len(self.domains)

    def describe_size(self) -> str:
        return plural(len(self.domains), "variable")

    def command_arguments(self) -> list[str] | None:
        return None if self.left_out_of_line() or len(text := str(self)) > 1000 else [text]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"size": self._size}


def _runs(names: Sequence[str]) -> Iterator[tuple[str, range]]:
    """The places of each run of names whose last number rises by one, and a label for it."""

    def run_of(place: int) -> tuple[str, int, str]:
        if not (parts := _NUMBERED.fullmatch(names[place])):
            return names[place], place, ""
        return parts[1], int(parts[2]) - place, parts[3]

    for (_, offset, end), run in groupby(range(len(names)), run_of):
        first, *rest = run
        name, last = names[first], max(rest, default=first)
        label = f"{name.removesuffix(end)}..{last + offset}{end}" if rest else name
        yield label, range(first, last + 1)
