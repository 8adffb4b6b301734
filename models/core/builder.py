"""ModelBuilder: makes a Model step by step."""

from __future__ import annotations

from collections.abc import Sequence

from .constraint_builder import ConstraintBuilder
from .constraints import Objective
from .model import Model


class ModelBuilder(ConstraintBuilder):
    """Collects the variables, constraints and objective of a Model. Make its decisions first."""

    objective: Objective | None = None

    def minimise(self, terms: Sequence[tuple[int, int]], offset: int = 0) -> None:
        """Make the objective the least `offset + Σ coefficient × variable`."""
        self.objective = Objective(terms, offset=offset)

    def maximise(self, terms: Sequence[tuple[int, int]], offset: int = 0) -> None:
        """Make the objective the greatest `offset + Σ coefficient × variable`."""
        self.objective = Objective(terms, offset=offset, maximise=True)

    def build(self, decisions: int | None = None) -> Model:
        """The Model whose solutions are the first `decisions` variables; by default, all."""
        self._flush()
        return Model(self.domains, self.constraints, decisions=decisions, objective=self.objective)
