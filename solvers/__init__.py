"""The Solver interface, the backends, running them under limits, and judging their answers."""

import typing as _typing

from ..models.core.lazy import lazy_names as _lazy_names
from ._attempt import Attempt
from ._claims import Judgement, Ruling
from ._encode import encode
from ._external import External
from ._interface import Built, SimpleSolver, Solver
from ._judge import judge
from ._outcome import Budget, Find, Optimise, Outcome, Step, Stop, Stuck, Verdict
from ._registry import Solvers, get_solver, solver_names
from ._schedule import ask

if _typing.TYPE_CHECKING:
    from ._deduction._choice import Techniques, technique_names
    from ._deduction._position import Position, Technique
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "_deduction._choice": ["Techniques", "technique_names"],
            "_deduction._position": ["Position", "Technique"],
        },
    )

__all__ = [
    "Attempt",
    "Budget",
    "Built",
    "External",
    "Find",
    "Judgement",
    "Optimise",
    "Outcome",
    "Position",
    "Ruling",
    "SimpleSolver",
    "Solver",
    "Solvers",
    "Step",
    "Stop",
    "Stuck",
    "Technique",
    "Techniques",
    "Verdict",
    "ask",
    "encode",
    "get_solver",
    "judge",
    "solver_names",
    "technique_names",
]
