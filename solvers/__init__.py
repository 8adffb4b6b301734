"""The Solver interface, the backends, running them under limits, and judging their answers."""

import typing as _typing

from ..models.core.lazy import lazy_names as _lazy_names
from .backends.external import External
from .interface import Built, SimpleSolver, Solver
from .judging.claims import Judgement, Ruling
from .judging.judge import judge
from .outcome import Budget, Find, Optimise, Outcome, Step, Stop, Stuck, Verdict
from .registry import Solvers, get_solver, solver_names
from .runner.attempt import Attempt
from .runner.measurement import ask

if _typing.TYPE_CHECKING:
    from .backends.deduction.position import Position, Technique
    from .backends.deduction.selection import Techniques, technique_names
    from .encodings.export import encode
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "backends.deduction.selection": ["Techniques", "technique_names"],
            "backends.deduction.position": ["Position", "Technique"],
            "encodings.export": ["encode"],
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
