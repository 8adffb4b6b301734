"""The `cpsat` backend: OR-Tools CP-SAT.

`model=bool` has a Boolean for each open candidate, and `model=int` integers and AllDifferent.
`model=auto` takes integers for an objective, a large domain or a global that is on numbers.
`globals=decompose` does without CP-SAT's own circuit, automaton, no-overlap and the rest. With no
objective, Connected is enforced by cuts and restarts, unless `connectivity=full`.
`preset=light` turns presolve, probing, inprocessing, symmetry and linearization off, and `default`
leaves OR-Tools' settings; `auto` is the first for Booleans and the second for integers. Any other
option is a parameter of CP-SAT's. `shuffle` orders the variables by the seed. It enumerates
with one worker, since more give wrong counts; with more, it excludes each solution and restarts.

Other packages use nothing in it.
"""

from __future__ import annotations

import typing
from dataclasses import dataclass
from functools import cached_property

from ....models import LazyGlobal, Minimisation, Model, Puzzle, SingleLoop
from ....models.core.puzzle import LargeModel
from ...choices import note_choice
from ...encodings.bounding import Bounding
from ...encodings.simplify import Propagate
from ...encodings.size_guard import LARGEST_INT32, build_guarded, largest_value
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find
from ...runner.limits import MOST_JOBS, check_count
from .parameters import LIGHT, SHUFFLED, Settings, text_format

_MOST_VALUES = 64


@dataclass(frozen=True)
class CpSat(Solver):
    """OR-Tools CP-SAT, on Booleans or on integers. Its own parameters are options too."""

    model: typing.Literal["auto", "bool", "int"] = "auto"
    threads: int = 1
    propagate: Propagate = "auto"
    preset: typing.Literal["auto", "light", "default"] = "auto"
    shuffle: bool = False
    parameters: Settings = ()
    globals: typing.Literal["whole", "decompose"] = "whole"
    connectivity: typing.Literal["lazy", "full"] = "lazy"

    views = ("model", "objective", "bounded")
    _other_options = "parameters"

    def __post_init__(self) -> None:
        check_count("threads", self.threads, 1, MOST_JOBS)
        if self.parameters and not self.unavailable():
            self._parameter_text  # noqa: B018  # a faulty one is refused before any run

    @cached_property
    def _parameter_text(self) -> str:
        own = text_format(self.parameters) if self.parameters else ""
        return "\n".join([SHUFFLED * self.shuffle, own])

    def unavailable(self) -> str | None:
        return missing("ortools", "ortools")

    def load(self) -> None:
        # The first solve in a process also sets the engine up; no puzzle should pay for that.
        self.build(Model([[0, 1]])).run(Find(2), Budget())

    def build(self, puzzle: Puzzle) -> Built:
        if isinstance(puzzle, Minimisation):
            return Bounding(self, puzzle, learns=True)
        return build_guarded(self._build, puzzle)

    def _build(self, puzzle: Puzzle) -> Built:
        from .global_constraints import WHOLE, add_global
        from .search import Optimum, Search
        from .translation import BooleanModel, IntegerModel

        model = puzzle.full_model()
        lazy = (LazyGlobal,) * (self.connectivity == "lazy" and not model.objective)
        model = model.decomposed((*WHOLE, *lazy) if self.globals == "whole" else lazy)
        on_booleans = self.model == "bool" or (
            self.model == "auto" and _suits_booleans(puzzle, model)
        )
        if self.model == "auto":
            note_choice("model", "bool" if on_booleans else "int")
        translation = BooleanModel(model, self.propagate) if on_booleans else IntegerModel(model)
        for constraint in model.globals if all(translation.domains) else ():
            if isinstance(constraint, WHOLE):
                add_global(translation, constraint)
        is_light = self.preset == "light" or (self.preset == "auto" and on_booleans)
        parameters = f"{LIGHT * is_light}\n{self._parameter_text}"
        if not is_light and largest_value(model) > LARGEST_INT32:
            # On such values, the presolve of OR-Tools 9.15 loses solutions.
            note_choice("cp_model_presolve", "false")
            parameters = f"cp_model_presolve: false\n{parameters}"
        if model.objective:
            return Optimum(self, puzzle, translation, self.threads, parameters)
        return Search(model, translation, self.threads, parameters)


def _suits_booleans(puzzle: Puzzle, model: Model) -> bool:
    if model.objective or not all(isinstance(c, LazyGlobal | SingleLoop) for c in model.globals):
        return False
    return isinstance(puzzle, LargeModel) or max(map(len, model.domains), default=0) <= _MOST_VALUES
